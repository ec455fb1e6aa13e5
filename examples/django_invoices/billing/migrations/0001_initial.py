from django.db import migrations, models

from idgen.django import IdgenExtension, IdgenField, NumberField, NumberRows


class Migration(migrations.Migration):
    initial = True

    # makemigrations writes the models. The first and the last operation are added by hand.
    operations = [
        IdgenExtension(),
        migrations.CreateModel("Customer", [
            ("id", IdgenField("cus", primary_key=True, serialize=False)),
            ("name", models.CharField()),
        ]),
        migrations.CreateModel("Invoice", [
            ("id", IdgenField("inv", primary_key=True, serialize=False)),
            ("number", NumberField(null=True, unique=True)),
            ("customer", models.ForeignKey("billing.customer", models.PROTECT)),
            ("total", models.DecimalField(max_digits=10, decimal_places=2)),
            ("issued_on", models.DateField(null=True, blank=True)),
        ]),
        NumberRows("invoice", "number", "{YYYY}/{0000}", dated_by="issued_on",
                   only_when=models.Q(issued_on__isnull=False)),
    ]
