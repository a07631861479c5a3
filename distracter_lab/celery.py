from celery import Celery

app = Celery("distracter_lab", include=["raters.jobs.worker"])
app.config_from_object("django.conf:settings", namespace="CELERY")
