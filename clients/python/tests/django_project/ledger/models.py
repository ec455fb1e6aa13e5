"""Gapless numbers. test_django_numbers.py installs this app, and numbers its rows."""

from django.db import models

from idgen.django import IntegerNumberField, NumberField


class Bill(models.Model):
    number = NumberField(null=True, db_column="No.")
    tenant = models.CharField(default="a", db_column="Tenant")
    state = models.CharField(default="100% 'paid'")


class Line(models.Model):
    position = IntegerNumberField(unique=True)


class Receipt(models.Model):
    """With a default, which can leave holes."""

    number = models.CharField(
        unique=True, db_default=models.Func(models.Value("receipt"), function="idgen_gapless"))
