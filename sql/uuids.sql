\a\t
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
-- The example of RFC 9562
SELECT extract(epoch FROM idgen_uuid7_time('017f22e2-79b0-7cc3-98c4-dc0c0c07398f')) * 1000;
SELECT outcomes($$
  idgen_uuid7_min('2022-02-22 19:22:22.000999')
  idgen_uuid7_time(idgen_uuid7_min('2022-02-22 19:22:22.000999'))
  idgen_uuid7_min('1970-01-01')
  idgen_uuid7_min('1969-12-31 23:59:59.9999')
  idgen_uuid7_min('10890-01-01')
  idgen_uuid7_min('infinity')
  idgen_uuid7_time('ffffffff-ffff-7fff-bfff-ffffffffffff')
  idgen_uuid7_time(idgen_uuid4())
  idgen_uuid7_time('00000000-0000-0000-0000-000000000000')
  idgen_uuid7_time('017f22e2-79b0-7cc3-08c4-dc0c0c07398f')
$$);

CREATE TEMP TABLE drawn AS
SELECT n, clock_timestamp() AS before, idgen_uuid4() v4, idgen_uuid7() v7, clock_timestamp() AS after
FROM generate_series(1, 10000) n;
SELECT count(DISTINCT v4), bool_and(v4::text ~ '^.{14}4.{4}[89ab]'),
       array_agg(v7 ORDER BY n) = array_agg(DISTINCT v7 ORDER BY v7) AS increasing,
       bool_and(v7::text ~ '^.{14}7.{4}[89ab]'),
       bool_and(idgen_uuid7_time(v7) BETWEEN before - interval '0.2 s' AND after + interval '1 s'),
       bool_and(v7 >= idgen_uuid7_min(idgen_uuid7_time(v7)))
FROM drawn;

-- The bits that are set about half the time; the margin is ten standard deviations
SELECT count(*) FILTER (WHERE v4_ones BETWEEN 4500 AND 5500),
       count(*) FILTER (WHERE v7_ones BETWEEN 4500 AND 5500 AND bit >= 80)
FROM (SELECT bit, sum(get_bit(uuid_send(v4), bit)) v4_ones, sum(get_bit(uuid_send(v7), bit)) v7_ones
      FROM drawn, generate_series(0, 127) bit GROUP BY bit) bits;

-- UUIDs for old rows are in the order of their times, and differ at the same time
SELECT count(DISTINCT id), bool_and(idgen_uuid7_time(id) = date_trunc('milliseconds', at)),
       array_agg(at ORDER BY id) = array_agg(at ORDER BY at)
FROM (SELECT at, idgen_uuid7_at(at) AS id
      FROM generate_series(0, 9999) n, LATERAL (SELECT timestamptz '1999-12-31 23:59:59.999Z' + n / 5 * interval '1 us') t (at)) made;
SELECT outcomes($$
  idgen_uuid7_at(NULL)
  left(outcome($q$idgen_uuid7_at('1969-12-31')$q$), 5)
  idgen_uuid7_at('infinity')
$$);
