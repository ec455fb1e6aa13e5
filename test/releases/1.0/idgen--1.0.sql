\echo Use "CREATE EXTENSION idgen" to load this file. \quit

-- The extension is trusted: this runs as a superuser in a schema that anyone may have prepared.
SET LOCAL search_path = pg_catalog, pg_temp;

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
  -- The schema is not the extension's, so put the record back as it was.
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

-- None is implicit, so "=" never compares an id as text.
CREATE CAST (@extschema@.idgen AS text)
  WITH FUNCTION @extschema@.idgen_to_text(@extschema@.idgen) AS ASSIGNMENT;
CREATE CAST (text AS @extschema@.idgen)
  WITH FUNCTION @extschema@.idgen_from_text(text) AS ASSIGNMENT;
CREATE CAST (@extschema@.idgen AS varchar)
  WITH FUNCTION @extschema@.idgen_to_text(@extschema@.idgen) AS ASSIGNMENT;
CREATE CAST (varchar AS @extschema@.idgen)
  WITH FUNCTION @extschema@.idgen_from_text(text) AS ASSIGNMENT;
CREATE CAST (@extschema@.idgen AS bpchar)
  WITH FUNCTION @extschema@.idgen_to_char(@extschema@.idgen) AS ASSIGNMENT;
CREATE CAST (bpchar AS @extschema@.idgen)
  WITH FUNCTION @extschema@.idgen_from_text(bpchar) AS ASSIGNMENT;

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
-- A state is frontier, parked, or claimed since; node -1 is standalone.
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

CREATE FUNCTION @extschema@.idgen_next(class text) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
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
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_incr(regclass) IS
  'the next value of a sequence, which is never returned again';

CREATE FUNCTION @extschema@.idgen_segment(
    seq regclass,
    size bigint,
    OUT first bigint,
    OUT last bigint,
    OUT step bigint)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_segment(regclass, bigint) IS
  'consecutive values of a sequence, for a client to hand out';

CREATE FUNCTION @extschema@.idgen_serial(seq regclass, format text, zone text DEFAULT 'UTC')
  RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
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

-- A period is the digits of its date, such as 201711, or 0 for none.
CREATE TABLE idgen_catalog.gapless_count (
  series text COLLATE "C",
  period bigint,
  last bigint NOT NULL CHECK (last >= 0),
  PRIMARY KEY (series, period)
);
GRANT SELECT, INSERT ON idgen_catalog.gapless_count TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.gapless_count', '');

CREATE FUNCTION @extschema@.idgen_gapless(
    series text,
    format text DEFAULT '{0}',
    zone text DEFAULT 'UTC',
    at timestamptz DEFAULT now()) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp;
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
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION @extschema@.idgen_gapless_set(text, bigint, text, text, timestamptz) IS
  'moves a period''s count up to last, never back, and returns it';
REVOKE ALL ON FUNCTION @extschema@.idgen_gapless_set(text, bigint, text, text, timestamptz) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_gapless_set(text, bigint, text, text, timestamptz)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_gapless_drop(series text) RETURNS boolean
  LANGUAGE plpgsql VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  existed boolean;
BEGIN
  IF series IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'series must not be null';
  END IF;
  DELETE FROM idgen_catalog.gapless_series s WHERE s.series = $1 COLLATE "C";
  existed := FOUND;
  IF existed THEN
    DELETE FROM idgen_catalog.gapless_count c WHERE c.series = $1 COLLATE "C";
  END IF;
  RETURN existed;
END $$;
COMMENT ON FUNCTION @extschema@.idgen_gapless_drop(text) IS 'forgets a series; false if there is none';
REVOKE ALL ON FUNCTION @extschema@.idgen_gapless_drop(text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_gapless_drop(text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE VIEW @extschema@.idgen_gapless_series AS
  SELECT series, s.period_length, nullif(c.period, 0) AS period, c.last
    FROM idgen_catalog.gapless_series s JOIN idgen_catalog.gapless_count c USING (series);
COMMENT ON VIEW @extschema@.idgen_gapless_series IS 'the last number of each series and period';
GRANT SELECT ON @extschema@.idgen_gapless_series TO pg_database_owner WITH GRANT OPTION;
GRANT SELECT ON @extschema@.idgen_gapless_series TO pg_monitor;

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

CREATE FUNCTION @extschema@.idgen_snowflake(layout text DEFAULT 'twitter') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake(text) IS 'a new snowflake';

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

CREATE TABLE idgen_catalog.registry (
  name text COLLATE "C" PRIMARY KEY,
  node integer NOT NULL UNIQUE CHECK (node BETWEEN 0 AND 1023),
  since timestamptz NOT NULL DEFAULT now()
);
GRANT SELECT, INSERT ON idgen_catalog.registry TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.registry', '');

CREATE FUNCTION @extschema@.idgen_register_node(name text) RETURNS integer
  LANGUAGE plpgsql VOLATILE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number integer;
BEGIN
  IF name IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'node name must not be null';
  ELSIF octet_length(name) NOT BETWEEN 1 AND 1024 THEN
    RAISE invalid_parameter_value USING MESSAGE = 'a node name must have 1 to 1024 bytes';
  END IF;
  LOCK TABLE idgen_catalog.registry IN SHARE ROW EXCLUSIVE MODE;
  SELECT node INTO number FROM idgen_catalog.registry r WHERE r.name = $1 COLLATE "C";
  IF FOUND THEN
    RETURN number;
  END IF;

  -- Every database with no number draws as node 0. Under a snapshot older than the last
  -- registration, ON CONFLICT makes the clash a serialization failure.
  INSERT INTO idgen_catalog.registry
  SELECT $1, free FROM generate_series(1, 1023) free
   WHERE free NOT IN (SELECT node FROM idgen_catalog.registry
                      UNION ALL SELECT node FROM idgen_catalog.node)
   ORDER BY free LIMIT 1
      ON CONFLICT DO NOTHING RETURNING node INTO number;
  IF NOT FOUND THEN
    RAISE sequence_generator_limit_exceeded USING MESSAGE = 'all node numbers are taken';
  END IF;
  RETURN number;
END $$;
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

CREATE FUNCTION @extschema@.idgen_catch_up(tbl regclass DEFAULT NULL)
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp SET cursor_tuple_fraction = 1 SET jit = off;
COMMENT ON FUNCTION @extschema@.idgen_catch_up(regclass) IS
  'moves generators past this node''s ids in one table or in all, and returns what it moved';
REVOKE ALL ON FUNCTION @extschema@.idgen_catch_up(regclass) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_catch_up(regclass)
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

