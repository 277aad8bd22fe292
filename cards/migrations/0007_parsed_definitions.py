import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("cards", "0006_releases"),
    ]

    operations = [
        migrations.CreateModel(
            name="ParsedDefinition",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="parsed",
                        serialize=False,
                        to="cards.game",
                    ),
                ),
                ("digest", models.CharField(help_text="Of the text that this was read from.", max_length=64)),
                ("document", models.TextField(help_text="The text's data, as JSON.")),
                ("description", models.TextField(blank=True)),
                ("formats", models.JSONField(help_text="Their slugs, in order.")),
                (
                    "has_art",
                    models.BooleanField(
                        help_text="Whether a printing's image is only the art of a drawn face."
                    ),
                ),
                ("has_engine", models.BooleanField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
