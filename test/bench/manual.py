"""The figures that help a reader choose, and their place in the manual."""

from pathlib import Path
from typing import NamedTuple

from bench.report import markdown_table
from bench.results import Record

PAGE = Path(__file__).parents[2] / "docs/explanation/performance.md"
BEGIN = "<!-- scripts/bench --write-docs writes from here -->\n"
END = "<!-- to here -->\n"


class Figure(NamedTuple):
    section: str
    column: str
    row: tuple[str, ...]  # its first cells

    def median_in(self, records: dict[str, Record]) -> str:
        if self.section not in records:
            return "not measured"
        for table in records[self.section]["tables"]:
            heading, *rows = table["rows"]
            for row in rows:
                if self.column in heading and tuple(row[:len(self.row)]) == self.row:
                    return row[heading.index(self.column)].split()[0]
        return "absent"


Row = tuple[str, list[Figure]]


def line(label: str, section: str, column: str, *row: str) -> Row:
    return label, [Figure(section, column, row)]


def beside(ours: str, peer: str) -> Row:
    return line(f"{ours} over {peer}", "ids", "Times as fast", ours, peer)


def key(name: str) -> Row:
    return name, [Figure("bulk", "ns for each row", (name,)),
                  Figure("bulk", "WAL bytes for each row", (name,)),
                  Figure("leaves", "Index bytes for each row", (name,))]


def in_both_editions(name: str) -> Row:
    return name, [Figure("editions", column, (name,)) for column in ("Native, ns", "Portable, ns")]


def committed(label: str, load: str) -> Row:
    return line(f"`idgen_next`, {label}", "rows", "Over `nextval`", load, "`idgen_next`")


TABLES: dict[tuple[str, ...], list[Row]] = {
    ("In a bulk `SELECT`", "Times as fast"): [
        beside("`idgen_next`", "`nextval`"),
        beside("`idgen_incr`", "`nextval`"),
        beside("`idgen_incr`", "`nextval`, `CACHE 1000`"),
        beside("`idgen_serial`", "`to_char` with `lpad(nextval)`"),
        beside("`idgen_snowflake`", "pgEdge `snowflake.nextval`"),
        beside("`idgen_uuid4`", "`gen_random_uuid`"),
        beside("`idgen_uuid7`", "`uuidv7` of PostgreSQL 18"),
        line("`idgen_typeid` over `gen_random_uuid()::text`", "web-keys",
             "Times as fast as the last", "`idgen_typeid`"),
        beside("`idgen_mask_code`", "pg_hashids"),
    ],
    ("A row with this key", "Bulk insert, ns", "WAL bytes", "Index bytes, 8 writers"): [
        key("`nextval`"), key("`nextval`, `CACHE 1000`"), key("`idgen_next`"),
        key("`idgen_uuid7`"), key("`gen_random_uuid`"),
    ],
    ("One row in each transaction", "Speed over plain SQL"): [
        committed("1 client", "1 client"),
        committed("64 clients", "64 clients"),
        committed("a new connection each time", "1 client, a new connection for each row"),
        line("Portable `idgen_next`", "portable", "Speed over `nextval`", "`idgen_next`"),
        line("Portable `idgen_incr`", "portable", "Speed over `nextval`", "`idgen_incr`"),
        line("Numbered row", "invoices", "Over the trigger", "`idgen_number_rows`, native"),
        line("Portable numbered row", "invoices", "Over the trigger",
             "`idgen_number_rows`, portable"),
    ],
    ("A round trip each, 8 clients", "Numbers a second"): [
        line(name, "counters", "Numbers a second", name)
        for name in ("`idgen_incr`", "`idgen_gapless`", "Redis `INCR`")
    ],
    ("In bulk", "Native, ns", "Portable, ns"): [
        in_both_editions(name) for name in ("`idgen_next`", "`idgen_incr`", "`idgen_snowflake`",
                                            "`idgen_uuid7`", "`idgen_mask`", "A numbered row")
    ],
    ("Other work", "Figure"): [
        line("`idgen_rows_after`, time over a plain query for 1,000 rows", "new-rows",
             "Times as long", "native", "`nextval`"),
        line("C++ client, million ids a second", "sustained", "Measured",
             "C++ client, one thread: million ids a second"),
        line("Java client, million ids a second", "java", "One thread", '`ids.next("cls")`'),
        line("Node client, ns for each id", "node", "ns for each", "`ids.next('cls')`"),
        line("Python client, ns for each id", "python", "ns for each", "`ids.next('cls')`"),
    ],
}
SECTIONS_SHOWN = {figure.section for rows in TABLES.values() for _, figures in rows
                  for figure in figures}


def write_page(page: Path, records: dict[str, Record]) -> None:
    parts = list(dict.fromkeys(record["conditions"] for record in records.values()))
    for heading, rows in TABLES.items():
        parts.append(markdown_table([list(heading), *(
            [label, *(figure.median_in(records) for figure in figures)]
            for label, figures in rows)]))
    before, rest = page.read_text("utf-8").split(BEGIN)
    _, after = rest.split(END)
    page.write_text("\n".join([before + BEGIN, "\n\n".join(parts) + "\n", END + after]), "utf-8")
