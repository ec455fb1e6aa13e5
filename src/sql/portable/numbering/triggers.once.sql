-- What a numbering goes by in one row. The time is in Unix seconds.
CREATE TYPE idgen_catalog.row_facts AS (number text, per text[], printed text[], at numeric, is_due boolean);

-- A set-up as its triggers carry it, since reading a format takes longer than numbering a row.
CREATE TYPE idgen_catalog.row_rules AS (
  f idgen_catalog.format, format text, zone text, type regtype, is_dated boolean, is_on_calendar boolean,
  start_at bigint, sealed boolean, in_order boolean, may_differ boolean, widest_count bigint);

-- What the steps before storing a row tell those after. The step is INSERT, UPDATE or, once the old
-- row has left its partition, MOVE. The rows are row_facts, as text.
CREATE TYPE idgen_catalog.row_note AS (
  tbl oid, step text, statement text, shown text, old text, is_drawn boolean, claim idgen_catalog.claim);
