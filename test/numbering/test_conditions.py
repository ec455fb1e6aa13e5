"""An only_when means in its trigger what it means in a query, or it is refused."""

import random

import psycopg
import pytest
from psycopg import errors

pytestmark = pytest.mark.both_editions

NUMBER = "SELECT idgen_number_rows('t', 'no', only_when => %s)"
WORDS = """* t.* t n no state . , ( ( ) ) [ ] : :: = = <> > - + ' '' 'a' 1 $1 -- /* ; AND OR NOT IS
    NULL true DEFAULT ALL DISTINCT FROM AS IN SELECT VALUES CASE WHEN THEN END ROW ARRAY COLLATE
    "C" OVER count GROUPING CURRENT OF BETWEEN int bool xmin tableoid INTO UNION LIMIT""".split()


@pytest.fixture
def table(connection):
    connection.execute("CREATE EXTENSION citext; CREATE TABLE t (no text, n int, state citext)")
    return connection


@pytest.mark.parametrize("condition", [
    "state IS DISTINCT FROM 'draft'", "nullif(state, 'draft') IS NOT NULL",
    "CASE state WHEN 'draft' THEN false ELSE true END", "(1, state) > (1, 'draft')"])
def test_a_form_that_would_lose_its_operator_is_refused(table, condition):
    with pytest.raises(errors.FeatureNotSupported, match="would not keep its operators"):
        table.execute(NUMBER, [condition])


@pytest.mark.parametrize("condition", [
    "state <> 'draft'", "state IN ('ISSUED', 'paid')", "CASE WHEN state = 'issued' THEN true END",
    "state <> 'draft' AND n IS DISTINCT FROM 1 AND (1, 2) < (1, 3) AND 1 BETWEEN 0 AND 2"])
def test_the_others_keep_theirs(table, condition):
    table.execute(NUMBER, [condition])
    assert table.column(
        "INSERT INTO t (state) VALUES ('DRAFT'), ('Issued') RETURNING no") == [None, "1"]


def test_random_words_are_a_condition_or_a_clear_error(table):
    chance = random.Random(1)
    conditions = WORDS + [" ".join(chance.choices(WORDS, k=chance.randint(2, 5)))
                          for _ in range(1500)]
    outcomes = set()
    for condition in conditions:
        try:
            with table.transaction(force_rollback=True):
                table.execute(NUMBER, [condition])
            outcomes.add("00")
        except psycopg.DatabaseError as error:
            assert error.sqlstate and error.sqlstate[:2] in ("0A", "22", "3F", "42"), condition
            outcomes.add(error.sqlstate[:2])
    assert outcomes >= {"00", "42"}
