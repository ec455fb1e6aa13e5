-- Gapless series. The row of a series is its lock.
CREATE TABLE idgen_catalog.gapless_series (
  series text COLLATE "C" PRIMARY KEY,
  period_length text NOT NULL,
  -- Each holder writes the row once, so that a writer with an older snapshot fails.
  holder xid8 NOT NULL,
  -- Seals the claims of numbered rows.
  secret uuid NOT NULL DEFAULT gen_random_uuid()
) USING heap WITH (fillfactor = 50);
ALTER TABLE idgen_catalog.gapless_series ALTER secret SET STATISTICS 0;

-- One row for each period, with the native edition's columns. The turn in its key rises now and then:
-- a long transaction thus finds the row's latest version without walking through all that it has made,
-- while most updates leave the index alone, and so cannot conflict under SERIALIZABLE.
CREATE TABLE idgen_catalog.gapless_count (
  series text COLLATE "C",
  period bigint,
  last bigint NOT NULL CHECK (last >= 0),
  dated_at timestamptz NOT NULL DEFAULT '-infinity',
  skipped int8multirange NOT NULL DEFAULT '{}',
  turn bigint DEFAULT 0,
  PRIMARY KEY (series, period, turn)
) USING heap WITH (fillfactor = 50);
