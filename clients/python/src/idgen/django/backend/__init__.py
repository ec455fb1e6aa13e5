"""Django's ENGINE for PostgreSQL, taught about idgen in commands, joins and migrations."""
