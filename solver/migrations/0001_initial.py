import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("analysis", "0001_initial"),
        ("jobs", "0001_initial"),
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="CoderRun",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveSmallIntegerField()),
                (
                    "booklet",
                    models.CharField(help_text="The digest of the booklet's pictures and keys.", max_length=64),
                ),
                ("published_at", models.DateTimeField(null=True)),
                (
                    "job",
                    models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="jobs.job"),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="coder_runs", to="studies.study"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("model_name", models.CharField(max_length=30)),
                ("version", models.PositiveSmallIntegerField()),
                ("grid", models.CharField(blank=True, help_text="Blank for one configuration.", max_length=30)),
                ("switches", models.JSONField(default=list, help_text="Those of the one configuration.")),
                ("source", models.CharField(help_text="Equal for runs that repeat one another.", max_length=200)),
                ("settings", models.JSONField(help_text="For each size of matrix, the settings that were tried.")),
                (
                    "booklet",
                    models.CharField(help_text="The digest of the booklet's pictures and keys.", max_length=64),
                ),
                (
                    "job",
                    models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="jobs.job"),
                ),
                (
                    "respondent_set",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="analysis.respondentset",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="studies.study"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="ItemSuggestions",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "suggestions",
                    models.JSONField(
                        help_text="The option's number, kind, criterion, confidence and evidence of each."
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="drafts", to="solver.coderrun"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("run", "name"), name="an_item_is_coded_once")],
            },
        ),
        migrations.CreateModel(
            name="ItemAnswers",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("name", models.CharField(max_length=200)),
                ("set", models.CharField(blank=True, max_length=200)),
                ("size", models.PositiveSmallIntegerField()),
                ("key", models.PositiveSmallIntegerField(null=True)),
                (
                    "choices",
                    models.JSONField(help_text="The option chosen under each of the run's settings for this size."),
                ),
                (
                    "tied",
                    models.JSONField(help_text="For each of those, whether several options were equally similar."),
                ),
                (
                    "confidences",
                    models.JSONField(default=list, help_text="For each of those, from a model that has them."),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="solver.run"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "constraints": [models.UniqueConstraint(fields=("run", "number"), name="an_item_is_answered_once")],
            },
        ),
    ]
