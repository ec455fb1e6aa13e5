from datetime import date

from django.db import connection, transaction
from django.test import TestCase
from django.urls import reverse

from .models import Customer, Invoice

MARCH = date(2026, 3, 1)


class Invoices(TestCase):
    @classmethod
    def setUpTestData(cls):
        cls.customer = Customer.objects.create(name="Ada")

    def tearDown(self):
        with connection.cursor() as cursor:
            cursor.execute("SELECT * FROM idgen_holes('billing_invoice', 'number')")
            self.assertEqual(cursor.fetchall(), [])

    def add(self, issued_on):
        invoice = Invoice(customer=self.customer, total=10, issued_on=issued_on)
        invoice.full_clean()
        invoice.save()
        return invoice

    def test_validation_uses_up_no_number(self):
        Invoice.objects.bulk_create(
            Invoice(customer=self.customer, total=10, issued_on=MARCH) for _ in range(1000))
        self.assertEqual(self.add(MARCH).number, "2026/1001")

    def test_each_year_starts_again(self):
        numbers = [self.add(day).number for day in (MARCH, date(2027, 1, 1), MARCH)]
        self.assertEqual(numbers, ["2026/0001", "2027/0001", "2026/0002"])

    def test_a_draft_is_numbered_when_it_is_issued(self):
        draft = self.add(None)
        self.add(None).delete()
        self.add(MARCH)
        self.assertIsNone(draft.number)
        draft.issued_on = MARCH
        draft.full_clean()
        draft.save()
        self.assertEqual(draft.number, "2026/0002")

    def test_a_rollback_leaves_no_hole(self):
        with transaction.atomic():
            self.add(MARCH)
            transaction.set_rollback(True)
        self.assertEqual(self.add(MARCH).number, "2026/0001")

    def test_its_page(self):
        url = reverse("invoice", args=[self.add(MARCH).pk])
        self.assertRegex(url, "^/invoices/[0-9a-z]{12}inv/$")
        self.assertEqual(self.client.get(url).json(), {"number": "2026/0001", "total": "10.00"})
        self.assertEqual(self.client.get("/invoices/42/").status_code, 404)
