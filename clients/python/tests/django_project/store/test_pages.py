from django.contrib.admin.utils import quote
from django.contrib.auth.models import User
from django.test import TestCase
from django.urls import NoReverseMatch, reverse

import idgen

from .models import Customer, Order


class Paths(TestCase):
    def test_a_url_has_no_hash_and_leads_to_the_row(self):
        ada = Customer.objects.create(name="Ada")
        url = reverse("customer", args=[ada.pk])
        self.assertEqual(url, f"/customer/{ada.pk}/")
        self.assertContains(self.client.get(url), f"{ada.pk} Ada")

    def test_a_bad_id_is_a_404(self):
        for view in ("customer", "unconverted"):
            for bad in ("42", "00000100000-cus", "zzzzzzzzzzzzcus", "%00"):
                self.assertEqual(self.client.get(f"/{view}/{bad}/").status_code, 404)
        with self.assertRaises(NoReverseMatch):
            reverse("customer", args=["42"])


class RestFramework(TestCase):
    def test_an_id_from_the_json_leads_to_its_row(self):
        customer = Customer.objects.create()
        made = self.client.post(
            "/api/orders/", {"customer": str(idgen.parse(customer.pk)), "note": "a"}).json()
        self.assertEqual(made["customer"], customer.pk)
        self.assertEqual(self.client.get(f"/api/orders/{made['id']}/").json(), made)

    def test_a_bad_id_is_the_callers_mistake(self):
        self.assertEqual(self.client.get("/api/orders/nope/").status_code, 404)
        response = self.client.post("/api/orders/", {"customer": "nope", "note": "a"})
        self.assertEqual(response.status_code, 400)


def inline(prefix, *rows, initial=0):
    return {f"{prefix}-TOTAL_FORMS": len(rows), f"{prefix}-INITIAL_FORMS": initial,
            **{f"{prefix}-{index}-{name}": value
               for index, row in enumerate(rows) for name, value in row.items()}}


class Admin(TestCase):
    def setUp(self):
        self.client.force_login(User.objects.create_superuser("root"))

    def submit(self, url, data):
        response = self.client.post(url, data)
        self.assertEqual(response.status_code, 302, response.context and response.context["errors"])

    def test_add_change_and_delete_with_an_inline(self):
        self.submit("/admin/store/customer/add/",
                    {"name": "Ada", **inline("order_set", {"note": "a"}, {})})
        order = Order.objects.get(customer__name="Ada")
        page = f"/admin/store/customer/{quote(order.customer_id)}"
        self.assertContains(self.client.get("/admin/store/customer/"), f"{page}/change/")
        self.assertContains(self.client.get(f"{page}/change/"), order.pk)

        self.submit(f"{page}/change/", {"name": "Ada", **inline(
            "order_set", {"id": order.pk, "customer": order.customer_id, "note": "b"},
            {"note": "c"}, initial=1)})
        self.assertEqual([one.note for one in Order.objects.order_by("pk")], ["b", "c"])
        self.submit(f"{page}/delete/", {"post": "yes"})
        self.assertFalse(Order.objects.exists())

    def test_a_parent_made_by_the_application_takes_its_inlines(self):
        formset = self.client.get("/admin/store/order/add/").context["inline_admin_formsets"][0]
        shown = formset.formset.forms[0]["order"].value() or ""
        self.submit("/admin/store/order/add/", {
            "customer": Customer.objects.create().pk, "note": "a",
            **inline("event_set", {"order": shown, "name": "paid"})})
        self.assertEqual(Order.objects.get().event_set.get().name, "paid")

    def test_a_bad_id_is_not_found(self):
        self.assertContains(self.client.get("/admin/store/customer/42/change/", follow=True),
                            "doesn’t exist")
        self.assertContains(self.client.get("/admin/store/order/?customer__id__exact=42"),
                            "0 orders")

    def test_search(self):
        ada = Customer.objects.create(name="Ada")
        for words, found in [("Ada", [ada]), (str(idgen.parse(ada.pk)), [ada]), ("42", [])]:
            response = self.client.get("/admin/store/customer/", {"q": words})
            self.assertEqual(list(response.context["cl"].result_list), found)

    def test_search_takes_either_spelling(self):
        order = Order.objects.create(customer=Customer.objects.create())
        for id in (order.pk, order.customer_id):
            for words in (id, id.upper(), str(idgen.parse(id))):
                response = self.client.get("/admin/store/order/", {"q": words})
                self.assertEqual(list(response.context["cl"].result_list), [order])
