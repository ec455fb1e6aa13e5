CREATE OR REPLACE FUNCTION @extschema@.right(id @extschema@.idgen, n integer) RETURNS text
  AS 'MODULE_PATHNAME', 'idgen_right' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.right(@extschema@.idgen, integer) IS
  'the same as right(id::text, n)';

CREATE OR REPLACE FUNCTION @extschema@.idgen_suffix(class text) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_make(session bigint, counter bigint, class text)
  RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_session(id @extschema@.idgen) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_counter(id @extschema@.idgen) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_class(id @extschema@.idgen) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_class_number(id @extschema@.idgen) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_class_number(class text) RETURNS integer
  AS 'MODULE_PATHNAME', 'idgen_class_number_of_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_class_name(number integer) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_node(id @extschema@.idgen) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_url(id @extschema@.idgen) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_is_valid(id text) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_try(id text) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- The planner puts the body in its place, and so uses the index and statistics of right(id, 3).
CREATE OR REPLACE FUNCTION @extschema@.idgen_is(id @extschema@.idgen, class text) RETURNS boolean
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN @extschema@.right(id, 3) = @extschema@.idgen_suffix(class);
