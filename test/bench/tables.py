"""Tables that differ only in their primary key."""

from collections.abc import Iterable

from bench.contenders import Contender
from bench.rig import Rig


def create_tables(rig: Rig, prefix: str, keys: Iterable[Contender]) -> dict[str, str]:
    """The table's name for the label of each key that the server has."""
    tables = {}
    for number, key in enumerate(rig.present(keys)):
        tables[key.label] = f"{prefix}_{number}"
        rig.connection.execute(f"CREATE TABLE {tables[key.label]} "
                               f"(id {key.column_type} PRIMARY KEY DEFAULT {key.expression}, "
                               "n bigint)")
    return tables
