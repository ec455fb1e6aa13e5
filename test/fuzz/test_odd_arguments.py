"""Whatever its arguments, no function crashes, hangs, fails inside or repeats a huge value.

scripts/test-assertions runs this on a server that checks itself as well.
"""

import random
import re
from dataclasses import dataclass

import psycopg
import pytest

from harness.privileges import FOR_ADMINS
from harness.mutations import seeded
from odd_values import FURNISHINGS, NATIVE_FURNISHINGS, ODD, PLAUSIBLE, STRANGERS

pytestmark = pytest.mark.both_editions

FUNCTIONS = """
    SELECT format('%s.%I', pronamespace::regnamespace, proname), proname, is_internal,
           is_internal AND lanname <> 'c' AND NOT prosecdef,
           ARRAY(SELECT ARRAY[name, format_type(type, -1)]
                   FROM unnest(coalesce(proallargtypes, proargtypes), proargnames, proargmodes)
                        a (type, name, mode) WHERE coalesce(mode, 'i') IN ('i', 'b', 'v')),
           pronargdefaults, provariadic <> 0,
           prorettype = 'trigger'::regtype OR 'internal'::regtype = ANY (proargtypes)
           OR provariadic = '"any"'::regtype
      FROM idgen_catalog.member m JOIN pg_proc p ON (p.tableoid, p.oid) = (catalog, m.oid)
      JOIN pg_language l ON l.oid = prolang
     WHERE NOT is_internal OR has_function_privilege('ordinary', p.oid, 'EXECUTE')
     ORDER BY identity COLLATE "C" """
FIELDS = """
    SELECT format_type(t.oid, -1),
           array_agg(ARRAY[attname::text, format_type(atttypid, -1)] ORDER BY attnum)
      FROM pg_type t JOIN pg_attribute ON attrelid = typrelid AND attnum > 0 AND NOT attisdropped
     GROUP BY t.oid"""
DOMAINS = """
    SELECT format_type(oid, -1), format_type(typbasetype, -1) FROM pg_type
     WHERE typtype = 'd'"""
UNCAST = {"anyelement", "anycompatible", '"any"', "internal"}

LONGEST_MESSAGE = 2000
# The server's warnings about code that has not cleaned up, or has written out of bounds.
UNTIDY = re.compile("leak|was not closed|still active|non-empty SPI stack|alloc set|past chunk end")
# What the server's own functions, such as nextval, say of an OID that is none.
NO_SUCH_OID = re.compile(
    "could not open relation|(unrecognized|unsupported) object class|cache lookup failed")


@dataclass
class Function:
    qualified: str
    name: str
    is_internal: bool
    # Internal, in SQL and with the caller's rights: it can do nothing that the caller's own SQL
    # cannot, and leaves the checks of its arguments to the function that calls it.
    is_helper: bool
    arguments: list[list[str]]
    defaults: int
    is_variadic: bool
    # Only a trigger or an index can call it with success.
    is_for_the_server: bool


class Arguments:
    def __init__(self, connection, chance):
        self.chance = chance
        self.fields = dict(connection.rows(FIELDS))
        self.bases = dict(connection.rows(DOMAINS))

    def call(self, function, odd_count):
        more = self.chance.choice([0, 0, 1, 2, 5, 40]) if function.is_variadic else 0
        arguments = function.arguments + function.arguments[-1:] * more
        if self.chance.random() < 0.5:
            arguments = arguments[:len(arguments) - self.chance.randint(0, function.defaults)]
        values = self.values(arguments, odd_count)
        # Constants are folded and remembered, and other values are not.
        if self.chance.random() < 0.3:
            values = [f"(SELECT {value})" for value in values]
        if function.is_variadic and not more and self.chance.random() < 0.5:
            values[-1] = f"VARIADIC ARRAY[{values[-1]}]"
        return f"SELECT {function.qualified}({', '.join(values)})"

    def values(self, arguments, odd_count):
        odd = self.chance.sample(range(len(arguments)), min(odd_count, len(arguments)))
        return [self.value(name, kind, place in odd)
                for place, (name, kind) in enumerate(arguments)]

    def value(self, name, kind, is_odd):
        is_null = is_odd and self.chance.random() < 0.12
        value = "NULL" if is_null else self.untyped(name, kind, is_odd)
        return value if kind in UNCAST else f"({value})::{kind}"

    def untyped(self, name, kind, is_odd):
        known = ODD.get(kind) if is_odd else PLAUSIBLE.get(f"{name} {kind}", PLAUSIBLE.get(kind))
        if known is not None:
            return self.chance.choice(known or ["NULL"])
        if kind.endswith("[]"):
            return self.array(name, kind[:-2], is_odd)
        if kind in self.fields:
            return f"ROW({', '.join(self.values(self.fields[kind], is_odd))})"
        assert kind in self.bases, f"odd_values.py has no values of type {kind}"
        return self.value(name, self.bases[kind], is_odd)

    def array(self, name, element, is_odd):
        usual = self.value(name, element, False)
        if not is_odd:
            return f"ARRAY[{usual}]"
        odd = self.value(name, element, True)
        return self.chance.choice([
            "'{}'", "'{NULL}'", f"ARRAY[{odd}]", f"ARRAY[{usual}, {odd}]", f"ARRAY[{usual}, NULL]",
            f"ARRAY[[{usual}], [{odd}]]", f"array_fill({usual}, '{{1}}', '{{-5}}')",
            f"array_fill({usual}, '{{1}}', '{{2147483646}}')", f"array_fill({usual}, '{{3000}}')"])


class Caller:
    def __init__(self, connection):
        self.connection = connection
        self.faults = []
        self.notices = []
        connection.add_notice_handler(lambda notice: self.notices.append(self.text_of(notice)))

    @staticmethod
    def text_of(diagnostic):
        return " ".join(filter(None, [
            diagnostic.message_primary, diagnostic.message_detail, diagnostic.message_hint]))

    def succeeds(self, function, role, call, ending="ROLLBACK"):
        self.notices.clear()
        patience = "200ms" if function.is_helper else "60s"
        state = None
        try:
            self.connection.execute(f"SET LOCAL statement_timeout = '{patience}';"
                                    f" SET LOCAL ROLE {role}; {call}; {ending}")
        except psycopg.Error as error:
            assert not self.connection.broken, f"the server crashed as {role} in {call}"
            state = error.sqlstate
            self.notices.append(self.text_of(error.diag))
        is_excessive = not function.is_helper and (
            state == "57014" or any(len(text) > LONGEST_MESSAGE for text in self.notices))
        is_internal = (state or "").startswith("XX") and not (
            function.is_helper and NO_SUCH_OID.match(self.notices[-1]))
        if is_internal or is_excessive or any(map(UNTIDY.search, self.notices)):
            self.faults.append(f"{role}: {call}: {state} {[text[:200] for text in self.notices]}")
        return state is None


@seeded
def test_odd_arguments(make_cluster, edition, seed, effort):
    database = make_cluster({"log_min_messages": "fatal"}).create_database()
    with database.connect(prepare_threshold=None) as connection, database.connect() as stranger:
        stranger.execute(STRANGERS)
        connection.execute(FURNISHINGS)
        if edition == "native":
            connection.execute(NATIVE_FURNISHINGS)
        connection.execute("RESET ROLE")
        chance = random.Random(seed)
        arguments, caller = Arguments(connection, chance), Caller(connection)
        functions = [Function(*row) for row in connection.rows(FUNCTIONS)]
        # No rollback undoes a move to a generator's end, so those that move come late.
        functions.sort(key=lambda function: (function.is_internal, function.name in FOR_ADMINS))

        def call_each(functions, counts):
            return [(function, role, call) for function in functions for role, call in sorted(
                {(role, arguments.call(function, count))
                 for count in counts for role in ("postgres", "ordinary")})
                if caller.succeeds(function, role, call)]

        public = [function for function in functions if not function.is_internal]
        worked, never_worked = [], set()
        for function in public:
            for _ in range(20):
                worked += (successes := call_each([function], [0] * 8))
                if successes or function.is_for_the_server:
                    break
            else:
                never_worked.add(function.name)
        worked += call_each(public, [1, 1, 1, 2, 9] * 4 * effort)
        call_each([function for function in functions
                   if function.is_internal and not function.is_helper],
                  [0, 1, 1, 1, 2, 9] * 2 * effort)
        call_each([function for function in functions if function.is_helper], [0, 1, 9] * effort)
        # What one call has stored is what the next one meets.
        for function, role, call in chance.sample(worked, 300 * effort):
            caller.succeeds(function, role, call, "COMMIT")

    assert not caller.faults, "\n".join(caller.faults)
    assert not never_worked, "they need plausible values"


def test_a_column_that_is_no_name_is_a_fault_of_the_format(connection):
    connection.execute('CREATE TABLE t (no text, "Client Code" text DEFAULT 7)')
    number = "SELECT idgen_number_rows('t', 'no', %s || '-{0}')"
    for field in ["{col:}", "{col:Client Code}", "{col:1}", '{col:""}']:
        with pytest.raises(psycopg.errors.InvalidParameterValue, match="invalid format") as refusal:
            connection.execute(number, [field])
    connection.execute(number, [re.findall("{.*?}", refusal.value.diag.message_hint)[-1]])
    assert connection.value("INSERT INTO t DEFAULT VALUES RETURNING no") == "7-1"


def test_a_huge_text_for_a_number_or_a_time_is_not_quoted_whole(connection, edition):
    connection.execute("CREATE TABLE t (id serial PRIMARY KEY)")
    calls = {"idgen_rows_after(NULL::t, repeat('a', 100000))": "22P02"}
    if edition == "portable":
        calls["idgen_gapless('s', at => repeat('a', 100000))"] = "54000"
    for call, sqlstate in calls.items():
        with pytest.raises(psycopg.errors.lookup(sqlstate)) as refusal:
            connection.execute(f"SELECT {call}")
        assert len(refusal.value.diag.message_primary) < 200


def test_what_is_no_sequence_is_not_asked_for_its_zone(connection):
    connection.execute("CREATE TABLE t ()")
    with pytest.raises(psycopg.errors.WrongObjectType, match="is not a sequence"):
        connection.execute("SELECT idgen_serial_set('t', 1, '{YYYY}{0}')")
