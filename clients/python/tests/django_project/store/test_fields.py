from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.forms import modelform_factory
from django.test import SimpleTestCase, TestCase, TransactionTestCase

import idgen
from idgen.django import IdgenField, SnowflakeField

from .models import Company, Customer, Event, Note, Order


class MadeByTheServer(TestCase):
    def test_save_gives_the_id_and_a_second_save_keeps_it(self):
        customer = Customer(name="Ada")
        self.assertIsNone(customer.pk)
        with self.assertNumQueries(1):
            customer.save()
        first = customer.pk
        customer.save()
        self.assertEqual(idgen.parse(first).class_name, "cus")
        self.assertEqual(list(Customer.objects.values_list("pk", flat=True)), [first])

    def test_validation_draws_nothing(self):
        with self.assertNumQueries(0):
            Event(name="sale").full_clean(exclude=["order"])

    def test_bulk_create_gives_ids_and_keeps_those_given(self):
        given = "0000zz000000cus"
        made = Customer.objects.bulk_create([Customer(), Customer(pk=given), Customer()])
        self.assertCountEqual(made, Customer.objects.all())
        self.assertEqual(made[1].pk, given)

    def test_snowflakes_and_ids_that_are_no_key(self):
        events = [Event.objects.create(), *Event.objects.bulk_create([Event(), Event()])]
        self.assertEqual(events, list(Event.objects.order_by("pk")))
        self.assertLess(events[-1].pk, 2**53)
        self.assertEqual({event.public_id[12:] for event in events}, {"00e"})

    def test_inheritance_and_many_to_many(self):
        company, friend = Company.objects.create(name="Acme"), Customer.objects.create()
        company.friends.add(str(idgen.parse(friend.pk)))
        self.assertEqual(friend.friends.get().company, company)


class MadeByTheApplication(TestCase):
    def test_the_id_is_there_before_saving_and_is_of_a_leased_session(self):
        customer = Customer.objects.create()
        with self.assertNumQueries(0):
            orders = [Order(customer=customer) for _ in range(3)]
        ids = [order.pk for order in orders]
        Order.objects.bulk_create(orders)
        self.assertEqual(ids, list(Order.objects.order_by("pk").values_list("pk", flat=True)))
        self.assertNotEqual(idgen.parse(ids[0]).session, idgen.parse(customer.pk).session)

    def test_other_writers_get_an_id_from_the_default(self):
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO store_order (customer_id, note) VALUES (%s, '')",
                           [str(idgen.parse(Customer.objects.create().pk))])
        self.assertEqual(Order.objects.get().pk[12:], "ord")


class Lookups(TestCase):
    @classmethod
    def setUpTestData(cls):
        cls.ada = Customer.objects.create(name="Ada")
        cls.printed = str(idgen.parse(cls.ada.pk))

    def test_every_spelling_is_found(self):
        order = Order.objects.create(customer=self.ada)
        printed = self.printed
        for spelling in (self.ada.pk, printed, printed.upper(), idgen.parse(printed)):
            self.assertEqual(Customer.objects.get(pk=spelling), self.ada)
            self.assertEqual(Customer.objects.in_bulk([spelling, "42"]), {spelling: self.ada})
            self.assertEqual(Order.objects.get(customer=spelling), order)
            self.assertEqual(Customer.objects.get(pk__gte=spelling), self.ada)

    def test_what_is_no_id_is_not_found(self):
        Order.objects.create(customer=self.ada)
        for bad in ("42", 42, "", "\0", "#" * 15):
            self.assertFalse(Customer.objects.filter(pk=bad))
            self.assertFalse(Customer.objects.filter(pk__in=[bad]))
            self.assertEqual(Customer.objects.exclude(pk=bad).get(), self.ada)
            for lookup in ("customer", "customer__pk", "customer__lt", "customer__gte", "pk__lte"):
                self.assertFalse(Order.objects.filter(**{lookup: bad}))
            self.assertFalse(Customer.objects.filter(order=bad))
            self.assertFalse(Customer.objects.filter(pk__range=(self.ada.pk, bad)))

    def test_subqueries_and_text(self):
        customers = Customer.objects.all()
        self.assertEqual(customers.get(pk__in=customers.values("pk")), self.ada)
        self.assertEqual(customers.get(pk__endswith="cus"), self.ada)

    def test_forms_check_the_id_and_its_class(self):
        form = modelform_factory(Customer, fields="__all__")
        self.assertNotIn("id", form.base_fields)
        for text, stored in [(self.printed, self.ada.pk), ("", None)]:
            self.assertEqual(form({"name": "Bo", "referrer": text}).save().referrer, stored)
        for text, code in [("42", "invalid"), ("000001000000ord", "wrong_class")]:
            self.assertTrue(form({"name": "Bo", "referrer": text}).has_error("referrer", code))

    def test_a_bad_id_is_not_saved(self):
        for write in (lambda: Customer.objects.create(pk="42"),
                      lambda: Order.objects.create(customer_id="42"),
                      lambda: Customer.objects.update(referrer="42"),
                      lambda: Customer.objects.bulk_update(
                          [Customer(pk=self.ada.pk, referrer="42")], ["referrer"]),
                      lambda: self.ada.friends.add("42"),
                      lambda: Note.objects.create(readers=["42"])):
            with self.assertRaisesMessage(ValidationError, "42"), transaction.atomic():
                write()


class Fixtures(TestCase):
    fixtures = ["first_ids"]

    def test_new_ids_are_above_those_of_the_fixture(self):
        customer = Customer.objects.create()
        for made in (customer, Order.objects.create(customer=customer)):
            self.assertGreater(idgen.parse(made.pk).session, 3)


class FixturesOutsideATransaction(TransactionTestCase):
    fixtures = Fixtures.fixtures
    test_new_ids = Fixtures.test_new_ids_are_above_those_of_the_fixture


class Declarations(SimpleTestCase):
    def test_options_survive_a_migration(self):
        for kind, options in [
            (IdgenField, {}), (IdgenField, {"id_class": "a", "typed": True, "editable": True}),
            (IdgenField, {"id_class": "a", "made_by": None, "blank": True}),
            (IdgenField, {"id_class": "a", "made_by": "application", "blank": False}),
            (IdgenField, {"fill": "#"}), (SnowflakeField, {"layout": "js53"}),
        ]:
            self.assertEqual(kind(**options).deconstruct()[1:],
                             (f"idgen.django.{kind.__name__}", [], options))

    def test_mistakes(self):
        for options in [{"id_class": "user"}, {"id_class": "a", "made_by": "client"},
                        {"typed": True}, {"fill": "_"}, {"made_by": "application"}]:
            with self.assertRaises(ValueError):
                IdgenField(**options)
        with self.assertRaisesMessage(TypeError, "takes no default"):
            IdgenField("a", default="#####1#####0##a")
