"""Random numbered tables, and random statements on them."""

import random
from dataclasses import dataclass

YEARS = (2024, 2025)
# With the text before the count, as the checker expects it.
FORMATS = {"N{000}": "N", "{YYYY}/{00}": "{year}/", "{FYYY}.{0}{fiscal=01}": "{year}.",
           "{col:branch}-{YYYY}-{00}": "{branch}-{year}-"}
LAYOUTS = {
    "plain": "CREATE TABLE t ({columns})",
    "children": "CREATE TABLE t ({columns}); CREATE TABLE t1 () INHERITS (t)",
    "by state": """CREATE TABLE t ({columns}) PARTITION BY LIST (state);
                   CREATE TABLE t1 PARTITION OF t FOR VALUES IN ('draft');
                   CREATE TABLE t2 PARTITION OF t DEFAULT""",
    "by shelf": """CREATE TABLE t ({columns}) PARTITION BY LIST (shelf);
                   CREATE TABLE t1 PARTITION OF t FOR VALUES IN (0);
                   CREATE TABLE t2 PARTITION OF t DEFAULT""",
}
COLUMNS = ("id int, tenant text, day date, state text, branch text, no text, shelf int DEFAULT 0,"
           " firm text GENERATED ALWAYS AS (upper(tenant)) STORED")
# It adds a row of the same series, with an id of its own.
NESTED = """
    CREATE FUNCTION nested(id int, tenant text, day date) RETURNS int LANGUAGE plpgsql AS $$
    BEGIN
      IF id < 1000 AND id % 3 = 0 THEN
        INSERT INTO t VALUES (nextval('ids'), tenant, day, 'issued', 'x');
      END IF;
      RETURN 0;
    END $$"""
MEDDLING = [
    "NEW.state := 'issued'", "NEW.state := 'draft'", "NEW.day := NEW.day + 366", "NEW.no := NULL",
    "NEW.day := NEW.day + 1", "NEW.tenant := 'b'", "NEW.branch := 'y'", "RETURN NULL",
    "PERFORM nested(NEW.id, NEW.tenant, NEW.day)"]
TRIGGER_NAMES = ["audit", "zz", "~late", "überprüfung"]


@dataclass(frozen=True)
class Table:
    layout: str
    format: str
    per: str | None
    has_condition: bool
    sealed: bool
    in_order: bool
    start_at: int
    script: str

    def prefix(self, branch: str, year: int) -> str:
        return FORMATS[self.format].format(branch=branch, year=year)


@dataclass(frozen=True)
class Statement:
    sql: str
    copied: str = ""
    brings_numbers: bool = False
    may_renumber: bool = False
    lacks_a_trigger: bool = False


def key_of(layout: str) -> str:
    return {"by state": "id, state", "by shelf": "id, shelf"}.get(layout, "id")


def random_table(chance: random.Random) -> Table:
    layout, format = chance.choice(list(LAYOUTS)), chance.choice(list(FORMATS))
    per = chance.choice([None, "tenant", "tenant", "firm"])
    has_condition, sealed, in_order = (chance.random() < odds for odds in (0.7, 0.25, 0.25))
    start_at = chance.choice([1, 1, 7])
    script = [LAYOUTS[layout].format(columns=COLUMNS), "CREATE SEQUENCE ids START 1000", NESTED,
              f"ALTER TABLE t ADD UNIQUE ({key_of(layout)})"]
    if layout == "plain" and chance.random() < 0.5:
        script.append(f"CREATE UNIQUE INDEX ON t ({per or '(1)'}, no)")
    if chance.random() < 0.15:
        script.append("ALTER TABLE t ADD CHECK (id % 5 <> 0 OR nested(id, tenant, day) = 0)")
    for number, name in enumerate(chance.sample(TRIGGER_NAMES, chance.randint(0, 2))):
        events = chance.choice(["BEFORE INSERT", "BEFORE UPDATE", "BEFORE INSERT OR UPDATE",
                                "AFTER INSERT OR UPDATE"])
        script.append(f"""
            CREATE FUNCTION meddle{number}() RETURNS trigger LANGUAGE plpgsql
              AS $$ BEGIN {chance.choice(MEDDLING)}; RETURN NEW; END $$;
            CREATE TRIGGER "{name}" {events} ON t FOR EACH ROW WHEN (NEW.id % 3 = 0)
              EXECUTE FUNCTION meddle{number}()""")
    condition = "$$state <> 'draft'$$" if has_condition else "NULL"
    script.append(f"""SELECT idgen_number_rows('t', 'no', '{format}', per => '{{{per or ""}}}',
                        dated_by => 'day', only_when => {condition}, start_at => {start_at},
                        sealed => {sealed}, in_order => {in_order})""")
    return Table(layout, format, per, has_condition, sealed, in_order, start_at, ";".join(script))


class Writer:
    """Dates mostly rise, so that a table that is numbered in order takes rows too."""

    def __init__(self, table: Table, chance: random.Random, has_merge: bool):
        self.table, self.chance, self.has_merge = table, chance, has_merge
        self.last_id = 0

    def day(self, year: int) -> str:
        days = max(0, self.last_id + self.chance.choice([0, 0, 0, 0, 0, -9]))
        return f"{year}-{1 + days // 28:02}-{1 + days % 28:02}"

    def own_number(self, branch: str, year: int) -> str:
        number = self.table.prefix(branch, self.chance.choice([year] * 5 + list(YEARS)))
        number += str(self.chance.randint(1, 12)).zfill(self.chance.randint(1, 4))
        return self.chance.choice([number, number, f" {number}", number.swapcase(), "(label)"])

    def row(self, is_new: bool, brings: bool) -> list[object]:
        self.last_id += is_new
        year, branch = self.chance.choice(YEARS), self.chance.choice("xy")
        return [self.last_id if is_new else self.chance.randint(1, self.last_id + 1),
                self.chance.choice("ab"), self.day(year),
                self.chance.choice(["draft", "issued", "issued"]), branch,
                self.own_number(branch, year) if brings and self.chance.random() < 0.7 else None]

    def values(self, brings: bool, may_clash: bool = False) -> str:
        rows = [self.row(not may_clash or self.chance.random() < 0.5, brings)
                for _ in range(self.chance.randint(1, 3))]
        self.last_id += may_clash
        return "VALUES " + ", ".join(
            "({}, '{}', date '{}', '{}', '{}', {})".format(
                *row[:5], "NULL" if row[5] is None else f"'{row[5]}'") for row in rows)

    def some_rows(self) -> str:
        return self.chance.choice([f"id % 7 = {self.chance.randrange(7)}",
                                   f"id = {self.chance.randint(1, self.last_id + 1)}"])

    def insert(self, brings: bool) -> Statement:
        target = self.chance.choice(["t", "t1"]) if self.table.layout != "plain" else "t"
        return Statement(f"INSERT INTO {target} {self.values(brings)}", brings_numbers=brings)

    def upsert(self, brings: bool) -> Statement:
        action = self.chance.choice([
            "NOTHING", "UPDATE SET no = EXCLUDED.no", "UPDATE SET no = coalesce(EXCLUDED.no, t.no)",
            "UPDATE SET state = EXCLUDED.state, no = coalesce(EXCLUDED.no, t.no)",
            "UPDATE SET state = 'issued'",
            "UPDATE SET no = coalesce(EXCLUDED.no, t.no), shelf = nested(t.id, t.tenant, t.day)"])
        return Statement(f"INSERT INTO t {self.values(brings, may_clash=True)}"
                         f" ON CONFLICT ({key_of(self.table.layout)}) DO {action}",
                         brings_numbers=brings)

    def merge(self, brings: bool) -> Statement:
        if not self.has_merge or self.table.layout == "children":
            return self.upsert(brings)
        return Statement(f"""
            MERGE INTO t USING ({self.values(brings, may_clash=True)}) r (id, t, d, s, b, no)
               ON t.id = r.id WHEN MATCHED AND t.id % 4 = 0 THEN DELETE
            WHEN MATCHED THEN UPDATE SET state = s, shelf = 1 - shelf
            WHEN NOT MATCHED THEN INSERT VALUES (id, r.t, d, s, b, r.no)""", brings_numbers=brings)

    def copy(self, brings: bool) -> Statement:
        lines = [",".join(str(value or "") for value in self.row(True, brings)) for _ in range(3)]
        return Statement("COPY t (id, tenant, day, state, branch, no) FROM STDIN (FORMAT csv)",
                         "\n".join(lines), brings)

    def update(self, brings: bool) -> Statement:
        change = self.chance.choice([
            "state = 'issued'", "state = 'issued'", "state = 'draft'", "shelf = 1 - shelf",
            "tenant = translate(tenant, 'ab', 'ba')", "day = day + 3", "day = day - 366",
            "branch = 'y'", "id = id"])
        number = f"'{self.own_number('x', YEARS[0])}'" if brings else "NULL"
        sets_number = brings or self.chance.random() < 0.3
        return Statement(
            f"UPDATE t SET {change}{f', no = {number}' * sets_number} WHERE {self.some_rows()}",
            brings_numbers=brings, may_renumber=sets_number and not brings)

    def delete(self, _: bool) -> Statement:
        return Statement(self.chance.choice([f"DELETE FROM t WHERE {self.some_rows()}"] * 5
                                            + ["TRUNCATE t"]))

    def savepoint(self, brings: bool) -> Statement:
        undone, kept = self.upsert(True), self.insert(brings)
        return Statement(f"""DO $$ BEGIN
            BEGIN {undone.sql}; RAISE division_by_zero; EXCEPTION WHEN OTHERS THEN END;
            {kept.sql}; END $$""", brings_numbers=brings)

    def without_a_trigger(self, _: bool) -> Statement:
        name = self.chance.choice(["before_insert", "before_update", "after_insert", "after_update",
                                   "setup"])
        self.last_id += 1
        return Statement(f"""ALTER TABLE t DISABLE TRIGGER "~idgen_no_{name}";
            INSERT INTO t VALUES ({3 * self.last_id + 2002}, 'a', '2026-01-01', 'issued', 'x');
            ALTER TABLE t ENABLE TRIGGER "~idgen_no_{name}" """, lacks_a_trigger=True)

    def statement(self) -> Statement:
        kinds = {self.insert: 8, self.upsert: 5, self.merge: 2, self.copy: 2, self.update: 10,
                 self.delete: 2, self.savepoint: 2, self.without_a_trigger: 1}
        (kind,) = self.chance.choices(list(kinds), list(kinds.values()))
        return kind(self.chance.random() < 0.25)
