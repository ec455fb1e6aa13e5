\echo Use "CREATE EXTENSION idgen" to load this file. \quit
-- The extension is trusted: this runs as a superuser in a schema that anyone may have prepared.
SET LOCAL search_path = pg_catalog, pg_temp;

-- That superuser's default privileges would open the keys, or close what all roles need. A script cannot
-- tell later what they did, so they belong to no role until setup/privileges.sql.
UPDATE pg_default_acl SET defaclrole = 0 WHERE defaclrole = to_regrole(quote_ident(current_user));

-- The extension's owner can add its own objects to it. One that an update replaced would stay that
-- role's, to be changed again under the code that calls it.
DO $$
DECLARE
  added record;
BEGIN
  SELECT (pg_identify_object(classid, objid, 0)).*, owner::regrole INTO added
    FROM pg_extension e
    JOIN pg_depend ON (refclassid, refobjid, deptype) = (e.tableoid, e.oid, 'e')
    JOIN (SELECT tableoid, oid, proowner FROM pg_proc
          UNION ALL SELECT tableoid, oid, relowner FROM pg_class) object (catalog, id, owner)
      ON (catalog, id) = (classid, objid)
   WHERE extname = 'idgen' AND owner NOT IN (
     SELECT oid FROM pg_roles WHERE rolsuper
     UNION ALL SELECT nspowner FROM pg_namespace WHERE nspname = 'idgen_catalog');
  IF FOUND THEN
    RAISE insufficient_privilege USING
      MESSAGE = format('%s %s is part of the extension, but belongs to role %s', added.type, added.identity, added.owner),
      HINT = format('If it was added by hand, run ALTER EXTENSION idgen DROP %s %s.', upper(added.type), added.identity);
  END IF;
END $$;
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
-- Numbering runs with its caller's rights. What is here is closed, or checks them.
GRANT USAGE ON SCHEMA idgen_catalog TO PUBLIC;
-- The extension's functions, tables and views, in the same form as in the portable edition.
CREATE VIEW idgen_catalog.member AS
  SELECT object.*
    FROM pg_extension e
    JOIN pg_depend ON (refclassid, refobjid, deptype) = (e.tableoid, e.oid, 'e'),
         LATERAL (
           SELECT oid, 'FUNCTION' AS kind, oid::regprocedure::text AS identity, proname AS name,
                  pronamespace <> extnamespace AS is_internal, proacl AS privileges,
                  tableoid::regclass AS catalog
             FROM pg_proc WHERE (tableoid, oid) = (classid, objid)
           UNION ALL
           SELECT oid, CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END, oid::regclass::text, relname,
                  relnamespace <> extnamespace, relacl, tableoid::regclass
             FROM pg_class WHERE (tableoid, oid) = (classid, objid)) object
   WHERE extname = 'idgen';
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

-- Keeps the extension from being dropped, and refuses a database that must be updated first.
CREATE FUNCTION idgen_catalog.pin() RETURNS void
  AS 'MODULE_PATHNAME', 'idgen_pin' LANGUAGE c STABLE;

CREATE FUNCTION idgen_catalog.installer() RETURNS regrole
  LANGUAGE sql STABLE PARALLEL SAFE RETURN (SELECT extowner FROM pg_extension WHERE extname = 'idgen');

-- In a script too they are users' grants, which pg_dump keeps. idgen's event trigger does not follow them.
CREATE FUNCTION idgen_catalog.run_grants(statements text, grantor oid DEFAULT NULL) RETURNS void
  AS 'MODULE_PATHNAME', 'idgen_run_grants' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_edition() IS 'native or portable';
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

CREATE FUNCTION idgen_catalog.merge_gapless() RETURNS trigger
  AS 'MODULE_PATHNAME', 'idgen_merge_gapless' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION idgen_catalog.merge_gapless() IS
  'merges a restored series or count with the one that is there; the greater count wins';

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
CREATE TABLE idgen_catalog.registry (
  name text COLLATE "C" PRIMARY KEY,
  node integer NOT NULL UNIQUE CHECK (node BETWEEN 0 AND 1023),
  since timestamptz NOT NULL DEFAULT now()
) USING heap;
-- A row counts only in the database whose stamp it bears. Any other shows that this is a copy, of
-- the node that was numbered last.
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
SELECT pg_extension_config_dump('idgen_catalog.node', '');

SELECT pg_extension_config_dump('idgen_catalog.registry', '');
-- Mirrored by SessionRow. Rows change in place, so nothing may index or UPDATE this table.
-- Node -1 is standalone. Only rows in state 'f', frontiers, count: the columns are those that dumps
-- name, and a subscription to version 1.0 brings its parked sessions in the other states.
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
SELECT pg_extension_config_dump('idgen_catalog.session', $$WHERE state = 'f'$$);
CREATE TRIGGER discard_echo BEFORE INSERT ON idgen_catalog.session
  FOR EACH ROW WHEN (new.state <> 'f') EXECUTE FUNCTION idgen_catalog.discard_echo();
ALTER TABLE idgen_catalog.session ENABLE ALWAYS TRIGGER discard_echo;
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
-- The row of a series is its lock. There is no foreign key, so tables restore in any order.
CREATE TABLE idgen_catalog.gapless_series (
  series text COLLATE "C" PRIMARY KEY,
  period_length text NOT NULL
) USING heap;
SELECT pg_extension_config_dump('idgen_catalog.gapless_series', '');

-- A period is the digits of its date, such as 201711, or 0 for none. core/period.hpp has them all.
-- For numbered rows, dated_at is the date of the last number, and skipped has the counts that are no holes.
CREATE TABLE idgen_catalog.gapless_count (
  series text COLLATE "C",
  period bigint,
  last bigint NOT NULL CHECK (last >= 0),
  dated_at timestamptz NOT NULL DEFAULT '-infinity',
  skipped int8multirange NOT NULL DEFAULT '{}',
  PRIMARY KEY (series, period)
) USING heap;
SELECT pg_extension_config_dump('idgen_catalog.gapless_count', '');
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
SELECT pg_extension_config_dump('idgen_catalog.layout_clock', '');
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
SELECT pg_extension_config_dump('idgen_catalog.key', '');
CREATE TRIGGER merge BEFORE INSERT ON idgen_catalog.gapless_series
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.merge_gapless();
ALTER TABLE idgen_catalog.gapless_series ENABLE ALWAYS TRIGGER merge;

CREATE TRIGGER merge BEFORE INSERT OR UPDATE ON idgen_catalog.gapless_count
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.merge_gapless();
ALTER TABLE idgen_catalog.gapless_count ENABLE ALWAYS TRIGGER merge;

CREATE TRIGGER merge BEFORE INSERT ON idgen_catalog.registry
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.merge_registration();
ALTER TABLE idgen_catalog.registry ENABLE ALWAYS TRIGGER merge;

CREATE EVENT TRIGGER idgen_keep_triggers ON ddl_command_end WHEN TAG IN ('ALTER TABLE')
  EXECUTE FUNCTION idgen_catalog.keep_triggers();
ALTER EVENT TRIGGER idgen_keep_triggers ENABLE ALWAYS;
-- Checks of arguments, with the same errors as in C++.

CREATE FUNCTION idgen_catalog.trimmed(value text) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN btrim(value, E' \t\n\013\f\r');

-- Whatever the locale, only ASCII letters change.
CREATE FUNCTION idgen_catalog.folded(value text) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN lower(idgen_catalog.trimmed(value) COLLATE "C");

CREATE FUNCTION idgen_catalog.quotable(value text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN left(value, 100) || CASE WHEN substr(value, 101, 1) <> '' THEN '...' ELSE '' END;

CREATE FUNCTION idgen_catalog.require_given(what text, is_given boolean) RETURNS void
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT is_given THEN
    RAISE null_value_not_allowed USING MESSAGE = format('%s must not be null', what);
  END IF;
END $$;

-- This and the next return their value, so that they fit in an expression.
CREATE FUNCTION idgen_catalog.in_range(
    what text, value bigint, lowest bigint, highest bigint, code text DEFAULT '22003') RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF value BETWEEN lowest AND highest THEN
    RETURN value;
  END IF;
  PERFORM idgen_catalog.require_given(what, value IS NOT NULL);
  RAISE USING ERRCODE = code, MESSAGE = format('%s %s is out of range', what, value),
    HINT = format('Use a value from %s to %s.', lowest, highest);
END $$;

CREATE FUNCTION idgen_catalog.limited(what text, value text, max_bytes integer) RETURNS text
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF octet_length(value) <= max_bytes THEN
    RETURN value;
  ELSIF value IS NULL THEN
    PERFORM idgen_catalog.require_given(what, false);
  END IF;
  RAISE program_limit_exceeded USING
    MESSAGE = format('%s is too long: %s bytes, and the limit is %s', what, octet_length(value), max_bytes);
END $$;

CREATE FUNCTION idgen_catalog.unix_ms(at timestamptz) RETURNS numeric
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN floor(extract(epoch FROM at AT TIME ZONE 'UTC') * 1000);

CREATE FUNCTION idgen_catalog.finite(unix_ms numeric) RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF abs(unix_ms) = 'infinity' THEN
    RAISE datetime_field_overflow USING MESSAGE = 'time must be finite';
  END IF;
  RETURN unix_ms;
END $$;

-- Days apart, since a double cannot hold the milliseconds of every year.
CREATE FUNCTION idgen_catalog.time_at(unix_ms bigint) RETURNS timestamptz
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN (timestamp 'epoch' + make_interval(days => (unix_ms / 86400000)::integer)
          + unix_ms % 86400000 * interval '1 ms') AT TIME ZONE 'UTC';
-- A function that runs as its owner cannot see who called it. Only that role can make a value of
-- this domain, which is good for one statement.
CREATE DOMAIN idgen_catalog.caller AS text
  CHECK (VALUE = extract(epoch FROM statement_timestamp())::text || ' ' || current_user);
-- Making and reading values of idgen_catalog.caller.

CREATE FUNCTION idgen_catalog.statement_tag() RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE RETURN extract(epoch FROM statement_timestamp())::text || ' ';

CREATE FUNCTION idgen_catalog.me() RETURNS idgen_catalog.caller
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.statement_tag() || current_user;

CREATE FUNCTION idgen_catalog.role_of(caller idgen_catalog.caller) RETURNS oid
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN CASE WHEN starts_with(caller, idgen_catalog.statement_tag())
           THEN to_regrole(quote_ident(substr(caller, strpos(caller, ' ') + 1))) END;
-- A restore runs the install script, to which default privileges do not apply. So all that are there were meant.

CREATE FUNCTION idgen_catalog.deliberate(privileges aclitem[]) RETURNS aclitem[]
  LANGUAGE sql STABLE PARALLEL SAFE RETURN privileges;

CREATE FUNCTION idgen_catalog.is_deliberate(role oid, preset text) RETURNS boolean
  LANGUAGE sql STABLE PARALLEL SAFE RETURN true;
-- Who may do what. All roles hold EXECUTE and SELECT on all of idgen's own schema, since a blanket GRANT
-- fails on an object where its grantor holds nothing. So each function that is not for all asks here.
-- src/store/catalog/rights.cpp gives the same answers to C++.

-- A right is REFERENCES on a column, which a blanket grant on idgen's own schema does not reach. Admins
-- hold it on the whole view. The functions are those for which EXECUTE can stand in for a preset, and a
-- function's column stands for a grant to PUBLIC.
CREATE VIEW idgen_catalog.rights (
    admin, application, monitor, backup, idgen_lease, idgen_release, idgen_gapless, idgen_mask, idgen_unmask,
    idgen_mask_bigint, idgen_unmask_bigint, idgen_mask_code, idgen_unmask_code, idgen_mask_uuid, idgen_unmask_uuid,
    idgen_gapless_set, idgen_create_key, idgen_register_node, idgen_current_node, idgen_catch_up_plan) AS
  SELECT 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 WHERE false;
COMMENT ON VIEW idgen_catalog.rights IS 'its privileges are what idgen_grant has given';

CREATE FUNCTION idgen_catalog.grantee_name(role oid) RETURNS text
  LANGUAGE sql STABLE RETURN CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END;

CREATE FUNCTION idgen_catalog.holds(role oid, preset text) RETURNS boolean
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN coalesce(has_column_privilege(role, 'idgen_catalog.rights'::regclass::oid, preset, 'REFERENCES')
                    AND idgen_catalog.is_deliberate(role, preset)
                  OR pg_has_role(role, idgen_catalog.installer()::oid, 'USAGE'), false);

CREATE FUNCTION idgen_catalog.was_granted(role oid, function regprocedure) RETURNS boolean
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM pg_proc p JOIN pg_attribute ON (attrelid, attname) = ('idgen_catalog.rights'::regclass, proname)
     WHERE p.oid = function AND (idgen_catalog.holds(role, attname) OR EXISTS (
       SELECT FROM aclexplode(nullif(idgen_catalog.deliberate(proacl), '{}'))
        WHERE CASE grantee WHEN 0 THEN grantor <> proowner ELSE pg_has_role(role, grantee, 'USAGE') END)));
END $$;

-- `object` is such as "view idgen_sessions". True, so that it fits in a condition.
CREATE FUNCTION idgen_catalog.require_preset(role oid, preset text, object text) RETURNS boolean
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT idgen_catalog.holds(role, preset) THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for %s', object),
      HINT = format('An admin can allow it with: %s', idgen_catalog.granting_call(role, preset));
  END IF;
  RETURN true;
END $$;

CREATE FUNCTION idgen_catalog.granting_call(role oid, preset text) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN format('SELECT %s.idgen_grant(%L::regrole, %L::text);', idgen_catalog.home(), role::regrole, preset);

CREATE FUNCTION idgen_catalog.require_monitor(object text) RETURNS boolean
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN idgen_catalog.require_preset(to_regrole(quote_ident(current_user)), 'monitor', object);

-- To select from a sequence is to name it, which takes its schema too.
CREATE FUNCTION idgen_catalog.may_select(role name, seq regclass) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN has_sequence_privilege(role, seq, 'SELECT')
     AND has_schema_privilege(role, (SELECT relnamespace FROM pg_class WHERE oid = seq), 'USAGE');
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

CREATE FUNCTION @extschema@.idgen_enforce_class(@extschema@.idgen, integer, boolean)
  RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_enforce_class(@extschema@.idgen, integer, boolean) IS
  'checks an id against the class modifier';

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
-- Only those to idgen are implicit, so "=" never compares an id as text.
CREATE CAST (text AS @extschema@.idgen)
  WITH FUNCTION @extschema@.idgen_from_text(text) AS IMPLICIT;
CREATE CAST (varchar AS @extschema@.idgen)
  WITH FUNCTION @extschema@.idgen_from_text(text) AS IMPLICIT;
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

CREATE FUNCTION @extschema@.idgen_smaller(@extschema@.idgen, @extschema@.idgen)
  RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_smaller(@extschema@.idgen, @extschema@.idgen) IS
  'smaller of two';

CREATE FUNCTION @extschema@.idgen_larger(@extschema@.idgen, @extschema@.idgen)
  RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_larger(@extschema@.idgen, @extschema@.idgen) IS
  'larger of two';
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

CREATE AGGREGATE @extschema@.min(@extschema@.idgen) (
  SFUNC = @extschema@.idgen_smaller, COMBINEFUNC = @extschema@.idgen_smaller,
  STYPE = @extschema@.idgen, SORTOP = OPERATOR(@extschema@.<), PARALLEL = SAFE);
COMMENT ON AGGREGATE @extschema@.min(@extschema@.idgen) IS 'the lowest id';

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

CREATE FUNCTION @extschema@.idgen_make(session bigint, counter bigint, class text)
  RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_session(id @extschema@.idgen) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_counter(id @extschema@.idgen) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_class(id @extschema@.idgen) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_class_number(id @extschema@.idgen) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_class_number(class text) RETURNS integer
  AS 'MODULE_PATHNAME', 'idgen_class_number_of_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_class_name(number integer) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_node(id @extschema@.idgen) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_url(id @extschema@.idgen) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_is_valid(id text) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_try(id text) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

-- The planner puts the body in its place, and so uses the index and statistics of right(id, 3).
CREATE FUNCTION @extschema@.idgen_is(id @extschema@.idgen, class text) RETURNS boolean
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN @extschema@.right(id, 3) = @extschema@.idgen_suffix(class);
COMMENT ON FUNCTION @extschema@.idgen_suffix(text) IS 'a class as right(id, 3) prints it';
COMMENT ON FUNCTION @extschema@.idgen_make(bigint, bigint, text) IS 'the id with these parts';
COMMENT ON FUNCTION @extschema@.idgen_session(@extschema@.idgen) IS 'the session of an id';
COMMENT ON FUNCTION @extschema@.idgen_counter(@extschema@.idgen) IS 'the counter of an id';
COMMENT ON FUNCTION @extschema@.idgen_class(@extschema@.idgen) IS
  'the class of an id, without fill';
COMMENT ON FUNCTION @extschema@.idgen_class_number(@extschema@.idgen) IS
  'the class of an id as a number';
COMMENT ON FUNCTION @extschema@.idgen_class_number(text) IS 'a class as a number';
COMMENT ON FUNCTION @extschema@.idgen_class_name(integer) IS 'the class with this number';
COMMENT ON FUNCTION @extschema@.idgen_node(@extschema@.idgen) IS 'the node that made an id';
COMMENT ON FUNCTION @extschema@.idgen_url(@extschema@.idgen) IS
  'an id filled with 0, for use in a URL';
COMMENT ON FUNCTION @extschema@.idgen_is_valid(text) IS 'whether the text reads as an id';
COMMENT ON FUNCTION @extschema@.idgen_try(text) IS 'the id, or NULL if the text is none';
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
-- For WITHOUT OVERLAPS, which pg_upgrade may have brought since the operator class was made.
DO $$
DECLARE
  family constant oid := (
    SELECT f.oid FROM pg_opfamily f JOIN pg_am m ON m.oid = opfmethod
     WHERE (amname, opfname, opfnamespace) = ('gist', 'idgen_ops', idgen_catalog.home()));
BEGIN
  IF to_regproc('gist_translate_cmptype_common') IS NOT NULL
     AND NOT EXISTS (SELECT FROM pg_amproc WHERE amprocfamily = family AND amprocnum = 12) THEN
    EXECUTE format('ALTER OPERATOR FAMILY %s.idgen_ops USING gist ADD FUNCTION 12 ("any", "any") '
                   'gist_translate_cmptype_common(integer)', idgen_catalog.home());
  END IF;
END $$;
-- What the server's catalogs say of types, defaults and sequences.

CREATE FUNCTION idgen_catalog.id_type() RETURNS regtype
  LANGUAGE sql STABLE PARALLEL SAFE RETURN '@extschema@.idgen'::regtype;

-- A type, and each domain that it is built on.
CREATE FUNCTION idgen_catalog.type_chain(type oid) RETURNS SETOF oid
  LANGUAGE sql STABLE PARALLEL SAFE ROWS 2
BEGIN ATOMIC
  WITH RECURSIVE chain (oid) AS (
    SELECT type UNION SELECT typbasetype FROM chain, LATERAL (
      SELECT typbasetype FROM pg_type t WHERE t.oid = chain.oid AND typtype = 'd' OFFSET 0) domain)
  TABLE chain;
END;

CREATE FUNCTION idgen_catalog.default_of(tbl oid, col smallint) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE SET standard_conforming_strings = on SET quote_all_identifiers = off
  RETURN coalesce(
    -- Naming the table would lock it, and only a generated column needs that.
    (SELECT pg_get_expr(adbin, CASE attgenerated WHEN '' THEN 0 ELSE adrelid END)
       FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum) WHERE (adrelid, adnum) = (tbl, col)),
    (SELECT pg_get_expr(typdefaultbin, 0) FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
      WHERE (attrelid, attnum) = (tbl, col)));

-- What follows the opening parenthesis, if the expression is a call of that function of idgen's.
CREATE FUNCTION idgen_catalog.arguments_in(expression text, function text) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN (SELECT substr(call, length(head) + 1)
            FROM ltrim(expression, '(') call, format('%s.%s(', idgen_catalog.home(), function) head
           WHERE starts_with(call, head));

-- The increasing generator whose values a default gives as they are, and the constant that names its layout or prefix.
-- The server prints an operator in parentheses, so what begins with a call is nothing but that call.
CREATE FUNCTION idgen_catalog.increasing_call(expression text, OUT generator text, OUT argument text)
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off AS $body$
DECLARE
  call text COLLATE "C" := expression;
  stem constant text COLLATE "C" := idgen_catalog.id_type() || '_';
  parts text[];
  cut_at integer;
BEGIN
  WHILE starts_with(call, '(') LOOP
    parts := regexp_match(call, $r$^[(](.*)(?:[)]::((?:[\w .]|"[^"]*")+)(?:[(]([^()]*)[)])?| COLLATE (?:[\w.]|"[^"]*")+[)])$$r$);
    call := CASE WHEN parts[2] IN ('real', 'double precision') THEN NULL ELSE parts[1] END;
    cut_at := least(cut_at, CASE WHEN parts[2] IN ('character', 'character varying') THEN parts[3] END::integer);
  END LOOP;
  IF starts_with(call, 'nextval(''') THEN
    generator := 'nextval';
  ELSIF starts_with(call, stem) THEN
    call := replace(substr(call, length(stem) + 1), 'url(id => ', 'url(');
    IF starts_with(call, 'next(') OR starts_with(call, 'url(' || stem || 'next(')
       OR call ~ $r$^(?:incr|snowflake|uuid7|typeid|ulid)[(](?:\w+ => )?[')]$r$ THEN
      generator := 'idgen_' || split_part(call, '(', 1);
    END IF;
  END IF;
  argument := CASE WHEN generator IN ('idgen_snowflake', 'idgen_typeid') THEN split_part(call, '''', 2) ELSE '' END;
  IF cut_at IS NOT NULL THEN
    generator := CASE WHEN cut_at >= CASE generator WHEN 'idgen_uuid7' THEN 36 WHEN 'idgen_ulid' THEN 26
                                       WHEN 'idgen_typeid' THEN 26 + length(argument) + (argument <> '')::integer ELSE 15 END THEN generator END;
  END IF;
END $body$;

-- A serial needs these, whatever its cache.
CREATE FUNCTION idgen_catalog.has_default_options(options pg_sequence) RETURNS boolean
  LANGUAGE sql IMMUTABLE
  RETURN (options.seqstart, options.seqincrement, options.seqmin, options.seqmax) = (1, 1, 1, 9223372036854775807);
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

CREATE FUNCTION @extschema@.idgen_class_cmp(@extschema@.idgen, @extschema@.idgen) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_class_cmp(@extschema@.idgen, @extschema@.idgen) IS
  'less, equal or greater, by class first';

CREATE FUNCTION @extschema@.idgen_class_sortsupport(internal) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_class_sortsupport(internal) IS 'sort support';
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
  extension regnamespace := idgen_catalog.home();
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
-- The first session that is not the node's. With no number, a database has them all.
CREATE FUNCTION idgen_catalog.end_session(node integer) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN coalesce((node + 1) * 1679616::bigint, 2176782336);
CREATE FUNCTION @extschema@.idgen_set_node(node integer) RETURNS void
  AS 'MODULE_PATHNAME', 'guarded_idgen_set_node' LANGUAGE c VOLATILE;

CREATE FUNCTION @extschema@.idgen_current_node() RETURNS integer
  AS 'MODULE_PATHNAME', 'guarded_idgen_current_node' LANGUAGE c STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.idgen_set_node(integer) IS 'numbers this database, from commit on';
COMMENT ON FUNCTION @extschema@.idgen_current_node() IS 'this database''s node number, or NULL';

-- Citus keeps the rows of these tables in shards, and gives each worker a range of these sequences.
CREATE FUNCTION idgen_catalog.citus_relations(among oid[]) RETURNS SETOF regclass
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF to_regclass('pg_catalog.pg_dist_partition') IS NOT NULL THEN
    RETURN QUERY SELECT logicalrelid FROM pg_dist_partition WHERE logicalrelid = ANY (among)
           UNION SELECT objid::regclass FROM pg_dist_object WHERE classid = 'pg_class'::regclass AND objid = ANY (among);
  END IF;
END $$;

-- All its tables but the local ones, whose only shard is on the coordinator.
CREATE FUNCTION idgen_catalog.is_on_citus_workers(tbl regclass) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM idgen_catalog.citus_relations(ARRAY[tbl::oid])) THEN
    RETURN false;
  END IF;
  RETURN EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = tbl AND (partmethod <> 'n' OR colocationid <> 0));
END $$;

-- Citus sends a query to its workers, but no call that takes a key or a right away, and what it sends on request is
-- not rolled back. So the coordinator goes last. `holdings` is a query for what a worker must no longer have.
CREATE FUNCTION idgen_catalog.require_workers_first(problem text, holdings text, call text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  worker record;
BEGIN
  IF to_regclass('pg_catalog.pg_dist_local_group') IS NULL THEN
    RETURN;
  ELSIF EXISTS (SELECT FROM pg_dist_local_group WHERE groupid <> 0) THEN
    RETURN;
  END IF;
  FOR worker IN SELECT * FROM run_command_on_workers(format('SELECT EXISTS (%s)', holdings)) WHERE result <> 'f' LOOP
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('%s while a Citus worker may have it', problem),
      DETAIL = format('Worker %s:%s %s', worker.nodename, worker.nodeport,
                      CASE WHEN worker.success THEN 'has it.' ELSE 'could not be asked: ' || worker.result END),
      HINT = format('First run: SELECT * FROM run_command_on_workers(%L);', format('SELECT %s.%s', idgen_catalog.home(), call));
  END LOOP;
END $$;
CREATE FUNCTION @extschema@.idgen_register_node(name text) RETURNS integer
  AS 'MODULE_PATHNAME', 'guarded_idgen_register_node' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_register_node(text) IS
  'a stable, distinct node number for this name';

-- The subquery keeps a blanket GRANT ALL from making it writable.
CREATE VIEW @extschema@.idgen_nodes WITH (security_barrier) AS
  SELECT node, name, since FROM (TABLE idgen_catalog.registry) registry
   WHERE idgen_catalog.require_monitor('view idgen_nodes') ORDER BY node;
COMMENT ON VIEW @extschema@.idgen_nodes IS 'the numbers that idgen_register_node has given out';
CREATE FUNCTION @extschema@.idgen_shard(id bigint, shards integer DEFAULT 1024)
  RETURNS integer
  AS 'MODULE_PATHNAME', 'idgen_int8_shard' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_shard(id @extschema@.idgen, shards integer DEFAULT 1024)
  RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_shard(id uuid, shards integer DEFAULT 1024)
  RETURNS integer
  AS 'MODULE_PATHNAME', 'idgen_uuid_shard' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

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
COMMENT ON FUNCTION @extschema@.idgen_shard(bigint, integer) IS
  'id % shards, a negative id read as unsigned';
COMMENT ON FUNCTION @extschema@.idgen_shard(@extschema@.idgen, integer) IS
  '(session + counter) % shards';
COMMENT ON FUNCTION @extschema@.idgen_shard(uuid, integer) IS
  'the last 7 bytes % shards';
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
-- The bound is spelled as PostgreSQL prints it.
CREATE FUNCTION idgen_catalog.planned_shards(schema name, stem name, shards integer, servers name[])
  RETURNS TABLE (name text, existing regclass, bound text, server name)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT format('%s_%s', stem, n) COLLATE "default", to_regclass(format('%I.%I', schema, stem || '_' || n)),
         format('FOR VALUES WITH (modulus %s, remainder %s)', shards, n), servers[n % nullif(cardinality(servers), 0) + 1]
    FROM generate_series(0, shards - 1) n;
END $$;
COMMENT ON FUNCTION idgen_catalog.planned_shards(name, name, integer, name[]) IS
  'the shards that a table is to have, and the relations that have their names';

-- routing is the expression that gives a row's shard.
CREATE FUNCTION idgen_catalog.attach_shards(parent regclass, tables regclass[], shards integer, routing text)
  RETURNS void LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  shard regclass := (SELECT min(oid) FROM pg_class WHERE oid = ANY (tables) AND relkind NOT IN ('r', 'p'));
  remainder text;
BEGIN
  -- The rows of a foreign table would go unchecked.
  IF shard IS NOT NULL THEN
    RAISE wrong_object_type USING MESSAGE = format('cannot attach "%s" to "%s": it is not a local table', shard, parent),
      HINT = 'Rename it.';
  END IF;
  -- Its owner could read the parent's rows, and its triggers would run as whoever inserts.
  shard := (SELECT min(c.oid) FROM pg_class c, pg_class p WHERE c.oid = ANY (tables) AND p.oid = parent AND c.relowner <> p.relowner);
  IF shard IS NOT NULL THEN
    RAISE insufficient_privilege USING MESSAGE = format('cannot attach "%s" to "%s": it has another owner', shard, parent),
      HINT = 'Give them one owner, or rename it.';
  END IF;
  EXECUTE format('DO %L', idgen_catalog.locking_code(ARRAY(SELECT 'LOCK TABLE ' || unnest(tables))));
  BEGIN
    FOREACH shard IN ARRAY tables LOOP
      remainder := substring(shard::text FROM '([0-9]+)"?$');
      EXECUTE format('ALTER TABLE %s ATTACH PARTITION %s FOR VALUES WITH (MODULUS %s, REMAINDER %s)', parent, shard, shards, remainder);
    END LOOP;
  EXCEPTION
    WHEN check_violation THEN
      RAISE check_violation USING MESSAGE = format('cannot attach "%s" to "%s": it holds a row of another shard', shard, parent),
        HINT = format('Move the rows that this finds: SELECT * FROM %s WHERE %s <> %s;', shard, routing, remainder);
    WHEN datatype_mismatch OR collation_mismatch OR wrong_object_type OR invalid_table_definition THEN
      RAISE USING ERRCODE = SQLSTATE, MESSAGE = format('cannot attach "%s" to "%s": %s', shard, parent, SQLERRM),
        HINT = 'Give it the columns and constraints of the parent, and no other parent.';
  END;
END $$;
COMMENT ON FUNCTION idgen_catalog.attach_shards(regclass, regclass[], integer, text) IS
  'attaches tables as the shards whose numbers their names end in';

CREATE FUNCTION @extschema@.idgen_create_shards(
    parent regclass,
    shards integer DEFAULT 1024,
    servers name[] DEFAULT NULL) RETURNS void
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  extension regnamespace := idgen_catalog.home();
  hosts name[] := ARRAY(SELECT unnest(servers));
  key name;
  home name;
  stem name;
  shard record;
  loose regclass[];
  left_out name;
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
  -- Each shard stays locked until the commit. The server's table of locks can grow somewhat past its stated size.
  ELSIF shards > 3 * current_setting('max_locks_per_transaction')::bigint * (
          SELECT sum(current_setting(name)::integer)
            FROM unnest('{max_connections,max_worker_processes,max_wal_senders,max_prepared_transactions}'::text[]) name) THEN
    RAISE program_limit_exceeded USING MESSAGE = format('shard count %s is more than one transaction can lock', shards),
      HINT = 'Make fewer shards, or raise max_locks_per_transaction.';
  ELSIF cardinality(servers) = 0 OR array_position(hosts, NULL) IS NOT NULL THEN
    RAISE invalid_parameter_value USING
      MESSAGE = 'the list of servers must not be empty or hold a null',
      HINT = 'Leave it out to make local shards.';
  ELSIF NOT (SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = parent) THEN
    RAISE insufficient_privilege USING MESSAGE = format('must be owner of table %s', parent);
  END IF;

  SELECT nspname, relname INTO home, stem
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = parent;
  IF octet_length(stem || '_' || shards - 1) > current_setting('max_identifier_length')::int THEN
    RAISE name_too_long USING
      MESSAGE = format('the name "%s" leaves no room for the shard number', stem);
  END IF;

  -- A second call waits here, and then sees what the first has done. Readers and writers do not wait.
  EXECUTE format('LOCK TABLE ONLY %s IN SHARE UPDATE EXCLUSIVE MODE', parent);
  IF EXISTS (SELECT inhrelid::regclass, pg_get_expr(relpartbound, 0), srvname
               FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid
               LEFT JOIN pg_foreign_table ON ftrelid = c.oid LEFT JOIN pg_foreign_server s ON s.oid = ftserver
              WHERE inhparent = parent
             EXCEPT SELECT existing, bound, server FROM idgen_catalog.planned_shards(home, stem, shards, hosts)) THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('"%s" already has other partitions', parent),
      HINT = 'Give the count and the servers that they were made with, or detach them.';
  END IF;

  loose := ARRAY(SELECT existing FROM idgen_catalog.planned_shards(home, stem, shards, hosts)
                  WHERE existing IS NOT NULL AND NOT EXISTS (SELECT FROM pg_inherits WHERE (inhrelid, inhparent) = (existing, parent)));
  -- With half the true count, every row would fit and the other half would be left out.
  left_out := (SELECT min(relname) FROM pg_class, substr(relname, length(stem) + 2) number
                WHERE relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = parent) AND relkind IN ('r', 'p')
                  AND starts_with(relname, stem || '_') AND CASE WHEN number ~ '^[0-9]+$' THEN
                        CASE WHEN number::numeric < shards THEN number ~ '^0.' ELSE loose <> '{}' END END);
  IF loose <> '{}' AND servers IS NOT NULL THEN
    RAISE duplicate_table USING MESSAGE = format('relation "%s" already exists', loose[1]),
      HINT = 'Leave out the servers to attach local tables, or rename it.';
  ELSIF left_out IS NOT NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = format('table "%s" would be left out of %s shards', left_out, shards),
      HINT = 'Give the number of shards that there are, or rename that table. The number in a shard''s name has no leading zero.';
  ELSIF loose <> '{}' THEN
    PERFORM idgen_catalog.attach_shards(parent, loose, shards, format('%s.idgen_shard(%I, %s)', extension, key, shards));
  END IF;

  FOR shard IN SELECT * FROM idgen_catalog.planned_shards(home, stem, shards, hosts) WHERE existing IS NULL LOOP
    definition := format('TABLE %I.%I PARTITION OF %s %s', home, shard.name, parent, shard.bound);
    IF servers IS NULL THEN
      EXECUTE 'CREATE ' || definition;
    ELSE
      EXECUTE format('CREATE FOREIGN %s SERVER %I OPTIONS (schema_name %L, table_name %L)',
                     definition, shard.server, home, shard.name);
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION @extschema@.idgen_create_shards(regclass, integer, name[]) IS
  'makes or attaches a table''s shards, locally or spread over postgres_fdw servers';

CREATE FUNCTION @extschema@.idgen_shard_ddl(parent regclass, server name) RETURNS SETOF text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key name;
  home regnamespace := idgen_catalog.home();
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
           regexp_match(pg_get_expr(relpartbound, 0), '([0-9]+)[^0-9]+([0-9]+)') bound,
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
CREATE FUNCTION @extschema@.idgen_next(class text) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;

CREATE FUNCTION @extschema@.idgen_advance(session bigint) RETURNS bigint
  AS 'MODULE_PATHNAME', 'guarded_idgen_advance' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_next(text) IS 'a new high-low id of this class';
COMMENT ON FUNCTION @extschema@.idgen_advance(bigint) IS
  'moves the frontier up to this session, retires those below, returns the frontier';
CREATE FUNCTION @extschema@.idgen_lease(
    holder text DEFAULT current_setting('application_name'),
    OUT session bigint,
    OUT next_counter bigint,
    OUT token uuid)
  AS 'MODULE_PATHNAME', 'guarded_idgen_lease' LANGUAGE c VOLATILE;

CREATE FUNCTION @extschema@.idgen_release(token uuid, next_counter bigint) RETURNS boolean
  AS 'MODULE_PATHNAME', 'guarded_idgen_release' LANGUAGE c VOLATILE;

CREATE FUNCTION idgen_catalog.sessions()
  RETURNS TABLE (session bigint, next_counter bigint, state text, holder text, since timestamptz)
  AS 'MODULE_PATHNAME', 'guarded_idgen_list_sessions' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION idgen_catalog.sessions() IS 'the rows of idgen_sessions';

CREATE VIEW @extschema@.idgen_sessions AS SELECT * FROM idgen_catalog.sessions() ORDER BY session;

CREATE FUNCTION idgen_catalog.has_leased() RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.pin();
  RETURN (SELECT has_begun FROM idgen_catalog.leasing);
END $$;
-- A session between the server's and the frontier was leased, even if nothing else is left of that.
CREATE VIEW idgen_catalog.leasing AS
  SELECT bool_or(state IN ('leased', 'parked')) OR max(session) > min(session) + 1 AS has_begun FROM @extschema@.idgen_sessions;

COMMENT ON FUNCTION @extschema@.idgen_lease(text) IS
  'leases a session to an application that makes ids itself';
COMMENT ON FUNCTION @extschema@.idgen_release(uuid, bigint) IS
  'parks a leased session; false if the token is unknown or used';
COMMENT ON VIEW @extschema@.idgen_sessions IS 'the frontier and the sessions in use or parked';
-- Through this a connection's lastval() is told of a key. It keeps no value. lastval() needs a privilege
-- on it, and a script that raises all sequences needs another.
CREATE SEQUENCE idgen_catalog.last_key MINVALUE -9223372036854775808 START 1;
GRANT ALL ON SEQUENCE idgen_catalog.last_key TO PUBLIC;
-- So that the owner's grant on all of this schema's sequences gives no warning.
GRANT SELECT ON SEQUENCE idgen_catalog.last_key TO pg_database_owner WITH GRANT OPTION;
CREATE FUNCTION @extschema@.idgen_incr(seq regclass) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;

CREATE FUNCTION @extschema@.idgen_segment(
    seq regclass,
    size bigint,
    OUT first bigint,
    OUT last bigint,
    OUT step bigint)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;

CREATE FUNCTION @extschema@.idgen_incr_set(seq regclass, last bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;

CREATE FUNCTION idgen_catalog.pass_value(seq regclass, last bigint) RETURNS bigint
  AS 'MODULE_PATHNAME', 'idgen_incr_set' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_incr(regclass) IS
  'the next value of a sequence, which is never returned again';
COMMENT ON FUNCTION @extschema@.idgen_segment(regclass, bigint) IS
  'consecutive values of a sequence, for a client to hand out';
COMMENT ON FUNCTION @extschema@.idgen_incr_set(regclass, bigint) IS
  'makes a counter go on above last, never back, and returns its position';
CREATE TYPE idgen_catalog.format AS (
  -- Templates for format(), with a check digit between each two. Their arguments are the fields
  -- in the order of idgen_catalog.field_names().
  pieces text[],
  -- Matches what it prints, loosened, with a group for each of `fields`. A column's is a placeholder.
  pattern text,
  fields text[],
  counter_width integer,
  -- A length of period, or fiscal or iso for those kinds of year.
  period text,
  fiscal_start integer,  -- month * 100 + day
  day_starts integer     -- minutes
);
-- Reading the format language. src/core/serial_format_parser.cpp and format_fields.cpp are the original.

CREATE FUNCTION idgen_catalog.field_names() RETURNS text[]
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN '{yyyy,yy,iyyy,iy,q,mm,mon,rm,iw,dd,hh24,fyyy,fy,fyyy+1,fy+1,node,count,'
         'col:1,col:2,col:3,col:4,col:5,col:6,col:7,col:8}'::text[];

CREATE FUNCTION idgen_catalog.part_of(field text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE field WHEN 'yyyy' THEN 'yy' WHEN 'iyyy' THEN 'iy' WHEN 'fyyy' THEN 'fy'
                    WHEN 'fyyy+1' THEN 'fy+1' WHEN 'mon' THEN 'mm' WHEN 'rm' THEN 'mm' ELSE field END;

CREATE FUNCTION idgen_catalog.length_of(period text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN period IN ('fiscal', 'iso') THEN 'year' ELSE period END;

CREATE FUNCTION idgen_catalog.refuse_format(format text, cause text) RETURNS void
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE invalid_parameter_value USING
    MESSAGE = format('invalid format "%s"', idgen_catalog.quotable(format)),
    DETAIL = format('Found %s.', cause),
    HINT = 'Fields are one counter such as {0000}; dates from YYYY, YY, Q, MM, MON, RM, DD, HH24, IYYY, '
           'IY, IW, FYYY and FY; {node} and {luhn}. Options are fiscal, reset and day_starts.';
END $$;

-- Whether dates that print the same are always in one period.
CREATE FUNCTION idgen_catalog.tells_period(f idgen_catalog.format, parts text[]) RETURNS boolean
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  fiscal constant boolean := parts && '{fy,fy+1}';
  month constant boolean := parts @> '{mm}';
  quarter constant boolean := parts && '{mm,q}';
  week constant boolean := parts @> '{iy,iw}';
  day_of_week constant boolean := parts @> '{iy,iw,dd}';
  -- On which side of the fiscal year's first day a date is.
  side constant boolean := f.fiscal_start = 101 OR f.fiscal_start IN (401, 701, 1001) AND quarter
    OR month AND (f.fiscal_start % 100 = 1 OR parts @> '{dd}') OR day_of_week;
  year constant boolean := parts @> '{yy}' OR fiscal AND side OR week AND quarter OR day_of_week;
  day constant boolean := year AND parts @> '{mm,dd}' OR day_of_week;
BEGIN
  RETURN CASE f.period
    WHEN 'none' THEN true WHEN 'iso' THEN parts @> '{iy}' WHEN 'fiscal' THEN fiscal OR year AND side
    WHEN 'year' THEN year WHEN 'quarter' THEN year AND quarter OR day WHEN 'month' THEN year AND month OR day
    WHEN 'week' THEN week OR day WHEN 'day' THEN day
    ELSE day AND parts @> '{hh24}' AND f.day_starts % 60 = 0 END;
END $$;

CREATE FUNCTION idgen_catalog.with_option(f idgen_catalog.format, format text, option text, value text)
  RETURNS idgen_catalog.format
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  pair constant integer[] := regexp_match(value, CASE option WHEN 'fiscal'
    THEN '^0*([0-9]{1,2})(?:-0*([0-9]{1,2}))?$' ELSE '^0*([0-9]{1,2})(?::0*([0-9]{1,2}))?$' END);
BEGIN
  IF option = 'reset' AND f.period IS NULL AND value ~ '^(never|year|fiscal|quarter|month|week|day|hour)$' THEN
    f.period := replace(value, 'never', 'none');
  ELSIF option = 'fiscal' AND f.fiscal_start IS NULL AND coalesce(pair[2], 1)
        BETWEEN 1 AND ('{31,28,31,30,31,30,31,31,30,31,30,31}'::integer[])[pair[1]] THEN
    f.fiscal_start := pair[1] * 100 + coalesce(pair[2], 1);
  ELSIF option = 'day_starts' AND f.day_starts IS NULL AND pair[1] < 24 AND coalesce(pair[2], 0) < 60 THEN
    f.day_starts := pair[1] * 60 + coalesce(pair[2], 0);
  ELSE
    PERFORM idgen_catalog.refuse_format(format, format('option %s twice, or with a wrong value', option));
  END IF;
  RETURN f;
END $$;

-- As numbers are compared: in any letter case of any script, and without white space around them.
CREATE FUNCTION idgen_catalog.loosened(value text) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN lower(idgen_catalog.folded(value) COLLATE "default");

-- The format of a numbered column, where {col:1} is the first column that it prints.
CREATE FUNCTION idgen_catalog.read_row_format(format text) RETURNS idgen_catalog.format
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f idgen_catalog.format := ROW('{}', '', '{}', NULL, NULL, NULL, NULL);
  piece text := '';
  parts text[] := '{}';
  parts_in_braces text[];
  token text COLLATE "C";
  words text[];
  word text COLLATE "C";
  field text COLLATE "C";
  since_field text COLLATE "C";
  ends_as_minute boolean;
  has_minute boolean := false;
BEGIN
  format := idgen_catalog.limited('format', format, 256);
  FOR token IN SELECT (regexp_matches(format COLLATE "C", '[{][{]|[}][}]|[{][^{}]*[}]|[^{}]+|.', 'g'))[1] LOOP
    -- A word is a field's name, or else text with a quote before it.
    word := idgen_catalog.folded(substr(left(token, -1), 2));
    IF token IN ('{', '}') THEN
      PERFORM idgen_catalog.refuse_format(format, 'a brace with no partner');
    ELSIF token IN ('{{', '}}') OR left(token, 1) <> '{' THEN
      words := ARRAY['''' || CASE WHEN token IN ('{{', '}}') THEN left(token, 1) ELSE token END];
    ELSIF idgen_catalog.trimmed(split_part(word, '=', 1)) IN ('fiscal', 'reset', 'day_starts') THEN
      f := idgen_catalog.with_option(f, format, idgen_catalog.trimmed(split_part(word, '=', 1)),
                                     idgen_catalog.trimmed(substr(word, strpos(word, '=') + 1)));
      CONTINUE;
    ELSIF word IN ('node', 'luhn') OR word ~ '^col:[1-8]$' THEN
      words := ARRAY[word];
    ELSIF word <> '' AND btrim(word, '0') = '' AND f.counter_width IS NULL THEN
      f.counter_width := length(word);
      words := '{count}';
    ELSE
      words := ARRAY(SELECT coalesce(hit[1], '''' || hit[2], '?') FROM regexp_matches(word,
        '(yyyy|yy|mm|dd|hh24|q|mon|rm|iyyy|iy|iw|fyyy[+]1|fyyy|fy[+]1|fy)|([^0-9a-z]+)|.', 'g') hit);
      IF words @> '{?}' OR NOT words && idgen_catalog.field_names() THEN
        PERFORM idgen_catalog.refuse_format(format, format('an unknown field or a second counter, %s', token));
      END IF;
    END IF;

    parts_in_braces := '{}';
    ends_as_minute := false;
    FOREACH word IN ARRAY words LOOP
      IF left(word, 1) = '''' THEN
        word := substr(word, 2);
        since_field := since_field || word;
        piece := piece || replace(word, '%', '%%');
        word := lower(lower(word) COLLATE "default");
        f.pattern := f.pattern || regexp_replace(word, E'[][\\\\^$.|?*+(){}]', E'\\\\\\&', 'g');
        CONTINUE;
      END IF;
      ends_as_minute := word = 'mm' AND field IS NOT DISTINCT FROM 'hh24';
      field := word;
      IF idgen_catalog.part_of(field) = ANY (parts_in_braces) OR ends_as_minute AND since_field = ':' THEN
        PERFORM idgen_catalog.refuse_format(format, 'a part of the date twice in a field, or MM as the minute');
      END IF;
      parts_in_braces := parts_in_braces || idgen_catalog.part_of(field);
      since_field := '';
      f.fields := f.fields || field;
      f.pattern := f.pattern || CASE field WHEN 'count' THEN '([0-9]+)' WHEN 'mon' THEN '([a-z]{3})'
        WHEN 'rm' THEN '([ivx]{1,4})' WHEN 'q' THEN '([0-9])' WHEN 'luhn' THEN '([0-9])'
        ELSE CASE WHEN field LIKE 'col:_' THEN '(' || field || ')'
                  WHEN field LIKE '_yyy%' OR field = 'node' THEN '([0-9]{4})' ELSE '([0-9]{2})' END END;
      IF field = 'luhn' THEN
        f.pieces := f.pieces || piece;
        piece := '';
      ELSE
        piece := piece || '%' || array_position(idgen_catalog.field_names(), field) || '$s';
      END IF;
    END LOOP;
    parts := parts || parts_in_braces;
    has_minute := has_minute OR ends_as_minute;
  END LOOP;

  f.pieces := f.pieces || piece;
  f.pattern := '^' || idgen_catalog.trimmed(f.pattern) || '$';
  f.period := coalesce(f.period, CASE
    WHEN parts @> '{hh24}' THEN 'hour' WHEN parts @> '{dd}' THEN 'day' WHEN parts @> '{iw}' THEN 'week'
    WHEN parts @> '{mm}' THEN 'month' WHEN parts @> '{q}' THEN 'quarter' WHEN parts && '{fy,fy+1}' THEN 'fiscal'
    WHEN parts @> '{yy}' THEN 'year' WHEN parts @> '{iy}' THEN 'iso' ELSE 'none' END);
  token := CASE WHEN f.counter_width IS NULL THEN 'no counter, such as {0000}'
    WHEN has_minute AND cardinality(array_positions(parts, 'mm')) > 1 THEN 'MM as the minute'
    WHEN parts @> '{iw}' AND NOT parts @> '{iy}' THEN 'a week with no ISO year, IYYY or IY'
    WHEN f.fiscal_start IS NULL AND (parts && '{fy,fy+1}' OR f.period = 'fiscal')
      THEN 'a fiscal year with no start, such as {fiscal=04}' END;
  f.fiscal_start := coalesce(f.fiscal_start, 101);
  f.day_starts := coalesce(f.day_starts, 0);
  IF token IS NOT NULL OR NOT idgen_catalog.tells_period(f, parts) THEN
    PERFORM idgen_catalog.refuse_format(
      format, coalesce(token, 'a period that the printed date does not show, which repeats'));
  END IF;
  RETURN f;
END $$;

CREATE FUNCTION idgen_catalog.read_format(format text) RETURNS idgen_catalog.format
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF replace(idgen_catalog.folded(left(format, 256)) COLLATE "C", '{{', '') ~ '[{][[:space:]]*col[[:space:]]*:' THEN
    RAISE invalid_parameter_value USING MESSAGE = format('invalid format "%s"', idgen_catalog.quotable(format)),
      DETAIL = 'Found a column, but no row to take it from.',
      HINT = 'Only idgen_number_rows prints columns. Here, join the value to the format or to the result.';
  END IF;
  RETURN idgen_catalog.read_row_format(format);
END $$;
CREATE TYPE idgen_catalog.moment AS (unix_ms numeric, is_on_calendar boolean);
-- Dates and periods. A date is a timestamp: a business day, with the clock's hour. A period is the
-- digits of its date, as in src/core/period.hpp.

-- By the setting, since AT TIME ZONE would take CET for an abbreviation, with no summer time. Any
-- other name with a digit would pass for a POSIX rule, and be read as west of Greenwich.
CREATE FUNCTION idgen_catalog.clock_in(zone text, at timestamptz) RETURNS timestamp
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC' AS $$
BEGIN
  IF zone COLLATE "C" = 'UTC' THEN
    RETURN at::timestamp;
  END IF;
  PERFORM idgen_catalog.require_given('zone', zone IS NOT NULL);
  IF octet_length(zone) > 1024 OR idgen_catalog.folded(zone) COLLATE "C" !~ (
       '^([^:0-9][^0-9]*|(posix/)?((etc/)?gmt[+-]?0|est5edt|cst6cdt|mst7mdt|pst8pdt|'
       'etc/gmt([+]([1-9]|1[0-2])|-([1-9]|1[0-4]))))$')
     OR idgen_catalog.folded(zone) COLLATE "C" ~ '^([+-]?(inf|infinity|nan)$|interval)' THEN
    RAISE invalid_parameter_value;
  END IF;
  PERFORM set_config('TimeZone', idgen_catalog.trimmed(zone), true);
  RETURN at::timestamp;
EXCEPTION WHEN invalid_parameter_value THEN
  RAISE invalid_parameter_value USING
    MESSAGE = format('time zone "%s" not recognized', idgen_catalog.quotable(zone)),
    HINT = 'Use a name from pg_timezone_names, such as ''Asia/Jakarta'', not an offset.';
END $$;

CREATE FUNCTION idgen_catalog.fiscal_year(f idgen_catalog.format, day timestamp) RETURNS integer
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN date_part('year', day)::integer
         - (date_part('month', day) * 100 + date_part('day', day) < f.fiscal_start)::integer;

-- Hours are stored under the clock's date, so that they go up through a business day.
CREATE FUNCTION idgen_catalog.night_shift(f idgen_catalog.format, day timestamp) RETURNS interval
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN make_interval(days => (f.period = 'hour' AND date_part('hour', day) * 60 < f.day_starts)::integer);

CREATE FUNCTION idgen_catalog.period_template(period text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE period WHEN 'none' THEN '0' WHEN 'iso' THEN 'IYYY' WHEN 'year' THEN 'YYYY' WHEN 'quarter' THEN 'YYYYQ'
    WHEN 'month' THEN 'YYYYMM' WHEN 'week' THEN 'IYYY"0"IW' WHEN 'day' THEN 'YYYYMMDD' ELSE 'YYYYMMDDHH24' END;

CREATE FUNCTION idgen_catalog.period_of(f idgen_catalog.format, day timestamp) RETURNS bigint
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN CASE f.period WHEN 'none' THEN 0 WHEN 'fiscal' THEN idgen_catalog.fiscal_year(f, day)
    ELSE to_char(day + idgen_catalog.night_shift(f, day), idgen_catalog.period_template(f.period))::bigint END;

CREATE FUNCTION idgen_catalog.length_of(period bigint) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN period = 0 THEN 'none' WHEN period < 10000 THEN 'year' WHEN period < 100000 THEN 'quarter'
              WHEN period < 1000000 THEN 'month' WHEN period < 10000000 THEN 'week'
              WHEN period < 100000000 THEN 'day' ELSE 'hour' END;

CREATE FUNCTION idgen_catalog.monday_of(iso_year integer, week integer) RETURNS timestamp
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN date_trunc('week', make_date(iso_year, 1, 4)::timestamp) + make_interval(weeks => week - 1);

-- NULL if the digits are no date.
CREATE FUNCTION idgen_catalog.start_of(f idgen_catalog.format, period bigint) RETURNS timestamp
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  year constant integer := left(period::text, 4);
  rest constant text := substr(period::text, 5);
  start timestamp := CASE WHEN f.period IN ('iso', 'week')
    THEN idgen_catalog.monday_of(year, coalesce(nullif(rest, ''), '1')::integer)
    ELSE make_date(year, 1, 1) + CASE f.period
      WHEN 'fiscal' THEN make_interval(months => f.fiscal_start / 100 - 1, days => f.fiscal_start % 100 - 1)
      WHEN 'quarter' THEN make_interval(months => rest::integer * 3 - 3)
      ELSE make_interval(months => left(rest || '01', 2)::integer - 1,
                         days => substr(rest || '0101', 3, 2)::integer - 1,
                         hours => ('0' || substr(rest, 5))::integer) END END;
BEGIN
  start := start - idgen_catalog.night_shift(f, start);
  RETURN CASE WHEN idgen_catalog.period_of(f, start) = period THEN start END;
END $$;

CREATE FUNCTION idgen_catalog.covers(f idgen_catalog.format, day timestamp) RETURNS boolean
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN CASE WHEN day < '1000-01-01' OR day >= '9223-01-01' THEN false WHEN f.period = 'none' THEN true
    ELSE idgen_catalog.length_of(idgen_catalog.period_of(f, day)) = idgen_catalog.length_of(f.period)
         AND left(idgen_catalog.period_of(f, day)::text, 4)::integer BETWEEN 1000 AND 9222 END;

CREATE FUNCTION idgen_catalog.has_date(f idgen_catalog.format) RETURNS boolean
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN f.fields && (idgen_catalog.field_names())[:15];

CREATE FUNCTION idgen_catalog.date_for(f idgen_catalog.format, zone text, at idgen_catalog.moment)
  RETURNS timestamp
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  unix_ms constant bigint := idgen_catalog.finite(at.unix_ms);
  instant constant timestamptz := idgen_catalog.time_at(unix_ms);
  day timestamp := idgen_catalog.clock_in(zone, instant);
BEGIN
  IF instant IS NULL THEN
    PERFORM idgen_catalog.require_given('at', false);
  ELSIF NOT idgen_catalog.has_date(f) THEN
    RETURN '2000-01-01';
  ELSIF f.period <> 'none' AND NOT f.fields && '{yyyy,iyyy,fyyy,fyyy+1}'
        AND abs(at.unix_ms - idgen_catalog.unix_ms(clock_timestamp())) > 49 * 365 * 86400000::bigint THEN
    RAISE datetime_field_overflow USING
      MESSAGE = format('time "%s" is too far from now for a two-digit year', instant),
      DETAIL = 'Its numbers could repeat those of another century.', HINT = 'Use YYYY in the format.';
  ELSIF at.is_on_calendar THEN
    day := instant AT TIME ZONE 'UTC';
  ELSIF date_part('hour', day) * 60 + date_part('minute', day) < f.day_starts THEN
    day := day - interval '1 day';
  END IF;
  IF day BETWEEN '1002-01-01' AND '9220-01-01' THEN
    RETURN day;
  ELSIF NOT idgen_catalog.covers(f, day) THEN
    RAISE datetime_field_overflow USING MESSAGE = 'a serial number''s year must be from 1000 to 9222';
  END IF;
  RETURN day;
END $$;

CREATE FUNCTION idgen_catalog.require_length(owner text, kept text, asked text) RETURNS void
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF kept <> asked THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('the period of %s is "%s", but the format''s is "%s"',
                       owner, kept, asked),
      HINT = 'Each length of period needs a count of its own.' || CASE WHEN kept = 'none' AND starts_with(owner, 'sequence ')
        THEN format(' If it has only been raised, and has given no number, run: ALTER %s RESTART;', owner) ELSE '' END;
  END IF;
END $$;

CREATE FUNCTION idgen_catalog.today(f idgen_catalog.format, zone text) RETURNS timestamp
  LANGUAGE sql RETURN idgen_catalog.date_for(f, zone, ROW(idgen_catalog.unix_ms(clock_timestamp()), false));

-- Of a gapless series.
CREATE FUNCTION idgen_catalog.highest_count(period bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN CASE period WHEN 0 THEN 1000000000000000000 ELSE 999999999 END;
-- Printing numbers.

CREATE FUNCTION idgen_catalog.date_fields(f idgen_catalog.format, day timestamp) RETURNS text[]
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN string_to_array(to_char(day, 'YYYY YY IYYY IY Q MM MON FMRM IW DD HH24 ') || to_char(
    make_date(idgen_catalog.fiscal_year(f, day), 1, 1)::timestamp, 'YYYY YY ') || to_char(
    make_date(idgen_catalog.fiscal_year(f, day) + 1, 1, 1)::timestamp, 'YYYY YY'), ' ');

CREATE FUNCTION idgen_catalog.luhn_digit(number text) RETURNS integer
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN (SELECT (10 - coalesce(sum(value / 10 + value % 10), 0) % 10) % 10
            FROM regexp_matches(reverse(number) COLLATE "C", '[0-9]', 'g') WITH ORDINALITY digits (digit, place),
                 LATERAL (SELECT digit[1]::integer * (1 + place % 2)) doubled (value));

-- `printed` has the values of the format's columns.
CREATE FUNCTION idgen_catalog.print_digits(
    f idgen_catalog.format, day timestamp, node integer, digits text, printed text[]) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  fields constant text[] := idgen_catalog.date_fields(f, day) || ARRAY[lpad(node::text, 4, '0'), digits] || printed;
  number text := format(f.pieces[1], VARIADIC fields);
BEGIN
  FOR n IN 2 .. cardinality(f.pieces) LOOP
    number := number || idgen_catalog.luhn_digit(number) || format(f.pieces[n], VARIADIC fields);
  END LOOP;
  RETURN number;
END $$;

CREATE FUNCTION idgen_catalog.digits_of(f idgen_catalog.format, count bigint) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN lpad(count::text, greatest(f.counter_width, length(count::text)), '0');

CREATE FUNCTION idgen_catalog.print_number(f idgen_catalog.format, day timestamp, node integer, count bigint)
  RETURNS text
  LANGUAGE sql STABLE
  RETURN idgen_catalog.print_digits(f, day, node, idgen_catalog.digits_of(f, count), array_fill(''::text, '{8}'));
-- What idgen_skip_ahead has added to sequences that may be serials. Their format and zone are not always
-- known, so a serial itself looks here as it begins a period. The name outlives a dump, and the OID a rename.
CREATE TABLE idgen_catalog.serial_skip (
  schema name NOT NULL,
  name name NOT NULL,
  at timestamptz NOT NULL,
  margin bigint NOT NULL CHECK (margin BETWEEN 1 AND 999999999),
  was_unused boolean NOT NULL,
  seq oid NOT NULL
) USING heap;
ALTER TABLE idgen_catalog.serial_skip REPLICA IDENTITY FULL;
CREATE FUNCTION @extschema@.idgen_serial(seq regclass, format text, zone text DEFAULT 'UTC')
  RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;

CREATE FUNCTION idgen_catalog.set_serial(seq regclass, last bigint, format text, zone text) RETURNS bigint
  AS 'MODULE_PATHNAME', 'idgen_serial_set' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_serial(regclass, text, text) IS
  'a serial number that starts again in each period';
-- The zone for a call that sets a count and names none. In any other zone than the one that draws, it
-- could set another day's count.

-- A NULL is a zone that is no constant.
CREATE FUNCTION idgen_catalog.only_zone(owner text, zones text[]) RETURNS text
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF array_position(zones, NULL) > 0 OR (SELECT count(DISTINCT idgen_catalog.folded(zone)) FROM unnest(zones) zone) <> 1 THEN
    RAISE invalid_parameter_value USING MESSAGE = format('cannot tell the time zone of %s', owner),
      DETAIL = CASE zones WHEN '{}' THEN 'No column default passes it to idgen_serial.'
                          ELSE 'The columns that draw from it do not name one constant zone.' END,
      HINT = 'Pass the zone in which its numbers are drawn, such as ''UTC''.';
  END IF;
  RETURN zones[1];
END $$;

CREATE FUNCTION idgen_catalog.zone_of_serial(wanted regclass, format text) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
  SET standard_conforming_strings = on AS $$
DECLARE
  f constant idgen_catalog.format := CASE WHEN wanted IS NOT NULL THEN idgen_catalog.read_format(format) END;
  calls jsonb[];
BEGIN
  -- What is no sequence gets its error from the caller.
  IF NOT EXISTS (SELECT FROM pg_sequence WHERE seqrelid = wanted) OR NOT idgen_catalog.has_date(f) THEN
    RETURN 'UTC';
  END IF;
  calls := ARRAY(
    SELECT call
      FROM pg_depend, LATERAL (
             SELECT idgen_catalog.default_of(adrelid, adnum) FROM pg_attrdef d WHERE (d.tableoid, d.oid) = (classid, objid)
             UNION ALL
             SELECT pg_get_expr(typdefaultbin, 0) FROM pg_type t WHERE (t.tableoid, t.oid) = (classid, objid)) given (expression),
           idgen_catalog.generator_call(expression, 'idgen_serial') call
     WHERE (refclassid, refobjid) = ('pg_class'::regclass, wanted) AND call ->> 'seq' = wanted::text);
  -- On a sequence that is yet unused, the wrong length of period would stay, and every insert fail.
  PERFORM idgen_catalog.require_length(format('sequence %s', wanted), idgen_catalog.length_of((idgen_catalog.read_format(call ->> 'format')).period),
                                       idgen_catalog.length_of(f.period))
     FROM unnest(calls) call WHERE call ->> 'format' IS NOT NULL;
  RETURN idgen_catalog.only_zone(format('sequence %s', wanted), ARRAY(SELECT call ->> 'zone' FROM unnest(calls) call));
END $$;

-- A series that no column draws from has the zone that idgen_gapless has by default.
CREATE FUNCTION idgen_catalog.zone_of_series(wanted text, given_format text) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  zones text[];
BEGIN
  IF idgen_catalog.has_date(idgen_catalog.read_format(given_format)) AND octet_length(wanted) <= 1024 THEN
    SELECT array_agg(zone) INTO zones FROM (
      SELECT zone FROM idgen_catalog.setups_using(wanted) WHERE format IS NOT NULL
      UNION ALL
      SELECT idgen_catalog.generator_call(idgen_catalog.default_of(tbl, idgen_catalog.column_named(tbl, col)), 'idgen_gapless') ->> 'zone'
        FROM idgen_catalog.gapless_defaults()
       WHERE series = wanted AND idgen_catalog.may_draw_gapless((idgen_catalog.table_named(tbl)).relowner)) drawing;
  END IF;
  RETURN idgen_catalog.only_zone(idgen_catalog.series_title(wanted), coalesce(zones, '{UTC}'));
END $$;

CREATE FUNCTION @extschema@.idgen_serial_set(seq regclass, last bigint, format text, zone text DEFAULT NULL)
  RETURNS bigint
  LANGUAGE sql RETURN idgen_catalog.set_serial(seq, last, format, CASE WHEN zone IS NULL
                        THEN idgen_catalog.zone_of_serial(seq, format) ELSE zone END);
COMMENT ON FUNCTION @extschema@.idgen_serial_set(regclass, bigint, text, text) IS
  'moves this period''s count up to last, never back, and returns it';
-- The counts that a transaction keeps in memory, for SQL.

CREATE FUNCTION idgen_catalog.own_count(series text, period bigint) RETURNS bigint
  AS 'MODULE_PATHNAME', 'idgen_own_count' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_catalog.own_count(text, bigint) IS
  'a count that this transaction will write as it commits, or NULL';

-- Holds the series until commit, and leaves the count in its row, where SQL may change it.
CREATE FUNCTION idgen_catalog.held_count(series text, period bigint) RETURNS bigint
  AS 'MODULE_PATHNAME', 'idgen_held_count' LANGUAGE c VOLATILE STRICT;

CREATE FUNCTION idgen_catalog.delete_series(series text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'idgen_gapless_drop' LANGUAGE c VOLATILE;
-- For a count that held_count has just held. A NULL leaves the date as it is.
CREATE FUNCTION idgen_catalog.put_count(
    name text, wanted bigint, count bigint, at timestamptz, first_skipped bigint, last_skipped bigint) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
BEGIN
  UPDATE idgen_catalog.gapless_count
     SET last = count, dated_at = coalesce(at, dated_at), skipped = int8multirange(int8range(1, count + 1))
           * (skipped + int8multirange(int8range(first_skipped, greatest(first_skipped, last_skipped + 1))))
   WHERE (series, period) = (name, wanted);
  RETURN count;
END $$;

-- For idgen_gapless_set. Where a series begins, there is no hole.
CREATE FUNCTION idgen_catalog.raise_to(series text, period bigint, wanted bigint) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  last bigint;
BEGIN
  PERFORM idgen_catalog.in_range('count', wanted, 0, idgen_catalog.highest_count(period)),
          idgen_catalog.require_fitting_period(idgen_catalog.limited('series name', series, 1024), period, wanted);
  last := idgen_catalog.held_count(series, period);
  RETURN CASE WHEN wanted <= last THEN last
              ELSE idgen_catalog.put_count(series, period, wanted, NULL, 1, CASE last WHEN 0 THEN wanted ELSE 0 END) END;
END $$;
CREATE FUNCTION idgen_catalog.gapless_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME', 'idgen_gapless_support' LANGUAGE c STRICT;
COMMENT ON FUNCTION idgen_catalog.gapless_support(internal) IS
  'passes a date or a timestamp to a gapless function without a cast to timestamptz';

CREATE FUNCTION @extschema@.idgen_gapless(
    series text,
    format text DEFAULT '{0}',
    zone text DEFAULT 'UTC',
    at timestamptz DEFAULT now()) RETURNS text
  AS 'MODULE_PATHNAME', 'guarded_idgen_gapless' LANGUAGE c VOLATILE SUPPORT idgen_catalog.gapless_support;

CREATE FUNCTION @extschema@.idgen_gapless_set(
    series text,
    last bigint,
    format text DEFAULT '{0}',
    zone text DEFAULT NULL,
    at timestamptz DEFAULT now()) RETURNS bigint
  AS 'MODULE_PATHNAME', 'guarded_idgen_gapless_set' LANGUAGE c VOLATILE SUPPORT idgen_catalog.gapless_support;
CREATE VIEW @extschema@.idgen_gapless_series WITH (security_barrier) AS
  SELECT series, s.period_length, nullif(c.period, 0) AS period,
         coalesce(idgen_catalog.own_count(series, c.period), c.last) AS last
    FROM idgen_catalog.gapless_series s JOIN idgen_catalog.gapless_count c USING (series)
   WHERE idgen_catalog.require_monitor('view idgen_gapless_series');

COMMENT ON FUNCTION @extschema@.idgen_gapless(text, text, text, timestamptz) IS
  'the next number of a series with no holes; holds the series until commit';
COMMENT ON FUNCTION @extschema@.idgen_gapless_set(text, bigint, text, text, timestamptz) IS
  'moves a period''s count up to last, never back, and returns it';
COMMENT ON VIEW @extschema@.idgen_gapless_series IS 'the last number of each series and period';
CREATE FUNCTION @extschema@.idgen_snowflake_parts(
    id bigint,
    layout text DEFAULT 'twitter',
    OUT at timestamptz,
    OUT node integer,
    OUT counter integer)
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_snowflake_time(id bigint, layout text DEFAULT 'twitter')
  RETURNS timestamptz
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_snowflake_min(at timestamptz, layout text DEFAULT 'twitter')
  RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_snowflake_make(
    at timestamptz,
    node integer,
    counter integer,
    layout text DEFAULT 'twitter') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake_parts(bigint, text) IS 'the fields of a snowflake';
COMMENT ON FUNCTION @extschema@.idgen_snowflake_time(bigint, text) IS 'the time of a snowflake';
COMMENT ON FUNCTION @extschema@.idgen_snowflake_min(timestamptz, text) IS
  'the lowest snowflake of a moment';
COMMENT ON FUNCTION @extschema@.idgen_snowflake_make(timestamptz, integer, integer, text) IS
  'the snowflake that has these fields';
CREATE FUNCTION @extschema@.idgen_snowflake(layout text DEFAULT 'twitter') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;

CREATE FUNCTION @extschema@.idgen_snowflake_advance(id bigint, layout text DEFAULT 'twitter')
  RETURNS bigint
  AS 'MODULE_PATHNAME', 'guarded_idgen_snowflake_advance' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake(text) IS 'a new snowflake';
COMMENT ON FUNCTION @extschema@.idgen_snowflake_advance(bigint, text) IS
  'moves one layout past this id, for good; returns its position';
CREATE FUNCTION @extschema@.idgen_uuid4() RETURNS uuid
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_uuid7() RETURNS uuid
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_uuid7_time(id uuid) RETURNS timestamptz
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_uuid7_min(at timestamptz) RETURNS uuid
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_uuid7_at(at timestamptz) RETURNS uuid
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL SAFE;
CREATE FUNCTION idgen_catalog.bits_of(id uuid) RETURNS bit(128)
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN ('x' || encode(uuid_send(id), 'hex'))::bit(128);

COMMENT ON FUNCTION @extschema@.idgen_uuid4() IS 'a random UUID';
COMMENT ON FUNCTION @extschema@.idgen_uuid7() IS
  'a time-ordered UUID that increases across connections';
COMMENT ON FUNCTION @extschema@.idgen_uuid7_time(uuid) IS 'the time of a version 7 UUID, or NULL';
COMMENT ON FUNCTION @extschema@.idgen_uuid7_min(timestamptz) IS
  'the lowest version 7 UUID of a moment';
COMMENT ON FUNCTION @extschema@.idgen_uuid7_at(timestamptz) IS 'a new version 7 UUID of a moment';
CREATE FUNCTION @extschema@.idgen_create_key(name text, secret bytea DEFAULT NULL) RETURNS void
  AS 'MODULE_PATHNAME', 'guarded_idgen_create_key' LANGUAGE c VOLATILE;

CREATE FUNCTION @extschema@.idgen_drop_key(name text) RETURNS void
  AS 'MODULE_PATHNAME', 'guarded_idgen_drop_key' LANGUAGE c VOLATILE;

-- A worker would go on masking with it, also once the coordinator had a new key of that name.
CREATE FUNCTION idgen_catalog.require_key_off_workers(key text) RETURNS void
  LANGUAGE sql SET search_path = pg_catalog, pg_temp
  RETURN idgen_catalog.require_workers_first(
    format('cannot drop key "%s"', key), format('SELECT FROM idgen_catalog.key WHERE name = %L::text', key),
    format('idgen_drop_key(%L::text)', key));
COMMENT ON FUNCTION @extschema@.idgen_create_key(text, bytea) IS
  'stores an AES key for masks, random by default';
COMMENT ON FUNCTION @extschema@.idgen_drop_key(text) IS 'drops a key for good';
CREATE FUNCTION @extschema@.idgen_mask(id @extschema@.idgen, key text) RETURNS text
  AS 'MODULE_PATHNAME', 'guarded_idgen_mask' LANGUAGE c STABLE PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_unmask(masked text, key text) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME', 'guarded_idgen_unmask' LANGUAGE c STABLE PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_mask_bigint(
    id bigint,
    key text,
    digits integer DEFAULT NULL,
    tweak text DEFAULT '') RETURNS bigint
  AS 'MODULE_PATHNAME', 'guarded_idgen_mask_bigint' LANGUAGE c STABLE PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_unmask_bigint(
    masked bigint,
    key text,
    digits integer DEFAULT NULL,
    tweak text DEFAULT '') RETURNS bigint
  AS 'MODULE_PATHNAME', 'guarded_idgen_unmask_bigint' LANGUAGE c STABLE PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_mask_code(
    id bigint,
    key text,
    length integer DEFAULT 13,
    prefix text DEFAULT '') RETURNS text
  AS 'MODULE_PATHNAME', 'guarded_idgen_mask_code' LANGUAGE c STABLE PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_unmask_code(
    code text,
    key text,
    length integer DEFAULT 13,
    prefix text DEFAULT '') RETURNS bigint
  AS 'MODULE_PATHNAME', 'guarded_idgen_unmask_code' LANGUAGE c STABLE PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_mask_uuid(id uuid, key text) RETURNS uuid
  AS 'MODULE_PATHNAME', 'guarded_idgen_mask_uuid' LANGUAGE c STABLE PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_unmask_uuid(id uuid, key text) RETURNS uuid
  AS 'MODULE_PATHNAME', 'guarded_idgen_unmask_uuid' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_mask(@extschema@.idgen, text) IS
  'an id in a form that gives away only its class';
COMMENT ON FUNCTION @extschema@.idgen_unmask(text, text) IS 'the inverse of idgen_mask';
COMMENT ON FUNCTION @extschema@.idgen_mask_bigint(bigint, text, integer, text) IS
  'a number permuted within 63 bits or some decimal digits';
COMMENT ON FUNCTION @extschema@.idgen_unmask_bigint(bigint, text, integer, text) IS
  'the inverse of idgen_mask_bigint';
COMMENT ON FUNCTION @extschema@.idgen_mask_code(bigint, text, integer, text) IS
  'a number as a short code that gives nothing away';
COMMENT ON FUNCTION @extschema@.idgen_unmask_code(text, text, integer, text) IS
  'the inverse of idgen_mask_code, or NULL if the text is no such code';
COMMENT ON FUNCTION @extschema@.idgen_mask_uuid(uuid, text) IS
  'a version 7 UUID as one of version 4, which does not tell its time';
COMMENT ON FUNCTION @extschema@.idgen_unmask_uuid(uuid, text) IS
  'the inverse of idgen_mask_uuid, or NULL if the UUID is not of version 4';
CREATE FUNCTION @extschema@.idgen_typeid(prefix text DEFAULT '') RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_to_typeid(id uuid, prefix text DEFAULT '') RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_from_typeid(id text, prefix text DEFAULT NULL) RETURNS uuid
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_ulid() RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_to_ulid(id uuid) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE FUNCTION @extschema@.idgen_from_ulid(id text) RETURNS uuid
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION @extschema@.idgen_ulid_time(id text) RETURNS timestamptz
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.time_at(idgen_catalog.bits_of(@extschema@.idgen_from_ulid(id))::bit(48)::bigint);

COMMENT ON FUNCTION @extschema@.idgen_typeid(text) IS 'a new TypeID, which holds a version 7 UUID';
COMMENT ON FUNCTION @extschema@.idgen_to_typeid(uuid, text) IS 'a UUID as a TypeID';
COMMENT ON FUNCTION @extschema@.idgen_from_typeid(text, text) IS
  'the UUID in a TypeID, or NULL if the text is none or has another prefix';
COMMENT ON FUNCTION @extschema@.idgen_ulid() IS 'a new ULID, which holds a version 7 UUID';
COMMENT ON FUNCTION @extschema@.idgen_to_ulid(uuid) IS 'a UUID as a ULID';
COMMENT ON FUNCTION @extschema@.idgen_from_ulid(text) IS 'a ULID as a UUID, or NULL if the text is none';
COMMENT ON FUNCTION @extschema@.idgen_ulid_time(text) IS 'the time of a ULID, or NULL if the text is none';
CREATE FUNCTION @extschema@.idgen_nanoid(size integer DEFAULT 21, alphabet text DEFAULT NULL) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_nanoid(integer, text) IS 'random characters of an alphabet, each equally likely';
-- How a column is numbered. In the format, {col:1} is the first of `printed`. The condition is SQL on
-- a row named new.
CREATE TYPE idgen_catalog.setup AS (
  tbl regclass, col name, format text, zone text, per name[], dated_by name, printed name[], condition text,
  series text, start_at bigint, sealed boolean, in_order boolean);

CREATE TYPE idgen_catalog.finding AS (
  problem text, series text, period bigint, first bigint, last bigint, number text);

-- The series that a column had when its numbering was stopped. OIDs mean nothing in another database.
CREATE TABLE idgen_catalog.stopped_numbering (
  system_id bigint,
  database oid,
  tbl oid,
  col smallint,
  series text NOT NULL,
  PRIMARY KEY (system_id, database, tbl, col)
) USING heap;
-- The columns that a numbering uses, and SQL for their values in a row named new or old.

CREATE FUNCTION idgen_catalog.table_named(tbl regclass) RETURNS pg_class
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  facts constant pg_class := (SELECT c FROM pg_class c WHERE oid = tbl);
BEGIN
  PERFORM idgen_catalog.require_given('tbl', tbl IS NOT NULL);
  IF facts.oid IS NULL THEN
    RAISE undefined_table USING MESSAGE = format('table with OID %s does not exist', tbl::oid);
  ELSIF facts.relkind NOT IN ('r', 'p', 'f') THEN
    RAISE wrong_object_type USING MESSAGE = format('"%s" is not a table', facts.relname);
  END IF;
  RETURN facts;
END $$;

-- A row that moves to another partition is deleted and inserted.
CREATE FUNCTION idgen_catalog.sees_deletes(setup idgen_catalog.setup) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN (SELECT setup.sealed OR relkind = 'p' OR relispartition FROM pg_class WHERE oid = setup.tbl);

CREATE FUNCTION idgen_catalog.column_named(tbl regclass, col name) RETURNS smallint
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number constant smallint := (SELECT attnum FROM pg_attribute
                                WHERE (attrelid, attname) = (tbl, col) AND attnum > 0 AND NOT attisdropped);
BEGIN
  PERFORM idgen_catalog.require_given('col', col IS NOT NULL);
  IF number IS NULL THEN
    RAISE undefined_column USING MESSAGE = format('column "%s" of table %s does not exist', col, tbl);
  END IF;
  RETURN number;
END $$;

CREATE FUNCTION idgen_catalog.type_of(tbl regclass, col name) RETURNS regtype
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT chain FROM pg_attribute, idgen_catalog.type_chain(atttypid) chain
           WHERE (attrelid, attname) = (tbl, col) AND (SELECT typtype <> 'd' FROM pg_type WHERE oid = chain));
END $$;

CREATE FUNCTION idgen_catalog.is_integer(type regtype) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN type IN ('smallint', 'integer', 'bigint', 'numeric');

CREATE FUNCTION idgen_catalog.is_text(type regtype) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN type IN ('text', 'varchar', 'bpchar');

-- Equal values give the same text, under every setting. Text is cut where no name of a series fits.
CREATE FUNCTION idgen_catalog.text_sql(type regtype, value text) RETURNS text
  LANGUAGE sql STABLE
  RETURN format(CASE
    WHEN idgen_catalog.is_text(type) THEN 'left(%s::text, 1025)'
    WHEN type IN ('smallint', 'integer', 'bigint', 'uuid', 'oid', 'name') THEN '%s::text'
    WHEN type = 'numeric'::regtype THEN 'trim_scale(%s)::text'
    WHEN type = 'date'::regtype THEN '(to_json(%s::date) #>> ''{}'')'
    ELSE 'CASE WHEN %s IS NOT NULL THEN concat(%1$s) END' END, value);

CREATE FUNCTION idgen_catalog.texts_sql(tbl regclass, columns name[], row_name text) RETURNS text[]
  LANGUAGE sql STABLE
  RETURN ARRAY(SELECT idgen_catalog.text_sql(idgen_catalog.type_of(tbl, col), format('%s.%I', row_name, col))
                 FROM unnest(columns) WITH ORDINALITY listed (col, place) ORDER BY place);

-- 0 is no number.
CREATE FUNCTION idgen_catalog.number_sql(tbl regclass, col name, row_name text) RETURNS text
  LANGUAGE sql STABLE
  RETURN format(CASE WHEN idgen_catalog.is_integer(idgen_catalog.type_of(tbl, col))
                  THEN 'nullif(%s.%I, 0)::text' ELSE 'left(%s.%I::text, 1025)' END, row_name, col);

-- Unix seconds. A date or a timestamp is read as in UTC.
CREATE FUNCTION idgen_catalog.date_sql(col name, row_name text) RETURNS text
  LANGUAGE sql STABLE
  RETURN coalesce('extract(epoch FROM ' || row_name || '.' || quote_ident(col) || ')', 'NULL::numeric');

CREATE FUNCTION idgen_catalog.is_on_calendar(tbl regclass, col name) RETURNS boolean
  LANGUAGE sql STABLE RETURN coalesce(idgen_catalog.type_of(tbl, col) <> 'timestamptz'::regtype, false);

-- What a value of a per column adds to the name of the series.
CREATE FUNCTION idgen_catalog.series_suffix(value text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN coalesce('/' || replace(replace(value COLLATE "C", E'\\', E'\\\\'), '/', E'\\/'), E'/\\N');

-- The inverse, for all the values.
CREATE FUNCTION idgen_catalog.values_in(series text, stem text) RETURNS text[]
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN ARRAY(SELECT regexp_replace(nullif(hit[1], E'\\N'), E'\\\\(.)', E'\\1', 'g')
                 FROM regexp_matches(substr(series, length(stem) + 1) COLLATE "C", E'/((?:[^/\\\\]|\\\\.)*)', 'g') hit);

CREATE FUNCTION idgen_catalog.is_series_of(series text, stem text, per_count integer) RETURNS boolean
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  -- '0' follows '/'.
  RETURN series COLLATE "C" BETWEEN stem AND stem || '0' AND starts_with(series COLLATE "C", stem)
     AND substr(series, length(stem) + 1) COLLATE "C" ~ (E'^(?:/(?:[^/\\\\]|\\\\.)*){' || per_count::text || '}$');

CREATE FUNCTION idgen_catalog.series_title(series text) RETURNS text
  LANGUAGE sql IMMUTABLE RETURN 'series "' || idgen_catalog.quotable(series) || '"';

CREATE FUNCTION idgen_catalog.may_draw_gapless(role oid) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN idgen_catalog.holds(role, 'application')
      OR idgen_catalog.was_granted(role, '@extschema@.idgen_gapless(text, text, text, timestamptz)');
-- Reading numbers as people store them. A number is read as an array of its period and its count.

-- Some date that has these values for the format's fields. A year of two digits is within 50 of now.
CREATE FUNCTION idgen_catalog.find_date(f idgen_catalog.format, read text[]) RETURNS timestamp
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  value constant jsonb :=
    jsonb_object(f.fields, read) - ((idgen_catalog.field_names())[16:] || '{luhn}');
  latest constant integer := date_part('year', now() AT TIME ZONE 'UTC') + 50;
  near constant integer := coalesce(
    coalesce(value ->> 'yyyy', value ->> 'iyyy', value ->> 'fyyy', value ->> 'fyyy+1')::integer,
    latest - (latest - coalesce(value ->> 'yy', value ->> 'iy', value ->> 'fy', value ->> 'fy+1')::integer) % 100,
    2000);
  hour constant interval := make_interval(hours => coalesce(value ->> 'hh24', '0')::integer);
  day_of_month constant integer := value ->> 'dd';
  month constant integer := value ->> 'mm';
  year integer;
  day timestamp;
BEGIN
  IF near NOT BETWEEN 999 AND 9223 THEN
    RETURN NULL;
  END IF;
  -- The first dates tried are nearly always right. A week's run through its days, and others' through months.
  FOR d IN coalesce(day_of_month, 1) .. coalesce(day_of_month, CASE WHEN value ? 'iw' THEN 1 ELSE 31 END) LOOP
    FOREACH year IN ARRAY ARRAY[near, near + 1, near - 1] LOOP
      FOR m IN CASE WHEN value ? 'iw' THEN 0 ELSE coalesce(month, 1) END
            .. CASE WHEN value ? 'iw' THEN 6 ELSE coalesce(month, 12) END LOOP
        day := hour + CASE WHEN value ? 'iw'
          THEN idgen_catalog.monday_of(year, (value ->> 'iw')::integer) + make_interval(days => m)
          ELSE make_date(year, 1, 1) + make_interval(months => m - 1, days => d - 1) END;
        IF jsonb_object((idgen_catalog.field_names())[:15],
                        lower(idgen_catalog.date_fields(f, day)::text COLLATE "C")::text[]) @> value
           AND idgen_catalog.covers(f, day) THEN
          RETURN day;
        END IF;
      END LOOP;
    END LOOP;
  END LOOP;
  RETURN NULL;
END $$;

-- Of loosened text, by one form of the format's pattern. The third element is 1 if the count has the
-- digits that would be printed, and 0 if it has more or fewer zeros. Unless `printed` is NULL, the
-- text must show those values.
CREATE FUNCTION idgen_catalog.match_number(
    f idgen_catalog.format, pattern text, number text, printed text[], node integer) RETURNS bigint[]
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  read constant text[] := regexp_match(number COLLATE "C", pattern);
  digits constant text := read[array_position(f.fields, 'count')];
  day timestamp := '2000-01-01';
  period bigint := 0;
BEGIN
  IF read IS NULL THEN
    RETURN NULL;
  ELSIF f.fields <> '{count}' THEN
    day := CASE WHEN idgen_catalog.has_date(f) THEN idgen_catalog.find_date(f, read) ELSE day END;
    IF printed IS NULL THEN
      printed := ARRAY(SELECT read[array_position(f.fields, 'col:' || n)] FROM generate_series(1, 8) n);
    END IF;
    -- Printing it again checks the node, the columns, check digits, and fields that stand twice.
    IF day IS NULL OR number COLLATE "C" <> idgen_catalog.loosened(
         idgen_catalog.print_digits(f, day, node, digits, printed)) THEN
      RETURN NULL;
    END IF;
    period := idgen_catalog.period_of(f, day);
  END IF;
  IF digits::numeric BETWEEN 1 AND idgen_catalog.highest_count(period) THEN
    RETURN ARRAY[period, digits::bigint, (digits = idgen_catalog.digits_of(f, digits::bigint))::integer];
  END IF;
  RETURN NULL;
END $$;

-- NULL for a label. If a column that the format prints may have changed since, any text can stand in
-- its place, beside a count with just the digits that would be printed.
CREATE FUNCTION idgen_catalog.read_loosely(
    f idgen_catalog.format, number text, printed text[], node integer, is_integer boolean, may_differ boolean)
  RETURNS bigint[]
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  loose constant text := CASE WHEN octet_length(number) <= 1024 THEN idgen_catalog.loosened(number) END;
  pattern text := f.pattern;
  read bigint[];
  first_read bigint[];
BEGIN
  -- A column at either end has lost its white space.
  FOR n IN 1 .. coalesce(cardinality(printed), 0) LOOP
    pattern := replace(pattern, '(col:' || n || ')', '(.{' || least(length(idgen_catalog.trimmed(printed[n])), 255) || ','
                                                           || least(length(printed[n]), 255) || '})');
  END LOOP;
  -- A column of integers has lost the zeros with which a date, a node or a column began.
  FOR zeros IN 0 .. CASE WHEN is_integer THEN 18 ELSE 0 END LOOP
    read := idgen_catalog.match_number(f, pattern, repeat('0', zeros) || loose, coalesce(printed, '{}'), node);
    IF read[3] = 1 OR read IS NOT NULL AND f.fields = '{count}' AND f.pieces[1] LIKE '%$s' THEN
      RETURN read[:2];
    END IF;
    first_read := coalesce(first_read, read);
  END LOOP;

  IF first_read IS NULL AND may_differ THEN
    pattern := regexp_replace(f.pattern, '[(]col:[1-8][)]', '(.*?)', 'g');
    read := coalesce(
      idgen_catalog.match_number(
        f, replace(pattern, '([0-9]+)', '([0-9]{' || f.counter_width || '})'), loose, NULL, node),
      idgen_catalog.match_number(f, pattern, loose, NULL, node));
    first_read := CASE WHEN read[3] = 1 THEN read END;
  END IF;
  RETURN first_read[:2];
END $$;
-- Calls read_loosely only for what the format does not print exactly so.
CREATE FUNCTION idgen_catalog.read_number(
    f idgen_catalog.format, format text, number text, printed text[], node integer, is_integer boolean, may_differ boolean)
  RETURNS bigint[]
  AS 'MODULE_PATHNAME', 'idgen_read_number' LANGUAGE c STABLE;

CREATE FUNCTION idgen_catalog.reading_node() RETURNS integer
  AS 'MODULE_PATHNAME', 'idgen_reading_node' LANGUAGE c STABLE;

-- Goes on from all rows that are committed by now, whatever the snapshot.
CREATE FUNCTION idgen_catalog.go_on_from_later_rows(tbl regclass, stem text) RETURNS void
  AS 'MODULE_PATHNAME', 'idgen_go_on_from_later_rows' LANGUAGE c VOLATILE STRICT;
-- Conditions and other expressions on a row, as SQL for a trigger.

-- Of SQL that the server has written. A name with its qualifier is one token.
CREATE FUNCTION idgen_catalog.tokens_in(sql text) RETURNS TABLE (token text, place bigint)
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
  SELECT hit[1], place FROM regexp_matches(sql COLLATE "C",
    $r$(?:'[^']*')+|(?:(?:"[^"]*")+|[A-Za-z0-9_]+)(?:[.](?:(?:"[^"]*")+|[A-Za-z0-9_]+|[*]))?|.$r$, 'g')
    WITH ORDINALITY tokens (hit, place);
END;

CREATE FUNCTION idgen_catalog.with_tokens(sql text, replacements jsonb) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN (SELECT string_agg(coalesce(replacements ->> token, token), '' ORDER BY place)
            FROM idgen_catalog.tokens_in(sql));

CREATE FUNCTION idgen_catalog.on_old_row(sql text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN (SELECT string_agg(regexp_replace(token, '^new[.]', 'old.'), '' ORDER BY place)
            FROM idgen_catalog.tokens_in(sql));

-- Written so that its constants and names read back the same in any session.
CREATE FUNCTION idgen_catalog.when_of(trigger oid) RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET DateStyle = ISO SET IntervalStyle = postgres
  SET extra_float_digits = 3 SET quote_all_identifiers = off SET standard_conforming_strings = on
  RETURN (WITH definition AS (SELECT * FROM idgen_catalog.tokens_in(pg_get_triggerdef(trigger)))
          SELECT string_agg(CASE WHEN starts_with(token, '''') AND strpos(token, E'\\') > 0
                              THEN 'E' || replace(token, E'\\', E'\\\\') ELSE token END, '' ORDER BY place) FROM definition
           WHERE place BETWEEN (SELECT min(place) + 3 FROM definition WHERE token = 'WHEN')
                           AND (SELECT max(place) - 3 FROM definition WHERE token = 'EXECUTE'));

CREATE FUNCTION idgen_catalog.operators_in_rule(tbl regclass) RETURNS text[]
  LANGUAGE sql
  RETURN ARRAY(SELECT hit[1] FROM pg_rewrite, regexp_matches(ev_qual::text, ':opnos? ([(]o [0-9 ]+|[0-9]+)', 'g') hit
                WHERE (ev_class, rulename) = (tbl, '~idgen'));

-- Text that parses both within CASE and within parentheses is one expression, and a cursor takes only
-- one statement.
CREATE FUNCTION idgen_catalog.run_with_expression(
    statement text, source text, condition text, callers_path text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  trial constant text := format(E'SELECT FROM %s WHERE CASE WHEN true THEN %s\nEND IS NULL', source, condition);
  unread refcursor;
BEGIN
  PERFORM set_config('search_path', callers_path, true);
  OPEN unread FOR EXECUTE trial;
  CLOSE unread;
  EXECUTE statement;
EXCEPTION WHEN invalid_cursor_definition THEN
  RAISE syntax_error USING
    MESSAGE = format('condition "%s" is not one expression', idgen_catalog.quotable(condition));
END $$;

-- The server writes the condition out, as that of a rule which is never kept.
CREATE FUNCTION idgen_catalog.written_on_new(tbl regclass, condition text, callers_path text)
  RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET extra_float_digits = 3
  SET quote_all_identifiers = off AS $$
DECLARE
  name constant text := tbl;
  rule constant text := E'CREATE OR REPLACE RULE "~idgen" AS ON INSERT TO %s WHERE (%s\n) DO NOTHING';
  written text;
  operators text[];
BEGIN
  PERFORM idgen_catalog.run_with_expression(format(rule, name, condition), name || ' new', condition, callers_path);
  SET LOCAL DateStyle = ISO;
  SET LOCAL IntervalStyle = postgres;
  SET LOCAL standard_conforming_strings = on;
  SELECT pg_get_ruledef(oid) INTO written FROM pg_rewrite WHERE (ev_class, rulename) = (tbl, '~idgen');
  written := substring(substr(written, strpos(written, name) + length(name))
                       FROM 'WHERE[[:space:]]+(.*) DO NOTHING;$');

  -- Some forms have no place for an operator's schema. Read again, as by a restore, they fail or get
  -- another operator, such as text's for citext's.
  operators := idgen_catalog.operators_in_rule(tbl);
  BEGIN
    EXECUTE format(rule, name, written);
  EXCEPTION WHEN undefined_function OR ambiguous_function THEN
    operators := NULL;
  END;
  IF operators IS DISTINCT FROM idgen_catalog.operators_in_rule(tbl) THEN
    RAISE feature_not_supported USING
      MESSAGE = format('condition "%s" would not keep its operators in a trigger', idgen_catalog.quotable(condition)),
      HINT = 'Compare with =, <> or IN, in place of IS DISTINCT FROM, NULLIF, CASE x WHEN or a comparison of rows.';
  END IF;
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  RETURN written;
END $$;

-- A condition may name its table, which only a CHECK takes. That is never kept either.
CREATE FUNCTION idgen_catalog.without_table_name(tbl regclass, condition text, callers_path text)
  RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET extra_float_digits = 3
  SET quote_all_identifiers = off AS $$
DECLARE
  written text;
BEGIN
  PERFORM idgen_catalog.run_with_expression(
    format(E'ALTER TABLE %s ADD CONSTRAINT "~idgen" CHECK (%s\n) NOT VALID', tbl, condition),
    tbl::text, condition, callers_path);
  PERFORM set_config('search_path', callers_path, true);
  SELECT idgen_catalog.with_tokens(pg_catalog.pg_get_expr(conbin, conrelid), pg_catalog.jsonb_build_object(
           pg_catalog.format('%I.*', (idgen_catalog.table_named(tbl)).relname), 'new.*'))
    INTO written FROM pg_catalog.pg_constraint
   WHERE conrelid OPERATOR(pg_catalog.=) tbl::pg_catalog.oid AND conname OPERATOR(pg_catalog.=) '~idgen';
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  RETURN written;
END $$;

CREATE FUNCTION idgen_catalog.condition_on_new(tbl regclass, condition text, callers_path text)
  RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN idgen_catalog.written_on_new(tbl, condition, callers_path);
EXCEPTION WHEN undefined_table OR undefined_column THEN
  RETURN idgen_catalog.written_on_new(
    tbl, idgen_catalog.without_table_name(tbl, condition, callers_path), callers_path);
END $$;

-- A BEFORE trigger cannot see generated columns, so it gets their expressions in their place.
CREATE FUNCTION idgen_catalog.before_generating(tbl regclass, sql text) RETURNS text
  LANGUAGE sql SET search_path = pg_catalog, pg_temp SET DateStyle = ISO SET IntervalStyle = postgres
  SET extra_float_digits = 3 SET quote_all_identifiers = off
  RETURN idgen_catalog.with_tokens(sql, (
    SELECT jsonb_object_agg(format('new.%I', attname), format('(%s::%s%s)',
             substring(idgen_catalog.written_on_new(
               tbl, format('num_nulls(%s) = 0', pg_get_expr(adbin, adrelid)), 'pg_catalog, pg_temp')
               FROM '^[(]num_nulls([(].*[)]) = 0[)]$'),
             format_type(atttypid, atttypmod), ' COLLATE ' || nullif(attcollation, 0)::regcollation))
      FROM pg_attribute JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
     WHERE attrelid = tbl AND attgenerated <> ''
       AND format('new.%I', attname) IN (SELECT token FROM idgen_catalog.tokens_in(sql))));
-- Why a row of a numbered table is refused, in both editions' words.

-- The settings with which pg_dump begins its scripts.
CREATE FUNCTION idgen_catalog.is_restoring(callers_path text) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN callers_path = '' AND current_setting('row_security') = 'off'
     AND current_setting('check_function_bodies') = 'off';

CREATE FUNCTION idgen_catalog.refuse_row(problem text, tbl regclass, number text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  later constant text := 'Give triggers that change the row or add rows names that sort before "~idgen", '
                         'as those do that begin with an ASCII letter.';
  refusal record;
BEGIN
  SELECT * INTO refusal FROM (VALUES
    ('duplicate', '23505', 'number "%s" of table %s is taken in its series',
     'Leave the number empty to get the next one.'),
    ('changed', '23000', 'cannot change number "%s" of table %s', 'To correct it, call idgen_stop_numbering first.'),
    ('moved', '23000', 'cannot move number "%s" of table %s to another series or period',
     'Set the number to NULL in the same update, to get the next one there.'),
    ('reread', '23000', 'number "%s" of table %s would not read the same after this change to a column that it prints',
     'Leave the column as it is, or call idgen_stop_numbering and correct both.'),
    ('unnumbered', '23502', 'a row of table %2$s is due and has no number', later),
    ('altered', '27000', 'number "%s" of table %s was no longer right when its row was stored', later),
    ('period', '23514', 'number "%s" of table %s is of another period than its row''s date',
     'Correct the date or the number, or leave the number empty to get the next one.'),
    ('shown', '23514', 'number "%s" of table %s shows another value than its row has in that column',
     'Correct the column or the number, or leave the number empty to get the next one.'),
    ('brought', '23514', 'table %2$s is sealed, so a row cannot bring number "%1$s"', 'Leave the number empty.'),
    ('deleted', '23514', 'table %2$s is sealed, so the row with number "%1$s" cannot be deleted',
     'Mark the row as cancelled instead.'),
    ('fixed', '23514', 'table %2$s is sealed, so the columns that number "%1$s" goes by cannot change',
     'Mark the row as cancelled, and add another.'),
    ('truncated', '23514', 'table %2$s is sealed, so it cannot be truncated',
     'Call idgen_number_rows again without sealed, or idgen_stop_numbering.'),
    ('order', '23514', 'number "%s" of table %s would be out of order by its date',
     'Date it no earlier than the previous number of its series and period. If that row is gone, call idgen_set_number.'),
    -- These come before row security is checked, so they show no number.
    ('unfit', '42804', 'the numbered column of table %2$s cannot keep the next number as it is', 'Use a column of type text.'),
    ('overflow', '22003', 'the next number is out of range for the numbered column of table %2$s', 'Use a wider type.'),
    ('outgrown', '2200H', 'a count of table %2$s has outgrown its digits, and would run into a column''s value',
     'Call idgen_number_rows with a letter or a sign between the count and the column.'),
    ('undated', '22004', 'the date of a row that is to be numbered in table %2$s must not be null', 'Give it a date.'),
    ('incomplete', '55000', 'a trigger that numbers table %2$s is missing or switched off',
     'Call idgen_number_rows again, or idgen_stop_numbering.'),
    ('renamed', '55000', 'the label of an enum that names a series of table %2$s has been renamed',
     'Call idgen_number_rows again. If the label has named another series before, also lower its count with idgen_set_number.'),
    ('stale', '40001', 'could not serialize access, since table %2$s or its numbering has changed', 'Retry the transaction.'),
    ('owner', '42501', 'permission denied to number table %2$s, whose owner may not execute idgen_gapless',
     'Grant it EXECUTE on that function.'),
    ('hidden', '42501', 'cannot look for another row with number "%s" in the series of table %s',
     'A number below the series'' count needs a role that may read all its rows, and tables with one owner.')
  ) known (name, code, message, hint) WHERE name = problem;
  RAISE USING ERRCODE = refusal.code, MESSAGE = format(refusal.message, idgen_catalog.quotable(number), tbl),
    HINT = CASE WHEN idgen_catalog.is_restoring('') AND refusal.code LIKE '23%'
      THEN 'To restore rows as they were, use --disable-triggers.' ELSE refusal.hint END;
END $$;

-- For the trigger that records a set-up, which never fires, and that which keeps a sealed table from
-- being emptied. The latter stays on a partition that is detached, where it means nothing.
CREATE FUNCTION idgen_catalog.guard_table() RETURNS trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF TG_OP = 'TRUNCATE' AND NOT EXISTS (
       SELECT FROM idgen_catalog.numbering_part WHERE tbl = TG_RELID AND series = TG_ARGV[0]) THEN
    PERFORM idgen_catalog.refuse_row('stale', TG_RELID, NULL);
  END IF;
  PERFORM idgen_catalog.refuse_row(CASE TG_OP WHEN 'TRUNCATE' THEN 'truncated' ELSE 'incomplete' END, TG_RELID, NULL)
     FROM idgen_catalog.numbering_state
    WHERE tbl = TG_RELID AND series = TG_ARGV[0] AND (TG_OP = 'TRUNCATE' OR NOT is_complete);
  RETURN NULL;
END $$;
-- Queries for the numbers in users' tables, which run with the caller's rights.

-- A transaction's snapshot sees no rows in a table that was rewritten since.
CREATE FUNCTION idgen_catalog.require_visible(root regclass) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF current_setting('transaction_isolation') NOT LIKE 'read %' THEN
    PERFORM idgen_catalog.refuse_row('stale', tbl, NULL) FROM idgen_catalog.family_of(root)
      WHERE (idgen_catalog.table_named(tbl)).relfilenode <> pg_relation_filenode(tbl);
  END IF;
  RETURN true;
END $$;

-- Its columns are series, number, serial (the period and the count, or NULL), is_due, at and is_own.
-- is_due and at take rights on further columns, and are NULL unless they are asked for.
CREATE FUNCTION idgen_catalog.rows_sql(
    setup idgen_catalog.setup, with_due boolean, with_date boolean, only_series text, filter text DEFAULT 'true',
    is_own text DEFAULT 'false')
  RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number constant text := idgen_catalog.number_sql(setup.tbl, setup.col, 'new');
  is_due constant text :=
    CASE WHEN with_due THEN format('((%s) IS TRUE)', coalesce(setup.condition, 'true')) ELSE 'NULL::boolean' END;
  series constant text := quote_literal(setup.series) || '::text' || coalesce((
    SELECT string_agg(format(' || idgen_catalog.series_suffix(%s)', value), '' ORDER BY place)
      FROM unnest(idgen_catalog.texts_sql(setup.tbl, setup.per, 'new')) WITH ORDINALITY per (value, place)), '');
BEGIN
  -- Column by column, for their indexes.
  IF idgen_catalog.is_series_of(only_series, setup.series, cardinality(setup.per)) THEN
    SELECT concat_ws(' AND ', filter, string_agg(format(
             CASE WHEN value IS NULL THEN 'new.%I IS NULL' WHEN type < 16384 THEN 'new.%I = %L::%s' ELSE 'true' END,
             col, value, format_type(type, -1)), ' AND '))
      INTO filter FROM unnest(setup.per, idgen_catalog.values_in(only_series, setup.series)) per (col, value),
                       idgen_catalog.type_of(setup.tbl, col) type;
  END IF;
  RETURN format(
    '(SELECT (%s) COLLATE "C" AS series, %s COLLATE "C" AS number, idgen_catalog.read_number('
    'idgen_catalog.read_row_format(%L), %3$L, %2$s COLLATE "C", ARRAY[%4$s]::text[], %5$s, %6$L, %14$L) AS serial, '
    '%7$s AS is_due, %8$s AS at, %13$s AS is_own FROM %9$s %10$s new '
    'WHERE idgen_catalog.require_visible(%10$L) AND %11$s AND %12$s OFFSET 0)',
    series, number, setup.format, array_to_string(idgen_catalog.texts_sql(setup.tbl, setup.printed, 'new'), ', '),
    idgen_catalog.reading_node(), idgen_catalog.is_integer(idgen_catalog.type_of(setup.tbl, setup.col)), is_due,
    idgen_catalog.date_sql(CASE WHEN with_date THEN setup.dated_by END, 'new'),
    CASE WHEN (idgen_catalog.table_named(setup.tbl)).relkind <> 'p' THEN 'ONLY' END, setup.tbl, filter,
    coalesce('(' || series || ') COLLATE "C" = ' || quote_literal(only_series), 'true'), is_own,
    NOT setup.printed <@ setup.per);
END $$;

-- The same for a table, and those that inherit from it and share its series.
CREATE FUNCTION idgen_catalog.family_rows_sql(setup idgen_catalog.setup) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  member regclass;
  tables text[];
BEGIN
  FOR member IN SELECT tbl FROM idgen_catalog.family_of(setup.tbl) f WHERE NOT is_partition
                   AND EXISTS (SELECT FROM idgen_catalog.numbering_part WHERE tbl = f.tbl AND series = setup.series)
  LOOP
    setup.tbl := member;
    tables := tables || idgen_catalog.rows_sql(setup, false, setup.in_order, NULL);
  END LOOP;
  RETURN '(' || array_to_string(tables, ' UNION ALL ') || ')';
END $$;

CREATE FUNCTION idgen_catalog.is_blank(number text) RETURNS boolean
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN (idgen_catalog.trimmed(number) <> '') IS NOT TRUE;

-- Lets the owner see all rows of those of its tables that force row security on it. The caller rolls
-- this back, or runs the statements that it returns.
CREATE FUNCTION idgen_catalog.lift_row_security(tables regclass[]) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  forced constant regclass[] := ARRAY(
    SELECT oid FROM pg_class WHERE oid = ANY (tables) AND row_security_active(oid) AND pg_has_role(relowner, 'USAGE'));
  tbl regclass;
  undo text := '';
BEGIN
  FOREACH tbl IN ARRAY forced LOOP
    EXECUTE format('ALTER TABLE %s NO FORCE ROW LEVEL SECURITY', tbl);
    undo := undo || format('ALTER TABLE %s FORCE ROW LEVEL SECURITY;', tbl);
  END LOOP;
  RETURN undo;
EXCEPTION WHEN object_in_use THEN
  RAISE object_in_use USING MESSAGE = format('cannot see all rows of table %s while this transaction is using it', tbl),
    DETAIL = 'Row security is forced on its owner.', HINT = 'Make the call in a transaction of its own.';
END $$;

CREATE FUNCTION idgen_catalog.try_id_as_text(id text) RETURNS text
  LANGUAGE sql IMMUTABLE RETURN @extschema@.idgen_try(id::text)::text;

-- `per` has a value for each per column, in any spelling that its type reads.
CREATE FUNCTION idgen_catalog.series_named(setup idgen_catalog.setup, per text[]) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  series text := setup.series;
  given record;
  value text;
BEGIN
  IF cardinality(per) IS DISTINCT FROM cardinality(setup.per) THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('per must have one value for each of the columns %s', setup.per);
  END IF;
  FOR given IN SELECT spelled, type, EXISTS (
                        SELECT FROM pg_attribute, idgen_catalog.type_chain(atttypid) chain
                         WHERE (attrelid, attname) = (setup.tbl, col)
                           AND chain = (SELECT oid FROM pg_type WHERE (typname, typnamespace) = ('idgen', idgen_catalog.home()))
                      ) AS is_id
                 FROM unnest(setup.per, per) listed (col, spelled), idgen_catalog.type_of(setup.tbl, col) type
  LOOP
    PERFORM idgen_catalog.limited('a value in per', coalesce(given.spelled, ''), 1024);
    IF given.is_id THEN
      value := idgen_catalog.try_id_as_text(given.spelled);
      IF value IS NULL AND given.spelled IS NOT NULL THEN
        RAISE invalid_text_representation USING
          MESSAGE = format('invalid input syntax for type idgen: "%s"', idgen_catalog.quotable(given.spelled));
      END IF;
    ELSE
      EXECUTE 'SELECT ' || idgen_catalog.text_sql(given.type, format('%L::%s', given.spelled, format_type(given.type, -1)))
        INTO value;
    END IF;
    series := series || idgen_catalog.series_suffix(value);
  END LOOP;
  RETURN idgen_catalog.limited('series name', series, 1024);
END $$;

-- Among all tables of the series. The date is that of the highest number.
CREATE FUNCTION idgen_catalog.highest_number(
    setup idgen_catalog.setup, series text, period bigint, OUT count bigint, OUT dated_at timestamptz)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  EXECUTE format('SELECT serial[2], to_timestamp(at) FROM (%s) numbers WHERE serial[1] = $1 ORDER BY 1 DESC LIMIT 1', (
    SELECT string_agg(idgen_catalog.rows_sql(source, false, source.in_order, highest_number.series), ' UNION ALL ')
      FROM idgen_catalog.sources_of(setup.series) source))
    INTO count, dated_at USING period;
END $$;
-- Dumps of version 1.1 name these three in their triggers. They only raise an error.
CREATE FUNCTION @extschema@.idgen_number_row() RETURNS trigger
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_number_row() IS 'for restoring the numbered tables of version 1.1';

CREATE FUNCTION @extschema@.idgen_has_number(VARIADIC "any") RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_has_number("any") IS 'for restoring the numbered tables of version 1.1';

CREATE FUNCTION @extschema@.idgen_take_number(tbl oid, series text, VARIADIC "any") RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_take_number(oid, text, "any") IS
  'for restoring the numbered tables of version 1.1';

-- Such a set-up has four triggers, and that before an insert has the columns:
--   WHEN (idgen_has_number(number, date or now(), per...) OR condition)
CREATE FUNCTION idgen_catalog.convert_old_setups(of_table oid, least_triggers integer) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old record;
  parts text[];
  columns name[];
BEGIN
  FOR old IN SELECT array_agg(t.oid) AS triggers, min(t.oid) FILTER (WHERE tgtype = 7) AS before_insert,
                    min(idgen_catalog.first_column_in(t.oid)) AS col
               FROM pg_trigger t JOIN pg_proc p ON p.oid = tgfoid
              WHERE tgrelid = of_table AND tgparentid = 0 AND tgnargs = 3
                AND (pronamespace, proname) = (idgen_catalog.home(), 'idgen_number_row')
              GROUP BY tgargs HAVING count(*) >= least_triggers
  LOOP
    parts := regexp_match(idgen_catalog.when_of(old.before_insert),
                          '^[(](?:"[^"]*"|[^"(])*[(]((?:"[^"]*"|now[(][)]|[^")])*)[)] OR[[:space:]]+(.*)[)]$');
    columns := ARRAY(SELECT (parse_ident(token))[2] FROM idgen_catalog.tokens_in(parts[1])
                      WHERE token LIKE 'new.%' OR token = 'now' ORDER BY place);
    PERFORM idgen_catalog.convert_setup(
      old.triggers, old.col, CASE WHEN parts IS NOT NULL THEN columns[3:] END, columns[2], parts[2]);
  END LOOP;
END $$;

CREATE FUNCTION idgen_catalog.convert_restored_setups() RETURNS event_trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.convert_old_setups(tgrelid, 4) FROM pg_event_trigger_ddl_commands(), LATERAL (
    SELECT tgrelid FROM pg_trigger t WHERE (t.tableoid, t.oid) = (classid, objid)
       AND (SELECT proname FROM pg_proc WHERE oid = tgfoid) = 'idgen_number_row' OFFSET 0) made;
END $$;
-- The path of a row, which is in src/api/numbering. Writers, and whoever adds a partition or restores
-- the table, must be able to execute these functions.

CREATE FUNCTION idgen_catalog.show_new(VARIADIC "any") RETURNS boolean
  AS 'MODULE_PATHNAME', 'idgen_show_new' LANGUAGE c VOLATILE;

CREATE FUNCTION idgen_catalog.show_old(number "any", is_due boolean) RETURNS boolean
  AS 'MODULE_PATHNAME', 'idgen_show_old' LANGUAGE c VOLATILE;

CREATE FUNCTION idgen_catalog.propose() RETURNS trigger
  AS 'MODULE_PATHNAME', 'idgen_propose' LANGUAGE c VOLATILE;

CREATE FUNCTION idgen_catalog.judge(tbl oid, VARIADIC "any") RETURNS boolean
  AS 'MODULE_PATHNAME', 'idgen_judge' LANGUAGE c VOLATILE;

CREATE FUNCTION idgen_catalog.judge_deletion(tbl oid, VARIADIC "any") RETURNS boolean
  AS 'MODULE_PATHNAME', 'idgen_judge_deletion' LANGUAGE c VOLATILE;

CREATE FUNCTION idgen_catalog.end_statement() RETURNS trigger
  AS 'MODULE_PATHNAME', 'idgen_end_statement' LANGUAGE c VOLATILE;

-- With that of version 1.1, whose triggers are a set-up that has lost a part until they are converted.
CREATE FUNCTION idgen_catalog.numbering_functions() RETURNS oid[]
  LANGUAGE sql STABLE
  RETURN ARRAY['idgen_catalog.propose()'::regprocedure, 'idgen_catalog.end_statement()'::regprocedure,
               'idgen_catalog.guard_table()'::regprocedure, '@extschema@.idgen_number_row()'::regprocedure]::oid[];

-- The first column in each condition is the numbered one. That for proposing names no other, so it
-- stays to refuse rows when another is dropped. A condition is read again in each statement, so the
-- trigger before an insert names its column in an event that it ignores.
CREATE FUNCTION idgen_catalog.row_triggers(setup idgen_catalog.setup, columns name[])
  RETURNS TABLE (suffix text, events text, condition text, function text, arguments text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_due constant text := coalesce('(' || setup.condition || ') IS TRUE', 'true');
  generated constant text := (
    SELECT string_agg(format(', new.%I', col), '' ORDER BY place) FROM unnest(columns) WITH ORDINALITY listed (col, place)
      JOIN pg_attribute ON (attrelid, attname) = (setup.tbl, col) WHERE attgenerated <> '');
  new_row constant text := concat_ws(', ', (SELECT string_agg(format('new.%I', col), ', ') FROM unnest(columns) col),
                                     CASE WHEN setup.condition IS NOT NULL THEN is_due END);
  old_row constant text := idgen_catalog.on_old_row(new_row);
  always constant text := format('new.%I IS NULL OR true', setup.col);
  judge constant text := format('idgen_catalog.judge(new.tableoid, %s', new_row);
BEGIN
  RETURN QUERY
    SELECT 'before_due', 'BEFORE INSERT OR UPDATE', idgen_catalog.before_generating(
             setup.tbl, format('idgen_catalog.show_new(new.%I, %s%s)', setup.col, is_due, generated)), 'propose', NULL
     WHERE setup.condition IS NOT NULL OR generated IS NOT NULL
    UNION ALL
    SELECT 'before_due_update', 'BEFORE UPDATE',
           format('idgen_catalog.show_old(old.%I, %s)', setup.col, idgen_catalog.on_old_row(is_due)), 'propose', NULL
     WHERE setup.condition IS NOT NULL
    UNION ALL VALUES
      ('before_insert', format('BEFORE INSERT OR UPDATE OF %I', setup.col), 'true', 'propose', NULL),
      ('before_update', 'BEFORE UPDATE', always, 'propose', NULL),
      ('after_insert', 'AFTER INSERT', judge || ')', 'end_statement', NULL),
      ('after_update', 'AFTER UPDATE', format('%s, %s)', judge, old_row), 'end_statement', NULL),
      ('after_delete', 'AFTER DELETE',
       format('idgen_catalog.judge_deletion(old.tableoid, %s)', old_row), 'end_statement', NULL),
      ('after_statement', format('AFTER INSERT OR UPDATE OF %I', setup.col), NULL, 'end_statement', NULL);
END $$;
-- Reading set-ups. A table's triggers are the only record of them, so dumps, renames and new partitions
-- take them along. The first argument of each is the series. One that never fires has the rest:
--
--   AFTER UPDATE OF the numbered column and all others that the set-up uses
--   WHEN (false AND the condition)
--   (series, format, zone, the places among those columns of dated_by, per and the printed ones,
--    start_at, sealed, in_order, widest_count, two digits for how many row and statement triggers there are)
--
-- Anyone can make such triggers by hand, so they are trusted no further than their table's owner.

CREATE VIEW idgen_catalog.numbering_part AS
  SELECT tgrelid AS tbl, oid, tgname AS name, tgenabled AS enabled, tgparentid <> 0 AS is_inherited,
         tgtype & 1 = 1 AS is_for_rows, tgtype = 17 AND tgnargs = 11 AS is_record, tgattr, tgargs,
         tgnargs AS argument_count,
         convert_from(substr(tgargs, 1, position(decode('00', 'hex') IN tgargs) - 1), getdatabaseencoding())
           COLLATE "C" AS series
    FROM pg_trigger WHERE tgfoid = ANY (idgen_catalog.numbering_functions()) AND tgnargs > 0;

-- Unlike a partition, a table that inherits gets no triggers by itself. It may have a series of its own.
CREATE FUNCTION idgen_catalog.covers_children(parent oid, number smallint) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN NOT EXISTS (
    SELECT FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid
     WHERE inhparent = parent AND relpersistence <> 't'
       AND NOT EXISTS (SELECT FROM idgen_catalog.numbering_part JOIN pg_attribute ON (attrelid, attnum) = (tbl, tgattr[0])
                        WHERE tbl = c.oid AND is_record
                          AND attname = (SELECT attname FROM pg_attribute WHERE (attrelid, attnum) = (parent, number))));
END $$;

-- What a write needs to know. The owner is that of the table for which the triggers were made.
CREATE VIEW idgen_catalog.numbering_state AS
  SELECT tbl, series, number, is_inherited,
         CASE WHEN is_inherited THEN (idgen_catalog.table_named(pg_partition_root(tbl))).relowner
              ELSE relowner END AS owner,
         coalesce(working / 10 = expected / 10 AND (is_inherited OR working = expected)
                  AND on_replicas IN (0, expected / 10), false)
         AND CASE WHEN relhassubclass AND relkind = 'r' THEN idgen_catalog.covers_children(tbl, number)
                  ELSE true END AS is_complete
    FROM (SELECT tbl, series, max(tgattr[0]) FILTER (WHERE is_record) AS number, bool_or(is_inherited) AS is_inherited,
                 sum(CASE WHEN is_for_rows THEN 10 ELSE 1 END) FILTER (WHERE enabled IN ('O', 'A')) AS working,
                 count(*) FILTER (WHERE is_for_rows AND enabled IN ('R', 'A')) AS on_replicas,
                 max(encode(substr(tgargs, length(tgargs) - 2, 2), 'escape')::integer) FILTER (WHERE is_record)
                   AS expected
            FROM idgen_catalog.numbering_part GROUP BY tbl, series HAVING bool_or(is_for_rows)) parts
    JOIN pg_class c ON c.oid = tbl;

-- With its partitions and the tables that inherit from it.
CREATE FUNCTION idgen_catalog.family_of(root regclass) RETURNS TABLE (tbl regclass, is_partition boolean)
  LANGUAGE sql STABLE
BEGIN ATOMIC
  WITH RECURSIVE family (oid, is_partition) AS (
    SELECT root::oid, false
    UNION SELECT child.oid, relispartition FROM family JOIN pg_inherits ON inhparent = family.oid
            JOIN pg_class child ON child.oid = inhrelid WHERE NOT pg_is_other_temp_schema(relnamespace))
  TABLE family;
END;

CREATE FUNCTION idgen_catalog.is_whole(root regclass, stem text) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN NOT EXISTS (
    SELECT FROM idgen_catalog.family_of(root) member, LATERAL (
      SELECT is_complete FROM idgen_catalog.numbering_state WHERE tbl = member.tbl AND series = stem OFFSET 0) part
     WHERE NOT is_complete);

CREATE FUNCTION idgen_catalog.trigger_arguments(packed bytea) RETURNS text[]
  LANGUAGE sql STABLE
  RETURN ARRAY(SELECT convert_from(decode(hit[1], 'hex'), getdatabaseencoding())
                 FROM regexp_matches(encode(packed, 'hex'), '((?:0[^0]|[^0].)*)00', 'g') hit);

CREATE FUNCTION idgen_catalog.first_column_in(trigger oid) RETURNS name
  LANGUAGE sql STABLE
  RETURN (SELECT attname FROM pg_trigger t JOIN pg_attribute ON attrelid = tgrelid
           WHERE t.oid = trigger AND attnum = coalesce(substring(tgqual::text FROM ':varattno ([0-9]+)')::smallint, tgattr[0]));

-- Of one that has lost its record, only the column and the series are known.
CREATE FUNCTION idgen_catalog.setup_of(of_table regclass, stem text) RETURNS idgen_catalog.setup
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  part record;
  given text[];
  columns name[];
  setup idgen_catalog.setup;
BEGIN
  SELECT * INTO part FROM idgen_catalog.numbering_part
   WHERE tbl = of_table AND series = stem AND is_for_rows ORDER BY is_record DESC;
  IF NOT FOUND THEN
    RETURN NULL;
  ELSIF NOT part.is_record THEN
    SELECT of_table, idgen_catalog.first_column_in(part.oid), stem INTO setup.tbl, setup.col, setup.series;
    RETURN setup;
  END IF;
  given := idgen_catalog.trigger_arguments(part.tgargs);
  columns := ARRAY(SELECT attname FROM unnest(part.tgattr) WITH ORDINALITY listed (attnum, place)
                     JOIN pg_attribute USING (attnum) WHERE attrelid = of_table ORDER BY place);
  RETURN ROW(of_table, columns[1], given[2], given[3],
             ARRAY(SELECT columns[place] FROM unnest(given[5]::integer[]) place), columns[given[4]::integer],
             ARRAY(SELECT columns[place] FROM unnest(given[6]::integer[]) place),
             substring(idgen_catalog.when_of(part.oid) FROM '^[(]false AND[[:space:]]+(.*)[)]$'),
             stem, given[7]::bigint, given[8]::boolean, given[9]::boolean)::idgen_catalog.setup;
END $$;

-- NULL if the column is not numbered.
CREATE FUNCTION idgen_catalog.setup_for(of_table regclass, col name) RETURNS idgen_catalog.setup
  LANGUAGE sql STABLE
  RETURN (SELECT setup FROM idgen_catalog.numbering_state, idgen_catalog.setup_of(of_table, series) setup
           WHERE numbering_state.tbl = of_table AND setup.col = setup_for.col LIMIT 1);

-- Its arguments, if the expression is a plain call of idgen_gapless.
CREATE FUNCTION idgen_catalog.gapless_call(expression text) RETURNS jsonb
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN idgen_catalog.arguments_in(expression, 'idgen_gapless') IS NOT NULL
           THEN idgen_catalog.generator_call(expression, 'idgen_gapless') END;
END $$;

-- The columns whose default is a plain call of idgen_gapless, as set-ups with no per columns.
CREATE FUNCTION idgen_catalog.gapless_defaults() RETURNS SETOF idgen_catalog.setup
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
BEGIN ATOMIC
  WITH caller AS (
    SELECT classid, objid FROM pg_depend WHERE refclassid = 'pg_proc'::regclass
       AND refobjid = '@extschema@.idgen_gapless(text, text, text, timestamptz)'::regprocedure
  ), col AS (
    SELECT adrelid, adnum FROM caller JOIN pg_attrdef d ON (d.tableoid, d.oid) = (classid, objid)
    UNION
    SELECT attrelid, attnum FROM caller, LATERAL (
      SELECT attrelid, attnum FROM pg_attribute WHERE classid = 'pg_type'::regclass AND atttypid = objid OFFSET 0) typed
  )
  SELECT adrelid::regclass, attname, call ->> 'format', 'UTC', '{}'::name[],
         NULL::name, '{}'::name[], NULL, call ->> 'series', 1::bigint, false, false
    FROM col JOIN pg_class c ON c.oid = adrelid JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum),
         idgen_catalog.gapless_call(idgen_catalog.default_of(adrelid, adnum)) call
   WHERE (call ->> 'series', call ->> 'format') IS NOT NULL AND relkind IN ('r', 'p', 'f');
END;

-- All columns that hold numbers of a series. A partition is left to its parent, and only a role that
-- can draw from the series may fill its holes.
CREATE FUNCTION idgen_catalog.sources_of(stem text) RETURNS SETOF idgen_catalog.setup
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
    SELECT setup.* FROM (
      SELECT setup.* FROM idgen_catalog.numbering_state s, idgen_catalog.setup_of(s.tbl, stem) setup
       WHERE s.series = stem AND NOT is_inherited AND format IS NOT NULL
      UNION ALL
      SELECT * FROM idgen_catalog.gapless_defaults()
       WHERE series = stem AND NOT (idgen_catalog.table_named(tbl)).relispartition) setup
      JOIN pg_class c ON c.oid = setup.tbl
     WHERE idgen_catalog.may_draw_gapless(relowner) AND NOT pg_is_other_temp_schema(relnamespace);
END $$;

CREATE FUNCTION idgen_catalog.format_tokens(format text) RETURNS TABLE (token text, col text, place bigint)
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
  SELECT hit[1], hit[2], place FROM regexp_matches(format COLLATE "C",
    '([{][{]|[{][[:space:]]*[Cc][Oo][Ll][[:space:]]*:((?:(?:"[^"]*")|[^{}"])*)[}]|.)', 'g')
    WITH ORDINALITY tokens (hit, place);
END;

CREATE FUNCTION idgen_catalog.format_as_given(setup idgen_catalog.setup) RETURNS text
  LANGUAGE sql STABLE SET quote_all_identifiers = off
  RETURN (SELECT string_agg(coalesce('{col:' || quote_ident(setup.printed[t.col::integer]) || '}', token), '' ORDER BY place)
            FROM idgen_catalog.format_tokens(setup.format) t);

-- For advice: the statement that makes this set-up.
CREATE FUNCTION idgen_catalog.setup_call(setup idgen_catalog.setup) RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
  RETURN format('SELECT %s.idgen_number_rows(%L::regclass, %L, %L, %L, %L, %L, %L, %L, %s, %s, %s);',
                idgen_catalog.home(), setup.tbl, setup.col, idgen_catalog.format_as_given(setup), setup.zone,
                setup.per, setup.dated_by, setup.condition, setup.series, setup.start_at, setup.sealed::text,
                setup.in_order::text);

CREATE FUNCTION @extschema@.idgen_numbered_columns()
  RETURNS TABLE (tbl regclass, col name, format text, zone text, per name[], dated_by name, only_when text,
                 series text, start_at bigint, sealed boolean, in_order boolean, working boolean)
  LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT setup.tbl, setup.col, idgen_catalog.format_as_given(setup), setup.zone, setup.per, setup.dated_by,
         setup.condition, setup.series, setup.start_at, setup.sealed, setup.in_order,
         idgen_catalog.is_whole(s.tbl, s.series) AND idgen_catalog.may_draw_gapless(owner)
    FROM idgen_catalog.numbering_state s JOIN pg_class c ON c.oid = s.tbl, idgen_catalog.setup_of(s.tbl, s.series) setup
   WHERE NOT is_inherited AND NOT pg_is_other_temp_schema(relnamespace)
   ORDER BY s.tbl, setup.col;
END;
COMMENT ON FUNCTION @extschema@.idgen_numbered_columns() IS
  'each column that idgen_number_rows has set up, with its arguments and whether it works';
-- The counts of series, for callers who may not use their tables. Each function here runs as idgen's
-- owner, and so asks who its caller is, and first makes sure that idgen_catalog is still idgen's.

CREATE FUNCTION idgen_catalog.require_drawer(role oid) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT idgen_catalog.may_draw_gapless(role) THEN
    PERFORM idgen_catalog.require_preset(role, 'application', 'function idgen_gapless');
  END IF;
END $$;

-- Counts tell of all rows, so they are for a role that owns each table of the series or sees it whole.
CREATE FUNCTION idgen_catalog.require_reader(role oid, stem text, per_count integer) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  hidden regclass;
  has_sources boolean;
BEGIN
  SELECT bool_or(cardinality(per) = per_count), min(tbl::oid) FILTER (WHERE (pg_has_role(role, relowner, 'USAGE') OR (
           SELECT bool_and(has_column_privilege(role, tbl, name, 'SELECT')) FROM unnest(col || per) name)
           AND (NOT relrowsecurity OR (SELECT rolbypassrls FROM pg_roles WHERE oid = role))) IS NOT TRUE)
    INTO has_sources, hidden FROM idgen_catalog.sources_of(stem) JOIN pg_class c ON c.oid = tbl;
  IF hidden IS NOT NULL THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied to see all numbers of table %s', hidden),
      HINT = 'Use a role that may read their columns, and to which row security does not apply.';
  ELSIF has_sources IS NOT TRUE THEN
    PERFORM idgen_catalog.require_drawer(role);
  END IF;
END $$;

CREATE FUNCTION idgen_catalog.counts_of(caller idgen_catalog.caller, stem text, per_count integer)
  RETURNS TABLE (series text, period bigint, last bigint, skipped int8multirange)
  LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_reader(idgen_catalog.role_of(caller), stem, per_count);
  SELECT series, period, coalesce(idgen_catalog.own_count(series, period), last), skipped
    FROM idgen_catalog.gapless_count WHERE idgen_catalog.is_series_of(series, stem, per_count);
END;

-- NULL if no such series has a count.
CREATE FUNCTION idgen_catalog.kept_length(caller idgen_catalog.caller, stem text, per_count integer)
  RETURNS text
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_drawer(idgen_catalog.role_of(caller));
  SELECT idgen_catalog.length_of(period) FROM idgen_catalog.gapless_count
   WHERE idgen_catalog.is_series_of(series, stem, per_count) LIMIT 1;
END;

-- Goes on above rows that are there. A count that is new begins at the lowest of them. Its row is always
-- written, so that a writer whose snapshot misses those rows fails.
CREATE FUNCTION idgen_catalog.take_over(
    caller idgen_catalog.caller, series text, period bigint, lowest bigint, highest bigint, dated_at timestamptz)
  RETURNS void
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_drawer(idgen_catalog.role_of(caller));
  SELECT idgen_catalog.in_range('count', highest, 1, idgen_catalog.highest_count(period)),
         idgen_catalog.held_count(series, period);
  SELECT idgen_catalog.put_count(series, period, greatest(highest, last),
                                 greatest(take_over.dated_at, CASE WHEN highest < last THEN dated_at END),
                                 1, CASE last WHEN 0 THEN lowest - 1 ELSE 0 END)
    FROM idgen_catalog.gapless_count WHERE (series, period) = (take_over.series, take_over.period);
END;

CREATE FUNCTION idgen_catalog.skip_counts(
    caller idgen_catalog.caller, series text, period bigint, counts int8multirange) RETURNS void
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_drawer(idgen_catalog.role_of(caller));
  SELECT idgen_catalog.held_count(series, period);
  UPDATE idgen_catalog.gapless_count SET skipped = skipped + counts * int8multirange(int8range(1, last + 1))
   WHERE (series, period) = (skip_counts.series, skip_counts.period);
END;

CREATE FUNCTION idgen_catalog.require_way_back(role oid, wanted text) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  each record;
BEGIN
  FOR each IN SELECT tbl::regclass, owner, (idgen_catalog.setup_of(tbl, series)).sealed
                FROM idgen_catalog.numbering_state
               WHERE starts_with(wanted || '/', series || '/') AND NOT is_inherited
                 AND idgen_catalog.may_draw_gapless(owner)
  LOOP
    IF each.sealed THEN
      RAISE check_violation USING MESSAGE = format('table %s is sealed, so its series cannot go back', each.tbl);
    ELSIF NOT pg_has_role(role, each.owner, 'USAGE') THEN
      RAISE insufficient_privilege USING MESSAGE = format('must be owner of table %s', each.tbl);
    END IF;
  END LOOP;
  IF NOT FOUND THEN
    RAISE insufficient_privilege USING MESSAGE = 'only the series of a numbered column can go back';
  END IF;
END $$;

-- Holds the series, and returns the count that it had. What a move ahead passes is no hole.
CREATE FUNCTION idgen_catalog.move_count(
    caller idgen_catalog.caller, series text, period bigint, wanted bigint, dated_at timestamptz) RETURNS bigint
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_drawer(idgen_catalog.role_of(caller));
  SELECT idgen_catalog.require_way_back(idgen_catalog.role_of(caller), series)
   WHERE idgen_catalog.held_count(series, period)
         > idgen_catalog.in_range('count', wanted, 0, idgen_catalog.highest_count(period));
  SELECT last FROM idgen_catalog.held_count(series, period) last,
                   idgen_catalog.put_count(series, period, wanted, dated_at, last + 1, wanted);
END;

CREATE FUNCTION idgen_catalog.require_owner(role oid, tbl regclass) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF pg_has_role(role, (idgen_catalog.table_named(tbl)).relowner, 'USAGE') IS NOT TRUE THEN
    RAISE insufficient_privilege USING MESSAGE = format('must be owner of table %s', tbl);
  END IF;
END $$;

-- Notes the series of a column whose numbering is stopped, and returns what was noted before.
CREATE FUNCTION idgen_catalog.swap_stopped(
    caller idgen_catalog.caller, of_table regclass, of_column smallint, stem text) RETURNS text
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_owner(idgen_catalog.role_of(caller), of_table);
  WITH here AS (
    SELECT (pg_control_system()).system_identifier, oid, of_table::oid AS tbl, of_column AS col
      FROM pg_database WHERE datname = current_database()
  ), noted AS (
    INSERT INTO idgen_catalog.stopped_numbering SELECT *, stem FROM here WHERE stem IS NOT NULL
    ON CONFLICT (system_id, database, tbl, col) DO UPDATE SET series = stem
  )
  SELECT series FROM idgen_catalog.stopped_numbering WHERE (system_id, database, tbl, col) = (TABLE here);
END;
-- A number at or below its series' count may be in a table already. One scan at the end of a statement
-- checks all that it has brought or dated anew, whose counts are from `lowest` to `highest`.
CREATE FUNCTION idgen_catalog.check_brought(
    of_table regclass, stem text, only_series text, lowest bigint, highest bigint, example text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  sources constant idgen_catalog.setup[] := ARRAY(SELECT source FROM idgen_catalog.sources_of(stem) source);
  is_in_order constant boolean := (idgen_catalog.setup_of(of_table, stem)).in_order;
  fault record;
BEGIN
  IF sources = '{}' THEN
    PERFORM idgen_catalog.refuse_row('stale', of_table, NULL);
  END IF;
  -- Planning a query on another owner's table could run that role's code.
  IF (SELECT count(DISTINCT relowner) > 1 OR bool_or(row_security_active(tbl) OR NOT has_table_privilege(tbl, 'SELECT'))
        FROM unnest(sources) JOIN pg_class c ON c.oid = tbl) THEN
    PERFORM idgen_catalog.refuse_row('hidden', of_table, example);
  END IF;
  EXECUTE format($q$
    SELECT * FROM (
      SELECT number, is_own AND serial[2] BETWEEN $1 AND $2 AS is_brought,
             CASE WHEN serial IN (lag(serial) OVER w, lead(serial) OVER w) THEN 'duplicate'
                  WHEN at < lag(at) OVER dated OR at > lead(at) OVER dated THEN 'order' END AS problem
        FROM (%s) numbers WHERE serial[2] BETWEEN $1 AND $2 OR $3 AND serial IS NOT NULL
      WINDOW w AS (PARTITION BY series, serial[1] ORDER BY serial[2]),
             dated AS (PARTITION BY series, serial[1], at IS NULL ORDER BY serial[2])) judged
     WHERE is_brought AND problem IS NOT NULL ORDER BY problem, number LIMIT 1$q$, (
    SELECT string_agg(idgen_catalog.rows_sql(
             source, false, is_in_order, only_series,
             CASE WHEN is_in_order OR lowest < highest THEN 'true' ELSE format(
               'strpos(new.%I::text COLLATE "C", %L) > 0', source.col, lowest) END,
             -- A foreign row does not say who wrote it.
             CASE WHEN EXISTS (SELECT FROM idgen_catalog.family_of(source.tbl) f JOIN pg_foreign_table ON ftrelid = f.tbl)
               THEN 'true' ELSE 'age(new.xmin) <= 0' END), ' UNION ALL ') FROM unnest(sources) source))
    INTO fault USING lowest, highest, is_in_order;
  IF fault.problem IS NOT NULL THEN
    PERFORM idgen_catalog.refuse_row(fault.problem, of_table, fault.number);
  END IF;
END $$;
-- Moving the series of a numbered column by hand, and the errors that advise it.

CREATE FUNCTION idgen_catalog.working_setup(tbl regclass, col name) RETURNS idgen_catalog.setup
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setup idgen_catalog.setup;
BEGIN
  PERFORM idgen_catalog.column_named((idgen_catalog.table_named(tbl)).oid, col);
  setup := idgen_catalog.setup_for(tbl, col);
  IF setup.series IS NULL THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('column "%s" of table %s is not numbered', col, tbl), HINT = 'Call idgen_number_rows first.';
  ELSIF setup.format IS NULL THEN
    PERFORM idgen_catalog.refuse_row('incomplete', tbl, NULL);
  END IF;
  RETURN setup;
END $$;

CREATE FUNCTION idgen_catalog.set_number(tbl regclass, col name, last bigint, per text[], at date)
  RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off AS $$
DECLARE
  setup idgen_catalog.setup;
  f idgen_catalog.format;
  series text;
  period bigint;
  highest record;
  undo text;
BEGIN
  PERFORM idgen_catalog.require_owner(idgen_catalog.role_of(idgen_catalog.me()), tbl),
          idgen_catalog.require_given('last', last IS NOT NULL);
  setup := idgen_catalog.working_setup(tbl, col);
  f := idgen_catalog.read_row_format(setup.format);
  series := idgen_catalog.series_named(setup, per);
  period := idgen_catalog.period_of(f, CASE WHEN at IS NULL THEN idgen_catalog.today(f, setup.zone)
    ELSE idgen_catalog.date_for(f, setup.zone, ROW(extract(epoch FROM at) * 1000, true)) END);
  IF idgen_catalog.move_count(idgen_catalog.me(), series, period, last, NULL) > last OR setup.in_order THEN
    undo := idgen_catalog.lift_row_security(ARRAY(SELECT source.tbl FROM idgen_catalog.sources_of(setup.series) source));
    highest := idgen_catalog.highest_number(setup, series, period);
    EXECUTE undo;
    IF highest.count > last THEN
      RAISE invalid_parameter_value USING
        MESSAGE = format('%s cannot go back to %s, since a row has %s', idgen_catalog.series_title(series), last,
                         highest.count),
        HINT = 'Delete the rows with higher numbers first.';
    END IF;
    PERFORM idgen_catalog.move_count(idgen_catalog.me(), series, period, last, coalesce(highest.dated_at, '-infinity'));
  END IF;
  RETURN last;
END $$;

CREATE FUNCTION @extschema@.idgen_set_number(
    tbl regclass, col name, last bigint, per text[] DEFAULT '{}', at date DEFAULT NULL) RETURNS bigint
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.set_number(tbl, col, last, per, at);
END;
COMMENT ON FUNCTION @extschema@.idgen_set_number(regclass, name, bigint, text[], date) IS
  'makes a numbered column''s series go on above last, in one period; what it skips is no hole';

CREATE FUNCTION idgen_catalog.set_number_call(setup idgen_catalog.setup, series text, last bigint, at date)
  RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET DateStyle = ISO
  RETURN format('SELECT %s.idgen_set_number(%L::regclass, %L, %s, %L%s);', idgen_catalog.home(), setup.tbl, setup.col,
                last, idgen_catalog.values_in(series, setup.series), ', ' || quote_literal(at));

-- Citus hides its shards, which have copies of the triggers, only from a function that is not inlined.
CREATE FUNCTION idgen_catalog.setups_using(wanted text) RETURNS SETOF idgen_catalog.setup
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT setup.*
    FROM (SELECT * FROM idgen_catalog.numbering_state
           WHERE starts_with(wanted || '/', series || '/') AND NOT is_inherited OFFSET 0) s,
         idgen_catalog.setup_of(s.tbl, s.series) setup
   WHERE idgen_catalog.is_series_of(wanted, s.series, cardinality(per)) AND idgen_catalog.may_draw_gapless(owner)
     AND NOT pg_is_other_temp_schema((idgen_catalog.table_named(s.tbl)).relnamespace) OFFSET 0;
END;

-- A series that idgen_gapless_set began with another length of period would refuse the column's rows.
CREATE FUNCTION idgen_catalog.require_fitting_period(wanted text, period bigint, last bigint) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setup idgen_catalog.setup;
BEGIN
  SELECT * INTO setup FROM idgen_catalog.setups_using(wanted)
   WHERE idgen_catalog.length_of((idgen_catalog.read_row_format(format)).period) <> idgen_catalog.length_of(period);
  IF FOUND THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('%s numbers table %s, whose format has another period', idgen_catalog.series_title(wanted), setup.tbl),
      HINT = 'Run ' || idgen_catalog.set_number_call(setup, wanted, last, NULL);
  END IF;
END $$;

-- After a statement has stored no row with a number that was proposed. If a unique index was the cause,
-- ON CONFLICT would skip all further rows of the series too.
CREATE FUNCTION idgen_catalog.require_unused(
    of_table regclass, stem text, series text, period bigint, number text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setup idgen_catalog.setup;
  is_taken boolean;
BEGIN
  IF NOT EXISTS (SELECT FROM idgen_catalog.numbering_part p JOIN pg_index ON indrelid = tbl
                  WHERE tbl = of_table AND p.series = stem AND is_record AND indisunique AND tgattr[0] = ANY (indkey)
                    AND has_table_privilege(tbl, 'SELECT')) THEN
    RETURN;
  END IF;
  setup := idgen_catalog.setup_of(of_table, stem);
  EXECUTE 'SELECT EXISTS ' || idgen_catalog.rows_sql(setup, false, false, series, format('new.%I = %L', setup.col, number))
    INTO is_taken;
  IF is_taken THEN
    RAISE unique_violation USING
      MESSAGE = format('number "%s" is next in its series, but a row of table %s has it', number, of_table),
      DETAIL = 'That row came while the triggers were off, so ON CONFLICT would skip all new rows.',
      HINT = 'As the table''s owner, run ' || idgen_catalog.set_number_call(
        setup, series, (idgen_catalog.highest_number(setup, series, period)).count,
        CASE WHEN period <> 0 THEN idgen_catalog.start_of(idgen_catalog.read_row_format(setup.format), period)::date END);
  END IF;
END $$;
-- idgen_gapless_drop. It looks at numbered tables with the caller's rights.

CREATE FUNCTION idgen_catalog.drop_series(caller idgen_catalog.caller, series text) RETURNS boolean
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_preset(idgen_catalog.role_of(caller), 'admin', 'function idgen_gapless_drop');
  SELECT idgen_catalog.delete_series(series);
END;

-- Deleting the series first waits for those who are writing to it.
CREATE FUNCTION idgen_catalog.drop_unused_series(wanted text) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off SET jit = off AS $$
DECLARE
  setup idgen_catalog.setup;
  undo text;
  example text;
BEGIN
  wanted := idgen_catalog.limited('series name', wanted, 1024);
  IF NOT idgen_catalog.drop_series(idgen_catalog.me(), wanted) THEN
    RETURN false;
  END IF;
  FOR setup IN SELECT * FROM idgen_catalog.setups_using(wanted) LOOP
    undo := idgen_catalog.lift_row_security(ARRAY[setup.tbl]);
    EXECUTE format('SELECT number FROM %s r WHERE serial IS NOT NULL LIMIT 1', idgen_catalog.rows_sql(setup, false, false, wanted))
      INTO example;
    EXECUTE undo;
    IF example IS NOT NULL THEN
      RAISE dependent_objects_still_exist USING
        MESSAGE = format('cannot drop %s, since table %s has its number "%s"', idgen_catalog.series_title(wanted), setup.tbl,
                         idgen_catalog.quotable(example)),
        HINT = 'Delete its rows first, or call idgen_stop_numbering.';
    END IF;
  END LOOP;
  RETURN true;
END $$;

-- One expression, which is inlined. Planning a statement would unpack a name that is too long.
CREATE FUNCTION @extschema@.idgen_gapless_drop(series text) RETURNS boolean
  LANGUAGE sql
  RETURN CASE WHEN num_nulls(idgen_catalog.pin()) >= 0 THEN idgen_catalog.drop_unused_series(series) END;
COMMENT ON FUNCTION @extschema@.idgen_gapless_drop(text) IS
  'forgets a series of which no numbered table has a row; false if there is none';
-- idgen_audit and idgen_holes. One query reads the counts and the rows, so they are of one moment.

-- Of a row's date, or NULL if no number could bear that.
CREATE FUNCTION idgen_catalog.period_at(f idgen_catalog.format, zone text, at numeric, is_on_calendar boolean)
  RETURNS bigint
  LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN idgen_catalog.period_of(f, idgen_catalog.date_for(f, zone, ROW(floor(at * 1000), is_on_calendar)));
EXCEPTION WHEN datetime_field_overflow THEN
  RETURN NULL;
END $$;

CREATE FUNCTION idgen_catalog.findings_in(
    setup idgen_catalog.setup, sources idgen_catalog.setup[], only_series text, only_holes boolean)
  RETURNS SETOF idgen_catalog.finding
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  numbers constant text := (
    SELECT string_agg(format(
             'SELECT series, number, serial[1] AS period, serial[2] AS count, is_due, at, %s AS due_in FROM %s r',
             CASE WHEN source.dated_by IS NULL OR only_holes THEN 'NULL::bigint' ELSE format(
               'CASE WHEN (is_due OR serial IS NOT NULL) AND at IS NOT NULL THEN coalesce(idgen_catalog.period_at('
               'idgen_catalog.read_row_format(%L), %L, at, %L), -1) END',
               source.format, source.zone, idgen_catalog.is_on_calendar(source.tbl, source.dated_by)) END,
             idgen_catalog.rows_sql(source, NOT only_holes, NOT only_holes, only_series)), ' UNION ALL ')
      FROM unnest(sources) source);
  others constant text := $q$
    UNION ALL
    SELECT 'duplicate', series, period, count, count, min(number) FROM numbers
     WHERE count IS NOT NULL GROUP BY series, period, count HAVING count(*) > 1
    UNION ALL
    SELECT 'out of order', series, period, count, count, number
      FROM (SELECT *, max(at) OVER (PARTITION BY series, period ORDER BY count
                                    RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS latest
              FROM numbers WHERE count IS NOT NULL AND at IS NOT NULL) dated WHERE at < latest
    UNION ALL
    SELECT 'wrong period', series, period, count, count, number FROM numbers WHERE period <> 0 AND period <> due_in
    UNION ALL
    SELECT CASE WHEN idgen_catalog.is_blank(number) THEN 'unnumbered' ELSE 'unmatched' END, series,
           nullif(due_in, -1), NULL, NULL, CASE WHEN NOT idgen_catalog.is_blank(number) THEN number END
      FROM numbers WHERE is_due AND count IS NULL$q$;
BEGIN
  RETURN QUERY EXECUTE format($q$
    WITH numbers AS (%s), counts AS MATERIALIZED (
      SELECT series COLLATE "C" AS series, period, last, skipped FROM idgen_catalog.counts_of(idgen_catalog.me(), $1, $2)
       WHERE series = $3 OR $3 IS NULL
    ), gaps AS (
      SELECT * FROM (
        SELECT *, lag(count, 1, 0::bigint) OVER (PARTITION BY series, period ORDER BY count) + 1 AS first
          FROM (SELECT series, period, count FROM numbers WHERE count IS NOT NULL
                UNION ALL SELECT series, period, last + 1 FROM counts) marks) steps WHERE count > first
    ), findings AS (
      SELECT 'hole' AS problem, series, period, lower(hole) AS first, upper(hole) - 1 AS last, NULL COLLATE "C" AS number
        FROM gaps JOIN counts USING (series, period),
             unnest(int8multirange(int8range(first, count) * int8range(1, last + 1)) - skipped) hole
      %s)
    SELECT problem, series COLLATE "default", nullif(period, 0), first, last, number COLLATE "default"
      FROM findings f ORDER BY f.series, f.period, first, problem COLLATE "C", f.number$q$,
    numbers, CASE WHEN NOT only_holes THEN others END)
    USING setup.series, cardinality(setup.per), only_series;
END $$;

CREATE FUNCTION idgen_catalog.audit(of_table regclass, of_column name, per text[], only_holes boolean)
  RETURNS SETOF idgen_catalog.finding
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setup idgen_catalog.setup;
  sources idgen_catalog.setup[];
  only_series text;
  hiding regclass[];
  findings idgen_catalog.finding[];
BEGIN
  PERFORM idgen_catalog.column_named((idgen_catalog.table_named(of_table)).oid, of_column);
  SELECT * INTO setup FROM idgen_catalog.gapless_defaults() WHERE (tbl, col) = (of_table, of_column);
  IF (idgen_catalog.setup_for(of_table, of_column)).series IS NOT NULL THEN
    setup := idgen_catalog.working_setup(of_table, of_column);
  ELSIF NOT FOUND THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('column "%s" of table %s has no gapless numbers', of_column, of_table),
      DETAIL = 'It is not numbered, and its default is no plain call of idgen_gapless with constant arguments.';
  END IF;
  sources := ARRAY(SELECT source FROM idgen_catalog.sources_of(setup.series) source);
  IF NOT EXISTS (SELECT FROM unnest(sources) WHERE col = of_column
                    AND (tbl = of_table OR tbl IN (SELECT pg_partition_ancestors(of_table)))) THEN
    PERFORM idgen_catalog.require_drawer(idgen_catalog.role_of(idgen_catalog.me()));
    sources := sources || setup;
  END IF;
  IF per IS NOT NULL THEN
    only_series := idgen_catalog.series_named(setup, per);
  END IF;

  -- Rows that the caller cannot see would pass for holes, or show through them.
  hiding := ARRAY(SELECT tbl FROM unnest(sources) WHERE row_security_active(tbl));
  IF hiding = '{}' THEN
    RETURN QUERY SELECT * FROM idgen_catalog.findings_in(setup, sources, only_series, only_holes);
    RETURN;
  ELSIF per IS NULL OR EXISTS (SELECT FROM pg_class WHERE oid = ANY (hiding) AND NOT pg_has_role(relowner, 'USAGE')) THEN
    RAISE insufficient_privilege USING MESSAGE = format('cannot audit table %s under row-level security', hiding[1]),
      HINT = 'Use a role that its policies do not apply to, or audit one series as its owner, with per.';
  END IF;
  BEGIN
    PERFORM idgen_catalog.lift_row_security(hiding);
    findings := ARRAY(SELECT one FROM idgen_catalog.findings_in(setup, sources, only_series, only_holes) one);
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    RETURN QUERY SELECT * FROM unnest(findings);
  END;
END $$;

CREATE FUNCTION @extschema@.idgen_audit(tbl regclass, col name, per text[] DEFAULT NULL)
  RETURNS TABLE (problem text, series text, period bigint, first bigint, last bigint, number text)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT * FROM idgen_catalog.audit(tbl, col, per, false);
END;
COMMENT ON FUNCTION @extschema@.idgen_audit(regclass, name, text[]) IS
  'the holes, duplicates and other faults that an auditor would find in a column''s numbers';

CREATE FUNCTION @extschema@.idgen_holes(tbl regclass, col name)
  RETURNS TABLE (series text, period bigint, first bigint, last bigint)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT series, period, first, last FROM idgen_catalog.audit(tbl, col, NULL, true);
END;
COMMENT ON FUNCTION @extschema@.idgen_holes(regclass, name) IS
  'the ranges of gapless numbers that were given out and that no row has';
-- Whether a table and its columns suit the arguments of idgen_number_rows.

CREATE FUNCTION idgen_catalog.require_type(tbl regclass, col name, use text, types regtype[], hint text)
  RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number constant smallint := idgen_catalog.column_named(tbl, col);
  facts record;
BEGIN
  SELECT atttypid::regtype AS type, base.oid AS base, collisdeterministic,
         typtype = 'e' OR (typname, typnamespace) = ('idgen', idgen_catalog.home()) AS is_own_kind INTO facts
    FROM pg_attribute JOIN pg_type base ON base.oid = idgen_catalog.type_of(tbl, col)
    LEFT JOIN pg_collation c ON c.oid = attcollation WHERE (attrelid, attnum) = (tbl, number);
  IF use = 'name a series' AND NOT facts.collisdeterministic THEN
    RAISE feature_not_supported USING
      MESSAGE = format('column "%s" has a nondeterministic collation, and cannot name a series', col);
  ELSIF facts.base <> ALL (types) AND NOT (facts.is_own_kind AND 'anyenum'::regtype = ANY (types)) THEN
    RAISE datatype_mismatch USING
      MESSAGE = format('column "%s" of type %s cannot %s', col, facts.type, use), HINT = hint;
  END IF;
END $$;

CREATE FUNCTION idgen_catalog.has_value_by_default(tbl regclass, col name) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN (SELECT attidentity <> '' OR attgenerated <> '' OR coalesce(idgen_catalog.default_of(tbl, attnum)
                   !~ $r$^[(]*(NULL|''|0|'0')([)]*::[^']*)?$$r$, false)
                 OR idgen_catalog.default_of(tbl, attnum) LIKE '%''0''%'
                    AND NOT idgen_catalog.is_integer(idgen_catalog.type_of(tbl, col))
            FROM pg_attribute WHERE (attrelid, attname) = (tbl, col));

CREATE FUNCTION idgen_catalog.require_free_column(tbl regclass, col name) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number constant smallint := idgen_catalog.column_named(tbl, col);
BEGIN
  IF (idgen_catalog.setup_for(tbl, col)).series IS NOT NULL THEN
    RAISE duplicate_object USING
      MESSAGE = format('column "%s" of table %s is already numbered, apart from its parent or with it', col, tbl),
      HINT = 'Call idgen_stop_numbering first, for the table that was set up.';
  ELSIF idgen_catalog.has_value_by_default(tbl, col) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('column "%s" of table %s already gets its values in another way', col, tbl),
      HINT = 'Drop its default, identity or generation expression first.';
  ELSIF EXISTS (SELECT FROM pg_depend WHERE (classid, objid, objsubid, refobjid, deptype)
                                            = ('pg_class'::regclass, tbl, number, tbl, 'i')) THEN
    RAISE feature_not_supported USING
      MESSAGE = format('cannot number column "%s", by which table %s is partitioned', col, tbl);
  END IF;
END $$;

CREATE FUNCTION idgen_catalog.require_room(setup idgen_catalog.setup, f idgen_catalog.format) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  todays constant text := idgen_catalog.print_number(f, idgen_catalog.today(f, setup.zone), 0, setup.start_at);
  -- August is the longest month in Roman numerals.
  longest constant integer := length(idgen_catalog.print_number(f, '2000-08-01', 0, setup.start_at));
  type constant regtype := idgen_catalog.type_of(setup.tbl, setup.col);
  room constant integer := (
    SELECT greatest(atttypmod, (SELECT max(typtypmod) FROM pg_type WHERE oid IN (SELECT idgen_catalog.type_chain(atttypid))))
      FROM pg_attribute WHERE (attrelid, attname) = (setup.tbl, setup.col)) - 4;
BEGIN
  IF idgen_catalog.is_integer(type) AND todays COLLATE "C" !~ '^[0-9]+$' THEN
    RAISE datatype_mismatch USING
      MESSAGE = format('column "%s" holds integers, but the format prints more than digits', setup.col);
  ELSIF idgen_catalog.is_integer(type) THEN
    EXECUTE format('SELECT %L::%s', todays, type);
  ELSIF room BETWEEN 0 AND longest - 1 THEN
    RAISE string_data_right_truncation USING MESSAGE = format(
      'column "%s" holds %s characters, but the format prints %s', setup.col, room, longest);
  END IF;
END $$;

-- A number with character 1 for its count, and 2 for each column that varies within the series.
CREATE FUNCTION idgen_catalog.outline_of(setup idgen_catalog.setup) RETURNS text
  LANGUAGE sql STABLE
  RETURN idgen_catalog.print_digits(
    idgen_catalog.read_row_format(setup.format), '2000-01-01', 0, chr(1),
    ARRAY(SELECT CASE WHEN col = ANY (setup.per) THEN '' ELSE chr(2) END FROM unnest(setup.printed) col));

-- Where only digits part the count from such a column, 1 and 11 would print as 11 and 1 do. That count
-- must keep its width.
CREATE FUNCTION idgen_catalog.widest_count(setup idgen_catalog.setup) RETURNS bigint
  LANGUAGE sql STABLE
  RETURN (SELECT least(idgen_catalog.highest_count(0), CASE WHEN idgen_catalog.outline_of(setup) COLLATE "C"
                   ~ E'\\x01[0-9]*\\x02|\\x02[0-9]*\\x01' THEN 10.0 ^ f.counter_width - 1 END)::bigint
            FROM idgen_catalog.read_row_format(setup.format) f);

-- Puts the place of each {col:} in the format, and its name in `printed`.
CREATE FUNCTION idgen_catalog.with_printed_columns(setup idgen_catalog.setup) RETURNS idgen_catalog.setup
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  given constant text := idgen_catalog.limited('format', setup.format, 256);
  part record;
  parsed text[];
BEGIN
  setup.format := '';
  setup.printed := '{}';
  FOR part IN SELECT * FROM idgen_catalog.format_tokens(given) ORDER BY place LOOP
    IF part.col IS NOT NULL THEN
      BEGIN
        parsed := parse_ident(part.col);
      EXCEPTION WHEN invalid_parameter_value THEN
        RAISE invalid_parameter_value USING MESSAGE = format('invalid format "%s"', idgen_catalog.quotable(given)),
          DETAIL = format('Found no name of a column in %s.', part.token),
          HINT = 'Write the name as in SQL, such as {col:branch} or {col:"Client Code"}.';
      END;
      IF cardinality(parsed) > 1 THEN
        PERFORM idgen_catalog.refuse_format(given, 'a column with a qualified name');
      ELSIF parsed[1]::name <> ALL (setup.printed) THEN
        setup.printed := setup.printed || parsed[1]::name;
      END IF;
      part.token := format('{col:%s}', array_position(setup.printed, parsed[1]::name));
    END IF;
    setup.format := setup.format || part.token;
  END LOOP;
  IF cardinality(setup.printed) > 8 THEN
    RAISE too_many_columns USING MESSAGE = 'a format cannot print more than 8 columns';
  END IF;
  RETURN setup;
END $$;

CREATE FUNCTION idgen_catalog.require_suitable(setup idgen_catalog.setup) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f constant idgen_catalog.format := idgen_catalog.read_row_format(setup.format);
  col name;
BEGIN
  PERFORM idgen_catalog.require_given('sealed', setup.sealed IS NOT NULL),
          idgen_catalog.require_given('in_order', setup.in_order IS NOT NULL),
          idgen_catalog.in_range('start_at', setup.start_at, 1, idgen_catalog.highest_count((f.period <> 'none')::integer)),
          idgen_catalog.require_type(setup.tbl, setup.col, 'be numbered', '{text,varchar,bpchar,int2,int4,int8}',
                                     'Use text, varchar, char, smallint, integer or bigint.');
  IF cardinality(setup.per) > 32 THEN
    RAISE too_many_columns USING MESSAGE = 'per cannot have more than 32 columns';
  ELSIF setup.col = ANY (setup.per || setup.printed) THEN
    RAISE invalid_parameter_value USING MESSAGE = 'the numbered column cannot be in per or in its own format';
  ELSIF setup.in_order AND setup.dated_by IS NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = 'in_order needs dated_by';
  END IF;
  FOREACH col IN ARRAY setup.per || setup.printed LOOP
    PERFORM idgen_catalog.require_given('a column in per', col IS NOT NULL);
    PERFORM idgen_catalog.require_type(
      setup.tbl, col, CASE WHEN col = ANY (setup.per) THEN 'name a series' ELSE 'be printed' END,
      ARRAY['text', 'varchar', 'bpchar', 'int2', 'int4', 'int8', 'numeric', 'date', 'uuid', 'bool', 'name', '"char"',
            'oid', 'anyenum']::regtype[],
      'Use a string, an integer, numeric, uuid, idgen, boolean, date or an enum.');
  END LOOP;
  IF setup.dated_by IS NOT NULL THEN
    PERFORM idgen_catalog.require_type(setup.tbl, setup.dated_by, 'date a number', '{date,timestamp,timestamptz}',
                                       'Use date, timestamp or timestamptz.');
  END IF;
  IF EXISTS (SELECT FROM pg_attribute a JOIN pg_attrdef d ON (adrelid, adnum) = (attrelid, attnum),
                         idgen_catalog.tokens_in(pg_get_expr(adbin, adrelid))
              WHERE attrelid = setup.tbl AND attgenerated <> '' AND token = quote_ident(setup.col)
                AND attname = ANY (setup.per || setup.printed || setup.dated_by)) THEN
    RAISE invalid_parameter_value USING MESSAGE = 'a number cannot go by a column that is generated from it';
  END IF;
  -- With "x" and "2-y" around count 1, and "x-1" and "y" around count 2, both would be x-1-2-y.
  IF idgen_catalog.outline_of(setup) COLLATE "C" ~ E'\\x02.*\\x01.*\\x02' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'the count stands between columns'' values, so numbers could repeat',
      HINT = 'Print the columns on one side of the count, or name those on one side in per.';
  ELSIF idgen_catalog.widest_count(setup) < greatest(10, setup.start_at) THEN
    RAISE invalid_parameter_value USING MESSAGE = 'the count would run into a column''s value, so numbers could repeat',
      HINT = 'Put a letter or a sign between them, or pad the count to the width that it will need.';
  END IF;
  PERFORM idgen_catalog.require_room(setup, f);
END $$;
-- Making and dropping the triggers of a set-up, with the caller's rights.

-- Triggers fire by name, and the tilde puts these after those that may change or skip the row.
CREATE FUNCTION idgen_catalog.trigger_stem(tbl regclass, col name) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  short text := col;
  stem text;
BEGIN
  WHILE octet_length(short) > 32 LOOP
    short := left(short, -1);
  END LOOP;
  FOR copies IN 1 .. 2147483647 LOOP
    stem := concat_ws('_', '~idgen', short, nullif(copies, 1));
    EXIT WHEN NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = tbl
                             AND tgname IN (stem || '_before_insert', stem || '_before_update', stem || '_after_insert'));
  END LOOP;
  RETURN stem;
END $$;

-- A series goes by an enum's label, so it would start again under another. A stored constant follows a
-- rename, in dumps too, and its text does not. This condition holds for a renamed label; NULL for no enum.
CREATE FUNCTION idgen_catalog.label_is_renamed(setup idgen_catalog.setup) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  each record;
  label text;
  labels text[];
  tests text[];
BEGIN
  FOR each IN SELECT col, type FROM unnest(setup.per) col, idgen_catalog.type_of(setup.tbl, col) type
                JOIN pg_type t ON t.oid = type WHERE typtype = 'e' AND has_schema_privilege(typnamespace, 'USAGE')
  LOOP
    labels := '{}';
    FOR label IN SELECT enumlabel FROM pg_enum WHERE enumtypid = each.type ORDER BY enumsortorder LOOP
      BEGIN
        EXECUTE format('SELECT %L::%s', label, each.type);
        labels := labels || label;
      EXCEPTION WHEN unsafe_new_enum_value_usage THEN
        -- This transaction has added it, and may not use it yet.
      END;
    END LOOP;
    tests := tests || format('(%L::text[])[array_position(%1$L::%s[], new.%I::%2$s)] <> concat(new.%3$I)',
                             labels, each.type, each.col);
  END LOOP;
  RETURN '(' || array_to_string(tests, ' OR ') || ')';
END $$;

-- Those for statements name the column too, so that all go when it is dropped.
CREATE FUNCTION idgen_catalog.create_triggers(setup idgen_catalog.setup, stem text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET standard_conforming_strings = on
  SET quote_all_identifiers = off SET client_min_messages = warning AS $$
DECLARE
  columns constant name[] := ARRAY(
    SELECT col FROM unnest(setup.col || (setup.dated_by || setup.per) || setup.printed) WITH ORDINALITY listed (col, place)
     WHERE col IS NOT NULL GROUP BY col ORDER BY min(place));
  template constant text := 'CREATE TRIGGER %I %s ON %s FOR EACH %s EXECUTE FUNCTION idgen_catalog.%s(%s)';
  series constant text := quote_literal(setup.series);
  new_row constant text := (SELECT 'ROW(' || string_agg(format('new.%I', col), ', ') || ')' FROM unnest(columns) col);
  is_lost constant text := idgen_catalog.label_is_renamed(setup)
    || format(' AND NOT idgen_catalog.is_blank(%s)', idgen_catalog.number_sql(setup.tbl, setup.col, 'new'));
  for_rows idgen_catalog.setup := setup;
  made integer := 0;
  each record;
BEGIN
  -- A condition on the numbered column is about the row before it had a number.
  IF format('new.%I', setup.col) IN (SELECT token FROM idgen_catalog.tokens_in(setup.condition)) THEN
    for_rows.condition := format('(%s) OR NOT idgen_catalog.is_blank(%s)', setup.condition,
                                 idgen_catalog.number_sql(setup.tbl, setup.col, 'new'));
  END IF;
  FOR each IN SELECT * FROM idgen_catalog.row_triggers(for_rows, columns)
               WHERE suffix <> 'after_delete' OR idgen_catalog.sees_deletes(setup)
  LOOP
    IF each.suffix IN ('after_insert', 'after_update') AND is_lost IS NOT NULL THEN
      each.condition := format(
        $w$%s = CASE WHEN %s%s THEN idgen_catalog.refuse_row('renamed', new.tableoid, NULL) IS NULL ELSE true END$w$,
        each.condition, is_lost, CASE each.suffix WHEN 'after_update'
          THEN format(' AND record_image_ne(%s, %s)', new_row, idgen_catalog.on_old_row(new_row)) END);
    END IF;
    EXECUTE format(template, stem || '_' || each.suffix, each.events, setup.tbl,
                   CASE each.condition WHEN 'true' THEN 'ROW' ELSE coalesce('ROW WHEN (' || each.condition || ')', 'STATEMENT') END, each.function,
                   concat_ws(', ', series, each.arguments));
    made := made + CASE WHEN each.condition IS NULL THEN 1 ELSE 10 END;
  END LOOP;
  FOR each IN SELECT tbl FROM idgen_catalog.family_of(setup.tbl)
               WHERE setup.sealed AND (tbl = setup.tbl OR is_partition) AND (idgen_catalog.table_named(tbl)).relkind <> 'f'
  LOOP
    EXECUTE format(replace(template, 'CREATE', 'CREATE OR REPLACE'), stem || '_truncate',
                   format('BEFORE TRUNCATE OR DELETE OR UPDATE OF %I', setup.col), each.tbl, 'STATEMENT', 'guard_table', series);
    made := made + (each.tbl = setup.tbl)::integer;
  END LOOP;
  EXECUTE format(template, stem || '_setup',
    'AFTER UPDATE OF ' || (SELECT string_agg(quote_ident(col), ', ') FROM unnest(columns) col), setup.tbl,
    format('ROW WHEN (false%s)', ' AND (' || setup.condition || ')'), 'guard_table',
    format('%s, %L, %L, %L, %L, %L, %L, %L, %L, %L, %L', series, setup.format, setup.zone,
           coalesce(array_position(columns, setup.dated_by), 0),
           ARRAY(SELECT array_position(columns, col) FROM unnest(setup.per) col),
           ARRAY(SELECT array_position(columns, col) FROM unnest(setup.printed) col),
           setup.start_at, setup.sealed, setup.in_order, idgen_catalog.widest_count(setup), made + 10));
END $$;

-- A table that inherits gets a set-up of its own, which shares the series.
CREATE FUNCTION idgen_catalog.create_for_family(setup idgen_catalog.setup) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  member regclass;
BEGIN
  FOR member IN SELECT tbl FROM idgen_catalog.family_of(setup.tbl) WHERE NOT is_partition LOOP
    setup.tbl := member;
    PERFORM idgen_catalog.create_triggers(setup, idgen_catalog.trigger_stem(member, setup.col));
  END LOOP;
END $$;

CREATE FUNCTION idgen_catalog.own_triggers(root regclass, stem text) RETURNS SETOF idgen_catalog.numbering_part
  LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT part.* FROM idgen_catalog.family_of(root) member, LATERAL (
    SELECT * FROM idgen_catalog.numbering_part
     WHERE tbl = member.tbl AND series = stem AND (NOT is_inherited OR tbl = root) OFFSET 0) part;
END;

CREATE FUNCTION idgen_catalog.drop_triggers(root regclass, stem text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  statement text;
BEGIN
  -- Citus takes only one statement at a time.
  FOREACH statement IN ARRAY ARRAY(
    SELECT format('DROP TRIGGER %I ON %s', name, tbl::regclass) FROM idgen_catalog.own_triggers(root, stem))
  LOOP
    EXECUTE statement;
  END LOOP;
END $$;

CREATE FUNCTION idgen_catalog.trigger_definitions(root regclass, stem text) RETURNS text[]
  LANGUAGE sql STABLE
  RETURN ARRAY(SELECT pg_get_triggerdef(oid) FROM idgen_catalog.own_triggers(root, stem) ORDER BY tbl, name);
-- What a new or changed set-up makes of the rows that are there.

CREATE FUNCTION idgen_catalog.go_on_from_rows(setup idgen_catalog.setup) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  rows constant text := idgen_catalog.family_rows_sql(setup);
  span record;
  unmatched bigint := 0;
  example text;
BEGIN
  FOR span IN EXECUTE format($q$
    SELECT series, serial[1] AS period, min(serial[2]) AS lowest, max(serial[2]) AS highest, count(*) AS rows,
           min(number) AS example, (max(ARRAY[serial[2], at]) FILTER (WHERE at IS NOT NULL))[2] AS at
      FROM %s numbers WHERE NOT idgen_catalog.is_blank(number) GROUP BY 1, 2 ORDER BY 1, 2$q$, rows)
  LOOP
    IF span.period IS NULL THEN
      unmatched := unmatched + span.rows;
      example := coalesce(example, span.example);
    -- No number can be drawn in a series with a longer name.
    ELSIF octet_length(span.series) <= 1024 THEN
      PERFORM idgen_catalog.take_over(
        idgen_catalog.me(), span.series, span.period, span.lowest, span.highest, to_timestamp(span.at));
    END IF;
  END LOOP;
  IF unmatched > 0 THEN
    RAISE WARNING '% in column %.% % not match format "%", such as "%"',
      unmatched || CASE unmatched WHEN 1 THEN ' value' ELSE ' values' END, setup.tbl, quote_ident(setup.col),
      CASE unmatched WHEN 1 THEN 'does' ELSE 'do' END, idgen_catalog.format_as_given(setup), idgen_catalog.quotable(example)
      USING HINT = 'The series does not go on from such values. Correct the format, or call idgen_set_number.';
  END IF;

  IF NOT setup.printed <@ setup.per THEN
    -- With the printed columns in per, a number must show their values.
    setup.per := setup.per || setup.printed;
    EXECUTE format('SELECT min(number) FROM (SELECT number FROM %s r WHERE serial IS NULL INTERSECT '
                   'SELECT number FROM %s r WHERE serial IS NOT NULL) others', idgen_catalog.family_rows_sql(setup), rows)
      INTO example;
    IF example IS NOT NULL THEN
      RAISE WARNING 'number "%" in column %.% shows another value than its row has', idgen_catalog.quotable(example),
        setup.tbl, quote_ident(setup.col)
        USING HINT = 'The series goes on above such numbers. If they are none, correct them and call idgen_set_number.';
    END IF;
  END IF;
END $$;

-- Numbers that the changed set-up no longer finds in their series are no holes.
CREATE FUNCTION idgen_catalog.skip_lost_numbers(earlier idgen_catalog.setup, setup idgen_catalog.setup) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  EXECUTE format($q$
    SELECT idgen_catalog.skip_counts(idgen_catalog.me(), series, serial[1], range_agg(int8range(serial[2], serial[2] + 1)))
      FROM (SELECT series, serial FROM %s r EXCEPT SELECT series, serial FROM %s r) lost
     WHERE serial IS NOT NULL AND octet_length(series) <= 1024 GROUP BY series, serial[1] ORDER BY series, serial[1]$q$,
    idgen_catalog.family_rows_sql(earlier), idgen_catalog.family_rows_sql(setup));
END $$;
-- idgen_number_rows and idgen_stop_numbering. They act with the caller's rights.

-- No index finds a trigger by its arguments, so the test for each must be cheap.
CREATE FUNCTION idgen_catalog.numbers_a_column(stem text) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN EXISTS (SELECT FROM idgen_catalog.numbering_part WHERE is_for_rows AND argument_count = 1
                    AND tgargs = (SELECT convert_to(stem, getdatabaseencoding()) || decode('00', 'hex')));

-- A column with numbers goes on with the series that it had, or that last had its name, if it can. An
-- empty one belongs to a new table, which starts at 1.
CREATE FUNCTION idgen_catalog.choose_series(setup idgen_catalog.setup, length text) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off AS $$
DECLARE
  stem constant text := format('%s.%I', (pg_identify_object('pg_class'::regclass, setup.tbl, 0)).identity, setup.col);
  own constant text := idgen_catalog.swap_stopped(
    idgen_catalog.me(), setup.tbl, idgen_catalog.column_named(setup.tbl, setup.col), NULL);
  candidate text;
  kept text;
  is_in_use boolean;
  earlier text;
  has_numbers boolean;
BEGIN
  FOR n IN 1 .. 2147483647 LOOP
    candidate := concat_ws('_', stem, nullif(n, 1));
    kept := idgen_catalog.kept_length(idgen_catalog.me(), candidate, cardinality(setup.per));
    is_in_use := idgen_catalog.numbers_a_column(candidate);
    EXIT WHEN kept IS NULL AND NOT is_in_use;
    earlier := CASE WHEN kept = length AND NOT is_in_use THEN candidate END;
  END LOOP;
  IF own IS NOT NULL AND idgen_catalog.kept_length(idgen_catalog.me(), own, cardinality(setup.per)) = length THEN
    earlier := own;
  END IF;
  EXECUTE format('SELECT EXISTS (SELECT FROM %s new WHERE NOT idgen_catalog.is_blank(%s))', setup.tbl,
                 idgen_catalog.number_sql(setup.tbl, setup.col, 'new')) INTO has_numbers;
  RETURN coalesce(CASE WHEN has_numbers THEN earlier END, candidate);
END $$;

CREATE FUNCTION idgen_catalog.with_series(setup idgen_catalog.setup, present text) RETURNS idgen_catalog.setup
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  length constant text := idgen_catalog.length_of((idgen_catalog.read_row_format(setup.format)).period);
BEGIN
  -- A series keeps one length of period, so a format with another gets a new one.
  IF setup.series IS NULL AND present IS NOT NULL
     AND coalesce(idgen_catalog.kept_length(idgen_catalog.me(), present, cardinality(setup.per)), length) = length THEN
    setup.series := present;
  ELSIF setup.series IS NULL THEN
    setup.series := idgen_catalog.choose_series(setup, length);
  END IF;
  PERFORM idgen_catalog.limited('series name', setup.series, 1024);
  IF EXISTS (SELECT FROM idgen_catalog.own_triggers(setup.tbl, setup.series) WHERE is_for_rows) THEN
    RAISE duplicate_object USING
      MESSAGE = format('%s already numbers a column of table %s', idgen_catalog.series_title(setup.series), setup.tbl);
  END IF;
  PERFORM idgen_catalog.require_length(idgen_catalog.series_title(setup.series),
    idgen_catalog.kept_length(idgen_catalog.me(), setup.series, cardinality(setup.per)), length);
  RETURN setup;
END $$;

CREATE FUNCTION idgen_catalog.number_rows(setup idgen_catalog.setup, callers_path text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off AS $$
DECLARE
  caller constant oid := idgen_catalog.role_of(idgen_catalog.me());
  earlier idgen_catalog.setup;
  present text;
  before text[];
  is_repeated boolean := false;
  undo text;
BEGIN
  PERFORM idgen_catalog.require_owner(caller, setup.tbl), idgen_catalog.require_drawer(caller);
  IF NOT idgen_catalog.may_draw_gapless((idgen_catalog.table_named(setup.tbl)).relowner) THEN
    PERFORM idgen_catalog.refuse_row('owner', setup.tbl, NULL);
  ELSIF (idgen_catalog.table_named(setup.tbl)).relkind = 'f' THEN
    RAISE wrong_object_type USING MESSAGE = format('cannot number foreign table %s', setup.tbl),
      HINT = 'Number the table on its own server, where all its writes pass.';
  ELSIF idgen_catalog.is_on_citus_workers(setup.tbl) THEN
    RAISE feature_not_supported USING MESSAGE = format('cannot number table %s, which Citus keeps on its workers', setup.tbl),
      DETAIL = 'Each worker would count on its own.',
      HINT = format('Keep the table on the coordinator. To bring it back, run: SELECT undistribute_table(%L);', setup.tbl);
  END IF;
  EXECUTE format('LOCK %s IN SHARE ROW EXCLUSIVE MODE', setup.tbl);
  setup := idgen_catalog.with_printed_columns(setup);
  PERFORM idgen_catalog.require_suitable(setup);
  IF setup.condition IS NOT NULL THEN
    setup.condition := idgen_catalog.condition_on_new(
      setup.tbl, idgen_catalog.limited('only_when', setup.condition, 8192), callers_path);
  END IF;

  undo := idgen_catalog.lift_row_security(ARRAY(SELECT tbl FROM idgen_catalog.family_of(setup.tbl) WHERE NOT is_partition));
  earlier := idgen_catalog.setup_for(setup.tbl, setup.col);
  SELECT s.series, CASE WHEN idgen_catalog.is_whole(s.tbl, s.series) THEN idgen_catalog.trigger_definitions(s.tbl, s.series) END
    INTO present, before FROM idgen_catalog.numbering_state s
   WHERE s.tbl = setup.tbl AND s.series = earlier.series AND NOT is_inherited;
  BEGIN
    PERFORM idgen_catalog.drop_triggers(setup.tbl, present) WHERE present IS NOT NULL;
    PERFORM idgen_catalog.require_free_column(tbl, setup.col) FROM idgen_catalog.family_of(setup.tbl);
    setup := idgen_catalog.with_series(setup, present);
    -- A partition that has left a sealed table still has a trigger of its series.
    PERFORM idgen_catalog.drop_triggers(setup.tbl, setup.series);
    PERFORM idgen_catalog.create_for_family(setup);
    IF before = idgen_catalog.trigger_definitions(setup.tbl, setup.series) THEN
      RAISE SQLSTATE 'IDGEN';
    END IF;
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    is_repeated := true;
  END;

  -- Also if it was set up so already, since rows can come without triggers.
  PERFORM idgen_catalog.go_on_from_rows(setup);
  IF present = setup.series AND earlier.format IS NOT NULL
     AND (earlier.format, earlier.per, earlier.printed) <> (setup.format, setup.per, setup.printed) THEN
    PERFORM idgen_catalog.skip_lost_numbers(earlier, setup);
  END IF;
  -- An older snapshot could hide rows whose numbers are taken.
  IF current_setting('transaction_isolation') NOT LIKE 'read %' AND NOT is_repeated THEN
    PERFORM idgen_catalog.go_on_from_later_rows(setup.tbl, setup.series);
  END IF;
  EXECUTE undo;
END $$;

CREATE FUNCTION @extschema@.idgen_number_rows(
    tbl regclass,
    col name,
    format text DEFAULT '{0}',
    zone text DEFAULT 'UTC',
    per name[] DEFAULT '{}',
    dated_by name DEFAULT NULL,
    only_when text DEFAULT NULL,
    series text DEFAULT NULL,
    start_at bigint DEFAULT 1,
    sealed boolean DEFAULT false,
    in_order boolean DEFAULT false) RETURNS void
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.number_rows(
    ROW(tbl, col, format, zone, ARRAY(SELECT unnest(per)), dated_by, NULL, only_when, series, start_at, sealed, in_order),
    current_setting('search_path'));
END;
COMMENT ON FUNCTION @extschema@.idgen_number_rows(regclass, name, text, text, name[], name, text, text, bigint, boolean, boolean) IS
  'makes a table fill a column with numbers that have no holes, or changes how it does';

CREATE FUNCTION idgen_catalog.stop_numbering(tbl regclass, col name) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number smallint;
  stem text;
BEGIN
  PERFORM idgen_catalog.require_owner(idgen_catalog.role_of(idgen_catalog.me()), tbl);
  number := idgen_catalog.column_named(tbl, col);
  stem := (idgen_catalog.setup_for(tbl, col)).series;
  IF stem IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('column "%s" of table %s is not numbered', col, tbl);
  ELSIF EXISTS (SELECT FROM idgen_catalog.numbering_state s
                 WHERE s.tbl = stop_numbering.tbl AND series = stem AND is_inherited) THEN
    RAISE wrong_object_type USING MESSAGE = format('partition %s is numbered with its parent', tbl),
      HINT = 'Call idgen_stop_numbering for the table that was set up, or detach the partition.';
  END IF;
  PERFORM idgen_catalog.drop_triggers(tbl, stem), idgen_catalog.swap_stopped(idgen_catalog.me(), tbl, number, stem);
END $$;

CREATE FUNCTION @extschema@.idgen_stop_numbering(tbl regclass, col name) RETURNS void
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.stop_numbering(tbl, col);
END;
COMMENT ON FUNCTION @extschema@.idgen_stop_numbering(regclass, name) IS
  'undoes idgen_number_rows; the numbers and the series stay';
-- Set-ups of version 1.1, in an update or a restore.

-- It read fewer values as numbers, and none in a table that inherits. A fault here must not stop a restore.
CREATE FUNCTION idgen_catalog.go_on_from_old_rows(setup idgen_catalog.setup) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off AS $$
DECLARE
  undo text;
BEGIN
  undo := idgen_catalog.lift_row_security(ARRAY(SELECT tbl FROM idgen_catalog.family_of(setup.tbl) WHERE NOT is_partition));
  PERFORM idgen_catalog.go_on_from_rows(setup);
  EXECUTE undo;
EXCEPTION WHEN OTHERS THEN
  RAISE WARNING 'could not check the numbers of table % against its series: %', setup.tbl, SQLERRM
    USING HINT = 'Mend that, and run ' || idgen_catalog.setup_call(setup);
END $$;

-- Replaces the triggers under their own names, which a dump may go on to switch off.
-- A set-up that had lost the trigger with its columns stays one that has lost a part.
CREATE FUNCTION idgen_catalog.convert_setup(
    old_triggers oid[], col name, per name[], dated_by name, condition text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old record;
  setup idgen_catalog.setup;
  member regclass;
BEGIN
  SELECT min(tgrelid)::regclass AS tbl, idgen_catalog.trigger_arguments((array_agg(tgargs))[1]) AS given,
         mode() WITHIN GROUP (ORDER BY tgenabled::text) AS enabled,
         min(substring(tgname FROM '^(~idgen.*)_(?:before|after)_[a-z]+$')) AS stem,
         string_agg(format('DROP TRIGGER %I ON %s', tgname, tgrelid::regclass), ';') AS drops
    INTO old FROM pg_trigger WHERE oid = ANY (old_triggers);
  EXECUTE old.drops;
  setup := ROW(old.tbl, col, old.given[2], old.given[3], coalesce(per, '{}'), dated_by, '{}'::name[],
               nullif(condition, 'true'), old.given[1], 1::bigint, false, false);
  FOR member IN SELECT tbl FROM idgen_catalog.family_of(old.tbl) WHERE NOT is_partition LOOP
    setup.tbl := member;
    -- A child may have been numbered by itself.
    CONTINUE WHEN member <> old.tbl AND EXISTS (
      SELECT FROM pg_trigger WHERE tgrelid = member AND tgname LIKE '~idgen%' AND idgen_catalog.first_column_in(oid) = col);
    PERFORM idgen_catalog.create_triggers(
      setup, coalesce(CASE WHEN member = old.tbl THEN old.stem END, idgen_catalog.trigger_stem(member, col)));
  END LOOP;
  setup.tbl := old.tbl;
  PERFORM idgen_catalog.go_on_from_old_rows(setup) WHERE per IS NOT NULL;
  EXECUTE (SELECT concat(string_agg(
             CASE WHEN per IS NULL AND is_record THEN format('DROP TRIGGER %I ON %s', name, tbl::regclass)
                  WHEN old.enabled <> 'O' THEN format('ALTER TABLE %s %s TRIGGER %I', tbl::regclass,
               CASE old.enabled WHEN 'D' THEN 'DISABLE' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE ALWAYS' END, name) END, ';'))
             FROM idgen_catalog.own_triggers(old.tbl, setup.series));
END $$;
-- Which columns a sequence or a generator fills. Nothing here locks a user's table or runs its code.

-- The arguments of an expression's first call of a function, under the names given. One that is no
-- constant is null, and one that is left out is absent.
CREATE FUNCTION idgen_catalog.call_in(expression text, function text, names text[]) RETURNS jsonb
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  arguments jsonb;
  argument text COLLATE "C" := '';
  depth integer := 0;
  place integer := 1;
  token text COLLATE "C";
  hit text[];
BEGIN
  FOR token IN SELECT piece[1] FROM regexp_matches(expression COLLATE "C", $r$'[^']*'|"[^"]*"|\w+[(]?|.$r$, 'g') piece LOOP
    IF arguments IS NULL THEN
      arguments := CASE WHEN token = function || '(' THEN '{}' END;
    ELSIF depth = 0 AND token IN (',', ')') THEN
      hit := regexp_match(argument, $r$^ ?(?:"?(\w+)"? => )?(?:(?:\(?'((?:[^']|'')*)'::[\w ]+(?:\)::text)?|([0-9]+))$)?$r$);
      IF argument <> '' THEN
        arguments := arguments || jsonb_build_object(coalesce(hit[1], names[place], ''),
                                                     coalesce(replace(hit[2], '''''', ''''), hit[3]));
      END IF;
      EXIT WHEN token = ')';
      argument := '';
      place := place + 1;
    ELSE
      argument := argument || token;
      depth := depth + (token LIKE '%(')::integer - (token = ')')::integer;
    END IF;
  END LOOP;
  RETURN arguments;
END $$;

-- The same for one of these generators, with the defaults of the arguments that are left out.
CREATE FUNCTION idgen_catalog.generator_call(expression text, generator text) RETURNS jsonb
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE generator
    WHEN 'idgen_snowflake' THEN '{"layout": "twitter"}' || idgen_catalog.call_in(expression, generator, '{layout}')
    WHEN 'idgen_serial' THEN '{"zone": "UTC"}' || idgen_catalog.call_in(expression, generator, '{seq,format,zone}')
    WHEN 'idgen_gapless' THEN '{"format": "{0}", "zone": "UTC"}' || idgen_catalog.call_in(expression, generator, '{series,format,zone}') END;

-- An expression without its literals, quoted names and type modifiers.
CREATE FUNCTION idgen_catalog.bare_of(expression text) RETURNS text
  LANGUAGE sql IMMUTABLE RETURN regexp_replace(expression COLLATE "C", $r$'[^']*'|"[^"]*"|::[a-z ]+[(][0-9,]+[)]|=>$r$, '_', 'g');

-- Whether a bare expression has no operator, and calls only the functions that the pattern names.
CREATE FUNCTION idgen_catalog.only_calls(bare text, functions text) RETURNS boolean
  LANGUAGE sql IMMUTABLE
  RETURN regexp_replace(bare COLLATE "C", $r$\m($r$ || functions || ')[(]', '', 'g') !~ $r$[-+*/%|&^<>#~]|\w[(]|\mCASE\M$r$;

-- `generator` is the function that the default calls, or nextval for an identity and for a column that
-- owns a sequence and has no default. `is_plain`: the column holds what that gives, cast or masked at most.
-- A column that only inherits all this is left to its parent.
CREATE FUNCTION idgen_catalog.filled_columns()
  RETURNS TABLE (tbl regclass, num smallint, col name, generator text, expression text, seq regclass, is_plain boolean)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
  SET standard_conforming_strings = on SET jit = off
BEGIN ATOMIC
  WITH source (tbl, num, catalog, id, tree) AS MATERIALIZED (
    SELECT adrelid, adnum, d.tableoid, d.oid, adbin
      FROM pg_attrdef d JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum) WHERE attgenerated = ''
    UNION ALL
    SELECT attrelid, attnum, t.tableoid, t.oid, typdefaultbin FROM pg_type t JOIN pg_attribute ON atttypid = t.oid
     WHERE typdefaultbin IS NOT NULL AND NOT atthasdef AND NOT attisdropped
  ), owned (tbl, num, seq) AS (
    SELECT refobjid, refobjsubid::smallint, min(objid) FROM pg_depend JOIN pg_sequence ON seqrelid = objid
     WHERE (classid, refclassid) = ('pg_class'::regclass, 'pg_class'::regclass) AND deptype IN ('a', 'i')
     GROUP BY 1, 2
  ), shown AS MATERIALIZED (
    SELECT tbl, num, catalog, id, owned.seq, expression,
           idgen_catalog.bare_of(expression) COLLATE "C" AS bare
      FROM source FULL JOIN owned USING (tbl, num), pg_get_expr(tree, 0) expression
  )
  SELECT tbl::regclass, num, attname, generator, expression,
         coalesce((SELECT min(refobjid) FROM pg_depend JOIN pg_sequence ON seqrelid = refobjid
                    WHERE (classid, objid, refclassid) = (catalog, id, 'pg_class'::regclass)),
                  CASE generator WHEN 'nextval' THEN seq END)::regclass,
         bare IS NULL OR idgen_catalog.only_calls(bare, generator || '|idgen_mask_bigint|idgen_mask_code|now')
    FROM shown JOIN pg_class c ON c.oid = tbl JOIN pg_attribute ON (attrelid, attnum) = (tbl, num),
         LATERAL (SELECT CASE WHEN bare IS NULL THEN 'nextval'
                    ELSE substring(bare FROM $r$\m(nextval|idgen_(?:incr|serial|snowflake|gapless))[(]$r$) END) called (generator)
   WHERE generator IS NOT NULL AND relkind IN ('r', 'p', 'f') AND relpersistence <> 't'
     AND relnamespace <> 'idgen_catalog'::regnamespace
     AND (generator = 'nextval' OR EXISTS (
           SELECT FROM pg_depend WHERE (classid, objid, refclassid) = (catalog, id, 'pg_proc'::regclass) AND refobjid IN (
             '@extschema@.idgen_incr(regclass)'::regprocedure, '@extschema@.idgen_serial(regclass, text, text)'::regprocedure,
             '@extschema@.idgen_snowflake(text)'::regprocedure,
             '@extschema@.idgen_gapless(text, text, text, timestamptz)'::regprocedure)))
     AND (attinhcount = 0 OR NOT EXISTS (
           SELECT FROM pg_inherits JOIN pg_attribute parent ON (parent.attrelid, parent.attname) = (inhparent, pg_attribute.attname)
             LEFT JOIN pg_attrdef ON (adrelid, adnum) = (parent.attrelid, parent.attnum)
            WHERE inhrelid = tbl AND CASE WHEN catalog = 'pg_type'::regclass THEN true WHEN attgenerated <> '' THEN false
                                          ELSE pg_get_expr(adbin, 0) = expression END))
     AND (expression IS NOT NULL OR NOT EXISTS (
           SELECT FROM idgen_catalog.numbering_part p WHERE p.tbl = shown.tbl AND is_record AND tgattr[0] = num));
END;

-- Those that another transaction holds or awaits for DDL. With the default, reading them would wait.
CREATE FUNCTION idgen_catalog.locked_tables(modes text[] DEFAULT '{AccessExclusiveLock}') RETURNS SETOF oid
  LANGUAGE sql
BEGIN ATOMIC
  SELECT relation FROM pg_locks
   WHERE mode = ANY (modes) AND locktype = 'relation' AND pid IS DISTINCT FROM pg_backend_pid()
     AND database = (SELECT oid FROM pg_database WHERE datname = current_database());
END;

CREATE VIEW idgen_catalog.readable_numbering AS
  SELECT * FROM idgen_catalog.numbering_state WHERE tbl NOT IN (SELECT idgen_catalog.locked_tables()) OFFSET 0;

-- The columns that own a sequence from which others than idgen draw. One whose default is PostgreSQL's own
-- counts only with an index, since nobody asked for its table to be read in full.
CREATE FUNCTION idgen_catalog.owned_counters() RETURNS TABLE (tbl oid, num smallint, seq oid)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET jit = off
BEGIN ATOMIC
  SELECT tbl::oid, num, seq::oid FROM idgen_catalog.filled_columns()
   WHERE generator = 'nextval' AND is_plain AND coalesce(expression !~ 'idgen_mask', true) AND (
     SELECT true FROM pg_depend JOIN pg_sequence ON seqrelid = objid JOIN pg_class c ON c.oid = objid
      WHERE (classid, objid, refclassid, refobjid, refobjsubid) = (c.tableoid, seq, c.tableoid, tbl, num)
        AND seqincrement > 0 AND NOT seqcycle AND relpersistence = 'p'
        AND (deptype = 'a' AND expression IS NULL OR EXISTS (SELECT FROM pg_index WHERE (indrelid, indkey[0]) = (tbl, num))));
END;

-- The columns that reference a masked high-low id, at any distance. Taken for plain ids, they would be
-- scattered over all sessions.
CREATE FUNCTION idgen_catalog.masked_copies() RETURNS TABLE (tbl oid, num smallint)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET jit = off
BEGIN ATOMIC
  WITH RECURSIVE masking (catalog, id) AS (
    SELECT classid, objid FROM pg_depend
     WHERE (refclassid, refobjid) = ('pg_proc'::regclass, '@extschema@.idgen_mask(@extschema@.idgen, text)'::regprocedure)
  ), holder (tbl, num, is_copy) AS (
    SELECT adrelid, adnum, false FROM pg_attrdef d JOIN masking ON (catalog, id) = (d.tableoid, d.oid)
    UNION SELECT attrelid, attnum, false FROM pg_attribute JOIN masking ON (catalog, id) = ('pg_type'::regclass, atttypid)
    UNION SELECT conrelid, conkey[array_position(confkey, num)], true FROM holder JOIN pg_constraint ON confrelid = tbl AND num = ANY (confkey)
  )
  SELECT tbl, num FROM holder WHERE is_copy;
END;
-- What idgen_check says of numbered columns and of defaults that call idgen_gapless.
CREATE FUNCTION idgen_catalog.check_numbering()
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE sql SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
SELECT * FROM (
  SELECT 'error', concat_ws('.', setup.tbl, quote_ident(col)), problem, fix
    FROM idgen_catalog.readable_numbering s, idgen_catalog.setup_of(s.tbl, s.series) setup, LATERAL (VALUES
      (NOT idgen_catalog.is_whole(s.tbl, s.series), 'a trigger that numbers the column is missing or switched off',
       CASE WHEN format IS NULL THEN '-- Call idgen_number_rows again, or idgen_stop_numbering.'
            ELSE idgen_catalog.setup_call(setup) END),
      (NOT idgen_catalog.may_draw_gapless(owner), 'the column is numbered, but its owner may not execute idgen_gapless',
       format('GRANT EXECUTE ON FUNCTION %s.idgen_gapless(text, text, text, timestamptz) TO %s; -- which lets it '
              'draw from every series', idgen_catalog.home(), owner::regrole)),
      (idgen_catalog.has_value_by_default(s.tbl, col), 'the column is numbered, but its default fills it first',
       format('ALTER TABLE %s ALTER COLUMN %I SET DEFAULT NULL;', setup.tbl, col))) finding (applies, problem, fix)
   WHERE applies AND NOT is_inherited AND (idgen_catalog.table_named(s.tbl)).relpersistence <> 't'
  UNION ALL
  SELECT DISTINCT 'warning', tbl::regclass::text, 'the table is locked, so its numbers were not checked',
         '-- Check again when the transaction that holds it has ended.'
    FROM idgen_catalog.numbering_part JOIN pg_class c ON c.oid = tbl
   WHERE tbl IN (SELECT idgen_catalog.locked_tables()) AND NOT is_inherited AND relpersistence <> 't'
  UNION ALL
  SELECT 'warning', format('%s.%I', tbl, col),
         'the default draws a gapless number also for a row that ON CONFLICT or a trigger skips',
         CASE WHEN call ->> 'zone' IS NULL OR call - '{series,format,zone}'::text[] <> '{}'
           THEN '-- Drop the default, and call idgen_number_rows with the same series.'
           ELSE format('ALTER TABLE %s ALTER COLUMN %I SET DEFAULT NULL; '
                       'SELECT %s.idgen_number_rows(%1$L::regclass, %2$L, %4$L, %5$L, series => %6$L);',
                       tbl, col, idgen_catalog.home(), format, call ->> 'zone', series) END
    FROM idgen_catalog.gapless_defaults() JOIN pg_class c ON c.oid = tbl,
         idgen_catalog.gapless_call(idgen_catalog.default_of(tbl, idgen_catalog.column_named(tbl, col))) call
   WHERE relkind <> 'f' AND relpersistence <> 't' AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhrelid = tbl)
   ORDER BY 1, 2, 3
) findings;
END;
CREATE EVENT TRIGGER idgen_convert_setups ON ddl_command_end WHEN TAG IN ('CREATE TRIGGER')
  EXECUTE FUNCTION idgen_catalog.convert_restored_setups();
ALTER EVENT TRIGGER idgen_convert_setups ENABLE ALWAYS;
CREATE FUNCTION @extschema@.idgen_classes() RETURNS TABLE (class text, tbl regclass, col name)
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL RESTRICTED;

CREATE FUNCTION @extschema@.idgen_find(id @extschema@.idgen) RETURNS TABLE (tbl regclass, data jsonb)
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT ROWS 1 COST 1000;
COMMENT ON FUNCTION @extschema@.idgen_classes() IS
  'each table whose primary key is one column of high-low ids, with its class if that is known';
COMMENT ON FUNCTION @extschema@.idgen_find(@extschema@.idgen) IS
  'the row that has this key, in any table that the caller may read';
-- Whether a column gets its values in order across connections. Readers ask at every call, so this takes
-- few queries of its own, whose plans are kept, in place of default_of, type_of and filled_columns.
-- Nothing here locks a user's table.

-- The tables through which rows can come into this one. One that it is a partition of draws the id
-- before it locks the partition.
CREATE FUNCTION idgen_catalog.inlets_of(root regclass) RETURNS oid[]
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN ARRAY(SELECT tbl::oid FROM idgen_catalog.family_of(root) UNION SELECT relid FROM pg_partition_ancestors(root));
END $$;

CREATE FUNCTION idgen_catalog.refuse_order(tbl regclass, col name, cause text, hint text DEFAULT NULL) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE object_not_in_prerequisite_state USING DETAIL = cause,
    MESSAGE = concat('cannot read table ', tbl, ' in order', ' of column "' || col || '"'),
    HINT = coalesce(hint, format(
      'Read by another column, as in col => ''read_order''. To add that one, which locks and rewrites the table, run: '
      'ALTER TABLE %s ADD read_order bigint DEFAULT %s.idgen_snowflake(); CREATE INDEX ON %1$s (read_order);',
      coalesce(pg_partition_root(tbl), tbl), idgen_catalog.home()));
END $$;

CREATE FUNCTION idgen_catalog.holds_ids(type regtype) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN idgen_catalog.is_integer(type) OR idgen_catalog.is_text(type) OR type = 'uuid'::regtype
      OR type = idgen_catalog.id_type() AND @extschema@.idgen_edition() = 'native';

-- The native idgen_incr takes no notice of a cache.
CREATE FUNCTION idgen_catalog.uses_cache(generator text) RETURNS boolean
  LANGUAGE sql STABLE RETURN generator = 'nextval' OR @extschema@.idgen_edition() = 'portable';

-- Only this server's locks tell of writers.
CREATE FUNCTION idgen_catalog.is_remote(inlets oid[]) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (SELECT FROM idgen_catalog.citus_relations(inlets))
      OR EXISTS (SELECT FROM pg_foreign_table WHERE ftrelid = ANY (inlets))
      OR EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = ANY (inlets));
END $$;

-- What fills the column, in every inlet that has a default for it. `type` is that under any domains.
CREATE FUNCTION idgen_catalog.order_of(tbl regclass, inlets oid[], col name, type regtype, OUT generator text, OUT argument text)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off SET standard_conforming_strings = on AS $$
DECLARE
  source record;
  call record;
  seq regclass;
  options record;
BEGIN
  FOR source IN
    SELECT attrelid, attnum, atttypid, attidentity, 'pg_attrdef'::regclass AS catalog, d.oid AS id, NULL::regclass AS seq,
           CASE attgenerated WHEN '' THEN pg_get_expr(adbin, 0) ELSE '' END AS expression
      FROM pg_attribute LEFT JOIN LATERAL (SELECT oid, adbin FROM pg_attrdef WHERE (adrelid, adnum) = (attrelid, attnum) OFFSET 0) d ON true
     WHERE attrelid = ANY (inlets) AND attname = col
  LOOP
    IF source.attidentity <> '' THEN
      -- From PostgreSQL 17, a partition is marked with its parent's identity, and has no sequence.
      SELECT objid, format('nextval(''%s'')', objid) INTO source.seq, source.expression FROM pg_depend
       WHERE (refclassid, refobjid, refobjsubid, classid, deptype) = ('pg_class'::regclass, source.attrelid, source.attnum, 'pg_class'::regclass, 'i');
    ELSIF source.expression IS NULL AND source.atttypid <> type THEN
      SELECT tableoid, oid, pg_get_expr(typdefaultbin, 0) INTO source.catalog, source.id, source.expression FROM pg_type WHERE oid = source.atttypid;
    END IF;
    CONTINUE WHEN source.expression IS NULL;
    call := idgen_catalog.increasing_call(source.expression);
    IF call.generator IN ('nextval', 'idgen_incr') AND source.seq IS NULL THEN
      SELECT refobjid INTO source.seq FROM pg_depend
       WHERE (classid, objid) = (source.catalog, source.id) AND refclassid = 'pg_class'::regclass AND refobjsubid = 0;
    END IF;
    IF call.generator IS NULL THEN
      PERFORM idgen_catalog.refuse_order(tbl, col, 'Its default is not known to increase across connections.');
    ELSIF (generator, argument, seq) <> (call.generator, call.argument, source.seq) THEN
      PERFORM idgen_catalog.refuse_order(tbl, col, 'Its partitions or children draw from different generators.');
    END IF;
    generator := call.generator;
    argument := call.argument;
    seq := source.seq;
  END LOOP;

  IF generator IS NULL THEN
    PERFORM idgen_catalog.refuse_order(tbl, col, 'It has no default.');
  ELSIF idgen_catalog.is_integer(type) <> (generator IN ('nextval', 'idgen_incr', 'idgen_snowflake')) OR NOT idgen_catalog.holds_ids(type) THEN
    PERFORM idgen_catalog.refuse_order(tbl, col, format('Its type, %s, does not keep the order of its default.', type));
  ELSIF generator IN ('nextval', 'idgen_incr') THEN
    SELECT seqcache, seqincrement > 0 AND NOT seqcycle AND relpersistence <> 'u' AS only_rises INTO options
      FROM pg_sequence, pg_class WHERE seqrelid = seq AND oid = seq;
    IF options.only_rises IS NOT TRUE THEN
      PERFORM idgen_catalog.refuse_order(tbl, col, 'Its sequence descends, cycles, or is unlogged and so starts again after a crash.');
    ELSIF options.seqcache > 1 AND idgen_catalog.uses_cache(generator) THEN
      PERFORM idgen_catalog.refuse_order(tbl, col, 'Its sequence has a cache, so each connection draws from a range of its own.',
                                         format('First run: ALTER SEQUENCE %s CACHE 1;', seq));
    END IF;
  END IF;
END $$;
-- Columns that hold their ids as text, or that hold UUIDs.

-- As the generator prints the id, or NULL if the text is none of its ids.
CREATE FUNCTION idgen_catalog.respelled(id text, generator text, prefix text) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN CASE generator
    WHEN 'idgen_next' THEN @extschema@.idgen_try(id)::text
    WHEN 'idgen_url' THEN @extschema@.idgen_url(@extschema@.idgen_try(id))
    WHEN 'idgen_ulid' THEN @extschema@.idgen_to_ulid(@extschema@.idgen_from_ulid(id))
    WHEN 'idgen_typeid' THEN @extschema@.idgen_to_typeid(@extschema@.idgen_from_typeid(idgen_catalog.folded(id), prefix), prefix)
    ELSE substring(idgen_catalog.folded(id) COLLATE "C" FROM '^[0-9a-f]{8}(?:-[0-9a-f]{4}){4}[0-9a-f]{8}$') END;

-- Whether a generator of version 7 UUIDs would go on below that id for over a day: after a change of prefix, say, or above
-- random UUIDs. A reader that had got so far would see no new row again.
CREATE FUNCTION idgen_catalog.is_out_of_reach(id text, generator text, prefix text) RETURNS boolean
  LANGUAGE sql
  RETURN id COLLATE "C" > CASE generator
    WHEN 'idgen_uuid7' THEN @extschema@.idgen_uuid7_min(clock_timestamp() + '24 hours')::text
    WHEN 'idgen_ulid' THEN @extschema@.idgen_to_ulid(@extschema@.idgen_uuid7_min(clock_timestamp() + '24 hours'))
    ELSE @extschema@.idgen_to_typeid(@extschema@.idgen_uuid7_min(clock_timestamp() + '24 hours'), prefix) END;

-- Whether a collation sorts the generator's ids as "C" does, so that the column's own index can serve. Some
-- languages put "ch" or "aa" elsewhere, so all pairs of digits are tried. The connection keeps the answer.
CREATE FUNCTION idgen_catalog.keeps_order(sorting regcollation, generator text) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  note constant text := format('idgen.order_%s_%s', sorting::oid, generator);
  digits constant text := CASE generator WHEN 'idgen_next' THEN '#' ELSE '' END || '0123456789'
    || CASE generator WHEN 'idgen_ulid' THEN 'ABCDEFGHJKMNPQRSTVWXYZ' WHEN 'idgen_typeid' THEN 'abcdefghjkmnpqrstvwxyz'
                      ELSE 'abcdefghijklmnopqrstuvwxyz' END;
  answer boolean := CASE WHEN sorting = '"C"'::regcollation THEN true ELSE nullif(current_setting(note, true), '')::boolean END;
BEGIN
  IF answer IS NULL THEN
    EXECUTE format('SELECT bool_and(before < pair COLLATE %s) FROM ('
                   'SELECT a || b, lag(a || b) OVER (ORDER BY a || b COLLATE "C") '
                   'FROM string_to_table($1, NULL) a, string_to_table($1, NULL) b) pairs (pair, before)', sorting)
      INTO answer USING digits;
    PERFORM set_config(note, answer::text, false);
  END IF;
  RETURN answer;
END $$;
-- Waiting for the transactions that are writing a table. SQL has no lock that waits for them without
-- keeping others out, so this polls.

-- A partition that is still being added is not among the inlets. Whoever adds it holds the lock that a
-- vacuum takes on its parent, and an exclusive one on the partition.
CREATE FUNCTION idgen_catalog.writers_of(inlets oid[]) RETURNS TABLE (transaction text, pid integer)
  LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT virtualtransaction, pid FROM pg_lock_status()
   WHERE locktype = 'relation' AND granted AND (pid IS DISTINCT FROM pg_backend_pid())
     AND (mode = 'AccessExclusiveLock' OR mode IN ('RowExclusiveLock', 'ShareUpdateExclusiveLock') AND relation = ANY (inlets))
     AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
   GROUP BY 1, 2 HAVING bool_or(mode = 'RowExclusiveLock') OR min(mode) <> max(mode);
END;

-- The server cannot see a wait that polls. So a reader shows whom it awaits by an advisory lock.
CREATE FUNCTION idgen_catalog.awaiting_key() RETURNS integer
  LANGUAGE sql IMMUTABLE RETURN 1768187750;

CREATE FUNCTION idgen_catalog.is_awaited_by(pids integer[]) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  RETURN pg_backend_pid() IN (
    WITH RECURSIVE shown AS MATERIALIZED (
      SELECT pid, objid::integer AS other FROM pg_lock_status() WHERE locktype = 'advisory' AND (classid, objsubid) = (idgen_catalog.awaiting_key(), 2)
    ), awaited (pid) AS (
      SELECT unnest(pids)
      UNION SELECT unnest(pg_blocking_pids(a.pid) || ARRAY(SELECT other FROM shown WHERE shown.pid = a.pid)) FROM awaited a)
    SELECT pid FROM awaited WHERE pid IS NOT NULL);
END $$;

-- Only for those that are writing now. A transaction keeps its virtual id when it is prepared.
CREATE FUNCTION idgen_catalog.await_writers(tbl regclass, inlets oid[]) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  since constant timestamptz := clock_timestamp();
  awaited text[];
  pids integer[];
  waited interval;
  detail text;
BEGIN
  LOOP
    SELECT array_agg(transaction), array_agg(pid) INTO awaited, pids
      FROM idgen_catalog.writers_of(inlets) WHERE awaited IS NULL OR transaction = ANY (awaited);
    EXIT WHEN awaited IS NULL;
    waited := clock_timestamp() - since;
    detail := format('Table %s is being written by %s.', tbl, (
      SELECT string_agg(DISTINCT coalesce('process ' || pid, 'a prepared transaction'), ', ') FROM unnest(pids) pid));
    IF waited > nullif(current_setting('lock_timeout')::interval, '0') THEN
      RAISE lock_not_available USING MESSAGE = 'canceling statement due to lock timeout', DETAIL = detail;
    ELSIF waited > current_setting('deadlock_timeout')::interval AND idgen_catalog.is_awaited_by(pids) THEN
      RAISE deadlock_detected USING MESSAGE = 'deadlock detected', DETAIL = detail || ' A writer is waiting for this transaction.',
        HINT = 'Roll back and call again, before the transaction takes any lock that the table''s writers need.';
    END IF;
    BEGIN
      PERFORM pg_try_advisory_xact_lock_shared(idgen_catalog.awaiting_key(), pid) FROM unnest(pids) pid;
      PERFORM pg_sleep(least(0.001 + extract(epoch FROM waited) / 8, 0.05));
      RAISE SQLSTATE 'IDGEN';
    EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    END;
  END LOOP;
END $$;
-- idgen_rows_after. An id is drawn while its writer has a lock on the table, and ids are drawn in order. So once
-- the highest id has been seen, all lower ones belong to transactions that have ended or hold that lock now.

-- `key` is SQL for what orders the rows, and `home` the schema of its operators. `start` is `after` as the
-- column would spell it.
CREATE FUNCTION idgen_catalog.reading_of(
    row_type regtype, after text, max_rows integer, INOUT col name,
    OUT tbl regclass, OUT columns text, OUT generator text, OUT prefix text, OUT key text,
    OUT home text, OUT start text, OUT is_respelled boolean)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
  has_family boolean;
  inlets oid[];
  sorting oid;
  type regtype;
  source record;
BEGIN
  IF (max_rows > 0) IS NOT TRUE THEN
    PERFORM idgen_catalog.in_range('max_rows', max_rows, 1, 2147483647, '22023');
  END IF;
  SELECT c.oid, relhassubclass OR relispartition,
         (SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped),
         coalesce(col, (SELECT (pg_identify_object_as_address(c.tableoid, c.oid, indkey[0])).object_names[3]
                          FROM pg_index WHERE indrelid = c.oid AND indisprimary))
    INTO tbl, has_family, columns, col
    FROM pg_class c WHERE c.oid = (SELECT typrelid FROM pg_type WHERE oid = row_type) AND relkind IN ('r', 'p', 'f');
  inlets := CASE WHEN has_family THEN idgen_catalog.inlets_of(tbl) ELSE ARRAY[tbl::oid] END;
  IF tbl IS NULL THEN
    RAISE wrong_object_type USING MESSAGE = format('type %s is not that of a table', row_type), HINT = 'Name a table as in NULL::event.';
  ELSIF pg_is_in_recovery() THEN
    PERFORM idgen_catalog.refuse_order(tbl, NULL, 'A standby does not know who is writing.', 'Read on the primary.');
  ELSIF current_setting('transaction_isolation') NOT LIKE 'read %' THEN
    PERFORM idgen_catalog.refuse_order(tbl, NULL, 'At this isolation level, rows that commit during the wait stay invisible.',
                                       'Read in a transaction that begins with: BEGIN ISOLATION LEVEL READ COMMITTED;');
  ELSIF idgen_catalog.is_remote(inlets) THEN
    PERFORM idgen_catalog.refuse_order(tbl, NULL, 'It gets rows through a foreign table, a subscription or Citus.',
                                       'Read the rows on the server that makes them.');
  ELSIF col IS NULL THEN
    PERFORM idgen_catalog.refuse_order(tbl, NULL, 'It has no primary key.');
  END IF;

  SELECT atttypid, attcollation INTO type, sorting FROM pg_attribute WHERE (attrelid, attname) = (tbl, col) AND attnum > 0 AND NOT attisdropped;
  IF NOT FOUND THEN
    PERFORM idgen_catalog.column_named(tbl, col);
  END IF;
  WHILE NOT idgen_catalog.holds_ids(type) LOOP
    SELECT typbasetype INTO source FROM pg_type WHERE oid = type AND typtype = 'd';
    EXIT WHEN NOT FOUND;
    type := source.typbasetype;
  END LOOP;
  source := idgen_catalog.order_of(tbl, inlets, col, type);
  generator := source.generator;
  prefix := source.argument;
  key := 't.' || quote_ident(col);
  home := 'pg_catalog';
  start := after;
  IF type = idgen_catalog.id_type() THEN
    -- Without the cast, anyone's operator on a domain would fit better.
    key := key || '::' || type;
    home := (pg_identify_object('pg_type'::regclass, type, 0)).schema;
  ELSIF sorting <> 0 THEN
    IF NOT idgen_catalog.keeps_order(sorting, generator) THEN
      key := key || ' COLLATE pg_catalog."C"';
    END IF;
    start := idgen_catalog.respelled(after, generator, prefix);
  ELSIF octet_length(after) > 1024 THEN
    -- The type's own error would quote all of it.
    PERFORM idgen_catalog.refuse_start(col, after);
  END IF;
  is_respelled := start COLLATE "C" IS DISTINCT FROM after;
END $$;

-- The rows whose key compares so with the value, or all that have a key.
CREATE FUNCTION idgen_catalog.rows_sql(tbl regclass, key text, home text, comparison text, value text) RETURNS text
  LANGUAGE sql STABLE
  RETURN format(CASE WHEN value IS NULL THEN 'FROM %s t WHERE %s IS NOT NULL' ELSE 'FROM %s t WHERE %s OPERATOR(%s.%s) %L' END,
                tbl, key, home, comparison, value);

-- To be called after the highest id has been seen: that may be of a lease, or in a partition, that is new.
CREATE FUNCTION idgen_catalog.settle(tbl regclass, col name, generator text, prefix text, top text) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
  inlets oid[];
BEGIN
  IF generator IN ('idgen_next', 'idgen_url') THEN
    IF idgen_catalog.has_leased() THEN
      PERFORM idgen_catalog.refuse_order(tbl, col, 'A session has been leased, so high-low ids do not come in order.');
    END IF;
  ELSIF generator IN ('idgen_uuid7', 'idgen_typeid', 'idgen_ulid') AND top IS NOT NULL THEN
    IF idgen_catalog.is_out_of_reach(top, generator, prefix) THEN
      PERFORM idgen_catalog.refuse_order(tbl, col, format('It holds "%s", which is above the ids that its default gives.', idgen_catalog.quotable(top)));
    END IF;
  END IF;
  IF top IS NULL THEN
    RETURN false;
  END IF;
  SELECT CASE WHEN relhassubclass OR relispartition THEN idgen_catalog.inlets_of(tbl) ELSE ARRAY[oid] END INTO inlets FROM pg_class WHERE oid = tbl;
  -- A first look, which costs less.
  IF NOT FOUND OR EXISTS (SELECT FROM pg_lock_status() WHERE relation = ANY (inlets) AND mode <> 'AccessShareLock') THEN
    PERFORM idgen_catalog.await_writers(tbl, inlets);
    -- It may have been dropped.
    PERFORM idgen_catalog.table_named(tbl);
  END IF;
  RETURN true;
END $$;

CREATE FUNCTION idgen_catalog.refuse_start(col name, after text) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE invalid_text_representation USING MESSAGE = format('"%s" is no id of column "%s"', idgen_catalog.quotable(after), col),
    HINT = 'Pass that of the last row that was read, or NULL to read from the start.';
END $$;

-- Policies must find their names on the caller's search_path. So this sets none, and uses no name without its schema.
CREATE FUNCTION @extschema@.idgen_rows_after(tbl anyelement, after text, max_rows integer DEFAULT 1000, col name DEFAULT NULL)
  RETURNS SETOF anyelement LANGUAGE plpgsql AS $$
DECLARE
  r pg_catalog.record := idgen_catalog.reading_of(pg_catalog.pg_typeof(tbl), after COLLATE pg_catalog."C", max_rows, col);
  stored pg_catalog.bool;
  top pg_catalog.text;
BEGIN
  -- The rollback gives up the table's lock.
  BEGIN
    IF r.is_respelled THEN
      -- A row that brought a spelling of its own has its place by that.
      EXECUTE pg_catalog.format('SELECT true %s LIMIT 1', idgen_catalog.rows_sql(r.tbl, r.key, r.home, '=', after)) INTO stored;
      after := CASE WHEN stored THEN after ELSE coalesce(r.start, idgen_catalog.refuse_start(r.col, after)) END;
    END IF;
    EXECUTE pg_catalog.format('SELECT %s %s ORDER BY 1 DESC LIMIT 1', r.key, idgen_catalog.rows_sql(r.tbl, r.key, r.home, '>', after))
      INTO top;
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  END;
  IF idgen_catalog.settle(r.tbl, r.col, r.generator, r.prefix, top COLLATE pg_catalog."C") THEN
    -- Seeing a range, the planner could expect few rows, and sort all that are still to be read.
    RETURN QUERY EXECUTE pg_catalog.format(
      'SELECT %s %s AND (%s OPERATOR(%s.<=) %L) IS TRUE ORDER BY %3$s FETCH FIRST %6$s ROWS WITH TIES',
      r.columns, idgen_catalog.rows_sql(r.tbl, r.key, r.home, '>', after), r.key, r.home, top, max_rows);
  END IF;
END $$;
COMMENT ON FUNCTION @extschema@.idgen_rows_after(anyelement, text, integer, name) IS
  'the next rows of a table in order, once no lower id can still commit';
-- A column that holds the key's values. is_key: it is the key, in the table or in a child.
CREATE TYPE idgen_catalog.adopt_column AS (
  tbl regclass, num smallint, name name, base regtype, domains oid[], is_key boolean,
  is_inherited boolean, changes_type boolean, is_identity boolean, seq regclass, old_default text);

-- An object in the way of a change of type. host is its relation, or NULL if it cannot be made again.
-- A view has a depth, which is greater than that of the views it reads.
CREATE TYPE idgen_catalog.adopt_dependent AS (catalog regclass, id oid, host regclass, depth integer);

-- seq is the sequence that the keys come from now, and is_drawn_outside says that the application draws them.
-- counter is the one that kind 'counter' will draw from, which may not exist yet.
CREATE TYPE idgen_catalog.adopt_plan AS (
  home text, kind text, class text, layout text, new_type text, tbl regclass, col name,
  seq regclass, is_drawn_outside boolean, counter text,
  columns idgen_catalog.adopt_column[], dependents idgen_catalog.adopt_dependent[]);

-- The statement is in PL/pgSQL.
CREATE TYPE idgen_catalog.adopt_step AS (phase text, notes text[], statement text);
CREATE FUNCTION idgen_catalog.adopt_refuse(tbl regclass, code text, problem text, hint text, detail text DEFAULT NULL)
  RETURNS void LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  message constant text := format('cannot adopt "%s": %s', tbl, problem);
BEGIN
  IF detail IS NULL THEN
    RAISE USING ERRCODE = code, MESSAGE = message, HINT = hint;
  END IF;
  RAISE USING ERRCODE = code, MESSAGE = message, HINT = hint, DETAIL = detail;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_refuse(regclass, text, text, text, text) IS 'raises the error that refuses an adoption';

CREATE FUNCTION idgen_catalog.adopt_check_call(
    home regnamespace, tbl regclass, kind text, class text, layout text) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  relation record;
BEGIN
  IF tbl IS NULL OR kind IS NULL OR layout IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'tbl, kind and layout must not be null';
  ELSIF kind NOT IN ('bigint', 'counter', 'snowflake', 'high-low') THEN
    RAISE invalid_parameter_value USING MESSAGE = format('unknown kind "%s"', idgen_catalog.quotable(kind)),
      HINT = 'Use bigint, counter, snowflake or high-low.';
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
       ORDER BY is_serial DESC, (idgen_catalog.capacity_of(atttypid, -1)).is_integer DESC FETCH FIRST ROW WITH TIES);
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
  ELSIF NOT (idgen_catalog.capacity_of(key.atttypid, -1)).is_integer THEN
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
  ), holder (tbl, name) AS (
    SELECT key_table::oid, key
    UNION
    -- A column has one type in a parent and all its children, whichever has the foreign key.
    SELECT n.tbl, n.name FROM holder h, LATERAL (
      -- Through pg_depend, since pg_constraint has no index on the referenced table.
      SELECT conrelid, r.attname
        FROM pg_attribute k
        JOIN pg_depend ON (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, k.attrelid, k.attnum),
             LATERAL (SELECT * FROM pg_constraint WHERE (tableoid, oid) = (classid, objid) OFFSET 0) link,
             LATERAL (SELECT attname FROM pg_attribute, unnest(confkey, conkey) pair (key_num, num)
                       WHERE (attrelid, attnum, key_num) = (conrelid, num, k.attnum) OFFSET 0) r
       WHERE (k.attrelid, k.attname) = (h.tbl, h.name) AND confrelid = h.tbl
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
         kind = 'high-low' OR kind <> 'counter' AND i.base <> 'bigint'::regtype,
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
-- Names are compared without case and punctuation, so that project_id is projectId.
CREATE FUNCTION idgen_catalog.adopt_letters(name text) RETURNS text
  LANGUAGE sql IMMUTABLE RETURN lower(regexp_replace(name COLLATE "default", '[^[:alnum:]]', '', 'g'));
COMMENT ON FUNCTION idgen_catalog.adopt_letters(text) IS 'the letters and digits of a name';

CREATE FUNCTION idgen_catalog.adopt_noun_pattern(table_name text) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN (SELECT '(' || noun || '|' || regexp_replace(noun, 's$', '') || '|' || regexp_replace(noun, 'es$', '') || '|'
                 || regexp_replace(noun, 'ies$', 'y') || ')' FROM idgen_catalog.adopt_letters(table_name) noun);
COMMENT ON FUNCTION idgen_catalog.adopt_noun_pattern(text) IS 'matches the letters of a table''s name, or of its singular';

CREATE FUNCTION idgen_catalog.adopt_is_named_after(sequence_name text, table_name text, col text) RETURNS boolean
  LANGUAGE sql IMMUTABLE
  RETURN idgen_catalog.adopt_letters(sequence_name) ~ ('^(seq|sq|s)?' || idgen_catalog.adopt_noun_pattern(table_name)
           || '(' || idgen_catalog.adopt_letters(col) || '|ids?|pk)?(seq|sequence|sq)?$');
COMMENT ON FUNCTION idgen_catalog.adopt_is_named_after(text, text, text) IS
  'whether a sequence has a name that is usual for this column''s';

-- given is the argument seq, in which '-' says that there is none.
CREATE FUNCTION idgen_catalog.adopt_key_sequence(key idgen_catalog.adopt_column, given regclass, kind text)
  RETURNS regclass LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  candidates regclass[];
BEGIN
  IF given <> 0 AND NOT EXISTS (SELECT FROM pg_class WHERE oid = given AND relkind = 'S' AND relpersistence <> 't') THEN
    RAISE wrong_object_type USING MESSAGE = format('"%s" is not a permanent sequence', given),
      HINT = 'Name the sequence that the application draws the key from, or give seq => ''-'' if there is none.';
  ELSIF given <> key.seq THEN
    RAISE invalid_parameter_value USING MESSAGE = format('column "%s" of "%s" draws from sequence %s', key.name, key.tbl, key.seq),
      HINT = 'Leave out the argument seq.';
  ELSIF key.seq IS NOT NULL OR given IS NOT NULL THEN
    RETURN coalesce(key.seq, nullif(given, 0));
  ELSIF key.old_default ~ '\m(nextval|idgen_\w+)\(''([^'']|'''')+''::regclass|\midgen_snowflake\(' THEN
    -- The keys are not a sequence's own values. They may be spaced out, so as to miss another node's.
    PERFORM idgen_catalog.adopt_refuse(
      key.tbl, '55000', format('a counter would give other values than the default of column "%s"', key.name),
      'If any value above the rows will do, add the argument seq => ''-''.', format('The default is %s.', key.old_default))
      WHERE kind = 'counter';
    RETURN NULL;
  END IF;

  candidates := ARRAY(
    SELECT seqrelid FROM pg_sequence JOIN pg_class s ON s.oid = seqrelid
     WHERE relpersistence <> 't' AND relnamespace <> 'idgen_catalog'::regnamespace AND lower(relname) IN (
       SELECT idgen_catalog.adopt_words(code) FROM (
         SELECT key.old_default
         UNION ALL
         SELECT coalesce(pg_get_function_sqlbody(p.oid), prosrc) FROM pg_attrdef d
           JOIN pg_depend ON (classid, objid) = (d.tableoid, d.oid) JOIN pg_proc p ON (refclassid, refobjid) = (p.tableoid, p.oid)
          WHERE (adrelid, adnum) = (key.tbl, key.num)) source (code) WHERE code ~* '\m(nextval|idgen_incr)\M')
     ORDER BY relname);
  IF candidates <> '{}' THEN
    PERFORM idgen_catalog.adopt_refuse(
      key.tbl, '55000', format('the default may draw column "%s" from sequence %s', key.name, array_to_string(candidates, ' or ')),
      format('If the keys are its values, add the argument seq => %L. If not, add seq => ''-''.', candidates[1]));
  END IF;

  candidates := ARRAY(
    SELECT objid FROM pg_depend JOIN pg_sequence ON seqrelid = objid
     WHERE (classid, refclassid, refobjid, refobjsubid, deptype) = ('pg_class'::regclass, 'pg_class'::regclass, key.tbl, key.num, 'a')
     ORDER BY 1);
  IF cardinality(candidates) = 1 THEN
    RETURN candidates[1];
  ELSIF candidates = '{}' THEN
    candidates := ARRAY(
      SELECT s.oid FROM pg_class t, pg_sequence JOIN pg_class s ON s.oid = seqrelid
       WHERE t.oid = key.tbl AND s.relnamespace IN (t.relnamespace, to_regnamespace('public'))
         AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid) = (s.tableoid, s.oid) AND deptype <> 'n')
         AND (idgen_catalog.adopt_is_named_after(s.relname, t.relname, key.name)
              -- Those that Hibernate, JHipster and EclipseLink share among all tables.
              OR s.relname IN ('hibernate_sequence', 'sequence_generator', 'seq_gen_sequence')
              OR lower(s.relname) IN (SELECT idgen_catalog.adopt_words(prosrc) FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid
                                       WHERE tgrelid = key.tbl AND prosrc ~* ('\mnew\."?' || idgen_catalog.adopt_letters(key.name))))
       ORDER BY idgen_catalog.adopt_is_named_after(s.relname, t.relname, key.name) DESC, s.relname);
  END IF;
  IF candidates <> '{}' THEN
    PERFORM idgen_catalog.adopt_refuse(
      key.tbl, '55000', format('the application may draw column "%s" from sequence %s', key.name, array_to_string(candidates, ' or ')),
      format('If it does, add the argument seq => %L. If it draws from no sequence, add seq => ''-''.', candidates[1]));
  END IF;
  RETURN NULL;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_key_sequence(idgen_catalog.adopt_column, regclass, text) IS
  'the sequence that a key''s values come from';

CREATE FUNCTION idgen_catalog.adopt_sharers(plan idgen_catalog.adopt_plan)
  RETURNS TABLE (tbl regclass, col name, is_narrow boolean, calls_nextval boolean)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT adrelid::regclass, attname, attlen IN (2, 4), pg_get_expr(adbin, adrelid) ~ '\mnextval\('
    FROM pg_depend JOIN pg_attrdef d ON (classid, objid) = (d.tableoid, d.oid)
    JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
   WHERE (refclassid, refobjid) = ('pg_class'::regclass, plan.seq) AND attinhcount = 0
     AND (adrelid, adnum) NOT IN (SELECT c.tbl::oid, c.num FROM unnest(plan.columns) c);
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_sharers(idgen_catalog.adopt_plan) IS
  'the other columns whose defaults use the key''s sequence';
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
    -- PL/pgSQL compiles a function anew for a new trigger. That helps where adopt_routine_steps has no right to.
    SELECT t.tableoid, t.oid, 0, c.tbl, NULL FROM unnest(columns) c
      JOIN pg_trigger t ON tgrelid = c.tbl JOIN pg_proc p ON p.oid = tgfoid JOIN pg_language l ON l.oid = prolang
     WHERE c.changes_type AND lanname = 'plpgsql' AND pronamespace <> 'idgen_catalog'::regnamespace
       AND NOT pg_has_role(proowner, 'USAGE') AND has_function_privilege(p.oid, 'EXECUTE')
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
                  CASE WHEN coalesce(def.adrelid, i.indrelid, s.stxrelid) IN (SELECT oid FROM reader)
                       THEN coalesce(def.adrelid, i.indrelid, s.stxrelid) END)::regclass,
         NULL
    FROM dependent d
    LEFT JOIN pg_rewrite r ON (classid, objid) = ('pg_rewrite'::regclass, r.oid)
    LEFT JOIN pg_trigger t ON (classid, objid) = ('pg_trigger'::regclass, t.oid)
    LEFT JOIN pg_policy p ON (classid, objid) = ('pg_policy'::regclass, p.oid)
    LEFT JOIN pg_constraint k ON (classid, objid) = ('pg_constraint'::regclass, k.oid)
    LEFT JOIN pg_attrdef def ON (classid, objid) = ('pg_attrdef'::regclass, def.oid)
    LEFT JOIN pg_index i ON (classid, objid) = ('pg_class'::regclass, i.indexrelid)
    LEFT JOIN pg_statistic_ext s ON (classid, objid) = ('pg_statistic_ext'::regclass, s.oid)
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
-- The error that a query would meet before it is planned, if any. No function in it runs.
CREATE FUNCTION idgen_catalog.adopt_parse(query text, path text, OUT code text, OUT message text)
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  statements constant text := format('PREPARE idgen_adopt_probe AS %s; DEALLOCATE idgen_adopt_probe', query);
BEGIN
  PERFORM set_config('search_path', path, true);
  EXECUTE statements;
  -- Gives the locks and the path back.
  RAISE SQLSTATE 'IDGEN';
EXCEPTION
  WHEN SQLSTATE 'IDGEN' THEN
  WHEN lock_not_available OR deadlock_detected OR insufficient_resources THEN
    RAISE;
  WHEN OTHERS THEN
    code := SQLSTATE;
    message := SQLERRM;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_parse(text, text) IS 'parses a query without running it';

-- A stand-in has no primary key to group by and no row type, so other errors prove nothing.
CREATE FUNCTION idgen_catalog.adopt_is_type_error(code text, message text) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN coalesce(code IN ('42883', '42725', '42804', '42846') AND message !~ '[[:<:]]record[[:>:]]', false);
COMMENT ON FUNCTION idgen_catalog.adopt_is_type_error(text, text) IS 'whether the parser failed on a type';

-- Without its comments, and with NULL for each string. What is left has no means to hide a semicolon,
-- and no constant whose type's input could run somebody's code.
CREATE FUNCTION idgen_catalog.adopt_bare_code(source text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (
    SELECT regexp_replace(string_agg(CASE
             WHEN token ~ '^(--|/\*.|\s)' THEN ' '
             WHEN token ~ '^[eE]?''.' THEN 'null'
             WHEN token ~ '^"[\w ]+"$' THEN token
             WHEN token ~ '^(\w+|[^''"$\\])$' THEN lower(token COLLATE "C")
             ELSE '{}' END, '' ORDER BY place), ' +', ' ', 'g')
      FROM regexp_matches(
             source, $re$(--[^\n\r]*|/\*(?:[^*]|\*+[^*/])*\*+/|[eE]'(?:[^'\\]|\\.|'')*'|'(?:[^']|'')*'|"[^"]*"|\w+|\s+|.)$re$, 'g')
           WITH ORDINALITY t (m, place), LATERAL (SELECT m[1]) first (token));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_bare_code(text) IS 'code in a form that patterns can be matched against';

CREATE FUNCTION idgen_catalog.adopt_words(source text) RETURNS SETOF text
  LANGUAGE sql IMMUTABLE
BEGIN ATOMIC
  SELECT regexp_split_to_table(lower(source), '[^[:alnum:]_]+') UNION SELECT string_to_table(lower(source), '"');
END;
COMMENT ON FUNCTION idgen_catalog.adopt_words(text) IS 'all that could be a name in this code, in lower case';
CREATE FUNCTION idgen_catalog.adopt_users_routines(home text) RETURNS SETOF oid
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT p.oid FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace JOIN pg_language l ON l.oid = prolang
   WHERE nspname !~ '^(pg_|information_schema$|idgen_catalog$)' AND lanname NOT IN ('c', 'internal')
     AND NOT (n.oid = home::regnamespace AND starts_with(proname, 'idgen_'))
     AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = (p.tableoid, p.oid, 'e'));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_users_routines(text) IS 'the functions and procedures that users have written';

-- PostgreSQL records nothing of a body that is a string, so this goes by the names in it.
CREATE FUNCTION idgen_catalog.adopt_routines(plan idgen_catalog.adopt_plan)
  RETURNS TABLE (routine oid, reads_column boolean, keeps_types boolean)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  WITH changed AS MATERIALIZED (
    SELECT c.oid, lower(relname) COLLATE "C" AS relname, reltype, lower(col) COLLATE "C" AS col
      FROM (SELECT tbl, name FROM unnest(plan.columns) WHERE changes_type OR plan.kind = 'snowflake'
            UNION ALL SELECT host, plan.col FROM unnest(plan.dependents) WHERE depth > 0) r (rel, col)
      JOIN pg_class c ON c.oid = rel
  ), body AS MATERIALIZED (
    SELECT p.oid, proargtypes::oid[] AS types, ARRAY(SELECT idgen_catalog.adopt_words(prosrc)) COLLATE "C" AS words,
           prosrc ~* '\m(new|old)\.\*|(\musing\s|\()\s*(new|old)\s*[,);]|\mselect\s+(\S+\.)?\*' AS takes_all,
           lanname = 'plpgsql' AS is_compiled
      FROM idgen_catalog.adopt_users_routines(plan.home) r JOIN pg_proc p ON p.oid = r JOIN pg_language l ON l.oid = prolang
     WHERE EXISTS (TABLE changed)
  ), use (oid, col, is_remade) AS (
    SELECT b.oid, col, false FROM body b, unnest(words) word JOIN changed ON relname = word
    UNION SELECT b.oid, col, false FROM body b, unnest(words) word JOIN (
            SELECT lower(proname) COLLATE "C", col FROM changed JOIN pg_proc ON prorettype = reltype) maker (name, col) ON name = word
    UNION SELECT b.oid, col, false FROM body b, unnest(types) type JOIN changed ON reltype = type
    UNION SELECT tgfoid, col, t.oid IN (SELECT id FROM unnest(plan.dependents) WHERE catalog = 'pg_trigger'::regclass)
            FROM changed JOIN pg_trigger t ON tgrelid = changed.oid
  )
  SELECT b.oid, bool_or(col = ANY (words) OR takes_all),
         bool_or(is_compiled AND NOT is_remade) AND EXISTS (SELECT FROM unnest(plan.columns) WHERE changes_type)
    FROM use JOIN body b USING (oid) GROUP BY b.oid;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_routines(idgen_catalog.adopt_plan) IS
  'the routines that seem to use a table whose keys outgrow or leave their type';

-- A connection keeps the types with which it first ran a PL/pgSQL function, until that is altered.
CREATE FUNCTION idgen_catalog.adopt_routine_steps(plan idgen_catalog.adopt_plan)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT 'settings', '{"Changes nothing, but makes open connections compile it again."}'::text[],
         format('ALTER ROUTINE %s %s;', routine::regprocedure,
                CASE WHEN prokind <> 'p' THEN 'COST ' || procost WHEN prosecdef THEN 'SECURITY DEFINER' ELSE 'SECURITY INVOKER' END)
    FROM idgen_catalog.adopt_routines(plan) JOIN pg_proc p ON p.oid = routine
   WHERE keeps_types AND pg_has_role(proowner, 'USAGE') ORDER BY 3;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_routine_steps(idgen_catalog.adopt_plan) IS
  'the steps that make open connections forget the old types';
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
     WHERE (is_key AND plan.kind <> 'bigint' OR to_ids) AND (contype, conrelid, conparentid) = ('f', tbl, 0)
       AND pair.num = col.num AND (confrelid, key_num) NOT IN (SELECT tbl::oid, num FROM col)
    UNION
    SELECT '0A000', format('%s %s, so its type cannot change', title, reason),
           CASE plan.kind WHEN 'bigint' THEN 'Copy the rows to a new table in which the column is a bigint.'
                          ELSE 'Kind "counter" changes no type.' END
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
     WHERE to_ids AND (pronamespace, proname) = ('idgen_catalog'::regnamespace, 'judge')
    UNION
    SELECT '2BP01', format('%s depends on identity sequence %s',
                           pg_describe_object(classid, objid, objsubid), seq),
           'Give it a sequence of its own.'
      FROM col JOIN pg_depend ON (refclassid, refobjid) = ('pg_class'::regclass, seq)
     WHERE is_key AND is_identity AND plan.kind <> 'bigint'
    UNION
    -- Citus alters none of its sequences, and cannot send a block's statements to its workers.
    SELECT '0A000', format('Citus manages %s', pg_describe_object('pg_class'::regclass, relation, 0)),
           'Copy the rows to a local table with a sequence of its own, adopt that, and then hand it to Citus.'
      FROM idgen_catalog.citus_relations(ARRAY(
             SELECT tbl::oid FROM col WHERE is_key OR changes_type UNION SELECT idgen_catalog.adopt_altered_sequences(plan))) relation
    UNION
    SELECT '55000',
           format('sequence %s %s', plan.seq, CASE WHEN seqcycle THEN 'cycles' ELSE 'descends' END),
           format('A counter only rises. Adopt the table as kind "bigint", run ALTER SEQUENCE %s INCREMENT %s NO MAXVALUE '
                  'NO CYCLE, and try again.', plan.seq, abs(seqincrement::numeric))
      FROM pg_sequence
     WHERE plan.kind = 'counter' AND seqrelid = plan.seq AND (seqcycle OR seqincrement < 0)
  )
  SELECT code, problem, hint,
         string_agg('Also, ' || problem || '.', E'\n')
           OVER (ORDER BY problem COLLATE "C" ROWS BETWEEN 1 FOLLOWING AND 20 FOLLOWING) AS others
    INTO refusal FROM obstacle ORDER BY problem COLLATE "C" LIMIT 1;

  IF FOUND THEN
    PERFORM idgen_catalog.adopt_refuse(plan.tbl, refusal.code, refusal.problem, refusal.hint, refusal.others);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_objects(idgen_catalog.adopt_plan) IS
  'refuses an adoption that would lose an object, or that PostgreSQL would stop';
CREATE FUNCTION idgen_catalog.adopt_check_rights(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_superuser boolean := (SELECT rolsuper FROM pg_roles WHERE rolname = current_user);
  refusal record;
BEGIN
  WITH RECURSIVE col AS (
    SELECT * FROM unnest(plan.columns) WHERE is_key OR changes_type
  ), altered (oid, is_made) AS (
    SELECT tbl, plan.kind = 'counter' AND NOT is_inherited AND (is_identity OR plan.seq IS NULL) FROM col
    UNION SELECT idgen_catalog.adopt_altered_sequences(plan), false
    UNION SELECT host, depth IS NOT NULL FROM unnest(plan.dependents)
  ), held (view, type) AS (
    SELECT host, refobjid FROM unnest(plan.dependents) JOIN pg_rewrite r ON ev_class = host
      JOIN pg_depend ON (classid, objid, refclassid) = (r.tableoid, r.oid, 'pg_type'::regclass)
      JOIN pg_type t ON t.oid = refobjid WHERE (depth > 0 OR id = r.oid) AND typtype <> 'd'
    UNION
    SELECT view, part FROM held JOIN pg_type t ON t.oid = type, LATERAL (
      SELECT unnest(ARRAY[typelem, typbasetype]) UNION ALL SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid
      UNION ALL SELECT rngsubtype FROM pg_range WHERE t.oid IN (rngtypid, rngmultitypid)) p (part)
  ), lack (rank, what, hint) AS (
    SELECT 1, format('must be owner of %s', pg_describe_object('pg_class'::regclass, c.oid, 0)),
           format('Adopt the table as a member of role %s.', relowner::regrole)
      FROM altered a JOIN pg_class c ON c.oid = a.oid WHERE NOT pg_has_role(relowner, 'USAGE')
    UNION
    SELECT 2, format('role %s needs CREATE on schema %s', relowner::regrole, relnamespace::regnamespace), NULL
      FROM altered a JOIN pg_class c ON c.oid = a.oid
     WHERE is_made AND NOT is_superuser AND NOT has_schema_privilege(relowner, relnamespace, 'CREATE')
    UNION
    -- Foreign keys are checked as the table's owner, with the operators of the type.
    SELECT 3, format('role %s needs USAGE on schema %s', relowner::regrole, plan.home), NULL
      FROM col JOIN pg_class c ON c.oid = tbl
     WHERE plan.kind = 'high-low'
       AND NOT has_schema_privilege(relowner, plan.home::regnamespace::oid, 'USAGE')
    UNION
    SELECT 4, format('role %I needs SELECT on sequence %s', current_user, seq), NULL
      FROM (SELECT seq FROM col WHERE is_key UNION SELECT plan.seq) s
     WHERE plan.kind <> 'bigint' AND NOT has_sequence_privilege(seq, 'SELECT')
    UNION
    -- As the owner's, the grant would outlast a REVOKE from the role that made it.
    SELECT 5, format('only role %s can make its grants on %s again', grantor::regrole, c.oid::regclass),
           format('Adopt the table as a member of role %s, or have that role revoke them.', grantor::regrole)
      FROM (SELECT host FROM unnest(plan.dependents) WHERE depth > 0
            UNION SELECT seq FROM col WHERE plan.kind = 'counter' AND is_identity AND NOT is_inherited) remade (oid)
      JOIN pg_class c ON c.oid = remade.oid,
           LATERAL (SELECT relacl UNION ALL SELECT attacl FROM pg_attribute WHERE attrelid = c.oid) list (acl), aclexplode(acl)
     WHERE grantor <> relowner AND NOT pg_has_role(session_user, grantor, 'MEMBER')
    UNION
    -- Reading a constant of an array, a row or a range runs the checks of the domains in it.
    SELECT 6, format('making %s again could run function %s of role %s with your rights', view, p.oid::regprocedure, proowner::regrole),
           format('Adopt the table as role %s, or drop that and let its owner make it again.', proowner::regrole)
      FROM held JOIN pg_constraint k ON contypid = type JOIN pg_depend ON (classid, objid) = (k.tableoid, k.oid)
      JOIN pg_proc p ON (refclassid, refobjid) = (p.tableoid, p.oid)
     WHERE type <> 0 AND NOT pg_has_role(proowner, current_user, 'MEMBER') AND p.oid IN (SELECT idgen_catalog.adopt_users_routines(plan.home))
  )
  SELECT * INTO refusal FROM lack ORDER BY rank, what COLLATE "C" LIMIT 1;
  IF FOUND THEN
    PERFORM idgen_catalog.adopt_refuse(plan.tbl, '42501', refusal.what, coalesce(refusal.hint, 'Grant it, and try again.'));
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_rights(idgen_catalog.adopt_plan) IS
  'refuses an adoption whose statements the caller could not run';
-- A cast or a concatenation takes any type, but would give another result for an id. To learn whether its
-- operand changes type, the operand is made a sum, which the old query takes and the new one does not.
CREATE FUNCTION idgen_catalog.adopt_converted_column(old_query text, stand_ins text, new_query text, path text)
  RETURNS text
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  pattern constant text := '(?<=(?<![\w"])\()(?:%1$s)(?=\)::| \|\| )|(?<= \|\| )(?:%1$s)(?=\))|'
                           '(?<=\m(?:concat|concat_ws|format|to_jsonb?|jsonb?_build_\w+|jsonb?_agg)\((?:(?:[^()]|\([^()]*\))*, )?)(?:%1$s)(?=[,)])';
  operand text;
  places text;
BEGIN
  old_query := idgen_catalog.adopt_bare_code(old_query);
  new_query := idgen_catalog.adopt_bare_code(new_query);
  FOR operand IN
    SELECT DISTINCT m[1] FROM regexp_matches(old_query, format(pattern, '\w+\([\w., ]+\)|(?:\w+|"[^"]*")(?:\.(?:\w+|"[^"]*"))?'), 'g') m
     ORDER BY 1
  LOOP
    places := format(pattern, regexp_replace(operand, '[.()]', '\\\&', 'g'));
    IF (idgen_catalog.adopt_parse(regexp_replace(old_query, places, '(\& + 0)', 'g'), path)).code IS NULL
       AND (idgen_catalog.adopt_parse(stand_ins || regexp_replace(new_query, places, '(\& + 0)', 'g'), path)).code = '42883' THEN
      RETURN operand;
    END IF;
  END LOOP;
  RETURN NULL;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_converted_column(text, text, text, text) IS
  'a column that changes type and that a query converts to another';

-- Only the parser knows whether an expression takes the new type. Each is parsed, and never run,
-- with the changed tables and views replaced by WITH queries that have the new types.
CREATE FUNCTION idgen_catalog.adopt_check_types(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tables constant regclass[] := ARRAY(SELECT DISTINCT tbl FROM unnest(plan.columns) WHERE changes_type);
  originals constant regclass[] := tables || ARRAY(SELECT host FROM unnest(plan.dependents) WHERE depth > 0 ORDER BY depth, id);
  numbers constant jsonb := (SELECT jsonb_object_agg(rel::text, n) FROM unnest(originals) WITH ORDINALITY o (rel, n));
  path constant text := concat_ws(', ', 'pg_catalog', CASE WHEN plan.kind = 'high-low' THEN plan.home END, 'pg_temp');
  -- Each stand-in may read those before it. Its query is NULL if the parser could not judge it.
  queries text[] := ARRAY(
    SELECT format('SELECT %s, tableoid FROM ONLY %s',
                  string_agg(concat(CASE WHEN changes_type THEN 'NULL::' || plan.new_type || ' AS ' END,
                                    quote_ident(attname)), ', ' ORDER BY attnum), t.oid)
      FROM unnest(tables) WITH ORDINALITY t (oid, n)
      JOIN pg_attribute ON attrelid = t.oid AND attnum > 0 AND NOT attisdropped
      LEFT JOIN unnest(plan.columns) c ON (c.tbl, c.num) = (attrelid, attnum)
     GROUP BY t.oid, n ORDER BY n);
  -- For each view, the text of an array of all the stand-ins that it reads.
  reads text[] := array_fill('{}'::text, ARRAY[cardinality(originals)]);
  needed integer[];
  number integer;
  failure record;
  converted text;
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
          FROM pg_constraint WHERE conrelid IN (SELECT unnest(tables)) AND conislocal
        UNION ALL
        SELECT 'pg_class', indexrelid, indrelid, pg_get_expr(tree, indrelid)
          FROM pg_index JOIN pg_class c ON c.oid = indexrelid,
               LATERAL (VALUES (indexprs), (indpred)) e (tree)
         WHERE NOT relispartition AND indrelid IN (SELECT unnest(originals))
        UNION ALL
        SELECT 'pg_statistic_ext', oid, stxrelid, unnest(pg_get_statisticsobjdef_expressions(oid))
          FROM pg_statistic_ext WHERE stxrelid IN (SELECT unnest(originals))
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
                      '' ORDER BY place),
           array_remove(array_agg(DISTINCT n), NULL)
      INTO query, needed
      FROM (SELECT m[1], place, (numbers ->> m[1])::integer, lag(m[1]) OVER w,
                   lead(m[1]) OVER w || lead(m[1], 2) OVER w
              FROM regexp_matches(probe.query, $re$'[^']*'|(?:[\w.]|"[^"]*")+|[^\w.'"]+$re$, 'g')
                     WITH ORDINALITY t (m, place)
            WINDOW w AS (ORDER BY place)) t (token, place, n, before, after);
    FOREACH number IN ARRAY needed LOOP
      needed := needed || reads[number]::integer[];
    END LOOP;
    needed := ARRAY(SELECT DISTINCT unnest(needed) ORDER BY 1);
    stand_ins := 'WITH nothing AS (SELECT)';
    FOREACH number IN ARRAY needed LOOP
      stand_ins := stand_ins || ', stand_in_' || number || ' AS (' || queries[number] || ')';
    END LOOP;
    CONTINUE WHEN stand_ins IS NULL;

    stand_ins := stand_ins || ' SELECT FROM ';
    failure := idgen_catalog.adopt_parse(format('%s(%s) probe', stand_ins, query), path);
    IF idgen_catalog.adopt_is_type_error(failure.code, failure.message) THEN
      PERFORM idgen_catalog.adopt_refuse(
        plan.tbl, '42804', format('%s does not work with type %s', pg_describe_object(probe.catalog, probe.id, 0), plan.new_type),
        'Drop it, and write it for the new type afterwards.', format('It would fail with: %s.', failure.message));
    ELSIF plan.kind = 'high-low' THEN
      converted := idgen_catalog.adopt_converted_column(probe.query, stand_ins, format('(%s) probe', query), path);
      PERFORM idgen_catalog.adopt_refuse(
        plan.tbl, '42804', format('%s would give other results with type %s', pg_describe_object(probe.catalog, probe.id, 0), plan.new_type),
        'Drop it, and write it for the new type afterwards.', format('It converts %s, and an id is not written like an integer.', converted))
       WHERE converted IS NOT NULL;
    END IF;
    IF probe.depth > 0 AND failure.code IS NULL THEN
      number := numbers ->> probe.id::regclass::text;
      queries[number] := query;
      reads[number] := needed;
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_types(idgen_catalog.adopt_plan) IS
  'refuses an adoption after which a view or an expression would have the wrong types';
-- The statements and expressions of a PL/pgSQL body as queries, with NULL for its variables. It reads
-- loosely: what it cuts in the wrong place does not parse, and so proves nothing.
CREATE FUNCTION idgen_catalog.adopt_queries_in(source text) RETURNS SETOF text
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  code constant text := regexp_replace(idgen_catalog.adopt_bare_code(source), '"([a-z_][a-z0-9_]*)"(?<=\m(?:new|old)\."\w+")', '\1', 'g');
  declarations constant text := concat(';', substring(code FROM '\mdeclare\M(.*?)\mbegin\M'));
  variables constant text := array_to_string(
    '{tg_\\w+,found}'::text[] || ARRAY(SELECT m[1] FROM regexp_matches(declarations, '; ?(\w+)', 'g') m), '|');
  query text;
  assignment text[];
BEGIN
  FOREACH query IN ARRAY regexp_split_to_array(
    regexp_replace(code, '\m(if|elsif|elseif|while|perform|call|return)\M', ';select', 'g'),
    ' ?(;|\m(declare|begin|then|else|loop|for \w+ in)\M) ?')
  LOOP
    assignment := regexp_match(query, '^(?!(?:select|insert|update|delete|with|raise)\M)([\w."]+)[^=]*= ?(.*)');
    IF assignment IS NOT NULL THEN
      query := concat('select ', assignment[2], CASE WHEN assignment[2] ~ '^[\w."]+$' THEN '::' || substring(
        declarations FROM format('; ?%s (?:constant )?(smallint|integer|bigint|int[248]?)(?![\w[])', assignment[1])) END);
    END IF;
    query := regexp_replace(query, '(?<!insert) into (strict )?[\w."]+(, ?[\w."]+)*', '');
    query := regexp_replace(query, '\m(interval|date|timestamp|timestamptz) null\M', 'null::\1', 'g');
    IF query ~ '^(select|insert|update|delete|with)\M' THEN
      RETURN NEXT regexp_replace(query, format('(?<![."\w])(%s)(\.\w+|\[\d+\])?\M(?! ?(\(|=>|:=))', variables), 'null', 'g');
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_queries_in(text) IS 'the queries that a PL/pgSQL body seems to run';

-- A query that parses with the old type of NEW's column, and not with the new one, would fail every write.
CREATE FUNCTION idgen_catalog.adopt_check_triggers(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  changed_names constant text[] := ARRAY(
    SELECT lower(relname) FROM pg_class WHERE oid IN (SELECT tbl FROM unnest(plan.columns) WHERE changes_type
                                                      UNION SELECT host FROM unnest(plan.dependents) WHERE depth > 0));
  -- Where a value is stored or cast, the parser reads an untyped constant as that type, and so finds one that is too narrow.
  sample constant text := CASE plan.kind WHEN 'snowflake' THEN '''4611686018427387904''' WHEN 'high-low' THEN '''#####1#####0abc''' END;
  stored constant text := '(?<=\mvalues ?\((?:(?:[^()]|\([^()]*\))*,)? ?)%1$s(?= ?[,)])|%1$s(?= ?::)';
  trigger record;
  query text;
  reads_changed boolean;
  failure record;
BEGIN
  FOR trigger IN
    SELECT pg_describe_object(t.tableoid, t.oid, 0) AS title, tgfoid::regprocedure AS function, prosrc,
           format('(null::%s)', tgrelid::regclass) AS row_value, field,
           coalesce((SELECT option_value FROM pg_options_to_table(proconfig) WHERE option_name = 'search_path'),
                    concat_ws(', ', nullif((SELECT reset_val FROM pg_settings WHERE name = 'search_path'), ''),
                              pronamespace::regnamespace, relnamespace::regnamespace, plan.home)) AS path
      FROM (SELECT tbl, format('\m(?:new|old)\.(?:%s)(?!\w)', string_agg(format('%s|"%1$s"', name), '|'))
              FROM unnest(plan.columns) WHERE (changes_type OR plan.kind = 'snowflake') AND name ~ '^[\w ]+$' GROUP BY tbl) c (tbl, field)
      JOIN pg_class r ON r.oid = tbl JOIN pg_trigger t ON tgrelid = tbl AND tgparentid = 0 AND tgenabled <> 'D'
      JOIN pg_proc p ON p.oid = tgfoid JOIN pg_language l ON l.oid = prolang
     WHERE lanname = 'plpgsql' AND pronamespace <> 'idgen_catalog'::regnamespace AND prosrc ~* field
       -- A function that serves several tables may never run that query for this one.
       AND prosrc !~* '\m(if|elsif|case|when)[\s(]+tg_(table_name|relname|relid|argv)'
     ORDER BY 1
  LOOP
    FOR query IN SELECT q FROM idgen_catalog.adopt_queries_in(trigger.prosrc) q WHERE q ~ trigger.field LOOP
      -- The parser would see the old types of the other tables that change.
      reads_changed := ARRAY(SELECT idgen_catalog.adopt_words(regexp_replace(query, '\m(new|old)\.\w+', '', 'g'))) && changed_names;
      CONTINUE WHEN reads_changed AND plan.kind = 'high-low';
      -- 42809 is what a procedure gives that is found, but called as a function.
      CONTINUE WHEN (idgen_catalog.adopt_parse_in_trigger(query, trigger.row_value, plan.new_type, trigger.path)).code <> '42809';

      failure := idgen_catalog.adopt_parse_in_trigger(
        regexp_replace(query, trigger.field, '\\', 'g'), trigger.row_value, plan.new_type, trigger.path);
      IF NOT idgen_catalog.adopt_is_type_error(failure.code, failure.message) THEN
        CONTINUE WHEN sample IS NULL OR reads_changed;
        failure := idgen_catalog.adopt_parse_in_trigger(
          regexp_replace(query, format(stored, trigger.field), sample, 'g'), trigger.row_value, plan.new_type, trigger.path);
        CONTINUE WHEN failure.code IS NULL OR failure.code NOT IN ('22003', '22P02');
      END IF;
      PERFORM idgen_catalog.adopt_refuse(
        plan.tbl, '42804', format('%s does not work with type %s', trigger.title, plan.new_type),
        'Make what it passes the key to take the new type, or drop the trigger and make it again afterwards.',
        format('Function %s would fail with: %s.', trigger.function, failure.message));
    END LOOP;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_triggers(idgen_catalog.adopt_plan) IS
  'refuses an adoption after which a trigger''s function would fail';

-- A backslash, which bare code never has, stands for a value of the new type. Names go in last, so that no pattern meets them.
CREATE FUNCTION idgen_catalog.adopt_parse_in_trigger(
    query text, row_value text, new_type text, path text, OUT code text, OUT message text)
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  SELECT * INTO code, message FROM idgen_catalog.adopt_parse(format(
    replace(regexp_replace(replace(query, '%', '%%'), '(?<![."\w])(new|old)(?!["\w])', '%1$s', 'g'), E'\\', '(null::%2$s)'),
    row_value, new_type), path);
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_parse_in_trigger(text, text, text, text) IS
  'parses a query in which NEW and OLD are rows of a table';
-- idgen's generators leave currval alone. Only a counter that its primary key owns sets lastval.
CREATE FUNCTION idgen_catalog.adopt_keeps_lastval(plan idgen_catalog.adopt_plan) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN plan.kind = 'counter' AND EXISTS (
    SELECT FROM unnest(plan.columns) c JOIN pg_constraint ON (conrelid, contype) = (c.tbl, 'p') AND c.num = ANY (conkey)
     WHERE c.is_key AND NOT c.is_inherited
       AND (plan.seq IS NULL OR idgen_catalog.adopt_may_own(plan)
            OR EXISTS (SELECT FROM pg_depend WHERE (classid, objid, refclassid, refobjid, refobjsubid)
                                                 = ('pg_class'::regclass, plan.seq, 'pg_class'::regclass, c.tbl, c.num))));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_keeps_lastval(idgen_catalog.adopt_plan) IS
  'whether lastval() will give the key after an insert';

CREATE FUNCTION idgen_catalog.adopt_last_value_readers(plan idgen_catalog.adopt_plan)
  RETURNS TABLE (title text, call text, is_certain boolean)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  in_tree constant text := format(':funcid (%s|%s) ', 'currval'::regproc::oid, 'lastval'::regproc::oid);
  loses_lastval constant boolean := NOT idgen_catalog.adopt_keeps_lastval(plan);
BEGIN
  -- They can only have seen the key if its default called nextval.
  IF plan.kind = 'bigint' OR NOT EXISTS (
       SELECT FROM unnest(plan.columns) WHERE is_key AND (is_identity OR old_default ~ '\mnextval\(')) THEN
    RETURN;
  END IF;
  RETURN QUERY
  WITH code (title, source, is_trigger) AS MATERIALIZED (
    SELECT pg_describe_object(p.tableoid, p.oid, 0), coalesce(pg_get_function_sqlbody(p.oid), prosrc),
           EXISTS (SELECT FROM pg_trigger WHERE (tgrelid, tgfoid) = (plan.tbl, p.oid))
      FROM idgen_catalog.adopt_users_routines(plan.home) r JOIN pg_proc p ON p.oid = r
     WHERE prosrc ~* '\m(currval|lastval)\M' OR prosqlbody::text ~ in_tree
    UNION ALL
    SELECT CASE ev_type WHEN '1' THEN pg_describe_object('pg_class'::regclass, ev_class, 0) ELSE pg_describe_object(tableoid, oid, 0) END,
           pg_get_ruledef(oid), false FROM pg_rewrite WHERE oid >= 16384 AND ev_action::text ~ in_tree
    UNION ALL
    SELECT pg_describe_object(tableoid, oid, 0), pg_get_expr(adbin, adrelid), false FROM pg_attrdef WHERE adbin::text ~ in_tree
    UNION ALL
    SELECT pg_describe_object(tableoid, oid, 0), concat(pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid)), false
      FROM pg_policy WHERE concat(polqual, polwithcheck) ~ in_tree
  ), spelling (name, is_sequence) AS (
    SELECT unnest(ARRAY[relname::text, oid::regclass::text, quote_ident(relname)]) COLLATE "default", relkind = 'S'
      FROM pg_class WHERE oid IN (plan.seq, plan.tbl)
  ), reading AS (
    SELECT c.title, c.is_trigger, text, text ~* '\m(nextval|setval)\s*\(' AS draws_itself,
           -- For each call of currval, whether it names the key's sequence. NULL if its argument is no constant.
           ARRAY(SELECT CASE WHEN m[2] IS NOT NULL THEN lower(m[2]) IN (SELECT lower(name) FROM spelling WHERE is_sequence = (m[1] IS NULL))
                                                        AND lower(coalesce(m[3], plan.col)) = lower(plan.col) END
                   FROM regexp_matches(text, $re$\mcurrval[\s(]*((?:pg_catalog\.)?pg_get_serial_sequence[\s(]*)?(?:'([^']*)'(?!\s*\|)(?:(?:::text)?\s*,\s*'([^']*)')?)?$re$, 'gi') m
                ) AS currvals,
           ARRAY(SELECT lower(m[1]) IN (SELECT lower(name) FROM spelling WHERE NOT is_sequence)
                   FROM regexp_matches(text, '\minsert\s+into\s+((?:[\w.]|"[^"]*")+)', 'gi') m) AS inserts
      FROM code c, regexp_replace(source COLLATE "default", '--[^\n]*|/\*([^*]|\*+[^*/])*\*+/', '', 'g') text
  )
  SELECT r.title, 'currval', coalesce(true = ANY (currvals), false) AND NOT draws_itself
    FROM reading r WHERE (true = ANY (currvals)) IS NOT FALSE
  UNION ALL
  SELECT r.title, 'lastval', (is_trigger OR inserts <> '{}') AND true = ALL (inserts) AND NOT draws_itself
    FROM reading r WHERE loses_lastval AND text ~* '\mlastval\s*\(' AND (is_trigger OR inserts = '{}' OR true = ANY (inserts));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_last_value_readers(idgen_catalog.adopt_plan) IS
  'what reads, or may read, the new key with currval or lastval';

CREATE FUNCTION idgen_catalog.adopt_check_last_values(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.adopt_refuse(
            plan.tbl, '2BP01', format('%s reads the new key with %s, which would no longer give it', title, call),
            'Make it take the key from RETURNING, or in a trigger from NEW.')
     FROM (SELECT * FROM idgen_catalog.adopt_last_value_readers(plan) WHERE is_certain ORDER BY title COLLATE "C" LIMIT 1) first;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_last_values(idgen_catalog.adopt_plan) IS
  'refuses an adoption after which currval or lastval would give a wrong key';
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
      PERFORM idgen_catalog.adopt_refuse(plan.tbl, '23514', bound.title || ' admits no snowflake',
                                         'Make room for values from idgen_snowflake_min(now(), layout) up.');
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_room(idgen_catalog.adopt_plan) IS
  'refuses an adoption after which new snowflakes could not be stored';
-- Columns that are named like a reference to the key, have no foreign key, and could not hold a new key.
CREATE FUNCTION idgen_catalog.adopt_loose_references(plan idgen_catalog.adopt_plan) RETURNS TABLE (tbl regclass, col name)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  table_name constant text := (SELECT relname FROM pg_class WHERE oid = plan.tbl);
  key constant text := idgen_catalog.adopt_letters(plan.col);
  noun constant text := idgen_catalog.adopt_noun_pattern(table_name);
  pattern constant text := concat_ws('|',
    format('%s(%s|ids?)$|^%1$s$', noun, key),
    -- Frameworks put a prefix on the table's name, as in auth_user and user_id.
    format('^%s%s$', idgen_catalog.adopt_noun_pattern(regexp_replace(table_name, '^[^_]+_(?=.)', '')), key),
    CASE WHEN key ~ ('^' || noun) THEN key || '$' END);
BEGIN
  RETURN QUERY
  SELECT attrelid::regclass, attname
    FROM pg_class c JOIN pg_attribute a ON attrelid = c.oid JOIN pg_type t ON t.oid = atttypid
   WHERE relkind IN ('r', 'p', 'f') AND relpersistence <> 't' AND c.oid >= 16384
     AND relnamespace NOT IN ('idgen_catalog'::regnamespace, 'pg_catalog'::regnamespace)
     AND attnum > 0 AND attinhcount = 0 AND plan.kind <> 'counter'
     AND coalesce(nullif(typbasetype, 0), t.oid) = ANY (
           '{smallint,integer,smallint[],integer[]}'::text[]::regtype[]
           || CASE plan.kind WHEN 'high-low' THEN '{bigint,bigint[],numeric}'::regtype[] END)
     AND (idgen_catalog.adopt_letters(attname) ~ pattern
          -- The references to any table that Rails and Django make.
          OR attname ~ '_id$' AND EXISTS (
               SELECT FROM pg_attribute beside WHERE beside.attrelid = c.oid AND beside.attname =
                 CASE a.attname WHEN 'object_id' THEN 'content_type_id' ELSE left(a.attname, -2) || 'type' END::name))
     AND (attrelid, attnum) NOT IN (SELECT k.tbl::oid, k.num FROM unnest(plan.columns) k)
     AND NOT EXISTS (SELECT FROM pg_constraint WHERE (conrelid, contype) = (attrelid, 'f') AND attnum = ANY (conkey));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_loose_references(idgen_catalog.adopt_plan) IS
  'the columns that seem to hold the key without a foreign key';

-- A snowflake fills most of a bigint. A rule may store it anywhere, and the others may multiply or narrow it.
CREATE FUNCTION idgen_catalog.adopt_overflows(plan idgen_catalog.adopt_plan) RETURNS SETOF text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT DISTINCT CASE r.ev_type WHEN '1' THEN pg_describe_object('pg_class'::regclass, ev_class, 0) ELSE pg_describe_object(classid, objid, 0) END
    FROM unnest(plan.columns) c JOIN pg_depend ON (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, c.tbl, c.num)
    LEFT JOIN pg_rewrite r ON (classid, objid) = (r.tableoid, r.oid),
         regexp_replace(quote_ident(c.name), '\W', '\\\&', 'g') spelled
   WHERE plan.kind = 'snowflake' AND NOT c.is_inherited AND (r.ev_type <> '1' OR CASE classid
           WHEN 'pg_rewrite'::regclass THEN pg_get_ruledef(objid) WHEN 'pg_class'::regclass THEN pg_get_indexdef(objid)
           WHEN 'pg_constraint'::regclass THEN pg_get_constraintdef(objid)
         END COLLATE "default" ~ format('[ (.]%s(\)::(smallint|integer)| \* | << )| \* (\S+\.)?%1$s\)', spelled));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_overflows(idgen_catalog.adopt_plan) IS 'the objects for which a snowflake may be too large';

CREATE FUNCTION idgen_catalog.adopt_suspicions(plan idgen_catalog.adopt_plan) RETURNS TABLE (problem text, hint text)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  WITH routine AS (
    SELECT r.*, pg_describe_object(p.tableoid, p.oid, 0) AS title, proowner
      FROM idgen_catalog.adopt_routines(plan) r JOIN pg_proc p ON p.oid = r.routine
  ), suspicion (rank, what, advice) AS (
    SELECT 1, format('column %s.%I may hold this key, but has no foreign key and keeps its type', tbl, col),
           'If it does, give it a foreign key first, which may be NOT VALID, or change its type yourself.'
      FROM idgen_catalog.adopt_loose_references(plan)
    UNION
    SELECT 2, format('column %s.%I draws from sequence %s too, and keeps its %s', tbl, col, plan.seq,
                     CASE plan.kind WHEN 'bigint' THEN 'type' ELSE 'nextval, which slows idgen_incr down' END), 'Adopt it too.'
      FROM idgen_catalog.adopt_sharers(plan) WHERE CASE plan.kind WHEN 'bigint' THEN is_narrow WHEN 'counter' THEN calls_nextval END
    UNION
    SELECT 3, format('%s calls %s, which will not give the new key', title, call),
           'If it needs that key, make it take it from RETURNING, or in a trigger from NEW.'
      FROM idgen_catalog.adopt_last_value_readers(plan)
    UNION
    SELECT 4, format('%s may use a column that %s', title, CASE plan.kind WHEN 'snowflake' THEN 'gets snowflakes' ELSE 'becomes ' || plan.new_type END),
           'See that its variables, its result and what it passes the column to take the new keys.'
      FROM routine WHERE reads_column
    UNION
    SELECT 4, format('%s may overflow with a snowflake', title), 'See that it takes values up to 2^63.'
      FROM idgen_catalog.adopt_overflows(plan) title
    UNION
    SELECT 5, format('%s may fail in connections that have already run it', title),
           format('Adopt the table as a member of role %s, or reconnect afterwards.', proowner::regrole)
      FROM routine WHERE keeps_types AND NOT pg_has_role(proowner, 'USAGE')
    UNION
    SELECT 6, format('publication %I sends a column that becomes %s', pubname, plan.new_type), 'Change the type on its subscribers too.'
      FROM pg_publication_tables
     WHERE format('%I.%I', schemaname, tablename) COLLATE "C" IN (SELECT tbl::text FROM unnest(plan.columns) WHERE changes_type)
  )
  SELECT what COLLATE "default", advice FROM suspicion ORDER BY rank, what COLLATE "C";
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_suspicions(idgen_catalog.adopt_plan) IS
  'what an adoption may break, although that cannot be proved';
-- The rows may change before the statements run, so these read them again under the lock. Without
-- the move, the same code refuses bad values beforehand.
CREATE FUNCTION idgen_catalog.adopt_position(plan idgen_catalog.adopt_plan, moves boolean)
  RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  refusal text := format('cannot adopt "%s": column "%s" ', plan.tbl, plan.col);
  far text := 'RAISE numeric_value_out_of_range USING MESSAGE = %L || top,
        HINT = %L || %s || %L;';
  key record;
  guard text;
  move text;
BEGIN
  SELECT coalesce(seqincrement, 1) AS step, seqmin, least(seqmax, round(2::numeric ^ (8 * typlen - 1)) - 1) AS ceiling
    INTO key
    FROM unnest(plan.columns) c JOIN pg_type t ON t.oid = c.base
    LEFT JOIN pg_sequence ON seqrelid = plan.seq WHERE c.is_key AND NOT c.is_inherited;
  -- A sequence moves in whole steps, since the values between them may be another node's. An application
  -- may take the whole step below a value that it draws, so for it all of that step must be free.
  move := format(CASE WHEN plan.is_drawn_outside THEN $code$
  PERFORM setval(%L, (top + ((last_value - top::numeric) %% %s + %2$s) %% %2$s)::bigint)
     FROM %1$s WHERE last_value::numeric - CASE WHEN is_called THEN 0 ELSE %2$s END < top;$code$ ELSE $code$
  PERFORM setval(%L, (top - (top::numeric - last_value) %% %s)::bigint)
     FROM %1$s WHERE last_value <= top;$code$ END, plan.counter, key.step);

  CASE plan.kind
  WHEN 'bigint' THEN
    IF NOT moves OR NOT idgen_catalog.adopt_leaves_negatives(plan) THEN
      RETURN NULL;
    END IF;
    move := format($code$
  IF top < (SELECT seqmax - seqincrement FROM pg_sequence WHERE seqrelid = %L::regclass) THEN%s
  END IF;$code$, plan.seq, move);

  WHEN 'counter' THEN
    guard := concat(
      CASE WHEN key.seqmin < 0 THEN format($code$
  -- A counter below zero stays there while that leaves it more values.
  IF (SELECT last_value < 0 AND -greatest(top_below_zero, last_value)::numeric > %s - top::numeric FROM %s) THEN
    top := top_below_zero;
  END IF;$code$, key.ceiling, plan.seq) END,
      CASE WHEN plan.is_drawn_outside AND key.step = 1 AND NOT moves THEN format($code$
  IF (SELECT is_called AND top / 2 > last_value FROM %s) THEN
    RAISE WARNING USING MESSAGE = %L, HINT = %L;
  END IF;$code$, plan.seq, format('the keys of %s are far above sequence %s', plan.tbl, plan.seq),
        'If the application multiplies its values, as a hilo optimizer does, make it stop before you adopt the table.') END,
      format($code$
  IF top > %s THEN
    RAISE sequence_generator_limit_exceeded USING MESSAGE = %L || top,
      HINT = 'Adopt the table as kind "bigint" first, and raise a MAXVALUE that you have set.';
  END IF;$code$, key.ceiling - key.step - CASE WHEN plan.is_drawn_outside THEN key.step - 1 ELSE 0 END,
             refusal || 'has no room above '));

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
  IF top / 2176782336 >= 2176782335 OR top_below_zero IS NOT NULL THEN
    RAISE numeric_value_out_of_range USING MESSAGE = %3$L;%4$s
  ELSIF top / 2176782336 >= 1679616 / 2 THEN
    IF (top / 2176782336 >= 2176782336 / 2 OR %1$s.idgen_current_node() IS NOT NULL)
       AND %1$s.idgen_session(%1$s.idgen_next(%2$L)) <= top / 2176782336 THEN
      %5$s
    END IF;
  END IF;$code$, plan.home, plan.class,
      refusal || 'has a value that is negative, or too large for an id',
      CASE WHEN NOT moves AND NOT idgen_catalog.holds(to_regrole(quote_ident(current_user)), 'admin') THEN format(
        ' ELSIF top >= 2176782336 THEN RAISE insufficient_privilege USING MESSAGE = %L;',
        refusal || 'has values whose sessions only an admin of idgen can pass') END,
      format(far, refusal || 'would use up over half of the sessions, at ',
             format('Choose another kind, or move for good with: SELECT %s.idgen_advance(', plan.home),
             'top / 2176782336 + 1', ');'));
    -- Session 0 is never given out, so most tables need no move, and no right to make one.
    move := format($code$
  IF top >= 2176782336 THEN
    PERFORM %s.idgen_advance(top / 2176782336 + 1);
  END IF;$code$, plan.home);
  END CASE;

  -- Planning a query of the table reads the functions in its indexes.
  RETURN concat(
    format($code$DECLARE
  top bigint;
  top_below_zero bigint;
BEGIN
  %s
  top := greatest(%s);%s
  SET LOCAL search_path = pg_catalog, pg_temp;$code$, idgen_catalog.adopt_open_path(plan),
           array_to_string(format('(SELECT pg_catalog.max(t.%I) FROM %s t)', plan.col, plan.tbl) || ARRAY(
             SELECT format('(SELECT last_value FROM %s WHERE is_called)', seq)
               FROM (SELECT seq FROM unnest(plan.columns) WHERE is_key UNION SELECT plan.seq) s
              WHERE seq IS NOT NULL ORDER BY 1), E',\n    '),
           CASE WHEN strpos(guard, 'top_below_zero') > 0
             THEN format(E'\n  top_below_zero := (SELECT pg_catalog.max(t.%I) FROM %s t WHERE t.%1$I OPERATOR(pg_catalog.<) 0);', plan.col, plan.tbl) END),
    guard, CASE WHEN moves THEN move END, E'\nEND;');
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_position(idgen_catalog.adopt_plan, boolean) IS
  'code that checks the old values, and moves the generator past them';

CREATE FUNCTION idgen_catalog.adopt_check_values(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  code constant text := idgen_catalog.adopt_position(plan, false);
BEGIN
  -- Policies may hide rows or fail. The statements lift them, and check then.
  IF code IS NOT NULL AND NOT row_security_active(plan.tbl) THEN
    EXECUTE format('DO %L', format(E'#variable_conflict use_column\nDECLARE callers_path text := %L; BEGIN %s END', '', code));
  END IF;
EXCEPTION WHEN undefined_function OR undefined_table OR undefined_object THEN
  -- A function in an index needs the caller's path, which only the statements have.
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_values(idgen_catalog.adopt_plan) IS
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
    SELECT format('REVOKE ALL ON %s FROM %s;', rel, string_agg(DISTINCT idgen_catalog.grantee_name(role), ', '))
      FROM unnest(by_default || old.relowner) role;
  END IF;
  RETURN QUERY
  SELECT format(CASE grantor WHEN old.relowner THEN '%2$s'
                             ELSE 'SET LOCAL ROLE %s; %s PERFORM set_config(''role'', callers_role, true);' END,
                grantor::regrole,
                format('GRANT %s ON %s TO %s%s;', string_agg(DISTINCT privilege_type || columns, ', '), rel,
                       idgen_catalog.grantee_name(grantee),
                       CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END))
    FROM (SELECT '', old.acl
          UNION ALL SELECT format(' (%I)', attname), attacl FROM pg_attribute WHERE attrelid = rel
         ) list (columns, acl), aclexplode(acl) WITH ORDINALITY item
   WHERE resets_owner OR grantee <> old.relowner OR grantor <> old.relowner OR columns <> ''
   GROUP BY grantor, grantee, is_grantable, columns
   -- A list has a grant after the one that allowed it.
   ORDER BY grantor <> old.relowner, columns, min(item.ordinality);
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
    SELECT string_agg(DISTINCT idgen_catalog.grantee_name(grantee), ', ')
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

-- A sequence is dropped and restarted with the table that owns it, so nothing else may draw from it.
CREATE FUNCTION idgen_catalog.adopt_may_own(plan idgen_catalog.adopt_plan) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM pg_class s, pg_class t
     WHERE (s.oid, t.oid) = (plan.seq, plan.tbl) AND (s.relnamespace, s.relowner) = (t.relnamespace, t.relowner)
       AND (NOT plan.is_drawn_outside OR idgen_catalog.adopt_is_named_after(s.relname, t.relname, plan.col))
       AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid) = (s.tableoid, s.oid) AND deptype <> 'n')
       AND NOT EXISTS (SELECT FROM pg_depend LEFT JOIN pg_attrdef d ON (classid, objid) = (d.tableoid, d.oid)
                        WHERE (refclassid, refobjid) = (s.tableoid, s.oid)
                          AND (d.oid IS NULL OR (adrelid, adnum) NOT IN (
                                 SELECT tbl::oid, num FROM unnest(plan.columns) WHERE is_key)))
       AND NOT EXISTS (SELECT FROM idgen_catalog.adopt_users_routines(plan.home) r JOIN pg_proc p ON p.oid = r
                        WHERE lower(s.relname) IN (SELECT idgen_catalog.adopt_words(prosrc))));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_may_own(idgen_catalog.adopt_plan) IS
  'whether the key can safely become the owner of a sequence that has none';

CREATE FUNCTION idgen_catalog.adopt_counter_steps(plan idgen_catalog.adopt_plan)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  free_name constant name := idgen_catalog.adopt_sequence_name(plan.tbl, plan.col);
  key record;
  statements text[];
  notes text[];
BEGIN
  SELECT c.*, s.*, t.relowner::regrole AS owner, q.relpersistence,
         q.relnamespace::regnamespace AS schema
    INTO key
    FROM unnest(plan.columns) c JOIN pg_class t ON t.oid = c.tbl
    LEFT JOIN pg_sequence s ON seqrelid = plan.seq LEFT JOIN pg_class q ON q.oid = plan.seq
   WHERE c.is_key AND NOT c.is_inherited;

  IF key.is_identity THEN
    notes := '{"An identity takes its sequence with it, so a copy takes over the name."}';
    statements := ARRAY[
      format('ALTER SEQUENCE %s RENAME TO %I;', key.seq, free_name),
      format('CREATE SEQUENCE %s AS %s INCREMENT %s MINVALUE %s MAXVALUE %s START %s CACHE %s;',
             key.seq, key.seqtypid::regtype, key.seqincrement, key.seqmin, key.seqmax, key.seqstart,
             key.seqcache),
      format('PERFORM setval(%L, last_value, is_called) FROM %s.%I;', key.seq, key.schema, free_name)
    ] || ARRAY(SELECT idgen_catalog.adopt_access(key.seq));
  ELSIF plan.seq IS NULL THEN
    statements := ARRAY[format('CREATE SEQUENCE %s AS %s;', plan.counter, key.base),
                        format('ALTER SEQUENCE %s OWNER TO %s;', plan.counter, key.owner)];
  ELSIF key.relpersistence = 'u' THEN
    statements := ARRAY[format('ALTER SEQUENCE %s SET LOGGED;', plan.seq)];
  END IF;
  RETURN QUERY SELECT 'sequence', CASE n WHEN 1 THEN notes END, statement
                 FROM unnest(statements) WITH ORDINALITY s (statement, n);

  IF key.is_identity OR plan.seq IS NULL OR idgen_catalog.adopt_may_own(plan) THEN
    RETURN QUERY SELECT 'default', NULL::text[],
      format('ALTER SEQUENCE %s OWNED BY %s.%I;', plan.counter, key.tbl, key.name);
  END IF;
  -- nextval takes the same grants as idgen_incr, so a serial column gives nobody more.
  IF EXISTS (SELECT FROM unnest(plan.columns)
              WHERE is_key AND (is_identity OR seq IS NULL OR seq <> key.seq)) THEN
    RETURN QUERY SELECT 'default', '{"Whoever inserts needs the sequence."}'::text[],
      format('GRANT USAGE ON SEQUENCE %s TO %s;', plan.counter, inserters)
      FROM idgen_catalog.adopt_inserters(plan.columns) inserters WHERE inserters <> '';
  ELSIF NOT has_sequence_privilege(key.owner::oid, key.seq, 'USAGE, UPDATE') THEN
    RETURN QUERY SELECT 'default', '{"A table is checked and caught up as its owner."}'::text[],
      format('GRANT USAGE ON SEQUENCE %s TO %s;', key.seq, key.owner);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_counter_steps(idgen_catalog.adopt_plan) IS
  'the steps that give a key a sequence for idgen_incr';
-- Below zero a sequence will run into the old rows. One that others draw from stays, as they may be too narrow.
CREATE FUNCTION idgen_catalog.adopt_leaves_negatives(plan idgen_catalog.adopt_plan) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (SELECT FROM pg_sequence WHERE seqrelid = plan.seq AND seqmin < 0 AND seqincrement > 0)
     AND NOT EXISTS (SELECT FROM idgen_catalog.adopt_sharers(plan));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_leaves_negatives(idgen_catalog.adopt_plan) IS
  'whether a widened key''s sequence is moved above the rows';

CREATE FUNCTION idgen_catalog.adopt_widenings(plan idgen_catalog.adopt_plan) RETURNS TABLE (seq regclass, statement text)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  WITH key AS (
    SELECT * FROM unnest(plan.columns) WHERE is_key
  ), source (oid) AS (
    SELECT plan.seq UNION SELECT key.seq FROM key
    UNION
    -- Also one inside an expression, such as a mask.
    SELECT refobjid FROM key JOIN pg_attrdef d ON (adrelid, adnum) = (tbl, num)
      JOIN pg_depend ON (classid, objid, refclassid) = (d.tableoid, d.oid, 'pg_class'::regclass)
  )
  -- AS lifts the limits of the sequence's old type. A wider sequence may have been given those of the column's.
  SELECT seqrelid::regclass, format('ALTER SEQUENCE %s AS bigint%s;', seqrelid::regclass, lifted)
    FROM source JOIN pg_sequence ON seqrelid = source.oid,
         (SELECT CASE base WHEN 'smallint'::regtype THEN 32767 WHEN 'integer'::regtype THEN 2147483647 END
            FROM key WHERE NOT is_inherited) old (highest),
         LATERAL (SELECT CASE WHEN seqincrement > 0 AND seqmax = highest THEN ' NO MAXVALUE'
                              WHEN seqincrement < 0 AND seqmin = -highest - 1 THEN ' NO MINVALUE' END) l (lifted)
   WHERE plan.kind = 'bigint' AND (seqtypid <> 'bigint'::regtype OR lifted IS NOT NULL)
   ORDER BY 2;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_widenings(idgen_catalog.adopt_plan) IS
  'the statements that widen a key''s sequences';

CREATE FUNCTION idgen_catalog.adopt_altered_sequences(plan idgen_catalog.adopt_plan) RETURNS SETOF regclass
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT seq FROM idgen_catalog.adopt_widenings(plan)
  UNION SELECT seq FROM unnest(plan.columns) WHERE is_identity AND (is_key OR changes_type)
  UNION SELECT plan.seq WHERE plan.kind = 'counter' AND plan.seq IS NOT NULL
                           OR plan.kind = 'bigint' AND idgen_catalog.adopt_leaves_negatives(plan);
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_altered_sequences(idgen_catalog.adopt_plan) IS
  'the sequences that an adoption changes, moves or drops';
CREATE FUNCTION idgen_catalog.adopt_view_steps(view regclass)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old record;
BEGIN
  SELECT CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'MATERIALIZED VIEW' END AS noun,
         relkind = 'm' AS is_stored, relispopulated,
         (SELECT ' USING ' || quote_ident(amname) FROM pg_am WHERE oid = relam) AS method,
         (SELECT ' WITH (' || string_agg(format('%s%I = %L', prefix, option_name, option_value), ', ') || ')'
            FROM (SELECT '', v.reloptions UNION ALL SELECT 'toast.', reloptions FROM pg_class WHERE oid = v.reltoastrelid
                 ) list (prefix, options), pg_options_to_table(list.options)) AS options,
         (SELECT ' TABLESPACE ' || quote_ident(spcname) FROM pg_tablespace
           WHERE oid = reltablespace) AS place
    INTO old FROM pg_class v WHERE oid = view;
  RETURN QUERY VALUES
    ('drop views', NULL::text[], format('DROP %s %s;', old.noun, view)),
    ('views', NULL, format(E'CREATE %s %s%s%s%s AS\n%s%s;', old.noun, view, old.method, old.options,
                           old.place, rtrim(pg_get_viewdef(view), ';'),
                           CASE WHEN old.is_stored THEN ' WITH NO DATA' END));
  RETURN QUERY SELECT 'views', NULL::text[], idgen_catalog.adopt_access(view);
  RETURN QUERY
  SELECT 'views', NULL::text[], format('ALTER MATERIALIZED VIEW %s ALTER %I SET %s;', view, attname, setting)
    FROM pg_attribute JOIN pg_type t ON t.oid = atttypid, unnest(ARRAY[
           'STATISTICS ' || nullif(attstattarget, -1),
           'STORAGE ' || CASE nullif(attstorage, typstorage) WHEN 'p' THEN 'PLAIN' WHEN 'e' THEN 'EXTERNAL'
                                                             WHEN 'm' THEN 'MAIN' WHEN 'x' THEN 'EXTENDED' END,
           'COMPRESSION ' || CASE attcompression WHEN 'p' THEN 'pglz' WHEN 'l' THEN 'lz4' END,
           (SELECT '(' || string_agg(format('%I = %L', option_name, option_value), ', ') || ')'
              FROM pg_options_to_table(attoptions))]) setting
   WHERE old.is_stored AND attrelid = view AND attnum > 0 AND setting IS NOT NULL ORDER BY attnum, setting;
  -- Late, so that it runs as the view's owner and under the policies.
  RETURN QUERY SELECT 'refresh', ARRAY[format('Rewrites %s, from the rows of today.', view)],
                      format('REFRESH MATERIALIZED VIEW %s;', view)
                WHERE old.is_stored AND old.relispopulated;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_view_steps(regclass) IS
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
                  (SELECT string_agg(idgen_catalog.grantee_name(role), ', ') FROM unnest(polroles) role),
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
  WHEN 'pg_statistic_ext'::regclass THEN
    SELECT format('STATISTICS %s.%I', stxnamespace::regnamespace, stxname), pg_get_statisticsobjdef(id) || ';'
      INTO title, creation FROM pg_statistic_ext WHERE oid = id;
  END CASE;

  RETURN QUERY
  SELECT phase, NULL::text[], statement
    FROM (VALUES ('drop parts', removal), (CASE catalog WHEN 'pg_constraint'::regclass THEN 'foreign keys' ELSE 'parts' END, creation),
                 ('settings', setting)) s (phase, statement)
   WHERE statement IS NOT NULL
  UNION ALL
  SELECT 'settings', NULL, format('COMMENT ON %s IS %L;', title, description)
    FROM pg_description WHERE (classoid, objoid) = (catalog, id);
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_part_steps(regclass, oid, regclass) IS
  'the steps that drop a foreign key, trigger, rule, policy, default, index or statistics object and make it again';
-- What indexes and statistics objects lose when they are made again, be it by ALTER COLUMN TYPE or with a view.
CREATE FUNCTION idgen_catalog.adopt_setting_steps(plan idgen_catalog.adopt_plan)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  WITH host (oid) AS (
    SELECT tbl FROM unnest(plan.columns) WHERE changes_type UNION SELECT host FROM unnest(plan.dependents) WHERE depth > 0
  ), index AS (
    SELECT indexrelid::regclass AS id, indrelid::regclass AS tbl, indisclustered, indisreplident, i.relname, i.relispartition,
           i.reloptions, i.reltablespace, i.relkind, t.relkind = 'm' AS is_views
      FROM host JOIN pg_class t USING (oid) JOIN pg_index ON indrelid = t.oid JOIN pg_class i ON i.oid = indexrelid
  ), setting (id, statement) AS (
    SELECT id, format('ALTER INDEX %s ALTER %s SET STATISTICS %s;', id, attnum, attstattarget)
      FROM index JOIN pg_attribute ON attrelid = id WHERE attstattarget >= 0
    UNION ALL
    SELECT id, statement FROM index, unnest(ARRAY[
             CASE WHEN indisclustered THEN format('ALTER TABLE %s CLUSTER ON %I;', tbl, relname) END,
             CASE WHEN indisreplident THEN format('ALTER TABLE %s REPLICA IDENTITY USING INDEX %I;', tbl, relname) END]) statement
     WHERE (is_views OR relispartition) AND statement IS NOT NULL
    UNION ALL
    -- A partition's index is made from its parent's.
    SELECT id, statement FROM index, LATERAL (
             SELECT format('COMMENT ON INDEX %s IS %L;', id, description) FROM pg_description
              WHERE (objoid, classoid) = (id, 'pg_class'::regclass)
             UNION ALL SELECT format('ALTER INDEX %s SET (%I = %L);', id, option_name, option_value)
                         FROM pg_options_to_table(reloptions) WHERE relkind = 'i'
             UNION ALL SELECT format('ALTER INDEX %s SET TABLESPACE %I;', id, spcname) FROM pg_tablespace WHERE oid = reltablespace
           ) s (statement)
     WHERE relispartition
  ), step (rank, notes, statement) AS (
    SELECT 1, ARRAY[format('Gives index %s its name back.', id)], format(
             E'EXECUTE (SELECT coalesce(min(format(''ALTER INDEX %%s RENAME TO %%I'', relid, %L)), '''')\n'
             '  FROM pg_partition_tree(%L) JOIN pg_index ON indexrelid = relid WHERE indrelid = %L::regclass AND relid::text <> %L);',
             relname, pg_partition_root(id), tbl, id)
      FROM index
     WHERE relispartition
    UNION ALL
    SELECT 2, NULL, statement FROM setting
    UNION ALL
    SELECT 3, NULL, format('ALTER STATISTICS %s.%I %s;', stxnamespace::regnamespace, stxname, change)
      FROM host JOIN pg_statistic_ext ON stxrelid = host.oid,
           unnest(ARRAY['SET STATISTICS ' || nullif(stxstattarget, -1), 'OWNER TO ' || stxowner::regrole]) change
     WHERE change IS NOT NULL AND pg_has_role(stxowner, 'USAGE')
  )
  SELECT 'index settings', notes, statement COLLATE "default" FROM step ORDER BY rank, statement COLLATE "C";
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_setting_steps(idgen_catalog.adopt_plan) IS
  'the steps that give indexes and statistics objects their settings back';
CREATE FUNCTION idgen_catalog.adopt_column_steps(plan idgen_catalog.adopt_plan)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  to_ids boolean := plan.kind = 'high-low';
  -- A pattern for format(), which takes the integer, the schema and the class.
  conversion text := '%2$s.idgen_make(%1$s::bigint / 2176782336, %1$s::bigint %% 2176782336, %3$L::text)';
BEGIN
  RETURN QUERY
  SELECT 'old default',
         CASE attidentity WHEN 'a' THEN '{"An INSERT may then give a value of its own."}'::text[] END,
         format('ALTER TABLE %s ALTER %I DROP IDENTITY;', tbl, name)
    FROM unnest(plan.columns) JOIN pg_attribute ON (attrelid, attnum) = (tbl, num)
   WHERE is_key AND is_identity AND plan.kind <> 'bigint';
  RETURN QUERY
  SELECT 'old default', NULL::text[],
         format('ALTER TABLE %s%s ALTER %I DROP DEFAULT;',
                CASE WHEN NOT is_key THEN 'ONLY ' END, tbl, name)
    FROM unnest(plan.columns)
   WHERE to_ids AND CASE WHEN is_key THEN NOT is_inherited ELSE old_default IS NOT NULL END;

  -- One statement for a table's columns rewrites it once, and keeps a CHECK between them valid.
  RETURN QUERY
  SELECT 'type',
         ARRAY[format('Rewrites %s%s.', c.tbl, CASE WHEN t.relhassubclass THEN ' and the tables under it' END)],
         format('ALTER TABLE %s %s;', c.tbl, string_agg(
           format('ALTER %I TYPE %s', c.name, plan.new_type) || CASE WHEN to_ids
             THEN E'\n  USING ' || format(conversion, quote_ident(c.name), plan.home, plan.class)
             ELSE '' END, E',\n  ' ORDER BY c.num))
    FROM unnest(plan.columns) c JOIN pg_class t ON t.oid = c.tbl
   WHERE c.changes_type AND NOT c.is_inherited GROUP BY c.tbl, t.relhassubclass ORDER BY c.tbl::text;
  -- A change of type throws the column's statistics away.
  RETURN QUERY
  SELECT DISTINCT 'analyze', NULL::text[], format('ANALYZE %s;', tbl)
    FROM unnest(plan.columns) JOIN pg_class t ON t.oid = tbl WHERE changes_type AND NOT relispartition ORDER BY 3;

  IF plan.kind = 'bigint' THEN
    -- The default would keep a cast to the old type, or go with the domain that it came from.
    RETURN QUERY
    SELECT 'default', NULL::text[], format('ALTER TABLE ONLY %s ALTER %I SET DEFAULT %s;', tbl, name, uncast)
      FROM unnest(plan.columns), regexp_replace(old_default, '^\((.*)\)::(?:smallint|integer)$', '\1') uncast
     WHERE is_key AND (uncast <> old_default OR changes_type AND domains <> '{}' AND old_default IS NOT NULL);
    RETURN;
  END IF;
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
-- Applications lock in any order, so no order of ours avoids every deadlock. The code waits for one lock
-- while it holds none. For each other it waits only so long that no deadlock is reported to anybody,
-- and then lets go of all and begins with that one. It is printed, so it calls nothing of idgen's.
CREATE FUNCTION idgen_catalog.locking_code(statements text[]) RETURNS text
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN format($code$DECLARE
  locks constant pg_catalog.text[] := ARRAY[
    %s];
  patience constant pg_catalog.text := current_setting('lock_timeout');
  deadline constant timestamp with time zone := clock_timestamp() + nullif(patience, '0')::interval;
  grace constant interval := current_setting('deadlock_timeout');
  busy integer := 1;
BEGIN
  FOR attempt IN 1 .. 100 LOOP
    BEGIN
      EXECUTE locks[busy];
      PERFORM set_config('lock_timeout', greatest(1, floor(500 * extract(epoch FROM least(
                grace / CASE attempt %% 5 WHEN 0 THEN 1 ELSE 20 END, min(waitstart) + grace - clock_timestamp()))))::text, true)
         FROM pg_locks WHERE waitstart > clock_timestamp() - grace;
      FOR n IN 1 .. cardinality(locks) LOOP
        busy := n;
        EXECUTE locks[n];
      END LOOP;
      EXIT;
    EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
      IF attempt = 100 OR clock_timestamp() >= deadline THEN
        RAISE lock_not_available USING MESSAGE = 'could not obtain all locks at once',
          DETAIL = format('The last to fail was %%s.', locks[busy]),
          HINT = 'Nothing has changed. Run this again while the application pauses.';
      END IF;
    END;
  END LOOP;
  PERFORM set_config('lock_timeout', patience, true);
END;$code$, (SELECT string_agg(quote_literal(statement), E',\n    ') FROM unnest(statements) statement));
END $$;
COMMENT ON FUNCTION idgen_catalog.locking_code(text[]) IS 'a PL/pgSQL block that takes the locks of these statements';

CREATE FUNCTION idgen_catalog.adopt_locks(plan idgen_catalog.adopt_plan) RETURNS text[]
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN ARRAY(
    WITH wanted (oid) AS (
      SELECT tbl FROM unnest(plan.columns) WHERE is_key OR changes_type
      UNION SELECT host FROM unnest(plan.dependents)
      UNION SELECT confrelid FROM unnest(plan.dependents) JOIN pg_constraint k ON (catalog, id) = (k.tableoid, k.oid)
             WHERE has_table_privilege(nullif(confrelid, 0), 'UPDATE, DELETE, TRUNCATE')
      UNION SELECT idgen_catalog.adopt_altered_sequences(plan)
    )
    -- LOCK takes no sequence or materialized view, and with a view it would take all that the view reads.
    SELECT CASE WHEN relkind = 'S' THEN format('ALTER SEQUENCE %s %s', c.oid::regclass, CASE WHEN seqcycle THEN 'CYCLE' ELSE 'NO CYCLE' END)
                WHEN relkind IN ('v', 'm') THEN format('ALTER TABLE %s OWNER TO %s', c.oid::regclass, relowner::regrole)
                ELSE format('LOCK TABLE %s', c.oid::regclass) END
      FROM wanted JOIN pg_class c USING (oid) LEFT JOIN pg_sequence ON seqrelid = c.oid WHERE relkind <> 'f'
     ORDER BY strpos('vmrpS', relkind::text), c.oid::regclass::text COLLATE "C");
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_locks(idgen_catalog.adopt_plan) IS 'statements that only lock what an adoption changes';
CREATE FUNCTION idgen_catalog.adopt_open_path(plan idgen_catalog.adopt_plan) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN format('PERFORM set_config(''search_path'', rtrim(%L || callers_path, '', ''), true);',
                'pg_catalog, ' || CASE plan.kind WHEN 'high-low' THEN plan.home || ', ' ELSE '' END);
COMMENT ON FUNCTION idgen_catalog.adopt_open_path(idgen_catalog.adopt_plan) IS
  'the step that puts the caller''s schemas on the path, after the server''s';

CREATE FUNCTION idgen_catalog.adopt_frame_steps(plan idgen_catalog.adopt_plan)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY VALUES
    -- An older snapshot would miss the rows that were written while the lock was awaited.
    ('lock', NULL::text[], $code$#variable_conflict use_column
DECLARE
  callers_path constant pg_catalog.text := pg_catalog.current_setting('search_path');
  callers_role constant pg_catalog.text := pg_catalog.current_setting('role');
BEGIN
SET LOCAL search_path = pg_catalog, pg_temp;
IF current_setting('transaction_isolation') NOT LIKE 'read %' THEN
  RAISE invalid_transaction_state USING MESSAGE = 'adopting needs isolation level READ COMMITTED',
    HINT = 'Run this after BEGIN ISOLATION LEVEL READ COMMITTED.';
END IF;$code$),
    ('lock', '{"Locks out readers and writers until the commit, and gives way to any that it would deadlock with."}',
     idgen_catalog.locking_code(idgen_catalog.adopt_locks(plan))),
    ('end', NULL, E'PERFORM set_config(''search_path'', callers_path, true);\nEND');
  -- The text of views and policies must meet no names but its own. Users' functions may need the path that they always had.
  RETURN QUERY
  SELECT phase, NULL::text[], CASE WHEN runs_users_code THEN idgen_catalog.adopt_open_path(plan)
           ELSE format('SET LOCAL search_path = pg_catalog, %spg_temp;', CASE plan.kind WHEN 'high-low' THEN plan.home || ', ' END) END
    FROM (VALUES ('type', true), ('default', false), ('foreign keys', true), ('settings', false), ('analyze', true)) p (phase, runs_users_code)
   WHERE EXISTS (SELECT FROM unnest(plan.columns) WHERE changes_type);

  -- The highest value and the foreign keys must see every row.
  RETURN QUERY
  SELECT phase, NULL::text[], format('ALTER TABLE %s %s ROW LEVEL SECURITY;', c.oid::regclass, verb)
    FROM pg_class c, (VALUES ('lock', 'NO FORCE'), ('settings', 'FORCE')) s (phase, verb)
   WHERE relforcerowsecurity
     AND c.oid IN (SELECT tbl FROM unnest(plan.columns) WHERE is_key AND NOT is_inherited OR changes_type
                   UNION SELECT host FROM unnest(plan.dependents) WHERE catalog = 'pg_constraint'::regclass)
   ORDER BY 3;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_frame_steps(idgen_catalog.adopt_plan) IS
  'the steps that open the block and set the scene, and those that put it back';
CREATE FUNCTION idgen_catalog.adopt_make_plan(
    home regnamespace, tbl regclass, kind text, class text, layout text, col name, seq regclass)
  RETURNS idgen_catalog.adopt_plan
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  plan idgen_catalog.adopt_plan;
  key idgen_catalog.adopt_column;
BEGIN
  PERFORM idgen_catalog.adopt_check_call(home, tbl, kind, class, layout);
  plan.home := home;
  plan.kind := kind;
  plan.class := class;
  plan.layout := layout;
  plan.new_type := CASE WHEN kind = 'high-low' THEN home || '.idgen' WHEN kind <> 'counter' THEN 'bigint' END;
  plan.tbl := tbl;
  plan.col := idgen_catalog.adopt_key(tbl, col);
  plan.columns := ARRAY(SELECT idgen_catalog.adopt_columns(tbl, plan.col, kind));
  plan.dependents := ARRAY(SELECT idgen_catalog.adopt_dependents(plan.columns));

  SELECT * INTO key FROM unnest(plan.columns) WHERE is_key AND NOT is_inherited;
  plan.seq := idgen_catalog.adopt_key_sequence(key, seq, kind);
  plan.is_drawn_outside := plan.seq IS NOT NULL AND (key.seq IS NULL OR plan.seq IS NOT DISTINCT FROM seq);
  plan.counter := coalesce(plan.seq::text, (
    SELECT format('%s.%I', relnamespace::regnamespace, idgen_catalog.adopt_sequence_name(tbl, plan.col)) FROM pg_class WHERE oid = tbl));
  RETURN plan;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_make_plan(regnamespace, regclass, text, text, text, name, regclass) IS
  'what an adoption touches';

CREATE FUNCTION idgen_catalog.adopt_comment(notes text[]) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN (SELECT coalesce(string_agg('-- ' || translate(note, E'\n\r', '  ') || E'\n', ''), '') FROM unnest(notes) note
           WHERE note IS NOT NULL);
COMMENT ON FUNCTION idgen_catalog.adopt_comment(text[]) IS 'these notes as lines of comment';

CREATE FUNCTION idgen_catalog.dollar_quoted(code text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp AS $body$
DECLARE
  tag text := '$$';
BEGIN
  WHILE strpos(code || '$', tag) > 0 LOOP
    tag := '$_' || substr(tag, 2);
  END LOOP;
  RETURN tag || code || tag;
END $body$;
COMMENT ON FUNCTION idgen_catalog.dollar_quoted(text) IS 'code as a literal that is easy to read';

-- Runs of plain SQL are executed as a string. PL/pgSQL would keep a plan for each statement, and the server
-- would go through all those at every change of the catalogs.
CREATE FUNCTION idgen_catalog.adopt_body(plan idgen_catalog.adopt_plan) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (
    WITH placed AS (
      SELECT idgen_catalog.adopt_comment(step.notes) || step.statement AS code,
             step.statement ~ '^(ALTER|ANALYZE|COMMENT|CREATE|DROP|GRANT|REFRESH|REVOKE) ' AS is_plain, row_number() OVER (
               ORDER BY array_position(ARRAY['lock', 'sequence', 'position', 'drop parts', 'drop views', 'old default', 'type', 'default', 'views',
                                             'parts', 'foreign keys', 'settings', 'index settings', 'analyze', 'refresh', 'end'], step.phase),
                        step.rank, step.object COLLATE "C", step.n) AS place
        FROM (
          SELECT s.phase, s.notes, s.statement, -1000, '', s.ordinality FROM idgen_catalog.adopt_frame_steps(plan) WITH ORDINALITY s
          UNION ALL
          SELECT 'sequence', NULL, statement, 1, statement, 1 FROM idgen_catalog.adopt_widenings(plan)
          UNION ALL
          SELECT 'position', '{"New ids must not meet the old ones."}', code, 1, '', 1 FROM idgen_catalog.adopt_position(plan, true) code
          UNION ALL
          SELECT s.phase, s.notes, s.statement, 1, '', s.ordinality FROM idgen_catalog.adopt_column_steps(plan) WITH ORDINALITY s
          UNION ALL
          SELECT s.phase, s.notes, s.statement, 2, '', s.ordinality FROM idgen_catalog.adopt_counter_steps(plan) WITH ORDINALITY s
           WHERE plan.kind = 'counter'
          UNION ALL
          SELECT s.phase, s.notes, s.statement, 3, '', s.ordinality FROM idgen_catalog.adopt_setting_steps(plan) WITH ORDINALITY s
          UNION ALL
          SELECT s.phase, s.notes, s.statement, 4, '', s.ordinality FROM idgen_catalog.adopt_routine_steps(plan) WITH ORDINALITY s
          UNION ALL
          SELECT s.phase, s.notes, s.statement, CASE s.phase WHEN 'drop views' THEN -d.depth ELSE d.depth END, d.host::text, s.ordinality
            FROM unnest(plan.dependents) d, idgen_catalog.adopt_view_steps(d.host) WITH ORDINALITY s WHERE d.depth IS NOT NULL
          UNION ALL
          SELECT s.phase, s.notes, s.statement, 0, s.statement, 1
            FROM unnest(plan.dependents) d, idgen_catalog.adopt_part_steps(d.catalog, d.id, d.host) s WHERE d.depth IS NULL
        ) step (phase, notes, statement, rank, object, n) WHERE step.statement IS NOT NULL
    ), run AS (
      SELECT min(place) AS place, is_plain, string_agg(code, E'\n' ORDER BY place) AS code
        FROM (SELECT *, place - row_number() OVER (PARTITION BY is_plain ORDER BY place) AS number FROM placed) p GROUP BY is_plain, number
    )
    SELECT string_agg(CASE WHEN is_plain THEN format('EXECUTE %s;', idgen_catalog.dollar_quoted(E'\n' || code || E'\n')) ELSE code END, E'\n' ORDER BY place)
      FROM run);
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_body(idgen_catalog.adopt_plan) IS 'an adoption''s steps in order, as a PL/pgSQL block';

-- It is one statement, so it does all or nothing, with any client.
CREATE FUNCTION idgen_catalog.adopt_statement(plan idgen_catalog.adopt_plan) RETURNS text
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  suspicion record;
  notes text[];
BEGIN
  PERFORM idgen_catalog.adopt_check_rights(plan);
  PERFORM idgen_catalog.adopt_check_objects(plan);
  PERFORM idgen_catalog.adopt_check_types(plan);
  PERFORM idgen_catalog.adopt_check_triggers(plan);
  PERFORM idgen_catalog.adopt_check_last_values(plan);
  PERFORM idgen_catalog.adopt_check_room(plan);
  PERFORM idgen_catalog.adopt_check_values(plan);

  FOR suspicion IN SELECT * FROM idgen_catalog.adopt_suspicions(plan) LOOP
    RAISE WARNING USING MESSAGE = suspicion.problem, HINT = suspicion.hint;
    notes := array_append(notes, format('Warning: %s.', suspicion.problem));
  END LOOP;
  notes := notes || ARRAY[
    format('Moves %s.%I to kind %s.', plan.tbl, plan.col, plan.kind),
    CASE WHEN idgen_catalog.adopt_keeps_lastval(plan) THEN 'currval() will not see the new ids. Use RETURNING or lastval().'
         WHEN plan.kind <> 'bigint' THEN 'lastval() and currval() will not see the new ids, and may return another table''s. Use RETURNING.' END,
    (SELECT CASE WHEN bool_or(changes_type) THEN 'Tables are locked while they are rewritten.' ELSE 'No table is rewritten.' END
       FROM unnest(plan.columns))];

  RETURN format('%sDO %s;', idgen_catalog.adopt_comment(notes), idgen_catalog.dollar_quoted(E'\n' || idgen_catalog.adopt_body(plan) || E'\n'));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_statement(idgen_catalog.adopt_plan) IS
  'refuses an adoption, or warns of what it may break and gives its statement';

-- The settings make the constants in a view's text read back the same in any session.
CREATE FUNCTION @extschema@.idgen_adopt_ddl(
    tbl regclass,
    kind text DEFAULT 'counter',
    class text DEFAULT NULL,
    layout text DEFAULT 'twitter',
    col name DEFAULT NULL,
    seq regclass DEFAULT NULL) RETURNS SETOF text
  LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
  SET DateStyle = 'ISO' SET IntervalStyle = 'postgres' SET extra_float_digits = 3
  SET quote_all_identifiers = off SET standard_conforming_strings = on
BEGIN ATOMIC
  SELECT idgen_catalog.adopt_statement(idgen_catalog.adopt_make_plan(idgen_catalog.home(), tbl, kind, class, layout, col, seq));
END;
COMMENT ON FUNCTION @extschema@.idgen_adopt_ddl(regclass, text, text, text, name, regclass) IS
  'the statements that widen an integer key, or move it to a counter, snowflakes or high-low ids';
-- How far a column's values have come, from `origin` towards `maximum`. For a number with a format they
-- are counts. `limiter` is column, reference, sequence, mask, layout or format.
CREATE TYPE idgen_catalog.room AS (
  tbl regclass, col name, is_integer boolean, generator text, seq regclass, origin numeric, "position" numeric,
  maximum numeric, limiter text, limited_by text, holds numeric);
-- The last value that was given out or skipped, and not the end of a block. NULL rather than a wait.
CREATE FUNCTION idgen_catalog.position_of(seq regclass) RETURNS numeric
  AS 'MODULE_PATHNAME', 'idgen_position_of' LANGUAGE c VOLATILE STRICT;

CREATE FUNCTION idgen_catalog.last_snowflake(layout text) RETURNS bigint
  AS 'MODULE_PATHNAME', 'idgen_last_snowflake' LANGUAGE c IMMUTABLE;
-- How much room each key has left.

-- The highest number, and the most characters, that a column holds. NULL is no limit.
CREATE FUNCTION idgen_catalog.capacity_of(
    type oid, modifier integer, OUT is_integer boolean, OUT highest numeric, OUT longest integer)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  facts record;
BEGIN
  LOOP
    SELECT typbasetype, typtypmod, typlen INTO facts FROM pg_type WHERE oid = type;
    EXIT WHEN coalesce(facts.typbasetype, 0) = 0;
    type := facts.typbasetype;
    modifier := greatest(modifier, facts.typtypmod);
  END LOOP;
  is_integer := type IN ('smallint'::regtype, 'integer'::regtype, 'bigint'::regtype);
  longest := CASE WHEN type IN ('varchar'::regtype, 'bpchar'::regtype) AND modifier >= 4 THEN modifier - 4 END;
  highest := round(CASE WHEN is_integer THEN 2::numeric ^ (8 * facts.typlen - 1)
                        WHEN longest < 19 THEN 10::numeric ^ longest
                        WHEN type = 'numeric'::regtype AND modifier >= 4
                          THEN 10::numeric ^ (((modifier - 4) >> 16) - ((((modifier - 4) & 2047) # 1024) - 1024)) END - 1);
END $$;

-- For each of these columns, the narrowest that references it at any distance.
CREATE FUNCTION idgen_catalog.narrowest_references(tables oid[], numbers smallint[])
  RETURNS TABLE (tbl oid, num smallint, reference text, highest numeric)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET jit = off SET enable_nestloop = off
BEGIN ATOMIC
  WITH RECURSIVE link (tbl, num, next_tbl, next_num, is_reference) AS MATERIALIZED (
    SELECT confrelid, unnest(confkey), conrelid, unnest(conkey), true FROM pg_constraint WHERE contype = 'f' AND conparentid = 0
    UNION ALL
    SELECT inhparent, parent.attnum, inhrelid, child.attnum, false
      FROM pg_inherits JOIN pg_attribute parent ON parent.attrelid = inhparent
      JOIN pg_attribute child ON (child.attrelid, child.attname) = (inhrelid, parent.attname)
     WHERE parent.attnum > 0 AND (inhrelid, child.attnum) IN (SELECT confrelid, unnest(confkey) FROM pg_constraint)
  ), reached (key_tbl, key_num, tbl, num, is_reference) AS (
    SELECT tbl, num, tbl, num, false FROM unnest(tables, numbers) key (tbl, num)
    UNION
    SELECT key_tbl, key_num, next_tbl, next_num, link.is_reference FROM reached JOIN link USING (tbl, num)
  )
  SELECT DISTINCT ON (key_tbl, key_num) key_tbl, key_num, format('%s.%I', tbl::regclass, attname),
         (idgen_catalog.capacity_of(atttypid, atttypmod)).highest
    FROM reached JOIN pg_attribute ON (attrelid, attnum) = (tbl, num) WHERE is_reference ORDER BY 1, 2, 4, 3;
END;

CREATE FUNCTION idgen_catalog.position_as_owner(caller idgen_catalog.caller, seq regclass) RETURNS numeric
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.position_of(seq)
   WHERE idgen_catalog.require_preset(idgen_catalog.role_of(caller), 'monitor', 'function idgen_headroom');
END;

-- NULL if the sequence is locked, or neither the caller nor idgen's owner may read it.
CREATE FUNCTION idgen_catalog.seen_position(seq regclass) RETURNS numeric
  LANGUAGE sql
  RETURN CASE WHEN idgen_catalog.may_select(current_user, seq) THEN idgen_catalog.position_of(seq)
              ELSE idgen_catalog.position_as_owner(idgen_catalog.me(), seq) END;

CREATE FUNCTION idgen_catalog.fullest_count(stem text, per_count integer, wanted bigint) RETURNS bigint
  LANGUAGE sql STABLE
  RETURN (SELECT coalesce(max(last), 0) FROM @extschema@.idgen_gapless_series
           WHERE idgen_catalog.is_series_of(series, stem, per_count) AND coalesce(period, 0) = wanted);

-- As idgen's owner, since PUBLIC may have lost that function.
CREATE FUNCTION idgen_catalog.snowflake_now(layout text) RETURNS bigint
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN @extschema@.idgen_snowflake_min(clock_timestamp(), layout);

-- The highest count whose number fits a column.
CREATE FUNCTION idgen_catalog.largest_count(
    f idgen_catalog.format, day timestamp, ceiling bigint, highest numeric, longest integer) RETURNS bigint
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  fitting bigint := 0;
  tried bigint := ceiling;
  number text COLLATE "C";
BEGIN
  WHILE fitting < ceiling LOOP
    number := idgen_catalog.print_number(f, day, idgen_catalog.reading_node(), tried);
    IF length(number) > longest OR (CASE WHEN number ~ '^[0-9]+$' THEN number::numeric > highest END) THEN
      ceiling := tried - 1;
    ELSE
      fitting := tried;
    END IF;
    tried := ceiling - (ceiling - fitting) / 2;
  END LOOP;
  RETURN fitting;
END $$;

-- `room` comes with the narrowest column as its limit. `call` has the generator's arguments.
CREATE FUNCTION idgen_catalog.room_in_format(room idgen_catalog.room, call jsonb, longest integer)
  RETURNS idgen_catalog.room
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f constant idgen_catalog.format := idgen_catalog.read_row_format(call ->> 'format');
  day constant timestamp := idgen_catalog.today(f, call ->> 'zone');
  period constant bigint := idgen_catalog.period_of(f, day);
  ceiling constant bigint := CASE WHEN room.seq IS NULL THEN idgen_catalog.highest_count(period) ELSE 999999999 END;
BEGIN
  room.position := CASE WHEN room.seq IS NULL
    THEN idgen_catalog.fullest_count(call ->> 'series', (call -> 'per_count')::integer, period)
    ELSE idgen_catalog.seen_position(room.seq) END;
  IF room.seq IS NOT NULL THEN
    room.position := CASE WHEN div(room.position, 1000000000) < period THEN 0 ELSE room.position % 1000000000 END;
  END IF;
  room.maximum := idgen_catalog.largest_count(f, day, ceiling, room.holds, longest);
  IF room.maximum = ceiling THEN
    SELECT 'format', call ->> 'format' INTO room.limiter, room.limited_by;
  END IF;
  RETURN room;
END $$;

CREATE FUNCTION idgen_catalog.room_in_layout(room idgen_catalog.room, layout text) RETURNS idgen_catalog.room
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  last constant bigint := idgen_catalog.last_snowflake(layout);
BEGIN
  IF (room.maximum < last) IS NOT TRUE THEN
    SELECT last, 'layout', layout INTO room.maximum, room.limiter, room.limited_by;
  END IF;
  room.position := last;
  BEGIN
    room.position := idgen_catalog.snowflake_now(layout);
  EXCEPTION WHEN datetime_field_overflow THEN
  END;
  RETURN room;
END $$;

-- A sequence that has gone on beyond zero from where it started has left the values on that side behind.
CREATE FUNCTION idgen_catalog.room_in_sequence(room idgen_catalog.room) RETURNS idgen_catalog.room
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options constant pg_sequence := (SELECT s FROM pg_sequence s WHERE seqrelid = room.seq);
  direction constant integer := sign(options.seqincrement);
  own_end numeric := CASE direction WHEN 1 THEN options.seqmax ELSE options.seqmin END;
BEGIN
  room.position := idgen_catalog.seen_position(room.seq);
  room.origin := CASE direction WHEN 1 THEN options.seqmin ELSE options.seqmax END::numeric - direction;
  IF direction < 0 THEN
    room.maximum := -room.maximum - 1;
    room.origin := CASE WHEN room.position <= 0 THEN least(room.origin, 0) ELSE room.origin END;
  ELSIF room.position < 0 AND options.seqstart > 0 THEN
    own_end := 0;
  ELSIF options.seqstart >= 0 THEN
    room.origin := greatest(room.origin, 0);
  END IF;
  room.origin := greatest(room.origin, -room.holds - 2);
  IF (room.maximum * direction <= own_end * direction) IS NOT TRUE THEN
    SELECT own_end, 'sequence', room.seq::text INTO room.maximum, room.limiter, room.limited_by;
  END IF;
  RETURN room;
END $$;

CREATE FUNCTION idgen_catalog.room_in_mask(room idgen_catalog.room, expression text) RETURNS idgen_catalog.room
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  digits constant text := idgen_catalog.call_in(expression, 'idgen_mask_bigint', '{id,key,digits}') ->> 'digits';
  code constant jsonb := idgen_catalog.call_in(expression, 'idgen_mask_code', '{id,key,length}');
  highest constant numeric := round(CASE WHEN digits ~ '^[0-9]{1,2}$' THEN 10::numeric ^ digits::integer
    WHEN code ->> 'length' ~ '^[0-9]{1,2}$' THEN 32::numeric ^ (code ->> 'length')::integer END - 1);
BEGIN
  IF code IS NOT NULL THEN
    room.maximum := NULL;
  END IF;
  IF highest < coalesce(room.maximum, 'infinity') THEN
    room.maximum := highest;
    room.limiter := 'mask';
    room.limited_by := CASE WHEN code IS NULL THEN 'idgen_mask_bigint' ELSE 'idgen_mask_code' END;
  END IF;
  RETURN room;
END $$;

-- Of any type. A default whose arguments are no constants, or are wrong, has no room to tell.
CREATE FUNCTION idgen_catalog.rooms(only_integers boolean) RETURNS SETOF idgen_catalog.room
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off SET enable_nestloop = on AS $$
DECLARE
  key record;
  room idgen_catalog.room;
BEGIN
  FOR key IN
    WITH filled AS MATERIALIZED (
      SELECT *, idgen_catalog.generator_call(expression, generator) AS call FROM idgen_catalog.filled_columns()
      UNION ALL
      SELECT setup.tbl, number, col, 'idgen_gapless', NULL, NULL, true, jsonb_build_object(
               'series', s.series, 'format', format, 'zone', zone, 'per_count', cardinality(per))
        FROM idgen_catalog.readable_numbering s, idgen_catalog.setup_of(s.tbl, s.series) setup
       WHERE NOT is_inherited AND format IS NOT NULL AND (idgen_catalog.table_named(s.tbl)).relpersistence <> 't'
    )
    SELECT filled.*, own.*, r.reference, r.highest AS reference_holds
      FROM filled LEFT JOIN idgen_catalog.narrowest_references(
             ARRAY(SELECT tbl FROM filled), ARRAY(SELECT num FROM filled)) r ON (r.tbl, r.num) = (filled.tbl, filled.num)
     CROSS JOIN LATERAL (SELECT capacity.* FROM pg_attribute, idgen_catalog.capacity_of(atttypid, atttypmod) capacity
                          WHERE (attrelid, attnum) = (filled.tbl, filled.num) OFFSET 0) own
     WHERE own.is_integer OR NOT only_integers ORDER BY filled.tbl::text COLLATE "C", filled.num
  LOOP
    room := ROW(key.tbl, key.col, key.is_integer, key.generator, key.seq, 0, NULL, NULL, 'column',
                format('%s.%I', key.tbl, key.col), CASE WHEN key.is_plain THEN least(key.highest, key.reference_holds) END);
    room.maximum := room.holds;
    IF key.reference_holds < key.highest THEN
      room.limiter := 'reference';
      room.limited_by := key.reference;
    END IF;
    IF key.is_plain AND key.expression LIKE '%idgen_mask%' THEN
      room := idgen_catalog.room_in_mask(room, key.expression);
    END IF;
    BEGIN
      room := CASE key.generator
        WHEN 'idgen_snowflake' THEN idgen_catalog.room_in_layout(room, key.call ->> 'layout')
        WHEN 'idgen_gapless' THEN idgen_catalog.room_in_format(room, '{"per_count": 0}' || key.call, key.longest)
        WHEN 'idgen_serial' THEN CASE WHEN key.seq IS NOT NULL
          THEN idgen_catalog.room_in_format(room, key.call, CASE WHEN key.is_plain THEN key.longest END) END
        ELSE CASE WHEN key.seq IS NOT NULL THEN idgen_catalog.room_in_sequence(room) END END;
    EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
      CONTINUE;
    END;
    CONTINUE WHEN room.maximum IS NULL;
    -- A serial that the application draws, and not a counter far beyond its column.
    CONTINUE WHEN key.expression IS NULL AND room.position > room.maximum AND idgen_catalog.has_period(room.position);
    RETURN NEXT room;
  END LOOP;
END $$;

CREATE FUNCTION idgen_catalog.used_of(room idgen_catalog.room, maximum numeric) RETURNS float8
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN room.position IS NULL THEN NULL WHEN maximum = room.origin THEN 1
              ELSE least(greatest((room.position - room.origin) / (maximum - room.origin), 0), 1) END;

CREATE FUNCTION @extschema@.idgen_headroom()
  RETURNS TABLE (tbl regclass, col name, "position" numeric, maximum numeric, used_fraction float8, limited_by text)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_monitor('function idgen_headroom');
  SELECT tbl, col, "position", maximum, idgen_catalog.used_of(room, maximum), limited_by FROM idgen_catalog.rooms(true) room;
END;
COMMENT ON FUNCTION @extschema@.idgen_headroom() IS
  'how much is used of each integer column that a sequence or a generator fills';
-- What idgen_check says of keys that run out. A layout that does is a finding about the generator.

CREATE FUNCTION idgen_catalog.widening_statement(tbl regclass, col name) RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
  RETURN format('DO %s;', idgen_catalog.dollar_quoted(format(
    ' BEGIN EXECUTE (SELECT %s.idgen_adopt_ddl(%L::pg_catalog.regclass, ''bigint''::pg_catalog.text, col => %L::pg_catalog.name)); END ',
    idgen_catalog.home(), tbl, col)));

CREATE FUNCTION idgen_catalog.room_making(room idgen_catalog.room) RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
  RETURN (
    SELECT CASE
      WHEN room.limiter IN ('mask', 'format') OR abs(room.maximum) >= 9223372036854775807
        THEN '-- Give new rows ids of another generator.'
      WHEN widens AND room.limiter = 'column' AND EXISTS (
             SELECT FROM pg_partitioned_table JOIN pg_attribute ON attrelid = partrelid AND attnum = ANY (partattrs)
              WHERE (partrelid, attname) = (room.tbl, room.col))
        THEN '-- A partition key cannot change its type. Copy the rows to a table in which it is a bigint.'
      ELSE concat_ws(' ',
        CASE WHEN widens THEN idgen_catalog.widening_statement(room.tbl, room.col) END,
        CASE WHEN is_chosen THEN format('ALTER SEQUENCE %s AS bigint NO %s;', room.seq,
                                        CASE WHEN seqincrement > 0 THEN 'MAXVALUE' ELSE 'MINVALUE' END) END,
        '-- ' || concat_ws(', and ', CASE WHEN widens THEN 'locks and rewrites the tables' END,
                           CASE WHEN is_chosen THEN 'takes values that may be another node''s' END)) END
      FROM (SELECT) one LEFT JOIN pg_sequence ON seqrelid = room.seq LEFT JOIN pg_type t ON t.oid = seqtypid,
           -- A bound that somebody chose, unlike that of the sequence's type.
           LATERAL (SELECT room.limiter = 'sequence' AND room.maximum IN (seqmin, seqmax)
                           AND abs(room.maximum) < 2::numeric ^ (8 * typlen - 1) - 1) bound (is_chosen),
           LATERAL (SELECT NOT is_chosen OR idgen_catalog.used_of(room, room.holds * sign(seqincrement)::integer) > 0.8
                                            AND room.holds < 9223372036854775807) need (widens));

CREATE FUNCTION idgen_catalog.check_headroom()
  RETURNS TABLE (severity text, object text, problem text, fix text, tbl oid, col name)
  LANGUAGE sql SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
SELECT * FROM (
  SELECT CASE WHEN used < 1 AND NOT EXISTS (SELECT FROM pg_sequence WHERE seqrelid = seq AND abs(maximum - "position") < abs(seqincrement::numeric))
              THEN 'warning' ELSE 'error' END, format('%s.%I', tbl, col),
         format('the key is %s%% used: at %s of %s', floor(used * 100), "position", maximum) || CASE limiter
           WHEN 'column' THEN '' WHEN 'reference' THEN format(', since column %s is too narrow', limited_by)
           ELSE format(', the limit of %s %s', limiter, limited_by) END,
         idgen_catalog.room_making(room), tbl::oid, col
    FROM idgen_catalog.rooms(true) room, idgen_catalog.used_of(room, maximum) used
   WHERE used > 0.8 AND limiter <> 'layout'
     AND NOT EXISTS (SELECT FROM pg_sequence WHERE seqrelid = seq AND seqcycle AND maximum IN (seqmin, seqmax))
) findings;
END;
SELECT pg_extension_config_dump('idgen_catalog.serial_skip', '');
-- A burst may have borrowed two seconds. A clock that was further ahead has moved only as ids were drawn.
-- The rows count as a restore's do.
CREATE FUNCTION idgen_catalog.skip_snowflakes(margin bigint) RETURNS void
  LANGUAGE sql
BEGIN ATOMIC
  INSERT INTO idgen_catalog.clock (reserved_until)
  SELECT 2000 + CASE WHEN mark > now + 5000 THEN mark ELSE now END
    FROM (SELECT max(reserved_until) FROM idgen_catalog.clock) stored (mark), idgen_catalog.unix_ms(clock_timestamp()) now;
  INSERT INTO idgen_catalog.layout_clock
  SELECT 2000 + CASE WHEN max(reserved_until) > now + 5000 THEN max(reserved_until) + (least(margin, 1e12::bigint) >> counter_bits) * tick
                     ELSE now END, epoch, tick, time_bits, node_bits, counter_bits, node_lowest, false
    FROM idgen_catalog.layout_clock, idgen_catalog.unix_ms(clock_timestamp()) now GROUP BY 2, 3, 4, 5, 6, 7, now;
END;
-- idgen_skip_ahead. It plans in full, and then moves. A sequence is moved with the caller's rights, or
-- else with those of idgen's owner.

-- The first four digits of a serial's period are its year.
CREATE FUNCTION idgen_catalog.has_period(value numeric) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN value >= 1e12 AND left(value::text, 4)::integer BETWEEN 1970 AND date_part('year', now()) + 1;

CREATE FUNCTION idgen_catalog.is_dated(format text) RETURNS boolean
  LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN idgen_catalog.has_date(idgen_catalog.read_format(format));
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
  RETURN false;
END $$;

-- The digits that a default which reshapes a sequence's values has room for: lpad cuts, and to_char prints #.
-- 0 if it cannot be told and the column is narrow, and NULL for no limit.
CREATE FUNCTION idgen_catalog.digits_in(expression text, type oid, modifier integer) RETURNS integer
  LANGUAGE sql STABLE
  RETURN (SELECT coalesce(
            substring(expression FROM $r$\m(?:lpad|"right")\([^,]*\m(?:nextval|idgen_incr)\([^,]*, ([0-9]{1,4})[,)]$r$)::integer,
            length(regexp_replace(substring(expression FROM $r$\mto_char\([^,]*\m(?:nextval|idgen_incr)\([^,]*, '([^']*)$r$), '"[^"]*"|[^09]', '', 'g')),
            CASE WHEN longest IS NOT NULL OR highest < 9223372036854775807 THEN 0 END)
            FROM idgen_catalog.capacity_of(type, modifier));

CREATE FUNCTION idgen_catalog.may_read_and_set(role name, seq regclass) RETURNS boolean
  LANGUAGE sql STABLE RETURN idgen_catalog.may_select(role, seq) AND has_sequence_privilege(role, seq, 'UPDATE');

-- With the caller's rights, or those of the role that skip_as_owner runs as.
CREATE FUNCTION idgen_catalog.may_move(seq regclass) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN idgen_catalog.may_read_and_set(current_user, seq)
      OR idgen_catalog.may_read_and_set((SELECT pg_get_userbyid(relowner) FROM pg_class WHERE oid = 'idgen_catalog.rights'::regclass), seq);

-- Each sequence of the user's, with where it is to go, or why it cannot.
CREATE FUNCTION idgen_catalog.skip_plan(margin bigint, leave regclass[])
  RETURNS TABLE (seq regclass, is_ascending boolean, old numeric, new numeric, is_serial boolean, may_be_serial boolean,
                 is_cached boolean, obstacle text, code text)
  LANGUAGE sql SET search_path = pg_catalog, pg_temp SET jit = off
BEGIN ATOMIC
SELECT * FROM (
  WITH users AS (
    SELECT seq, bool_or(generator = 'idgen_serial') AS is_serial, min(maximum - "position") AS room,
           (array_agg(limited_by ORDER BY maximum - "position"))[1] AS limited_by
      FROM idgen_catalog.rooms(false) GROUP BY seq
  ), filled AS MATERIALIZED (
    SELECT * FROM idgen_catalog.filled_columns()
  ), shapers AS MATERIALIZED (
    SELECT seq, format('%s.%I', tbl, col) AS title, idgen_catalog.digits_in(expression, atttypid, atttypmod) AS digits
      FROM filled JOIN pg_attribute ON (attrelid, attnum) = (tbl, num)
     WHERE NOT is_plain AND generator IN ('nextval', 'idgen_incr')
  ), dated_defaults AS (
    SELECT seq FROM filled
     WHERE generator = 'idgen_serial' AND idgen_catalog.is_dated(idgen_catalog.generator_call(expression, generator) ->> 'format')
  ), own AS MATERIALIZED (
    SELECT s.*, nspname, relname, idgen_catalog.seen_position(seqrelid) AS old,
           ceil(margin::numeric / seqincrement) * seqincrement AS distance,
           idgen_catalog.has_default_options(s) AS is_usual
      FROM pg_sequence s JOIN pg_class c ON c.oid = seqrelid JOIN pg_namespace n ON n.oid = relnamespace
     WHERE relpersistence <> 't' AND relnamespace <> 'idgen_catalog'::regnamespace AND seqrelid NOT IN (SELECT unnest(leave))
       AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = (c.tableoid, c.oid, 'e'))
  )
  -- A serial that has no period yet stays, and goes by its note alone.
  SELECT seqrelid::regclass, seqincrement > 0, old,
         CASE WHEN old = 0 AND margin < 999999999 AND seqrelid IN (TABLE dated_defaults) THEN 0 ELSE old + distance END, coalesce(is_serial, false) OR is_dated,
         is_usual AND margin < 999999999 AND (old = 0 OR is_dated OR (nspname, relname) IN (
           SELECT schema, name FROM idgen_catalog.serial_skip WHERE was_unused) OR seqrelid IN (
           SELECT seq FROM idgen_catalog.serial_skip WHERE was_unused)),
         seqcache > 1, obstacle[2], obstacle[1]
    FROM own LEFT JOIN users ON seq = seqrelid
    LEFT JOIN (SELECT seqrelid, min(title) FROM own JOIN shapers ON seq = seqrelid
                WHERE length((old + distance + seqincrement)::text) > CASE digits WHEN 0 THEN length(old::text) ELSE digits END
                GROUP BY 1) outgrown (seqrelid, shaper) USING (seqrelid),
         LATERAL (SELECT is_usual AND idgen_catalog.has_period(old)) dated (is_dated),
         LATERAL (SELECT CASE
           WHEN seqincrement < 0 THEN NULL
           WHEN NOT idgen_catalog.may_move(seqrelid)
             THEN ARRAY['42501', format('neither you nor role %s has SELECT and UPDATE on it', owner::regrole)]
           WHEN old IS NULL OR seqrelid IN (SELECT idgen_catalog.locked_tables('{ShareRowExclusiveLock,AccessExclusiveLock}'))
             THEN '{55P03,"another transaction has locked it"}'
           WHEN seqcycle THEN '{55000,"it cycles"}'
           WHEN old + distance + seqincrement > seqmax THEN ARRAY['2200H', format('it ends at %s', seqmax)]
           WHEN is_dated AND old % 1000000000 + distance >= 999999999 THEN '{2200H,"its period has no more counts"}'
           WHEN room < distance + seqincrement THEN ARRAY['2200H', format('%s has room for only %s more', limited_by, room)]
           WHEN shaper IS NOT NULL THEN ARRAY['2200H', format('the default of %s may have no room for more digits', shaper)]
         END FROM (SELECT relowner FROM pg_class WHERE oid = 'idgen_catalog.rights'::regclass) idgen (owner)) found (obstacle)
   ORDER BY seqrelid::regclass::text COLLATE "C"
) plan;
END;

CREATE FUNCTION idgen_catalog.require_skipper(caller idgen_catalog.caller) RETURNS boolean
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_preset(idgen_catalog.role_of(caller), 'admin', 'function idgen_skip_ahead');
END;

CREATE FUNCTION idgen_catalog.skip_sequence(seq regclass, last bigint) RETURNS bigint
  LANGUAGE sql
  RETURN CASE (SELECT relpersistence FROM pg_class WHERE oid = seq)
           WHEN 'u' THEN setval(seq, last) ELSE idgen_catalog.pass_value(seq, last) END;

CREATE FUNCTION idgen_catalog.skip_as_owner(caller idgen_catalog.caller, seq regclass, last bigint) RETURNS bigint
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN CASE WHEN idgen_catalog.require_skipper(caller) THEN idgen_catalog.skip_sequence(seq, last) END;

CREATE FUNCTION idgen_catalog.move_sequence(seq regclass, last bigint) RETURNS bigint
  LANGUAGE sql
  RETURN CASE WHEN idgen_catalog.may_read_and_set(current_user, seq)
           THEN idgen_catalog.skip_sequence(seq, last) ELSE idgen_catalog.skip_as_owner(idgen_catalog.me(), seq, last) END;

CREATE FUNCTION idgen_catalog.note_skips(
    caller idgen_catalog.caller, sequences oid[], unused oid[], margin bigint) RETURNS void
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.require_skipper(caller);
  -- No period lasts longer.
  DELETE FROM idgen_catalog.serial_skip WHERE at < now() - interval '2 years' AND NOT was_unused;
  INSERT INTO idgen_catalog.serial_skip
  SELECT nspname, relname, clock_timestamp(), margin, c.oid IN (SELECT unnest(unused)), c.oid
    FROM unnest(sequences) seq JOIN pg_class c ON c.oid = seq JOIN pg_namespace n ON n.oid = relnamespace;
  SELECT idgen_catalog.skip_snowflakes(margin);
END;

-- 10,000 sessions are that many restarts and leases, and 0.6% of a node's.
CREATE FUNCTION idgen_catalog.skip_sessions(OUT old bigint, OUT new bigint)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT session, @extschema@.idgen_advance(session + least(
           10000, (idgen_catalog.end_session(@extschema@.idgen_current_node()) - 1 - session) / 2))
    FROM @extschema@.idgen_sessions WHERE state = 'frontier' LIMIT 1;
END;

CREATE FUNCTION idgen_catalog.series_names() RETURNS text[]
  LANGUAGE sql STABLE RETURN ARRAY(SELECT DISTINCT series FROM @extschema@.idgen_gapless_series ORDER BY 1);

CREATE FUNCTION idgen_catalog.list_of(names text[]) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN array_to_string(names[:100], ', ') || CASE WHEN cardinality(names) > 100
           THEN ' and ' || (cardinality(names) - 100)::text || ' more' ELSE '' END;

CREATE FUNCTION idgen_catalog.skip_ahead(margin bigint, leave regclass[])
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  plan record;
  step record;
  series constant text[] := idgen_catalog.series_names();
BEGIN
  PERFORM idgen_catalog.in_range('margin', margin, 1, 9223372036854775807, '22023'),
          idgen_catalog.require_given('leave', leave IS NOT NULL AND NOT EXISTS (SELECT FROM unnest(leave) seq WHERE seq IS NULL));
  FOR step IN SELECT seq FROM unnest(leave) seq WHERE NOT EXISTS (SELECT FROM pg_sequence WHERE seqrelid = seq) LOOP
    RAISE wrong_object_type USING MESSAGE = format('"%s" is not a sequence', step.seq);
  END LOOP;
  SELECT array_agg(seq) FILTER (WHERE is_ascending) AS sequences, array_agg(old) FILTER (WHERE is_ascending) AS olds,
         array_agg(new) FILTER (WHERE is_ascending) AS news, array_agg(is_serial) FILTER (WHERE is_ascending) AS serials,
         array_agg(seq::oid) FILTER (WHERE may_be_serial) AS noted, array_agg(seq::oid) FILTER (WHERE old = 0) AS unused,
         array_agg(seq::text) FILTER (WHERE NOT is_ascending) AS descending,
         array_agg(seq::text) FILTER (WHERE is_ascending AND is_cached) AS cached,
         array_agg(seq) FILTER (WHERE obstacle IS NOT NULL) AS stuck, array_agg(code) FILTER (WHERE obstacle IS NOT NULL) AS codes,
         array_agg(format('sequence %s (%s)', seq, obstacle)) FILTER (WHERE obstacle IS NOT NULL) AS obstacles
    INTO plan FROM idgen_catalog.skip_plan(margin, leave);
  IF plan.stuck IS NOT NULL THEN
    RAISE USING ERRCODE = plan.codes[1], MESSAGE = format('cannot skip ahead in %s', idgen_catalog.list_of(plan.obstacles)),
      DETAIL = 'Nothing has been moved.',
      HINT = format('Mend that, or choose a smaller margin. To move all others, run: SELECT * FROM %s.idgen_skip_ahead(%s::bigint, '
                    '%L::regclass[]);', idgen_catalog.home(), margin, leave || plan.stuck);
  END IF;

  RETURN QUERY SELECT 'high-low', 'idgen_next', old, new, 'skipped sessions, and retired all earlier ones'
                 FROM idgen_catalog.skip_sessions();
  PERFORM idgen_catalog.note_skips(idgen_catalog.me(), plan.noted, plan.unused, margin);
  FOR step IN SELECT * FROM unnest(plan.sequences, plan.olds, plan.news, plan.serials) s (seq, old, new, is_serial) LOOP
    kind := CASE WHEN step.is_serial THEN 'serial' ELSE 'counter' END;
    generator := step.seq;
    old_position := greatest(step.old, -9223372036854775808);
    new_position := CASE WHEN step.new = step.old THEN margin ELSE idgen_catalog.move_sequence(step.seq, step.new::bigint) END;
    cause := format('skipped a margin of %s', margin);
    IF step.is_serial THEN
      old_position := old_position % 1000000000;
      new_position := new_position % 1000000000;
      cause := cause || ', also in the current period if that has yet to begin';
    END IF;
    RETURN NEXT;
  END LOOP;

  IF plan.descending IS NOT NULL THEN
    RAISE WARNING 'not moving descending sequences: %', idgen_catalog.list_of(plan.descending)
      USING HINT = 'Move them with setval, and name them in leave.';
  END IF;
  IF plan.cached IS NOT NULL AND EXISTS (
       SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND usesysid IS NOT NULL) THEN
    RAISE WARNING 'other connections may have cached lower values of sequences: %', idgen_catalog.list_of(plan.cached)
      USING HINT = 'Make those that have drawn from them connect again.';
  END IF;
  IF series <> '{}' THEN
    RAISE WARNING 'not moving gapless series: %', idgen_catalog.list_of(series)
      USING DETAIL = 'A margin would be a hole, so they give the numbers of the lost time again.',
            HINT = 'Enter the lost rows again, or give the last number that was sent to idgen_set_number or idgen_gapless_set.';
  END IF;
END $$;

CREATE FUNCTION @extschema@.idgen_skip_ahead(margin bigint DEFAULT 1000000, leave regclass[] DEFAULT '{}')
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.require_skipper(idgen_catalog.me());
  SELECT * FROM idgen_catalog.skip_ahead(margin, leave);
END;
COMMENT ON FUNCTION @extschema@.idgen_skip_ahead(bigint, regclass[]) IS
  'moves all sequences and generators past what may have been drawn in a lost time';
CREATE FUNCTION @extschema@.idgen_catch_up(tbl regclass DEFAULT NULL)
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  AS 'MODULE_PATHNAME', 'guarded_idgen_catch_up' LANGUAGE c VOLATILE
  SET search_path = pg_catalog, pg_temp SET cursor_tuple_fraction = 1 SET jit = off;

CREATE FUNCTION @extschema@.idgen_catch_up_plan(tbl regclass DEFAULT NULL)
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  AS 'MODULE_PATHNAME', 'guarded_idgen_catch_up_plan' LANGUAGE c VOLATILE
  SET search_path = pg_catalog, pg_temp SET cursor_tuple_fraction = 1 SET jit = off;
COMMENT ON FUNCTION @extschema@.idgen_catch_up(regclass) IS
  'moves generators past this node''s ids in one table or in all, and returns what it moved';
COMMENT ON FUNCTION @extschema@.idgen_catch_up_plan(regclass) IS
  'the rows and warnings that idgen_catch_up would give; moves nothing';
CREATE FUNCTION idgen_catalog.generators()
  RETURNS TABLE (kind text, generator text, "position" bigint, maximum bigint,
                 used_fraction double precision, block_size bigint, refills bigint, waits bigint)
  AS 'MODULE_PATHNAME', 'guarded_idgen_list_generators' LANGUAGE c VOLATILE
  SET search_path = pg_catalog, pg_temp SET jit = off;
COMMENT ON FUNCTION idgen_catalog.generators() IS 'the rows of idgen_status';
CREATE VIEW @extschema@.idgen_status AS SELECT * FROM idgen_catalog.generators();
COMMENT ON VIEW @extschema@.idgen_status IS
  'how far each generator has come that is in use or named in a default';
-- What idgen_check finds in the catalogs, in both editions. The native one runs this as a superuser, so it
-- calls nothing in idgen's own schema, which its owner may swap.

-- `number` is above all that the database has seen, and `highest` the most that its layouts have room for.
CREATE FUNCTION idgen_catalog.numbering_statement(number integer, highest integer) RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
  RETURN CASE WHEN number > highest
    THEN format('-- Call idgen_set_node with an unused number; the highest that all generators here can use is %s', highest)
    ELSE format('SELECT %s.idgen_set_node(%s); -- first make sure that no other database has this number', idgen_catalog.home(), number) END;

CREATE FUNCTION idgen_catalog.check_node(
    copied_from integer, is_numbered boolean, is_citus_worker boolean, has_foreign_shards boolean, numbering text)
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT 'error', quote_ident(current_database()),
         format('the database is a copy of node %s and awaits its node number', copied_from),
         format('%s; keep %s only if this database replaces that node', numbering, copied_from)
   WHERE copied_from IS NOT NULL
  UNION ALL
  SELECT CASE WHEN is_citus_worker THEN 'error' ELSE 'warning' END, quote_ident(current_database()),
         format('the database has %s but no node number', string_agg(reason, ' and ' ORDER BY reason)), numbering
    FROM (SELECT 'subscriptions' FROM pg_subscription s JOIN pg_database d ON d.oid = s.subdbid WHERE datname = current_database()
          UNION SELECT 'foreign shards' WHERE has_foreign_shards
          UNION SELECT 'Citus' FROM pg_extension WHERE extname = 'citus') reasons (reason)
  HAVING count(*) > 0 AND NOT is_numbered AND copied_from IS NULL;
END $$;

-- pg_dump adds a constraint that is NOT VALID after all data.
CREATE FUNCTION idgen_catalog.check_masks()
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT 'warning', owner, format('constraint %I calls a mask, and a restore may load rows before the key', conname),
         format(CASE conrelid WHEN 0 THEN 'ALTER DOMAIN %1$s DROP CONSTRAINT %2$I; ALTER DOMAIN %1$s ADD CONSTRAINT %2$I %3$s NOT VALID;'
                              ELSE 'ALTER TABLE %1$s DROP CONSTRAINT %2$I, ADD CONSTRAINT %2$I %3$s NOT VALID;' END,
                owner, conname, pg_get_constraintdef(c.oid))
    FROM pg_constraint c, LATERAL (SELECT coalesce(nullif(conrelid, 0)::regclass::text, contypid::regtype::text)) named (owner)
   WHERE contype = 'c' AND convalidated AND coninhcount = 0 AND conrelid NOT IN (SELECT idgen_catalog.locked_tables())
     AND c.oid IN (SELECT objid FROM pg_depend JOIN idgen_catalog.member m ON (m.catalog, m.oid) = (refclassid, refobjid)
                    WHERE classid = 'pg_constraint'::regclass AND name ~ '^idgen_(un)?mask');
END $$;

-- A sequence restarts only above all that it has given. No turn could tell which values of a counter that
-- descends are used, so that goes back to nextval.
CREATE FUNCTION idgen_catalog.check_sequences()
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  RETURN QUERY
  SELECT 'error', seq::text,
         format('%s generator "%s" cannot be drawn from with its options', CASE WHEN is_serial THEN 'serial' ELSE 'counter' END, seq),
         CASE WHEN seqincrement < 0 AND NOT is_serial THEN concat(to_nextval, '-- only nextval draws from a sequence that descends')
              WHEN seqincrement < 0 AND seqmax = 9223372036854775807 THEN '-- Use another sequence.'
              ELSE (SELECT string_agg(format('ALTER SEQUENCE %s %s;', seq, change), ' ') FROM unnest(changes) change WHERE change <> '') END
    FROM (SELECT seq, generator = 'idgen_serial',
                 string_agg(format('ALTER TABLE %s ALTER COLUMN %I SET DEFAULT pg_catalog.nextval(%L::regclass); ', tbl, col, seq), '')
                   FILTER (WHERE is_plain AND expression NOT LIKE '%idgen_mask%')
            FROM idgen_catalog.filled_columns() WHERE generator IN ('idgen_incr', 'idgen_serial') GROUP BY 1, 2) named (seq, is_serial, to_nextval)
    JOIN pg_sequence s ON seqrelid = seq JOIN pg_class c ON c.oid = seq,
         LATERAL (SELECT ARRAY[
           CASE relpersistence WHEN 'u' THEN 'SET LOGGED' END, CASE WHEN seqcycle THEN 'NO CYCLE' END,
           CASE WHEN is_serial AND seqcache > 1 AND to_regproc('idgen_catalog.portable_version') IS NOT NULL THEN 'CACHE 1' END,
           CASE WHEN seqincrement < 0 OR is_serial AND NOT idgen_catalog.has_default_options(s)
             THEN 'AS bigint INCREMENT 1 MINVALUE 1 NO MAXVALUE START 1' || CASE
               WHEN seqincrement < 0 THEN ' RESTART ' || greatest(seqmax, 0)::numeric + 1
               WHEN idgen_catalog.seen_position(seq) < 1 THEN ' RESTART 1' ELSE '' END END]) needed (changes)
   WHERE array_remove(changes, NULL) <> '{}' ORDER BY 2;
END $$;
-- This runs as a superuser, like check_setup.
CREATE FUNCTION idgen_catalog.check_schema()
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
WITH RECURSIVE base_type (oid, base, modifier) AS (
  SELECT id::oid, id::oid, -1 FROM idgen_catalog.id_type() id
  UNION ALL
  SELECT t.oid, b.base, greatest(t.typtypmod, b.modifier)
    FROM pg_type t JOIN base_type b ON b.oid = t.typbasetype
), reference AS (
  SELECT c.conrelid AS tbl, k.col, c.confrelid AS key_tbl, k.key_col,
         a.attname, a.atttypid, a.atttypmod, a.attcollation
    FROM pg_constraint c, unnest(c.conkey, c.confkey) k (col, key_col), pg_attribute a
   WHERE c.contype = 'f' AND c.conparentid = 0 AND (a.attrelid, a.attnum) = (c.conrelid, k.col)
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
SELECT 'error', t.tgrelid::regclass::text,
       format('idgen''s trigger %I does not always fire, so a restore or a subscription is unsafe',
              t.tgname),
       format('ALTER TABLE %s ENABLE ALWAYS TRIGGER %I; -- as a superuser', t.tgrelid::regclass, t.tgname)
  FROM pg_trigger t JOIN pg_proc p ON p.oid = t.tgfoid JOIN pg_class c ON c.oid = t.tgrelid
 WHERE p.pronamespace = 'idgen_catalog'::regnamespace AND c.relnamespace = p.pronamespace AND t.tgenabled <> 'A'
UNION ALL
SELECT 'error', evtname, 'idgen''s event trigger does not always fire, so a restore is unsafe',
       format('ALTER EVENT TRIGGER %I ENABLE ALWAYS; -- as a superuser', evtname)
  FROM pg_event_trigger WHERE evtname IN ('idgen_keep_triggers', 'idgen_convert_setups', 'idgen_follow_grants')
   AND evtenabled <> 'A'
UNION ALL
SELECT 'warning', 'idgen_ops', 'the GiST operator class came from a server without WITHOUT OVERLAPS',
       format('ALTER OPERATOR FAMILY %s.idgen_ops USING gist ADD FUNCTION 12 ("any", "any") '
              'pg_catalog.gist_translate_cmptype_common(integer); -- as a superuser',
              f.opfnamespace::regnamespace)
  FROM pg_opfamily f JOIN pg_am m ON m.oid = f.opfmethod AND m.amname = 'gist'
 WHERE f.opfnamespace = idgen_catalog.home() AND f.opfname = 'idgen_ops'
   AND to_regproc('gist_translate_cmptype_common') IS NOT NULL
   AND NOT EXISTS (SELECT FROM pg_amproc WHERE amprocfamily = f.oid AND amprocnum = 12)
   AND EXISTS (SELECT FROM pg_opclass c JOIN pg_depend ON (refclassid, refobjid) = (c.tableoid, c.oid)
                WHERE opcfamily = f.oid AND classid = 'pg_class'::regclass)
UNION ALL
SELECT * FROM idgen_catalog.check_masks()
UNION ALL
SELECT * FROM idgen_catalog.check_sequences()
UNION ALL
SELECT 'error', name, 'the key is stored with different secrets',
       '-- Copy the right secret from idgen_catalog.key, then drop the key and create it with that.'
  FROM idgen_catalog.key GROUP BY name HAVING count(DISTINCT secret) > 1
$$;
COMMENT ON FUNCTION idgen_catalog.check_schema() IS
  'the findings of idgen_check about tables, constraints, sequences and keys';
-- This runs as a superuser, so it calls nothing in the extension's schema, which its owner may swap.
CREATE FUNCTION idgen_catalog.check_setup(
    copied_from integer, numbered boolean, citus_worker boolean, numbering text)
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
WITH RECURSIVE id_type (oid) AS (
  SELECT idgen_catalog.id_type()::oid
  UNION SELECT t.oid FROM pg_type t JOIN id_type i ON i.oid IN (t.typbasetype, t.typelem)
), shard (parent, oid) AS (
  SELECT partrelid, partrelid FROM pg_partitioned_table JOIN pg_opclass c ON c.oid = partclass[0]
   WHERE opcnamespace = (SELECT idgen_catalog.home()) AND opcname ~ '^idgen_.*modulo_ops$'
  UNION SELECT parent, inhrelid FROM shard JOIN pg_inherits ON inhparent = shard.oid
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
SELECT * FROM idgen_catalog.check_node(copied_from, numbered, citus_worker,
                                       EXISTS (SELECT FROM shard JOIN pg_foreign_table ON ftrelid = shard.oid), numbering)
UNION ALL
SELECT 'warning', quote_ident(srvname),
       'the foreign server lacks extensions ''idgen'', so conditions on ids are not sent to it',
       format('ALTER SERVER %I OPTIONS (%s extensions %L);', srvname,
              CASE WHEN extensions IS NULL THEN 'ADD' ELSE 'SET' END,
              concat_ws(', ', nullif(trim(extensions), ''), 'idgen'))
  FROM server WHERE coalesce(extensions, '') !~* '(^|,)[[:space:]]*"?idgen"?[[:space:]]*(,|$)'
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

CREATE FUNCTION @extschema@.idgen_check()
  RETURNS TABLE (severity text, object text, problem text, fix text)
  AS 'MODULE_PATHNAME', 'guarded_idgen_check' LANGUAGE c VOLATILE
  SET search_path = pg_catalog, pg_temp SET cursor_tuple_fraction = 1 SET jit = off;
COMMENT ON FUNCTION @extschema@.idgen_check() IS 'what is wrong or soon will be, with a fix for each';
-- This edition's part of export_state and import_state.

CREATE FUNCTION idgen_catalog.export_marks() RETURNS jsonb
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number constant integer := (
    SELECT node FROM idgen_catalog.node n, idgen_catalog.stamp() here
     ORDER BY (n.system_id, n.database) = (here.system_id, here.database) DESC, since DESC, n.ctid DESC LIMIT 1);
  clock constant bigint := (SELECT max(reserved_until) FROM idgen_catalog.clock);
BEGIN
  RETURN jsonb_build_object(
    'frontiers', ARRAY(
      SELECT jsonb_build_object('node', node, 'session', max(session))
        FROM (SELECT node, session FROM idgen_catalog.session WHERE state = 'f'
              -- Only the function adds what a promotion skips.
              UNION ALL SELECT coalesce(number, -1), session FROM idgen_catalog.sessions() WHERE state = 'frontier') f
       GROUP BY node),
    'clock', clock,
    'layouts', ARRAY(
      SELECT jsonb_build_object(
               'spec', format('epoch=%s tick=%s time=%s ' || CASE WHEN node_lowest THEN 'counter=%5$s node=%4$s'
                                                                  ELSE 'node=%s counter=%s' END,
                              epoch, tick, time_bits, node_bits, counter_bits),
               'id', (last_tick << (node_bits + counter_bits))
                     | (((1::bigint << counter_bits) - 1) << (node_bits * node_lowest::integer)))
        FROM idgen_catalog.layout_clock,
             least((greatest(reserved_until, clock) - epoch + tick - 1) / tick - 1, ~(-1::bigint << time_bits)) last_tick
       WHERE last_tick >= 0));
END $$;

CREATE FUNCTION idgen_catalog.import_clock(unix_ms bigint) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  INSERT INTO idgen_catalog.clock (reserved_until) VALUES (unix_ms);
END $$;

CREATE FUNCTION idgen_catalog.import_earlier_frontier(node integer, session bigint) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  INSERT INTO idgen_catalog.session (node, session) VALUES (node, session);
END $$;

CREATE FUNCTION idgen_catalog.import_series(series text, period_length text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  INSERT INTO idgen_catalog.gapless_series VALUES (series, period_length);
END $$;

-- Makes the database a copy of that node. No cluster has this stamp.
CREATE FUNCTION idgen_catalog.import_original(node integer) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  INSERT INTO idgen_catalog.node (node, since, system_id, database) VALUES (node, now(), 0, 0);
END $$;
-- All that idgen has stored, in a form that both editions of this version read. idgen-move carries it.
-- Both functions have their caller's rights: to export takes an admin's, and so does to import.
-- Presets are privileges and go with the roles. Leases and parked sessions are skipped.
--
-- The edition's export_marks gives these parts:
--   frontiers  for each node number, the first session that nobody has had; node -1 is standalone
--   clock      Unix milliseconds past every snowflake of the layouts that were never moved ahead
--   layouts    those that were, each with its spec and the last id that node 0 may have drawn

CREATE FUNCTION idgen_catalog.export_state() RETURNS jsonb
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  own integer;
BEGIN
  EXECUTE format('SELECT %s.idgen_current_node()', idgen_catalog.home()) INTO own;
  RETURN idgen_catalog.export_marks() || jsonb_build_object(
    'node', own,
    'copy_of', (SELECT node FROM idgen_catalog.node WHERE own IS NULL ORDER BY since DESC, ctid DESC LIMIT 1),
    'keys', ARRAY(SELECT DISTINCT jsonb_build_object('name', name, 'secret', encode(secret, 'hex'))
                    FROM idgen_catalog.key),
    'registry', ARRAY(SELECT r FROM idgen_catalog.registry r),
    'skips', ARRAY(SELECT to_jsonb(s) || jsonb_build_object(
                            'schema', coalesce(nspname, schema), 'name', coalesce(relname, name), 'seq', 0)
                     FROM idgen_catalog.serial_skip s LEFT JOIN pg_class c ON c.oid = seq
                     LEFT JOIN pg_namespace n ON n.oid = relnamespace),
    'series', ARRAY(SELECT jsonb_build_object('series', series, 'period_length', period_length)
                      FROM idgen_catalog.gapless_series),
    'counts', ARRAY(SELECT jsonb_build_object('series', series, 'period', period, 'last', last,
                                              'dated_at', dated_at, 'skipped', skipped)
                      FROM idgen_catalog.gapless_count));
END $$;
COMMENT ON FUNCTION idgen_catalog.export_state() IS 'the stored state with its keys, for import_state of either edition';

-- For the node number that the database has now.
CREATE FUNCTION idgen_catalog.import_own_frontier(frontiers jsonb, own integer) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  beyond constant bigint := idgen_catalog.end_session(nullif(own, -1));
  frontier constant bigint := (
    SELECT coalesce(max(session), 1) FROM jsonb_to_recordset(frontiers) f (node integer, session bigint) WHERE node = own);
BEGIN
  EXECUTE format('SELECT %s.idgen_advance($1)', idgen_catalog.home()) USING least(frontier, beyond - 1);
  -- No call moves the frontier that far, but a lease takes the last session.
  IF frontier >= beyond THEN
    EXECUTE format('SELECT %s.idgen_lease($1)', idgen_catalog.home()) USING 'import_state'::text;
  END IF;
END $$;

-- Where no function sets a part, it is inserted as by a restore.
CREATE FUNCTION idgen_catalog.import_state(state jsonb) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  home constant regnamespace := idgen_catalog.home();
  own constant integer := state ->> 'node';
  original constant integer := state ->> 'copy_of';
  part record;
BEGIN
  PERFORM idgen_catalog.require_preset(to_regrole(quote_ident(current_user)), 'admin', 'function import_state');
  IF (state ?& '{node,copy_of,frontiers,clock,layouts,keys,registry,skips,series,counts}') IS NOT TRUE THEN
    RAISE invalid_parameter_value USING MESSAGE = 'the state is not one that export_state has given';
  END IF;

  PERFORM idgen_catalog.import_clock((state ->> 'clock')::bigint);
  -- Before the node number, which may not fit in a layout that is no longer used.
  FOR part IN SELECT * FROM jsonb_to_recordset(state -> 'layouts') l (spec text, id bigint) LOOP
    EXECUTE format('SELECT %s.idgen_snowflake_advance($1, $2)', home) USING part.id, part.spec;
  END LOOP;

  PERFORM idgen_catalog.import_own_frontier(state -> 'frontiers', -1);
  PERFORM idgen_catalog.import_earlier_frontier(node, max(session))
     FROM jsonb_to_recordset(state -> 'frontiers') f (node integer, session bigint)
    WHERE node <> -1 AND node IS DISTINCT FROM own GROUP BY node;
  IF own IS NOT NULL THEN
    EXECUTE format('SELECT %s.idgen_set_node($1)', home) USING own;
    PERFORM idgen_catalog.import_own_frontier(state -> 'frontiers', own);
  END IF;

  FOR part IN SELECT name, min(secret) AS secret, count(*) AS secrets
                FROM jsonb_to_recordset(state -> 'keys') k (name text, secret text) GROUP BY name
  LOOP
    IF part.secrets > 1 THEN
      RAISE duplicate_object USING MESSAGE = format('key "%s" has %s secrets', part.name, part.secrets),
        HINT = 'Keep one in the database that was exported.';
    END IF;
    EXECUTE format('SELECT %s.idgen_create_key($1, $2)', home) USING part.name, decode(part.secret, 'hex');
  END LOOP;
  INSERT INTO idgen_catalog.registry SELECT * FROM jsonb_populate_recordset(NULL::idgen_catalog.registry, state -> 'registry');
  INSERT INTO idgen_catalog.serial_skip
  SELECT * FROM jsonb_populate_recordset(NULL::idgen_catalog.serial_skip, state -> 'skips');
  PERFORM idgen_catalog.import_series(series, period_length)
     FROM jsonb_to_recordset(state -> 'series') s (series text, period_length text);
  INSERT INTO idgen_catalog.gapless_count (series, period, last, dated_at, skipped)
  SELECT series, period, last, dated_at, skipped
    FROM jsonb_populate_recordset(NULL::idgen_catalog.gapless_count, state -> 'counts');

  -- Last, since a copy without a number of its own refuses to move its generators.
  IF original IS NOT NULL THEN
    PERFORM idgen_catalog.import_original(original);
    RAISE WARNING 'this is a copy of node %, and draws nothing until idgen_set_node numbers it', original;
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.import_state(jsonb) IS 'lets a new install go on from what export_state has given';
-- Giving and taking rights.

-- Each privilege on one of idgen's objects. `what` fits between GRANT and TO.
CREATE VIEW idgen_catalog.granted AS
  SELECT oid, name, is_internal, kind, col, privilege_type, owner, grantor, grantee, is_grantable,
         idgen_catalog.grantee_name(grantee) AS grantee_name,
         concat(privilege_type, ' (' || quote_ident(col) || ')', ' ON ', replace(kind, 'VIEW', 'TABLE'), ' ', identity) AS what
    FROM (SELECT m.oid, name, is_internal, kind, identity, col, acl,
                 coalesce((SELECT proowner FROM pg_proc p WHERE (p.tableoid, p.oid) = (catalog, m.oid)),
                          (SELECT relowner FROM pg_class c WHERE c.oid = m.oid)) AS owner
            FROM idgen_catalog.member m, LATERAL (
              SELECT NULL, privileges
              UNION ALL SELECT attname, attacl FROM pg_attribute WHERE attrelid = m.oid AND name = 'rights') part (col, acl)
          UNION ALL
          SELECT oid, nspname, true, 'SCHEMA', nspname, NULL, nspacl, nspowner FROM pg_namespace
           WHERE nspname = 'idgen_catalog') object, aclexplode(acl);

CREATE FUNCTION idgen_catalog.is_for_monitors(kind text, name name) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN kind = 'VIEW' OR name IN ('idgen_check', 'idgen_headroom');

-- pg_dump and pg_restore need real privileges, as does a monitor once PUBLIC has lost its own. An admin has those
-- of the database's owner, and the others a part. The portable edition could not restore what an admin has passed on.
CREATE VIEW idgen_catalog.preset_grant AS
  SELECT preset, what, CASE WHEN preset = 'admin' AND @extschema@.idgen_edition() = 'native' THEN 'WITH GRANT OPTION' END AS option
    FROM idgen_catalog.granted, unnest('{admin,backup,monitor}'::text[]) preset
   WHERE grantee = to_regrole('pg_database_owner') AND col IS NULL AND CASE preset
           WHEN 'backup' THEN is_internal AND kind IN ('TABLE', 'SEQUENCE') AND privilege_type = 'SELECT'
           WHEN 'monitor' THEN NOT is_internal AND idgen_catalog.is_for_monitors(kind, name) AND privilege_type IN ('SELECT', 'EXECUTE')
           ELSE true END;

CREATE FUNCTION idgen_catalog.presets_given() RETURNS TABLE (role regrole, preset text)
  LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT DISTINCT grantee::regrole, coalesce(col, 'admin')::text FROM idgen_catalog.granted
   WHERE (name, privilege_type) = ('rights', 'REFERENCES') AND grantee NOT IN (0, owner, to_regrole('pg_database_owner'));
END;

CREATE FUNCTION idgen_catalog.give_preset(role regrole, wanted text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  PERFORM idgen_catalog.run_grants(concat(
    format('GRANT REFERENCES (%I) ON idgen_catalog.rights TO %s;', wanted, role),
    (SELECT string_agg(format('GRANT %s TO %s %s;', what, role, option), '')
       -- pg_monitor has its own, and an update must leave those that were revoked.
       FROM idgen_catalog.preset_grant WHERE preset = wanted AND (role, preset) <> ('pg_monitor'::regrole, 'monitor'))));
END $$;

CREATE FUNCTION idgen_catalog.take_preset(holder regrole, unwanted text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  had constant text[] := ARRAY(SELECT preset FROM idgen_catalog.presets_given() WHERE role = holder);
BEGIN
  IF unwanted = ANY (had) THEN
    PERFORM idgen_catalog.run_grants(concat(
      format('REVOKE REFERENCES (%I) ON idgen_catalog.rights FROM %s CASCADE;', unwanted, holder),
      (SELECT string_agg(format('REVOKE %s FROM %s CASCADE;', what, holder), '')
         FROM idgen_catalog.preset_grant WHERE preset = unwanted)));
    -- Presets overlap.
    PERFORM idgen_catalog.give_preset(holder, other) FROM unnest(had) other WHERE other <> unwanted;
  END IF;
  IF idgen_catalog.holds(holder, unwanted) THEN
    RAISE WARNING 'role % still has preset "%"', holder, unwanted
      USING DETAIL = 'It is an admin, or a member of a role that has the preset.';
  END IF;
END $$;

CREATE FUNCTION idgen_catalog.change_preset(
    caller idgen_catalog.caller, gives boolean, role regrole, preset text) RETURNS void
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  chosen constant text := idgen_catalog.folded(idgen_catalog.quotable(preset));
BEGIN
  PERFORM idgen_catalog.pin();
  PERFORM idgen_catalog.require_preset(idgen_catalog.role_of(caller), 'admin',
                                       CASE WHEN gives THEN 'function idgen_grant' ELSE 'function idgen_revoke' END);
  PERFORM idgen_catalog.require_given('role', role IS NOT NULL), idgen_catalog.require_given('preset', preset IS NOT NULL);
  IF chosen NOT IN ('application', 'monitor', 'backup', 'admin') THEN
    RAISE invalid_parameter_value USING MESSAGE = format('unknown preset "%s"', idgen_catalog.quotable(preset)),
      HINT = 'Use application, monitor, backup or admin.';
  ELSIF NOT EXISTS (SELECT FROM pg_roles WHERE oid = role) THEN
    RAISE undefined_object USING MESSAGE = format('role with OID %s does not exist', role::oid);
  ELSIF NOT gives AND ((role, chosen) = ('pg_monitor'::regrole, 'monitor') OR role = to_regrole('pg_database_owner')
                       OR (role, chosen) = (idgen_catalog.installer(), 'admin')) THEN
    RAISE invalid_grant_operation USING MESSAGE = format('role %s always has preset "%s"', role, chosen);
  END IF;
  -- Two changes of one object's privileges at once would fail.
  LOCK idgen_catalog.rights IN SHARE UPDATE EXCLUSIVE MODE;
  IF gives THEN
    PERFORM idgen_catalog.give_preset(role, chosen);
  ELSE
    PERFORM idgen_catalog.take_preset(role, chosen);
  END IF;
END $$;

CREATE FUNCTION @extschema@.idgen_grant(role regrole, preset text) RETURNS void
  LANGUAGE sql RETURN idgen_catalog.change_preset(idgen_catalog.me(), true, role, preset);
COMMENT ON FUNCTION @extschema@.idgen_grant(regrole, text) IS
  'makes a role an application, a monitor, a backup role or an admin';

CREATE FUNCTION @extschema@.idgen_revoke(role regrole, preset text) RETURNS void
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.change_preset(idgen_catalog.me(), false, role, preset);
  SELECT idgen_catalog.require_workers_first(
    format('cannot revoke preset "%s" from role %s', preset, role),
    format('SELECT FROM pg_attribute, aclexplode(attacl) WHERE (attrelid, attname, grantee) = (%L::regclass, %L, to_regrole(%L))',
           'idgen_catalog.rights', idgen_catalog.folded(preset), role),
    format('idgen_revoke(%L::regrole, %L::text)', role, preset));
END;
COMMENT ON FUNCTION @extschema@.idgen_revoke(regrole, text) IS 'undoes idgen_grant';

-- The privileges of a new function or view. This is no GRANT beside each object, since an update must
-- leave what users have granted and revoked. Admins and monitors keep their functions if PUBLIC loses them.
CREATE FUNCTION idgen_catalog.give_usual_rights(object idgen_catalog.member) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  for_admins constant name[] := '{idgen_set_node, idgen_advance, idgen_gapless_drop, idgen_snowflake_advance,
    idgen_drop_key, idgen_catch_up, idgen_skip_ahead, idgen_grant, idgen_revoke}';
  is_for_monitors constant boolean := idgen_catalog.is_for_monitors(object.kind, object.name);
  privilege constant text :=
    CASE object.kind WHEN 'VIEW' THEN 'SELECT ON ' ELSE 'EXECUTE ON FUNCTION ' END || object.identity;
BEGIN
  IF NOT object.is_internal AND (is_for_monitors OR object.name = ANY (for_admins) OR object.name IN (
       SELECT attname FROM pg_attribute WHERE attrelid = 'idgen_catalog.rights'::regclass)) THEN
    EXECUTE format('GRANT %s TO pg_database_owner WITH GRANT OPTION; GRANT %1$s TO %s PUBLIC', privilege,
                   CASE WHEN is_for_monitors THEN 'pg_monitor,' END);
  ELSIF object.name = 'rights' THEN
    GRANT REFERENCES ON idgen_catalog.rights TO pg_database_owner WITH GRANT OPTION;
    GRANT REFERENCES (monitor) ON idgen_catalog.rights TO pg_monitor;
    -- DROP OWNED fails on an object where its caller holds nothing.
    GRANT SELECT ON idgen_catalog.rights TO PUBLIC;
  ELSIF object.name IN ('numbering_part', 'numbering_state', 'readable_numbering', 'stopped_numbering', 'serial_skip',
                        'layout_clock') THEN
    -- They hold no secret. A backup role of an earlier version must read the tables.
    EXECUTE format('GRANT SELECT ON %s TO PUBLIC', object.identity);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.give_usual_rights(idgen_catalog.member) IS
  'grants a new function or view to those who are meant to have it';
-- idgen's objects belong to a superuser, so what an admin grants on them bears the admin's name as its
-- grantor, and only a superuser could restore it. So the grant is made again in the owner's name, and
-- so is an admin's REVOKE, and each that its DROP OWNED makes.

-- The objects of idgen's that a GRANT or a REVOKE names, each with each grantee.
CREATE FUNCTION idgen_catalog.named_in(command pg_ddl_command)
  RETURNS TABLE (object oid, item aclitem, cascades boolean)
  AS 'MODULE_PATHNAME', 'idgen_named_in' LANGUAGE c STABLE STRICT;

CREATE FUNCTION idgen_catalog.take_over_grants() RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  passed idgen_catalog.granted;
BEGIN
  FOR passed IN SELECT * FROM idgen_catalog.granted
                 WHERE grantor <> owner AND idgen_catalog.holds(grantor, 'admin')
                   AND NOT (SELECT rolsuper FROM pg_roles WHERE oid = grantor)
                   AND (is_internal OR has_schema_privilege(grantor, idgen_catalog.home()::oid, 'USAGE'))
  LOOP
    PERFORM idgen_catalog.run_grants(format('GRANT %s TO %s %s', passed.what, passed.grantee_name,
                                            CASE WHEN passed.is_grantable THEN 'WITH GRANT OPTION' END));
    PERFORM idgen_catalog.run_grants(format('REVOKE %s FROM %s', passed.what, passed.grantee_name), passed.grantor);
  END LOOP;
END $$;

CREATE FUNCTION idgen_catalog.follow_grant(
    caller idgen_catalog.caller, is_grant boolean, objects oid[], items aclitem[], cascades boolean) RETURNS void
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  PERFORM idgen_catalog.pin();
  IF NOT idgen_catalog.holds(idgen_catalog.role_of(caller), 'admin') THEN
    RETURN;
  END IF;
  PERFORM idgen_catalog.run_grants((
    WITH entry AS MATERIALIZED (SELECT * FROM idgen_catalog.granted WHERE oid = ANY (objects) AND col IS NULL)
    SELECT string_agg(CASE
             -- PUBLIC has EXECUTE anyway, so a column of idgen_catalog.rights records this.
             WHEN named.grantee = 0 THEN format(
               CASE WHEN is_grant THEN 'GRANT %s TO PUBLIC;' ELSE 'REVOKE %s FROM PUBLIC;' END,
               format('REFERENCES (%I) ON idgen_catalog.rights', name))
             ELSE format('REVOKE %s %s FROM %s %s;', CASE WHEN named.is_grantable THEN 'GRANT OPTION FOR' END, what,
                         named.grantee::regrole, CASE WHEN cascades THEN 'CASCADE' END) END, '')
      FROM unnest(objects, items) pair (object, item), aclexplode(ARRAY[item]) named, entry usual
     WHERE (usual.oid, usual.privilege_type, usual.grantee) = (object, named.privilege_type, 'pg_database_owner'::regrole)
       AND CASE named.grantee
             WHEN 0 THEN NOT named.is_grantable AND name IN (
               SELECT attname FROM pg_attribute WHERE attrelid = 'idgen_catalog.rights'::regclass)
             ELSE NOT is_grant AND named.grantee NOT IN (owner, usual.grantee, 'pg_monitor'::regrole) END));
  PERFORM idgen_catalog.take_over_grants() WHERE is_grant;
END $$;

CREATE FUNCTION idgen_catalog.follow_grants() RETURNS event_trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.follow_grant(idgen_catalog.me(), tg_tag = 'GRANT', array_agg(object), array_agg(item), bool_or(cascades))
     FROM pg_event_trigger_ddl_commands(), idgen_catalog.named_in(command) HAVING count(*) > 0;
END $$;
-- Only for objects on which no earlier script has granted. A script's GRANT makes an object's whole
-- list its initial one, so pg_dump would leave out what users had granted on it.
DO $$
DECLARE
  new idgen_catalog.member;
BEGIN
  FOR new IN SELECT * FROM idgen_catalog.member m
              WHERE NOT EXISTS (SELECT FROM pg_init_privs WHERE (classoid, objoid) = (m.catalog, m.oid))
  LOOP
    IF new.name IN ('announce', 'merge_gapless', 'merge_registration', 'check_setup', 'check_schema', 'held_count',
                    'delete_series', 'run_grants') THEN
      EXECUTE format('REVOKE ALL ON FUNCTION %s FROM PUBLIC', new.identity);
    ELSIF new.kind = 'FUNCTION' AND new.is_internal AND NOT has_function_privilege('public', new.oid, 'EXECUTE') THEN
      -- Default privileges could close it as an earlier version was installed.
      EXECUTE format('GRANT EXECUTE ON FUNCTION %s TO PUBLIC', new.identity);
    ELSIF new.kind <> 'FUNCTION' AND new.is_internal THEN
      -- To dump, to restore, and for a subscription to copy the tables.
      EXECUTE format('GRANT %s ON %s TO pg_database_owner WITH GRANT OPTION',
                     CASE new.kind WHEN 'TABLE' THEN 'SELECT, INSERT' ELSE 'SELECT' END, new.identity);
    END IF;
    PERFORM idgen_catalog.give_usual_rights(new);
  END LOOP;
  PERFORM idgen_catalog.give_preset(role, preset) FROM idgen_catalog.presets_given();
END $$;

-- setup/guards.sql has set them aside.
UPDATE pg_default_acl SET defaclrole = to_regrole(quote_ident(current_user)) WHERE defaclrole = 0;
CREATE EVENT TRIGGER idgen_follow_grants ON ddl_command_end WHEN TAG IN ('GRANT', 'REVOKE', 'DROP OWNED')
  EXECUTE FUNCTION idgen_catalog.follow_grants();
ALTER EVENT TRIGGER idgen_follow_grants ENABLE ALWAYS;

DO $$
DECLARE
  home constant oid := idgen_catalog.home();
  installer constant oid := idgen_catalog.installer();
BEGIN
  -- What the database's owner passes on is taken back as pg_database_owner, which must see the schema.
  IF NOT has_schema_privilege('pg_database_owner', home, 'USAGE')
     AND has_schema_privilege(installer, home, 'CREATE, USAGE WITH GRANT OPTION') THEN
    PERFORM idgen_catalog.run_grants(format('GRANT USAGE ON SCHEMA %s TO pg_database_owner', home::regnamespace));
  END IF;
  -- So that it can dump, and stays an admin after a restore by another.
  IF NOT pg_has_role(installer, 'pg_database_owner', 'USAGE') THEN
    PERFORM idgen_catalog.give_preset(installer, 'admin');
  END IF;
END $$;
