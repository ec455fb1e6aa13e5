-- The last value that was given out or skipped, and not the end of a block. NULL rather than a wait.
CREATE OR REPLACE FUNCTION idgen_catalog.position_of(seq regclass) RETURNS numeric
  AS 'MODULE_PATHNAME', 'idgen_position_of' LANGUAGE c VOLATILE STRICT;

CREATE OR REPLACE FUNCTION idgen_catalog.last_snowflake(layout text) RETURNS bigint
  AS 'MODULE_PATHNAME', 'idgen_last_snowflake' LANGUAGE c IMMUTABLE;
