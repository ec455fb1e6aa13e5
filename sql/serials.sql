\a\t
-- The clock cannot be moved from here: test/generators/test_clock.py covers the change of period.
CREATE SEQUENCE orders;
CREATE SEQUENCE yearly;
CREATE SEQUENCE stepped INCREMENT 2;
CREATE SEQUENCE narrow AS integer;
CREATE SEQUENCE cycling CYCLE;
SELECT outcomes($$
  idgen_serial(NULL, '{0}')
  idgen_serial('orders', NULL)
  idgen_serial('orders', '{0}', NULL)
  idgen_serial('orders', 'no counter')
  idgen_serial('orders', '{YYYY}{0}', 'Mars/Olympus')
  idgen_serial('orders', '{0}', '')
  idgen_serial('sample', '{0}')
  idgen_serial('stepped', '{0}')
  idgen_serial('narrow', '{0}')
  idgen_serial('cycling', '{0}')
  idgen_serial_set('orders', -1, '{0}')
  idgen_serial_set('orders', NULL, '{0}')
  idgen_serial_set('orders', 1000000000, '{0}')
  idgen_serial('orders', 'A{000}')
  idgen_serial('orders', 'B{node}-{0}')
  idgen_serial_set('orders', 998, '{000}')
  idgen_serial('orders', '{000}')
  idgen_serial('orders', '{000}')
  idgen_serial_set('orders', 5, '{000}')
  idgen_serial('orders', '{YYYY}{000}')
  idgen_serial_set('orders', 5, '{YYYY}{000}', 'UTC')
  idgen_serial('orders', '{000}')
  idgen_serial_set('orders', 999999998, '{000}')
  idgen_serial('orders', '{000}')
  idgen_serial('orders', '{000}')
$$);

-- currval sees none of it (native)
SELECT outcome($$currval('orders')$$);

-- A sequence keeps its length of period
SELECT idgen_serial('yearly', '{YYYY}-{00}') = to_char(now() AT TIME ZONE 'UTC', 'YYYY-01');
SELECT left(outcome(format('idgen_serial(''yearly'', %L)', other)), 5)
FROM unnest(ARRAY['{0}', '{YYYYMM}{0}', '{YYYYMMDD}{0}', '{YYYYMMDDHH24}{0}']) other;
SELECT substr(idgen_serial('yearly', '{YY}-{00}'), 3);

-- One call site, with a sequence and a format that change from row to row
ALTER SEQUENCE orders RESTART;
ALTER SEQUENCE yearly RESTART;
SELECT idgen_serial(seq::regclass, format)
FROM (VALUES ('orders', 'a{0}'), ('yearly', 'b{0}'), ('orders', 'c{00}'), ('orders', 'a{0}')) v(seq, format);
SELECT bool_and(serial = (n + 3)::text)
FROM (SELECT n, idgen_serial('orders', '{0}') serial FROM generate_series(1, 20000) n) v;
SELECT setval('orders', 77);
SELECT idgen_serial('orders', '{0}');
DROP SEQUENCE orders, yearly, stepped, narrow, cycling;

-- idgen_serial_set takes its zone from the defaults. No two of these zones ever have the same day.
CREATE SEQUENCE far_east;
CREATE SEQUENCE far_west;
CREATE SEQUENCE unnamed;
CREATE DOMAIN western AS text DEFAULT 'W' || idgen_serial(zone => 'Etc/GMT+12', seq => 'far_west', format => '{YYMMDD}-{0}');
CREATE TABLE zoned (east text DEFAULT idgen_serial('far_east', '{YYMMDD}-{0}', 'Pacific/Kiritimati'), west western);
SELECT idgen_serial_set('far_east', 41, '{YYMMDD}-{0}'), idgen_serial_set('far_west', 51, '{YYMMDD}-{0}');
INSERT INTO zoned DEFAULT VALUES RETURNING right(east, 3), right(west, 3);
SELECT outcome($$idgen_serial_set('unnamed', 5, '{YYMMDD}-{0}')$$);
ALTER TABLE zoned ADD other text DEFAULT idgen_serial('far_east', '{YYMMDD}-{0}');
SELECT outcome($$idgen_serial_set('far_east', 5, '{YYMMDD}-{0}')$$);
ALTER TABLE zoned DROP other, ALTER east SET DEFAULT idgen_serial('far_east', '{YYMMDD}-{0}', current_setting('TimeZone'));
SELECT outcome($$idgen_serial_set('far_east', 5, '{YYMMDD}-{0}')$$);
DROP TABLE zoned;
DROP DOMAIN western;
DROP SEQUENCE far_east, far_west, unnamed;
