from django.contrib.contenttypes.fields import GenericForeignKey, GenericRelation
from django.contrib.contenttypes.models import ContentType
from django.contrib.postgres.fields import ArrayField
from django.db import models

from idgen.django import IdgenField, IdgenManager, SnowflakeField


class Customer(models.Model):
    id = IdgenField("cus", primary_key=True)
    name = models.CharField(max_length=20)
    referrer = IdgenField("cus", made_by=None, null=True, blank=True)
    friends = models.ManyToManyField("self", blank=True)
    notes = GenericRelation("Note")

    objects = IdgenManager()


class Company(Customer):
    pass


class Order(models.Model):
    id = IdgenField("ORD", primary_key=True, made_by="application")
    customer = models.ForeignKey(Customer, models.CASCADE)
    note = models.CharField(max_length=20)


class Event(models.Model):
    id = SnowflakeField("js53", primary_key=True)
    public_id = IdgenField("e", unique=True)
    order = models.ForeignKey(Order, models.CASCADE, null=True)
    name = models.CharField(max_length=20)


class Note(models.Model):
    id = IdgenField("n", primary_key=True, fill="#")
    content_type = models.ForeignKey(ContentType, models.CASCADE, null=True)
    object_id = models.CharField(null=True)
    about = GenericForeignKey()
    readers = ArrayField(IdgenField(null=True), default=list)
