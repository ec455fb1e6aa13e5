\a\t
-- idgen_gapless takes the time as an argument, so it shows the format language at a fixed moment.
CREATE FUNCTION pg_temp.first_of(format text) RETURNS text LANGUAGE sql
RETURN idgen_gapless(md5(format), format, 'UTC', '2017-11-23 05:00+00');
BEGIN;
SELECT outcomes($$
  pg_temp.first_of('TT-{YYYYMMDD}{0000000}')
  pg_temp.first_of('{yyyyMMdd}{000}')
  pg_temp.first_of('{0}')
  pg_temp.first_of('{000}/{YY}')
  pg_temp.first_of('{DD.MM.YYYY}-{00}')
  pg_temp.first_of('{YYYY-MM-DD HH24}#{0}')
  pg_temp.first_of('{YYYY}/{MM}/{node}/{0}')
  pg_temp.first_of('{{{0}}}')
  pg_temp.first_of('№ YYYY %s {00}')
  pg_temp.first_of('{000000000000000000000000}')
  length(pg_temp.first_of(repeat('x', 253) || '{0}'))
  pg_temp.first_of(repeat('x', 254) || '{0}')
  pg_temp.first_of('')
  pg_temp.first_of('{YYYY}')
  pg_temp.first_of('{0}{0}')
  pg_temp.first_of('{0')
  pg_temp.first_of('{0}}')
  pg_temp.first_of('{}{0}')
  pg_temp.first_of('é{week}{0}')
  pg_temp.first_of('{YYY}{0}')
  pg_temp.first_of('{001}')
  pg_temp.first_of('{YYYYMMDDHH}{0}')
  pg_temp.first_of('{MM}{0}')
  pg_temp.first_of('{YYYYDD}{0}')
  pg_temp.first_of('{MMDD}{0}')
  pg_temp.first_of('{YYYYMMHH24}{0}')
$$);

-- Formats that businesses use
CREATE FUNCTION pg_temp.numbers(format text, VARIADIC times timestamptz[]) RETURNS text LANGUAGE sql
RETURN (SELECT string_agg(idgen_gapless(md5(format), format, 'UTC', at), ' ') FROM unnest(times) at);
SET LOCAL TimeZone = 'UTC';
SELECT split_part(outcomes($$
  pg_temp.numbers('INV/{FYYY}-{FY+1}/{0000}{fiscal=04}', '2024-04-01', '2025-03-31', '2025-04-01')
  pg_temp.numbers('SINV-{0000}/{FY}-{FY+1}{fiscal=04}', '2016-05-10')
  pg_temp.numbers('{ Fiscal = 4-6 }{fyyy+1}.{0}', '2025-04-05', '2025-04-06', '2026-04-05')
  pg_temp.numbers('{YYYYMMDD}-{0}{reset=fiscal}{fiscal=04-06}', '2025-04-04', '2025-04-05', '2025-04-06')
  pg_temp.numbers('I{IYYY}{IW}-{0000}', '2021-10-19', '2020-12-31', '2021-01-03', '2021-01-04')
  pg_temp.numbers('{YY}{MON}_HQ01_{00000}', '2026-07-09')
  pg_temp.numbers('{000}/{rm}/{YYYY}{reset=year}', '2026-07-09', '2026-08-01', '2027-01-01')
  pg_temp.numbers('{YYYY}Q{Q}-{0}', '2026-01-01', '2026-03-31', '2026-04-01')
  pg_temp.numbers('CO{YYMM}-{0000}{reset=year}', '2022-11-30', '2022-12-01', '2023-01-01')
  pg_temp.numbers('{MM}-{0}{reset=never}', '2022-11-30', '2023-11-01')
  pg_temp.numbers('{YYYYMMDD}-{000}{day_starts=04:00}', '2026-03-02 03:30', '2026-03-01 04:00', '2026-03-02 04:00')
  pg_temp.numbers('{YYMMDD HH24}-{0}{day_starts=04:00}', '2026-03-01 23:00', '2026-03-02 00:00', '2026-03-01 00:00')
  pg_temp.numbers('7992-7398-7{0}{luhn}', '2026-01-01', '2026-01-01')
  pg_temp.numbers('{HH24}/{MM/DD/YYYY}/{0}', '2026-03-02 14:37')
  pg_temp.first_of('{YYYYMMDD}-{HH24:mm}-{0}')
  pg_temp.first_of('{YYYYMMDD}{HH24}{MM}{0}')
  pg_temp.first_of('{YYYY}{IW}{0}')
  pg_temp.first_of('{IYYY}{MM}{0}')
  pg_temp.first_of('{Q}{0}')
  pg_temp.first_of('{FY}{0}')
  pg_temp.first_of('{YY}{0}{reset=fiscal}')
  pg_temp.first_of('{FY}{MM}{0}{fiscal=04-06}')
  pg_temp.first_of('{FY}{0}{fiscal=04}{reset=year}')
  pg_temp.first_of('{YYYY}{0}{reset=month}')
  pg_temp.first_of('{YYYYMMDDHH24}{0}{day_starts=04:30}')
  pg_temp.first_of('{YYYY}{0}{reset=year}{reset=never}')
  pg_temp.first_of('{YYYY}{0}{reset=often}')
  pg_temp.first_of('{FY}{0}{fiscal=02-29}')
  pg_temp.first_of('{0}{day_starts=24:00}')
  pg_temp.first_of('{0}{reset}')
$$), E'\n    Fields are', 1);

-- A date or a timestamp means its own day, in every zone, also at a time that the zone skips
CREATE VIEW dated AS SELECT idgen_gapless('view', 'RE-{YYYY}-{000}', at => date '2026-01-01');
PREPARE hourly(timestamp) AS
  SELECT idgen_gapless('hourly', '{YYYYMMDD HH24}-{0}{day_starts=04:00}', 'Asia/Tokyo', $1);
SET LOCAL TimeZone = 'Europe/Berlin';
TABLE dated;
SELECT idgen_gapless_set('view', 41, 'RE-{YYYY}-{000}', at => date '2026-01-01');
TABLE dated;
SELECT outcome($$idgen_gapless('view', 'RE-{YYYY}-{000}', at => '2026-01-01')$$);
EXECUTE hourly('2026-03-29 02:30');
SET LOCAL TimeZone = 'Pacific/Apia';
SELECT idgen_gapless('daily', '{YYYYMMDD}-{0}', 'America/Nuuk', day) FROM (VALUES (date '2011-12-30')) v (day);
SELECT outcomes($$
  idgen_gapless('daily', '{YYYYMMDD}-{0}', at => date 'infinity')
  idgen_gapless('daily', '{YYYYMMDD}-{0}', at => date '70000-01-01')
  idgen_gapless('daily', '{YYMMDD}-{0}', at => date '1900-01-01')
  idgen_gapless('daily', '{FYYY}-{0}{fiscal=04}', at => date '1000-01-01')
$$);

-- Zones are the names that the server lists
SELECT count(*) > 500, bool_and(outcome(format($$idgen_gapless('zones', zone => %L)$$, name)) ~ '^\d+$')
FROM pg_timezone_names;
SELECT zone, left(outcome(format($$idgen_gapless('zones', zone => %L)$$, zone)), 5)
FROM unnest('{Etc/GMT+5:30,Etc/GMT+13,Etc/GMT-15,Etc/GMT+05,Etc/GMT5,Etc/GMT+,Etc/GMT-5DST,:UTC,PDT}'::text[]) zone;
ROLLBACK;
