from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("jobs", "0009_text_as_typed")]
    operations = [migrations.RenameIndex("delivery", new_name="delivery_pending", old_name="delivery_owed")]
