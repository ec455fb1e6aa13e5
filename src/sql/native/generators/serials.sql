CREATE OR REPLACE FUNCTION @extschema@.idgen_serial(seq regclass, format text, zone text DEFAULT 'UTC')
  RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;

CREATE OR REPLACE FUNCTION @extschema@.idgen_serial_set(
    seq regclass,
    last bigint,
    format text,
    zone text DEFAULT 'UTC') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
