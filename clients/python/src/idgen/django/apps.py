from django.apps import AppConfig, apps
from django.core import checks
from django.db.models.signals import post_migrate, pre_migrate
from django.urls import register_converter

from . import _checks, _relations, _unmigrated
from ._converter import IdConverter

# Not in ready(), which tests may run again: a converter can be registered only once.
register_converter(IdConverter, "idgen")


class IdgenConfig(AppConfig):
    name = "idgen.django"
    label = "idgen"
    verbose_name = "idgen"

    def ready(self) -> None:
        for model in apps.get_models(include_auto_created=True):
            _relations.respell_foreign_keys(model)
        checks.register(_checks.unnumbered_fields, checks.Tags.models)
        checks.register(_checks.keys_of_another_type, checks.Tags.database)
        pre_migrate.connect(_unmigrated.install)
        post_migrate.connect(_unmigrated.number_rows)
