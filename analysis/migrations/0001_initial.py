import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("studies", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="RespondentSet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "source",
                    models.CharField(
                        blank=True, help_text="A set replaces any other of the same source.", max_length=200
                    ),
                ),
                (
                    "items",
                    models.JSONField(
                        help_text="Name and number of options of each item, in the order of the packed choices."
                    ),
                ),
                (
                    "booklet",
                    models.CharField(
                        blank=True, help_text="The digest of the booklet that it depends on.", max_length=64
                    ),
                ),
                (
                    "relied_keys",
                    models.JSONField(default=dict, help_text="By item, the keys that stand for a code for “right”."),
                ),
                (
                    "staleness_check",
                    models.CharField(
                        blank=True,
                        help_text="The dotted name of a function that says if this set is out of date.",
                        max_length=200,
                    ),
                ),
                (
                    "doubts",
                    models.JSONField(
                        default=list, help_text="Checks that failed, which a blinded importer was not shown."
                    ),
                ),
                ("is_published", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="respondent_sets", to="studies.study"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Respondent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300)),
                (
                    "kind",
                    models.CharField(
                        choices=[("person", "person"), ("simulated", "simulated"), ("model", "model")], max_length=10
                    ),
                ),
                (
                    "identity",
                    models.CharField(
                        help_text="Equal for rows that are the same respondent of one study.", max_length=32
                    ),
                ),
                ("attributes", models.JSONField(default=dict)),
                (
                    "choices",
                    models.BinaryField(help_text="A byte for each of the set's items: see analysis.respondents."),
                ),
                (
                    "set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="respondents",
                        to="analysis.respondentset",
                    ),
                ),
            ],
            options={
                "ordering": ["set_id", "id"],
            },
        ),
        migrations.CreateModel(
            name="SavedAnalysis",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("settings", models.JSONField()),
                ("on_suggestions", models.BooleanField(default=False)),
                ("inputs", models.JSONField(help_text="A digest of each input as it was when saved.")),
                ("saved_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "saved_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="analyses", to="studies.study"
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("folder", models.CharField(max_length=100)),
                ("files", models.JSONField()),
                ("answers", models.JSONField(default=dict)),
                (
                    "columns",
                    models.JSONField(help_text="The attributes to store. Null until the user has picked.", null=True),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="response_uploads", to="studies.study"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="respondentset",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_published", True), models.Q(("source", ""), _negated=True)),
                fields=("study", "source"),
                name="one_set_per_source",
            ),
        ),
        migrations.AddConstraint(
            model_name="respondent",
            constraint=models.UniqueConstraint(fields=("identity", "set"), name="once_in_a_set"),
        ),
        migrations.AddConstraint(
            model_name="savedanalysis",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="analysis_names_differ"),
        ),
    ]
