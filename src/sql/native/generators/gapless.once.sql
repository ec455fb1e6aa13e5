-- The row of a series is its lock. There is no foreign key, so tables restore in any order.
CREATE TABLE idgen_catalog.gapless_series (
  series text COLLATE "C" PRIMARY KEY,
  period_length text NOT NULL
) USING heap;
SELECT pg_extension_config_dump('idgen_catalog.gapless_series', '');

-- A period is the digits of its date, such as 201711, or 0 for none. core/period.hpp has them all.
-- For numbered rows, dated_at is the date of the last number, and skipped has the counts that are no holes.
CREATE TABLE idgen_catalog.gapless_count (
  series text COLLATE "C",
  period bigint,
  last bigint NOT NULL CHECK (last >= 0),
  dated_at timestamptz NOT NULL DEFAULT '-infinity',
  skipped int8multirange NOT NULL DEFAULT '{}',
  PRIMARY KEY (series, period)
) USING heap;
SELECT pg_extension_config_dump('idgen_catalog.gapless_count', '');
