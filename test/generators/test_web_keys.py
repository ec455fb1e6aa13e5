"""TypeIDs and ULIDs against the npm packages typeid-js and ulid, and the fairness of NanoIDs."""

import json
import random
import shutil
import string
import subprocess
from collections import Counter
from pathlib import Path
from uuid import UUID

import pytest
from psycopg import errors

from harness import Database
from harness.node_project import installed_packages

pytestmark = pytest.mark.both_editions

READ = """SELECT encode(uuid_send(idgen_from_typeid(id)), 'hex'), upper(idgen_from_ulid(id)::text),
                 extract(epoch FROM idgen_ulid_time(id)) * 1000
          FROM unnest(%s::text[]) id"""


@pytest.fixture
def ask_npm(tmp_path):
    (tmp_path / "node_modules").symlink_to(installed_packages("typeid-js@1.2.0", "ulid@3.0.2"))
    script = shutil.copy(Path(__file__).with_name("web_formats.mjs"), tmp_path)
    return lambda pairs=(), texts=(), times=(): json.loads(subprocess.check_output(
        ["node", script], text=True,
        input=json.dumps({"pairs": pairs, "texts": texts, "times": times})))


def random_pairs(chance, count):
    def prefix():
        length = chance.choice([0, 1, 2, 5, 63])
        return "".join(chance.choices(string.ascii_lowercase + "___", k=length)).strip("_")
    numbers = [0, 2 ** 128 - 1, *(1 << bit for bit in range(128)),
               *(chance.getrandbits(128) for _ in range(count))]
    return [(str(UUID(int=number)), prefix()) for number in numbers]


def damaged(chance, text):
    place = chance.choice([0, -1, -26, -27, chance.randrange(len(text))]) % len(text)
    return (text[:place] + chance.choice(["", "__", *"078_aiozlu-AZIé"])
            + text[place + chance.choice([0, 1, 1, 1]):])


def test_npm_prints_and_reads_as_idgen_does(connection, ask_npm):
    chance = random.Random(1)
    pairs = random_pairs(chance, 500)
    printed = connection.rows(
        "SELECT idgen_to_typeid(id, prefix), idgen_to_ulid(id)"
        " FROM unnest(%s::uuid[], %s::text[]) pair (id, prefix)", [*map(list, zip(*pairs))])
    whole = [text for both in printed for text in both]
    texts = whole + [damaged(chance, text) for text in whole * 3] + [text.lower() for text in whole]
    theirs = ask_npm(pairs, texts)
    assert [*map(list, printed)] == theirs["printed"]

    ours = connection.rows(READ, (texts,))
    assert [typeid for typeid, _, _ in ours] == theirs["typeids"]
    assert [ulid and [ulid, time] for _, ulid, time in ours] == theirs["ulids"]
    assert 0.2 < theirs["typeids"].count(None) / len(texts) < 0.9


def test_each_reads_the_new_ids_of_the_other(connection, ask_npm):
    times = random.Random(2).sample(range(1, 2 ** 48), 100)
    typeids, ulids, uuids, more_uuids, ours_at = zip(*connection.rows("""
        SELECT t, u, encode(uuid_send(idgen_from_typeid(t)), 'hex'),
               upper(idgen_from_ulid(u)::text),
               extract(epoch FROM idgen_uuid7_time(idgen_from_ulid(u))) * 1000
        FROM (SELECT idgen_typeid('user') t, idgen_ulid() u FROM generate_series(1, 100)) made"""))
    theirs = ask_npm(texts=typeids + ulids, times=times)
    assert theirs["typeids"][:100] == list(uuids)
    assert theirs["ulids"][100:] == [*map(list, zip(more_uuids, ours_at))]
    for (typeid, ulid), time in zip(theirs["made"], times, strict=True):
        (uuid, _, _), (_, _, at) = connection.rows(READ, ([typeid, ulid],))
        assert UUID(uuid).version == 7 and at == time


def test_they_increase_across_connections(database):
    with database.connect() as first, database.connect() as second:
        made = [each.row("SELECT idgen_typeid('a'), idgen_ulid()")
                for each in [first, second] * 200]
    for ids in zip(*made):
        assert list(ids) == sorted(set(ids))


def is_even(counts, kinds):
    """A chi-squared test that fails by chance about once in 10^11 runs (Wilson and Hilferty)."""
    expected, spread = counts.total() / kinds, 2 / (9 * (kinds - 1))
    chi_squared = sum(count ** 2 for count in counts.values()) / expected - counts.total()
    return len(counts) == kinds and chi_squared < (kinds - 1) * (1 - spread + 7 * spread ** .5) ** 3


@pytest.mark.parametrize("size", [3, 10, 36, 62, 64, 129, 200, 255])
def test_nanoids_characters_are_equally_likely(connection, size):
    alphabet = "".join(map(chr, [*range(48, 123), *range(0x430, 0x450), *range(0x4e00, 0x4f00)]))
    alphabet = "".join(random.Random(size).sample(alphabet, size))
    ids = connection.column("SELECT idgen_nanoid(20, %s) FROM generate_series(1, 12000)",
                            (alphabet,))
    counts = Counter("".join(ids))
    assert {*map(len, ids)} == {20} and set(counts) == set(alphabet)
    assert is_even(counts, size)
    assert all(is_even(Counter(each[place] for each in ids), size) for place in range(20))
    if size <= 36:
        assert is_even(Counter(each[place:place + 2] for each in ids for place in range(0, 20, 2)),
                       size ** 2)


@pytest.mark.parametrize("size", [36, 62, 129, 200, 255])
def test_that_test_catches_the_remainder_of_a_byte(size):
    assert not is_even(Counter(byte % size for byte in random.Random(3).randbytes(240000)), size)


def test_an_alphabet_is_read_in_the_databases_encoding(shared_cluster):
    def database_in(encoding):
        name = f"alphabet_{encoding.lower()}"
        shared_cluster.admin.execute(
            f"CREATE DATABASE {name} ENCODING {encoding} TEMPLATE template0")
        database = Database(shared_cluster, name)
        database.install_idgen()
        return database.connect(client_encoding="UTF8")

    for encoding, alphabet in [("LATIN1", "aéß"), ("EUC_JP", "aあ漢")]:
        with database_in(encoding) as connection:
            made = connection.value("SELECT idgen_nanoid(300, %s)", (alphabet,))
            assert len(made) == 300 and set(made) == set(alphabet)
    with database_in("SQL_ASCII") as connection, pytest.raises(errors.InvalidParameterValue):
        connection.execute("SELECT idgen_nanoid(5, 'aé')")
