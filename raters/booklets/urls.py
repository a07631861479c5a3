from django.urls import path

from raters.booklets import views

urlpatterns = [
    path("booklet/", views.booklet, name="booklet"),
    path("pictures/<slug:digest>.png", views.picture, name="picture"),
]
