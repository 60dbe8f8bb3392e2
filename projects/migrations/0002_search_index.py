"""It made a full-text table, which 0004 drops. The name stays, since released databases record it."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("projects", "0001_initial")]
