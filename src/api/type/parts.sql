CREATE FUNCTION @extschema@.right(id @extschema@.idgen, n integer) RETURNS text
  AS 'MODULE_PATHNAME', 'idgen_right' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.right(@extschema@.idgen, integer) IS
  'the same as right(id::text, n)';

CREATE FUNCTION @extschema@.idgen_suffix(class text) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_suffix(text) IS 'a class as right(id, 3) prints it';

CREATE FUNCTION @extschema@.idgen_make(session bigint, counter bigint, class text)
  RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_make(bigint, bigint, text) IS 'the id with these parts';

CREATE FUNCTION @extschema@.idgen_session(id @extschema@.idgen) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_session(@extschema@.idgen) IS 'the session of an id';

CREATE FUNCTION @extschema@.idgen_counter(id @extschema@.idgen) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_counter(@extschema@.idgen) IS 'the counter of an id';

CREATE FUNCTION @extschema@.idgen_class(id @extschema@.idgen) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_class(@extschema@.idgen) IS
  'the class of an id, without fill';

CREATE FUNCTION @extschema@.idgen_class_number(id @extschema@.idgen) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_class_number(@extschema@.idgen) IS
  'the class of an id as a number';

CREATE FUNCTION @extschema@.idgen_class_number(class text) RETURNS integer
  AS 'MODULE_PATHNAME', 'idgen_class_number_of_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_class_number(text) IS 'a class as a number';

CREATE FUNCTION @extschema@.idgen_class_name(number integer) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_class_name(integer) IS 'the class with this number';

CREATE FUNCTION @extschema@.idgen_node(id @extschema@.idgen) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_node(@extschema@.idgen) IS 'the node that made an id';

CREATE FUNCTION @extschema@.idgen_url(id @extschema@.idgen) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_url(@extschema@.idgen) IS
  'an id filled with 0, for use in a URL';

CREATE FUNCTION @extschema@.idgen_is_valid(id text) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_is_valid(text) IS 'whether the text reads as an id';

CREATE FUNCTION @extschema@.idgen_try(id text) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_try(text) IS 'the id, or NULL if the text is none';

-- The planner puts the body in its place, and so uses the index and statistics of right(id, 3).
CREATE FUNCTION @extschema@.idgen_is(id @extschema@.idgen, class text) RETURNS boolean
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN @extschema@.right(id, 3) = @extschema@.idgen_suffix(class);
COMMENT ON FUNCTION @extschema@.idgen_is(@extschema@.idgen, text) IS
  'whether an id has this class, however it is spelled';

