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
    ]
