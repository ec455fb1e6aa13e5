CREATE OR REPLACE FUNCTION @extschema@.idgen_number_rows(
    tbl regclass,
    col name,
    format text DEFAULT '{0}',
    zone text DEFAULT 'UTC',
    per name[] DEFAULT '{}',
    dated_by name DEFAULT NULL,
    only_when text DEFAULT NULL,
    series text DEFAULT NULL) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_stop_numbering(tbl regclass, col name) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
