from django.apps import AppConfig
from django.urls import register_converter

from ._converter import IdConverter

# Not in ready(), which tests may run again: a converter can be registered only once.
register_converter(IdConverter, "idgen")


class IdgenConfig(AppConfig):
    name = "idgen.django"
    label = "idgen"
    verbose_name = "idgen"
