from django.db import models

from idgen.django import IdgenField, IdgenManager, NumberField


class Customer(models.Model):
    id = IdgenField("cus", primary_key=True)
    name = models.CharField()


class Invoice(models.Model):
    """A draft until it has a date. Then the table numbers it: see the migration."""

    id = IdgenField("inv", primary_key=True)
    number = NumberField(null=True, unique=True)
    customer = models.ForeignKey(Customer, models.PROTECT)
    total = models.DecimalField(max_digits=10, decimal_places=2)
    issued_on = models.DateField(null=True, blank=True)

    objects = IdgenManager()
