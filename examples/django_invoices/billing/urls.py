from django.http import HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import path

from .models import Invoice


def invoice(request: HttpRequest, pk: str) -> JsonResponse:
    return JsonResponse(get_object_or_404(Invoice.objects.values("number", "total"), pk=pk))


urlpatterns = [path("invoices/<idgen:pk>/", invoice, name="invoice")]
