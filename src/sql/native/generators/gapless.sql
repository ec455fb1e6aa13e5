CREATE OR REPLACE FUNCTION idgen_catalog.gapless_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME', 'idgen_gapless_support' LANGUAGE c STRICT;
COMMENT ON FUNCTION idgen_catalog.gapless_support(internal) IS
  'passes a date or a timestamp to a gapless function without a cast to timestamptz';

CREATE OR REPLACE FUNCTION @extschema@.idgen_gapless(
    series text,
    format text DEFAULT '{0}',
    zone text DEFAULT 'UTC',
    at timestamptz DEFAULT now()) RETURNS text
  AS 'MODULE_PATHNAME', 'guarded_idgen_gapless' LANGUAGE c VOLATILE SUPPORT idgen_catalog.gapless_support;

CREATE OR REPLACE FUNCTION @extschema@.idgen_gapless_set(
    series text,
    last bigint,
    format text DEFAULT '{0}',
    zone text DEFAULT NULL,
    at timestamptz DEFAULT now()) RETURNS bigint
  AS 'MODULE_PATHNAME', 'guarded_idgen_gapless_set' LANGUAGE c VOLATILE SUPPORT idgen_catalog.gapless_support;
