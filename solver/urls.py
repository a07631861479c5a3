from django.urls import path

from solver.views import coder, fit, runs

app_name = "solver"
urlpatterns = [
    path("model/", runs.runs, name="runs"),
    path("model/runs/<int:run_id>/", runs.run, name="run"),
    path("model/runs/<int:run_id>/responses.csv", runs.responses, name="responses"),
    path("model/runs/<int:run_id>/cancel/", runs.cancel, name="cancel"),
    path("model/runs/<int:run_id>/repeat/", runs.repeat, name="repeat"),
    path("model/runs/<int:run_id>/remove/", runs.remove, name="remove"),
    path("model/seen/", runs.seen, name="seen"),
    path("model/coder/", coder.overview, name="coder"),
    path("model/coder/items/<int:number>/", coder.evidence, name="evidence"),
    path("model/fit/", fit.page, name="fit"),
    path("model/fit.csv", fit.download, name="fit-csv"),
    path("model/<slug:model>/items/<int:number>/", runs.explanation, name="explanation"),
]
