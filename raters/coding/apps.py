from django.apps import AppConfig
from django.urls import register_converter

from raters.coding.converters import KindConverter


class CodingConfig(AppConfig):
    name = "raters.coding"

    def ready(self) -> None:
        register_converter(KindConverter, "kind")
