from django.db import migrations

from idgen.django import IdgenExtension


class Migration(migrations.Migration):
    operations = [IdgenExtension()]
