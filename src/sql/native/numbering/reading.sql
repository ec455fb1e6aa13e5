-- Calls read_loosely only for what the format does not print exactly so.
CREATE OR REPLACE FUNCTION idgen_catalog.read_number(
    f idgen_catalog.format, format text, number text, printed text[], node integer, is_integer boolean, may_differ boolean)
  RETURNS bigint[]
  AS 'MODULE_PATHNAME', 'idgen_read_number' LANGUAGE c STABLE;

CREATE OR REPLACE FUNCTION idgen_catalog.reading_node() RETURNS integer
  AS 'MODULE_PATHNAME', 'idgen_reading_node' LANGUAGE c STABLE;

-- Goes on from all rows that are committed by now, whatever the snapshot.
CREATE OR REPLACE FUNCTION idgen_catalog.go_on_from_later_rows(tbl regclass, stem text) RETURNS void
  AS 'MODULE_PATHNAME', 'idgen_go_on_from_later_rows' LANGUAGE c VOLATILE STRICT;
