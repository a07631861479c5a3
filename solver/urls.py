from django.urls import URLPattern

app_name = "solver"
urlpatterns: list[URLPattern] = []
