-- How a column is numbered. In the format, {col:1} is the first of `printed`. The condition is SQL on
-- a row named new.
CREATE TYPE idgen_catalog.setup AS (
  tbl regclass, col name, format text, zone text, per name[], dated_by name, printed name[], condition text,
  series text, start_at bigint, sealed boolean, in_order boolean);

CREATE TYPE idgen_catalog.finding AS (
  problem text, series text, period bigint, first bigint, last bigint, number text);

-- The series that a column had when its numbering was stopped. OIDs mean nothing in another database.
CREATE TABLE idgen_catalog.stopped_numbering (
  system_id bigint,
  database oid,
  tbl oid,
  col smallint,
  series text NOT NULL,
  PRIMARY KEY (system_id, database, tbl, col)
) USING heap;
