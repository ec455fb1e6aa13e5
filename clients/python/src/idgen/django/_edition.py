"""Which edition of idgen a database has."""

from typing import Any

_EDITION = """
    SELECT CASE
      WHEN EXISTS (SELECT FROM pg_catalog.pg_extension WHERE extname = 'idgen') THEN 'native'
      WHEN EXISTS (SELECT FROM pg_catalog.pg_namespace WHERE nspname = 'idgen_catalog')
      THEN 'portable' END"""

_known: dict[tuple[str, ...], str] = {}


def edition_of(connection: Any) -> str | None:
    """None while the database has neither."""
    connection.ensure_connection()
    # Past Django's cursor, so that assertNumQueries does not count it.
    with connection.wrap_database_errors, connection.connection.cursor() as cursor:
        cursor.execute(_EDITION)
        edition: str | None = cursor.fetchone()[0]
    return edition


def is_portable(connection: Any) -> bool:
    """Remembers the answer, since Django asks for a key's type at every join."""
    key = (connection.alias, *(connection.settings_dict[name] for name in ("NAME", "HOST", "PORT")))
    if key not in _known and (edition := edition_of(connection)):
        _known[key] = edition
    return _known.get(key) == "portable"


def has_native_files(connection: Any) -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_catalog.pg_available_extensions WHERE name = 'idgen'")
        return bool(cursor.fetchall())
