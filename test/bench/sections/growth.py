"""How index builds and class queries grow with the table."""

from functools import partial

from bench.results import Findings, ratio
from bench.rig import Rig, numbers
from bench.rounds import Sample, progress

BIGINT, IDGEN, CHAR = "bigint", "idgen", "char(15)"
ORDERS = {"in order": "n", "shuffled": "hashint8(n) & 2147483647"}
# The number of rows, the types, and the number of rounds. char(15) would take minutes when large.
SIZES = [(1_000_000, [IDGEN, BIGINT, CHAR], 11), (10_000_000, [IDGEN, BIGINT], 3)]
ROWS_IN_CLASS = 1000


def table_name(column_type: str, order: str) -> str:
    return f'"{column_type} {order}"'


def load(rig: Rig, rows: int, column_type: str, order: str) -> None:
    in_class = f"n % {rows // ROWS_IN_CLASS} = 0"
    key = ORDERS[order]
    if column_type != BIGINT:
        key = f"idgen_make(1, {key}, CASE WHEN {in_class} THEN 'cls' ELSE 'etc' END)"
    table = table_name(column_type, order)
    rig.connection.execute(f"DROP TABLE IF EXISTS {table}; CREATE UNLOGGED TABLE {table} AS "
                           f"SELECT ({key})::{column_type} AS id FROM {numbers(rows)}")
    rig.connection.execute(f"VACUUM ANALYZE {table}")


def build_millis(rig: Rig, table: str) -> float:
    with rig.connection.transaction(force_rollback=True):
        return 1000 * rig.seconds(f"CREATE INDEX ON {table} (id)")


def class_query_millis(rig: Rig, column_types: list[str]) -> dict[str, Sample]:
    def millis(column_type: str, condition: str) -> float:
        table = table_name(column_type, "in order")
        return 1000 * rig.seconds(f"SELECT count(id) FROM {table} WHERE {condition}")

    indexed = {}
    for column_type in column_types:
        table = table_name(column_type, "in order")
        rig.connection.execute(f"CREATE INDEX ON {table} (right(id,3)); ANALYZE {table}")
        indexed[f"`{column_type}`"] = partial(millis, column_type, "right(id,3) = 'cls'")
    scan = {f"`{IDGEN}`, no index": partial(millis, IDGEN, "idgen_class(id) = 'cls'")}
    return rig.compare("class query", indexed, 21) | rig.compare("full scan", scan, 3, warm_ups=0)


def measure(rig: Rig, findings: Findings) -> None:
    builds, queries = [], []
    for full_size, column_types, rounds in SIZES:
        rows = rig.size(full_size)
        for order in ORDERS:
            progress(f"  loading {rows:,} rows, {order}")
            for column_type in column_types:
                load(rig, rows, column_type, order)
            millis = rig.compare("CREATE INDEX", {
                column_type: partial(build_millis, rig, table_name(column_type, order))
                for column_type in column_types}, rounds, warm_ups=0)
            builds += [[f"{rows:,}", order, f"`{column_type}`", str(sample),
                        str(ratio(millis, column_type, BIGINT))]
                       for column_type, sample in millis.items()]
            findings.target(f"Index build, {rows:,} rows {order}: time over `bigint`",
                            ratio(millis, IDGEN, BIGINT), "≤", 1.1)
        with_class = [column_type for column_type in column_types if column_type != BIGINT]
        queries += [[f"{rows:,}", label, str(sample)]
                    for label, sample in class_query_millis(rig, with_class).items()]
    findings.table("`CREATE INDEX` in one process, on an unlogged table with the C collation.",
                   ["Rows", "Order", "Type", "ms", "Over `bigint`"], builds)
    findings.table(f"`WHERE right(id,3) = 'cls'` finds {ROWS_IN_CLASS:,} rows spread over the "
                   "table, through an index on that expression.", ["Rows", "Type", "ms"], queries)
