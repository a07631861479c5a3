from django.urls import URLPattern, URLResolver, include, path

from distracter_lab import api, views
from raters.booklets import urls as booklet_urls
from raters.studies import urls as study_urls
from raters.studies.api import Studies

study_pages: list[URLPattern | URLResolver] = [
    path("", views.study, name="study"),
    path("settings/delete/", views.delete, name="delete-study"),
    path("", include("raters.studies.urls")),
    path("", include("raters.jobs.urls")),
    path("", include("raters.booklets.urls")),
    path("", include("raters.coding.urls")),
    path("", include("analysis.urls")),
    path("", include("solver.urls")),
]

study_routes: list[URLPattern | URLResolver] = [
    path("deletion/", api.Deletion.as_view()),
    path("", include("raters.studies.api")),
    path("", include("raters.jobs.api")),
    path("", include("raters.booklets.api")),
    path("", include("raters.coding.api")),
    path("", include("analysis.api")),
    path("", include("solver.api")),
]

urlpatterns = [
    path("", views.studies, name="studies"),
    path("healthz", views.health, name="health"),
    path("demo/", views.start_demo, name="start-demo"),
    *study_urls.site_patterns,
    *booklet_urls.site_patterns,
    path("studies/<int:study_id>/", include(study_pages)),
    path("api/", views.api_reference, name="api-reference"),
    path("api/schema/", api.Schema.as_view(), name="api-schema"),
    path("api/studies/", Studies.as_view()),
    path("api/studies/<int:study_id>/", include(study_routes)),
]

handler404 = "distracter_lab.middleware.not_found"
handler500 = "distracter_lab.middleware.server_error"
