CREATE TYPE @extschema@.idgen;

CREATE FUNCTION @extschema@.idgen_in(cstring, oid, integer) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION @extschema@.idgen_out(@extschema@.idgen) RETURNS cstring
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_out(@extschema@.idgen) IS 'I/O';

CREATE FUNCTION @extschema@.idgen_recv(internal, oid, integer) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_recv(internal, oid, integer) IS 'I/O';

CREATE FUNCTION @extschema@.idgen_send(@extschema@.idgen) RETURNS bytea
  AS 'MODULE_PATHNAME', 'idgen_to_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_send(@extschema@.idgen) IS 'I/O';

CREATE FUNCTION @extschema@.idgen_typmod_in(cstring[]) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_typmod_in(cstring[]) IS 'I/O of the class modifier';

CREATE FUNCTION @extschema@.idgen_typmod_out(integer) RETURNS cstring
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_typmod_out(integer) IS 'I/O of the class modifier';

CREATE TYPE @extschema@.idgen (
  INPUT = @extschema@.idgen_in, OUTPUT = @extschema@.idgen_out,
  RECEIVE = @extschema@.idgen_recv, SEND = @extschema@.idgen_send,
  TYPMOD_IN = @extschema@.idgen_typmod_in, TYPMOD_OUT = @extschema@.idgen_typmod_out,
  INTERNALLENGTH = 10, ALIGNMENT = char);
COMMENT ON TYPE @extschema@.idgen IS 'a high-low id: session, counter and class';

-- postgres_fdw pushes "= ANY" down only if the array type is a member, as it is by itself from 17.
DO $$
DECLARE
  array_type oid := (SELECT t.typarray FROM pg_type t JOIN pg_extension e
                         ON e.extnamespace = t.typnamespace
                      WHERE e.extname = 'idgen' AND t.typname = 'idgen');
BEGIN
  IF NOT EXISTS (SELECT FROM pg_depend
                  WHERE classid = 'pg_type'::regclass AND objid = array_type AND deptype = 'e') THEN
    EXECUTE format('ALTER EXTENSION idgen ADD TYPE %s', array_type::regtype);
  END IF;
END $$;

CREATE FUNCTION @extschema@.idgen_enforce_class(@extschema@.idgen, integer, boolean)
  RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_enforce_class(@extschema@.idgen, integer, boolean) IS
  'checks an id against the class modifier';

CREATE CAST (@extschema@.idgen AS @extschema@.idgen)
  WITH FUNCTION @extschema@.idgen_enforce_class(@extschema@.idgen, integer, boolean) AS IMPLICIT;

CREATE FUNCTION @extschema@.idgen_to_text(@extschema@.idgen) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_to_text(@extschema@.idgen) IS
  'the cast to text and varchar';

CREATE FUNCTION @extschema@.idgen_to_char(@extschema@.idgen) RETURNS bpchar
  AS 'MODULE_PATHNAME', 'idgen_to_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_to_char(@extschema@.idgen) IS 'the cast to char';

CREATE FUNCTION @extschema@.idgen_from_text(text) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_from_text(text) IS 'the cast from text and varchar';

CREATE FUNCTION @extschema@.idgen_from_text(bpchar) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_from_text(bpchar) IS 'the cast from char';

-- Only those to idgen are implicit, so "=" never compares an id as text.
CREATE CAST (@extschema@.idgen AS text)
  WITH FUNCTION @extschema@.idgen_to_text(@extschema@.idgen) AS ASSIGNMENT;
CREATE CAST (text AS @extschema@.idgen)
  WITH FUNCTION @extschema@.idgen_from_text(text) AS IMPLICIT;
CREATE CAST (@extschema@.idgen AS varchar)
  WITH FUNCTION @extschema@.idgen_to_text(@extschema@.idgen) AS ASSIGNMENT;
CREATE CAST (varchar AS @extschema@.idgen)
  WITH FUNCTION @extschema@.idgen_from_text(text) AS IMPLICIT;
CREATE CAST (@extschema@.idgen AS bpchar)
  WITH FUNCTION @extschema@.idgen_to_char(@extschema@.idgen) AS ASSIGNMENT;
CREATE CAST (bpchar AS @extschema@.idgen)
  WITH FUNCTION @extschema@.idgen_from_text(bpchar) AS IMPLICIT;

