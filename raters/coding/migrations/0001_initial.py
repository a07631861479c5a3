import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("booklets", "0001_initial"),
        ("studies", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Whereabouts",
            fields=[
                (
                    "rater",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="studies.membership",
                    ),
                ),
                ("kind", models.PositiveSmallIntegerField(choices=[(1, "Kind I"), (2, "Kind II")])),
                (
                    "option",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="booklets.option"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "revision",
                    models.CharField(
                        help_text="Chosen by the sender, so that a resent change is known.", max_length=40
                    ),
                ),
                ("kind", models.PositiveSmallIntegerField(choices=[(1, "Kind I"), (2, "Kind II")])),
                (
                    "layer",
                    models.CharField(
                        choices=[("initial", "Initial"), ("negotiated", "Negotiated"), ("final", "Final")],
                        max_length=10,
                    ),
                ),
                ("criterion", models.PositiveSmallIntegerField(null=True)),
                ("unsure", models.BooleanField(default=False)),
                ("text", models.TextField(blank=True, help_text="The note, rationale or reason.")),
                ("version", models.PositiveIntegerField()),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "option",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="booklets.option"
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="studies.membership",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="changes", to="studies.study"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [models.UniqueConstraint(fields=("rater", "revision"), name="a_change_is_stored_once")],
            },
        ),
        migrations.CreateModel(
            name="Code",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.PositiveSmallIntegerField(choices=[(1, "Kind I"), (2, "Kind II")])),
                ("initial", models.PositiveSmallIntegerField(null=True)),
                ("initial_version", models.PositiveIntegerField(default=1)),
                (
                    "corrections",
                    models.PositiveSmallIntegerField(default=0, help_text="Of what it rests on, since it was frozen."),
                ),
                ("unsure", models.BooleanField(default=False)),
                ("note", models.TextField(blank=True)),
                ("negotiated", models.PositiveSmallIntegerField(null=True)),
                ("negotiated_version", models.PositiveIntegerField(default=1)),
                ("rationale", models.TextField(blank=True)),
                (
                    "revision",
                    models.CharField(
                        help_text="The id of its latest change, which the next one must name.", max_length=40
                    ),
                ),
                (
                    "option",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="codes", to="booklets.option"
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="codes", to="studies.membership"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("rater", "option", "kind"), name="one_code_per_rater"),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("initial", None),
                            models.Q(("initial__in", (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)), ("kind", 1)),
                            models.Q(("initial__in", (11, 12, 13, 14, 15, 16, 17, 0)), ("kind", 2)),
                            _connector="OR",
                        ),
                        name="initial_code_fits_kind",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("negotiated", None),
                            models.Q(("kind", 1), ("negotiated__in", (1, 2, 3, 4, 5, 6, 7, 8, 9, 10))),
                            models.Q(("kind", 2), ("negotiated__in", (11, 12, 13, 14, 15, 16, 17, 0))),
                            _connector="OR",
                        ),
                        name="negotiated_code_fits_kind",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Rewording",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("version", models.PositiveIntegerField()),
                ("criterion", models.PositiveSmallIntegerField()),
                ("wording", models.TextField()),
                ("example", models.BinaryField(help_text="A PNG, where this version changes the example.", null=True)),
                ("reason", models.TextField(blank=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rewordings", to="studies.study"
                    ),
                ),
            ],
            options={
                "ordering": ["version"],
                "constraints": [models.UniqueConstraint(fields=("study", "version"), name="one_rewording_per_version")],
            },
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.PositiveSmallIntegerField(choices=[(1, "Kind I"), (2, "Kind II")])),
                ("criterion", models.PositiveSmallIntegerField(null=True)),
                (
                    "error_type",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("R", "Repetition"),
                            ("D", "Difference"),
                            ("WP", "Wrong principle"),
                            ("IC", "Incomplete correlate"),
                        ],
                        help_text="From a published coding that gives no criteria.",
                        max_length=2,
                    ),
                ),
                ("imported", models.BooleanField(default=False)),
                ("reason", models.TextField()),
                ("version", models.PositiveIntegerField(default=1)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "option",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rulings", to="booklets.option"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("option", "kind"), name="one_ruling_per_kind"),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("criterion", None),
                            models.Q(("criterion__in", (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)), ("kind", 1)),
                            models.Q(("criterion__in", (11, 12, 13, 14, 15, 16, 17, 0)), ("kind", 2)),
                            _connector="OR",
                        ),
                        name="ruling_fits_kind",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.PositiveSmallIntegerField(choices=[(1, "Kind I"), (2, "Kind II")])),
                ("criterion", models.PositiveSmallIntegerField()),
                ("confidence", models.FloatField()),
                ("evidence", models.TextField()),
                (
                    "option",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="suggestions", to="booklets.option"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("option", "kind"), name="one_suggestion_per_kind"),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("criterion", None),
                            models.Q(("criterion__in", (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)), ("kind", 1)),
                            models.Q(("criterion__in", (11, 12, 13, 14, 15, 16, 17, 0)), ("kind", 2)),
                            _connector="OR",
                        ),
                        name="suggestion_fits_kind",
                    ),
                ],
            },
        ),
    ]
