from django.urls import path

from raters.jobs import views

urlpatterns = [path("jobs/<int:job_id>/cancel/", views.cancel, name="cancel-job")]
