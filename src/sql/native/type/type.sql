CREATE OR REPLACE FUNCTION @extschema@.idgen_in(cstring, oid, integer) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_in(cstring, oid, integer) IS 'I/O';

CREATE OR REPLACE FUNCTION @extschema@.idgen_out(@extschema@.idgen) RETURNS cstring
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_out(@extschema@.idgen) IS 'I/O';

CREATE OR REPLACE FUNCTION @extschema@.idgen_recv(internal, oid, integer) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_recv(internal, oid, integer) IS 'I/O';

CREATE OR REPLACE FUNCTION @extschema@.idgen_send(@extschema@.idgen) RETURNS bytea
  AS 'MODULE_PATHNAME', 'idgen_to_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_send(@extschema@.idgen) IS 'I/O';

CREATE OR REPLACE FUNCTION @extschema@.idgen_typmod_in(cstring[]) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_typmod_in(cstring[]) IS 'I/O of the class modifier';

CREATE OR REPLACE FUNCTION @extschema@.idgen_typmod_out(integer) RETURNS cstring
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_typmod_out(integer) IS 'I/O of the class modifier';

CREATE OR REPLACE FUNCTION @extschema@.idgen_enforce_class(@extschema@.idgen, integer, boolean)
  RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_enforce_class(@extschema@.idgen, integer, boolean) IS
  'checks an id against the class modifier';

CREATE OR REPLACE FUNCTION @extschema@.idgen_to_text(@extschema@.idgen) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_to_text(@extschema@.idgen) IS
  'the cast to text and varchar';

CREATE OR REPLACE FUNCTION @extschema@.idgen_to_char(@extschema@.idgen) RETURNS bpchar
  AS 'MODULE_PATHNAME', 'idgen_to_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_to_char(@extschema@.idgen) IS 'the cast to char';

CREATE OR REPLACE FUNCTION @extschema@.idgen_from_text(text) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_from_text(text) IS 'the cast from text and varchar';

CREATE OR REPLACE FUNCTION @extschema@.idgen_from_text(bpchar) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_from_text(bpchar) IS 'the cast from char';
