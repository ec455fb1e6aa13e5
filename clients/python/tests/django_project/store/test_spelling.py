import json
import pickle

import django
from django.contrib.postgres.aggregates import ArrayAgg, JSONBAgg
from django.contrib.postgres.expressions import ArraySubquery
from django.core import serializers
from django.db import models
from django.db.models import CharField, Exists, Max, OuterRef, Q, Value
from django.db.models.functions import (
    Cast, Coalesce, Concat, JSONObject, Left, Length, Right, Upper)
from django.db.models.signals import m2m_changed
from django.test import TestCase

from idgen.django import IdgenField

from .models import Customer, Note, Order

ADA, BO, ORDER = "0000zz000001cus", "0000zz000002cus", "0000zz00000aord"
PRINTED_ADA = "####zz#####1cus"


class Spelling(TestCase):
    @classmethod
    def setUpTestData(cls):
        cls.ada, cls.bo = Customer.objects.create(pk=PRINTED_ADA), Customer.objects.create(pk=BO)
        cls.order = Order.objects.create(pk=ORDER.upper(), customer_id=PRINTED_ADA)

    def of_ada(self, expression):
        return Customer.objects.annotate(it=expression).get(pk=ADA).it

    def test_keys_and_foreign_keys_hold_one_spelling(self):
        for order in (self.order, Order.objects.get(), Order.objects.raw("TABLE store_order")[0]):
            self.assertEqual((order.pk, order.customer_id, order.customer.pk), (ORDER, ADA, ADA))
        self.assertEqual(Order.objects.values_list("pk", "customer").get(), (ORDER, ADA))
        self.assertEqual(Order.objects.aggregate(last=Max("customer")), {"last": ADA})
        (data,) = json.loads(serializers.serialize("json", [self.order]))
        self.assertEqual((data["pk"], data["fields"]["customer"]), (ORDER, ADA))

    def test_another_fill_gives_the_servers(self):
        note = Note.objects.create(pk="0000zz00000100n")
        self.assertEqual({note.pk, Note.objects.get(pk__contains="z00").pk}, {"####zz#####1##n"})
        self.assertEqual(Note.objects.values_list(Upper("pk")).get(), ("####ZZ#####1##N",))

    def test_related_managers_know_a_key_in_any_spelling(self):
        self.bo.friends.add(self.ada)
        changes = []

        def note(pk_set, **_):
            changes.extend(pk_set)

        m2m_changed.connect(note)
        self.bo.friends.set([PRINTED_ADA])
        self.bo.friends.add(PRINTED_ADA)
        self.assertEqual(changes, [])
        ada = Customer.objects.prefetch_related("friends", "order_set").get(pk=ADA)
        self.assertEqual([*ada.friends.all(), *ada.order_set.all()], [self.bo, self.order])

    def test_generic_relations(self):
        note = Note.objects.create(about=self.ada)
        Note.objects.create(object_id="42")
        self.assertEqual(Note.objects.prefetch_related("about").get(pk=note.pk).about, self.ada)
        self.assertEqual(Customer.objects.get(notes__isnull=False).notes.get(), note)

    def test_text_that_is_compared_with_ids(self):
        note = Note.objects.create(about=self.ada)
        Note.objects.create(object_id="42")
        texts = Note.objects.values("object_id")
        for condition in [
            Q(notes__pk__isnull=False, notes__object_id__gt=""), Q(pk__in=texts),
            Exists(Note.objects.filter(object_id=OuterRef("pk"))), Q(pk=Value(ADA)),
            Q(pk__in=[Value(ADA), "nope"]), Q(pk__lt=Value(BO)), Q(order__customer=Value(ADA)),
            Q(pk__in=texts.filter(pk=note.pk).values(id_=Cast("object_id", IdgenField()))),
        ]:
            with self.subTest(condition):
                self.assertEqual(Customer.objects.filter(condition).get(), self.ada)
                self.assertEqual(Customer.objects.exclude(condition).get(), self.bo)
        self.assertEqual(Note.objects.get(object_id__in=Customer.objects.values("pk")), note)
        self.assertFalse(Customer.objects.filter(pk__lt=Value("nope")))
        self.assertEqual(
            Customer.objects.alias(it=Coalesce("referrer", Value(ADA))).filter(it=ADA).count(), 2)

    def test_querysets_can_be_pickled(self):
        for rows in (Customer.objects.filter(pk__lt=BO, pk__contains="z", pk__regex="."),
                     Order.objects.filter(customer__lt=BO), Note.objects.filter(readers=[ADA])):
            self.assertCountEqual(pickle.loads(pickle.dumps(rows)).all(), rows)

    def test_searches(self):
        for lookup, text in [("contains", "z000001c"), ("icontains", "Z#####1C"), ("iexact", ADA),
                             ("endswith", "01cus"), ("regex", "^0+zz0+1")]:
            self.assertEqual(Customer.objects.get(**{f"pk__{lookup}": text}), self.ada)
            self.assertEqual(Order.objects.get(**{f"customer__pk__{lookup}": text}), self.order)
        self.assertFalse(Customer.objects.filter(pk__startswith="%"))

    def test_functions_on_text(self):
        for expression, expected in [
            (Upper("pk"), ADA.upper()), (Concat("pk", Value("#x")), f"{ADA}#x"),
            (Concat(Value("#"), "order__pk", "name"), f"#{ORDER}"), (Cast("pk", CharField()), ADA),
            (Left("pk", 6), "0000zz"), (Right("pk", 3), "cus"), (Length("order__customer"), 15),
        ]:
            self.assertEqual(self.of_ada(expression), expected)
            self.assertTrue(Customer.objects.alias(it=expression).filter(it=expected))

    def test_aggregates(self):
        if django.VERSION >= (6,):
            joined = models.StringAgg("pk", Value("#"), order_by="-pk", distinct=True)
        else:
            joined = django.contrib.postgres.aggregates.StringAgg("pk", "#", order_by="-pk",
                                                                  distinct=True)
        self.assertEqual(
            Customer.objects.aggregate(joined=joined, orders=ArrayAgg("order", order_by="pk")),
            {"joined": f"{BO}#{ADA}", "orders": [ORDER, None]})
        self.assertEqual(Order.objects.aggregate(it=JSONBAgg("pk")), {"it": [ORDER]})
        self.assertEqual(self.of_ada(JSONObject(key="pk")), {"key": ADA})
        orders = Order.objects.filter(customer=OuterRef("pk"))
        self.assertEqual(self.of_ada(ArraySubquery(orders.values("customer"))), [ADA])

    def test_arrays(self):
        note = Note.objects.create(readers=[PRINTED_ADA, None, BO])
        self.assertEqual(Note.objects.create().readers, [])
        self.assertEqual(Note.objects.get(pk=note.pk).readers, [ADA, None, BO])
        for lookup, value in [("contains", [ADA]), ("overlap", [PRINTED_ADA, "nope"]), ("0", ADA),
                              ("exact", [ADA, None, BO]), ("0_1", [ADA])]:
            self.assertEqual(Note.objects.get(**{f"readers__{lookup}": value}), note)
        self.assertFalse(Note.objects.filter(readers__contains=["nope"]))
