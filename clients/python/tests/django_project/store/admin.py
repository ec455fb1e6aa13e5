from django.contrib import admin

from .models import Customer, Event, Order


class OrderInline(admin.TabularInline):
    model = Order


class EventInline(admin.TabularInline):
    model = Event


admin.site.register(Customer, inlines=[OrderInline], search_fields=["name", "id__exact"])
admin.site.register(Order, inlines=[EventInline], list_filter=["customer"],
                    search_fields=["id", "=customer__id"])
