from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("accounts", "0004_key_fingerprints"), ("jobs", "0007_whole_days")]
    operations = [migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Revision")])]
