CREATE OR REPLACE FUNCTION @extschema@.idgen_serial(seq regclass, format text, zone text DEFAULT 'UTC')
  RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;

CREATE OR REPLACE FUNCTION idgen_catalog.set_serial(seq regclass, last bigint, format text, zone text) RETURNS bigint
  AS 'MODULE_PATHNAME', 'idgen_serial_set' LANGUAGE c VOLATILE;
