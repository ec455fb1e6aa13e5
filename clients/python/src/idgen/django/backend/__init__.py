"""Django's ENGINE for PostgreSQL, taught about idgen in loaddata, flush and parallel tests."""
