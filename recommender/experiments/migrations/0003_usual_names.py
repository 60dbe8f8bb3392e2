"""Renames models and fields. No table or column changes."""

from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("experiments", "0002_rename_settings")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Ledger", "RollupState"),
                migrations.AlterModelTable("rollupstate", "experiments_ledger"),
                migrations.RenameModel("ShownList", "Impression"),
                migrations.AlterModelTable("impression", "experiments_shownlist"),
                migrations.AlterField(
                    "impression",
                    "user",
                    models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="impressions"),
                ),
                migrations.RemoveConstraint("impression", "one_shown_page"),
                migrations.RenameField("impression", "first_place", "first_position"),
                migrations.AlterField(
                    "impression", "first_position", models.PositiveIntegerField(db_column="first_place")
                ),
                migrations.AddConstraint(
                    "impression", models.UniqueConstraint(fields=["list_id", "first_position"], name="one_shown_page")
                ),
                migrations.RemoveConstraint("dailyfigure", "one_daily_figure"),
                migrations.RenameField("dailyfigure", "place", "position"),
                migrations.AlterField("dailyfigure", "position", models.PositiveSmallIntegerField(db_column="place")),
                migrations.RenameField("dailyfigure", "rivals", "source_mix"),
                migrations.AlterField(
                    "dailyfigure", "source_mix", models.CharField(db_column="rivals", max_length=120)
                ),
                migrations.AddConstraint(
                    "dailyfigure",
                    models.UniqueConstraint(
                        fields=["day", "kind", "model", "source", "source_mix", "arm_id", "position"],
                        name="one_daily_figure",
                    ),
                ),
            ]
        )
    ]
