from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "distracter_lab"

    def ready(self) -> None:
        from distracter_lab.celery import app

        # The jobs app lies below the site, and reaches this Celery app as the default one.
        app.set_default()
