from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import routers, serializers, viewsets

from store.models import Customer, Order


def customer(request: HttpRequest, pk: str) -> HttpResponse:
    return HttpResponse(f"{pk} {get_object_or_404(Customer, pk=pk).name}")


class OrderSerializer(serializers.ModelSerializer):
    class Meta:
        model = Order
        fields = "__all__"


class Orders(viewsets.ModelViewSet):
    queryset = Order.objects.all()
    serializer_class = OrderSerializer


api = routers.SimpleRouter()
api.register("api/orders", Orders)

urlpatterns = [
    *api.urls,
    path("admin/", admin.site.urls),
    path("customer/<idgen:pk>/", customer, name="customer"),
    path("unconverted/<pk>/", customer),
]
