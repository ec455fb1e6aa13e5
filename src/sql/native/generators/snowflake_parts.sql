CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake_parts(
    id bigint,
    layout text DEFAULT 'twitter',
    OUT at timestamptz,
    OUT node integer,
    OUT counter integer)
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake_time(id bigint, layout text DEFAULT 'twitter')
  RETURNS timestamptz
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake_min(at timestamptz, layout text DEFAULT 'twitter')
  RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake_make(
    at timestamptz,
    node integer,
    counter integer,
    layout text DEFAULT 'twitter') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
