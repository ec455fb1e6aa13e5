\a\t
-- A rollback of any kind gives the number back
SELECT idgen_gapless('a'), idgen_gapless('a'), idgen_gapless('b');
BEGIN;
SELECT idgen_gapless('a');
SAVEPOINT s;
SELECT idgen_gapless('a');
ROLLBACK TO s;
SELECT idgen_gapless('a');
ROLLBACK;
SELECT outcome($$idgen_gapless('a')::int / 0$$);
SELECT idgen_gapless('a');
SELECT bool_and(number = (n + 3)::text)
FROM (SELECT n, idgen_gapless('a') number FROM generate_series(1, 2000) n) v;

-- "at" and the zone pick the period, whatever the connection's zone, and a past period goes on
SET TimeZone = 'Pacific/Kiritimati';
SELECT idgen_gapless('invoice', '{YYYY}/{000}', zone, at::timestamptz)
FROM (VALUES ('UTC', '2023-12-31 23:59:59.999999+00'), ('UTC', '2024-01-01 00:00+00'),
             ('Asia/Jakarta', '2023-12-31 17:00+00'), ('Asia/Jakarta', '2023-12-31 16:59:59+00'),
             ('america/new_york', '2024-01-01 04:59+00'), ('UTC', '1969-12-31 23:59:59.5+00')) v(zone, at);

-- The hour that comes twice in autumn is one period
SELECT idgen_gapless('hourly', '{YYYYMMDDHH24}-{0}', 'America/New_York', at)
FROM generate_series(timestamptz '2025-11-02 04:30+00', '2025-11-02 07:30+00', '1 hour') at;

SELECT outcomes($$
  idgen_gapless_set('b', 41)
  idgen_gapless('b')
  idgen_gapless_set('b', 7)
  idgen_gapless('b')
  idgen_gapless_set('fresh', 0)
  idgen_gapless('fresh')
  idgen_gapless_set('invoice', 999, '{YYYY}/{000}', at => '2023-06-01')
  idgen_gapless('invoice', '{YYYY}/{000}', at => '2023-06-01')
  idgen_gapless('invoice', '{YYYY}/{000}', at => '2024-06-01')
  idgen_gapless_set('full', 999999999999999999)
  idgen_gapless('full')
  idgen_gapless('full')
  idgen_gapless_set('b', 1000000000000000001)
  idgen_gapless_set('invoice', 1000000000, '{YYYY}/{000}')
  idgen_gapless('b', '{col:branch}-{0}')
  idgen_gapless_set('b', -1)
  idgen_gapless_set('b', NULL)
  idgen_gapless('invoice')
  idgen_gapless('invoice', '{YYYYMM}{0}')
  idgen_gapless_set('b', 50, '{YYYY}{0}')
  idgen_gapless(NULL)
  idgen_gapless('b', NULL)
  idgen_gapless('b', zone => NULL)
  idgen_gapless('b', at => NULL)
  idgen_gapless('b', zone => 'Mars/Olympus')
  idgen_gapless('b', zone => '+07')
  idgen_gapless('b', zone => 'UTC+7')
  idgen_gapless('zones', '{YYYYMMDDHH24}/{0}', 'Etc/GMT-7', '2020-01-01 00:00Z')
  idgen_gapless('zones', '{YYYYMMDDHH24}/{0}', 'EST5EDT', '2020-01-01 00:00Z')
  idgen_gapless('invoice', '{YY}-{0}', at => '1924-06-01')
  idgen_gapless('invoice', '{YYYY}{0}', at => 'infinity')
  idgen_gapless('invoice', '{YYYY}{0}', at => '10000-06-01')
  idgen_gapless('invoice', '{YYYY}{0}', at => '0044-03-15 BC')
  idgen_gapless(repeat('é', 513))
  idgen_gapless(repeat('é', 512))
  idgen_gapless_drop(repeat('é', 512))
  idgen_gapless('B')
  idgen_gapless('it''s "any" text')
  idgen_gapless_drop(NULL)
  idgen_gapless_drop('unknown')
  idgen_gapless('b')
$$);
SELECT * FROM idgen_gapless_series ORDER BY series COLLATE "C", period;

-- A dropped series starts again, with any length of period
SELECT idgen_gapless_drop('invoice');
SELECT idgen_gapless('invoice');
SELECT bool_and(idgen_gapless_drop(series)) FROM (SELECT DISTINCT series FROM idgen_gapless_series) s;
SELECT count(*) FROM idgen_gapless_series;

-- With no zone, idgen_gapless_set takes that of the columns that draw. It is 2027 in Jakarta.
CREATE TABLE in_jakarta (branch text, no text, receipt text DEFAULT idgen_gapless('till', '{YYYY}-{0}', 'Asia/Jakarta'));
SELECT idgen_number_rows('in_jakarta', 'no', '{YYYY}-{0}', 'Asia/Jakarta', '{branch}', series => 'jakarta');
SELECT idgen_gapless_set(series, 52, '{YYYY}-{0}', at => timestamptz '2026-12-31 22:00+00')
FROM unnest('{jakarta/a,till,unzoned}'::text[]) series;
SELECT series, period FROM idgen_gapless_series WHERE series IN ('jakarta/a', 'till', 'unzoned') ORDER BY 1;
ALTER TABLE in_jakarta ADD other text DEFAULT idgen_gapless('till', '{YYYY}-{0}');
SELECT outcome($$idgen_gapless_set('till', 60, '{YYYY}-{0}')$$);
DROP TABLE in_jakarta;
