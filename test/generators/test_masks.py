"""Masks against FF1 as NIST SP 800-38G gives it, and the secrecy of keys."""

import random
import string
from uuid import UUID

import psycopg
import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

SECRET = bytes.fromhex("2B7E151628AED2A6ABF7158809CF4F3CEF4359D8D580AA4F7F036D6F04FC6A94")
CROCKFORD = [c for c in string.digits + string.ascii_lowercase if c not in "ilou"]


def ff1(key, radix, length, tweak, number):
    """For halves of up to 96 bits, which need one AES block a round."""
    u, v = length // 2, length - length // 2
    b = ((radix ** v - 1).bit_length() + 7) // 8
    head = (bytes([1, 2, 1]) + radix.to_bytes(3, "big") + bytes([10, u]) + length.to_bytes(4, "big")
            + len(tweak).to_bytes(4, "big") + tweak + bytes((-len(tweak) - b - 1) % 16))
    left, right = divmod(number, radix ** v)
    for i in range(10):
        chain = Cipher(algorithms.AES(key), modes.CBC(bytes(16))).encryptor()
        mac = chain.update(head + bytes([i]) + right.to_bytes(b, "big"))[-16:]
        y = int.from_bytes(mac[:4 * ((b + 3) // 4) + 4], "big")
        left, right = right, (left + y) % radix ** (v if i % 2 else u)
    return left * radix ** v + right


def test_the_reference_gives_nists_samples():
    assert ff1(SECRET[:16], 10, 10, b"", 123456789) == 2433477484
    assert ff1(SECRET, 36, 19, b"7777pqrs777", int("0123456789abcdefghi", 36)) == int(
        "xs8a0azh2avyalyzuwd", 36)


@pytest.mark.parametrize("size", [16, 24, 32])
def test_masks_are_ff1(connection, size):
    key, chance = SECRET[:size], random.Random(size)
    connection.execute("SELECT idgen_create_key('k', %s)", (key,))
    for digits in [None, *range(6, 19)] * 5:
        radix, length = (10, digits) if digits else (2, 63)
        number, tweak = chance.randrange(radix ** length), "é" * chance.randrange(20)
        assert connection.value("SELECT idgen_mask_bigint(%s, 'k', %s, %s)", (
            number, digits, tweak)) == ff1(key, radix, length, tweak.encode(), number)
    for suffix in ["cls", "#ab", "##0"] * 10:
        number = chance.randrange(36 ** 12)
        masked = connection.value("SELECT idgen_mask(idgen_make(%s, %s, %s), 'k')",
                                  (*divmod(number, 36 ** 6), suffix))
        assert int(masked[:12], 36) == ff1(key, 36, 12, suffix.encode(), number)
        assert masked[12:] == suffix.replace("#", "0")
    for length in [*range(4, 14)] * 5:
        number, prefix = chance.randrange(min(32 ** length, 2 ** 63)), "é" * chance.randrange(12)
        value = ff1(key, 32, length, prefix.encode(), number)
        assert connection.value("SELECT idgen_mask_code(%s, 'k', %s, %s)", (
            number, length, prefix)) == prefix + "".join(
                CROCKFORD[value >> 5 * place & 31] for place in reversed(range(length)))


def as_uuid(number, version):
    bits = f"{number:0122b}"
    return UUID(int=int(f"{bits[:48]}{version:04b}{bits[48:60]}10{bits[60:]}", 2))


@pytest.mark.both_editions
@pytest.mark.parametrize("size", [16, 24, 32])
def test_a_masked_uuid_is_ff1_over_its_free_bits(connection, size):
    key, chance = SECRET[:size], random.Random(size)
    connection.execute("SELECT idgen_create_key('k', %s)", (key,))
    for number in [0, 2 ** 61 - 1, 2 ** 61, 2 ** 122 - 1, *map(chance.getrandbits, [122] * 100)]:
        plain, masked = as_uuid(number, 7), as_uuid(ff1(key, 2, 122, b"", number), 4)
        assert connection.row("SELECT idgen_mask_uuid(%s, 'k'), idgen_unmask_uuid(%s, 'k')",
                              (plain, masked)) == (masked, plain)


def test_a_tweak_is_utf8_in_a_database_of_any_encoding(make_cluster):
    database = make_cluster(initdb=("--encoding=LATIN1",)).create_database()
    database.execute("SELECT idgen_create_key('k', %s)", (SECRET,))
    assert database.value("SELECT idgen_mask_bigint(42, 'k', 10, 'é')") == ff1(
        SECRET, 10, 10, "é".encode(), 42)


def test_parallel_workers_mask_with_a_key_that_is_not_yet_committed(connection):
    connection.execute("""
        CREATE TABLE rows AS SELECT generate_series(1, 2000) n;
        SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0;
        SET min_parallel_table_scan_size = 0; SET parallel_leader_participation = off""")
    query = "SELECT sum(idgen_mask_bigint(n, 'k', 6)) FROM rows"
    with connection.transaction():
        connection.execute("SELECT idgen_create_key('k', %s)", (SECRET,))
        assert "Gather" in "".join(connection.column("EXPLAIN " + query))
        assert connection.value(query) == sum(ff1(SECRET, 10, 6, b"", n) for n in range(1, 2001))


def test_a_key_shows_in_no_error_plan_view_or_statistic(connection):
    secret = b"never-to-be-seen"
    shown = []
    for name in ("k", "twin"):
        connection.execute("SELECT idgen_create_key(%s, %s)", (name, secret))
    connection.execute("ANALYZE")
    for arguments in [("k", secret * 2), ("short", secret + b"!"), (None, secret)]:
        with pytest.raises(psycopg.Error) as error:
            connection.execute("SELECT idgen_create_key(%s, %s)", arguments)
        shown.append(error.value)
    shown += connection.rows("EXPLAIN (ANALYZE, VERBOSE) SELECT idgen_mask_bigint(1, 'k')")
    views = connection.column("SELECT viewname FROM pg_views WHERE schemaname = 'public'")
    for view in [*views, "pg_stats", "idgen_check()"]:
        shown += connection.rows(f"SELECT v::text FROM {view} v")
    text = "".join(map(str, shown))
    assert secret.decode() not in text and secret.hex() not in text
