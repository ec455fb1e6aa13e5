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

CREATE CAST (@extschema@.idgen AS @extschema@.idgen)
  WITH FUNCTION @extschema@.idgen_enforce_class(@extschema@.idgen, integer, boolean) AS IMPLICIT;

CREATE CAST (@extschema@.idgen AS text)
  WITH FUNCTION @extschema@.idgen_to_text(@extschema@.idgen) AS ASSIGNMENT;
CREATE CAST (@extschema@.idgen AS varchar)
  WITH FUNCTION @extschema@.idgen_to_text(@extschema@.idgen) AS ASSIGNMENT;
CREATE CAST (@extschema@.idgen AS bpchar)
  WITH FUNCTION @extschema@.idgen_to_char(@extschema@.idgen) AS ASSIGNMENT;
