from django.urls import path

from solver import views

app_name = "solver"
urlpatterns = [
    path("model/", views.runs, name="runs"),
    path("model/runs/<int:run_id>/", views.run, name="run"),
    path("model/runs/<int:run_id>/responses.csv", views.responses, name="responses"),
    path("model/runs/<int:run_id>/cancel/", views.cancel, name="cancel"),
    path("model/runs/<int:run_id>/repeat/", views.repeat, name="repeat"),
    path("model/runs/<int:run_id>/remove/", views.remove, name="remove"),
    path("model/seen/", views.seen, name="seen"),
    path("model/<slug:model>/items/<int:number>/", views.explanation, name="explanation"),
]
