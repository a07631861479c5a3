from django.urls import path

from analysis.views import report, responses

app_name = "analysis"
urlpatterns = [
    path("participants/", responses.responses, name="responses"),
    path("participants/uploads/<int:upload_id>/", responses.preview, name="preview"),
    path("participants/sets/<int:set_id>/remove/", responses.remove_set, name="remove-set"),
    path("participants/<int:respondent_id>/erase/", responses.erase, name="erase"),
    path("report/", report.report, name="report"),
    path("report/style.css", report.stylesheet, name="stylesheet"),
    path("report/files/<slug:name>.<slug:extension>", report.download, name="download"),
    path("report/saved/", report.save, name="save"),
    path("report/saved/<int:analysis_id>/", report.saved_analysis, name="saved"),
    path("report/<slug:section>/", report.report, name="section"),
]
