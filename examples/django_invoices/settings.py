SECRET_KEY = "only an example"
DEBUG = True
ROOT_URLCONF = "billing.urls"

INSTALLED_APPS = ["idgen.django", "billing"]
DATABASES = {"default": {"ENGINE": "idgen.django.backend", "NAME": "invoices"}}
