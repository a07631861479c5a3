import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField(help_text="Its place in the booklet, from 1.")),
                ("name", models.CharField(max_length=200)),
                ("set", models.CharField(blank=True, max_length=200)),
                ("key", models.PositiveSmallIntegerField(null=True)),
                ("cells", models.JSONField(default=list)),
                ("matrix", models.CharField(blank=True, max_length=32)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="items", to="studies.study"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Option",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "number",
                    models.PositiveSmallIntegerField(
                        help_text="As in the booklet. Blind raters never see it, nor the id."
                    ),
                ),
                ("label", models.CharField(help_text="The neutral letter that raters see.", max_length=1)),
                ("picture", models.CharField(blank=True, db_index=True, max_length=32)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="options", to="booklets.item"
                    ),
                ),
            ],
            options={
                "ordering": ["item_id", "number"],
            },
        ),
        migrations.CreateModel(
            name="Picture",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=32)),
                ("png", models.BinaryField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pictures", to="studies.study"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="one_item_per_place"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="item_names_differ"),
        ),
        migrations.AddConstraint(
            model_name="option",
            constraint=models.UniqueConstraint(fields=("item", "number"), name="option_numbers_differ"),
        ),
        migrations.AddConstraint(
            model_name="option",
            constraint=models.CheckConstraint(
                condition=models.Q(("number__range", (1, 12))), name="option_number_in_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="option",
            constraint=models.CheckConstraint(
                condition=models.Q(("label__in", ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"])),
                name="option_label_is_a_letter",
            ),
        ),
        migrations.AddConstraint(
            model_name="picture",
            constraint=models.UniqueConstraint(fields=("study", "digest"), name="one_copy_of_a_picture"),
        ),
        migrations.CreateModel(
            name="Intake",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("upload", models.CharField(max_length=64)),
                ("names", models.JSONField(help_text="Of the uploaded files, in the order in which they were stored.")),
                (
                    "sources",
                    models.JSONField(
                        help_text="Every page and picture in them, once they have been listed.", null=True
                    ),
                ),
                ("key_file", models.JSONField(null=True)),
                ("faults", models.JSONField(default=list, help_text="Files that could not be read.")),
                ("pattern", models.CharField(blank=True, max_length=200)),
                ("problems", models.JSONField(default=list, help_text="Files that made no item under this pattern.")),
                (
                    "is_used",
                    models.BooleanField(default=False, help_text="The study's booklet was made from these files."),
                ),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="intake", to="studies.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Proof",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("name", models.CharField(max_length=200)),
                (
                    "parts",
                    models.JSONField(help_text="For each file: its role, source, turns, size, layout and bounds."),
                ),
                ("doubts", models.JSONField(default=list)),
                ("is_dropped", models.BooleanField(default=False)),
                ("is_checked", models.BooleanField(default=False, help_text="By a person.")),
                (
                    "used_as",
                    models.CharField(
                        blank=True, help_text="The name of the item that was made from it.", max_length=200
                    ),
                ),
                (
                    "intake",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="proofs", to="booklets.intake"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "constraints": [models.UniqueConstraint(fields=("intake", "number"), name="one_proof_per_place")],
            },
        ),
    ]
