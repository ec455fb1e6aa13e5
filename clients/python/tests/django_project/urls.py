from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from store.models import Customer


def customer(request: HttpRequest, pk: str) -> HttpResponse:
    return HttpResponse(f"{pk} {get_object_or_404(Customer, pk=pk).name}")


urlpatterns = [
    path("admin/", admin.site.urls),
    path("customer/<idgen:pk>/", customer, name="customer"),
    path("unconverted/<pk>/", customer),
]
