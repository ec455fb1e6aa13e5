\echo Use "CREATE EXTENSION idgen" to load this file. \quit

-- The extension is trusted: this runs as a superuser in a schema that anyone may have prepared.
SET LOCAL search_path = pg_catalog, pg_temp;

-- The portable edition has the same names.
DO $$ BEGIN
  IF EXISTS (SELECT FROM pg_proc JOIN pg_namespace n ON n.oid = pronamespace
              WHERE nspname = 'idgen_catalog' AND proname = 'portable_version') THEN
    RAISE duplicate_object USING MESSAGE = 'this database has the portable edition of idgen',
      HINT = 'idgen-move copies it to a database with the native edition.';
  END IF;
END $$;

-- Fails, as it must, if someone made the schema beforehand.
CREATE SCHEMA idgen_catalog;
COMMENT ON SCHEMA idgen_catalog IS 'the stored state of idgen';
GRANT USAGE ON SCHEMA idgen_catalog TO pg_database_owner WITH GRANT OPTION;

-- Grants that the owner passes on are restored as pg_database_owner, which must see the schema.
DO $$
DECLARE
  home pg_namespace;
  installer oid;
  initial pg_init_privs;
BEGIN
  SELECT n.* INTO home FROM pg_namespace n JOIN pg_extension e ON e.extnamespace = n.oid
   WHERE e.extname = 'idgen';
  SELECT extowner INTO installer FROM pg_extension WHERE extname = 'idgen';
  IF has_schema_privilege('pg_database_owner', home.oid, 'USAGE')
     OR NOT has_schema_privilege(installer, home.oid, 'CREATE, USAGE WITH GRANT OPTION') THEN
    RETURN;
  END IF;
  -- A script's GRANT makes the schema's whole list its initial one, which pg_dump then leaves out.
  -- The schema is not the extension's, so put the record back as it was. No statement does that:
  -- only ALTER EXTENSION ... DROP removes the record, and the extension's own schema cannot be added.
  SELECT * INTO initial FROM pg_init_privs
   WHERE classoid = 'pg_namespace'::regclass AND objoid = home.oid;
  EXECUTE format('GRANT USAGE ON SCHEMA %I TO pg_database_owner', home.nspname);
  DELETE FROM pg_init_privs WHERE classoid = 'pg_namespace'::regclass AND objoid = home.oid;
  DELETE FROM pg_shdepend
   WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
     AND classid = 'pg_namespace'::regclass AND objid = home.oid AND deptype = 'i'
     AND initial.objoid IS NULL;
  INSERT INTO pg_init_privs SELECT initial.* WHERE initial.objoid IS NOT NULL;
END $$;

CREATE FUNCTION idgen_catalog.stamp(OUT system_id bigint, OUT database oid, OUT timeline oid)
  AS 'MODULE_PATHNAME', 'idgen_stamp' LANGUAGE c STABLE;
COMMENT ON FUNCTION idgen_catalog.stamp() IS
  'where a row is being written: cluster, database and timeline';

CREATE FUNCTION idgen_catalog.announce() RETURNS trigger
  AS 'MODULE_PATHNAME', 'idgen_announce' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION idgen_catalog.announce() IS
  'tells all connections that a restore or a subscription has changed a table';

CREATE FUNCTION idgen_catalog.home() RETURNS regnamespace
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
  RETURN (SELECT extnamespace FROM pg_extension WHERE extname = 'idgen');
COMMENT ON FUNCTION idgen_catalog.home() IS 'the schema of idgen''s functions';

CREATE FUNCTION @extschema@.idgen_edition() RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE RETURN 'native';
COMMENT ON FUNCTION @extschema@.idgen_edition() IS 'native or portable';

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

CREATE FUNCTION @extschema@.idgen_eq(@extschema@.idgen, @extschema@.idgen) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_eq(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of = operator';

CREATE FUNCTION @extschema@.idgen_ne(@extschema@.idgen, @extschema@.idgen) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_ne(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of <> operator';

CREATE FUNCTION @extschema@.idgen_lt(@extschema@.idgen, @extschema@.idgen) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_lt(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of < operator';

CREATE FUNCTION @extschema@.idgen_le(@extschema@.idgen, @extschema@.idgen) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_le(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of <= operator';

CREATE FUNCTION @extschema@.idgen_gt(@extschema@.idgen, @extschema@.idgen) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_gt(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of > operator';

CREATE FUNCTION @extschema@.idgen_ge(@extschema@.idgen, @extschema@.idgen) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_ge(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of >= operator';

CREATE OPERATOR @extschema@.= (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_eq,
  COMMUTATOR = OPERATOR(@extschema@.=), NEGATOR = OPERATOR(@extschema@.<>),
  RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
CREATE OPERATOR @extschema@.<> (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_ne,
  COMMUTATOR = OPERATOR(@extschema@.<>), NEGATOR = OPERATOR(@extschema@.=),
  RESTRICT = neqsel, JOIN = neqjoinsel);
CREATE OPERATOR @extschema@.< (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_lt,
  COMMUTATOR = OPERATOR(@extschema@.>), NEGATOR = OPERATOR(@extschema@.>=),
  RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
CREATE OPERATOR @extschema@.<= (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_le,
  COMMUTATOR = OPERATOR(@extschema@.>=), NEGATOR = OPERATOR(@extschema@.>),
  RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
CREATE OPERATOR @extschema@.> (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_gt,
  COMMUTATOR = OPERATOR(@extschema@.<), NEGATOR = OPERATOR(@extschema@.<=),
  RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
CREATE OPERATOR @extschema@.>= (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_ge,
  COMMUTATOR = OPERATOR(@extschema@.<=), NEGATOR = OPERATOR(@extschema@.<),
  RESTRICT = scalargesel, JOIN = scalargejoinsel);

CREATE FUNCTION @extschema@.idgen_cmp(@extschema@.idgen, @extschema@.idgen) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_cmp(@extschema@.idgen, @extschema@.idgen) IS
  'less, equal or greater';

CREATE FUNCTION @extschema@.idgen_sortsupport(internal) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_sortsupport(internal) IS 'sort support';

CREATE FUNCTION @extschema@.idgen_hash(@extschema@.idgen) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_hash(@extschema@.idgen) IS 'hash';

CREATE FUNCTION @extschema@.idgen_hash_extended(@extschema@.idgen, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_hash_extended(@extschema@.idgen, bigint) IS
  'hash with a seed';

CREATE OPERATOR CLASS @extschema@.idgen_ops DEFAULT FOR TYPE @extschema@.idgen USING btree AS
  OPERATOR 1 @extschema@.<,
  OPERATOR 2 @extschema@.<=,
  OPERATOR 3 @extschema@.=,
  OPERATOR 4 @extschema@.>=,
  OPERATOR 5 @extschema@.>,
  FUNCTION 1 @extschema@.idgen_cmp(@extschema@.idgen, @extschema@.idgen),
  FUNCTION 2 @extschema@.idgen_sortsupport(internal),
  FUNCTION 4 btequalimage(oid);

CREATE OPERATOR CLASS @extschema@.idgen_ops DEFAULT FOR TYPE @extschema@.idgen USING hash AS
  OPERATOR 1 @extschema@.=,
  FUNCTION 1 @extschema@.idgen_hash(@extschema@.idgen),
  FUNCTION 2 @extschema@.idgen_hash_extended(@extschema@.idgen, bigint);

CREATE OPERATOR CLASS @extschema@.idgen_minmax_ops DEFAULT FOR TYPE @extschema@.idgen USING brin AS
  OPERATOR 1 @extschema@.<,
  OPERATOR 2 @extschema@.<=,
  OPERATOR 3 @extschema@.=,
  OPERATOR 4 @extschema@.>=,
  OPERATOR 5 @extschema@.>,
  FUNCTION 1 brin_minmax_opcinfo(internal),
  FUNCTION 2 brin_minmax_add_value(internal, internal, internal, internal),
  FUNCTION 3 brin_minmax_consistent(internal, internal, internal),
  FUNCTION 4 brin_minmax_union(internal, internal, internal);

CREATE FUNCTION @extschema@.idgen_smaller(@extschema@.idgen, @extschema@.idgen)
  RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_smaller(@extschema@.idgen, @extschema@.idgen) IS
  'smaller of two';

CREATE AGGREGATE @extschema@.min(@extschema@.idgen) (
  SFUNC = @extschema@.idgen_smaller, COMBINEFUNC = @extschema@.idgen_smaller,
  STYPE = @extschema@.idgen, SORTOP = OPERATOR(@extschema@.<), PARALLEL = SAFE);
COMMENT ON AGGREGATE @extschema@.min(@extschema@.idgen) IS 'the lowest id';

CREATE FUNCTION @extschema@.idgen_larger(@extschema@.idgen, @extschema@.idgen)
  RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_larger(@extschema@.idgen, @extschema@.idgen) IS
  'larger of two';

CREATE AGGREGATE @extschema@.max(@extschema@.idgen) (
  SFUNC = @extschema@.idgen_larger, COMBINEFUNC = @extschema@.idgen_larger,
  STYPE = @extschema@.idgen, SORTOP = OPERATOR(@extschema@.>), PARALLEL = SAFE);
COMMENT ON AGGREGATE @extschema@.max(@extschema@.idgen) IS 'the highest id';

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

CREATE FUNCTION @extschema@.idgen_gist_consistent(internal, @extschema@.idgen, smallint, oid, internal)
  RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_consistent(internal, @extschema@.idgen, smallint, oid, internal) IS
  'GiST support';

CREATE FUNCTION @extschema@.idgen_gist_union(internal, internal) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_union(internal, internal) IS 'GiST support';

CREATE FUNCTION @extschema@.idgen_gist_compress(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_compress(internal) IS 'GiST support';

CREATE FUNCTION @extschema@.idgen_gist_penalty(internal, internal, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_penalty(internal, internal, internal) IS 'GiST support';

CREATE FUNCTION @extschema@.idgen_gist_picksplit(internal, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_picksplit(internal, internal) IS 'GiST support';

CREATE FUNCTION @extschema@.idgen_gist_same(bytea, bytea, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_same(bytea, bytea, internal) IS 'GiST support';

CREATE FUNCTION @extschema@.idgen_gist_fetch(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_fetch(internal) IS 'GiST support';

CREATE FUNCTION @extschema@.idgen_gist_sortsupport(internal) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_sortsupport(internal) IS 'GiST support';

-- With the strategy numbers of PostgreSQL's own GiST classes, which 18 can translate.
CREATE OPERATOR CLASS @extschema@.idgen_ops DEFAULT FOR TYPE @extschema@.idgen USING gist AS
  OPERATOR 18 @extschema@.=,
  OPERATOR 19 @extschema@.<>,
  OPERATOR 20 @extschema@.<,
  OPERATOR 21 @extschema@.<=,
  OPERATOR 22 @extschema@.>,
  OPERATOR 23 @extschema@.>=,
  FUNCTION 1 @extschema@.idgen_gist_consistent(internal, @extschema@.idgen, smallint, oid, internal),
  FUNCTION 2 @extschema@.idgen_gist_union(internal, internal),
  FUNCTION 3 @extschema@.idgen_gist_compress(internal),
  FUNCTION 5 @extschema@.idgen_gist_penalty(internal, internal, internal),
  FUNCTION 6 @extschema@.idgen_gist_picksplit(internal, internal),
  FUNCTION 7 @extschema@.idgen_gist_same(bytea, bytea, internal),
  FUNCTION 9 @extschema@.idgen_gist_fetch(internal),
  FUNCTION 11 @extschema@.idgen_gist_sortsupport(internal),
  STORAGE bytea;

-- For WITHOUT OVERLAPS. After pg_upgrade from an older server, idgen_check advises the same.
DO $$ BEGIN
  IF to_regproc('gist_translate_cmptype_common') IS NOT NULL THEN
    EXECUTE format('ALTER OPERATOR FAMILY %s.idgen_ops USING gist ADD FUNCTION 12 ("any", "any") '
                   'gist_translate_cmptype_common(integer)',
                   (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'idgen'));
  END IF;
END $$;

-- The order by class first. It shares = with idgen_ops, so a table that is partitioned by it can have
-- a primary key on the id.
CREATE FUNCTION @extschema@.idgen_class_lt(@extschema@.idgen, @extschema@.idgen) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_class_lt(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of ~<~ operator';

CREATE FUNCTION @extschema@.idgen_class_le(@extschema@.idgen, @extschema@.idgen) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_class_le(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of ~<=~ operator';

CREATE FUNCTION @extschema@.idgen_class_gt(@extschema@.idgen, @extschema@.idgen) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_class_gt(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of ~>~ operator';

CREATE FUNCTION @extschema@.idgen_class_ge(@extschema@.idgen, @extschema@.idgen) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_class_ge(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of ~>=~ operator';

CREATE OPERATOR @extschema@.~<~ (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_class_lt,
  COMMUTATOR = OPERATOR(@extschema@.~>~), NEGATOR = OPERATOR(@extschema@.~>=~),
  RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
CREATE OPERATOR @extschema@.~<=~ (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_class_le,
  COMMUTATOR = OPERATOR(@extschema@.~>=~), NEGATOR = OPERATOR(@extschema@.~>~),
  RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
CREATE OPERATOR @extschema@.~>~ (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_class_gt,
  COMMUTATOR = OPERATOR(@extschema@.~<~), NEGATOR = OPERATOR(@extschema@.~<=~),
  RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
CREATE OPERATOR @extschema@.~>=~ (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_class_ge,
  COMMUTATOR = OPERATOR(@extschema@.~<=~), NEGATOR = OPERATOR(@extschema@.~<~),
  RESTRICT = scalargesel, JOIN = scalargejoinsel);

CREATE FUNCTION @extschema@.idgen_class_cmp(@extschema@.idgen, @extschema@.idgen) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_class_cmp(@extschema@.idgen, @extschema@.idgen) IS
  'less, equal or greater, by class first';

CREATE FUNCTION @extschema@.idgen_class_sortsupport(internal) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_class_sortsupport(internal) IS 'sort support';

CREATE OPERATOR CLASS @extschema@.idgen_class_ops FOR TYPE @extschema@.idgen USING btree AS
  OPERATOR 1 @extschema@.~<~,
  OPERATOR 2 @extschema@.~<=~,
  OPERATOR 3 @extschema@.=,
  OPERATOR 4 @extschema@.~>=~,
  OPERATOR 5 @extschema@.~>~,
  FUNCTION 1 @extschema@.idgen_class_cmp(@extschema@.idgen, @extschema@.idgen),
  FUNCTION 2 @extschema@.idgen_class_sortsupport(internal),
  FUNCTION 4 btequalimage(oid);
COMMENT ON OPERATOR CLASS @extschema@.idgen_class_ops USING btree IS 'partitions by class';

CREATE FUNCTION @extschema@.idgen_create_class(parent regclass, class text, name name DEFAULT NULL)
  RETURNS regclass
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  -- Looked up, because the schema may have been renamed.
  extension regnamespace := (SELECT extnamespace FROM pg_extension WHERE extname = 'idgen');
  key name;
  home regnamespace;
  stem name;
  own_name text;
  suffix text;
  lowest text;
  next_lowest text;
  holder regclass;
BEGIN
  IF parent IS NULL OR class IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'parent and class must not be null';
  END IF;
  SELECT a.attname, t.relnamespace, t.relname INTO key, home, stem
    FROM pg_partitioned_table p
    JOIN pg_class t ON t.oid = p.partrelid
    JOIN pg_attribute a ON (a.attrelid, a.attnum) = (p.partrelid, p.partattrs[0])
    JOIN pg_opclass c ON c.oid = p.partclass[0]
   WHERE p.partrelid = parent AND p.partnatts = 1 AND p.partstrat = 'r'
     AND c.opcnamespace = extension AND c.opcname = 'idgen_class_ops';
  IF NOT FOUND THEN
    RAISE wrong_object_type USING MESSAGE = format('"%s" is not partitioned by class', parent),
      HINT = 'Use PARTITION BY RANGE (id idgen_class_ops).';
  END IF;

  -- The last class has no upper neighbour.
  EXECUTE format($query$
      SELECT %1$s.idgen_class_name(n), %1$s.idgen_suffix($1), %1$s.idgen_make(0::int8, 0::int8, $1),
             CASE WHEN n < 46655 THEN %1$s.idgen_make(0::int8, 0::int8, %1$s.idgen_class_name(n + 1)) END
        FROM %1$s.idgen_class_number($1) n$query$, extension)
    INTO class, suffix, lowest, next_lowest USING class;
  own_name := coalesce(name::text, stem || '_' || class);
  IF octet_length(own_name) > current_setting('max_identifier_length')::integer THEN
    RAISE name_too_long USING MESSAGE = format('the name "%s" leaves no room for the class', stem),
      HINT = 'Pass a name for the partition.';
  ELSIF own_name = '' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'the name of a partition must not be empty';
  END IF;

  -- The bounds prune lookups by id, and the CHECK prunes those by class.
  BEGIN
    EXECUTE format('CREATE TABLE %s.%I PARTITION OF %s (%I DEFAULT %s.idgen_next(%L::text), '
                   'CHECK (%5$s.right(%4$I, 3) = %7$L)) FOR VALUES FROM (%L) TO (%s)',
                   home, own_name, parent, key, extension, class, suffix, lowest,
                   coalesce(quote_literal(next_lowest), 'MAXVALUE'));
  EXCEPTION WHEN duplicate_table OR invalid_object_definition THEN
    SELECT c.oid INTO holder FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid
     WHERE inhparent = parent
       AND starts_with(pg_get_expr(c.relpartbound, 0), format('FOR VALUES FROM (%L)', lowest));
    IF NOT FOUND THEN
      RAISE;
    END IF;
    RAISE duplicate_object USING
      MESSAGE = format('class "%s" of "%s" already has partition "%s"', class, parent, holder);
  END;
  RETURN format('%s.%I', home, own_name)::regclass;
END $$;
COMMENT ON FUNCTION @extschema@.idgen_create_class(regclass, text, name) IS
  'makes the partition for one class in a table that is partitioned by idgen_class_ops';

CREATE FUNCTION @extschema@.idgen_classes() RETURNS TABLE (class text, tbl regclass, col name)
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.idgen_classes() IS
  'each table whose primary key is one idgen column, with its class if that is known';

CREATE FUNCTION @extschema@.idgen_find(id @extschema@.idgen) RETURNS TABLE (tbl regclass, data jsonb)
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT ROWS 1 COST 1000;
COMMENT ON FUNCTION @extschema@.idgen_find(@extschema@.idgen) IS
  'the row that has this key, in any table that the caller may read';

-- A row counts only in the database whose stamp it bears. Any other shows that this is a copy.
CREATE TABLE idgen_catalog.node (
  node integer NOT NULL CHECK (node BETWEEN 0 AND 1023),
  since timestamptz NOT NULL,
  system_id bigint NOT NULL,
  database oid NOT NULL
) USING heap;
ALTER TABLE idgen_catalog.node REPLICA IDENTITY FULL;
CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON idgen_catalog.node
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.announce();
ALTER TABLE idgen_catalog.node ENABLE ALWAYS TRIGGER announce;
GRANT SELECT, INSERT ON idgen_catalog.node TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.node', '');

CREATE FUNCTION @extschema@.idgen_set_node(node integer) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_set_node(integer) IS 'numbers this database, from commit on';
REVOKE ALL ON FUNCTION @extschema@.idgen_set_node(integer) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_set_node(integer)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_current_node() RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.idgen_current_node() IS 'this database''s node number, or NULL';
REVOKE ALL ON FUNCTION @extschema@.idgen_current_node() FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_current_node()
  TO pg_database_owner WITH GRANT OPTION;

-- Mirrored by SessionRow. Rows change in place, so nothing may index or UPDATE this table.
-- A state is frontier or, from version 1.0, parked or claimed since; node -1 is standalone.
CREATE TABLE idgen_catalog.session (
  session bigint NOT NULL DEFAULT 1 CHECK (session BETWEEN 1 AND 2176782336),
  next_counter bigint NOT NULL DEFAULT 0 CHECK (next_counter BETWEEN 0 AND 2176782335),
  retired_below bigint NOT NULL DEFAULT 0 CHECK (retired_below BETWEEN 0 AND session),
  since timestamptz NOT NULL DEFAULT now(),
  system_id bigint NOT NULL DEFAULT (idgen_catalog.stamp()).system_id,
  database oid NOT NULL DEFAULT (idgen_catalog.stamp()).database,
  timeline oid NOT NULL DEFAULT (idgen_catalog.stamp()).timeline,
  node integer NOT NULL DEFAULT -1 CHECK (node BETWEEN -1 AND 1023),
  state "char" NOT NULL DEFAULT 'f' CHECK (state IN ('f', 'p', 'c'))
) USING heap;
INSERT INTO idgen_catalog.session DEFAULT VALUES;
ALTER TABLE idgen_catalog.session REPLICA IDENTITY FULL;
CREATE TRIGGER announce AFTER INSERT ON idgen_catalog.session
  FOR EACH ROW WHEN (new.state = 'f') EXECUTE FUNCTION idgen_catalog.announce();
ALTER TABLE idgen_catalog.session ENABLE ALWAYS TRIGGER announce;
-- A parked session that was restored twice would be leased twice.
GRANT SELECT, INSERT ON idgen_catalog.session TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.session', $$WHERE state = 'f'$$);

CREATE TABLE idgen_catalog.lease (
  token uuid PRIMARY KEY,
  session bigint NOT NULL,
  next_counter bigint NOT NULL,
  since timestamptz NOT NULL,
  system_id bigint NOT NULL,
  database oid NOT NULL,
  timeline oid NOT NULL,
  holder text NOT NULL
) USING heap;
-- Subscriptions may copy tables as the owner.
GRANT SELECT, INSERT ON idgen_catalog.lease TO pg_database_owner WITH GRANT OPTION;

-- idgen's own inserts fire no trigger. A row with this database's stamp that comes any other way,
-- as when replication is turned round, is an old copy: its session may have been leased since.
CREATE FUNCTION idgen_catalog.discard_echo() RETURNS trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF EXISTS (SELECT FROM idgen_catalog.stamp() here
              WHERE here.system_id = new.system_id AND here.database = new.database) THEN
    RETURN NULL;
  END IF;
  RETURN new;
END $$;
COMMENT ON FUNCTION idgen_catalog.discard_echo() IS 'drops copies of this database''s own rows';
CREATE TRIGGER discard_echo BEFORE INSERT ON idgen_catalog.session
  FOR EACH ROW WHEN (new.state <> 'f') EXECUTE FUNCTION idgen_catalog.discard_echo();
ALTER TABLE idgen_catalog.session ENABLE ALWAYS TRIGGER discard_echo;
CREATE TRIGGER discard_echo BEFORE INSERT ON idgen_catalog.lease
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.discard_echo();
ALTER TABLE idgen_catalog.lease ENABLE ALWAYS TRIGGER discard_echo;

-- Mirrored by ParkedRow. Only claimed changes in place. A row whose xmin is not parked_by is a copy,
-- and is never claimed.
CREATE TABLE idgen_catalog.parked (
  session bigint,
  next_counter bigint NOT NULL,
  since timestamptz NOT NULL,
  system_id bigint NOT NULL,
  database oid NOT NULL,
  timeline oid NOT NULL,
  token uuid,
  parked_by xid NOT NULL,
  claimed boolean NOT NULL,
  PRIMARY KEY (session, token)
) USING heap;
CREATE TRIGGER discard_echo BEFORE INSERT ON idgen_catalog.parked
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.discard_echo();
ALTER TABLE idgen_catalog.parked ENABLE ALWAYS TRIGGER discard_echo;
GRANT SELECT, INSERT ON idgen_catalog.parked TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_next(class text) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.idgen_next(text) IS 'a new high-low id of this class';

CREATE FUNCTION @extschema@.idgen_lease(
    holder text DEFAULT current_setting('application_name'),
    OUT session bigint,
    OUT next_counter bigint,
    OUT token uuid)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_lease(text) IS
  'leases a session to an application that makes ids itself';
REVOKE ALL ON FUNCTION @extschema@.idgen_lease(text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_lease(text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_release(token uuid, next_counter bigint) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_release(uuid, bigint) IS
  'parks a leased session; false if the token is unknown or used';
REVOKE ALL ON FUNCTION @extschema@.idgen_release(uuid, bigint) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_release(uuid, bigint)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_advance(session bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_advance(bigint) IS
  'moves the frontier up to this session, retires those below, returns the frontier';
REVOKE ALL ON FUNCTION @extschema@.idgen_advance(bigint) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_advance(bigint)
  TO pg_database_owner WITH GRANT OPTION;

-- Anyone may execute this but only the owner can name it, so SELECT on the view is enough.
CREATE FUNCTION idgen_catalog.sessions()
  RETURNS TABLE (session bigint, next_counter bigint, state text, holder text, since timestamptz)
  AS 'MODULE_PATHNAME', 'idgen_list_sessions' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION idgen_catalog.sessions() IS 'the rows of idgen_sessions';

CREATE VIEW @extschema@.idgen_sessions AS SELECT * FROM idgen_catalog.sessions() ORDER BY session;
COMMENT ON VIEW @extschema@.idgen_sessions IS 'the frontier and the sessions in use or parked';
GRANT SELECT ON @extschema@.idgen_sessions TO pg_database_owner WITH GRANT OPTION;
GRANT SELECT ON @extschema@.idgen_sessions TO pg_monitor;

CREATE FUNCTION @extschema@.idgen_incr(seq regclass) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.idgen_incr(regclass) IS
  'the next value of a sequence, which is never returned again';

CREATE FUNCTION @extschema@.idgen_segment(
    seq regclass,
    size bigint,
    OUT first bigint,
    OUT last bigint,
    OUT step bigint)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.idgen_segment(regclass, bigint) IS
  'consecutive values of a sequence, for a client to hand out';

CREATE FUNCTION @extschema@.idgen_serial(seq regclass, format text, zone text DEFAULT 'UTC')
  RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.idgen_serial(regclass, text, text) IS
  'a serial number that starts again in each period';

CREATE FUNCTION @extschema@.idgen_serial_set(
    seq regclass,
    last bigint,
    format text,
    zone text DEFAULT 'UTC') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_serial_set(regclass, bigint, text, text) IS
  'moves this period''s count up to last, never back, and returns it';

-- The row of a series is its lock. There is no foreign key, so tables restore in any order.
CREATE TABLE idgen_catalog.gapless_series (
  series text COLLATE "C" PRIMARY KEY,
  period_length text NOT NULL
);
GRANT SELECT, INSERT ON idgen_catalog.gapless_series TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.gapless_series', '');

-- A period is the digits of its date, such as 201711, or 0 for none. core/period.hpp has them all.
CREATE TABLE idgen_catalog.gapless_count (
  series text COLLATE "C",
  period bigint,
  last bigint NOT NULL CHECK (last >= 0),
  PRIMARY KEY (series, period)
);
GRANT SELECT, INSERT ON idgen_catalog.gapless_count TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.gapless_count', '');

CREATE FUNCTION idgen_catalog.merge_gapless() RETURNS trigger
  AS 'MODULE_PATHNAME', 'idgen_merge_gapless' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION idgen_catalog.merge_gapless() IS
  'merges a restored series or count with the one that is there; the greater count wins';
REVOKE ALL ON FUNCTION idgen_catalog.merge_gapless() FROM PUBLIC;
CREATE TRIGGER merge BEFORE INSERT ON idgen_catalog.gapless_series
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.merge_gapless();
ALTER TABLE idgen_catalog.gapless_series ENABLE ALWAYS TRIGGER merge;
CREATE TRIGGER merge BEFORE INSERT OR UPDATE ON idgen_catalog.gapless_count
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.merge_gapless();
ALTER TABLE idgen_catalog.gapless_count ENABLE ALWAYS TRIGGER merge;

CREATE FUNCTION idgen_catalog.gapless_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME', 'idgen_gapless_support' LANGUAGE c STRICT;
COMMENT ON FUNCTION idgen_catalog.gapless_support(internal) IS
  'passes a date or a timestamp to a gapless function without a cast to timestamptz';

CREATE FUNCTION idgen_catalog.own_count(series text, period bigint) RETURNS bigint
  AS 'MODULE_PATHNAME', 'idgen_own_count' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_catalog.own_count(text, bigint) IS
  'a count that this transaction will write as it commits, or NULL';

CREATE FUNCTION @extschema@.idgen_gapless(
    series text,
    format text DEFAULT '{0}',
    zone text DEFAULT 'UTC',
    at timestamptz DEFAULT now()) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SUPPORT idgen_catalog.gapless_support;
COMMENT ON FUNCTION @extschema@.idgen_gapless(text, text, text, timestamptz) IS
  'the next number of a series with no holes; holds the series until commit';
REVOKE ALL ON FUNCTION @extschema@.idgen_gapless(text, text, text, timestamptz) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_gapless(text, text, text, timestamptz)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_gapless_set(
    series text,
    last bigint,
    format text DEFAULT '{0}',
    zone text DEFAULT 'UTC',
    at timestamptz DEFAULT now()) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SUPPORT idgen_catalog.gapless_support;
COMMENT ON FUNCTION @extschema@.idgen_gapless_set(text, bigint, text, text, timestamptz) IS
  'moves a period''s count up to last, never back, and returns it';
REVOKE ALL ON FUNCTION @extschema@.idgen_gapless_set(text, bigint, text, text, timestamptz) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_gapless_set(text, bigint, text, text, timestamptz)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_gapless_drop(series text) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION @extschema@.idgen_gapless_drop(text) IS 'forgets a series; false if there is none';
REVOKE ALL ON FUNCTION @extschema@.idgen_gapless_drop(text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_gapless_drop(text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE VIEW @extschema@.idgen_gapless_series AS
  SELECT series, s.period_length, nullif(c.period, 0) AS period,
         coalesce(idgen_catalog.own_count(series, c.period), c.last) AS last
    FROM idgen_catalog.gapless_series s JOIN idgen_catalog.gapless_count c USING (series);
COMMENT ON VIEW @extschema@.idgen_gapless_series IS 'the last number of each series and period';
GRANT SELECT ON @extschema@.idgen_gapless_series TO pg_database_owner WITH GRANT OPTION;
GRANT SELECT ON @extschema@.idgen_gapless_series TO pg_monitor;

CREATE FUNCTION @extschema@.idgen_number_rows(
    tbl regclass,
    col name,
    format text DEFAULT '{0}',
    zone text DEFAULT 'UTC',
    per name[] DEFAULT '{}',
    dated_by name DEFAULT NULL,
    only_when text DEFAULT NULL,
    series text DEFAULT NULL) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_number_rows(regclass, name, text, text, name[], name, text, text)
  IS 'makes a table fill a column with numbers that have no holes';

CREATE FUNCTION @extschema@.idgen_stop_numbering(tbl regclass, col name) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_stop_numbering(regclass, name) IS
  'undoes idgen_number_rows; the numbers and the series stay';

CREATE FUNCTION @extschema@.idgen_holes(tbl regclass, col name)
  RETURNS TABLE (series text, period bigint, first bigint, last bigint)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off;
COMMENT ON FUNCTION @extschema@.idgen_holes(regclass, name) IS
  'the ranges of gapless numbers that were given out and that no row has';

-- Writers, and whoever adds a partition or restores the table, must be able to execute these three.
CREATE FUNCTION @extschema@.idgen_number_row() RETURNS trigger
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_number_row() IS
  'for the triggers of idgen_number_rows: offers a row the next number';

CREATE FUNCTION @extschema@.idgen_has_number(VARIADIC "any") RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_has_number("any") IS
  'for the triggers of idgen_number_rows: whether the first argument is neither NULL nor empty';

CREATE FUNCTION @extschema@.idgen_take_number(tbl oid, series text, VARIADIC "any") RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_take_number(oid, text, "any") IS
  'for the triggers of idgen_number_rows: counts the number of a row that was stored';

-- Mirrored by ClockRow. Rows change in place, so nothing may index or UPDATE this table.
-- Times are Unix milliseconds.
CREATE TABLE idgen_catalog.clock (
  reserved_until bigint NOT NULL DEFAULT 0 CHECK (reserved_until BETWEEN 0 AND 4.6e18),
  inherited_until bigint NOT NULL DEFAULT 0 CHECK (inherited_until BETWEEN 0 AND reserved_until),
  memory_id bigint NOT NULL DEFAULT 0,
  system_id bigint NOT NULL DEFAULT (idgen_catalog.stamp()).system_id,
  database oid NOT NULL DEFAULT (idgen_catalog.stamp()).database,
  timeline oid NOT NULL DEFAULT (idgen_catalog.stamp()).timeline
) USING heap;
INSERT INTO idgen_catalog.clock DEFAULT VALUES;
ALTER TABLE idgen_catalog.clock REPLICA IDENTITY FULL;
CREATE TRIGGER announce AFTER INSERT ON idgen_catalog.clock
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.announce();
ALTER TABLE idgen_catalog.clock ENABLE ALWAYS TRIGGER announce;
GRANT SELECT, INSERT ON idgen_catalog.clock TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.clock', '');

-- Mirrored by LayoutClockRow, and changed in place too: the marks of layouts that were moved ahead.
CREATE TABLE idgen_catalog.layout_clock (
  reserved_until bigint NOT NULL CHECK (reserved_until BETWEEN 0 AND 4.6e18),
  epoch bigint NOT NULL,
  tick smallint NOT NULL,
  time_bits smallint NOT NULL,
  node_bits smallint NOT NULL,
  counter_bits smallint NOT NULL,
  node_lowest boolean NOT NULL,
  absorbed boolean NOT NULL
) USING heap;
ALTER TABLE idgen_catalog.layout_clock REPLICA IDENTITY FULL;
CREATE TRIGGER announce AFTER INSERT ON idgen_catalog.layout_clock
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.announce();
ALTER TABLE idgen_catalog.layout_clock ENABLE ALWAYS TRIGGER announce;
GRANT SELECT, INSERT ON idgen_catalog.layout_clock TO pg_database_owner WITH GRANT OPTION;
-- It holds no secret, and a backup role that was given the schema before the update must read it.
GRANT SELECT ON idgen_catalog.layout_clock TO PUBLIC;
SELECT pg_extension_config_dump('idgen_catalog.layout_clock', '');

CREATE FUNCTION @extschema@.idgen_snowflake(layout text DEFAULT 'twitter') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.idgen_snowflake(text) IS 'a new snowflake';

CREATE FUNCTION @extschema@.idgen_snowflake_advance(id bigint, layout text DEFAULT 'twitter')
  RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake_advance(bigint, text) IS
  'moves one layout past this id, for good; returns its position';
REVOKE ALL ON FUNCTION @extschema@.idgen_snowflake_advance(bigint, text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_snowflake_advance(bigint, text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_snowflake_parts(
    id bigint,
    layout text DEFAULT 'twitter',
    OUT at timestamptz,
    OUT node integer,
    OUT counter integer)
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake_parts(bigint, text) IS 'the fields of a snowflake';

CREATE FUNCTION @extschema@.idgen_snowflake_time(id bigint, layout text DEFAULT 'twitter')
  RETURNS timestamptz
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake_time(bigint, text) IS 'the time of a snowflake';

CREATE FUNCTION @extschema@.idgen_snowflake_min(at timestamptz, layout text DEFAULT 'twitter')
  RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake_min(timestamptz, text) IS
  'the lowest snowflake of a moment';

CREATE FUNCTION @extschema@.idgen_snowflake_make(
    at timestamptz,
    node integer,
    counter integer,
    layout text DEFAULT 'twitter') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake_make(timestamptz, integer, integer, text) IS
  'the snowflake that has these fields';

CREATE FUNCTION @extschema@.idgen_uuid4() RETURNS uuid
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_uuid4() IS 'a random UUID';

CREATE FUNCTION @extschema@.idgen_uuid7() RETURNS uuid
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_uuid7() IS
  'a time-ordered UUID that increases across connections';

CREATE FUNCTION @extschema@.idgen_uuid7_time(id uuid) RETURNS timestamptz
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_uuid7_time(uuid) IS 'the time of a version 7 UUID, or NULL';

CREATE FUNCTION @extschema@.idgen_uuid7_min(at timestamptz) RETURNS uuid
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_uuid7_min(timestamptz) IS
  'the lowest version 7 UUID of a moment';

CREATE FUNCTION @extschema@.idgen_uuid7_at(at timestamptz) RETURNS uuid
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_uuid7_at(timestamptz) IS 'a new version 7 UUID of a moment';

-- No unique index: nodes that share a key may all replicate into one database.
CREATE TABLE idgen_catalog.key (
  name text NOT NULL,
  secret bytea NOT NULL
) USING heap;
-- Keeps the secrets out of pg_stats.
ALTER TABLE idgen_catalog.key ALTER secret SET STATISTICS 0;
ALTER TABLE idgen_catalog.key REPLICA IDENTITY FULL;
CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON idgen_catalog.key
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.announce();
ALTER TABLE idgen_catalog.key ENABLE ALWAYS TRIGGER announce;
GRANT SELECT, INSERT ON idgen_catalog.key TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.key', '');

CREATE FUNCTION @extschema@.idgen_create_key(name text, secret bytea DEFAULT NULL) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_create_key(text, bytea) IS
  'stores an AES key for masks, random by default';
REVOKE ALL ON FUNCTION @extschema@.idgen_create_key(text, bytea) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_create_key(text, bytea)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_drop_key(name text) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_drop_key(text) IS 'drops a key for good';
REVOKE ALL ON FUNCTION @extschema@.idgen_drop_key(text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_drop_key(text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_mask(id @extschema@.idgen, key text) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_mask(@extschema@.idgen, text) IS
  'an id in a form that gives away only its class';
REVOKE ALL ON FUNCTION @extschema@.idgen_mask(@extschema@.idgen, text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_mask(@extschema@.idgen, text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_unmask(masked text, key text) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_unmask(text, text) IS 'the inverse of idgen_mask';
REVOKE ALL ON FUNCTION @extschema@.idgen_unmask(text, text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_unmask(text, text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_mask_bigint(
    id bigint,
    key text,
    digits integer DEFAULT NULL,
    tweak text DEFAULT '') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_mask_bigint(bigint, text, integer, text) IS
  'a number permuted within 63 bits or some decimal digits';
REVOKE ALL ON FUNCTION @extschema@.idgen_mask_bigint(bigint, text, integer, text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_mask_bigint(bigint, text, integer, text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_unmask_bigint(
    masked bigint,
    key text,
    digits integer DEFAULT NULL,
    tweak text DEFAULT '') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_unmask_bigint(bigint, text, integer, text) IS
  'the inverse of idgen_mask_bigint';
REVOKE ALL ON FUNCTION @extschema@.idgen_unmask_bigint(bigint, text, integer, text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_unmask_bigint(bigint, text, integer, text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_mask_code(
    id bigint,
    key text,
    length integer DEFAULT 13,
    prefix text DEFAULT '') RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_mask_code(bigint, text, integer, text) IS
  'a number as a short code that gives nothing away';
REVOKE ALL ON FUNCTION @extschema@.idgen_mask_code(bigint, text, integer, text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_mask_code(bigint, text, integer, text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_unmask_code(
    code text,
    key text,
    length integer DEFAULT 13,
    prefix text DEFAULT '') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_unmask_code(text, text, integer, text) IS
  'the inverse of idgen_mask_code, or NULL if the text is no such code';
REVOKE ALL ON FUNCTION @extschema@.idgen_unmask_code(text, text, integer, text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_unmask_code(text, text, integer, text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE TABLE idgen_catalog.registry (
  name text COLLATE "C" PRIMARY KEY,
  node integer NOT NULL UNIQUE CHECK (node BETWEEN 0 AND 1023),
  since timestamptz NOT NULL DEFAULT now()
);
GRANT SELECT, INSERT ON idgen_catalog.registry TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.registry', '');

-- A restored registration that clashes would fail the whole table, whose numbers would then be given
-- out again. The one that is there wins, and the other's number stays taken.
CREATE FUNCTION idgen_catalog.merge_registration() RETURNS trigger
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  spare_name constant text := format('%s (node %s)', new.name, new.node);
  holder constant text := (SELECT name FROM idgen_catalog.registry WHERE node = new.node);
BEGIN
  IF holder IS NOT NULL THEN
    IF holder NOT IN (new.name, spare_name) THEN
      RAISE WARNING 'node % is registered to "%" here, and to "%" in the rows being loaded',
        new.node, holder, new.name USING HINT = 'Give one of the two databases another number.';
    END IF;
    RETURN NULL;
  ELSIF EXISTS (SELECT FROM idgen_catalog.registry WHERE name = new.name) THEN
    RAISE WARNING '"%" has another number here, so node % is registered to "%"',
      new.name, new.node, spare_name;
    new.name := spare_name;
  END IF;
  RETURN new;
END $$;
COMMENT ON FUNCTION idgen_catalog.merge_registration() IS
  'merges a restored registration with those that are there';
REVOKE ALL ON FUNCTION idgen_catalog.merge_registration() FROM PUBLIC;
CREATE TRIGGER merge BEFORE INSERT ON idgen_catalog.registry
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.merge_registration();
ALTER TABLE idgen_catalog.registry ENABLE ALWAYS TRIGGER merge;

CREATE FUNCTION @extschema@.idgen_register_node(name text) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION @extschema@.idgen_register_node(text) IS
  'a stable, distinct node number for this name';
REVOKE ALL ON FUNCTION @extschema@.idgen_register_node(text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_register_node(text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE VIEW @extschema@.idgen_nodes AS
  SELECT node, name, since FROM idgen_catalog.registry ORDER BY node;
COMMENT ON VIEW @extschema@.idgen_nodes IS 'the numbers that idgen_register_node has given out';
GRANT SELECT ON @extschema@.idgen_nodes TO pg_database_owner WITH GRANT OPTION;
GRANT SELECT ON @extschema@.idgen_nodes TO pg_monitor;

CREATE FUNCTION @extschema@.idgen_shard(id bigint, shards integer DEFAULT 1024)
  RETURNS integer
  AS 'MODULE_PATHNAME', 'idgen_int8_shard' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_shard(bigint, integer) IS
  'id % shards, a negative id read as unsigned';

CREATE FUNCTION @extschema@.idgen_shard(id @extschema@.idgen, shards integer DEFAULT 1024)
  RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_shard(@extschema@.idgen, integer) IS
  '(session + counter) % shards';

CREATE FUNCTION @extschema@.idgen_shard(id uuid, shards integer DEFAULT 1024)
  RETURNS integer
  AS 'MODULE_PATHNAME', 'idgen_uuid_shard' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_shard(uuid, integer) IS
  'the last 7 bytes % shards';

CREATE FUNCTION @extschema@.idgen_int8_modulo_hash(bigint, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_int8_modulo_hash(bigint, bigint) IS
  'partitioning hash';

CREATE FUNCTION @extschema@.idgen_int4_modulo_hash(integer, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_int4_modulo_hash(integer, bigint) IS
  'partitioning hash';

CREATE FUNCTION @extschema@.idgen_int2_modulo_hash(smallint, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_int2_modulo_hash(smallint, bigint) IS
  'partitioning hash';

CREATE FUNCTION @extschema@.idgen_modulo_hash(@extschema@.idgen, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_modulo_hash(@extschema@.idgen, bigint) IS
  'partitioning hash';

CREATE FUNCTION @extschema@.idgen_uuid_modulo_hash(uuid, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_uuid_modulo_hash(uuid, bigint) IS
  'partitioning hash';

CREATE OPERATOR CLASS @extschema@.idgen_int8_modulo_ops FOR TYPE bigint USING hash AS
  OPERATOR 1 =,
  FUNCTION 1 hashint8(bigint),
  FUNCTION 2 @extschema@.idgen_int8_modulo_hash(bigint, bigint);
COMMENT ON OPERATOR CLASS @extschema@.idgen_int8_modulo_ops USING hash IS
  'partitions by idgen_shard';

CREATE OPERATOR CLASS @extschema@.idgen_modulo_ops FOR TYPE @extschema@.idgen USING hash AS
  OPERATOR 1 @extschema@.=,
  FUNCTION 1 @extschema@.idgen_hash(@extschema@.idgen),
  FUNCTION 2 @extschema@.idgen_modulo_hash(@extschema@.idgen, bigint);
COMMENT ON OPERATOR CLASS @extschema@.idgen_modulo_ops USING hash IS
  'partitions by idgen_shard';

CREATE OPERATOR CLASS @extschema@.idgen_uuid_modulo_ops FOR TYPE uuid USING hash AS
  OPERATOR 1 =,
  FUNCTION 1 uuid_hash(uuid),
  FUNCTION 2 @extschema@.idgen_uuid_modulo_hash(uuid, bigint);
COMMENT ON OPERATOR CLASS @extschema@.idgen_uuid_modulo_ops USING hash IS
  'partitions by idgen_shard';

-- Without these, WHERE id = 77 would not prune.
ALTER OPERATOR FAMILY @extschema@.idgen_int8_modulo_ops USING hash ADD
  OPERATOR 1 = (bigint, integer),
  OPERATOR 1 = (bigint, smallint),
  OPERATOR 1 = (integer, bigint),
  OPERATOR 1 = (integer, integer),
  OPERATOR 1 = (integer, smallint),
  OPERATOR 1 = (smallint, bigint),
  OPERATOR 1 = (smallint, integer),
  OPERATOR 1 = (smallint, smallint),
  FUNCTION 1 hashint4(integer),
  FUNCTION 2 @extschema@.idgen_int4_modulo_hash(integer, bigint),
  FUNCTION 1 hashint2(smallint),
  FUNCTION 2 @extschema@.idgen_int2_modulo_hash(smallint, bigint);

CREATE FUNCTION @extschema@.idgen_shard_column(parent regclass) RETURNS name
  LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
  SELECT a.attname
    FROM pg_partitioned_table p
    JOIN pg_attribute a ON (a.attrelid, a.attnum) = (p.partrelid, p.partattrs[0])
    JOIN pg_opclass c ON c.oid = p.partclass[0]
    JOIN pg_extension e ON e.extnamespace = c.opcnamespace AND e.extname = 'idgen'
   WHERE p.partrelid = parent AND p.partnatts = 1
     AND c.opcname IN ('idgen_int8_modulo_ops', 'idgen_modulo_ops', 'idgen_uuid_modulo_ops')
$$;
COMMENT ON FUNCTION @extschema@.idgen_shard_column(regclass) IS
  'the column by whose idgen_shard a table is partitioned, or NULL';

CREATE FUNCTION @extschema@.idgen_create_shards(
    parent regclass,
    shards integer DEFAULT 1024,
    servers name[] DEFAULT NULL) RETURNS void
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  -- Looked up, because the schema may have been renamed.
  extension regnamespace := (SELECT extnamespace FROM pg_extension WHERE extname = 'idgen');
  hosts name[] := ARRAY(SELECT unnest(servers));
  key name;
  home name;
  stem name;
  shard text;
  definition text;
BEGIN
  EXECUTE format('SELECT %s.idgen_shard_column($1)', extension) INTO key USING parent;
  IF parent IS NULL OR shards IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'parent and shards must not be null';
  ELSIF key IS NULL THEN
    RAISE wrong_object_type USING
      MESSAGE = format('"%s" is not partitioned by a modulo operator class', parent),
      HINT = 'Use PARTITION BY HASH (id idgen_int8_modulo_ops), or idgen_modulo_ops or '
             'idgen_uuid_modulo_ops for the other types.';
  ELSIF shards < 1 THEN
    RAISE invalid_parameter_value USING MESSAGE = format('shard count %s is out of range', shards);
  ELSIF cardinality(servers) = 0 OR array_position(hosts, NULL) IS NOT NULL THEN
    RAISE invalid_parameter_value USING
      MESSAGE = 'the list of servers must not be empty or hold a null',
      HINT = 'Leave it out to make local shards.';
  ELSIF EXISTS (SELECT FROM pg_inherits WHERE inhparent = parent) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('"%s" already has partitions', parent);
  END IF;

  SELECT nspname, relname INTO home, stem
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = parent;
  IF octet_length(stem || '_' || shards - 1) > current_setting('max_identifier_length')::int THEN
    RAISE name_too_long USING
      MESSAGE = format('the name "%s" leaves no room for the shard number', stem);
  END IF;

  FOR remainder IN 0 .. shards - 1 LOOP
    shard := stem || '_' || remainder;
    definition := format('TABLE %I.%I PARTITION OF %s FOR VALUES WITH (MODULUS %s, REMAINDER %s)',
                         home, shard, parent, shards, remainder);
    IF servers IS NULL THEN
      EXECUTE 'CREATE ' || definition;
    ELSE
      EXECUTE format('CREATE FOREIGN %s SERVER %I OPTIONS (schema_name %L, table_name %L)',
                     definition, hosts[remainder % cardinality(hosts) + 1], home, shard);
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION @extschema@.idgen_create_shards(regclass, integer, name[]) IS
  'makes a table''s shards, locally or spread over postgres_fdw servers';

CREATE FUNCTION @extschema@.idgen_shard_ddl(parent regclass, server name) RETURNS SETOF text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key name;
  home regnamespace := (SELECT extnamespace FROM pg_extension WHERE extname = 'idgen');
  host oid := (SELECT oid FROM pg_foreign_server WHERE srvname = server);
  schemas text[] := '{public}';
  body text;
  indexes text[];
  shard record;
BEGIN
  EXECUTE format('SELECT %s.idgen_shard_column($1)', home) INTO key USING parent;
  IF parent IS NULL OR server IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'parent and server must not be null';
  ELSIF key IS NULL THEN
    RAISE wrong_object_type USING
      MESSAGE = format('"%s" is not partitioned by a modulo operator class', parent);
  ELSIF host IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('server "%s" does not exist', server);
  END IF;

  -- Defaults stay here, where they run. postgres_fdw leaves generated columns to the shard.
  SELECT string_agg(concat_ws(' ', quote_ident(attname), format_type(atttypid, atttypmod),
           'COLLATE ' || nullif(nullif(attcollation, typcollation), 0)::regcollation,
           'GENERATED ALWAYS AS (' || pg_get_expr(adbin, adrelid) || ') STORED',
           CASE WHEN attnotnull THEN 'NOT NULL' END), ', ' ORDER BY attnum)
    INTO body
    FROM pg_attribute
    JOIN pg_type t ON t.oid = atttypid
    LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum) AND attgenerated <> ''
   WHERE attrelid = parent AND attnum > 0 AND NOT attisdropped;
  SELECT concat_ws(', ', body, string_agg(pg_get_constraintdef(oid), ', ' ORDER BY conname))
    INTO body FROM pg_constraint WHERE conrelid = parent AND contype = 'c';
  indexes := ARRAY(
    SELECT substr(pg_get_indexdef(indexrelid),
                  length(format('CREATE INDEX %I ON ONLY %s ', relname, parent)) + 1)
      FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid = parent ORDER BY relname);

  IF home::text <> ALL (schemas) THEN
    schemas := schemas || home::text;
    RETURN NEXT format('CREATE SCHEMA IF NOT EXISTS %s;', home);
  END IF;
  RETURN NEXT format('CREATE EXTENSION IF NOT EXISTS idgen SCHEMA %s;', home);

  FOR shard IN
    SELECT coalesce(quote_ident(remote.schema), relnamespace::regnamespace::text) AS schema,
           coalesce(remote.name, relname) AS name, bound[1] AS modulus, bound[2] AS remainder
      FROM pg_inherits
      JOIN pg_class c ON c.oid = inhrelid
      JOIN pg_foreign_table ON ftrelid = c.oid AND ftserver = host,
           regexp_match(pg_get_expr(relpartbound, 0), '(\d+)\D+(\d+)') bound,
           LATERAL (SELECT min(option_value) FILTER (WHERE option_name = 'schema_name') AS schema,
                           min(option_value) FILTER (WHERE option_name = 'table_name') AS name
                      FROM pg_options_to_table(ftoptions)) remote
     WHERE inhparent = parent ORDER BY bound[2]::integer
  LOOP
    IF shard.schema <> ALL (schemas) THEN
      schemas := schemas || shard.schema;
      RETURN NEXT format('CREATE SCHEMA IF NOT EXISTS %s;', shard.schema);
    END IF;
    -- Without the CHECK, an UPDATE of the key would leave the row in the wrong shard.
    RETURN NEXT format(
      'CREATE TABLE %s.%I (%s, PRIMARY KEY (%I), CHECK (%s.idgen_shard(%I, %s) = %s));',
      shard.schema, shard.name, body, key, home, key, shard.modulus, shard.remainder);
    RETURN QUERY SELECT format('CREATE INDEX ON %s.%I %s;', shard.schema, shard.name, definition)
                   FROM unnest(indexes) definition;
  END LOOP;
END $$;
COMMENT ON FUNCTION @extschema@.idgen_shard_ddl(regclass, name) IS
  'the statements that make a table''s shards on one of its servers';

-- A table's owner cannot name anything in idgen_catalog. So the helpers of idgen_adopt_ddl that are
-- in PL/pgSQL get all they need as arguments, and only SQL-standard bodies call other helpers.

-- A column that holds the key's values. is_key: it is the key, in the table or in a child.
CREATE TYPE idgen_catalog.adopt_column AS (
  tbl regclass, num smallint, name name, base regtype, domains oid[], is_key boolean,
  is_inherited boolean, changes_type boolean, is_identity boolean, seq regclass, old_default text);

-- An object in the way of a change of type. host is its relation, or NULL if it cannot be made again.
-- A view has a depth, which is greater than that of the views it reads.
CREATE TYPE idgen_catalog.adopt_dependent AS (catalog regclass, id oid, host regclass, depth integer);

-- counter is the sequence that kind 'counter' will draw from, which may not exist yet.
CREATE TYPE idgen_catalog.adopt_plan AS (
  home text, kind text, class text, layout text, new_type text, counter text, tbl regclass, col name,
  columns idgen_catalog.adopt_column[], dependents idgen_catalog.adopt_dependent[]);

CREATE TYPE idgen_catalog.adopt_step AS (phase text, notes text[], statement text);

CREATE FUNCTION idgen_catalog.adopt_check_call(
    home regnamespace, tbl regclass, kind text, class text, layout text) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  relation record;
BEGIN
  IF tbl IS NULL OR kind IS NULL OR layout IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'tbl, kind and layout must not be null';
  ELSIF kind NOT IN ('counter', 'snowflake', 'high-low') THEN
    RAISE invalid_parameter_value USING MESSAGE = format('unknown kind "%s"', kind),
      HINT = 'Use counter, snowflake or high-low.';
  ELSIF kind = 'high-low' AND class IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'kind "high-low" needs a class';
  ELSIF kind <> 'high-low' AND class IS NOT NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = format('kind "%s" takes no class', kind);
  ELSIF kind <> 'snowflake' AND layout <> 'twitter' THEN
    RAISE invalid_parameter_value USING MESSAGE = format('kind "%s" takes no layout', kind);
  END IF;
  -- These raise the usual errors for a bad class or layout.
  EXECUTE format('SELECT %1$s.idgen_suffix($1), %1$s.idgen_snowflake_min(now(), $2)', home)
    USING class, layout;

  SELECT relkind, relpersistence INTO relation FROM pg_class WHERE oid = tbl;
  IF NOT FOUND THEN
    RAISE undefined_table USING MESSAGE = format('relation with OID %s does not exist', tbl::oid);
  ELSIF relation.relkind NOT IN ('r', 'p') OR relation.relpersistence = 't' THEN
    RAISE wrong_object_type USING MESSAGE = format('"%s" is not a permanent local table', tbl);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_call(regnamespace, regclass, text, text, text) IS
  'refuses bad arguments of idgen_adopt_ddl';

CREATE FUNCTION idgen_catalog.adopt_key(tbl regclass, col name) RETURNS name
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  primary_key smallint[] := (SELECT conkey FROM pg_constraint WHERE conrelid = tbl AND contype = 'p');
  integers oid[] := ARRAY(
    WITH RECURSIVE family (oid) AS (
      SELECT unnest('{smallint,integer,bigint}'::regtype[])::oid
      UNION SELECT t.oid FROM pg_type t JOIN family f ON f.oid = t.typbasetype)
    TABLE family);
  candidates name[];
  key record;
BEGIN
  IF col IS NULL THEN
    -- The primary key of a partitioned table has other columns too, so a serial one wins.
    candidates := ARRAY(
      SELECT attname
        FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum),
             LATERAL (SELECT attidentity <> '' OR coalesce(
                        pg_get_expr(adbin, adrelid) ~ '\m(nextval|idgen_incr)\(', false)) s (is_serial)
       WHERE attrelid = tbl AND coalesce(attnum = ANY (primary_key), is_serial)
       ORDER BY is_serial DESC, atttypid = ANY (integers) DESC FETCH FIRST ROW WITH TIES);
    IF cardinality(candidates) <> 1 THEN
      RAISE object_not_in_prerequisite_state USING
        MESSAGE = format('cannot tell which column is the key of "%s"', tbl),
        HINT = 'Name it with the argument col.';
    END IF;
    col := candidates[1];
  END IF;

  SELECT atttypid, attinhcount, attgenerated INTO key FROM pg_attribute
   WHERE attrelid = tbl AND attname = col AND attnum > 0 AND NOT attisdropped;
  IF NOT FOUND THEN
    RAISE undefined_column USING MESSAGE = format('column "%s" of "%s" does not exist', col, tbl);
  ELSIF key.atttypid <> ALL (integers) THEN
    RAISE datatype_mismatch USING
      MESSAGE = format('column "%s" of "%s" has type %s', col, tbl, key.atttypid::regtype),
      HINT = 'Only smallint, integer and bigint columns can be adopted.';
  ELSIF key.attgenerated <> '' THEN
    RAISE feature_not_supported USING MESSAGE = format('column "%s" of "%s" is generated', col, tbl);
  ELSIF key.attinhcount > 0 THEN
    RAISE wrong_object_type USING MESSAGE = format('column "%s" of "%s" is inherited', col, tbl),
      HINT = (SELECT format('Adopt %s.', min(inhparent::regclass::text))
                FROM pg_inherits JOIN pg_attribute ON attrelid = inhparent AND attname = col
               WHERE inhrelid = tbl);
  END IF;
  RETURN col;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_key(regclass, name) IS 'the column to adopt';

CREATE FUNCTION idgen_catalog.adopt_columns(key_table regclass, key name, kind text)
  RETURNS SETOF idgen_catalog.adopt_column
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  WITH RECURSIVE family (tbl) AS (
    SELECT key_table::oid
    UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = tbl
  ), link (tbl, name, next_tbl, next_name) AS MATERIALIZED (
    SELECT confrelid, k.attname, conrelid, r.attname
      FROM pg_constraint, unnest(confkey, conkey) pair (key_num, num), pg_attribute k, pg_attribute r
     WHERE contype = 'f' AND (k.attrelid, k.attnum) = (confrelid, key_num)
       AND (r.attrelid, r.attnum) = (conrelid, num)
  ), holder (tbl, name) AS (
    SELECT key_table::oid, key
    UNION
    -- A column has one type in a parent and all its children, whichever has the foreign key.
    SELECT n.tbl, n.name FROM holder h, LATERAL (
      SELECT next_tbl, next_name FROM link l WHERE (l.tbl, l.name) = (h.tbl, h.name)
      UNION ALL SELECT inhrelid, h.name FROM pg_inherits WHERE inhparent = h.tbl
      UNION ALL SELECT inhparent, attname FROM pg_inherits JOIN pg_attribute ON attrelid = inhparent
                 WHERE inhrelid = h.tbl AND attname = h.name) n (tbl, name)
  ), integer_type (oid, base, domains) AS (
    SELECT t::oid, t, '{}'::oid[] FROM unnest('{smallint,integer,bigint}'::regtype[]) t
    UNION ALL
    SELECT t.oid, base, domains || t.oid FROM pg_type t JOIN integer_type i ON i.oid = t.typbasetype
  )
  SELECT h.tbl::regclass, a.attnum, h.name, i.base, i.domains,
         h.name = key AND h.tbl IN (TABLE family), a.attinhcount > 0,
         kind = 'high-low' OR kind = 'snowflake' AND i.base <> 'bigint'::regtype,
         identity.seq IS NOT NULL, coalesce(identity.seq, serial.seq), old.expression
    FROM holder h
    JOIN pg_attribute a ON (a.attrelid, a.attname) = (h.tbl, h.name)
    JOIN pg_type t ON t.oid = a.atttypid
    JOIN integer_type i ON i.oid = t.oid
    LEFT JOIN pg_attrdef def ON (adrelid, adnum) = (a.attrelid, a.attnum)
   CROSS JOIN coalesce(pg_get_expr(adbin, adrelid), pg_get_expr(t.typdefaultbin, 0)) old (expression)
    LEFT JOIN LATERAL (
      SELECT objid::regclass FROM pg_depend JOIN pg_sequence ON seqrelid = objid
       WHERE (classid, refclassid, refobjid, refobjsubid, deptype)
           = ('pg_class'::regclass, 'pg_class'::regclass, h.tbl, a.attnum, 'i')) identity (seq) ON true
    LEFT JOIN LATERAL (
      SELECT DISTINCT refobjid::regclass FROM pg_depend JOIN pg_sequence ON seqrelid = refobjid
       WHERE refclassid = 'pg_class'::regclass
         AND classid = CASE WHEN def.oid IS NULL THEN 'pg_type' ELSE 'pg_attrdef' END::regclass
         AND objid = coalesce(def.oid, t.oid)
         AND old.expression ~ '^\(?(nextval|.+\.idgen_incr)\(''([^'']|'''')+''::regclass\)(\)::\w+)?$'
    ) serial (seq) ON true
   ORDER BY h.tbl::regclass::text COLLATE "C", a.attnum;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_columns(regclass, name, text) IS
  'a key, and the columns that inherit or reference it at any distance';

-- ALTER COLUMN TYPE itself rebuilds a table's indexes, statistics and other constraints.
CREATE FUNCTION idgen_catalog.adopt_dependents(columns idgen_catalog.adopt_column[])
  RETURNS SETOF idgen_catalog.adopt_dependent
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  WITH RECURSIVE of_column AS (
    SELECT classid, objid, objsubid, c.tbl, c.num FROM unnest(columns) c JOIN pg_depend
        ON (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, c.tbl, c.num)
     WHERE c.changes_type
  ), reader (oid, depth) AS (
    SELECT ev_class, 1 FROM of_column
      JOIN pg_rewrite r ON (classid, objid, ev_type) = ('pg_rewrite'::regclass, r.oid, '1')
    UNION
    -- Views can be made to read each other in a circle. adopt_check_objects refuses this depth.
    SELECT ev_class, depth + 1 FROM reader v
      JOIN pg_depend ON (refclassid, refobjid) = ('pg_class'::regclass, v.oid)
      JOIN pg_rewrite r ON (classid, objid, ev_type) = ('pg_rewrite'::regclass, r.oid, '1')
     WHERE ev_class <> v.oid AND depth < 100
  ), dependent AS (
    TABLE of_column
    UNION
    SELECT classid, objid, objsubid, NULL, NULL FROM reader v JOIN pg_type t ON t.typrelid = v.oid,
           LATERAL (VALUES ('pg_class'::regclass, v.oid), ('pg_type', t.oid), ('pg_type', t.typarray))
             part (catalog, id)
      JOIN pg_depend ON (refclassid, refobjid) = (part.catalog, part.id) AND deptype <> 'i'
  )
  SELECT 'pg_class'::regclass, oid, oid::regclass, max(depth) FROM reader GROUP BY oid
  UNION
  SELECT classid::regclass, objid,
         coalesce(CASE WHEN r.ev_type <> '1' THEN r.ev_class END, t.tgrelid, p.polrelid,
                  CASE WHEN k.contype = 'f' THEN k.conrelid END,
                  (SELECT min(oid) FROM reader WHERE oid IN (def.adrelid, i.indrelid)))::regclass,
         NULL
    FROM dependent d
    LEFT JOIN pg_rewrite r ON (classid, objid) = ('pg_rewrite'::regclass, r.oid)
    LEFT JOIN pg_trigger t ON (classid, objid) = ('pg_trigger'::regclass, t.oid)
    LEFT JOIN pg_policy p ON (classid, objid) = ('pg_policy'::regclass, p.oid)
    LEFT JOIN pg_constraint k ON (classid, objid) = ('pg_constraint'::regclass, k.oid)
    LEFT JOIN pg_attrdef def ON (classid, objid) = ('pg_attrdef'::regclass, def.oid)
    LEFT JOIN pg_index i ON (classid, objid) = ('pg_class'::regclass, i.indexrelid)
   WHERE CASE
           WHEN r.ev_type = '1' THEN r.ev_class NOT IN (SELECT oid FROM reader)
           WHEN d.tbl IS NULL THEN
             classid <> 'pg_class'::regclass OR objid NOT IN (SELECT oid FROM reader)
           WHEN k.oid IS NOT NULL THEN k.contype = 'f' AND k.conparentid = 0
           WHEN def.oid IS NOT NULL THEN def.adnum <> d.num
           -- On PostgreSQL 14 a generated column is the dependent; later its expression is.
           WHEN classid = 'pg_class'::regclass THEN objsubid <> 0
           ELSE classid <> 'pg_statistic_ext'::regclass
         END;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_dependents(idgen_catalog.adopt_column[]) IS
  'what must be dropped before these columns can change their type';

CREATE FUNCTION idgen_catalog.adopt_check_objects(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  to_ids boolean := plan.kind = 'high-low';
  opclass_type oid := (SELECT coalesce(nullif(typbasetype, 0), oid) FROM pg_type
                        WHERE oid = to_regtype(plan.new_type));
  refusal record;
BEGIN
  WITH col AS (
    SELECT c.*, format('column %s.%I', c.tbl, c.name) AS title, a.attinhcount, a.attgenerated,
           a.attidentity, a.atthasdef, t.relkind, t.reloftype, t.reltype
      FROM unnest(plan.columns) c
      JOIN pg_attribute a ON (attrelid, attnum) = (c.tbl, c.num) JOIN pg_class t ON t.oid = c.tbl
  ), changed AS (
    SELECT * FROM col WHERE changes_type
  ), dependent AS (
    SELECT d.*, pg_describe_object(catalog, id, 0) AS title FROM unnest(plan.dependents) d
  ), obstacle (code, problem, hint) AS (
    SELECT '0A000', format('%s takes its values from %s', title, confrelid::regclass),
           CASE WHEN is_key THEN 'Adopt that table instead.'
                ELSE format('Drop constraint %I.', conname) END
      FROM col, pg_constraint, unnest(conkey, confkey) pair (num, key_num)
     WHERE (is_key OR to_ids) AND (contype, conrelid, conparentid) = ('f', tbl, 0)
       AND pair.num = col.num AND (confrelid, key_num) NOT IN (SELECT tbl::oid, num FROM col)
    UNION
    SELECT '0A000', format('%s %s, so its type cannot change', title, reason),
           'Kind "counter" changes no type.'
      FROM changed, LATERAL (SELECT CASE
             WHEN EXISTS (SELECT FROM pg_depend
                           WHERE (classid, objid, objsubid, refobjid, deptype)
                               = ('pg_class'::regclass, tbl, num, tbl, 'i'))
               THEN 'is in a partition key'
             WHEN relkind = 'f' THEN 'is in a foreign table'
             WHEN reloftype <> 0 THEN 'is in a typed table'
             WHEN attinhcount > 1 THEN 'has several parents'
             WHEN attgenerated <> '' THEN 'is generated' END) r (reason)
     WHERE reason IS NOT NULL
    UNION
    SELECT '0A000', format('%s would lose the rules of domain %s', title, t.oid::regtype),
           format('Give the column type %s, and its own constraints and default.', base)
      FROM changed JOIN pg_type t ON t.oid = ANY (domains)
     WHERE NOT is_inherited
       AND (typnotnull OR EXISTS (SELECT FROM pg_constraint WHERE contypid = t.oid)
            OR typdefaultbin IS NOT NULL AND NOT is_key AND NOT atthasdef)
    UNION
    SELECT '0A000', format('%s references the key, but makes integers of its own', title),
           'Drop its default or identity.'
      FROM changed
     WHERE to_ids AND NOT is_key AND attgenerated = ''
       AND (attidentity <> '' OR old_default !~ '^(\d+|''\d+''::\w+)$')
    UNION
    SELECT '0A000', format('column %s.%I stores rows of %s', attrelid::regclass, attname, tbl),
           'Give that column another type.'
      FROM changed JOIN pg_type t ON t.oid = reltype
      JOIN pg_depend ON (classid, refclassid) = ('pg_class'::regclass, 'pg_type'::regclass)
                    AND refobjid IN (t.oid, t.typarray)
      JOIN pg_attribute ON (attrelid, attnum) = (objid, objsubid)
      JOIN pg_class h ON h.oid = attrelid AND h.relkind IN ('r', 'p', 'm')
     WHERE h.oid NOT IN (SELECT id FROM dependent WHERE depth > 0)
    UNION
    SELECT '0A000', format('index %s has operator class %I, which is not for type %s',
                           indexrelid::regclass, o.opcname, plan.new_type),
           'Drop the index, and make another afterwards.'
      FROM changed JOIN pg_index ON indrelid = tbl,
           unnest(indkey::smallint[], indclass::oid[]) part (num, opclass)
      JOIN pg_opclass o ON o.oid = opclass
     WHERE part.num = changed.num AND NOT (o.opcdefault AND EXISTS (
             SELECT FROM pg_opclass n
              WHERE n.opcdefault AND (n.opcmethod, n.opcintype) = (o.opcmethod, opclass_type)))
    UNION
    SELECT '2BP01', format('%s depends on a column or view that must change', coalesce(
             pg_describe_object('pg_class'::regclass, adrelid, adnum),
             (SELECT min(pg_describe_object(classid, objid, objsubid)) FROM pg_depend
               WHERE (classid, objid) = (catalog, id) AND objsubid <> 0
                 AND (refobjid, refobjsubid) IN (SELECT tbl::oid, num FROM changed)), title)),
           'Drop it, and make it again afterwards.'
      FROM dependent LEFT JOIN pg_attrdef def ON (catalog, id) = ('pg_attrdef'::regclass, def.oid)
     WHERE host IS NULL
    UNION
    SELECT '0A000', format('%s %s, so it cannot be made again', title, reason),
           'Drop it, and make it again afterwards.'
      FROM dependent JOIN pg_class v ON v.oid = id, LATERAL (SELECT CASE
             WHEN depth = 100 THEN 'reads views that read each other'
             WHEN relpersistence = 't' THEN 'is temporary'
             WHEN EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = (catalog, id, 'e'))
               THEN 'belongs to an extension'
             WHEN EXISTS (SELECT FROM pg_seclabel WHERE (classoid, objoid) = (catalog, id))
               THEN 'has a security label' END) r (reason)
     WHERE depth > 0 AND reason IS NOT NULL
    UNION
    -- A series is named after the text of the columns that it is kept for.
    SELECT '0A000', format('the numbered rows of %s would start new series', host),
           'Call idgen_stop_numbering, and number the rows again afterwards.'
      FROM dependent
      JOIN pg_depend ON (classid, objid, refclassid) = (catalog, id, 'pg_proc'::regclass)
      JOIN pg_proc p ON p.oid = refobjid
     WHERE to_ids AND (pronamespace, proname) IN ((plan.home::regnamespace, 'idgen_number_row'),
                                                  ('idgen_catalog'::regnamespace, 'take'))
    UNION
    SELECT '2BP01', format('%s depends on identity sequence %s',
                           pg_describe_object(classid, objid, objsubid), seq),
           'Give it a sequence of its own.'
      FROM col JOIN pg_depend ON (refclassid, refobjid) = ('pg_class'::regclass, seq)
     WHERE is_key AND is_identity
    UNION
    SELECT '55000',
           format('sequence %s %s', seq, CASE WHEN seqcycle THEN 'cycles' ELSE 'descends' END),
           'A counter only rises. Change the sequence, or choose another kind.'
      FROM col JOIN pg_sequence ON seqrelid = seq
     WHERE plan.kind = 'counter' AND is_key AND NOT is_inherited AND (seqcycle OR seqincrement < 0)
  )
  SELECT code, problem, hint,
         string_agg('Also, ' || problem || '.', E'\n')
           OVER (ORDER BY problem COLLATE "C" ROWS BETWEEN 1 FOLLOWING AND 20 FOLLOWING) AS others
    INTO refusal FROM obstacle ORDER BY problem COLLATE "C" LIMIT 1;

  IF refusal.others IS NOT NULL THEN
    RAISE USING ERRCODE = refusal.code, HINT = refusal.hint, DETAIL = refusal.others,
      MESSAGE = format('cannot adopt "%s": %s', plan.tbl, refusal.problem);
  ELSIF FOUND THEN
    RAISE USING ERRCODE = refusal.code, HINT = refusal.hint,
      MESSAGE = format('cannot adopt "%s": %s', plan.tbl, refusal.problem);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_objects(idgen_catalog.adopt_plan) IS
  'refuses an adoption that would lose an object, or that PostgreSQL would stop';

CREATE FUNCTION idgen_catalog.adopt_check_rights(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_superuser boolean := (SELECT rolsuper FROM pg_roles WHERE rolname = current_user);
  problem text;
BEGIN
  WITH col AS (
    SELECT * FROM unnest(plan.columns) WHERE is_key OR changes_type
  ), altered (oid, is_made) AS (
    SELECT tbl, plan.kind = 'counter' AND NOT is_inherited AND (is_identity OR seq IS NULL) FROM col
    UNION SELECT seq, false FROM col WHERE plan.kind = 'counter' AND NOT is_inherited
    UNION SELECT host, depth IS NOT NULL FROM unnest(plan.dependents)
  ), lack (rank, what) AS (
    SELECT 1, format('must be owner of %s', pg_describe_object('pg_class'::regclass, c.oid, 0))
      FROM altered a JOIN pg_class c ON c.oid = a.oid WHERE NOT pg_has_role(relowner, 'USAGE')
    UNION
    SELECT 2, format('role %s needs CREATE on schema %s', relowner::regrole, relnamespace::regnamespace)
      FROM altered a JOIN pg_class c ON c.oid = a.oid
     WHERE is_made AND NOT is_superuser AND NOT has_schema_privilege(relowner, relnamespace, 'CREATE')
    UNION
    -- Foreign keys are checked as the table's owner, with the operators of the type.
    SELECT 3, format('role %s needs USAGE on schema %s', relowner::regrole, plan.home)
      FROM col JOIN pg_class c ON c.oid = tbl
     WHERE plan.kind = 'high-low'
       AND NOT has_schema_privilege(relowner, plan.home::regnamespace::oid, 'USAGE')
    UNION
    SELECT 4, format('role %I needs SELECT on sequence %s', current_user, seq)
      FROM col WHERE is_key AND NOT has_sequence_privilege(seq, 'SELECT')
  )
  SELECT what INTO problem FROM lack ORDER BY rank, what COLLATE "C" LIMIT 1;
  IF FOUND THEN
    RAISE insufficient_privilege USING MESSAGE = format('cannot adopt "%s": %s', plan.tbl, problem);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_rights(idgen_catalog.adopt_plan) IS
  'refuses an adoption whose statements the caller could not run';

-- Only the parser knows whether an expression takes the new type. Each is parsed, and never run,
-- with the changed tables and views replaced by WITH queries that have the new types.
CREATE FUNCTION idgen_catalog.adopt_check_types(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tables regclass[] := ARRAY(SELECT DISTINCT tbl FROM unnest(plan.columns) WHERE changes_type);
  path text := concat_ws(', ', 'pg_catalog', CASE WHEN plan.kind = 'high-low' THEN plan.home END,
                         'pg_temp');
  -- Each stand-in may read those before it. Its query is NULL if the parser could not judge it.
  originals regclass[] := tables;
  queries text[] := ARRAY(
    SELECT format('SELECT %s, tableoid FROM ONLY %s',
                  string_agg(concat(CASE WHEN changes_type THEN 'NULL::' || plan.new_type || ' AS ' END,
                                    quote_ident(attname)), ', ' ORDER BY attnum), t.oid)
      FROM unnest(tables) WITH ORDINALITY t (oid, n)
      JOIN pg_attribute ON attrelid = t.oid AND attnum > 0 AND NOT attisdropped
      LEFT JOIN unnest(plan.columns) c ON (c.tbl, c.num) = (attrelid, attnum)
     GROUP BY t.oid, n ORDER BY n);
  probe record;
  query text;
  stand_ins text;
  trigger_condition constant text :=
    $re$^(?:[^'"]|"[^"]*")* FOR EACH ROW WHEN ((?:[^'"]|'[^']*'|"[^"]*")*) EXECUTE FUNCTION $re$;
BEGIN
  FOR probe IN
    SELECT * FROM (
      SELECT catalog, id, depth, rtrim(pg_get_viewdef(id), ';') AS query
        FROM unnest(plan.dependents) WHERE depth > 0
      UNION ALL
      SELECT catalog, id, NULL, format('SELECT %s FROM %s', expression, host) FROM (
        SELECT 'pg_constraint'::regclass, oid, conrelid::regclass, pg_get_expr(conbin, conrelid)
          FROM pg_constraint WHERE conrelid = ANY (tables) AND conislocal
        UNION ALL
        SELECT 'pg_class', indexrelid, indrelid, pg_get_expr(tree, indrelid)
          FROM pg_index JOIN pg_class c ON c.oid = indexrelid,
               LATERAL (VALUES (indexprs), (indpred)) e (tree)
         WHERE NOT relispartition AND indrelid = ANY (originals || ARRAY(
                 SELECT host FROM unnest(plan.dependents) WHERE depth > 0))
        UNION ALL
        SELECT 'pg_statistic_ext', oid, stxrelid, unnest(pg_get_statisticsobjdef_expressions(oid))
          FROM pg_statistic_ext WHERE stxrelid = ANY (tables)
        UNION ALL
        SELECT catalog, id, host, pg_get_expr(tree, host)
          FROM unnest(plan.dependents) JOIN pg_policy p ON (catalog, id) = (p.tableoid, p.oid),
               LATERAL (VALUES (polqual), (polwithcheck)) e (tree)
        UNION ALL
        SELECT catalog, id, host, format('coalesce(%I, %s)', attname, pg_get_expr(adbin, host))
          FROM unnest(plan.dependents) JOIN pg_attrdef d ON (catalog, id) = (d.tableoid, d.oid)
          JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
      ) e (catalog, id, host, expression) WHERE expression IS NOT NULL
      UNION ALL
      SELECT catalog, id, NULL,
             format('SELECT %s FROM %2$s old, %2$s new',
                    substring(pg_get_triggerdef(id) FROM trigger_condition), host)
        FROM unnest(plan.dependents) JOIN pg_trigger t ON (catalog, id) = (t.tableoid, t.oid)
       WHERE tgqual IS NOT NULL AND tgparentid = 0
    ) p ORDER BY depth, id
  LOOP
    -- Quoted text stays in one token, so that nothing in it is replaced. Deparsed SQL has its
    -- keywords in upper case, so any other word after a relation is its alias.
    SELECT string_agg(CASE WHEN n IS NULL OR before ~ ':$' OR after ~ '^\(' THEN token
                           WHEN after ~ '^ [a-z_"]' THEN 'stand_in_' || n
                           ELSE format('stand_in_%s %I', n, (parse_ident(token))[2]) END,
                      '' ORDER BY place)
      INTO query
      FROM (SELECT m[1], place, array_position(originals::text[], m[1]), lag(m[1]) OVER w,
                   lead(m[1]) OVER w || lead(m[1], 2) OVER w
              FROM regexp_matches(probe.query, $re$'[^']*'|(?:[\w.]|"[^"]*")+|[^\w.'"]+$re$, 'g')
                     WITH ORDINALITY t (m, place)
            WINDOW w AS (ORDER BY place)) t (token, place, n, before, after);
    stand_ins := '';
    FOR i IN REVERSE cardinality(originals) .. 1 LOOP
      IF (query || stand_ins) ~ ('\mstand_in_' || i || '\M') THEN
        stand_ins := 'stand_in_' || i || ' AS (' || queries[i] || '), ' || stand_ins;
      END IF;
    END LOOP;

    BEGIN
      IF stand_ins IS NOT NULL THEN
        EXECUTE format('SELECT set_config(''search_path'', %L, true); WITH %s probe AS (%s) SELECT; '
                       'SELECT pg_catalog.set_config(''search_path'', ''pg_catalog, pg_temp'', true)',
                       path, stand_ins, query);
      END IF;
    EXCEPTION WHEN syntax_error_or_access_rule_violation OR feature_not_supported THEN
      -- A stand-in has no primary key to group by and no row type, so other errors prove nothing.
      IF SQLSTATE IN ('42883', '42725', '42804', '42846') AND SQLERRM !~ '\mrecord\M' THEN
        RAISE datatype_mismatch USING
          MESSAGE = format('cannot adopt "%s": %s does not work with type %s', plan.tbl,
                           pg_describe_object(probe.catalog, probe.id, 0), plan.new_type),
          DETAIL = format('It would fail with: %s.', SQLERRM),
          HINT = 'Drop it, and write it for the new type afterwards.';
      END IF;
      stand_ins := NULL;
    END;
    IF probe.depth > 0 THEN
      originals := originals || probe.id::regclass;
      queries := queries || CASE WHEN stand_ins IS NOT NULL THEN query END;
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_types(idgen_catalog.adopt_plan) IS
  'refuses an adoption after which a view or an expression would have the wrong types';

-- Snowflakes are far above the old values, where a CHECK or the partitions may have ended.
CREATE FUNCTION idgen_catalog.adopt_check_room(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  bound record;
  fits boolean;
BEGIN
  FOR bound IN
    SELECT pg_describe_object(k.tableoid, k.oid, 0) AS title, pg_get_expr(conbin, conrelid) AS test,
           CASE WHEN conrelid = 0 THEN 'value' ELSE c.name END AS name
      FROM unnest(plan.columns) c JOIN pg_constraint k
        ON conrelid = c.tbl AND conkey = ARRAY[c.num] OR contypid = ANY (c.domains)
     WHERE plan.kind = 'snowflake' AND contype = 'c' AND NOT c.is_inherited
       -- Another role may have written the test, so only built-in operators are run.
       AND pg_get_expr(conbin, conrelid) !~ '[\w"]\('
       AND NOT EXISTS (SELECT FROM pg_depend
                        WHERE (classid, objid, deptype) = (k.tableoid, k.oid, 'n')
                          AND refclassid <> 'pg_class'::regclass)
    UNION ALL
    SELECT format('the partitioning of %s', c.tbl),
           string_agg(coalesce(pg_get_partition_constraintdef(inhrelid), 'true'), ' OR '), c.name
      FROM unnest(plan.columns) c
      JOIN pg_partitioned_table ON (partrelid, partnatts, partattrs[0]) = (c.tbl, 1, c.num)
      JOIN pg_inherits ON inhparent = c.tbl
     WHERE plan.kind = 'snowflake' AND partstrat <> 'h' AND NOT c.is_inherited
     GROUP BY c.tbl, c.name
  LOOP
    BEGIN
      EXECUTE format('SELECT %s FROM %s.idgen_snowflake_min(now(), $1) sample (%I)',
                     bound.test, plan.home, bound.name) INTO fits USING plan.layout;
    EXCEPTION WHEN numeric_value_out_of_range THEN
      fits := false;
    END;
    IF NOT fits THEN
      RAISE check_violation USING
        MESSAGE = format('cannot adopt "%s": %s admits no snowflake', plan.tbl, bound.title),
        HINT = 'Make room for values from idgen_snowflake_min(now(), layout) up.';
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_room(idgen_catalog.adopt_plan) IS
  'refuses an adoption after which new snowflakes could not be stored';

CREATE FUNCTION idgen_catalog.adopt_block(code text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $body$
DECLARE
  tag text := '$$';
BEGIN
  WHILE strpos(code, tag) > 0 LOOP
    tag := '$_' || substr(tag, 2);
  END LOOP;
  RETURN format('DO %s %s %1$s;', tag, code);
END $body$;
COMMENT ON FUNCTION idgen_catalog.adopt_block(text) IS 'the DO statement that runs this code';

-- The rows may change before the statements run, so these read them again under the lock. Without
-- the move, the same code refuses bad values beforehand.
CREATE FUNCTION idgen_catalog.adopt_position(plan idgen_catalog.adopt_plan, moves boolean)
  RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  refusal text := format('cannot adopt "%s": column "%s" ', plan.tbl, plan.col);
  far text := 'RAISE numeric_value_out_of_range USING MESSAGE = %L || top,
        HINT = %L || %s || %L;';
  step bigint;
  ceiling numeric;
  guard text;
  move text;
BEGIN
  CASE plan.kind
  WHEN 'counter' THEN
    SELECT coalesce(seqincrement, 1), least(seqmax, 2::numeric ^ (8 * typlen - 1) - 1)
      INTO step, ceiling
      FROM unnest(plan.columns) c JOIN pg_type t ON t.oid = c.base
      LEFT JOIN pg_sequence ON seqrelid = c.seq WHERE c.is_key AND NOT c.is_inherited;
    guard := format($code$
  IF top > %s THEN
    RAISE sequence_generator_limit_exceeded USING MESSAGE = %L || top,
      HINT = 'Widen the column or its sequence, or choose another kind.';
  END IF;$code$, round(ceiling - step), refusal || 'has no room above ');
    -- Whole steps, since the values between them may be another node's.
    move := format($code$
  PERFORM setval(%L, (top - (top::numeric - last_value) %% %s)::bigint)
     FROM %1$s WHERE last_value <= top;$code$, plan.counter, step);

  WHEN 'snowflake' THEN
    -- A layout's position can only be read by drawing from it.
    guard := format($code$
  IF top >= %1$s.idgen_snowflake_min(now() + interval '1 day', %2$L) THEN
    IF %1$s.idgen_snowflake(%2$L) <= top THEN
      %3$s
    END IF;
  END IF;$code$, plan.home, plan.layout,
      format(far, refusal || 'is over a day ahead of the layout, at ',
             format('Choose another layout, or move this one for good with: '
                    'SELECT %s.idgen_snowflake_advance(', plan.home),
             'top', format(', %L);', plan.layout)));
    move := format($code$
  IF %1$s.idgen_snowflake(%2$L) <= top THEN
    PERFORM %1$s.idgen_snowflake_advance(top, %2$L);
  END IF;$code$, plan.home, plan.layout);

  WHEN 'high-low' THEN
    -- 36^6 values make a session. A node has 36^4 sessions, a standalone database 36^6.
    guard := format($code$
  IF top / 2176782336 >= 2176782335 OR EXISTS (SELECT FROM %3$s t WHERE t.%4$I < 0) THEN
    RAISE numeric_value_out_of_range USING MESSAGE = %5$L;
  ELSIF top >= 2176782336 AND NOT has_function_privilege(%6$L, 'EXECUTE') THEN
    RAISE insufficient_privilege USING MESSAGE = %7$L;
  ELSIF top / 2176782336 >= 1679616 / 2 THEN
    IF (top / 2176782336 >= 2176782336 / 2 OR %1$s.idgen_current_node() IS NOT NULL)
       AND %1$s.idgen_session(%1$s.idgen_next(%2$L)) <= top / 2176782336 THEN
      %8$s
    END IF;
  END IF;$code$, plan.home, plan.class, plan.tbl, plan.col,
      refusal || 'has a value that is negative, or too large for an id',
      plan.home || '.idgen_advance(bigint)',
      refusal || 'has values whose sessions only a role with EXECUTE on idgen_advance can pass',
      format(far, refusal || 'would use up over half of the sessions, at ',
             format('Choose another kind, or move for good with: SELECT %s.idgen_advance(', plan.home),
             'top / 2176782336 + 1', ');'));
    -- Session 0 is never given out, so most tables need no move, and no right to make one.
    move := format($code$
  IF top >= 2176782336 THEN
    PERFORM %s.idgen_advance(top / 2176782336 + 1);
  END IF;$code$, plan.home);
  END CASE;

  RETURN concat(
    format(E'DECLARE\n  top bigint := greatest(%s);\nBEGIN',
           array_to_string(format('(SELECT max(t.%I) FROM %s t)', plan.col, plan.tbl) || ARRAY(
             SELECT DISTINCT format('(SELECT last_value FROM %s WHERE is_called)', seq)
               FROM unnest(plan.columns) WHERE is_key AND seq IS NOT NULL ORDER BY 1), E',\n    ')),
    guard, CASE WHEN moves THEN move END, E'\nEND');
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_position(idgen_catalog.adopt_plan, boolean) IS
  'code that checks the old values, and moves the generator past them';

CREATE FUNCTION idgen_catalog.adopt_check_values(tbl regclass, block text) RETURNS void
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  -- Policies may hide rows or fail. The statements lift them, and check then.
  IF NOT row_security_active(tbl) THEN
    EXECUTE block;
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_values(regclass, text) IS
  'refuses an adoption whose old values the generator cannot pass';

CREATE FUNCTION idgen_catalog.adopt_access(rel regclass) RETURNS SETOF text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old record;
  -- Default privileges would give the new relation grants that the old one did not have.
  by_default oid[];
  resets_owner boolean;
BEGIN
  SELECT relowner, relnamespace, coalesce(relacl, own) AS acl, own,
         CASE relkind WHEN 'S' THEN 'S' ELSE 'r' END AS acl_kind,
         CASE relkind WHEN 'S' THEN 'SEQUENCE' WHEN 'v' THEN 'VIEW' ELSE 'MATERIALIZED VIEW' END AS noun
    INTO old
    FROM pg_class, acldefault(CASE relkind WHEN 'S' THEN 's' ELSE 'r' END::"char", relowner) own
   WHERE oid = rel;
  by_default := ARRAY(
    SELECT grantee FROM pg_default_acl LEFT JOIN aclexplode(defaclacl) ON true
     WHERE defaclobjtype::text = old.acl_kind AND defaclnamespace IN (0, old.relnamespace));
  resets_owner := by_default <> '{}' OR NOT old.acl @> old.own;

  RETURN NEXT format('ALTER %s %s OWNER TO %s;', old.noun, rel, old.relowner::regrole);
  IF resets_owner THEN
    RETURN QUERY
    SELECT format('REVOKE ALL ON %s FROM %s;', rel, string_agg(DISTINCT
                  CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END, ', '))
      FROM unnest(by_default || old.relowner) role;
  END IF;
  RETURN QUERY
  SELECT format('GRANT %s ON %s TO %s%s;', string_agg(DISTINCT privilege_type || columns, ', '), rel,
                CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
                CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END)
    FROM (SELECT '', old.acl
          UNION ALL SELECT format(' (%I)', attname), attacl FROM pg_attribute WHERE attrelid = rel
         ) list (columns, acl), aclexplode(acl)
   WHERE resets_owner OR grantee <> old.relowner OR columns <> ''
   GROUP BY grantee, is_grantable ORDER BY 1;
  RETURN QUERY
  SELECT format('COMMENT ON %s IS %L;',
                CASE objsubid WHEN 0 THEN format('%s %s', old.noun, rel)
                              ELSE format('COLUMN %s.%I', rel, coalesce(attname, '')) END, description)
    FROM pg_description LEFT JOIN pg_attribute ON (attrelid, attnum) = (objoid, objsubid)
   WHERE (classoid, objoid) = ('pg_class'::regclass, rel) ORDER BY objsubid;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_access(regclass) IS
  'the statements that give a new view or sequence the owner, grants and comments of this one';

-- A default runs as the role that inserts, also through a view or a rule.
CREATE FUNCTION idgen_catalog.adopt_inserters(columns idgen_catalog.adopt_column[]) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (
    WITH RECURSIVE entrance (rel, privilege) AS (
      SELECT tbl::oid, 'INSERT' FROM unnest(columns) WHERE is_key
      UNION
      SELECT ev_class, CASE ev_type WHEN '1' THEN privilege WHEN '2' THEN 'UPDATE'
                                    WHEN '3' THEN 'INSERT' ELSE 'DELETE' END
        FROM entrance
        JOIN pg_depend ON (refclassid, refobjid) = ('pg_class'::regclass, rel)
        JOIN pg_rewrite r ON (classid, objid) = (r.tableoid, r.oid) AND ev_class <> rel
       WHERE ev_type <> '1' OR pg_relation_is_updatable(ev_class, false) <> 0
    )
    SELECT string_agg(DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, ', ')
      FROM entrance JOIN pg_class c ON c.oid = rel,
           LATERAL (SELECT coalesce(relacl, acldefault('r', relowner))
                    UNION ALL SELECT attacl FROM pg_attribute WHERE attrelid = rel AND NOT attisdropped
                   ) list (acl), aclexplode(acl)
     WHERE privilege_type = privilege);
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_inserters(idgen_catalog.adopt_column[]) IS
  'the roles that can make the key''s default run, as a list for GRANT';

CREATE FUNCTION idgen_catalog.adopt_sequence_name(tbl regclass, col name) RETURNS name
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  schema oid;
  stem text;
  suffix text := '_seq';
  tries integer := 0;
BEGIN
  SELECT relnamespace, relname || '_' || col INTO schema, stem FROM pg_class WHERE oid = tbl;
  LOOP
    IF (stem || suffix)::name::text <> stem || suffix THEN
      stem := left(stem, -1);
    ELSIF EXISTS (SELECT FROM pg_class WHERE relnamespace = schema AND relname = stem || suffix)
       OR EXISTS (SELECT FROM pg_type WHERE typnamespace = schema AND typname = stem || suffix) THEN
      tries := tries + 1;
      suffix := '_seq' || tries;
    ELSE
      RETURN stem || suffix;
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_sequence_name(regclass, name) IS
  'a name for a column''s sequence that is free in the table''s schema';

CREATE FUNCTION idgen_catalog.adopt_counter_steps(
    plan idgen_catalog.adopt_plan, free_name name, old_access text[], inserters text)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key record;
  statements text[];
  notes text[];
BEGIN
  SELECT c.*, s.*, t.relowner::regrole AS owner, q.relpersistence,
         q.relnamespace::regnamespace AS schema
    INTO key
    FROM unnest(plan.columns) c JOIN pg_class t ON t.oid = c.tbl
    LEFT JOIN pg_sequence s ON seqrelid = c.seq LEFT JOIN pg_class q ON q.oid = c.seq
   WHERE c.is_key AND NOT c.is_inherited;

  IF key.is_identity THEN
    notes := '{"An identity takes its sequence with it, so a copy takes over the name."}';
    statements := ARRAY[
      format('ALTER SEQUENCE %s RENAME TO %I;', key.seq, free_name),
      format('CREATE SEQUENCE %s AS %s INCREMENT %s MINVALUE %s MAXVALUE %s START %s CACHE %s;',
             key.seq, key.seqtypid::regtype, key.seqincrement, key.seqmin, key.seqmax, key.seqstart,
             key.seqcache),
      format('SELECT setval(%L, last_value, is_called) FROM %s.%I;', key.seq, key.schema, free_name)
    ] || old_access;
  ELSIF key.seq IS NULL THEN
    statements := ARRAY[format('CREATE SEQUENCE %s AS %s;', plan.counter, key.base),
                        format('ALTER SEQUENCE %s OWNER TO %s;', plan.counter, key.owner)];
  ELSE
    notes := 'This locks the sequence, so that nobody draws while it moves.'::text || ARRAY(
      SELECT format('Adopt %s.%I too: it shares the sequence, and nextval slows idgen_incr down.',
                    adrelid::regclass, attname)
        FROM pg_depend JOIN pg_attrdef d ON (classid, objid) = (d.tableoid, d.oid)
        JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
       WHERE (refclassid, refobjid) = ('pg_class'::regclass, key.seq) AND attinhcount = 0
         AND (adrelid, adnum) <> (key.tbl, key.num) AND pg_get_expr(adbin, adrelid) ~ '\mnextval\('
       ORDER BY 1);
    statements := ARRAY[format('ALTER SEQUENCE %s %s;', key.seq,
                               CASE key.relpersistence WHEN 'u' THEN 'SET LOGGED' ELSE 'NO CYCLE' END)];
  END IF;
  RETURN QUERY SELECT 'sequence', CASE n WHEN 1 THEN notes END, statement
                 FROM unnest(statements) WITH ORDINALITY s (statement, n);

  IF key.is_identity OR key.seq IS NULL THEN
    RETURN QUERY SELECT 'default', NULL::text[],
      format('ALTER SEQUENCE %s OWNED BY %s.%I;', plan.counter, key.tbl, key.name);
  END IF;
  -- nextval takes the same grants as idgen_incr, so a serial column gives nobody more.
  IF EXISTS (SELECT FROM unnest(plan.columns)
              WHERE is_key AND (is_identity OR seq IS NULL OR seq <> key.seq)) THEN
    RETURN QUERY SELECT 'default', '{"Whoever inserts needs the sequence."}'::text[],
      format('GRANT USAGE ON SEQUENCE %s TO %s;', plan.counter, inserters) WHERE inserters <> '';
  ELSIF NOT has_sequence_privilege(key.owner::oid, key.seq, 'USAGE, UPDATE') THEN
    RETURN QUERY SELECT 'default', '{"A table is checked and caught up as its owner."}'::text[],
      format('GRANT USAGE ON SEQUENCE %s TO %s;', key.seq, key.owner);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_counter_steps(idgen_catalog.adopt_plan, name, text[], text) IS
  'the steps that give a key a sequence for idgen_incr';

CREATE FUNCTION idgen_catalog.adopt_view_steps(view regclass, access text[])
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old record;
BEGIN
  SELECT CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'MATERIALIZED VIEW' END AS noun,
         relkind = 'm' AS is_stored, relispopulated,
         (SELECT ' USING ' || quote_ident(amname) FROM pg_am WHERE oid = relam) AS method,
         (SELECT ' WITH (' || string_agg(format('%I = %L', option_name, option_value), ', ') || ')'
            FROM pg_options_to_table(reloptions)) AS options,
         (SELECT ' TABLESPACE ' || quote_ident(spcname) FROM pg_tablespace
           WHERE oid = reltablespace) AS place
    INTO old FROM pg_class WHERE oid = view;
  RETURN QUERY VALUES
    ('drop views', NULL::text[], format('DROP %s %s;', old.noun, view)),
    ('views', NULL, format(E'CREATE %s %s%s%s%s AS\n%s%s;', old.noun, view, old.method, old.options,
                           old.place, rtrim(pg_get_viewdef(view), ';'),
                           CASE WHEN old.is_stored THEN ' WITH NO DATA' END));
  RETURN QUERY SELECT 'views', NULL::text[], unnest(access);
  -- Late, so that it runs as the view's owner and under the policies.
  RETURN QUERY SELECT 'refresh', ARRAY[format('Rewrites %s, from the rows of today.', view)],
                      format('REFRESH MATERIALIZED VIEW %s;', view)
                WHERE old.is_stored AND old.relispopulated;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_view_steps(regclass, text[]) IS
  'the steps that drop a view and make it again';

CREATE FUNCTION idgen_catalog.adopt_part_steps(catalog regclass, id oid, host regclass)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  title text;
  removal text;
  creation text;
  -- What follows once all parts exist, such as the triggers that partitions get from their parent.
  setting text;
  firing constant jsonb := '{"D": "DISABLE", "R": "ENABLE REPLICA", "A": "ENABLE ALWAYS"}';
BEGIN
  CASE catalog
  WHEN 'pg_constraint'::regclass THEN
    SELECT format('CONSTRAINT %I ON %s', conname, host),
           format('ALTER TABLE %s DROP CONSTRAINT %I;', host, conname),
           format('ALTER TABLE %s ADD CONSTRAINT %I %s;', host, conname, pg_get_constraintdef(id))
      INTO title, removal, creation FROM pg_constraint WHERE oid = id;
  WHEN 'pg_trigger'::regclass THEN
    SELECT format('TRIGGER %I ON %s', tgname, host),
           CASE tgparentid WHEN 0 THEN format('DROP TRIGGER %I ON %s;', tgname, host) END,
           CASE tgparentid WHEN 0 THEN pg_get_triggerdef(id) || ';' END,
           format('ALTER TABLE ONLY %s ', host) || (firing ->> tgenabled::text)
             || format(' TRIGGER %I;', tgname)
      INTO title, removal, creation, setting FROM pg_trigger WHERE oid = id;
  WHEN 'pg_rewrite'::regclass THEN
    SELECT format('RULE %I ON %s', rulename, host), format('DROP RULE %I ON %s;', rulename, host),
           pg_get_ruledef(id),
           format('ALTER TABLE %s ', host) || (firing ->> ev_enabled::text)
             || format(' RULE %I;', rulename)
      INTO title, removal, creation, setting FROM pg_rewrite WHERE oid = id;
  WHEN 'pg_policy'::regclass THEN
    SELECT format('POLICY %I ON %s', polname, host), format('DROP POLICY %I ON %s;', polname, host),
           format('CREATE POLICY %I ON %s AS %s FOR %s TO %s%s%s;', polname, host,
                  CASE WHEN polpermissive THEN 'PERMISSIVE' ELSE 'RESTRICTIVE' END,
                  CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE'
                              WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
                  (SELECT string_agg(CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END, ', ')
                     FROM unnest(polroles) role),
                  ' USING (' || pg_get_expr(polqual, host) || ')',
                  ' WITH CHECK (' || pg_get_expr(polwithcheck, host) || ')')
      INTO title, removal, creation FROM pg_policy WHERE oid = id;
  WHEN 'pg_attrdef'::regclass THEN
    SELECT format('ALTER VIEW %s ALTER %I SET DEFAULT %s;', host, attname, pg_get_expr(adbin, host))
      INTO creation
      FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum) WHERE oid = id;
  WHEN 'pg_class'::regclass THEN
    SELECT format('INDEX %s', id::regclass), pg_get_indexdef(id) || ';',
           (SELECT format('ALTER INDEX %s SET TABLESPACE %I;', id::regclass, spcname)
              FROM pg_tablespace WHERE oid = reltablespace)
      INTO title, creation, setting FROM pg_class WHERE oid = id;
  END CASE;

  RETURN QUERY
  SELECT phase, NULL::text[], statement
    FROM (VALUES ('drop parts', removal), ('parts', creation), ('settings', setting))
           s (phase, statement)
   WHERE statement IS NOT NULL
  UNION ALL
  SELECT 'settings', NULL, format('COMMENT ON %s IS %L;', title, description)
    FROM pg_description WHERE (classoid, objoid) = (catalog, id);
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_part_steps(regclass, oid, regclass) IS
  'the steps that drop a foreign key, trigger, rule, policy, default or index and make it again';

CREATE FUNCTION idgen_catalog.adopt_frame_steps(plan idgen_catalog.adopt_plan)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tables regclass[] := ARRAY(
    SELECT tbl FROM unnest(plan.columns) WHERE (is_key OR changes_type) AND NOT is_inherited
    UNION SELECT host FROM unnest(plan.dependents) WHERE catalog = 'pg_constraint'::regclass);
BEGIN
  RETURN QUERY VALUES
    ('lock', ARRAY[
       format('Moves %s.%I to kind %s. Run all of this in one transaction.',
              plan.tbl, plan.col, plan.kind),
       'lastval() and currval() will not see the new ids, and may return another table''s. '
       'Use RETURNING.'
     ] || ARRAY(SELECT 'No table is rewritten.' FROM unnest(plan.columns)
                 HAVING NOT bool_or(changes_type)),
     (SELECT format('LOCK TABLE %s;', string_agg(t::text, ', ' ORDER BY t <> plan.tbl, t::text))
        FROM unnest(tables) t)),
    -- An older snapshot would miss the rows that were written while the lock was awaited.
    ('lock', NULL, $code$DO $do$ BEGIN
  PERFORM pg_catalog.set_config('adopting.path', pg_catalog.current_setting('search_path'), true);
  SET LOCAL search_path = pg_catalog, pg_temp;
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    RAISE invalid_transaction_state USING MESSAGE = 'adopting needs isolation level READ COMMITTED';
  END IF;
END $do$;$code$),
    ('end', NULL, $code$DO $do$ BEGIN
  PERFORM set_config('search_path', current_setting('adopting.path'), true);
END $do$;$code$);
  RETURN QUERY
  SELECT 'type', '{"Views and constraints must find the operators of the type."}'::text[],
         format('SET LOCAL search_path = pg_catalog, %s, pg_temp;', plan.home)
   WHERE plan.kind = 'high-low';

  -- The highest value and the foreign keys must see every row.
  RETURN QUERY
  SELECT phase, NULL::text[], format('ALTER TABLE %s %s ROW LEVEL SECURITY;', c.oid::regclass, verb)
    FROM pg_class c, (VALUES ('lock', 'NO FORCE'), ('settings', 'FORCE')) s (phase, verb)
   WHERE relforcerowsecurity
     AND c.oid = ANY (tables || ARRAY(SELECT tbl FROM unnest(plan.columns) WHERE changes_type))
   ORDER BY 3;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_frame_steps(idgen_catalog.adopt_plan) IS
  'the steps that lock the tables and set the scene, and those that put it back';

CREATE FUNCTION idgen_catalog.adopt_column_steps(plan idgen_catalog.adopt_plan)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  to_ids boolean := plan.kind = 'high-low';
  -- A pattern for format(), which takes the integer, the schema and the class.
  conversion text := '%2$s.idgen_make(%1$s::bigint / 2176782336, %1$s::bigint %% 2176782336, %3$L)';
BEGIN
  RETURN QUERY
  SELECT 'old default',
         CASE attidentity WHEN 'a' THEN '{"An INSERT may then give a value of its own."}'::text[] END,
         format('ALTER TABLE %s ALTER %I DROP IDENTITY;', tbl, name)
    FROM unnest(plan.columns) JOIN pg_attribute ON (attrelid, attnum) = (tbl, num)
   WHERE is_key AND is_identity;
  RETURN QUERY
  SELECT 'old default', NULL::text[],
         format('ALTER TABLE %s%s ALTER %I DROP DEFAULT;',
                CASE WHEN NOT is_key THEN 'ONLY ' END, tbl, name)
    FROM unnest(plan.columns)
   WHERE to_ids AND CASE WHEN is_key THEN NOT is_inherited ELSE old_default IS NOT NULL END;

  -- One statement for a table's columns rewrites it once, and keeps a CHECK between them valid.
  RETURN QUERY
  SELECT 'type',
         format('Rewrites %s%s.', c.tbl,
                CASE WHEN t.relhassubclass THEN ' and the tables under it' END) || ARRAY(
           SELECT DISTINCT format('Publication %I sends it: change the type on its subscribers too.',
                                  pubname)
             FROM pg_publication_tables
            WHERE format('%I.%I', schemaname, tablename) IN (
                    SELECT c.tbl::text UNION SELECT relid::text FROM pg_partition_tree(c.tbl))),
         format('ALTER TABLE %s %s;', c.tbl, string_agg(
           format('ALTER %I TYPE %s', c.name, plan.new_type) || CASE WHEN to_ids
             THEN E'\n  USING ' || format(conversion, quote_ident(c.name), plan.home, plan.class)
             ELSE '' END, E',\n  ' ORDER BY c.num))
    FROM unnest(plan.columns) c JOIN pg_class t ON t.oid = c.tbl
   WHERE c.changes_type AND NOT c.is_inherited GROUP BY c.tbl, t.relhassubclass ORDER BY c.tbl::text;

  RETURN QUERY
  SELECT 'default', ARRAY(
           SELECT DISTINCT CASE
                    WHEN seq IS NULL THEN format('Replaces the default %s.', old_default)
                    ELSE format('Sequence %s stays. Drop it if nothing else uses it.', seq) END
             FROM unnest(plan.columns)
            WHERE is_key AND old_default IS NOT NULL
              AND (seq IS NULL OR plan.kind <> 'counter' OR seq::text <> plan.counter) ORDER BY 1),
         format('ALTER TABLE %s ALTER %I SET DEFAULT %s.%s;', plan.tbl, plan.col, plan.home,
                CASE plan.kind WHEN 'counter' THEN format('idgen_incr(%L::regclass)', plan.counter)
                               WHEN 'snowflake' THEN format('idgen_snowflake(%L)', plan.layout)
                               ELSE format('idgen_next(%L)', plan.class) END);
  RETURN QUERY
  SELECT 'default', NULL::text[], format('ALTER TABLE ONLY %s ALTER %I SET DEFAULT %s;', tbl, name,
                                         format(conversion, old_default, plan.home, plan.class))
    FROM unnest(plan.columns) WHERE to_ids AND NOT is_key AND old_default IS NOT NULL;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_column_steps(idgen_catalog.adopt_plan) IS
  'the steps that change the types and defaults of the columns';

CREATE FUNCTION idgen_catalog.adopt_make_plan(
    home regnamespace, tbl regclass, kind text, class text, layout text, key name)
  RETURNS idgen_catalog.adopt_plan
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT home::text, kind, class, layout,
         CASE kind WHEN 'snowflake' THEN 'bigint' WHEN 'high-low' THEN home::text || '.idgen' END,
         coalesce((SELECT c.seq::text FROM unnest(found.columns) c
                    WHERE c.is_key AND NOT c.is_inherited),
                  (SELECT format('%s.%I', t.relnamespace::regnamespace,
                                 idgen_catalog.adopt_sequence_name(tbl, key))
                     FROM pg_class t WHERE t.oid = tbl)),
         tbl, key, found.columns, ARRAY(SELECT idgen_catalog.adopt_dependents(found.columns))
    FROM (SELECT array_agg(c) FROM idgen_catalog.adopt_columns(tbl, key, kind) c) found (columns);
END;
COMMENT ON FUNCTION idgen_catalog.adopt_make_plan(regnamespace, regclass, text, text, text, name) IS
  'what an adoption touches';

CREATE FUNCTION idgen_catalog.adopt_statements(plan idgen_catalog.adopt_plan) RETURNS SETOF text
  LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.adopt_check_rights(plan);
  SELECT idgen_catalog.adopt_check_objects(plan);
  SELECT idgen_catalog.adopt_check_types(plan);
  SELECT idgen_catalog.adopt_check_room(plan);
  SELECT idgen_catalog.adopt_check_values(
    (plan).tbl, idgen_catalog.adopt_block(idgen_catalog.adopt_position(plan, false)));

  -- A comment shares a row with its statement, since some drivers refuse an empty one.
  SELECT concat((SELECT string_agg('-- ' || translate(note, E'\n\r', '  ') || E'\n', '')
                   FROM unnest(step.notes) note), step.statement)
    FROM (
      SELECT s.phase, s.notes, s.statement, 0, '', s.ordinality
        FROM idgen_catalog.adopt_frame_steps(plan) WITH ORDINALITY s
      UNION ALL
      SELECT 'position', '{"New ids start above every old one."}',
             idgen_catalog.adopt_block(idgen_catalog.adopt_position(plan, true)), 1, '', 1
      UNION ALL
      SELECT s.phase, s.notes, s.statement, 1, '', s.ordinality
        FROM idgen_catalog.adopt_column_steps(plan) WITH ORDINALITY s
      UNION ALL
      SELECT s.phase, s.notes, s.statement, 2, '', s.ordinality
        FROM unnest((plan).columns) c,
             idgen_catalog.adopt_counter_steps(
               plan, idgen_catalog.adopt_sequence_name(c.tbl, c.name),
               ARRAY(SELECT idgen_catalog.adopt_access(c.seq) WHERE c.is_identity),
               idgen_catalog.adopt_inserters((plan).columns)) WITH ORDINALITY s
       WHERE (plan).kind = 'counter' AND c.is_key AND NOT c.is_inherited
      UNION ALL
      SELECT s.phase, s.notes, s.statement,
             CASE s.phase WHEN 'drop views' THEN -d.depth ELSE d.depth END, d.host::text, s.ordinality
        FROM unnest((plan).dependents) d,
             idgen_catalog.adopt_view_steps(d.host, ARRAY(SELECT idgen_catalog.adopt_access(d.host)))
               WITH ORDINALITY s
       WHERE d.depth IS NOT NULL
      UNION ALL
      SELECT s.phase, s.notes, s.statement, 0, s.statement, 1
        FROM unnest((plan).dependents) d, idgen_catalog.adopt_part_steps(d.catalog, d.id, d.host) s
       WHERE d.depth IS NULL
    ) step (phase, notes, statement, rank, object, n)
   ORDER BY array_position(ARRAY['lock', 'sequence', 'position', 'drop parts', 'drop views',
                                 'old default', 'type', 'default', 'views', 'parts', 'settings',
                                 'refresh', 'end'], step.phase),
            step.rank, step.object COLLATE "C", step.n;
END;
COMMENT ON FUNCTION idgen_catalog.adopt_statements(idgen_catalog.adopt_plan) IS
  'refuses an adoption, or puts its steps in order';

-- The settings make the constants in a view's text read back the same in any session.
CREATE FUNCTION @extschema@.idgen_adopt_ddl(
    tbl regclass,
    kind text DEFAULT 'counter',
    class text DEFAULT NULL,
    layout text DEFAULT 'twitter',
    col name DEFAULT NULL) RETURNS SETOF text
  LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
  SET DateStyle = 'ISO' SET IntervalStyle = 'postgres' SET extra_float_digits = 3
  SET quote_all_identifiers = off SET standard_conforming_strings = on
BEGIN ATOMIC
  SELECT idgen_catalog.adopt_check_call(idgen_catalog.home(), tbl, kind, class, layout);
  SELECT idgen_catalog.adopt_statements(idgen_catalog.adopt_make_plan(
    idgen_catalog.home(), tbl, kind, class, layout, idgen_catalog.adopt_key(tbl, col)));
END;
COMMENT ON FUNCTION @extschema@.idgen_adopt_ddl(regclass, text, text, text, name) IS
  'the statements that move an integer key to a counter, snowflakes or high-low ids';

CREATE FUNCTION @extschema@.idgen_catch_up(tbl regclass DEFAULT NULL)
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp SET cursor_tuple_fraction = 1 SET jit = off;
COMMENT ON FUNCTION @extschema@.idgen_catch_up(regclass) IS
  'moves generators past this node''s ids in one table or in all, and returns what it moved';
REVOKE ALL ON FUNCTION @extschema@.idgen_catch_up(regclass) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_catch_up(regclass)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_catch_up_plan(tbl regclass DEFAULT NULL)
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp SET cursor_tuple_fraction = 1 SET jit = off;
COMMENT ON FUNCTION @extschema@.idgen_catch_up_plan(regclass) IS
  'the rows and warnings that idgen_catch_up would give; moves nothing';
REVOKE ALL ON FUNCTION @extschema@.idgen_catch_up_plan(regclass) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_catch_up_plan(regclass)
  TO pg_database_owner WITH GRANT OPTION;

-- Anyone may execute this but only the owner can name it, so SELECT on the view is enough.
CREATE FUNCTION idgen_catalog.generators()
  RETURNS TABLE (kind text, generator text, "position" bigint, maximum bigint,
                 used_fraction double precision, block_size bigint, refills bigint, waits bigint)
  AS 'MODULE_PATHNAME', 'idgen_list_generators' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp SET jit = off;
COMMENT ON FUNCTION idgen_catalog.generators() IS 'the rows of idgen_status';

CREATE VIEW @extschema@.idgen_status AS SELECT * FROM idgen_catalog.generators();
COMMENT ON VIEW @extschema@.idgen_status IS
  'how far each generator has come that is in use or named in a default';
GRANT SELECT ON @extschema@.idgen_status TO pg_database_owner WITH GRANT OPTION;
GRANT SELECT ON @extschema@.idgen_status TO pg_monitor;

-- This runs as a superuser, so it calls nothing in the extension's schema, which its owner may swap.
CREATE FUNCTION idgen_catalog.check_setup(
    copied_from integer, numbered boolean, citus_worker boolean, numbering text)
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
WITH RECURSIVE home AS (
  SELECT extnamespace AS oid FROM pg_extension WHERE extname = 'idgen'
), id_type (oid) AS (
  SELECT t.oid FROM pg_type t JOIN home ON t.typnamespace = home.oid WHERE t.typname = 'idgen'
  UNION SELECT t.oid FROM pg_type t JOIN id_type i ON i.oid IN (t.typbasetype, t.typelem)
), shard (parent, oid) AS (
  SELECT partrelid, partrelid FROM pg_partitioned_table JOIN pg_opclass c ON c.oid = partclass[0]
   WHERE opcnamespace IN (TABLE home) AND opcname ~ '^idgen_.*modulo_ops$'
  UNION SELECT parent, inhrelid FROM shard JOIN pg_inherits ON inhparent = shard.oid
), reason (text) AS (
  SELECT 'subscriptions' FROM pg_subscription s JOIN pg_database d ON d.oid = s.subdbid
   WHERE d.datname = current_database()
  UNION SELECT 'foreign shards' FROM shard JOIN pg_foreign_table ON ftrelid = shard.oid
  UNION SELECT 'Citus' FROM pg_extension WHERE extname = 'citus'
), server AS (
  SELECT s.srvname, (SELECT option_value FROM pg_options_to_table(s.srvoptions)
                      WHERE option_name = 'extensions') AS extensions
    FROM pg_foreign_server s
    JOIN pg_foreign_data_wrapper w ON w.oid = s.srvfdw
    JOIN pg_proc p ON p.oid = w.fdwhandler AND p.proname = 'postgres_fdw_handler'
   WHERE s.oid IN (SELECT ftserver FROM pg_foreign_table
                    WHERE ftrelid IN (SELECT oid FROM shard) OR ftrelid IN (
                      SELECT attrelid FROM pg_attribute WHERE atttypid IN (TABLE id_type)))
), scan AS (
  SELECT parent, count(DISTINCT shard.oid) + count(indexrelid) AS locks
    FROM shard LEFT JOIN pg_index ON indrelid = shard.oid GROUP BY parent
), lock_need AS (
  -- One transaction over all sharded tables, while a quarter of the connections scan the largest.
  SELECT (array_agg(parent ORDER BY locks DESC))[1] AS largest, max(locks) AS locks,
         ceil(sum(locks) / current_setting('max_connections')::integer + max(locks) / 4.0) AS setting
    FROM scan
)
SELECT 'error', quote_ident(current_database()),
       format('the database is a copy of node %s and awaits its node number', copied_from),
       format('%s; keep %s only if this database replaces that node', numbering, copied_from)
 WHERE copied_from IS NOT NULL
UNION ALL
SELECT CASE WHEN citus_worker THEN 'error' ELSE 'warning' END, quote_ident(current_database()),
       format('the database has %s but no node number', string_agg(text, ' and ' ORDER BY text)),
       numbering
  FROM reason HAVING count(*) > 0 AND NOT numbered AND copied_from IS NULL
UNION ALL
SELECT 'warning', quote_ident(srvname),
       'the foreign server lacks extensions ''idgen'', so conditions on ids are not sent to it',
       format('ALTER SERVER %I OPTIONS (%s extensions %L);', srvname,
              CASE WHEN extensions IS NULL THEN 'ADD' ELSE 'SET' END,
              concat_ws(', ', nullif(trim(extensions), ''), 'idgen'))
  FROM server WHERE coalesce(extensions, '') !~* '(^|,)\s*"?idgen"?\s*(,|$)'
UNION ALL
SELECT 'warning', 'max_locks_per_transaction',
       format('max_locks_per_transaction is too low for the shards: a scan of %s takes %s locks',
              largest::regclass, locks),
       format('ALTER SYSTEM SET max_locks_per_transaction = %s; -- then restart the server',
              ceil(setting / 64) * 64)
  FROM lock_need WHERE setting > current_setting('max_locks_per_transaction')::integer
$$;
COMMENT ON FUNCTION idgen_catalog.check_setup(integer, boolean, boolean, text) IS
  'the findings of idgen_check about the node number, foreign servers and locks';
REVOKE ALL ON FUNCTION idgen_catalog.check_setup(integer, boolean, boolean, text) FROM PUBLIC;

CREATE FUNCTION @extschema@.idgen_check()
  RETURNS TABLE (severity text, object text, problem text, fix text)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp SET cursor_tuple_fraction = 1 SET jit = off;
COMMENT ON FUNCTION @extschema@.idgen_check() IS 'what is wrong or soon will be, with a fix for each';
REVOKE ALL ON FUNCTION @extschema@.idgen_check() FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_check() TO pg_database_owner WITH GRANT OPTION;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_check() TO pg_monitor;

-- This runs as a superuser, like check_setup.
CREATE FUNCTION idgen_catalog.check_schema()
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
WITH RECURSIVE home AS (
  SELECT extnamespace AS oid FROM pg_extension WHERE extname = 'idgen'
), mask AS (
  SELECT oid FROM pg_proc WHERE pronamespace IN (TABLE home) AND proname ~ '^idgen_(un)?mask'
), masking_check AS (
  SELECT c.oid, c.conname, c.conrelid <> 0 AS of_table,
         coalesce(nullif(c.conrelid, 0)::regclass::text, c.contypid::regtype::text) AS owner
    FROM pg_constraint c
   WHERE c.contype = 'c' AND c.convalidated AND c.coninhcount = 0 AND c.oid IN (
     SELECT objid FROM pg_depend WHERE classid = 'pg_constraint'::regclass
        AND refclassid = 'pg_proc'::regclass AND refobjid IN (TABLE mask))
), base_type (oid, base, modifier) AS (
  SELECT oid, oid, -1 FROM pg_type
   WHERE typname = 'idgen' AND typnamespace IN (TABLE home)
      OR oid IN ('smallint'::regtype, 'integer'::regtype)
  UNION ALL
  SELECT t.oid, b.base, greatest(t.typtypmod, b.modifier)
    FROM pg_type t JOIN base_type b ON b.oid = t.typbasetype
), reference AS (
  SELECT c.conrelid AS tbl, k.col, c.confrelid AS key_tbl, k.key_col,
         a.attname, a.atttypid, a.atttypmod, a.attcollation
    FROM pg_constraint c, unnest(c.conkey, c.confkey) k (col, key_col), pg_attribute a
   WHERE c.contype = 'f' AND c.conparentid = 0 AND (a.attrelid, a.attnum) = (c.conrelid, k.col)
), snowflake_column (tbl, col) AS (
  SELECT a.attrelid, a.attnum FROM pg_proc p
    JOIN pg_depend d ON (d.refclassid, d.refobjid) = ('pg_proc'::regclass, p.oid)
    LEFT JOIN pg_attrdef def ON (d.classid, d.objid) = ('pg_attrdef'::regclass, def.oid)
    JOIN LATERAL (
      SELECT attrelid, attnum, atttypid FROM pg_attribute
       WHERE (attrelid, attnum) = (def.adrelid, def.adnum)
      UNION ALL
      SELECT attrelid, attnum, atttypid FROM pg_attribute
       WHERE d.classid = 'pg_type'::regclass AND atttypid = d.objid
    ) a ON a.atttypid NOT IN (SELECT oid FROM base_type)
   WHERE p.pronamespace IN (TABLE home) AND p.proname = 'idgen_snowflake'
  UNION
  SELECT r.tbl, r.col FROM reference r JOIN snowflake_column s ON (s.tbl, s.col) = (r.key_tbl, r.key_col)
)
SELECT 'error', format('%s.%I', r.tbl::regclass, r.attname),
       format('the column has type %s, but references a key of type %s',
              format_type(b.base, own), format_type(b.base, theirs)),
       format('ALTER TABLE %s ALTER COLUMN %I TYPE %s; -- or reference another table',
              r.tbl::regclass, r.attname, format_type(b.base, theirs))
  FROM reference r
  JOIN pg_attribute k ON (k.attrelid, k.attnum) = (r.key_tbl, r.key_col)
  JOIN base_type b ON b.oid = r.atttypid
  JOIN base_type kb ON kb.oid = k.atttypid,
       LATERAL (SELECT greatest(r.atttypmod, b.modifier) AS own,
                       greatest(k.atttypmod, kb.modifier) AS theirs) class
 WHERE own >= 0 AND theirs >= 0 AND own <> theirs
UNION ALL
SELECT 'warning', format('%s.%I', r.tbl::regclass, r.attname),
       'the string column references an idgen key, whose rows PostgreSQL then cannot delete',
       format('ALTER TABLE %s ALTER COLUMN %I TYPE %s;', r.tbl::regclass, r.attname, kb.base::regtype)
  FROM reference r
  JOIN pg_attribute k ON (k.attrelid, k.attnum) = (r.key_tbl, r.key_col)
  JOIN base_type kb ON kb.oid = k.atttypid
 WHERE r.attcollation <> 0
UNION ALL
SELECT DISTINCT 'error', format('%s.%I', r.tbl::regclass, r.attname),
       'the column is too narrow for the snowflakes that it references',
       format('ALTER TABLE %s ALTER COLUMN %I TYPE bigint;', r.tbl::regclass, r.attname)
  FROM reference r JOIN snowflake_column s USING (tbl, col) JOIN base_type b ON b.oid = r.atttypid
 WHERE b.base IN ('smallint'::regtype, 'integer'::regtype)
UNION ALL
SELECT 'error', t.tgrelid::regclass::text,
       format('idgen''s trigger %I does not always fire, so a restore or a subscription is unsafe',
              t.tgname),
       format('ALTER TABLE %s ENABLE ALWAYS TRIGGER %I; -- as a superuser', t.tgrelid::regclass, t.tgname)
  FROM pg_trigger t JOIN pg_proc p ON p.oid = t.tgfoid
 WHERE p.pronamespace = 'idgen_catalog'::regnamespace AND t.tgenabled <> 'A'
UNION ALL
SELECT 'error', evtname, 'idgen''s event trigger does not always fire, so a restore is unsafe',
       'ALTER EVENT TRIGGER idgen_keep_triggers ENABLE ALWAYS; -- as a superuser'
  FROM pg_event_trigger WHERE evtname = 'idgen_keep_triggers' AND evtenabled <> 'A'
UNION ALL
SELECT 'warning', 'idgen_ops', 'the GiST operator class came from a server without WITHOUT OVERLAPS',
       format('ALTER OPERATOR FAMILY %s.idgen_ops USING gist ADD FUNCTION 12 ("any", "any") '
              'pg_catalog.gist_translate_cmptype_common(integer); -- as a superuser',
              f.opfnamespace::regnamespace)
  FROM pg_opfamily f JOIN pg_am m ON m.oid = f.opfmethod AND m.amname = 'gist'
 WHERE f.opfnamespace IN (TABLE home) AND f.opfname = 'idgen_ops'
   AND to_regproc('gist_translate_cmptype_common') IS NOT NULL
   AND NOT EXISTS (SELECT FROM pg_amproc WHERE amprocfamily = f.oid AND amprocnum = 12)
UNION ALL
-- pg_dump adds a constraint that is NOT VALID after all data.
SELECT 'warning', owner,
       format('constraint %I calls a mask, and a restore may load rows before the key', conname),
       format(CASE WHEN of_table
                THEN 'ALTER TABLE %1$s DROP CONSTRAINT %2$I, ADD CONSTRAINT %2$I %3$s NOT VALID;'
                ELSE 'ALTER DOMAIN %1$s DROP CONSTRAINT %2$I; '
                     'ALTER DOMAIN %1$s ADD CONSTRAINT %2$I %3$s NOT VALID;' END,
              owner, conname, pg_get_constraintdef(oid))
  FROM masking_check
UNION ALL
SELECT 'error', name, 'the key is stored with different secrets',
       '-- Copy the right secret from idgen_catalog.key, then drop the key and create it with that.'
  FROM idgen_catalog.key GROUP BY name HAVING count(DISTINCT secret) > 1
$$;
COMMENT ON FUNCTION idgen_catalog.check_schema() IS
  'the findings of idgen_check about tables, constraints and keys';
REVOKE ALL ON FUNCTION idgen_catalog.check_schema() FROM PUBLIC;

-- pg_restore --disable-triggers switches off the triggers of the dumped tables, and leaves them off
-- for subscriptions. Rows must be merged and announced all the same.
CREATE FUNCTION idgen_catalog.keep_triggers() RETURNS event_trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  statement text;
BEGIN
  -- Nobody else can have altered those tables.
  IF current_setting('is_superuser') <> 'on' THEN
    RETURN;
  END IF;
  FOR statement IN
    SELECT format('ALTER TABLE %s %s', c.oid::regclass,
                  string_agg(format('ENABLE ALWAYS TRIGGER %I', t.tgname), ', '))
      FROM pg_extension e
      JOIN pg_class c ON c.oid = ANY (e.extconfig)
      JOIN pg_trigger t ON t.tgrelid = c.oid AND t.tgenabled <> 'A'
      JOIN pg_proc p ON p.oid = t.tgfoid AND p.pronamespace = c.relnamespace
     WHERE e.extname = 'idgen' GROUP BY c.oid
  LOOP
    EXECUTE statement;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.keep_triggers() IS 'switches idgen''s own triggers on again';
CREATE EVENT TRIGGER idgen_keep_triggers ON ddl_command_end WHEN TAG IN ('ALTER TABLE')
  EXECUTE FUNCTION idgen_catalog.keep_triggers();
ALTER EVENT TRIGGER idgen_keep_triggers ENABLE ALWAYS;

