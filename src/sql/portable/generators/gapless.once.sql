-- Gapless series. The row of a series is its lock.
CREATE TABLE idgen_catalog.gapless_series (
  series text COLLATE "C" PRIMARY KEY,
  period_length text NOT NULL,
  -- Each holder writes the row once, so that a writer with an older snapshot fails.
  holder xid8 NOT NULL,
  -- Seals the offers of numbered rows.
  secret uuid NOT NULL DEFAULT gen_random_uuid()
) USING heap;
ALTER TABLE idgen_catalog.gapless_series ALTER secret SET STATISTICS 0;

-- One row for each period. With the count in the key, a long transaction finds the row's latest
-- version at once, and does not walk through all that it has made.
CREATE TABLE idgen_catalog.gapless_count (
  series text COLLATE "C",
  period bigint,
  last bigint CHECK (last >= 0),
  PRIMARY KEY (series, period, last)
) USING heap;
