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
ROLLBACK;
