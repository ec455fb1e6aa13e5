CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake(layout text DEFAULT 'twitter') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;

CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake_advance(id bigint, layout text DEFAULT 'twitter')
  RETURNS bigint
  AS 'MODULE_PATHNAME', 'guarded_idgen_snowflake_advance' LANGUAGE c VOLATILE;
