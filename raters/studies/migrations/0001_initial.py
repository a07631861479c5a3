import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import raters.studies.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                ("username", models.CharField(max_length=150, unique=True)),
                ("name", models.CharField(max_length=150)),
                ("is_active", models.BooleanField(default=True)),
                ("is_admin", models.BooleanField(default=False, help_text="May make password reset links.")),
                ("is_simulated", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True, max_length=2000)),
                (
                    "phase",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (1, "Set-up"),
                            (2, "Blind coding"),
                            (3, "Negotiation"),
                            (4, "Adjudication"),
                            (5, "Final"),
                        ],
                        default=1,
                    ),
                ),
                ("seed", models.CharField(default=raters.studies.models.new_secret, max_length=64)),
                ("shuffle_options", models.BooleanField(default=True)),
                (
                    "overlap_rule",
                    models.CharField(
                        choices=[
                            ("ic-first", "ic-first"),
                            ("split", "split"),
                            ("repetition-first", "repetition-first"),
                        ],
                        default="ic-first",
                        max_length=20,
                    ),
                ),
                ("embargo_lifted", models.BooleanField(default=False)),
                (
                    "evidence_shown",
                    models.BooleanField(default=False, help_text="The model coder's evidence, in negotiation."),
                ),
                (
                    "key_downloads_allowed",
                    models.BooleanField(default=False, help_text="To members who are not owners."),
                ),
                ("is_demo", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.CharField(max_length=64, unique=True)),
                ("roles", models.JSONField(default=list)),
                ("note", models.CharField(blank=True, max_length=150)),
                ("expires_at", models.DateTimeField()),
                (
                    "account",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("text", models.TextField()),
                ("disclose", models.BooleanField(default=False, help_text="Bears on blinding, so reports quote it.")),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="studies.study"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("fingerprint", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_owner", models.BooleanField(default=False)),
                ("is_rater", models.BooleanField(default=False)),
                ("is_adjudicator", models.BooleanField(default=False)),
                ("is_viewer", models.BooleanField(default=False)),
                ("kind1_submitted_at", models.DateTimeField(null=True)),
                ("kind2_submitted_at", models.DateTimeField(null=True)),
                ("queue_name", models.CharField(default=raters.studies.models.new_secret, max_length=64)),
                ("saw_key", models.BooleanField(default=False)),
                ("saw_results", models.BooleanField(default=False)),
                (
                    "withdrew",
                    models.BooleanField(default=False, help_text="Stopped rating before the blind passes ended."),
                ),
                ("left_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="members", to="studies.study"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("study", "user"), name="one_membership_per_person"),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("kind2_submitted_at", None), ("kind1_submitted_at__isnull", False), _connector="OR"
                        ),
                        name="kind1_comes_first",
                    ),
                ],
            },
        ),
    ]
