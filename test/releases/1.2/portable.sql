-- idgen 1.2, the portable edition. Run this file as a database's owner, to install or update it.
-- It is one statement, so it does all or nothing, with any client.
DO $idgen_installer$
DECLARE
  chosen_schema constant pg_catalog.name := NULL;
  -- Each has its kind, its version and its statements. Code is replaced on every run. What is made
  -- once, and a migration, are for a database of an earlier version.
  parts constant pg_catalog.text[] := ARRAY[
['once', '1.0', $idgen_part$
-- Fails, as it must, if someone made the schema beforehand.
CREATE SCHEMA idgen_catalog;
COMMENT ON SCHEMA idgen_catalog IS 'the stored state and the workings of idgen';
$idgen_part$],
['once', '1.2', $idgen_part$
-- A function's result takes the collation of its arguments. So those that make an id of text take this,
-- and their ids sort as ids.
CREATE DOMAIN idgen_catalog.c_text AS text COLLATE "C";
$idgen_part$],
['code', '1.2', $idgen_part$
-- Which objects are idgen's: all in idgen_catalog, and in its home those with its signatures.

CREATE OR REPLACE FUNCTION idgen_catalog.owner() RETURNS regrole
  LANGUAGE sql STABLE PARALLEL SAFE RETURN (SELECT nspowner FROM pg_namespace WHERE nspname = 'idgen_catalog');

CREATE OR REPLACE FUNCTION idgen_catalog.installer() RETURNS regrole
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.owner();

-- Whoever made them. In a signature, %1$s stands for the schema.
CREATE OR REPLACE FUNCTION idgen_catalog.objects_named(signatures text[], schema regnamespace)
  RETURNS TABLE (catalog regclass, id oid)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT CASE WHEN is_function THEN 'pg_proc' ELSE 'pg_class' END::regclass, id
    FROM unnest(signatures) signature, LATERAL (SELECT signature LIKE '%)') kind (is_function),
         LATERAL (SELECT CASE
           WHEN schema IS NULL THEN NULL
           WHEN NOT is_function THEN to_regclass(format(signature, schema))::oid
           -- Before PostgreSQL 16, a type that is missing is an error.
           WHEN signature !~ '[.]idgen[,)]' OR to_regtype(schema || '.idgen') IS NOT NULL
             THEN to_regprocedure(format(signature, schema))::oid END) found (id)
   WHERE id IS NOT NULL;
END;

-- CREATE OR REPLACE must not take over what is somebody else's.
DO $$
DECLARE
  own oid[] := '{}';
  clash record;
BEGIN
  IF to_regclass('idgen_catalog.member') IS NOT NULL THEN
    own := ARRAY(SELECT oid FROM idgen_catalog.member);
  END IF;
  FOR clash IN SELECT * FROM idgen_catalog.objects_named('{"%1$s.idgen_edition()","%1$s.idgen_suffix(text)","%1$s.idgen_make(bigint, bigint, idgen_catalog.c_text)","%1$s.idgen_session(%1$s.idgen)","%1$s.idgen_counter(%1$s.idgen)","%1$s.idgen_class(%1$s.idgen)","%1$s.idgen_class_number(%1$s.idgen)","%1$s.idgen_class_number(text)","%1$s.idgen_class_name(integer)","%1$s.idgen_node(%1$s.idgen)","%1$s.idgen_url(%1$s.idgen)","%1$s.idgen_is_valid(text)","%1$s.idgen_try(idgen_catalog.c_text)","%1$s.idgen_is(%1$s.idgen, text)","%1$s.idgen_set_node(integer)","%1$s.idgen_current_node()","%1$s.idgen_register_node(text)","%1$s.idgen_nodes","%1$s.idgen_shard(bigint, integer)","%1$s.idgen_shard(%1$s.idgen, integer)","%1$s.idgen_shard(uuid, integer)","%1$s.idgen_next(text)","%1$s.idgen_advance(bigint)","%1$s.idgen_lease(text)","%1$s.idgen_release(uuid, bigint)","%1$s.idgen_sessions","%1$s.idgen_incr(regclass)","%1$s.idgen_segment(regclass, bigint)","%1$s.idgen_incr_set(regclass, bigint)","%1$s.idgen_serial(regclass, text, text)","%1$s.idgen_serial_set(regclass, bigint, text, text)","%1$s.idgen_gapless(text, text, text, anycompatible)","%1$s.idgen_gapless_set(text, bigint, text, text, anycompatible)","%1$s.idgen_gapless_series","%1$s.idgen_snowflake_parts(bigint, text)","%1$s.idgen_snowflake_time(bigint, text)","%1$s.idgen_snowflake_min(timestamptz, text)","%1$s.idgen_snowflake_make(timestamptz, integer, integer, text)","%1$s.idgen_snowflake(text)","%1$s.idgen_snowflake_advance(bigint, text)","%1$s.idgen_uuid4()","%1$s.idgen_uuid7()","%1$s.idgen_uuid7_time(uuid)","%1$s.idgen_uuid7_min(timestamptz)","%1$s.idgen_uuid7_at(timestamptz)","%1$s.idgen_create_key(text, bytea)","%1$s.idgen_drop_key(text)","%1$s.idgen_mask(%1$s.idgen, text)","%1$s.idgen_unmask(idgen_catalog.c_text, text)","%1$s.idgen_mask_bigint(bigint, text, integer, text)","%1$s.idgen_unmask_bigint(bigint, text, integer, text)","%1$s.idgen_mask_code(bigint, text, integer, text)","%1$s.idgen_unmask_code(text, text, integer, text)","%1$s.idgen_mask_uuid(uuid, text)","%1$s.idgen_unmask_uuid(uuid, text)","%1$s.idgen_typeid(text)","%1$s.idgen_to_typeid(uuid, text)","%1$s.idgen_from_typeid(text, text)","%1$s.idgen_ulid()","%1$s.idgen_to_ulid(uuid)","%1$s.idgen_from_ulid(text)","%1$s.idgen_ulid_time(text)","%1$s.idgen_nanoid(integer, text)","%1$s.idgen_numbered_columns()","%1$s.idgen_set_number(regclass, name, bigint, text[], date)","%1$s.idgen_gapless_drop(text)","%1$s.idgen_audit(regclass, name, text[])","%1$s.idgen_holes(regclass, name)","%1$s.idgen_number_rows(regclass, name, text, text, name[], name, text, text, bigint, boolean, boolean)","%1$s.idgen_stop_numbering(regclass, name)","%1$s.idgen_classes()","%1$s.idgen_find(idgen_catalog.c_text)","%1$s.idgen_rows_after(anyelement, text, integer, name)","%1$s.idgen_adopt_ddl(regclass, text, text, text, name, regclass)","%1$s.idgen_headroom()","%1$s.idgen_skip_ahead(bigint, regclass[])","%1$s.idgen_catch_up(regclass)","%1$s.idgen_catch_up_plan(regclass)","%1$s.idgen_status","%1$s.idgen_check()","%1$s.idgen_grant(regrole, text)","%1$s.idgen_revoke(regrole, text)"}', '@extschema@') WHERE id <> ALL (own) LOOP
    RAISE USING MESSAGE = format('%s already exists', pg_describe_object(clash.catalog, clash.id, 0)),
      ERRCODE = CASE clash.catalog WHEN 'pg_proc'::regclass THEN 'duplicate_function' ELSE 'duplicate_table' END;
  END LOOP;
  IF to_regtype('@extschema@.idgen') IS NOT NULL AND NOT EXISTS (
       SELECT FROM pg_proc WHERE oid = ANY (own) AND pronamespace = '@extschema@'::regnamespace) THEN
    RAISE duplicate_object USING MESSAGE = 'type @extschema@.idgen already exists';
  END IF;
END $$;

-- It follows the schema through renames and dumps, and is dropped with it.
CREATE OR REPLACE FUNCTION idgen_catalog.home_anchor() RETURNS regnamespace
  LANGUAGE sql STABLE RETURN '@extschema@'::regnamespace;

-- NULL once the schema has been dropped. To call the anchor would be to go with it.
CREATE OR REPLACE FUNCTION idgen_catalog.home() RETURNS regnamespace
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN (SELECT refobjid FROM pg_depend
           WHERE (classid, objid) = ('pg_proc'::regclass, to_regproc('idgen_catalog.home_anchor'))
             AND refclassid = 'pg_namespace'::regclass AND refobjid <> 'idgen_catalog'::regnamespace);

CREATE OR REPLACE VIEW idgen_catalog.member AS
  WITH named AS (SELECT * FROM idgen_catalog.objects_named('{"%1$s.idgen_edition()","%1$s.idgen_suffix(text)","%1$s.idgen_make(bigint, bigint, idgen_catalog.c_text)","%1$s.idgen_session(%1$s.idgen)","%1$s.idgen_counter(%1$s.idgen)","%1$s.idgen_class(%1$s.idgen)","%1$s.idgen_class_number(%1$s.idgen)","%1$s.idgen_class_number(text)","%1$s.idgen_class_name(integer)","%1$s.idgen_node(%1$s.idgen)","%1$s.idgen_url(%1$s.idgen)","%1$s.idgen_is_valid(text)","%1$s.idgen_try(idgen_catalog.c_text)","%1$s.idgen_is(%1$s.idgen, text)","%1$s.idgen_set_node(integer)","%1$s.idgen_current_node()","%1$s.idgen_register_node(text)","%1$s.idgen_nodes","%1$s.idgen_shard(bigint, integer)","%1$s.idgen_shard(%1$s.idgen, integer)","%1$s.idgen_shard(uuid, integer)","%1$s.idgen_next(text)","%1$s.idgen_advance(bigint)","%1$s.idgen_lease(text)","%1$s.idgen_release(uuid, bigint)","%1$s.idgen_sessions","%1$s.idgen_incr(regclass)","%1$s.idgen_segment(regclass, bigint)","%1$s.idgen_incr_set(regclass, bigint)","%1$s.idgen_serial(regclass, text, text)","%1$s.idgen_serial_set(regclass, bigint, text, text)","%1$s.idgen_gapless(text, text, text, anycompatible)","%1$s.idgen_gapless_set(text, bigint, text, text, anycompatible)","%1$s.idgen_gapless_series","%1$s.idgen_snowflake_parts(bigint, text)","%1$s.idgen_snowflake_time(bigint, text)","%1$s.idgen_snowflake_min(timestamptz, text)","%1$s.idgen_snowflake_make(timestamptz, integer, integer, text)","%1$s.idgen_snowflake(text)","%1$s.idgen_snowflake_advance(bigint, text)","%1$s.idgen_uuid4()","%1$s.idgen_uuid7()","%1$s.idgen_uuid7_time(uuid)","%1$s.idgen_uuid7_min(timestamptz)","%1$s.idgen_uuid7_at(timestamptz)","%1$s.idgen_create_key(text, bytea)","%1$s.idgen_drop_key(text)","%1$s.idgen_mask(%1$s.idgen, text)","%1$s.idgen_unmask(idgen_catalog.c_text, text)","%1$s.idgen_mask_bigint(bigint, text, integer, text)","%1$s.idgen_unmask_bigint(bigint, text, integer, text)","%1$s.idgen_mask_code(bigint, text, integer, text)","%1$s.idgen_unmask_code(text, text, integer, text)","%1$s.idgen_mask_uuid(uuid, text)","%1$s.idgen_unmask_uuid(uuid, text)","%1$s.idgen_typeid(text)","%1$s.idgen_to_typeid(uuid, text)","%1$s.idgen_from_typeid(text, text)","%1$s.idgen_ulid()","%1$s.idgen_to_ulid(uuid)","%1$s.idgen_from_ulid(text)","%1$s.idgen_ulid_time(text)","%1$s.idgen_nanoid(integer, text)","%1$s.idgen_numbered_columns()","%1$s.idgen_set_number(regclass, name, bigint, text[], date)","%1$s.idgen_gapless_drop(text)","%1$s.idgen_audit(regclass, name, text[])","%1$s.idgen_holes(regclass, name)","%1$s.idgen_number_rows(regclass, name, text, text, name[], name, text, text, bigint, boolean, boolean)","%1$s.idgen_stop_numbering(regclass, name)","%1$s.idgen_classes()","%1$s.idgen_find(idgen_catalog.c_text)","%1$s.idgen_rows_after(anyelement, text, integer, name)","%1$s.idgen_adopt_ddl(regclass, text, text, text, name, regclass)","%1$s.idgen_headroom()","%1$s.idgen_skip_ahead(bigint, regclass[])","%1$s.idgen_catch_up(regclass)","%1$s.idgen_catch_up_plan(regclass)","%1$s.idgen_status","%1$s.idgen_check()","%1$s.idgen_grant(regrole, text)","%1$s.idgen_revoke(regrole, text)"}', idgen_catalog.home()))
  SELECT oid, 'FUNCTION' AS kind, oid::regprocedure::text AS identity, proname AS name,
         pronamespace = 'idgen_catalog'::regnamespace AS is_internal, proacl AS privileges,
         tableoid::regclass AS catalog
    FROM pg_proc
   WHERE pronamespace = 'idgen_catalog'::regnamespace
      OR (tableoid, oid) IN (TABLE named) AND proowner = idgen_catalog.owner()
  UNION ALL
  SELECT oid, CASE relkind WHEN 'v' THEN 'VIEW' WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END, oid::regclass::text,
         relname, relnamespace = 'idgen_catalog'::regnamespace, relacl, tableoid::regclass
    FROM pg_class
   WHERE relnamespace = 'idgen_catalog'::regnamespace AND relkind IN ('r', 'S', 'v')
      OR (tableoid, oid) IN (TABLE named) AND relkind = 'v';
$idgen_part$],
['code', '1.2', $idgen_part$
-- A PL/pgSQL function of this edition fixes its search_path, even one that runs with the caller's
-- rights: it is compiled once in a connection, and may next be called by one that runs as idgen's owner.
-- That costs more than a draw. So those marked "no path" use no operator and no name without its schema,
-- and leave their arithmetic to SQL functions, which are bound as they are made and which the planner inlines.

CREATE OR REPLACE FUNCTION idgen_catalog.portable_version() RETURNS text
  LANGUAGE sql STABLE RETURN '1.2';

CREATE OR REPLACE FUNCTION @extschema@.idgen_edition() RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE RETURN 'portable';

-- After a restore of the schema alone without privileges, other roles would meet a bare refusal of the
-- schema. So this names nothing in it.
CREATE OR REPLACE FUNCTION idgen_catalog.require_privileges() RETURNS void
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT has_schema_privilege('public', 'idgen_catalog', 'USAGE') THEN
    IF NOT pg_has_role(session_user, (SELECT nspowner FROM pg_namespace WHERE nspname = 'idgen_catalog'), 'MEMBER') THEN
      RAISE insufficient_privilege USING MESSAGE = 'idgen was restored without its privileges',
        HINT = 'As its owner, run SELECT idgen_catalog.reset_privileges().';
    END IF;
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.pin() RETURNS void
  LANGUAGE sql STABLE RETURN idgen_catalog.require_privileges();
$idgen_part$],
['code', '1.2', $idgen_part$
COMMENT ON FUNCTION @extschema@.idgen_edition() IS 'native or portable';
$idgen_part$],
['once', '1.0', $idgen_part$
-- nextval logs once in 32 values, and a commit waits for the disk only if its transaction has
-- logged something. A setval of this sequence always does.
CREATE SEQUENCE idgen_catalog.flush;
$idgen_part$],
['once', '1.0', $idgen_part$
CREATE TABLE idgen_catalog.registry (
  name text COLLATE "C" PRIMARY KEY,
  node integer NOT NULL UNIQUE CHECK (node BETWEEN 0 AND 1023),
  since timestamptz NOT NULL DEFAULT now()
) USING heap;
$idgen_part$],
['once', '1.0', $idgen_part$
-- A row counts only in the database that wrote it. Any other shows that this is a copy, of
-- the node that was numbered last.
CREATE TABLE idgen_catalog.node (
  node integer NOT NULL CHECK (node BETWEEN 0 AND 1023),
  system_id bigint,
  database oid,
  since timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (system_id, database)
) USING heap;
-- How far the database had come under its earlier numbers, by the end of their sessions.
CREATE TABLE idgen_catalog.earlier_frontier (
  session_end bigint PRIMARY KEY,
  session bigint NOT NULL
) USING heap;
$idgen_part$],
['once', '1.0', $idgen_part$
-- High-low ids. All that no rollback may undo is in sequences, which but for the cursor only setval
-- moves, under the cursor's brief lock. Scripts raise all of a database's sequences, so each must bear that.

-- The server's session * 4,000,000,000 + its counter. Values beyond the last counter are never given
-- out, so the server cannot run into a leased session while it takes a new one.
CREATE SEQUENCE idgen_catalog.cursor START 2176782336;
-- Each holds a session, as session_in reads it.
CREATE SEQUENCE idgen_catalog.frontier;
CREATE SEQUENCE idgen_catalog.retired_below;
SELECT setval('idgen_catalog.frontier', 4000000000), setval('idgen_catalog.retired_below', 4000000000);
CREATE SEQUENCE idgen_catalog.session_end START 2176782336;
$idgen_part$],
['once', '1.0', $idgen_part$
-- Leases. A released session waits in a queue. Its claim must outlive a rollback, so it is not the
-- row's deletion but a sequence: the ticket up to which the queue has been served.
CREATE TABLE idgen_catalog.lease (
  token uuid PRIMARY KEY,
  session bigint NOT NULL,
  next_counter bigint NOT NULL,
  since timestamptz NOT NULL,
  holder text NOT NULL
) USING heap;
CREATE SEQUENCE idgen_catalog.tickets;
CREATE SEQUENCE idgen_catalog.served MINVALUE 0;
$idgen_part$],
['once', '1.1', $idgen_part$
CREATE TABLE idgen_catalog.parked (
  ticket bigint PRIMARY KEY,
  session bigint NOT NULL,
  next_counter bigint NOT NULL,
  since timestamptz NOT NULL,
  parked_by xid8 NOT NULL
) USING heap;
$idgen_part$],
['once', '1.0', $idgen_part$
-- Gapless series. The row of a series is its lock.
CREATE TABLE idgen_catalog.gapless_series (
  series text COLLATE "C" PRIMARY KEY,
  period_length text NOT NULL,
  -- Each holder writes the row once, so that a writer with an older snapshot fails.
  holder xid8 NOT NULL,
  -- Seals the claims of numbered rows.
  secret uuid NOT NULL DEFAULT gen_random_uuid()
) USING heap WITH (fillfactor = 50);
ALTER TABLE idgen_catalog.gapless_series ALTER secret SET STATISTICS 0;

-- One row for each period, with the native edition's columns. The turn in its key rises now and then:
-- a long transaction thus finds the row's latest version without walking through all that it has made,
-- while most updates leave the index alone, and so cannot conflict under SERIALIZABLE.
CREATE TABLE idgen_catalog.gapless_count (
  series text COLLATE "C",
  period bigint,
  last bigint NOT NULL CHECK (last >= 0),
  dated_at timestamptz NOT NULL DEFAULT '-infinity',
  skipped int8multirange NOT NULL DEFAULT '{}',
  turn bigint DEFAULT 0,
  PRIMARY KEY (series, period, turn)
) USING heap WITH (fillfactor = 50);
$idgen_part$],
['once', '1.0', $idgen_part$
-- Anyone may draw from any layout, and a sequence that is made for it would go with
-- a rollback. So layouts take turns in 16 clocks, each the time of its last id in 2^-20 milliseconds. A
-- layout that is far ahead has a sequence of its own instead, which holds its last place.
DO $$ BEGIN
  FOR n IN 0 .. 15 LOOP
    EXECUTE format('CREATE SEQUENCE idgen_catalog.clock_%s MINVALUE 0', n);
  END LOOP;
END $$;
$idgen_part$],
['once', '1.0', $idgen_part$
-- The keys of masks.
CREATE TABLE idgen_catalog.key (
  name text COLLATE "C" PRIMARY KEY,
  secret bytea NOT NULL
) USING heap;
-- Keeps the secrets out of pg_stats.
ALTER TABLE idgen_catalog.key ALTER secret SET STATISTICS 0;
$idgen_part$],
['migration', '1.2', $idgen_part$
-- The table of node numbers gets the native edition's columns. So far only the end of the sessions
-- told which number was the latest.
ALTER TABLE idgen_catalog.node ADD CHECK (node BETWEEN 0 AND 1023), ADD since timestamptz;
UPDATE idgen_catalog.node SET since = CASE (node + 1) * 1679616
  WHEN (SELECT last_value FROM idgen_catalog.session_end) THEN now() ELSE 'epoch' END;
ALTER TABLE idgen_catalog.node ALTER since SET NOT NULL, ALTER since SET DEFAULT now();

ALTER TABLE idgen_catalog.gapless_series SET (fillfactor = 50);
ALTER TABLE idgen_catalog.gapless_count SET (fillfactor = 50), DROP CONSTRAINT gapless_count_pkey,
  ADD dated_at timestamptz, ADD skipped int8multirange, ADD turn bigint;
UPDATE idgen_catalog.gapless_count SET dated_at = '-infinity', skipped = '{}', turn = 0;
ALTER TABLE idgen_catalog.gapless_count ALTER dated_at SET NOT NULL, ALTER dated_at SET DEFAULT '-infinity',
  ALTER skipped SET NOT NULL, ALTER skipped SET DEFAULT '{}', ALTER turn SET DEFAULT 0,
  ADD PRIMARY KEY (series, period, turn);

-- These come back with other arguments or results.
DROP FUNCTION idgen_catalog.counts_of, idgen_catalog.kept_length, idgen_catalog.require_free_column,
  idgen_catalog.begin_period, idgen_catalog.last_serial;

-- These get another type of argument. 1.2.after.sql goes on with them.
DO $$
DECLARE
  old regprocedure;
BEGIN
  FOR old IN SELECT DISTINCT objid FROM pg_depend JOIN pg_proc used ON used.oid = refobjid
              WHERE classid = 'pg_proc'::regclass AND pronamespace = 'idgen_catalog'::regnamespace AND objid IN (
                to_regprocedure('@extschema@.idgen_make(bigint, bigint, text)'), to_regprocedure('@extschema@.idgen_try(text)'),
                to_regprocedure('@extschema@.idgen_unmask(text, text)'),
                CASE WHEN to_regtype('@extschema@.idgen') IS NOT NULL THEN to_regprocedure('@extschema@.idgen_find(@extschema@.idgen)') END)
  LOOP
    EXECUTE format('ALTER FUNCTION %s SET SCHEMA idgen_catalog', old);
  END LOOP;
END $$;

-- PUBLIC gets the functions and views that were closed, which now ask for their caller's rights. Those
-- that a user had opened are noted for 1.2.after.sql.
DO $$
DECLARE
  closed idgen_catalog.member;
  opened name[] := '{}';
BEGIN
  FOR closed IN SELECT * FROM idgen_catalog.member
                 WHERE (NOT is_internal OR name = 'idgen_unmask')
                   AND 'pg_database_owner'::regrole IN (SELECT grantee FROM aclexplode(privileges))
  LOOP
    opened := opened || ARRAY(SELECT closed.name FROM aclexplode(closed.privileges) WHERE grantee = 0);
    EXECUTE format('GRANT %s %s TO PUBLIC', CASE closed.kind WHEN 'VIEW' THEN 'SELECT ON' ELSE 'EXECUTE ON FUNCTION' END,
                   closed.identity);
  END LOOP;
  PERFORM set_config('idgen.opened', opened::text, true);
END $$;

-- Every transaction that draws has read the table of nodes, so none is left by now. With its new file, a
-- sequence changes only as the update commits.
DO $$
DECLARE
  frontier constant bigint := (SELECT last_value FROM idgen_catalog.frontier);
  retired_below constant bigint := (SELECT last_value FROM idgen_catalog.retired_below);
BEGIN
  ALTER SEQUENCE idgen_catalog.frontier RESTART;
  ALTER SEQUENCE idgen_catalog.retired_below RESTART;
  PERFORM setval('idgen_catalog.frontier', least(frontier, 2176782336) * 4000000000),
          setval('idgen_catalog.retired_below', least(retired_below, 2176782336) * 4000000000);
END $$;
GRANT UPDATE ON idgen_catalog.flush TO PUBLIC;
$idgen_part$],
['migration', '1.2', $idgen_part$
-- Some tables took the default access method. PostgreSQL 14 cannot change a table's.
DO $$
DECLARE
  other regclass;
BEGIN
  FOR other IN SELECT c.oid FROM pg_class c JOIN pg_am m ON m.oid = relam
                WHERE relnamespace = 'idgen_catalog'::regnamespace AND relkind = 'r' AND amname <> 'heap'
                  AND current_setting('server_version_num')::integer >= 150000
  LOOP
    EXECUTE format('ALTER TABLE %s SET ACCESS METHOD heap', other);
  END LOOP;
END $$;

-- Adoption's types and helpers are all made anew. The old idgen_adopt_ddl lets go of them, and stays for its grants.
DO $$ BEGIN
  IF to_regtype('idgen_catalog.adopt_plan') IS NOT NULL THEN
    IF to_regprocedure('@extschema@.idgen_adopt_ddl(regclass, text, text, text, name)') IN (
         SELECT objid FROM pg_depend WHERE (refclassid, refobjid) = ('pg_proc'::regclass, 'idgen_catalog.adopt_statements'::regproc)) THEN
      CREATE OR REPLACE FUNCTION @extschema@.idgen_adopt_ddl(
        tbl regclass, kind text DEFAULT NULL, class text DEFAULT NULL, layout text DEFAULT NULL, col name DEFAULT NULL)
        RETURNS SETOF text LANGUAGE sql AS 'SELECT NULL';
    END IF;
    EXECUTE 'DROP FUNCTION ' || (SELECT string_agg(oid::regprocedure::text, ', ') FROM pg_proc
                                  WHERE pronamespace = 'idgen_catalog'::regnamespace AND starts_with(proname, 'adopt_'));
    DROP TYPE idgen_catalog.adopt_plan, idgen_catalog.adopt_column, idgen_catalog.adopt_dependent, idgen_catalog.adopt_step;
  END IF;
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- Checks of arguments, with the same errors as in C++.

CREATE OR REPLACE FUNCTION idgen_catalog.trimmed(value text) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN btrim(value, E' \t\n\013\f\r');

-- Whatever the locale, only ASCII letters change.
CREATE OR REPLACE FUNCTION idgen_catalog.folded(value text) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN lower(idgen_catalog.trimmed(value) COLLATE "C");

CREATE OR REPLACE FUNCTION idgen_catalog.quotable(value text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN left(value, 100) || CASE WHEN substr(value, 101, 1) <> '' THEN '...' ELSE '' END;

CREATE OR REPLACE FUNCTION idgen_catalog.require_given(what text, is_given boolean) RETURNS void
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT is_given THEN
    RAISE null_value_not_allowed USING MESSAGE = format('%s must not be null', what);
  END IF;
END $$;

-- This and the next return their value, so that they fit in an expression.
CREATE OR REPLACE FUNCTION idgen_catalog.in_range(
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

CREATE OR REPLACE FUNCTION idgen_catalog.limited(what text, value text, max_bytes integer) RETURNS text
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

CREATE OR REPLACE FUNCTION idgen_catalog.unix_ms(at timestamptz) RETURNS numeric
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN floor(extract(epoch FROM at AT TIME ZONE 'UTC') * 1000);

CREATE OR REPLACE FUNCTION idgen_catalog.finite(unix_ms numeric) RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF abs(unix_ms) = 'infinity' THEN
    RAISE datetime_field_overflow USING MESSAGE = 'time must be finite';
  END IF;
  RETURN unix_ms;
END $$;

-- Days apart, since a double cannot hold the milliseconds of every year.
CREATE OR REPLACE FUNCTION idgen_catalog.time_at(unix_ms bigint) RETURNS timestamptz
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN (timestamp 'epoch' + make_interval(days => (unix_ms / 86400000)::integer)
          + unix_ms % 86400000 * interval '1 ms') AT TIME ZONE 'UTC';
$idgen_part$],
['code', '1.2', $idgen_part$
-- Until the enclosing block fails. Callers end that block by raising SQLSTATE IDGEN, so the lock is
-- short and cannot leak, while setval and variables outlive the rollback.
CREATE OR REPLACE FUNCTION idgen_catalog.lock_briefly(seq regclass) RETURNS void
  LANGUAGE sql RETURN pg_advisory_xact_lock(1768187749, seq::oid::integer);

-- Takes the server's own lock on a sequence, which can wait for a transaction and so must come before the
-- brief one. The server keeps it even if it then refuses the caller.
CREATE OR REPLACE FUNCTION idgen_catalog.touch(seq regclass) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM pg_sequence_last_value(seq);
EXCEPTION WHEN insufficient_privilege THEN
END $$;

-- For those who may go on to exclude others: two that had both touched the sequence would wait for each other.
CREATE OR REPLACE FUNCTION idgen_catalog.lock_movers_briefly(seq regclass) RETURNS void
  LANGUAGE sql RETURN pg_advisory_xact_lock(1768187749, ~seq::oid::integer);

-- The brief lock, without the cost of a block. It must be taken and given up in one expression, where no
-- cancel comes between, and around nothing that can fail or wait.
CREATE OR REPLACE FUNCTION idgen_catalog.enter(seq regclass) RETURNS boolean
  LANGUAGE sql RETURN pg_try_advisory_lock(1768187749, seq::oid::integer);

CREATE OR REPLACE FUNCTION idgen_catalog.leave(seq regclass) RETURNS boolean
  LANGUAGE sql RETURN pg_advisory_unlock(1768187749, seq::oid::integer);

CREATE OR REPLACE FUNCTION idgen_catalog.enter_shared(seq regclass) RETURNS boolean
  LANGUAGE sql RETURN pg_try_advisory_lock_shared(1768187749, seq::oid::integer);

CREATE OR REPLACE FUNCTION idgen_catalog.leave_shared(seq regclass) RETURNS boolean
  LANGUAGE sql RETURN pg_advisory_unlock_shared(1768187749, seq::oid::integer);

-- NULL if someone holds the brief lock. `seq` may be a user's expression, so none of it runs under the lock.
CREATE OR REPLACE FUNCTION idgen_catalog.is_open(seq regclass) RETURNS boolean
  LANGUAGE sql
  RETURN pg_advisory_unlock_shared(1768187749, seq::oid::integer + CASE WHEN idgen_catalog.enter_shared(seq) THEN 0 END);

-- Waits for the transactions that have used the sequence, and keeps all others out of it.
CREATE OR REPLACE FUNCTION idgen_catalog.exclude_others(seq regclass) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  EXECUTE format('ALTER SEQUENCE %s OWNER TO %s', seq,
                 (SELECT relowner::regrole FROM pg_class WHERE oid = seq));
END $$;

-- It gives up long before it could be part of a deadlock. NULL if waiting longer would not help.
CREATE OR REPLACE FUNCTION idgen_catalog.try_to_exclude_others(seq regclass) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET lock_timeout = '50ms' AS $$
BEGIN
  PERFORM idgen_catalog.exclude_others(seq);
  RETURN true;
EXCEPTION
  WHEN lock_not_available OR deadlock_detected THEN RETURN false;
  WHEN insufficient_privilege OR object_in_use THEN RETURN NULL;
END $$;

-- Others use them in either order, so it never waits long for one while it holds the other.
CREATE OR REPLACE FUNCTION idgen_catalog.exclude_others_from_both(one regclass, other regclass) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  LOOP
    BEGIN
      PERFORM idgen_catalog.exclude_others(one);
      EXIT WHEN idgen_catalog.try_to_exclude_others(other);
      RAISE SQLSTATE 'IDGEN';
    EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
      SELECT other, one INTO one, other;
    END;
  END LOOP;
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- What is done once in a connection, and once in a transaction, before a draw.

-- Whether drawing_node has passed in this connection, and the node number has not changed since.
CREATE OR REPLACE FUNCTION idgen_catalog.is_checked() RETURNS boolean
  LANGUAGE sql
  RETURN current_setting('idgen_portable.checked', true) = pg_sequence_last_value('idgen_catalog.session_end')::text;

CREATE OR REPLACE FUNCTION idgen_catalog.is_writable() RETURNS boolean
  LANGUAGE sql RETURN current_setting('transaction_read_only') = 'off';

CREATE OR REPLACE FUNCTION idgen_catalog.is_prepared() RETURNS boolean
  LANGUAGE sql RETURN current_setting('idgen_portable.prepared', true) = 'on';

-- This stands in for the native edition's wait for the disk.
CREATE OR REPLACE FUNCTION idgen_catalog.note_draws() RETURNS boolean
  LANGUAGE sql
  RETURN setval('idgen_catalog.flush', 1) IS NOT NULL AND set_config('idgen_portable.prepared', 'on', true) IS NOT NULL;

CREATE OR REPLACE FUNCTION idgen_catalog.prepare_transaction(caller text) RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN idgen_catalog.drawing_node(caller) IS NOT NULL AND idgen_catalog.note_draws();
END $$;

-- True, once the transaction may draw and will commit what it draws. Only the node number
-- can have changed since a connection's check, and it does not matter here. All roles may use `flush`.
CREATE OR REPLACE FUNCTION idgen_catalog.ready_for(caller text) RETURNS boolean
  LANGUAGE sql
  RETURN CASE WHEN idgen_catalog.is_prepared() THEN true
              WHEN current_setting('idgen_portable.checked', true) <> '' THEN idgen_catalog.note_draws()
              ELSE idgen_catalog.prepare_transaction(caller) END;

-- For values that are meant to leave the database.
CREATE OR REPLACE FUNCTION idgen_catalog.commit_to_disk() RETURNS text
  LANGUAGE sql RETURN CASE WHEN current_setting('synchronous_commit') = 'off'
                        THEN set_config('synchronous_commit', 'local', true) END;
$idgen_part$],
['once', '1.1', $idgen_part$
-- A function that runs as its owner cannot see who called it. Only that role can make a value of
-- this domain, which is good for one statement.
CREATE DOMAIN idgen_catalog.caller AS text
  CHECK (VALUE = extract(epoch FROM statement_timestamp())::text || ' ' || current_user);
$idgen_part$],
['code', '1.2', $idgen_part$
-- Making and reading values of idgen_catalog.caller.

CREATE OR REPLACE FUNCTION idgen_catalog.statement_tag() RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE RETURN extract(epoch FROM statement_timestamp())::text || ' ';

CREATE OR REPLACE FUNCTION idgen_catalog.me() RETURNS idgen_catalog.caller
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.statement_tag() || current_user;

CREATE OR REPLACE FUNCTION idgen_catalog.role_of(caller idgen_catalog.caller) RETURNS oid
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN CASE WHEN starts_with(caller, idgen_catalog.statement_tag())
           THEN to_regrole(quote_ident(substr(caller, strpos(caller, ' ') + 1))) END;
$idgen_part$],
['code', '1.2', $idgen_part$
-- A restore makes each object under the target's default privileges, and only then grants what the dump
-- has. That begins with pg_database_owner, and privileges keep their order. So those that stand before
-- pg_database_owner's were given by nobody.

CREATE OR REPLACE FUNCTION idgen_catalog.deliberate(privileges aclitem[]) RETURNS aclitem[]
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN privileges[(SELECT coalesce(min(place), 2147483647)::integer FROM unnest(privileges) WITH ORDINALITY listed (item, place)
                      WHERE starts_with(item::text, 'pg_database_owner=')):];

-- A default privilege is on a whole table, where a preset is on a column.
CREATE OR REPLACE FUNCTION idgen_catalog.is_deliberate(role oid, preset text) RETURNS boolean
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN NOT has_table_privilege(role, 'idgen_catalog.rights'::regclass::oid, 'REFERENCES')
      OR EXISTS (SELECT FROM pg_class c JOIN pg_attribute ON attrelid = c.oid,
                             aclexplode(nullif(idgen_catalog.deliberate(relacl) || attacl, '{}'))
                  WHERE c.oid = 'idgen_catalog.rights'::regclass AND attname = preset AND privilege_type = 'REFERENCES'
                    AND (grantee = 0 OR pg_has_role(role, grantee, 'USAGE')));
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- In the signature, %1$s stands for idgen's schema.
CREATE OR REPLACE FUNCTION idgen_catalog.require_grant(role oid, preset text, signature text) RETURNS boolean
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN idgen_catalog.holds(role, preset)
      OR idgen_catalog.was_granted(role, to_regprocedure(format('%1$s.' || signature, idgen_catalog.home())))
      OR idgen_catalog.require_preset(role, preset, 'function ' || split_part(signature, '(', 1));
END $$;

-- A function that is not for all is a shell with its caller's rights, around one that runs as idgen's
-- owner and begins with this. The usual ways to hold a preset need no query. No path.
CREATE OR REPLACE FUNCTION idgen_catalog.require_right(caller idgen_catalog.caller, preset text, signature text)
  RETURNS boolean
  LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
  role constant pg_catalog.oid := idgen_catalog.role_of(caller);
  rights constant pg_catalog.oid := 'idgen_catalog.rights'::pg_catalog.regclass;
BEGIN
  RETURN CASE WHEN pg_catalog.has_column_privilege(role, rights, preset, 'REFERENCES') AND (
                pg_catalog.pg_has_role(role, 'pg_database_owner', 'USAGE') OR NOT pg_catalog.has_table_privilege(role, rights, 'REFERENCES'))
           THEN true ELSE idgen_catalog.require_grant(role, preset, signature) END;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.run_grants(statements text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  EXECUTE statements;
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- Who may do what. All roles hold EXECUTE and SELECT on all of idgen's own schema, since a blanket GRANT
-- fails on an object where its grantor holds nothing. So each function that is not for all asks here.
-- src/store/catalog/rights.cpp gives the same answers to C++.

-- A right is REFERENCES on a column, which a blanket grant on idgen's own schema does not reach. Admins
-- hold it on the whole view. The functions are those for which EXECUTE can stand in for a preset, and a
-- function's column stands for a grant to PUBLIC.
CREATE OR REPLACE VIEW idgen_catalog.rights (
    admin, application, monitor, backup, idgen_lease, idgen_release, idgen_gapless, idgen_mask, idgen_unmask,
    idgen_mask_bigint, idgen_unmask_bigint, idgen_mask_code, idgen_unmask_code, idgen_mask_uuid, idgen_unmask_uuid,
    idgen_gapless_set, idgen_create_key, idgen_register_node, idgen_current_node, idgen_catch_up_plan) AS
  SELECT 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 WHERE false;
COMMENT ON VIEW idgen_catalog.rights IS 'its privileges are what idgen_grant has given';

CREATE OR REPLACE FUNCTION idgen_catalog.grantee_name(role oid) RETURNS text
  LANGUAGE sql STABLE RETURN CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END;

CREATE OR REPLACE FUNCTION idgen_catalog.holds(role oid, preset text) RETURNS boolean
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN coalesce(has_column_privilege(role, 'idgen_catalog.rights'::regclass::oid, preset, 'REFERENCES')
                    AND idgen_catalog.is_deliberate(role, preset)
                  OR pg_has_role(role, idgen_catalog.installer()::oid, 'USAGE'), false);

CREATE OR REPLACE FUNCTION idgen_catalog.was_granted(role oid, function regprocedure) RETURNS boolean
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM pg_proc p JOIN pg_attribute ON (attrelid, attname) = ('idgen_catalog.rights'::regclass, proname)
     WHERE p.oid = function AND (idgen_catalog.holds(role, attname) OR EXISTS (
       SELECT FROM aclexplode(nullif(idgen_catalog.deliberate(proacl), '{}'))
        WHERE CASE grantee WHEN 0 THEN grantor <> proowner ELSE pg_has_role(role, grantee, 'USAGE') END)));
END $$;

-- `object` is such as "view idgen_sessions". True, so that it fits in a condition.
CREATE OR REPLACE FUNCTION idgen_catalog.require_preset(role oid, preset text, object text) RETURNS boolean
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT idgen_catalog.holds(role, preset) THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for %s', object),
      HINT = format('An admin can allow it with: %s', idgen_catalog.granting_call(role, preset));
  END IF;
  RETURN true;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.granting_call(role oid, preset text) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN format('SELECT %s.idgen_grant(%L::regrole, %L::text);', idgen_catalog.home(), role::regrole, preset);

CREATE OR REPLACE FUNCTION idgen_catalog.require_monitor(object text) RETURNS boolean
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN idgen_catalog.require_preset(to_regrole(quote_ident(current_user)), 'monitor', object);

-- To select from a sequence is to name it, which takes its schema too.
CREATE OR REPLACE FUNCTION idgen_catalog.may_select(role name, seq regclass) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN has_sequence_privilege(role, seq, 'SELECT')
     AND has_schema_privilege(role, (SELECT relnamespace FROM pg_class WHERE oid = seq), 'USAGE');
$idgen_part$],
['code', '1.2', $idgen_part$
-- The id as text, in its printed form only, so that text's order and equality are the id's.
-- It is made whenever it is missing, since it goes with idgen's schema.
DO $$ BEGIN IF to_regtype('@extschema@.idgen') IS NULL THEN
CREATE DOMAIN @extschema@.idgen AS text COLLATE "C" CONSTRAINT printed_form CHECK (
  octet_length(VALUE) = 15 AND btrim(textsend(VALUE), '#0123456789abcdefghijklmnopqrstuvwxyz') = ''
  -- After each field's fill, no leading 0 and no more fill. A regular expression takes three times as long.
  AND NOT CASE
    WHEN VALUE LIKE '#####%' THEN VALUE LIKE '######%'
    WHEN VALUE LIKE '####%' THEN VALUE LIKE '####0%' OR VALUE LIKE '_____#%'
    WHEN VALUE LIKE '###%' THEN VALUE LIKE '###0%' OR VALUE LIKE '____%#_________%'
    WHEN VALUE LIKE '##%' THEN VALUE LIKE '##0%' OR VALUE LIKE '___%#_________%'
    ELSE VALUE LIKE '0%' OR VALUE LIKE '#0%' OR VALUE LIKE '_%#_________%' END
  AND NOT CASE
    WHEN VALUE NOT LIKE '______###%' THEN CASE
      WHEN VALUE LIKE '______##%' THEN VALUE LIKE '______##0%' OR VALUE LIKE '_________%#___%'
      ELSE VALUE LIKE '______0%' OR VALUE LIKE '______#0%' OR VALUE LIKE '_______%#___%' END
    WHEN VALUE NOT LIKE '______####%' THEN VALUE LIKE '______###0%' OR VALUE LIKE '__________%#___%'
    ELSE VALUE LIKE '______####0%' OR VALUE LIKE '___________#%' END
  AND CASE WHEN VALUE NOT LIKE '_____________%#%' THEN VALUE NOT LIKE '%0__' AND VALUE NOT LIKE '%#0_'
           ELSE VALUE LIKE '%##_' AND VALUE NOT LIKE '%#' END);
END IF; END $$;
COMMENT ON DOMAIN @extschema@.idgen IS 'a high-low id: session, counter and class';

-- How many sessions there are, and how many counters each has: 36^6. The planner puts in the number.
CREATE OR REPLACE FUNCTION idgen_catalog.field_size() RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN 2176782336;

-- Characters are packed into integers, since joining strings would cost more than the rest of an insert.
CREATE OR REPLACE FUNCTION idgen_catalog.digit_code(number integer) RETURNS integer
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN get_byte('0123456789abcdefghijklmnopqrstuvwxyz', number % 36);

CREATE OR REPLACE FUNCTION idgen_catalog.place_code(number bigint, unit bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN number < unit THEN ascii('#') ELSE idgen_catalog.digit_code((number / unit)::integer) END;

CREATE OR REPLACE FUNCTION idgen_catalog.field_bytes(number bigint) RETURNS bytea
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN substr(int8send(
    (idgen_catalog.place_code(number, 60466176) << 40) | (idgen_catalog.place_code(number, 1679616) << 32)
    | (idgen_catalog.place_code(number, 46656) << 24) | (idgen_catalog.place_code(number, 1296) << 16)
    | (idgen_catalog.place_code(number, 36) << 8) | idgen_catalog.digit_code((number % 36)::integer)), 3);

CREATE OR REPLACE FUNCTION idgen_catalog.print_ordinal(session bigint, counter bigint) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN encode(idgen_catalog.field_bytes(session) || idgen_catalog.field_bytes(counter), 'escape');

-- Of the three characters from that place on. Fill counts as 0.
CREATE OR REPLACE FUNCTION idgen_catalog.triple(id text, place integer) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN strpos('123456789abcdefghijklmnopqrstuvwxyz', substr(id, place, 1) COLLATE "C") * 1296
       + strpos('123456789abcdefghijklmnopqrstuvwxyz', substr(id, place + 1, 1) COLLATE "C") * 36
       + strpos('123456789abcdefghijklmnopqrstuvwxyz', substr(id, place + 2, 1) COLLATE "C");

-- Of the printed form's bytes with 0 as fill. In ASCII, 0 is 48 and a is 97.
CREATE OR REPLACE FUNCTION idgen_catalog.field_in(id bytea, start integer) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN (((((get_byte(id, start) - 48) % 39 * 36 + (get_byte(id, start + 1) - 48) % 39) * 36 + (get_byte(id, start + 2) - 48) % 39) * 36
           + (get_byte(id, start + 3) - 48) % 39) * 36 + (get_byte(id, start + 4) - 48) % 39) * 36::bigint + (get_byte(id, start + 5) - 48) % 39;

CREATE OR REPLACE FUNCTION idgen_catalog.ordinal_of(id bytea) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN idgen_catalog.field_in(id, 0) * idgen_catalog.field_size() + idgen_catalog.field_in(id, 6);

-- Any spelling of a field in the printed form, or NULL.
CREATE OR REPLACE FUNCTION idgen_catalog.read_field(field text, width integer) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN field COLLATE "C" ~ '^(#*[0-9a-z]+|[0-9a-z]+#*)$'
    THEN lpad(coalesce(nullif(ltrim(btrim(field, '#'), '0'), ''), '0'), width, '#') END;

-- btrim takes twelve bytes for each character of a text, and none for a bytea's.
CREATE OR REPLACE FUNCTION idgen_catalog.word_in_long_text(value text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  word bytea;
BEGIN
  IF octet_length(idgen_catalog.trimmed(left(value, 256))) <= 26 THEN
    word := btrim(convert_to(value, getdatabaseencoding()), convert_to(E' \t\n\013\f\r', 'SQL_ASCII'));
  END IF;
  RETURN CASE WHEN length(word) <= 26 THEN idgen_catalog.folded(encode(word, 'escape')) END;
END $$;

-- An id, a class or a ULID, trimmed and in lower case.
CREATE OR REPLACE FUNCTION idgen_catalog.word_in(value text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN octet_length(value) <= 256 THEN idgen_catalog.folded(value) ELSE idgen_catalog.word_in_long_text(value) END;

CREATE OR REPLACE FUNCTION idgen_catalog.try_id(id text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  id := idgen_catalog.word_in(id);
  RETURN CASE WHEN octet_length(id) = 15 THEN idgen_catalog.read_field(left(id, 6), 6)
    || idgen_catalog.read_field(substr(id, 7, 6), 6) || idgen_catalog.read_field(substr(id, 13), 3) END;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.read_id(id text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  printed constant text := idgen_catalog.try_id(id);
BEGIN
  IF printed IS NULL THEN
    RAISE invalid_text_representation USING
      MESSAGE = format('invalid input syntax for type idgen: "%s"', idgen_catalog.quotable(id));
  END IF;
  RETURN printed;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.read_class(class text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  name constant text := idgen_catalog.word_in(class);
  suffix constant text := CASE WHEN octet_length(name) <= 3 THEN idgen_catalog.read_field(name, 3) END;
BEGIN
  IF suffix IS NULL THEN
    PERFORM idgen_catalog.require_given('class', class IS NOT NULL);
    RAISE invalid_text_representation USING
      MESSAGE = format('invalid idgen class: "%s"', idgen_catalog.quotable(class)),
      HINT = 'A class is 1 to 3 of the characters 0-9 and a-z.';
  END IF;
  RETURN suffix;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.make_id(session bigint, counter bigint, suffix text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  session := idgen_catalog.in_range('session', session, 0, idgen_catalog.field_size() - 1);
  counter := idgen_catalog.in_range('counter', counter, 0, idgen_catalog.field_size() - 1);
  RETURN idgen_catalog.print_ordinal(session, counter) || suffix;
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE FUNCTION @extschema@.idgen_try(id idgen_catalog.c_text) RETURNS @extschema@.idgen
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN idgen_catalog.try_id(id);

CREATE OR REPLACE FUNCTION @extschema@.idgen_is_valid(id text) RETURNS boolean
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.try_id(id) IS NOT NULL;

CREATE OR REPLACE FUNCTION @extschema@.idgen_suffix(class text) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.read_class(class);

CREATE OR REPLACE FUNCTION @extschema@.idgen_make(session bigint, counter bigint, class idgen_catalog.c_text)
  RETURNS @extschema@.idgen
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN idgen_catalog.make_id(session, counter, idgen_catalog.read_class(class));

CREATE OR REPLACE FUNCTION @extschema@.idgen_session(id @extschema@.idgen) RETURNS bigint
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.triple(id, 1)::bigint * 46656 + idgen_catalog.triple(id, 4);

CREATE OR REPLACE FUNCTION @extschema@.idgen_counter(id @extschema@.idgen) RETURNS bigint
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.triple(id, 7)::bigint * 46656 + idgen_catalog.triple(id, 10);

CREATE OR REPLACE FUNCTION @extschema@.idgen_class(id @extschema@.idgen) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN ltrim(right(id, 3), '#');

CREATE OR REPLACE FUNCTION @extschema@.idgen_class_number(id @extschema@.idgen) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.triple(id, 13);

CREATE OR REPLACE FUNCTION @extschema@.idgen_class_number(class text) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.triple(idgen_catalog.read_class(class), 1);

CREATE OR REPLACE FUNCTION @extschema@.idgen_class_name(number integer) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN ltrim(right(idgen_catalog.make_id(
    0, idgen_catalog.in_range('class number', number, 0, 46655), ''), 3), '#');

CREATE OR REPLACE FUNCTION @extschema@.idgen_node(id @extschema@.idgen) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.triple(id, 1) / 36;

CREATE OR REPLACE FUNCTION @extschema@.idgen_url(id @extschema@.idgen) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN replace(id, '#', '0');

CREATE OR REPLACE FUNCTION @extschema@.idgen_is(id @extschema@.idgen, class text) RETURNS boolean
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN right(id, 3) = @extschema@.idgen_suffix(class);
$idgen_part$],
['code', '1.2', $idgen_part$
COMMENT ON FUNCTION @extschema@.idgen_suffix(text) IS 'a class as right(id, 3) prints it';
COMMENT ON FUNCTION @extschema@.idgen_make(bigint, bigint, idgen_catalog.c_text) IS 'the id with these parts';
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
COMMENT ON FUNCTION @extschema@.idgen_try(idgen_catalog.c_text) IS 'the id, or NULL if the text is none';
COMMENT ON FUNCTION @extschema@.idgen_is(@extschema@.idgen, text) IS
  'whether an id has this class, however it is spelled';
$idgen_part$],
['code', '1.2', $idgen_part$
-- What the server's catalogs say of types, defaults and sequences.

CREATE OR REPLACE FUNCTION idgen_catalog.id_type() RETURNS regtype
  LANGUAGE sql STABLE PARALLEL SAFE RETURN '@extschema@.idgen'::regtype;

-- A type, and each domain that it is built on.
CREATE OR REPLACE FUNCTION idgen_catalog.type_chain(type oid) RETURNS SETOF oid
  LANGUAGE sql STABLE PARALLEL SAFE ROWS 2
BEGIN ATOMIC
  WITH RECURSIVE chain (oid) AS (
    SELECT type UNION SELECT typbasetype FROM chain, LATERAL (
      SELECT typbasetype FROM pg_type t WHERE t.oid = chain.oid AND typtype = 'd' OFFSET 0) domain)
  TABLE chain;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.default_of(tbl oid, col smallint) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE SET standard_conforming_strings = on SET quote_all_identifiers = off
  RETURN coalesce(
    -- Naming the table would lock it, and only a generated column needs that.
    (SELECT pg_get_expr(adbin, CASE attgenerated WHEN '' THEN 0 ELSE adrelid END)
       FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum) WHERE (adrelid, adnum) = (tbl, col)),
    (SELECT pg_get_expr(typdefaultbin, 0) FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
      WHERE (attrelid, attnum) = (tbl, col)));

-- What follows the opening parenthesis, if the expression is a call of that function of idgen's.
CREATE OR REPLACE FUNCTION idgen_catalog.arguments_in(expression text, function text) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN (SELECT substr(call, length(head) + 1)
            FROM ltrim(expression, '(') call, format('%s.%s(', idgen_catalog.home(), function) head
           WHERE starts_with(call, head));

-- The increasing generator whose values a default gives as they are, and the constant that names its layout or prefix.
-- The server prints an operator in parentheses, so what begins with a call is nothing but that call.
CREATE OR REPLACE FUNCTION idgen_catalog.increasing_call(expression text, OUT generator text, OUT argument text)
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
CREATE OR REPLACE FUNCTION idgen_catalog.has_default_options(options pg_sequence) RETURNS boolean
  LANGUAGE sql IMMUTABLE
  RETURN (options.seqstart, options.seqincrement, options.seqmin, options.seqmax) = (1, 1, 1, 9223372036854775807);
$idgen_part$],
['code', '1.2', $idgen_part$
-- The first session that is not the node's. With no number, a database has them all.
CREATE OR REPLACE FUNCTION idgen_catalog.end_session(node integer) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN coalesce((node + 1) * 1679616::bigint, 2176782336);
$idgen_part$],
['code', '1.2', $idgen_part$
-- The table idgen_catalog.node says which node this is. The sequence session_end repeats that, for
-- snapshots that are too old to see it and for is_checked, and is put right whenever it differs.

CREATE OR REPLACE VIEW idgen_catalog.here AS
  SELECT (pg_control_system()).system_identifier AS system_id, oid AS database
    FROM pg_database WHERE datname = current_database();

CREATE OR REPLACE FUNCTION idgen_catalog.own_node() RETURNS integer
  LANGUAGE sql STABLE PARALLEL RESTRICTED
  RETURN (SELECT node FROM idgen_catalog.node JOIN idgen_catalog.here USING (system_id, database));

CREATE OR REPLACE FUNCTION idgen_catalog.first_session(node integer) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN greatest(node * 1679616::bigint, 1);

-- As snowflakes and serials show it: 0 for the end of all sessions.
CREATE OR REPLACE FUNCTION idgen_catalog.node_ending_at(session bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN (session / 1679616::bigint - 1) % 1295;

-- Each change of the table gives the sequence a new file.
CREATE OR REPLACE FUNCTION idgen_catalog.sees_node() RETURNS boolean
  LANGUAGE sql STABLE
  RETURN (SELECT relfilenode = pg_relation_filenode(oid) FROM pg_class WHERE oid = 'idgen_catalog.session_end'::regclass);

-- The node whose sessions it uses: in a copy, the original. NULL if there is none.
CREATE OR REPLACE FUNCTION idgen_catalog.latest_node() RETURNS integer
  LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  ending bigint;
BEGIN
  IF idgen_catalog.sees_node() THEN
    RETURN (SELECT node FROM idgen_catalog.node LEFT JOIN idgen_catalog.here USING (system_id, database)
             ORDER BY here.database IS NULL, since DESC LIMIT 1);
  END IF;
  ending := pg_sequence_last_value('idgen_catalog.session_end');
  IF (ending % 1679616 = 0 AND ending <= idgen_catalog.end_session(1023)) IS NOT TRUE THEN
    RAISE serialization_failure USING MESSAGE = 'could not serialize access due to a concurrent change of the node number';
  END IF;
  RETURN idgen_catalog.node_ending_at(ending);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.reading_node() RETURNS integer
  LANGUAGE sql STABLE RETURN coalesce(idgen_catalog.latest_node(), 0);

CREATE OR REPLACE FUNCTION idgen_catalog.is_copy() RETURNS boolean
  LANGUAGE sql STABLE RETURN EXISTS (SELECT FROM idgen_catalog.node) AND idgen_catalog.own_node() IS NULL;

CREATE OR REPLACE FUNCTION idgen_catalog.require_own_node(caller text) RETURNS void
  LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF idgen_catalog.is_copy() THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('cannot execute %s in a copy of node %s until idgen_set_node numbers it',
                       caller, idgen_catalog.latest_node()),
      HINT = format('Run SELECT idgen_set_node(%s) if this database replaces that node, or give it '
                    'an unused number.', idgen_catalog.latest_node());
  END IF;
END $$;

-- reading_node, if the database may draw. Using session_end first waits for an idgen_set_node that is under way.
CREATE OR REPLACE FUNCTION idgen_catalog.drawing_node(caller text) RETURNS integer
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  stored constant bigint := pg_sequence_last_value('idgen_catalog.session_end');
  ending bigint;
BEGIN
  IF NOT idgen_catalog.is_writable() THEN
    RAISE read_only_sql_transaction USING MESSAGE = format('cannot execute %s in a read-only transaction', caller);
  ELSIF current_setting('idgen_portable.checked', true) = stored::text THEN
    RETURN idgen_catalog.node_ending_at(stored);
  END IF;
  PERFORM idgen_catalog.require_privileges(), idgen_catalog.require_own_node(caller), idgen_catalog.pass_lost_sessions();
  ending := idgen_catalog.end_session(idgen_catalog.latest_node());
  IF idgen_catalog.sees_node() THEN
    PERFORM setval('idgen_catalog.session_end', ending) WHERE stored IS DISTINCT FROM ending;
    PERFORM set_config('idgen_portable.checked', ending::text, false);
  END IF;
  RETURN idgen_catalog.node_ending_at(ending);
END $$;

-- Also for the rows of a restore or a subscription. RESTART, unlike setval, takes effect as the transaction commits.
CREATE OR REPLACE FUNCTION idgen_catalog.announce_node() RETURNS trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  ALTER SEQUENCE idgen_catalog.session_end RESTART;
  RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.current_node(caller idgen_catalog.caller) RETURNS integer
  LANGUAGE sql STABLE PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN CASE WHEN idgen_catalog.require_right(caller, 'admin', 'idgen_current_node()') THEN idgen_catalog.own_node() END;

CREATE OR REPLACE FUNCTION @extschema@.idgen_current_node() RETURNS integer
  LANGUAGE sql STABLE PARALLEL RESTRICTED RETURN idgen_catalog.current_node(idgen_catalog.me());

-- Unlike a SELECT, this fails under a snapshot that is too old to see the row.
CREATE OR REPLACE FUNCTION idgen_catalog.raise_earlier_frontier(ending bigint, lowest bigint) RETURNS bigint
  LANGUAGE sql
BEGIN ATOMIC
  INSERT INTO idgen_catalog.earlier_frontier AS f VALUES (ending, lowest)
  ON CONFLICT (session_end) DO UPDATE SET session = greatest(f.session, lowest) RETURNING session;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.set_node(caller idgen_catalog.caller, node integer) RETURNS void
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'admin', 'idgen_set_node(integer)');
  old_node integer;
  frontier bigint;
BEGIN
  PERFORM idgen_catalog.in_range('node', node, 0, 1023),
          idgen_catalog.exclude_others_from_both('idgen_catalog.session_end', 'idgen_catalog.cursor'), idgen_catalog.pass_lost_sessions();
  old_node := idgen_catalog.node_of_frontier();
  PERFORM idgen_catalog.raise_earlier_frontier(idgen_catalog.end_session(old_node), idgen_catalog.next_session());
  -- With no number, the database may have used any session below its frontier.
  frontier := greatest(idgen_catalog.raise_earlier_frontier(idgen_catalog.end_session(node), idgen_catalog.first_session(node)),
                       idgen_catalog.raise_earlier_frontier(idgen_catalog.end_session(NULL), 1));
  PERFORM idgen_catalog.require_sessions(frontier, node);
  IF (node = old_node AND node = idgen_catalog.own_node()) IS NOT TRUE THEN
    PERFORM idgen_catalog.restart_sessions(frontier);
  END IF;
  -- Later than all others, whatever the clock has done.
  INSERT INTO idgen_catalog.node
  SELECT set_node.node, *, greatest(now(), (SELECT max(since) + '1 us' FROM idgen_catalog.node))
    FROM idgen_catalog.here
  ON CONFLICT (system_id, database) DO UPDATE SET node = EXCLUDED.node, since = EXCLUDED.since;
  PERFORM setval('idgen_catalog.session_end', idgen_catalog.end_session(node));
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_set_node(node integer) RETURNS void
  LANGUAGE sql RETURN idgen_catalog.set_node(idgen_catalog.me(), node);
$idgen_part$],
['code', '1.2', $idgen_part$
COMMENT ON FUNCTION @extschema@.idgen_set_node(integer) IS 'numbers this database, from commit on';
COMMENT ON FUNCTION @extschema@.idgen_current_node() IS 'this database''s node number, or NULL';

-- Citus keeps the rows of these tables in shards, and gives each worker a range of these sequences.
CREATE OR REPLACE FUNCTION idgen_catalog.citus_relations(among oid[]) RETURNS SETOF regclass
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF to_regclass('pg_catalog.pg_dist_partition') IS NOT NULL THEN
    RETURN QUERY SELECT logicalrelid FROM pg_dist_partition WHERE logicalrelid = ANY (among)
           UNION SELECT objid::regclass FROM pg_dist_object WHERE classid = 'pg_class'::regclass AND objid = ANY (among);
  END IF;
END $$;

-- All its tables but the local ones, whose only shard is on the coordinator.
CREATE OR REPLACE FUNCTION idgen_catalog.is_on_citus_workers(tbl regclass) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM idgen_catalog.citus_relations(ARRAY[tbl::oid])) THEN
    RETURN false;
  END IF;
  RETURN EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = tbl AND (partmethod <> 'n' OR colocationid <> 0));
END $$;

-- Citus sends a query to its workers, but no call that takes a key or a right away, and what it sends on request is
-- not rolled back. So the coordinator goes last. `holdings` is a query for what a worker must no longer have.
CREATE OR REPLACE FUNCTION idgen_catalog.require_workers_first(problem text, holdings text, call text) RETURNS void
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
$idgen_part$],
['once', '1.2', $idgen_part$
CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON idgen_catalog.node
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.announce_node();
ALTER TABLE idgen_catalog.node ENABLE ALWAYS TRIGGER announce;
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE FUNCTION idgen_catalog.register_node(caller idgen_catalog.caller, name text) RETURNS integer
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'admin', 'idgen_register_node(text)');
  number integer;
BEGIN
  PERFORM idgen_catalog.require_given('node name', name IS NOT NULL);
  IF octet_length(name) NOT BETWEEN 1 AND 1024 THEN
    RAISE invalid_parameter_value USING MESSAGE = 'a node name must have 1 to 1024 bytes';
  END IF;
  LOCK idgen_catalog.registry IN SHARE ROW EXCLUSIVE MODE;
  SELECT node INTO number FROM idgen_catalog.registry r WHERE r.name = register_node.name COLLATE "C";
  IF NOT FOUND THEN
    INSERT INTO idgen_catalog.registry
    SELECT register_node.name, free FROM generate_series(1, 1023) free
     WHERE free NOT IN (SELECT node FROM idgen_catalog.registry UNION ALL SELECT node FROM idgen_catalog.node)
     ORDER BY free LIMIT 1 ON CONFLICT DO NOTHING RETURNING node INTO number;
  END IF;
  IF number IS NULL THEN
    RAISE sequence_generator_limit_exceeded USING MESSAGE = 'all node numbers are taken';
  END IF;
  RETURN number;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_register_node(name text) RETURNS integer
  LANGUAGE sql RETURN idgen_catalog.register_node(idgen_catalog.me(), name);
$idgen_part$],
['code', '1.2', $idgen_part$
COMMENT ON FUNCTION @extschema@.idgen_register_node(text) IS
  'a stable, distinct node number for this name';

-- The subquery keeps a blanket GRANT ALL from making it writable.
CREATE OR REPLACE VIEW @extschema@.idgen_nodes WITH (security_barrier) AS
  SELECT node, name, since FROM (TABLE idgen_catalog.registry) registry
   WHERE idgen_catalog.require_monitor('view idgen_nodes') ORDER BY node;
COMMENT ON VIEW @extschema@.idgen_nodes IS 'the numbers that idgen_register_node has given out';
$idgen_part$],
['code', '1.2', $idgen_part$
-- Of up to seven bytes.
CREATE OR REPLACE FUNCTION idgen_catalog.number_in(bytes bytea) RETURNS bigint
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN ('x' || lpad(encode(bytes, 'hex'), 16, '0'))::bit(64)::bigint;

CREATE OR REPLACE FUNCTION idgen_catalog.shard_of(key numeric, shards integer) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN key % idgen_catalog.in_range('shard count', shards, 1, 2147483647, '22023');

CREATE OR REPLACE FUNCTION @extschema@.idgen_shard(id bigint, shards integer DEFAULT 1024) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.shard_of(id + 18446744073709551616 * (id < 0)::integer, shards);

CREATE OR REPLACE FUNCTION @extschema@.idgen_shard(id @extschema@.idgen, shards integer DEFAULT 1024)
  RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.shard_of(@extschema@.idgen_session(id) + @extschema@.idgen_counter(id), shards);

CREATE OR REPLACE FUNCTION @extschema@.idgen_shard(id uuid, shards integer DEFAULT 1024) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.shard_of(idgen_catalog.number_in(substr(uuid_send(id), 10)), shards);
$idgen_part$],
['code', '1.2', $idgen_part$
COMMENT ON FUNCTION @extschema@.idgen_shard(bigint, integer) IS
  'id % shards, a negative id read as unsigned';
COMMENT ON FUNCTION @extschema@.idgen_shard(@extschema@.idgen, integer) IS
  '(session + counter) % shards';
COMMENT ON FUNCTION @extschema@.idgen_shard(uuid, integer) IS
  'the last 7 bytes % shards';
$idgen_part$],
['code', '1.2', $idgen_part$
-- A promotion and a point-in-time recovery each begin a timeline. NULL on a standby, and where it is hidden.
CREATE OR REPLACE FUNCTION idgen_catalog.current_timeline() RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::bigint;
EXCEPTION WHEN insufficient_privilege OR undefined_function OR feature_not_supported OR object_not_in_prerequisite_state
               OR internal_error THEN
  RETURN NULL;
END $$;
$idgen_part$],
['once', '1.2', $idgen_part$
-- The server's session once more, as witness_of gives it. No one sum or factor keeps it in step with the
-- cursor, which could be raised into a session that is leased.
CREATE SEQUENCE idgen_catalog.server_session;
-- The timeline on which the sessions were last used.
CREATE SEQUENCE idgen_catalog.timeline;
SELECT setval('idgen_catalog.timeline', idgen_catalog.current_timeline());
$idgen_part$],
['code', '1.2', $idgen_part$
-- idgen_next. A connection notes the *run* that it last drew from: 36^3 ids of the server's session, which
-- differ only in their last three digits. Within it, a draw is a nextval and those digits.

-- Draws under the lock, from a new session if nobody has taken one meanwhile.
CREATE OR REPLACE FUNCTION idgen_catalog.draw_anew() RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  drawn bigint;
BEGIN
  PERFORM idgen_catalog.lock_sessions();
  drawn := nextval('idgen_catalog.cursor');
  IF NOT idgen_catalog.is_in_session(drawn) THEN
    -- So that calls that fail here never add up to the next session.
    PERFORM idgen_catalog.end_server_session();
    drawn := setval('idgen_catalog.cursor', idgen_catalog.take_session() * 4000000000);
    PERFORM setval('idgen_catalog.server_session', idgen_catalog.witness_of(drawn));
  END IF;
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  RETURN drawn;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.draw_from_cursor() RETURNS bigint
  LANGUAGE sql RETURN CASE WHEN idgen_catalog.ready_for('idgen_next()') THEN nextval('idgen_catalog.cursor') END;

CREATE OR REPLACE FUNCTION idgen_catalog.print_drawn(drawn bigint) RETURNS text
  LANGUAGE sql IMMUTABLE RETURN idgen_catalog.print_ordinal(drawn / 4000000000, drawn % 4000000000);

CREATE OR REPLACE FUNCTION idgen_catalog.begin_run(drawn bigint) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  ordinal text;
BEGIN
  IF NOT idgen_catalog.is_in_session(drawn) THEN
    drawn := idgen_catalog.draw_anew();
  END IF;
  ordinal := idgen_catalog.print_drawn(drawn);
  -- Below that, the three digits have fill.
  IF drawn % 4000000000 >= 1296 THEN
    PERFORM set_config('idgen_portable.run', (drawn - drawn % 4000000000 % 46656)::text, false),
            set_config('idgen_portable.run_digits', left(ordinal, 9), false);
  END IF;
  RETURN ordinal;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.place_in_run(drawn bigint) RETURNS bigint
  LANGUAGE sql RETURN drawn - nullif(current_setting('idgen_portable.run', true), '')::bigint;

CREATE OR REPLACE FUNCTION idgen_catalog.is_in_run(place bigint) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN place BETWEEN 0 AND 46655;

CREATE OR REPLACE FUNCTION idgen_catalog.print_in_run(place integer) RETURNS text
  LANGUAGE sql
  RETURN current_setting('idgen_portable.run_digits') || encode(set_byte(set_byte(set_byte('...',
    0, idgen_catalog.digit_code(place / 1296)), 1, idgen_catalog.digit_code(place / 36)), 2, idgen_catalog.digit_code(place)), 'escape');

-- No path.
CREATE OR REPLACE FUNCTION idgen_catalog.next_ordinal() RETURNS text
  LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
  drawn pg_catalog.int8 := idgen_catalog.draw_from_cursor();
  place pg_catalog.int8 := idgen_catalog.place_in_run(drawn);
BEGIN
  RETURN CASE WHEN idgen_catalog.is_in_run(place) THEN idgen_catalog.print_in_run(place::pg_catalog.int4)
              ELSE idgen_catalog.begin_run(drawn) END;
END $$;

-- The planner puts the body in its place, and so reads a constant class only once.
CREATE OR REPLACE FUNCTION @extschema@.idgen_next(class text) RETURNS @extschema@.idgen
  LANGUAGE sql RETURN idgen_catalog.next_ordinal() || idgen_catalog.read_class(class);
$idgen_part$],
['code', '1.2', $idgen_part$
-- The frontier, and taking sessions from it.

-- A sequence holds session * 4,000,000,000, so that a script that adds a million does not use up a node's
-- sessions. It skips as many as idgen_skip_ahead. A dump of version 1.1 brings the session as it is.
CREATE OR REPLACE FUNCTION idgen_catalog.session_in(value bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE
  RETURN CASE WHEN value < 4000000000 THEN value ELSE value / 4000000000 + least(value % 4000000000, 10000) END;

CREATE OR REPLACE FUNCTION idgen_catalog.store_session(seq regclass, session bigint) RETURNS bigint
  LANGUAGE sql RETURN setval(seq, session * 4000000000) / 4000000000;

CREATE OR REPLACE FUNCTION idgen_catalog.witness_of(drawn bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE RETURN drawn / 4000000000 + (1::bigint << 40);

CREATE OR REPLACE FUNCTION idgen_catalog.last_drawn() RETURNS bigint
  LANGUAGE sql RETURN coalesce(pg_sequence_last_value('idgen_catalog.cursor'), idgen_catalog.field_size());

CREATE OR REPLACE FUNCTION idgen_catalog.is_beyond_session(drawn bigint) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN drawn % 4000000000 >= idgen_catalog.field_size();

CREATE OR REPLACE FUNCTION idgen_catalog.is_in_session(drawn bigint) RETURNS boolean
  LANGUAGE sql
  RETURN coalesce(NOT idgen_catalog.is_beyond_session(drawn)
                  AND idgen_catalog.witness_of(drawn) = pg_sequence_last_value('idgen_catalog.server_session'), false);

-- Using the cursor first waits for an idgen_set_node that is under way.
CREATE OR REPLACE FUNCTION idgen_catalog.lock_sessions() RETURNS void
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.last_drawn();
  SELECT idgen_catalog.lock_briefly('idgen_catalog.cursor');
END;

-- A dump reads its sequences one after another, and so can have a cursor beyond its frontier.
CREATE OR REPLACE FUNCTION idgen_catalog.next_session() RETURNS bigint
  LANGUAGE sql
  RETURN (SELECT greatest(idgen_catalog.session_in(last_value), idgen_catalog.last_drawn() / 4000000000 + 1)
            FROM idgen_catalog.frontier);

-- A subscriber has its publisher's number, but sequences of its own.
CREATE OR REPLACE FUNCTION idgen_catalog.node_of_frontier() RETURNS integer
  LANGUAGE sql
  RETURN CASE WHEN idgen_catalog.next_session() >= idgen_catalog.first_session(idgen_catalog.latest_node()) THEN idgen_catalog.latest_node() END;

CREATE OR REPLACE FUNCTION idgen_catalog.first_unretired() RETURNS bigint
  LANGUAGE sql RETURN (SELECT idgen_catalog.session_in(last_value) FROM idgen_catalog.retired_below);

CREATE OR REPLACE FUNCTION idgen_catalog.recovery_of(node integer) RETURNS text
  LANGUAGE sql STABLE
  RETURN format('SELECT %s.idgen_set_node(%s); SELECT * FROM %1$s.idgen_catch_up(); SELECT * FROM idgen_catalog.skip_sessions();',
                idgen_catalog.home(), node);

CREATE OR REPLACE FUNCTION idgen_catalog.require_sessions(next_session bigint, node integer) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF next_session >= idgen_catalog.end_session(node) THEN
    RAISE sequence_generator_limit_exceeded USING MESSAGE = 'all sessions of this node are used up',
      HINT = 'Give the database a higher, unused number with idgen_set_node.';
  ELSIF next_session < idgen_catalog.first_session(node) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('the stored sessions are not those of node %s', node),
      DETAIL = 'The sequences in schema idgen_catalog have been set back.',
      HINT = 'In one transaction, run: ' || idgen_catalog.recovery_of(node);
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.take_session() RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  session constant bigint := idgen_catalog.next_session();
BEGIN
  PERFORM idgen_catalog.require_sessions(session, idgen_catalog.latest_node());
  RETURN idgen_catalog.store_session('idgen_catalog.frontier', session + 1) - 1;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.end_server_session() RETURNS bigint
  LANGUAGE sql
  RETURN setval('idgen_catalog.cursor',
                idgen_catalog.last_drawn() / 4000000000 * 4000000000 + idgen_catalog.field_size());

-- Under the lock. Returns the frontier.
CREATE OR REPLACE FUNCTION idgen_catalog.retire_below(session bigint) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  frontier constant bigint := idgen_catalog.store_session('idgen_catalog.frontier', greatest(idgen_catalog.next_session(), session));
BEGIN
  PERFORM idgen_catalog.store_session('idgen_catalog.retired_below', greatest(idgen_catalog.first_unretired(), session));
  PERFORM idgen_catalog.end_server_session() WHERE idgen_catalog.last_drawn() / 4000000000 < session;
  RETURN frontier;
END $$;

-- For another node number. With their new files, the sequences change only as the transaction commits.
CREATE OR REPLACE FUNCTION idgen_catalog.restart_sessions(session bigint) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  ALTER SEQUENCE idgen_catalog.cursor RESTART;
  ALTER SEQUENCE idgen_catalog.server_session RESTART;
  ALTER SEQUENCE idgen_catalog.frontier RESTART;
  ALTER SEQUENCE idgen_catalog.retired_below RESTART;
  PERFORM idgen_catalog.retire_below(session);
END $$;

-- 100 for each timeline since the sessions were last used, as in the native edition. NULL for none.
CREATE OR REPLACE FUNCTION idgen_catalog.lost_sessions() RETURNS bigint
  LANGUAGE sql
  RETURN (SELECT 100 * greatest(now - last_value, 1) FROM idgen_catalog.timeline, idgen_catalog.current_timeline() now
           WHERE now <> last_value);

CREATE OR REPLACE FUNCTION idgen_catalog.frontier_now() RETURNS bigint
  LANGUAGE sql
  RETURN least(idgen_catalog.next_session() + coalesce(idgen_catalog.lost_sessions(), 0),
               idgen_catalog.end_session(idgen_catalog.latest_node()));

CREATE OR REPLACE FUNCTION idgen_catalog.pass_lost_sessions() RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF idgen_catalog.lost_sessions() IS NOT NULL THEN
    PERFORM idgen_catalog.lock_sessions();
    IF idgen_catalog.lost_sessions() IS NOT NULL THEN
      PERFORM idgen_catalog.retire_below(idgen_catalog.frontier_now());
      PERFORM setval('idgen_catalog.timeline', idgen_catalog.current_timeline());
    END IF;
    RAISE SQLSTATE 'IDGEN';
  END IF;
EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.advance_frontier(caller idgen_catalog.caller, session bigint) RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'admin', 'idgen_advance(bigint)');
  frontier bigint;
BEGIN
  PERFORM idgen_catalog.in_range('session', session, 0, idgen_catalog.field_size() - 1),
          idgen_catalog.ready_for('idgen_advance()');
  BEGIN
    PERFORM idgen_catalog.lock_sessions();
    frontier := idgen_catalog.retire_below(
      idgen_catalog.in_range('session', session, 0, idgen_catalog.end_session(idgen_catalog.latest_node()) - 1));
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    RETURN frontier;
  END;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_advance(session bigint) RETURNS bigint
  LANGUAGE sql RETURN idgen_catalog.advance_frontier(idgen_catalog.me(), session);
$idgen_part$],
['code', '1.2', $idgen_part$
COMMENT ON FUNCTION @extschema@.idgen_next(text) IS 'a new high-low id of this class';
COMMENT ON FUNCTION @extschema@.idgen_advance(bigint) IS
  'moves the frontier up to this session, retires those below, returns the frontier';
$idgen_part$],
['code', '1.2', $idgen_part$
-- Under SERIALIZABLE, a search of these small tables would conflict with every other lease and release.
-- An insert that meets a row finds it with no predicate lock, and so does a scan by ctid. Where there is
-- no row, it leaves a stand-in with session -1, which the caller takes away.

CREATE OR REPLACE VIEW idgen_catalog.waiting AS
  SELECT * FROM idgen_catalog.parked
   WHERE ticket > (SELECT last_value FROM idgen_catalog.served)
     AND session >= (SELECT idgen_catalog.first_unretired()) AND session < (SELECT idgen_catalog.next_session());

-- NULL if another transaction has the row, or the snapshot is too old for it.
CREATE OR REPLACE FUNCTION idgen_catalog.take_parked(wanted bigint) RETURNS idgen_catalog.parked
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET lock_timeout = '1ms' SET enable_seqscan = off SET jit = off AS $$
DECLARE
  place tid;
  taken idgen_catalog.parked;
BEGIN
  INSERT INTO idgen_catalog.parked AS p VALUES (wanted, -1, 0, now(), '0')
  ON CONFLICT (ticket) DO UPDATE SET since = p.since RETURNING ctid INTO place;
  DELETE FROM idgen_catalog.parked WHERE ctid = place RETURNING * INTO taken;
  RETURN taken;
EXCEPTION WHEN serialization_failure OR lock_not_available THEN
  RETURN NULL;
END $$;

-- Under the lock. Serves the queue up to its first session that can be leased, if it gets that far.
CREATE OR REPLACE FUNCTION idgen_catalog.serve_parked() RETURNS idgen_catalog.parked
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET enable_bitmapscan = off
  SET jit = off AS $$
DECLARE
  served bigint := (SELECT last_value FROM idgen_catalog.served);
  head idgen_catalog.parked;
BEGIN
  FOR step IN 1 .. 1000 LOOP
    IF current_setting('transaction_isolation') <> 'serializable' THEN
      SELECT * INTO head FROM idgen_catalog.parked WHERE ticket > served ORDER BY ticket LIMIT 1;
    ELSE
      head := CASE WHEN served < pg_sequence_last_value('idgen_catalog.tickets') THEN idgen_catalog.take_parked(served + 1) END;
    END IF;
    -- Not one that this transaction has parked: a rollback would revive its token.
    EXIT WHEN head.ticket IS NULL OR head.parked_by = pg_current_xact_id();
    served := setval('idgen_catalog.served', head.ticket);
    IF head.session >= idgen_catalog.first_unretired() AND head.session < idgen_catalog.next_session() THEN
      RETURN head;
    END IF;
  END LOOP;
  RETURN NULL;
END $$;

-- Those that were passed over, or claimed by a lease that rolled back. Once in a transaction, which would
-- otherwise walk through all that it has deleted.
CREATE OR REPLACE FUNCTION idgen_catalog.sweep_parked() RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF current_setting('transaction_isolation') <> 'serializable'
     AND current_setting('idgen_portable.swept', true) IS DISTINCT FROM 'on' THEN
    PERFORM set_config('idgen_portable.swept', 'on', true);
    BEGIN
      DELETE FROM idgen_catalog.parked WHERE ticket = ANY (ARRAY(
        SELECT ticket FROM idgen_catalog.parked WHERE ticket <= (SELECT last_value FROM idgen_catalog.served) FOR UPDATE SKIP LOCKED));
    EXCEPTION WHEN serialization_failure THEN
    END;
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.lease_session(
    caller idgen_catalog.caller, holder text, OUT session bigint, OUT next_counter bigint, OUT token uuid)
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application', 'idgen_lease(text)');
  claimed idgen_catalog.parked;
BEGIN
  holder := idgen_catalog.limited('holder', coalesce(holder, ''), 1024);
  PERFORM idgen_catalog.ready_for('idgen_lease()'), idgen_catalog.commit_to_disk();
  BEGIN
    PERFORM idgen_catalog.lock_sessions();
    claimed := idgen_catalog.serve_parked();
    session := coalesce(claimed.session, idgen_catalog.take_session());
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  END;
  PERFORM idgen_catalog.take_parked(claimed.ticket) WHERE claimed.ticket IS NOT NULL;
  PERFORM idgen_catalog.sweep_parked();
  next_counter := coalesce(claimed.next_counter, 0);
  token := gen_random_uuid();
  INSERT INTO idgen_catalog.lease VALUES (token, session, next_counter, clock_timestamp(), holder);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_lease(
    holder text DEFAULT current_setting('application_name'),
    OUT session bigint,
    OUT next_counter bigint,
    OUT token uuid)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT * FROM idgen_catalog.lease_session(idgen_catalog.me(), holder);
END;

CREATE OR REPLACE FUNCTION idgen_catalog.release_session(
    caller idgen_catalog.caller, token uuid, next_counter bigint) RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application', 'idgen_release(uuid, bigint)');
  place tid;
  ended idgen_catalog.lease;
BEGIN
  PERFORM idgen_catalog.require_given('next_counter', next_counter IS NOT NULL);
  INSERT INTO idgen_catalog.lease AS l SELECT token, -1, 0, now(), '' WHERE token IS NOT NULL
  ON CONFLICT ON CONSTRAINT lease_pkey DO UPDATE SET since = l.since RETURNING l.ctid INTO place;
  DELETE FROM idgen_catalog.lease l WHERE l.ctid = place RETURNING l.* INTO ended;
  IF coalesce(ended.session, -1) < 0 THEN
    RETURN false;
  ELSIF idgen_catalog.in_range('counter', next_counter, ended.next_counter, idgen_catalog.field_size(), '22023')
        < idgen_catalog.field_size() THEN
    INSERT INTO idgen_catalog.parked VALUES (nextval('idgen_catalog.tickets'), ended.session,
                                             next_counter, clock_timestamp(), pg_current_xact_id());
  END IF;
  RETURN true;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_release(token uuid, next_counter bigint) RETURNS boolean
  LANGUAGE sql RETURN idgen_catalog.release_session(idgen_catalog.me(), token, next_counter);

-- As the next draw will find them, also after a promotion.
CREATE OR REPLACE FUNCTION idgen_catalog.session_rows()
  RETURNS TABLE (session bigint, next_counter bigint, state text, holder text, since timestamptz)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT * FROM (
    SELECT upcoming / 4000000000, upcoming % 4000000000, 'server', NULL::text, NULL::timestamptz
      FROM (SELECT idgen_catalog.last_drawn() + 1) cursor (upcoming) WHERE idgen_catalog.is_in_session(upcoming)
    UNION ALL SELECT session, next_counter, 'parked', NULL, since FROM idgen_catalog.waiting) usable
   WHERE (SELECT idgen_catalog.lost_sessions()) IS NULL
  UNION ALL SELECT session, next_counter, 'leased', holder, since FROM idgen_catalog.lease
  UNION ALL SELECT idgen_catalog.frontier_now(), 0, 'frontier', NULL, NULL;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.sessions(caller idgen_catalog.caller)
  RETURNS TABLE (session bigint, next_counter bigint, state text, holder text, since timestamptz)
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.require_preset(idgen_catalog.role_of(caller), 'monitor', 'view idgen_sessions');
  SELECT * FROM idgen_catalog.session_rows();
END;

CREATE OR REPLACE VIEW @extschema@.idgen_sessions WITH (security_barrier) AS
  SELECT * FROM idgen_catalog.sessions(idgen_catalog.me()) ORDER BY session;

-- It takes a first look, since listing the sessions takes as long as reading two thousand rows.
CREATE OR REPLACE FUNCTION idgen_catalog.has_leased() RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  frontier constant bigint := (SELECT idgen_catalog.session_in(last_value) FROM idgen_catalog.frontier);
  upcoming constant bigint := idgen_catalog.last_drawn() + 1;
BEGIN
  IF frontier > upcoming / 4000000000 + 1 AND idgen_catalog.is_in_session(upcoming) OR EXISTS (SELECT FROM idgen_catalog.lease)
     OR EXISTS (SELECT FROM idgen_catalog.parked) THEN
    RETURN (SELECT has_begun FROM idgen_catalog.leasing);
  END IF;
  RETURN false;
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- A session between the server's and the frontier was leased, even if nothing else is left of that.
CREATE OR REPLACE VIEW idgen_catalog.leasing AS
  SELECT bool_or(state IN ('leased', 'parked')) OR max(session) > min(session) + 1 AS has_begun FROM @extschema@.idgen_sessions;

COMMENT ON FUNCTION @extschema@.idgen_lease(text) IS
  'leases a session to an application that makes ids itself';
COMMENT ON FUNCTION @extschema@.idgen_release(uuid, bigint) IS
  'parks a leased session; false if the token is unknown or used';
COMMENT ON VIEW @extschema@.idgen_sessions IS 'the frontier and the sessions in use or parked';
$idgen_part$],
['code', '1.2', $idgen_part$
-- Segments. setval could step over a value that nextval has just given to someone else, unless all
-- others are kept out of the sequence, which only its owner can do.

-- Value by value, and again if another's came between. idgen_incr waits meanwhile.
CREATE OR REPLACE FUNCTION idgen_catalog.first_of_run(seq regclass, size bigint, span numeric) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  first bigint;
  last bigint;
BEGIN
  PERFORM idgen_catalog.touch(seq), idgen_catalog.lock_briefly(seq);
  FOR attempt IN 1 .. least(100, 10000000 / size) LOOP
    SELECT min(value), max(value) INTO first, last
      FROM (SELECT nextval(seq) FROM (SELECT generate_series(1, size)) turns OFFSET 0) drawn (value);
    IF last::numeric - first = span THEN
      RETURN first;
    END IF;
  END LOOP;
  RAISE object_in_use USING MESSAGE = format('nextval keeps drawing from sequence %s', seq),
    HINT = 'Draw with idgen_incr there, which waits for a segment.';
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.require_values(options pg_sequence, span numeric) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF idgen_catalog.next_value(options) + span > options.seqmax THEN
    RAISE sequence_generator_limit_exceeded USING
      MESSAGE = format('reached maximum value of sequence %s (%s)', options.seqrelid::regclass, options.seqmax);
  END IF;
END $$;

-- NULL if the transactions that use the sequence do not end. Others get through between the attempts.
CREATE OR REPLACE FUNCTION idgen_catalog.first_of_jump(seq regclass, size bigint, attempts integer) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options pg_sequence;
  first bigint;
BEGIN
  PERFORM idgen_catalog.lock_movers_briefly(seq);
  FOR attempt IN 1 .. least(attempts, 20) LOOP
    PERFORM pg_sleep(0.2 * random()) WHERE attempt > 1;
    CONTINUE WHEN idgen_catalog.try_to_exclude_others(seq) IS NOT TRUE;
    options := idgen_catalog.usable_sequence(seq, 'idgen_segment()', 'UPDATE');
    PERFORM idgen_catalog.require_values(options, (size - 1)::numeric * options.seqincrement);
    first := idgen_catalog.next_value(options);
    PERFORM setval(seq, (first + (size - 1)::numeric * options.seqincrement)::bigint);
    EXIT;
  END LOOP;
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  RETURN first;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.jump_as_owner(caller idgen_catalog.caller, seq regclass, size bigint, attempts integer)
  RETURNS bigint
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN CASE WHEN has_sequence_privilege(idgen_catalog.role_of(caller), seq, 'USAGE, UPDATE') AND size BETWEEN 1 AND 1000000000
           THEN idgen_catalog.first_of_jump(seq, size, attempts) END;

CREATE OR REPLACE FUNCTION @extschema@.idgen_segment(
    seq regclass, size bigint, OUT first bigint, OUT last bigint, OUT step bigint)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  -- About a second's work.
  most_drawn constant bigint := 3000000;
  steps constant numeric := idgen_catalog.in_range('segment size', size, 1, 1000000000, '22023') - 1;
  options constant pg_sequence := idgen_catalog.usable_sequence(seq, 'idgen_segment()', 'USAGE, UPDATE');
  attempts constant integer := CASE WHEN size > most_drawn THEN 20 ELSE 1 END;
  owner oid;
BEGIN
  step := options.seqincrement;
  PERFORM idgen_catalog.commit_to_disk();
  IF size > 100000 THEN
    owner := (SELECT relowner FROM pg_class WHERE oid = seq);
    IF pg_has_role(owner, 'USAGE') THEN
      first := idgen_catalog.first_of_jump(seq, size, attempts);
    ELSIF pg_has_role(idgen_catalog.owner(), owner, 'USAGE') THEN
      first := idgen_catalog.jump_as_owner(idgen_catalog.me(), seq, size, attempts);
    ELSIF size > most_drawn THEN
      PERFORM idgen_catalog.require_values(options, steps * step);
      RAISE insufficient_privilege USING MESSAGE = format('only the owner of sequence %s can take so large a segment', seq),
        HINT = format('Ask for at most %s values, or run: ALTER SEQUENCE %s OWNER TO %s;', most_drawn, seq, idgen_catalog.owner());
    END IF;
  END IF;
  IF first IS NULL AND size > most_drawn THEN
    RAISE lock_not_available USING MESSAGE = format('open transactions keep using sequence %s', seq),
      HINT = format('Try again when they have ended, or ask for at most %s values.', most_drawn);
  ELSIF first IS NULL THEN
    BEGIN
      PERFORM idgen_catalog.require_values(options, steps * step);
      first := idgen_catalog.first_of_run(seq, size, steps * step);
      RAISE SQLSTATE 'IDGEN';
    EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    END;
  END IF;
  last := first + steps * step;
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- Counters, with the caller's own rights on the sequence.

CREATE OR REPLACE FUNCTION idgen_catalog.usable_sequence(seq regclass, caller text, privileges text)
  RETURNS pg_sequence
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  facts record;
  trait text;
BEGIN
  SELECT relname, relpersistence, s AS options INTO facts
    FROM pg_class LEFT JOIN pg_sequence s ON seqrelid = oid WHERE oid = seq;
  IF NOT FOUND THEN
    PERFORM idgen_catalog.require_given('sequence', seq IS NOT NULL);
    RAISE undefined_table USING MESSAGE = format('sequence with OID %s does not exist', seq::oid);
  ELSIF facts.options IS NULL THEN
    RAISE wrong_object_type USING MESSAGE = format('"%s" is not a sequence', facts.relname);
  ELSIF NOT has_sequence_privilege(seq, privileges) THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for sequence %s', facts.relname);
  END IF;
  trait := CASE WHEN facts.relpersistence = 't' THEN 'temporary' WHEN facts.relpersistence = 'u' THEN 'unlogged'
                WHEN (facts.options).seqcycle THEN 'cycling'
                WHEN (facts.options).seqincrement < 0 THEN 'descending' END;
  IF trait IS NOT NULL OR NOT idgen_catalog.ready_for(caller) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('cannot use %s sequence "%s" with %s', trait, facts.relname, caller),
      DETAIL = 'Its values could repeat or decrease.',
      HINT = 'Use a logged, ascending sequence with NO CYCLE.';
  END IF;
  RETURN facts.options;
END $$;

-- What nextval would give, or NULL if the caller's rights do not show it.
CREATE OR REPLACE FUNCTION idgen_catalog.next_value(options pg_sequence) RETURNS numeric
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  seq constant regclass := options.seqrelid;
  upcoming numeric := CASE WHEN has_sequence_privilege(seq, 'SELECT, USAGE')
                    THEN pg_sequence_last_value(seq)::numeric + options.seqincrement END;
BEGIN
  IF upcoming IS NULL AND idgen_catalog.may_select(current_user, seq) THEN
    EXECUTE format('SELECT last_value FROM %s', seq) INTO upcoming;
  END IF;
  RETURN upcoming;
END $$;

-- With a cache, a connection would go on in the old period.
CREATE OR REPLACE FUNCTION idgen_catalog.suits_serial(options pg_sequence) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN idgen_catalog.has_default_options(options) AND options.seqcache = 1;

CREATE OR REPLACE FUNCTION idgen_catalog.are_fit(persistence "char", options pg_sequence, for_serial boolean) RETURNS boolean
  LANGUAGE sql IMMUTABLE
  RETURN persistence = 'p' AND NOT options.seqcycle
         AND CASE WHEN for_serial THEN idgen_catalog.suits_serial(options) ELSE options.seqincrement > 0 END;

-- It is marked immutable so that the planner asks once for a constant. A plan that names the sequence is made
-- anew whenever that changes. A change also gives it a new file, which an older snapshot does not see.
CREATE OR REPLACE FUNCTION idgen_catalog.is_fit(seq regclass, for_serial boolean) RETURNS boolean
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  file constant oid := (SELECT relfilenode FROM pg_class JOIN pg_sequence s ON seqrelid = oid
                         WHERE oid = seq AND idgen_catalog.are_fit(relpersistence, s, for_serial));
  last bigint;
BEGIN
  -- This waits for a change that is under way.
  last := CASE WHEN file IS NOT NULL THEN CASE WHEN has_sequence_privilege(seq, 'SELECT, USAGE') THEN pg_sequence_last_value(seq) END END;
  RETURN coalesce(file = pg_relation_filenode(seq), false);
END $$;

-- The long way, which lets a segment that is under way finish.
CREATE OR REPLACE FUNCTION idgen_catalog.draw_counter(seq regclass) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.usable_sequence(seq, 'idgen_incr()', 'USAGE, UPDATE');
  IF idgen_catalog.is_open(seq) IS NULL THEN
    BEGIN
      PERFORM idgen_catalog.lock_briefly(seq);
      RAISE SQLSTATE 'IDGEN';
    EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    END;
  END IF;
  RETURN nextval(seq);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_incr(seq regclass) RETURNS bigint
  LANGUAGE sql
  RETURN CASE WHEN CASE WHEN idgen_catalog.is_fit(seq, false) THEN
                CASE WHEN idgen_catalog.ready_for('idgen_incr()') THEN idgen_catalog.is_open(seq) END END
           THEN nextval(seq) ELSE idgen_catalog.draw_counter(seq) END;

-- setval could step back over what others draw meanwhile. An owner keeps them out, and waits for that if
-- there are too many values to draw. Any other role keeps out idgen's callers, and uses setval only where
-- nextval has a million values to run through.
CREATE OR REPLACE FUNCTION idgen_catalog.pass_value(seq regclass, last bigint) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options constant pg_sequence := idgen_catalog.usable_sequence(seq, 'idgen_incr_set()', 'UPDATE');
  step constant numeric := options.seqincrement;
  upcoming numeric;
  is_alone boolean;
  drawn numeric;
BEGIN
  PERFORM idgen_catalog.in_range('value', last, -9223372036854775808, options.seqmax), idgen_catalog.commit_to_disk();
  BEGIN
    PERFORM idgen_catalog.lock_movers_briefly(seq), idgen_catalog.touch(seq);
    upcoming := idgen_catalog.next_value(options);
    IF upcoming + 1000 * step < last THEN
      is_alone := idgen_catalog.try_to_exclude_others(seq);
    END IF;
    IF NOT is_alone AND upcoming + 999999 * step <= last THEN
      PERFORM idgen_catalog.exclude_others(seq);
      is_alone := true;
    END IF;
    PERFORM idgen_catalog.lock_briefly(seq);
    drawn := coalesce(idgen_catalog.next_value(options) - step, nextval(seq));
    IF drawn + 1000000 * step <= last OR is_alone AND drawn + step < last THEN
      drawn := setval(seq, (last - (last - drawn) % step)::bigint);
    END IF;
    WHILE drawn + step <= last LOOP
      drawn := nextval(seq);
    END LOOP;
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    RETURN greatest(drawn, options.seqmin::numeric - 1, -9223372036854775808);
  END;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_incr_set(seq regclass, last bigint) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF (idgen_catalog.usable_sequence(seq, 'idgen_incr_set()', 'UPDATE')).seqcache > 1 THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('cannot move sequence %s, since connections may have cached lower values', seq),
      HINT = format('First run: ALTER SEQUENCE %s CACHE 1;', seq);
  END IF;
  RETURN idgen_catalog.pass_value(seq, last);
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
COMMENT ON FUNCTION @extschema@.idgen_incr(regclass) IS
  'the next value of a sequence, which is never returned again';
COMMENT ON FUNCTION @extschema@.idgen_segment(regclass, bigint) IS
  'consecutive values of a sequence, for a client to hand out';
COMMENT ON FUNCTION @extschema@.idgen_incr_set(regclass, bigint) IS
  'makes a counter go on above last, never back, and returns its position';
$idgen_part$],
['once', '1.1', $idgen_part$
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- Reading the format language. src/core/serial_format_parser.cpp and format_fields.cpp are the original.

CREATE OR REPLACE FUNCTION idgen_catalog.field_names() RETURNS text[]
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN '{yyyy,yy,iyyy,iy,q,mm,mon,rm,iw,dd,hh24,fyyy,fy,fyyy+1,fy+1,node,count,'
         'col:1,col:2,col:3,col:4,col:5,col:6,col:7,col:8}'::text[];

CREATE OR REPLACE FUNCTION idgen_catalog.part_of(field text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE field WHEN 'yyyy' THEN 'yy' WHEN 'iyyy' THEN 'iy' WHEN 'fyyy' THEN 'fy'
                    WHEN 'fyyy+1' THEN 'fy+1' WHEN 'mon' THEN 'mm' WHEN 'rm' THEN 'mm' ELSE field END;

CREATE OR REPLACE FUNCTION idgen_catalog.length_of(period text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN period IN ('fiscal', 'iso') THEN 'year' ELSE period END;

CREATE OR REPLACE FUNCTION idgen_catalog.refuse_format(format text, cause text) RETURNS void
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE invalid_parameter_value USING
    MESSAGE = format('invalid format "%s"', idgen_catalog.quotable(format)),
    DETAIL = format('Found %s.', cause),
    HINT = 'Fields are one counter such as {0000}; dates from YYYY, YY, Q, MM, MON, RM, DD, HH24, IYYY, '
           'IY, IW, FYYY and FY; {node} and {luhn}. Options are fiscal, reset and day_starts.';
END $$;

-- Whether dates that print the same are always in one period.
CREATE OR REPLACE FUNCTION idgen_catalog.tells_period(f idgen_catalog.format, parts text[]) RETURNS boolean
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

CREATE OR REPLACE FUNCTION idgen_catalog.with_option(f idgen_catalog.format, format text, option text, value text)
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
CREATE OR REPLACE FUNCTION idgen_catalog.loosened(value text) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN lower(idgen_catalog.folded(value) COLLATE "default");

-- The format of a numbered column, where {col:1} is the first column that it prints.
CREATE OR REPLACE FUNCTION idgen_catalog.read_row_format(format text) RETURNS idgen_catalog.format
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

CREATE OR REPLACE FUNCTION idgen_catalog.read_format(format text) RETURNS idgen_catalog.format
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF replace(idgen_catalog.folded(left(format, 256)) COLLATE "C", '{{', '') ~ '[{][[:space:]]*col[[:space:]]*:' THEN
    RAISE invalid_parameter_value USING MESSAGE = format('invalid format "%s"', idgen_catalog.quotable(format)),
      DETAIL = 'Found a column, but no row to take it from.',
      HINT = 'Only idgen_number_rows prints columns. Here, join the value to the format or to the result.';
  END IF;
  RETURN idgen_catalog.read_row_format(format);
END $$;
$idgen_part$],
['once', '1.1', $idgen_part$
CREATE TYPE idgen_catalog.moment AS (unix_ms numeric, is_on_calendar boolean);
$idgen_part$],
['code', '1.2', $idgen_part$
-- Dates and periods. A date is a timestamp: a business day, with the clock's hour. A period is the
-- digits of its date, as in src/core/period.hpp.

-- By the setting, since AT TIME ZONE would take CET for an abbreviation, with no summer time. Any
-- other name with a digit would pass for a POSIX rule, and be read as west of Greenwich.
CREATE OR REPLACE FUNCTION idgen_catalog.clock_in(zone text, at timestamptz) RETURNS timestamp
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

CREATE OR REPLACE FUNCTION idgen_catalog.fiscal_year(f idgen_catalog.format, day timestamp) RETURNS integer
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN date_part('year', day)::integer
         - (date_part('month', day) * 100 + date_part('day', day) < f.fiscal_start)::integer;

-- Hours are stored under the clock's date, so that they go up through a business day.
CREATE OR REPLACE FUNCTION idgen_catalog.night_shift(f idgen_catalog.format, day timestamp) RETURNS interval
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN make_interval(days => (f.period = 'hour' AND date_part('hour', day) * 60 < f.day_starts)::integer);

CREATE OR REPLACE FUNCTION idgen_catalog.period_template(period text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE period WHEN 'none' THEN '0' WHEN 'iso' THEN 'IYYY' WHEN 'year' THEN 'YYYY' WHEN 'quarter' THEN 'YYYYQ'
    WHEN 'month' THEN 'YYYYMM' WHEN 'week' THEN 'IYYY"0"IW' WHEN 'day' THEN 'YYYYMMDD' ELSE 'YYYYMMDDHH24' END;

CREATE OR REPLACE FUNCTION idgen_catalog.period_of(f idgen_catalog.format, day timestamp) RETURNS bigint
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN CASE f.period WHEN 'none' THEN 0 WHEN 'fiscal' THEN idgen_catalog.fiscal_year(f, day)
    ELSE to_char(day + idgen_catalog.night_shift(f, day), idgen_catalog.period_template(f.period))::bigint END;

CREATE OR REPLACE FUNCTION idgen_catalog.length_of(period bigint) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN period = 0 THEN 'none' WHEN period < 10000 THEN 'year' WHEN period < 100000 THEN 'quarter'
              WHEN period < 1000000 THEN 'month' WHEN period < 10000000 THEN 'week'
              WHEN period < 100000000 THEN 'day' ELSE 'hour' END;

CREATE OR REPLACE FUNCTION idgen_catalog.monday_of(iso_year integer, week integer) RETURNS timestamp
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN date_trunc('week', make_date(iso_year, 1, 4)::timestamp) + make_interval(weeks => week - 1);

-- NULL if the digits are no date.
CREATE OR REPLACE FUNCTION idgen_catalog.start_of(f idgen_catalog.format, period bigint) RETURNS timestamp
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

CREATE OR REPLACE FUNCTION idgen_catalog.covers(f idgen_catalog.format, day timestamp) RETURNS boolean
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN CASE WHEN day < '1000-01-01' OR day >= '9223-01-01' THEN false WHEN f.period = 'none' THEN true
    ELSE idgen_catalog.length_of(idgen_catalog.period_of(f, day)) = idgen_catalog.length_of(f.period)
         AND left(idgen_catalog.period_of(f, day)::text, 4)::integer BETWEEN 1000 AND 9222 END;

CREATE OR REPLACE FUNCTION idgen_catalog.has_date(f idgen_catalog.format) RETURNS boolean
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN f.fields && (idgen_catalog.field_names())[:15];

CREATE OR REPLACE FUNCTION idgen_catalog.date_for(f idgen_catalog.format, zone text, at idgen_catalog.moment)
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

CREATE OR REPLACE FUNCTION idgen_catalog.require_length(owner text, kept text, asked text) RETURNS void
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

CREATE OR REPLACE FUNCTION idgen_catalog.today(f idgen_catalog.format, zone text) RETURNS timestamp
  LANGUAGE sql RETURN idgen_catalog.date_for(f, zone, ROW(idgen_catalog.unix_ms(clock_timestamp()), false));

-- Of a gapless series.
CREATE OR REPLACE FUNCTION idgen_catalog.highest_count(period bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN CASE period WHEN 0 THEN 1000000000000000000 ELSE 999999999 END;
$idgen_part$],
['code', '1.2', $idgen_part$
-- Printing numbers.

CREATE OR REPLACE FUNCTION idgen_catalog.date_fields(f idgen_catalog.format, day timestamp) RETURNS text[]
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN string_to_array(to_char(day, 'YYYY YY IYYY IY Q MM MON FMRM IW DD HH24 ') || to_char(
    make_date(idgen_catalog.fiscal_year(f, day), 1, 1)::timestamp, 'YYYY YY ') || to_char(
    make_date(idgen_catalog.fiscal_year(f, day) + 1, 1, 1)::timestamp, 'YYYY YY'), ' ');

CREATE OR REPLACE FUNCTION idgen_catalog.luhn_digit(number text) RETURNS integer
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN (SELECT (10 - coalesce(sum(value / 10 + value % 10), 0) % 10) % 10
            FROM regexp_matches(reverse(number) COLLATE "C", '[0-9]', 'g') WITH ORDINALITY digits (digit, place),
                 LATERAL (SELECT digit[1]::integer * (1 + place % 2)) doubled (value));

-- `printed` has the values of the format's columns.
CREATE OR REPLACE FUNCTION idgen_catalog.print_digits(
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

CREATE OR REPLACE FUNCTION idgen_catalog.digits_of(f idgen_catalog.format, count bigint) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN lpad(count::text, greatest(f.counter_width, length(count::text)), '0');

CREATE OR REPLACE FUNCTION idgen_catalog.print_number(f idgen_catalog.format, day timestamp, node integer, count bigint)
  RETURNS text
  LANGUAGE sql STABLE
  RETURN idgen_catalog.print_digits(f, day, node, idgen_catalog.digits_of(f, count), array_fill(''::text, '{8}'));
$idgen_part$],
['once', '1.2', $idgen_part$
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- Serial numbers. Their sequence holds the period * 10^9 + the count, and moves under its brief lock.

-- A new period takes setval, and so UPDATE. For a caller with only USAGE, idgen's owner does that.
CREATE OR REPLACE FUNCTION idgen_catalog.begin_period(
    caller idgen_catalog.caller, seq regclass, f idgen_catalog.format, zone text, period bigint) RETURNS void
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options pg_sequence;
  serial record;
BEGIN
  IF has_sequence_privilege(idgen_catalog.role_of(caller), seq, 'USAGE') IS NOT TRUE
     OR (idgen_catalog.length_of(period) = idgen_catalog.length_of(f.period)) IS NOT TRUE
     OR (idgen_catalog.start_of(f, period) < clock_timestamp() AT TIME ZONE 'UTC' + '1 day') IS NOT TRUE THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for sequence %s', seq);
  END IF;
  options := idgen_catalog.serial_sequence(seq, 'idgen_serial()', 'UPDATE');
  PERFORM idgen_catalog.touch(seq), idgen_catalog.lock_briefly(seq);
  serial := idgen_catalog.last_serial(options, f, zone, period);
  PERFORM setval(seq, serial.last) WHERE serial.begins;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.serial_sequence(seq regclass, caller text, privileges text) RETURNS pg_sequence
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options constant pg_sequence := idgen_catalog.usable_sequence(seq, caller, privileges);
BEGIN
  IF NOT idgen_catalog.suits_serial(options) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('%s needs a bigint sequence with the default options, which %s is not', caller, seq),
      HINT = 'Use idgen_serial_set to start at a higher count.';
  END IF;
  RETURN options;
END $$;

-- The last value given out in the period that is now current: the clock's, or a later one. If the
-- period has yet to begin, it does so above what idgen_skip_ahead has skipped in it.
CREATE OR REPLACE FUNCTION idgen_catalog.last_serial(
    options pg_sequence, f idgen_catalog.format, zone text, period bigint, OUT last bigint, OUT begins boolean)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  seq constant regclass := options.seqrelid;
  skipped bigint;
  was_unused boolean;
BEGIN
  last := idgen_catalog.next_value(options) - 1;
  -- The caller's rights do not show it, so it is drawn and put back.
  IF last IS NULL AND has_sequence_privilege(seq, 'UPDATE') THEN
    last := nextval(seq) - 1;
    PERFORM setval(seq, greatest(last, 1), last > 0);
  END IF;
  last := coalesce(last, 0);
  begins := last / 1000000000 < period;
  IF last / 1000000000 <> period THEN
    SELECT least(coalesce(sum(margin) FILTER (WHERE period <= idgen_catalog.period_of(
             f, idgen_catalog.date_for(f, zone, ROW(idgen_catalog.unix_ms(greatest(at, now() - interval '3 years')), false)))), 0), 999999999),
           last = 0 OR bool_or(s.was_unused) AND last < 1000000000
      INTO skipped, was_unused FROM idgen_catalog.serial_skip s
     WHERE s.seq = options.seqrelid
        OR ARRAY[schema, name]::text[] = (pg_identify_object_as_address('pg_class'::regclass, options.seqrelid, 0)).object_names;
    PERFORM idgen_catalog.require_length(format('sequence %s', seq), idgen_catalog.length_of(last / 1000000000),
                                         idgen_catalog.length_of(f.period)) WHERE was_unused IS NOT TRUE;
    IF last / 1000000000 > period AND idgen_catalog.start_of(f, last / 1000000000) IS NULL THEN
      RAISE object_not_in_prerequisite_state USING
        MESSAGE = format('sequence %s is in period %s, which is no date', seq, last / 1000000000);
    END IF;
  END IF;
  last := CASE WHEN begins THEN period * 1000000000 + coalesce(skipped, 0) ELSE last END;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.refuse_full_period(owner text, highest bigint) RETURNS void
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE sequence_generator_limit_exceeded USING
    MESSAGE = format('%s has reached its maximum of %s in one period', owner, highest);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.draw_serial(seq regclass, f idgen_catalog.format, zone text) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  day timestamp := idgen_catalog.today(f, zone);
  period constant bigint := idgen_catalog.period_of(f, day);
  options constant pg_sequence := idgen_catalog.serial_sequence(seq, 'idgen_serial()', 'USAGE, UPDATE');
  may_set constant boolean := has_sequence_privilege(seq, 'UPDATE');
  serial record;
  value bigint;
BEGIN
  -- Now, and not as a surprise at midnight.
  IF period <> 0 AND NOT may_set AND NOT idgen_catalog.owner_may_set(seq) THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for sequence %s', seq),
      HINT = format('Grant UPDATE on it to the caller, or to %s, which owns idgen.', idgen_catalog.owner());
  END IF;
  BEGIN
    PERFORM idgen_catalog.touch(seq), idgen_catalog.lock_briefly(seq);
    serial := idgen_catalog.last_serial(options, f, zone, period);
    IF serial.last % 1000000000 = 999999999 THEN
      PERFORM idgen_catalog.refuse_full_period(format('sequence %s', seq), 999999999);
    ELSIF serial.begins AND may_set THEN
      PERFORM setval(seq, serial.last);
    ELSIF serial.begins THEN
      PERFORM idgen_catalog.begin_period(idgen_catalog.me(), seq, f, zone, period);
    END IF;
    value := nextval(seq);
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  END;
  IF value / 1000000000 <> period THEN
    day := idgen_catalog.start_of(f, value / 1000000000);
  END IF;
  RETURN idgen_catalog.print_number(
    f, day, CASE WHEN f.fields @> '{node}' THEN idgen_catalog.drawing_node('idgen_serial()') END,
    value % 1000000000);
END $$;

-- For next_serial: templates of to_char for the period, and for the number with %s as its count. NULL if the
-- format needs more, or if AT TIME ZONE could take the zone for an abbreviation or a rule.
CREATE OR REPLACE FUNCTION idgen_catalog.templates_of(f idgen_catalog.format, zone text) RETURNS text[]
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN NOT f.fields && '{luhn,node,fy,fyyy,fy+1,fyyy+1}' AND f.period <> 'fiscal' AND f.day_starts = 0
                   AND octet_length(zone) < 64 AND zone COLLATE "C" ~ '^(UTC|[A-Za-z]+/[A-Za-z_/-]+)$'
    THEN ARRAY[idgen_catalog.period_template(f.period), '"' || format(
      replace(regexp_replace(f.pieces[1] COLLATE "C", E'["\\\\]', E'\\\\\\&', 'g'), '%%', '%%%%'),
      '"YYYY"', '"YY"', '"IYYY"', '"IY"', '"Q"', '"MM"', '"MON"', '"FMRM"', '"IW"', '"DD"', '"HH24"', '', '', '', '', '', '%s') || '"'] END;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.owner_may_set(seq regclass) RETURNS boolean
  LANGUAGE sql STABLE RETURN has_sequence_privilege(idgen_catalog.owner(), seq, 'UPDATE');

CREATE OR REPLACE FUNCTION idgen_catalog.zero_of(day timestamp, template text) RETURNS bigint
  LANGUAGE sql STABLE RETURN to_char(day, template)::bigint * 1000000000;

-- NULL unless the sequence is in that period, with counts to spare. The shared lock keeps a setval away, and
-- nextval must not fail under it, even if the sequence was altered while this waited for it.
CREATE OR REPLACE FUNCTION idgen_catalog.count_in_period(seq regclass, zero bigint) RETURNS bigint
  LANGUAGE sql
  RETURN CASE WHEN has_sequence_privilege(seq, 'USAGE') AND idgen_catalog.is_writable()
    THEN CASE WHEN idgen_catalog.ready_for('idgen_serial()') AND pg_sequence_last_value(seq) - zero <@ int8range(1, 999000000)
                   AND (pg_sequence_parameters(seq)).maximum_value = 9223372036854775807
      THEN CASE WHEN idgen_catalog.enter_shared(seq) THEN nextval(seq) - zero + (NOT idgen_catalog.leave_shared(seq))::integer END END END;

CREATE OR REPLACE FUNCTION idgen_catalog.print_serial(f idgen_catalog.format, day timestamp, template text, count bigint) RETURNS text
  LANGUAGE sql STABLE
  RETURN CASE WHEN count BETWEEN 1 AND 999999999 THEN format(to_char(day, template), idgen_catalog.digits_of(f, count)) END;

-- No path. Within a period that has begun, a serial is a nextval.
CREATE OR REPLACE FUNCTION idgen_catalog.next_serial(seq regclass, f idgen_catalog.format, zone text, templates text[], is_fit boolean)
  RETURNS text
  LANGUAGE plpgsql AS $$
DECLARE
  day pg_catalog.timestamp;
  zero pg_catalog.int8;
  count pg_catalog.int8;
BEGIN
  IF is_fit AND templates IS NOT NULL THEN
    IF NOT pg_catalog.has_sequence_privilege(seq, 'UPDATE') THEN
      is_fit := idgen_catalog.owner_may_set(seq);
    END IF;
    day := pg_catalog.timezone(zone, pg_catalog.clock_timestamp());
    zero := idgen_catalog.zero_of(day, templates[1]);
    count := CASE WHEN is_fit THEN idgen_catalog.count_in_period(seq, zero) END;
  END IF;
  RETURN coalesce(idgen_catalog.print_serial(f, day, templates[2], count), idgen_catalog.draw_serial(seq, f, zone));
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_serial(seq regclass, format text, zone text DEFAULT 'UTC') RETURNS text
  LANGUAGE sql
  RETURN idgen_catalog.next_serial(seq, idgen_catalog.read_format(format), zone,
                                   idgen_catalog.templates_of(idgen_catalog.read_format(format), zone), idgen_catalog.is_fit(seq, true));

CREATE OR REPLACE FUNCTION idgen_catalog.set_serial(seq regclass, last bigint, format text, zone text) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  count constant bigint := idgen_catalog.in_range('count', last, 0, 999999999);
  f constant idgen_catalog.format := idgen_catalog.read_format(format);
  period constant bigint := idgen_catalog.period_of(f, idgen_catalog.today(f, zone));
  options constant pg_sequence := idgen_catalog.serial_sequence(seq, 'idgen_serial_set()', 'UPDATE');
  value bigint;
BEGIN
  PERFORM idgen_catalog.touch(seq), idgen_catalog.lock_briefly(seq);
  value := (idgen_catalog.last_serial(options, f, zone, period)).last;
  value := greatest(value, value - value % 1000000000 + count);
  PERFORM setval(seq, value) WHERE value > 0;
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  RETURN value % 1000000000;
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
COMMENT ON FUNCTION @extschema@.idgen_serial(regclass, text, text) IS
  'a serial number that starts again in each period';
$idgen_part$],
['code', '1.2', $idgen_part$
-- The zone for a call that sets a count and names none. In any other zone than the one that draws, it
-- could set another day's count.

-- A NULL is a zone that is no constant.
CREATE OR REPLACE FUNCTION idgen_catalog.only_zone(owner text, zones text[]) RETURNS text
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

CREATE OR REPLACE FUNCTION idgen_catalog.zone_of_serial(wanted regclass, format text) RETURNS text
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
CREATE OR REPLACE FUNCTION idgen_catalog.zone_of_series(wanted text, given_format text) RETURNS text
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

CREATE OR REPLACE FUNCTION @extschema@.idgen_serial_set(seq regclass, last bigint, format text, zone text DEFAULT NULL)
  RETURNS bigint
  LANGUAGE sql RETURN idgen_catalog.set_serial(seq, last, format, CASE WHEN zone IS NULL
                        THEN idgen_catalog.zone_of_serial(seq, format) ELSE zone END);
COMMENT ON FUNCTION @extschema@.idgen_serial_set(regclass, bigint, text, text) IS
  'moves this period''s count up to last, never back, and returns it';
$idgen_part$],
['once', '1.2', $idgen_part$
-- A count that a row may take, and the state of its series as it was held. It is passed on as text,
-- so its date is in Unix seconds: some DateStyles print a time that does not read back.
CREATE TYPE idgen_catalog.claim AS (
  number text, series text, period bigint, count bigint, last bigint, turn bigint, dated_at numeric,
  start_at bigint, seal bytea);
$idgen_part$],
['code', '1.2', $idgen_part$
-- Holding and moving the counts of gapless series. Only idgen's owner can use their tables.

-- Anyone can change the setting in which a claim waits, so it is sealed with its series' secret.
CREATE OR REPLACE FUNCTION idgen_catalog.seal_of(
    secret uuid, period bigint, count bigint, last bigint, start_at bigint) RETURNS bytea
  LANGUAGE sql
  RETURN sha256(record_send(ROW(secret, pg_current_xact_id(), period, count, last, start_at)));

-- Holds the series until commit, and makes what is missing. The claim is to that count, or else to the next.
CREATE OR REPLACE FUNCTION idgen_catalog.hold(name text, wanted bigint, count bigint, start_at bigint)
  RETURNS idgen_catalog.claim
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET enable_sort = off
  SET enable_bitmapscan = off SET jit = off AS $$
DECLARE
  series_row record;
  count_row record;
BEGIN
  LOOP
    UPDATE idgen_catalog.gapless_series SET holder = pg_current_xact_id()
     WHERE series = name COLLATE "C" AND holder <> pg_current_xact_id() RETURNING period_length, secret INTO series_row;
    EXIT WHEN FOUND;
    SELECT period_length, secret INTO series_row FROM idgen_catalog.gapless_series
     WHERE series = name COLLATE "C" AND holder = pg_current_xact_id() FOR NO KEY UPDATE;
    EXIT WHEN FOUND;
    INSERT INTO idgen_catalog.gapless_series
    VALUES (idgen_catalog.limited('series name', name, 1024), idgen_catalog.length_of(wanted), pg_current_xact_id())
    ON CONFLICT DO NOTHING;
  END LOOP;

  SELECT last, turn, dated_at INTO count_row FROM idgen_catalog.gapless_count
   WHERE series = name COLLATE "C" AND period = wanted ORDER BY turn DESC LIMIT 1;
  IF NOT FOUND THEN
    PERFORM idgen_catalog.require_length(
      idgen_catalog.series_title(name), series_row.period_length, idgen_catalog.length_of(wanted));
    INSERT INTO idgen_catalog.gapless_count VALUES (name, wanted, 0) RETURNING last, turn, dated_at INTO count_row;
  END IF;
  count := coalesce(count, CASE count_row.last WHEN 0 THEN start_at ELSE count_row.last + 1 END);
  IF count > idgen_catalog.highest_count(wanted) THEN
    PERFORM idgen_catalog.refuse_full_period(idgen_catalog.series_title(name), count_row.last);
  END IF;
  RETURN ROW(NULL, name, wanted, count, count_row.last, count_row.turn, extract(epoch FROM count_row.dated_at),
             start_at, idgen_catalog.seal_of(series_row.secret, wanted, count, count_row.last, start_at))::idgen_catalog.claim;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.held_count(series text, period bigint) RETURNS bigint
  LANGUAGE sql RETURN (idgen_catalog.hold(series, period, 0, 1)).last;

-- False if the series is no longer as it was held.
CREATE OR REPLACE FUNCTION idgen_catalog.take_count(claim idgen_catalog.claim, at timestamptz) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
BEGIN
  UPDATE idgen_catalog.gapless_count SET last = greatest(last, claim.count), turn = greatest(turn, claim.count / 64),
         dated_at = CASE WHEN claim.count < last THEN greatest(at, dated_at) ELSE coalesce(at, dated_at) END,
         skipped = CASE last WHEN 0 THEN int8multirange(int8range(1, least(claim.start_at, claim.count))) ELSE skipped END
   WHERE (series, period, turn, last) = (claim.series, claim.period, claim.turn, claim.last)
     AND claim.seal = (SELECT idgen_catalog.seal_of(secret, claim.period, claim.count, claim.last, claim.start_at)
                         FROM idgen_catalog.gapless_series WHERE series = claim.series);
  RETURN FOUND;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.still_stands(claim idgen_catalog.claim) RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
BEGIN
  RETURN EXISTS (SELECT FROM idgen_catalog.gapless_count JOIN idgen_catalog.gapless_series USING (series)
                  WHERE (series, period, turn, last) = (claim.series, claim.period, claim.turn, claim.last)
                    AND claim.seal = idgen_catalog.seal_of(secret, period, claim.count, last, claim.start_at));
END $$;

-- Tables that are loaded side by side would take their series in different orders.
CREATE OR REPLACE FUNCTION idgen_catalog.lock_for_restore() RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  LOCK idgen_catalog.gapless_series IN EXCLUSIVE MODE;
END $$;

-- A restore of data alone may bring a series or a count after the rows of a numbered table have made it.
CREATE OR REPLACE FUNCTION idgen_catalog.merge_gapless() RETURNS trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
BEGIN
  PERFORM idgen_catalog.lock_for_restore();
  IF TG_TABLE_NAME = 'gapless_series' THEN
    UPDATE idgen_catalog.gapless_series SET period_length = new.period_length WHERE series = new.series;
  ELSE
    UPDATE idgen_catalog.gapless_count SET last = greatest(last, new.last), dated_at = greatest(dated_at, new.dated_at),
           skipped = skipped + new.skipped WHERE (series, period) = (new.series, new.period);
  END IF;
  RETURN CASE WHEN NOT FOUND THEN new END;
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- For a count that held_count has just held. A NULL leaves the date as it is.
CREATE OR REPLACE FUNCTION idgen_catalog.put_count(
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
CREATE OR REPLACE FUNCTION idgen_catalog.raise_to(series text, period bigint, wanted bigint) RETURNS bigint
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
$idgen_part$],
['once', '1.2', $idgen_part$
-- idgen's own functions insert with a search_path.
CREATE TRIGGER merge BEFORE INSERT ON idgen_catalog.gapless_series
  FOR EACH ROW WHEN (current_setting('search_path') = '') EXECUTE FUNCTION idgen_catalog.merge_gapless();
CREATE TRIGGER merge BEFORE INSERT ON idgen_catalog.gapless_count
  FOR EACH ROW WHEN (current_setting('search_path') = '') EXECUTE FUNCTION idgen_catalog.merge_gapless();
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE FUNCTION idgen_catalog.own_count(series text, period bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE RETURN NULL::bigint;

CREATE OR REPLACE FUNCTION idgen_catalog.as_moment(at anyelement) RETURNS idgen_catalog.moment
  LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  type constant regtype := pg_typeof(coalesce(at, NULL));
BEGIN
  IF type IN ('date', 'timestamp') THEN
    RETURN ROW(idgen_catalog.unix_ms(at::timestamp AT TIME ZONE 'UTC'), true);
  ELSIF type IN ('timestamptz', 'text') THEN
    -- The cast's error would quote all of a text.
    IF type = 'text'::regtype THEN
      PERFORM idgen_catalog.limited('at', at::text, 256);
    END IF;
    RETURN ROW(idgen_catalog.unix_ms(at::timestamptz), false);
  END IF;
  RAISE datatype_mismatch USING MESSAGE = format('a value of type %s cannot date a number', type),
    HINT = 'Use date, timestamp or timestamptz.';
END $$;

-- Midnight in the connection's TimeZone is what a date becomes as it is cast, so it could mean either day.
CREATE OR REPLACE FUNCTION idgen_catalog.date_given(f idgen_catalog.format, zone text, at idgen_catalog.moment)
  RETURNS timestamp
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  day constant timestamp := idgen_catalog.date_for(f, zone, at);
  instant constant timestamptz := idgen_catalog.time_at(at.unix_ms::bigint);
BEGIN
  IF NOT at.is_on_calendar AND f.period <> 'hour' AND instant = instant::date
     AND at.unix_ms <> idgen_catalog.unix_ms(now()) THEN
    IF instant::date <> day::date AND idgen_catalog.print_number(f, day, 0, 1)
                                      <> idgen_catalog.print_number(f, instant::date, 0, 1) THEN
      RAISE invalid_parameter_value USING
        MESSAGE = 'the time is midnight in the connection''s TimeZone, but on another day in the number''s zone',
        HINT = 'Pass a date as a value of type date, or a time as a timestamp in the number''s zone.';
    END IF;
  END IF;
  RETURN day;
END $$;

-- `at` is polymorphic, since a timestamptz no longer shows that it was a date. A literal comes as text.
CREATE OR REPLACE FUNCTION idgen_catalog.draw_gapless(
    caller idgen_catalog.caller, series text, format text, zone text, at anycompatible) RETURNS text
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application', 'idgen_gapless(text, text, text, anycompatible)');
  f constant idgen_catalog.format := idgen_catalog.read_format(format);
  day constant timestamp := idgen_catalog.date_given(f, zone, idgen_catalog.as_moment(at));
  node constant integer := idgen_catalog.drawing_node('idgen_gapless()');
  claim constant idgen_catalog.claim := idgen_catalog.hold(series, idgen_catalog.period_of(f, day), NULL, 1);
BEGIN
  PERFORM idgen_catalog.take_count(claim, NULL);
  RETURN idgen_catalog.print_number(f, day, node, claim.count);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_gapless(
    series text, format text DEFAULT '{0}', zone text DEFAULT 'UTC', at anycompatible DEFAULT now())
  RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN idgen_catalog.draw_gapless(idgen_catalog.me(), series, format, zone, at);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.set_gapless(
    caller idgen_catalog.caller, series text, last bigint, format text, zone text, at anycompatible) RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean :=
    idgen_catalog.require_right(caller, 'admin', 'idgen_gapless_set(text, bigint, text, text, anycompatible)');
  f constant idgen_catalog.format := idgen_catalog.read_format(format);
  day constant timestamp := idgen_catalog.date_given(
    f, coalesce(zone, idgen_catalog.zone_of_series(series, format)), idgen_catalog.as_moment(at));
BEGIN
  PERFORM idgen_catalog.drawing_node('idgen_gapless_set()');
  RETURN idgen_catalog.raise_to(series, idgen_catalog.period_of(f, day), last);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_gapless_set(
    series text, last bigint, format text DEFAULT '{0}', zone text DEFAULT NULL,
    at anycompatible DEFAULT now()) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN idgen_catalog.set_gapless(idgen_catalog.me(), series, last, format, zone, at);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.delete_series(series text) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key constant text COLLATE "C" := idgen_catalog.limited('series name', series, 1024);
BEGIN
  DELETE FROM idgen_catalog.gapless_series s WHERE s.series = key;
  IF NOT FOUND THEN
    RETURN false;
  END IF;
  DELETE FROM idgen_catalog.gapless_count c WHERE c.series = key;
  RETURN true;
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE VIEW @extschema@.idgen_gapless_series WITH (security_barrier) AS
  SELECT series, s.period_length, nullif(c.period, 0) AS period,
         coalesce(idgen_catalog.own_count(series, c.period), c.last) AS last
    FROM idgen_catalog.gapless_series s JOIN idgen_catalog.gapless_count c USING (series)
   WHERE idgen_catalog.require_monitor('view idgen_gapless_series');

COMMENT ON FUNCTION @extschema@.idgen_gapless(text, text, text, anycompatible) IS
  'the next number of a series with no holes; holds the series until commit';
COMMENT ON FUNCTION @extschema@.idgen_gapless_set(text, bigint, text, text, anycompatible) IS
  'moves a period''s count up to last, never back, and returns it';
COMMENT ON VIEW @extschema@.idgen_gapless_series IS 'the last number of each series and period';
$idgen_part$],
['once', '1.1', $idgen_part$
CREATE TYPE idgen_catalog.layout AS (
  epoch bigint, tick integer, time_bits integer, node_bits integer, counter_bits integer, node_lowest boolean);
$idgen_part$],
['code', '1.2', $idgen_part$
-- Reading snowflake layouts. src/core/layout.cpp and iso_time.cpp are the original.

-- Unix milliseconds, or NULL.
CREATE OR REPLACE FUNCTION idgen_catalog.read_iso_time(written text) RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  -- Year; week and its day; day of the year; month and day; hour, minute, second, fraction; offset.
  hit constant text[] := regexp_match(written COLLATE "C",
    '^([0-9]{4})-?(?:w([0-9]{2})(?:-?([1-7]))?|([0-9]{3})|([0-9]{2})-?([0-9]{2}))'
    '(?:(?:t|[[:space:]]+)([01][0-9]|2[0-4])(?::?([0-5][0-9])(?::?([0-5][0-9]))?)?(?:[.,]([0-9]+))?)?'
    '[[:space:]]*(?:z|utc|([+-])([01][0-9]|2[0-3])(?::?([0-5][0-9]))?)?$');
  year constant integer := nullif(hit[1]::integer, 0);
  day constant timestamp := CASE WHEN hit[2] IS NOT NULL
    THEN idgen_catalog.monday_of(year, hit[2]::integer) + make_interval(days => coalesce(hit[3]::integer, 1) - 1)
    ELSE make_date(year, 1, 1) + make_interval(months => coalesce(hit[5]::integer, 1) - 1,
                                               days => coalesce(hit[4], hit[6])::integer - 1) END;
  unit constant integer := CASE WHEN hit[9] IS NOT NULL THEN 1000 WHEN hit[8] IS NOT NULL THEN 60000
                                ELSE 3600000 END;
  into_day constant bigint := coalesce(hit[7]::integer, 0) * 3600000 + coalesce(hit[8]::integer, 0) * 60000
    + coalesce(hit[9]::integer, 0) * 1000 + floor(concat('0.', left(hit[10], 9))::numeric * unit);
BEGIN
  IF into_day <= 86400000 AND (CASE WHEN hit[2] IS NOT NULL THEN date_part('isoyear', day) = year
       ELSE date_part('year', day) = year AND coalesce(date_part('month', day) = hit[5]::integer, true) END) THEN
    RETURN extract(epoch FROM day) * 1000 + into_day - coalesce(
      (hit[11] || '1')::integer * (hit[12]::integer * 60 + coalesce(hit[13]::integer, 0)) * 60000, 0);
  END IF;
  RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.named_layout(name text) RETURNS idgen_catalog.layout
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE name COLLATE "C"
    WHEN 'twitter' THEN '(1288834974657,1,41,10,12,f)'::idgen_catalog.layout
    WHEN 'discord' THEN '(1420070400000,1,41,10,12,f)'
    WHEN 'instagram' THEN '(1314220021721,1,40,13,10,f)'
    WHEN 'pgedge' THEN '(1672531200000,1,41,10,12,f)'
    WHEN 'sonyflake' THEN '(1409529600000,10,39,16,8,t)'
    WHEN 'sonyflake2' THEN '(1735689600000,10,39,16,8,t)'
    WHEN 'tsid' THEN '(1577836800000,1,41,10,12,f)'
    WHEN 'mastodon' THEN '(0,1,47,0,16,f)'
    WHEN 'js53' THEN '(1767225600000,10,38,5,10,f)' END;

CREATE OR REPLACE FUNCTION idgen_catalog.spec_of(l idgen_catalog.layout) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN format(CASE WHEN l.node_lowest THEN 'epoch=%s tick=%s time=%s counter=%5$s node=%4$s'
                     ELSE 'epoch=%s tick=%s time=%s node=%s counter=%s' END,
                l.epoch, l.tick, l.time_bits, l.node_bits, l.counter_bits);

CREATE OR REPLACE FUNCTION idgen_catalog.layout_names() RETURNS text[]
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN '{twitter,discord,instagram,pgedge,sonyflake,sonyflake2,tsid,mastodon,js53}'::text[];

CREATE OR REPLACE FUNCTION idgen_catalog.name_of(l idgen_catalog.layout) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN coalesce((SELECT name FROM unnest(idgen_catalog.layout_names()) name WHERE idgen_catalog.named_layout(name) = l), idgen_catalog.spec_of(l));

CREATE OR REPLACE FUNCTION idgen_catalog.looks_like_seconds(l idgen_catalog.layout) RETURNS boolean
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN l.epoch BETWEEN 100000000 AND 9999999999;

CREATE OR REPLACE FUNCTION idgen_catalog.read_layout(layout text) RETURNS idgen_catalog.layout
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  rest text COLLATE "C" := idgen_catalog.folded(idgen_catalog.limited('layout', layout, 256));
  named constant idgen_catalog.layout := idgen_catalog.named_layout(rest);
  given jsonb := '{}';
  setting text[];
  written text COLLATE "C";
  value numeric;
  node_lowest boolean := false;
  node_bits integer;
  counter_bits integer;
  cause text;
BEGIN
  IF named IS NOT NULL THEN
    RETURN named;
  END IF;
  cause := CASE WHEN strpos(rest, '=') = 0 THEN 'an unknown name' END;
  WHILE cause IS NULL AND rest ~ '[^,[:space:]]' LOOP
    setting := regexp_match(rest, '^[,[:space:]]*(epoch|tick|time|node|counter)[[:space:]]*=[[:space:]]*(.*)$');
    -- A time may hold spaces and a comma, so a value ends before the next setting's name.
    written := regexp_replace(setting[2] COLLATE "C", '[,[:space:]]*([^=,[:space:]]*[[:space:]]*=.*)?$', '');
    rest := substr(setting[2], length(written) + 1);
    value := CASE WHEN written ~ '^[0-9]+$' THEN written::numeric
                  WHEN setting[1] = 'epoch' THEN idgen_catalog.read_iso_time(written) END;
    cause := CASE WHEN setting IS NULL THEN 'an unknown setting, or one with no value'
      WHEN given ? setting[1] THEN 'a setting that is given twice'
      WHEN setting[1] IN ('node', 'counter') AND NOT given ? 'time' THEN 'a field before the time field'
      WHEN (value BETWEEN CASE WHEN setting[1] IN ('epoch', 'node') THEN 0 ELSE 1 END AND CASE setting[1]
              WHEN 'epoch' THEN 253402300799999 WHEN 'tick' THEN 1000 WHEN 'time' THEN 63 ELSE 31 END) IS NOT TRUE
        THEN format('a value that %s cannot have', setting[1]) END;
    EXIT WHEN cause IS NOT NULL;
    node_lowest := node_lowest OR setting[1] = 'node' AND value > 0 AND given ? 'counter';
    given := given || jsonb_build_object(setting[1], value);
  END LOOP;

  node_bits := coalesce(given -> 'node', '0');
  counter_bits := given -> 'counter';
  cause := coalesce(cause, CASE WHEN NOT given ?& '{epoch,time,counter}' THEN 'no epoch, time or counter'
    WHEN (given -> 'time')::integer + node_bits + counter_bits > 64 THEN 'fields of more than 64 bits in all' END);
  IF cause IS NOT NULL THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('invalid layout "%s"', idgen_catalog.quotable(layout)), DETAIL = format('Found %s.', cause),
      HINT = format('Use %s, or a spec such as ''epoch=2024-01-01 time=41 node=10 counter=12''.',
                    array_to_string(idgen_catalog.layout_names(), ', '));
  END IF;
  -- The time's highest bit of 64 is the sign, at which the layout runs out.
  RETURN ROW((given -> 'epoch')::bigint, coalesce(given -> 'tick', '1')::integer,
             least((given -> 'time')::integer, 63 - node_bits - counter_bits), node_bits, counter_bits, node_lowest);
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- Putting snowflakes together and taking them apart. A *place* is an id without its node.

CREATE OR REPLACE FUNCTION idgen_catalog.ones(bits integer) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN ~(-1::bigint << bits);

CREATE OR REPLACE FUNCTION idgen_catalog.last_id(l idgen_catalog.layout) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN idgen_catalog.ones(l.time_bits + l.node_bits + l.counter_bits);

CREATE OR REPLACE FUNCTION idgen_catalog.highest_place(l idgen_catalog.layout) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN idgen_catalog.ones(l.time_bits + l.counter_bits);

CREATE OR REPLACE FUNCTION idgen_catalog.id_at(l idgen_catalog.layout, place bigint, node bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN l.node_lowest THEN (place << l.node_bits) | node
    ELSE ((((place >> l.counter_bits) << l.node_bits) | node) << l.counter_bits)
         | (place & idgen_catalog.ones(l.counter_bits)) END;

CREATE OR REPLACE FUNCTION idgen_catalog.parts_of(
    id bigint, l idgen_catalog.layout, OUT at timestamptz, OUT node integer, OUT counter integer)
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  ticks constant numeric := idgen_catalog.in_range('snowflake', id, 0, idgen_catalog.last_id(l))
                            >> (l.node_bits + l.counter_bits);
BEGIN
  IF l.epoch + ticks * l.tick >= 9224318016000000 THEN
    RAISE datetime_field_overflow USING MESSAGE = 'timestamp out of range';
  END IF;
  at := idgen_catalog.time_at((l.epoch + ticks * l.tick)::bigint);
  node := (id >> CASE WHEN l.node_lowest THEN 0 ELSE l.counter_bits END) & idgen_catalog.ones(l.node_bits);
  counter := (id >> CASE WHEN l.node_lowest THEN l.node_bits ELSE 0 END) & idgen_catalog.ones(l.counter_bits);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.make_snowflake(at timestamptz, node integer, counter integer, l idgen_catalog.layout)
  RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  elapsed bigint;
BEGIN
  node := idgen_catalog.in_range('node', node, 0, idgen_catalog.ones(l.node_bits));
  counter := idgen_catalog.in_range('counter', counter, 0, idgen_catalog.ones(l.counter_bits));
  elapsed := idgen_catalog.finite(idgen_catalog.unix_ms(at)) - l.epoch;
  IF elapsed < 0 OR elapsed / l.tick > idgen_catalog.ones(l.time_bits) THEN
    RAISE datetime_field_overflow USING MESSAGE = format('time "%s" is %s of layout "%s"', at,
      CASE WHEN elapsed < 0 THEN 'before the epoch' ELSE 'past the end' END, idgen_catalog.spec_of(l));
  END IF;
  RETURN idgen_catalog.id_at(l, ((elapsed / l.tick) << l.counter_bits) | counter, node);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake_parts(
    id bigint, layout text DEFAULT 'twitter', OUT at timestamptz, OUT node integer, OUT counter integer)
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN idgen_catalog.parts_of(id, idgen_catalog.read_layout(layout));

CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake_time(id bigint, layout text DEFAULT 'twitter') RETURNS timestamptz
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN (idgen_catalog.parts_of(id, idgen_catalog.read_layout(layout))).at;

CREATE OR REPLACE FUNCTION idgen_catalog.lowest_snowflake(at timestamptz, l idgen_catalog.layout) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN idgen_catalog.unix_ms(at) < l.epoch THEN 0 ELSE idgen_catalog.make_snowflake(at, 0, 0, l) END;

CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake_min(at timestamptz, layout text DEFAULT 'twitter') RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN idgen_catalog.lowest_snowflake(at, idgen_catalog.read_layout(layout));

CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake_make(
    at timestamptz, node integer, counter integer, layout text DEFAULT 'twitter') RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN idgen_catalog.make_snowflake(at, node, counter, idgen_catalog.read_layout(layout));
$idgen_part$],
['code', '1.2', $idgen_part$
COMMENT ON FUNCTION @extschema@.idgen_snowflake_parts(bigint, text) IS 'the fields of a snowflake';
COMMENT ON FUNCTION @extschema@.idgen_snowflake_time(bigint, text) IS 'the time of a snowflake';
COMMENT ON FUNCTION @extschema@.idgen_snowflake_min(timestamptz, text) IS
  'the lowest snowflake of a moment';
COMMENT ON FUNCTION @extschema@.idgen_snowflake_make(timestamptz, integer, integer, text) IS
  'the snowflake that has these fields';
$idgen_part$],
['once', '1.2', $idgen_part$
-- Which layout has each of the clocks, as tenant_of gives it.
DO $$ BEGIN
  FOR n IN 0 .. 15 LOOP
    EXECUTE format('CREATE SEQUENCE idgen_catalog.tenant_%s', n);
  END LOOP;
END $$;
-- The latest time of any clock that a layout has lost.
CREATE SEQUENCE idgen_catalog.clock_floor MINVALUE 0;
$idgen_part$],
['code', '1.2', $idgen_part$
-- Which of the clocks a layout has. A *slot* is a clock and its tenant.
--
-- Both are stored with a fixed remainder. A script that raises all sequences may write a value that it
-- read a while ago, and so set a clock back. The remainder tells of that, and the slot is then free.

CREATE OR REPLACE FUNCTION idgen_catalog.stored_time(units bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE RETURN (units + 11) / 13 * 13 + 1;

CREATE OR REPLACE FUNCTION idgen_catalog.is_stored_time(value bigint) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN value % 13 = 1;

CREATE OR REPLACE FUNCTION idgen_catalog.time_now() RETURNS bigint
  LANGUAGE sql RETURN (date_part('epoch', clock_timestamp()) * 1048576000)::bigint;

CREATE OR REPLACE FUNCTION idgen_catalog.tenant_of(l idgen_catalog.layout) RETURNS bigint
  LANGUAGE sql IMMUTABLE RETURN idgen_catalog.number_in(substr(sha256(record_send(ROW(
    l.epoch, l.tick, l.time_bits, l.node_bits, l.counter_bits, l.node_lowest))), 1, 5)) * 1000003 + 7;

-- Immutable, so that the planner looks them up once.
CREATE OR REPLACE FUNCTION idgen_catalog.slot_sequences(kind text) RETURNS regclass[]
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN ARRAY(SELECT format('idgen_catalog.%s_%s', kind, n)::regclass FROM generate_series(0, 15) n);
END $$;

-- A layout looks at the slots in turn, from one that goes by its name.
CREATE OR REPLACE FUNCTION idgen_catalog.slot_in_turn(tenant bigint, turn integer) RETURNS integer
  LANGUAGE sql IMMUTABLE RETURN ((tenant + turn) & 15) + 1;

CREATE OR REPLACE FUNCTION idgen_catalog.in_turn(kind text, tenant bigint, turn integer) RETURNS regclass
  LANGUAGE sql IMMUTABLE RETURN (idgen_catalog.slot_sequences(kind))[idgen_catalog.slot_in_turn(tenant, turn)];

CREATE OR REPLACE FUNCTION idgen_catalog.is_tenant(tenant bigint, turn integer) RETURNS boolean
  LANGUAGE sql RETURN pg_sequence_last_value(idgen_catalog.in_turn('tenant', tenant, turn)) = tenant;

CREATE OR REPLACE FUNCTION idgen_catalog.has_slot(tenant bigint, turn integer) RETURNS boolean
  LANGUAGE sql
  RETURN CASE WHEN idgen_catalog.is_tenant(tenant, turn)
           THEN idgen_catalog.is_stored_time(pg_sequence_last_value(idgen_catalog.in_turn('clock', tenant, turn))) END;

CREATE OR REPLACE FUNCTION idgen_catalog.has_any_slot(tenant bigint) RETURNS boolean
  LANGUAGE sql RETURN EXISTS (SELECT FROM generate_series(0, 15) turn WHERE idgen_catalog.has_slot(tenant, turn));

CREATE OR REPLACE FUNCTION idgen_catalog.slots(tenant bigint)
  RETURNS TABLE (turn integer, clock regclass, mark bigint, is_free boolean)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT turn, clock, mark, (idgen_catalog.is_stored_time(mark)
           AND pg_sequence_last_value(idgen_catalog.in_turn('tenant', tenant, turn)) % 1000003 = 7) IS NOT TRUE
    FROM generate_series(0, 15) turn, idgen_catalog.in_turn('clock', tenant, turn) clock, pg_sequence_last_value(clock) mark;
END;

-- Where a clock that was changed from outside goes on: beyond a burst, and beyond what a clock that was
-- further ahead can have done meanwhile.
CREATE OR REPLACE FUNCTION idgen_catalog.safe_time(clock regclass, mark bigint) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  now constant bigint := idgen_catalog.time_now();
BEGIN
  IF idgen_catalog.is_stored_time(mark) IS NOT FALSE THEN
    RETURN mark;
  ELSIF mark - now > (366 * 86400000::bigint << 20) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('sequence %s has been set to a time that is over a year ahead', clock),
      HINT = 'It holds the time of the last snowflake. Unless some bear so late a time, as idgen''s owner run: '
                    'SELECT idgen_catalog.restart_clocks();';
  END IF;
  RETURN greatest(mark, now + (1000 << 20)) + (1000 << 20);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.all_clocks() RETURNS regclass[]
  LANGUAGE sql STABLE RETURN 'idgen_catalog.clock_floor'::regclass || idgen_catalog.slot_sequences('clock');

-- No snowflake is later, but those of layouts that have been moved ahead.
CREATE OR REPLACE FUNCTION idgen_catalog.latest_time() RETURNS bigint
  LANGUAGE sql
  RETURN (SELECT max(idgen_catalog.safe_time(clock, pg_sequence_last_value(clock))) FROM unnest(idgen_catalog.all_clocks()) clock);

CREATE OR REPLACE FUNCTION idgen_catalog.restart_clocks() RETURNS void
  LANGUAGE sql
BEGIN ATOMIC
  SELECT setval(clock, 0) FROM unnest(idgen_catalog.all_clocks()) clock
   WHERE pg_sequence_last_value(clock) - idgen_catalog.time_now() > (86400000::bigint << 20);
END;

-- It takes the first free slot, or else that with the lowest clock, and starts at the floor.
CREATE OR REPLACE FUNCTION idgen_catalog.claim_slot(tenant bigint) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  floor constant regclass := 'idgen_catalog.clock_floor';
  turns integer[];
  start bigint;
BEGIN
  -- Before the lock, since using a sequence can wait for a transaction.
  PERFORM FROM idgen_catalog.slots(tenant) WHERE is_free;
  PERFORM idgen_catalog.lock_briefly(floor);
  IF NOT idgen_catalog.has_any_slot(tenant) THEN
    turns := coalesce((SELECT array_agg(turn ORDER BY turn) FROM idgen_catalog.slots(tenant) WHERE is_free),
                      ARRAY(SELECT turn FROM idgen_catalog.slots(tenant) ORDER BY mark LIMIT 1));
    PERFORM idgen_catalog.lock_briefly(idgen_catalog.in_turn('clock', tenant, turn)) FROM unnest(turns) turn;
    SELECT setval(floor, idgen_catalog.stored_time(1 + greatest(
             0, max(idgen_catalog.safe_time(clock, mark)), idgen_catalog.safe_time(floor, pg_sequence_last_value(floor)))))
      INTO start FROM idgen_catalog.slots(tenant) WHERE turn = ANY (turns);
    -- Each clock changes after its tenant, so a draw that saw the old tenant fails to swap it.
    PERFORM setval(idgen_catalog.in_turn('tenant', tenant, turn), 1), setval(idgen_catalog.in_turn('clock', tenant, turn), start)
       FROM unnest(turns) turn;
    PERFORM setval(idgen_catalog.in_turn('tenant', tenant, turns[1]), tenant);
  END IF;
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
END $$;

-- The layout's turn, with its clock under the brief lock.
CREATE OR REPLACE FUNCTION idgen_catalog.lock_slot(tenant bigint) RETURNS integer
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  LOOP
    FOR turn IN 0 .. 15 LOOP
      CONTINUE WHEN idgen_catalog.has_slot(tenant, turn) IS NOT TRUE;
      BEGIN
        IF idgen_catalog.lock_briefly(idgen_catalog.in_turn('clock', tenant, turn)) IS NOT NULL
           AND idgen_catalog.has_slot(tenant, turn) THEN
          RETURN turn;
        END IF;
        RAISE SQLSTATE 'IDGEN';
      EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
      END;
    END LOOP;
    PERFORM idgen_catalog.claim_slot(tenant);
  END LOOP;
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- Moving a layout's clock, under its brief lock. A layout that is moved far ahead would date the next one to
-- have its slot. So it draws from a sequence of its own, until the time has caught up.

CREATE OR REPLACE FUNCTION idgen_catalog.own_clock_name(l idgen_catalog.layout) RETURNS text
  LANGUAGE sql STABLE
  RETURN concat_ws('_', 'idgen_catalog.layout', l.epoch, l.tick, l.time_bits, l.node_bits, l.counter_bits,
                   l.node_lowest);

CREATE OR REPLACE FUNCTION idgen_catalog.moved_layouts() RETURNS TABLE (clock regclass, l idgen_catalog.layout)
  LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT oid::regclass, ROW(part[2], part[3], part[4], part[5], part[6], part[7])::idgen_catalog.layout
    FROM pg_class, string_to_array(relname, '_') part
   WHERE relnamespace = 'idgen_catalog'::regnamespace AND relkind = 'S' AND part[1] = 'layout';
END;

-- Every draw of the layout uses this first, and so waits for a transaction that is giving it its own clock.
CREATE OR REPLACE FUNCTION idgen_catalog.gate_of(l idgen_catalog.layout) RETURNS regclass
  LANGUAGE sql IMMUTABLE RETURN idgen_catalog.in_turn('clock', idgen_catalog.tenant_of(l), 0);

CREATE OR REPLACE FUNCTION idgen_catalog.place_at(l idgen_catalog.layout, mark bigint) RETURNS numeric
  LANGUAGE sql IMMUTABLE
  RETURN greatest(0, div((mark - l.epoch * 1048576::numeric) * (1::bigint << l.counter_bits), l.tick * 1048576));

CREATE OR REPLACE FUNCTION idgen_catalog.is_far_ahead(l idgen_catalog.layout, place numeric) RETURNS boolean
  LANGUAGE sql RETURN place > 0 AND l.epoch + div(place, 1::bigint << l.counter_bits) * l.tick > idgen_catalog.unix_ms(clock_timestamp()) + 5000;

CREATE OR REPLACE FUNCTION idgen_catalog.uses_own_clock(l idgen_catalog.layout) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  place constant bigint := pg_sequence_last_value(to_regclass(idgen_catalog.own_clock_name(l)));
BEGIN
  RETURN idgen_catalog.is_far_ahead(l, place) IS TRUE AND NOT idgen_catalog.has_any_slot(idgen_catalog.tenant_of(l));
END $$;

-- The last place that was given out, or a later one. It changes nothing.
CREATE OR REPLACE FUNCTION idgen_catalog.last_place(l idgen_catalog.layout) RETURNS numeric
  LANGUAGE sql
  RETURN greatest(pg_sequence_last_value(to_regclass(idgen_catalog.own_clock_name(l))), idgen_catalog.place_at(l, (
    SELECT coalesce(max(mark) FILTER (WHERE idgen_catalog.has_slot(tenant, turn)),
                    greatest(max(mark) FILTER (WHERE is_free), pg_sequence_last_value('idgen_catalog.clock_floor')))
      FROM idgen_catalog.tenant_of(l) tenant, idgen_catalog.slots(tenant))));

-- Moves a layout to its next place, or else up to the given one, and returns that.
CREATE OR REPLACE FUNCTION idgen_catalog.move_layout(l idgen_catalog.layout, target bigint) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tenant constant bigint := idgen_catalog.tenant_of(l);
  own constant regclass := CASE WHEN coalesce(pg_sequence_last_value(idgen_catalog.in_turn('clock', tenant, 0)), 0) >= 0
                             THEN to_regclass(idgen_catalog.own_clock_name(l)) END;
  counters constant numeric := 1::bigint << l.counter_bits;
  clock regclass;
  elapsed bigint;
  last numeric;
  place numeric;
  lead numeric;
BEGIN
  IF own IS NOT NULL THEN
    PERFORM idgen_catalog.touch(own), idgen_catalog.lock_briefly(own);
    last := pg_sequence_last_value(own);
  END IF;
  IF own IS NULL OR NOT idgen_catalog.uses_own_clock(l) THEN
    clock := idgen_catalog.in_turn('clock', tenant, idgen_catalog.lock_slot(tenant));
    last := greatest(last, idgen_catalog.place_at(l, idgen_catalog.safe_time(clock, pg_sequence_last_value(clock))));
  END IF;
  elapsed := idgen_catalog.unix_ms(clock_timestamp()) - l.epoch;
  IF target IS NOT NULL THEN
    place := least(greatest(last, target), idgen_catalog.highest_place(l));
  ELSIF elapsed < 0 AND last = 0 THEN
    RAISE datetime_field_overflow USING
      MESSAGE = format('the epoch of layout "%s" is in the future', idgen_catalog.spec_of(l));
  ELSE
    -- The counter runs on from tick to tick, so that `id % n` is even at any rate.
    place := greatest(last + 1, greatest(elapsed, 0) / l.tick * counters + (last + 1) % counters);
    -- A burst may borrow a second. Beyond that, or after the clock has stepped back, it keeps its pace.
    lead := div(place * l.tick, counters) - greatest(elapsed + 1000, div(last * l.tick, counters));
    IF place > idgen_catalog.highest_place(l) THEN
      PERFORM idgen_catalog.report_run_out(l);
    ELSIF lead > 0 THEN
      PERFORM pg_sleep(least(lead, l.tick) / 1000);
    END IF;
  END IF;
  IF clock IS NULL THEN
    PERFORM setval(own, place::bigint);
  ELSIF place > last OR pg_sequence_last_value(own) > 0 THEN
    PERFORM setval(clock, idgen_catalog.stored_time(
      (l.epoch * 1048576::numeric + div(place * l.tick * 1048576 + counters - 1, counters))::bigint));
    PERFORM setval(own, 0) WHERE own IS NOT NULL;
  END IF;
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  RETURN place;
END $$;

-- A later epoch would give ids below the old ones. A longer layout's own clock may be behind them.
CREATE OR REPLACE FUNCTION idgen_catalog.report_run_out(l idgen_catalog.layout) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  longer idgen_catalog.layout := l;
BEGIN
  longer.time_bits := 63 - l.node_bits - l.counter_bits;
  RAISE sequence_generator_limit_exceeded USING
    MESSAGE = format('the time of layout "%s" has run out', idgen_catalog.spec_of(l)),
    HINT = CASE WHEN longer = l
      THEN 'No bigint is above its ids. Give new rows ids of another type, such as idgen or uuid.'
      ELSE format('Draw from layout %L instead. To start it above these ids, first run: '
                  'SELECT idgen_snowflake_advance(%s::bigint, %1$L);',
                  idgen_catalog.spec_of(longer), idgen_catalog.last_id(l)) END;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.node_in(l idgen_catalog.layout, caller text) RETURNS integer
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  node constant integer := idgen_catalog.drawing_node(caller);
BEGIN
  IF node > idgen_catalog.ones(l.node_bits) THEN
    RAISE numeric_value_out_of_range USING MESSAGE = format(
      'node %s does not fit in the %s node bits of layout "%s"', node, l.node_bits, idgen_catalog.spec_of(l)),
      HINT = 'Use a layout with more node bits, or a lower number.';
  END IF;
  -- Once in a connection, since a layout that is in use must stay and would fill the log.
  IF idgen_catalog.looks_like_seconds(l) AND current_setting('idgen_portable.doubted_epoch', true) IS DISTINCT FROM l.epoch::text THEN
    RAISE WARNING 'the epoch of layout "%" looks like seconds', idgen_catalog.spec_of(l)
      USING DETAIL = 'It is read as milliseconds, and so lies in 1970.';
    PERFORM set_config('idgen_portable.doubted_epoch', l.epoch::text, false);
  END IF;
  RETURN node;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.give_own_clock(l idgen_catalog.layout, target bigint) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  own constant text := idgen_catalog.own_clock_name(l);
  tenant constant bigint := idgen_catalog.tenant_of(l);
BEGIN
  PERFORM idgen_catalog.exclude_others(idgen_catalog.gate_of(l));
  target := greatest(target, idgen_catalog.move_layout(l, 0));
  IF to_regclass(own) IS NULL THEN
    EXECUTE format('CREATE SEQUENCE %s MINVALUE 0', own);
    PERFORM idgen_catalog.revoke_all(format('SEQUENCE %s', own), relacl) FROM pg_class WHERE oid = own::regclass;
    -- Whoever can dump the other clocks must be able to dump this one.
    EXECUTE format('GRANT SELECT ON %s TO %s', own, (
      SELECT concat_ws(', ', 'pg_database_owner', string_agg(grantee::regrole::text, ', '))
        FROM pg_class, aclexplode(relacl) WHERE oid = idgen_catalog.gate_of(l) AND privilege_type = 'SELECT' AND grantee <> 0));
  END IF;
  PERFORM setval(own, target);
  PERFORM setval(idgen_catalog.in_turn('tenant', tenant, turn), 1) FROM generate_series(0, 15) turn
    WHERE idgen_catalog.is_tenant(tenant, turn);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.advance_layout(caller idgen_catalog.caller, id bigint, layout text) RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'admin', 'idgen_snowflake_advance(bigint, text)');
  l constant idgen_catalog.layout := idgen_catalog.read_layout(layout);
  node constant integer := idgen_catalog.node_in(l, 'idgen_snowflake_advance()');
  parts record;
  place bigint;
BEGIN
  PERFORM idgen_catalog.require_given('id', id IS NOT NULL), idgen_catalog.ready_for('idgen_snowflake_advance()');
  SELECT * INTO parts FROM idgen_catalog.parts_of(id, l);
  -- A higher node's id is above all of this node's in its tick.
  place := ((id >> (l.node_bits + l.counter_bits)) << l.counter_bits) | CASE
    WHEN parts.node > node AND NOT l.node_lowest THEN idgen_catalog.ones(l.counter_bits) ELSE parts.counter END;
  IF idgen_catalog.is_far_ahead(l, place) AND NOT idgen_catalog.uses_own_clock(l) THEN
    PERFORM idgen_catalog.give_own_clock(l, place);
  END IF;
  place := idgen_catalog.move_layout(l, place);
  RETURN idgen_catalog.id_at(l, place, node);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake_advance(id bigint, layout text DEFAULT 'twitter') RETURNS bigint
  LANGUAGE sql RETURN idgen_catalog.advance_layout(idgen_catalog.me(), id, layout);
$idgen_part$],
['once', '1.2', $idgen_part$
-- A layout as a draw needs it, with times in the clocks' unit. `step` is the time of one place, or NULL if
-- a draw must go the long way. `high` and `low` mask the bits of a place that stand above and below the node.
-- `slot` is where to look first.
CREATE TYPE idgen_catalog.gears AS (
  tenant bigint, slot integer, origin bigint, step bigint, last_place bigint, last_counter bigint, high bigint, low bigint,
  node_bits integer, node_shift integer, layout idgen_catalog.layout);
$idgen_part$],
['code', '1.2', $idgen_part$
-- idgen_snowflake. The usual draw works out its id with no lock, and then swaps the clock.

CREATE OR REPLACE FUNCTION idgen_catalog.gears_of(l idgen_catalog.layout) RETURNS idgen_catalog.gears
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tenant constant bigint := idgen_catalog.tenant_of(l);
  low constant bigint := CASE WHEN l.node_lowest THEN 0 ELSE idgen_catalog.ones(l.counter_bits) END;
BEGIN
  RETURN ROW(tenant, idgen_catalog.slot_in_turn(tenant, 0), l.epoch << 20,
             CASE WHEN l.epoch < 1::bigint << 42 AND l.counter_bits <= 20 AND NOT idgen_catalog.looks_like_seconds(l)
               THEN l.tick::bigint << (20 - l.counter_bits) END,
             idgen_catalog.highest_place(l), idgen_catalog.ones(l.counter_bits), ~low, low, l.node_bits,
             CASE WHEN l.node_lowest THEN 0 ELSE l.counter_bits END, l);
END $$;

-- As in move_layout: the next counter, in the tick of now if that is later.
CREATE OR REPLACE FUNCTION idgen_catalog.place_after(g idgen_catalog.gears, last bigint, now bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE
  RETURN ((last - g.origin) / g.step + 1) + greatest(0, ((now - g.origin) / g.step | g.last_counter) - ((last - g.origin) / g.step + 1 | g.last_counter));

CREATE OR REPLACE FUNCTION idgen_catalog.time_of(g idgen_catalog.gears, place bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE RETURN idgen_catalog.stored_time(g.origin + place * g.step);

-- Anyone can pass any gears, so this alone must keep a clock from going back or ahead.
CREATE OR REPLACE FUNCTION idgen_catalog.is_usual(g idgen_catalog.gears, last bigint, place bigint, next bigint, now bigint, node bigint)
  RETURNS boolean
  LANGUAGE sql IMMUTABLE
  RETURN idgen_catalog.is_stored_time(last) AND g.origin <= last AND last < next AND next < now + (1000::bigint << 20)
         AND place <= g.last_place AND node >> g.node_bits = 0;

CREATE OR REPLACE FUNCTION idgen_catalog.swap(clock regclass, last bigint, next bigint) RETURNS boolean
  LANGUAGE sql
  RETURN CASE WHEN idgen_catalog.enter(clock)
           THEN CASE WHEN pg_sequence_last_value(clock) = last THEN setval(clock, next) END IS NOT NULL = idgen_catalog.leave(clock) END;

CREATE OR REPLACE FUNCTION idgen_catalog.id_of(g idgen_catalog.gears, place bigint, node bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE RETURN ((place & g.high) << g.node_bits) | (node << g.node_shift) | (place & g.low);

CREATE OR REPLACE FUNCTION idgen_catalog.checked_node() RETURNS bigint
  LANGUAGE sql
  RETURN CASE WHEN idgen_catalog.is_checked() AND idgen_catalog.is_writable()
           THEN idgen_catalog.node_ending_at(current_setting('idgen_portable.checked')::bigint) END;

-- Anyone may call this, with any values. Clocks are shared, so those that no layout has are refused.
CREATE OR REPLACE FUNCTION idgen_catalog.draw_snowflake(l idgen_catalog.layout) RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  node integer;
  place bigint;
BEGIN
  IF (l IS NOT NULL AND l.epoch BETWEEN 0 AND 253402300799999 AND l.tick BETWEEN 1 AND 1000
      AND least(l.time_bits - 1, l.node_bits, l.counter_bits - 1) >= 0
      AND l.time_bits + l.node_bits + l.counter_bits <= 63) IS NOT TRUE THEN
    RAISE invalid_parameter_value USING MESSAGE = format('invalid layout %s', l);
  END IF;
  node := idgen_catalog.node_in(l, 'idgen_snowflake()');
  place := idgen_catalog.move_layout(l, NULL);
  RETURN idgen_catalog.id_at(l, place, node);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.is_in_slot(g idgen_catalog.gears) RETURNS boolean
  LANGUAGE sql RETURN pg_sequence_last_value((idgen_catalog.slot_sequences('tenant'))[g.slot]) = g.tenant;

-- No path. A clock's tenant is read after it. Other layouts' clocks are left alone, since they are gates.
CREATE OR REPLACE FUNCTION idgen_catalog.next_snowflake(g idgen_catalog.gears) RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
  node pg_catalog.int8 := idgen_catalog.checked_node();
  clock pg_catalog.regclass := (idgen_catalog.slot_sequences('clock'))[g.slot];
  last pg_catalog.int8 := pg_catalog.pg_sequence_last_value(clock);
  now pg_catalog.int8 := idgen_catalog.time_now();
  place pg_catalog.int8;
  next pg_catalog.int8;
BEGIN
  IF idgen_catalog.is_in_slot(g) IS NOT TRUE THEN
    last := NULL;
    FOR turn IN 1 .. 15 LOOP
      g.slot := idgen_catalog.slot_in_turn(g.tenant, turn);
      CONTINUE WHEN idgen_catalog.is_in_slot(g) IS NOT TRUE;
      clock := (idgen_catalog.slot_sequences('clock'))[g.slot];
      last := pg_catalog.pg_sequence_last_value(clock);
      last := CASE WHEN idgen_catalog.is_in_slot(g) THEN last END;
      EXIT;
    END LOOP;
  END IF;
  place := idgen_catalog.place_after(g, last, now);
  next := idgen_catalog.time_of(g, place);
  RETURN CASE WHEN CASE WHEN idgen_catalog.is_usual(g, last, place, next, now, node) THEN idgen_catalog.swap(clock, last, next) END
           THEN idgen_catalog.id_of(g, place, node) ELSE idgen_catalog.draw_snowflake(g.layout) END;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_snowflake(layout text DEFAULT 'twitter') RETURNS bigint
  LANGUAGE sql RETURN idgen_catalog.next_snowflake(idgen_catalog.gears_of(idgen_catalog.read_layout(layout)));
$idgen_part$],
['code', '1.2', $idgen_part$
COMMENT ON FUNCTION @extschema@.idgen_snowflake(text) IS 'a new snowflake';
COMMENT ON FUNCTION @extschema@.idgen_snowflake_advance(bigint, text) IS
  'moves one layout past this id, for good; returns its position';
$idgen_part$],
['code', '1.2', $idgen_part$
-- UUIDs, which keep no stored state. Version 7 is laid out as in src/core/uuid.hpp: 48 bits of Unix
-- milliseconds, 16 of their fraction, and 58 random ones.

CREATE OR REPLACE FUNCTION idgen_catalog.make_uuid7(unix_ms bigint, fraction integer, random bigint) RETURNS uuid
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN encode(int8send((unix_ms << 16) | 28672 | (fraction >> 4))
                || int8send((1::bigint << 63) | ((fraction & 15)::bigint << 58) | (random & 288230376151711743)),
                'hex')::uuid;

-- Four bytes of length come first.
CREATE OR REPLACE FUNCTION idgen_catalog.uuid_of(bits varbit) RETURNS uuid
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN encode(substr(varbit_send(bits), 5), 'hex')::uuid;

-- The low 62 bits of a version 4 UUID are random.
CREATE OR REPLACE FUNCTION idgen_catalog.random_bits() RETURNS bigint
  LANGUAGE sql PARALLEL SAFE RETURN ('x' || encode(substr(uuid_send(gen_random_uuid()), 9), 'hex'))::bit(64)::bigint;

CREATE OR REPLACE FUNCTION idgen_catalog.uuid7_ms(at timestamptz) RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  unix_ms constant bigint := idgen_catalog.finite(idgen_catalog.unix_ms(at));
BEGIN
  IF unix_ms NOT BETWEEN 0 AND 281474976710655 THEN
    RAISE datetime_field_overflow USING MESSAGE = format('time "%s" is out of range for a version 7 UUID', at);
  END IF;
  RETURN unix_ms;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.micros_of(at timestamptz) RETURNS integer
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN date_part('microseconds', at AT TIME ZONE 'UTC')::integer % 1000;

CREATE OR REPLACE FUNCTION @extschema@.idgen_uuid4() RETURNS uuid
  LANGUAGE sql PARALLEL SAFE RETURN gen_random_uuid();

-- It returns only once its microsecond is over, so a later call has a later one, in any connection.
CREATE OR REPLACE FUNCTION @extschema@.idgen_uuid7() RETURNS uuid
  LANGUAGE plpgsql PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  at constant timestamptz := clock_timestamp();
  unix_ms constant bigint := idgen_catalog.unix_ms(at);
  fraction constant integer := idgen_catalog.micros_of(at) * 65536 / 1000;
  id constant uuid := idgen_catalog.make_uuid7(unix_ms, fraction, idgen_catalog.random_bits());
BEGIN
  WHILE clock_timestamp() = at LOOP
  END LOOP;
  RETURN id;
END $$;

-- Many old rows share a time, so the fractions within its microsecond are random too.
CREATE OR REPLACE FUNCTION @extschema@.idgen_uuid7_at(at timestamptz) RETURNS uuid
  LANGUAGE sql STRICT PARALLEL SAFE
  RETURN idgen_catalog.make_uuid7(
    idgen_catalog.uuid7_ms(at),
    idgen_catalog.micros_of(at) * 65536 / 1000 + (idgen_catalog.random_bits() & 63)::integer,
    idgen_catalog.random_bits());

CREATE OR REPLACE FUNCTION @extschema@.idgen_uuid7_min(at timestamptz) RETURNS uuid
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.make_uuid7(idgen_catalog.uuid7_ms(at), 0, 0);

CREATE OR REPLACE FUNCTION @extschema@.idgen_uuid7_time(id uuid) RETURNS timestamptz
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN CASE WHEN get_byte(uuid_send(id), 6) >> 4 = 7 AND get_byte(uuid_send(id), 8) >> 6 = 2
    THEN idgen_catalog.time_at(idgen_catalog.number_in(substr(uuid_send(id), 1, 6))) END;
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE FUNCTION idgen_catalog.bits_of(id uuid) RETURNS bit(128)
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN ('x' || encode(uuid_send(id), 'hex'))::bit(128);

COMMENT ON FUNCTION @extschema@.idgen_uuid4() IS 'a random UUID';
COMMENT ON FUNCTION @extschema@.idgen_uuid7() IS
  'a time-ordered UUID that increases across connections';
COMMENT ON FUNCTION @extschema@.idgen_uuid7_time(uuid) IS 'the time of a version 7 UUID, or NULL';
COMMENT ON FUNCTION @extschema@.idgen_uuid7_min(timestamptz) IS
  'the lowest version 7 UUID of a moment';
COMMENT ON FUNCTION @extschema@.idgen_uuid7_at(timestamptz) IS 'a new version 7 UUID of a moment';
$idgen_part$],
['code', '1.2', $idgen_part$
-- A call comes to this one only while the function that bind_aes makes is missing: it goes with pgcrypto.
CREATE OR REPLACE FUNCTION idgen_catalog.aes_cbc(data anyelement, secret bytea) RETURNS bytea
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE object_not_in_prerequisite_state USING MESSAGE = 'masks need pgcrypto, which has been dropped',
    DETAIL = 'The keys are still there.', HINT = format('As idgen''s owner, run: %s', idgen_catalog.aes_binding());
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.aes_binding() RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN 'CREATE EXTENSION IF NOT EXISTS pgcrypto; SELECT idgen_catalog.bind_aes();';

CREATE OR REPLACE FUNCTION idgen_catalog.has_aes() RETURNS boolean
  LANGUAGE sql STABLE RETURN to_regprocedure('idgen_catalog.aes_cbc(pg_catalog.bytea, pg_catalog.bytea)') IS NOT NULL;

-- pgcrypto may be in any schema, and may come after idgen. Returns whether it is there.
CREATE OR REPLACE FUNCTION idgen_catalog.bind_aes() RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  home constant regnamespace := (SELECT extnamespace FROM pg_extension WHERE extname = 'pgcrypto');
BEGIN
  IF home IS NOT NULL AND NOT idgen_catalog.has_aes() THEN
    EXECUTE format('CREATE FUNCTION idgen_catalog.aes_cbc(data bytea, secret bytea) RETURNS bytea '
                   'LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN %s.encrypt(data, secret, %L::text)',
                   home, 'aes-cbc/pad:none');
    -- So that connections forget their plans that call the other.
    ALTER FUNCTION idgen_catalog.aes_cbc(anyelement, bytea) IMMUTABLE;
  END IF;
  RETURN home IS NOT NULL;
END $$;

-- With generic plans, no secret stands in a plan that the caller could have logged.
CREATE OR REPLACE FUNCTION idgen_catalog.create_key(caller idgen_catalog.caller, name text, secret bytea) RETURNS void
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'admin', 'idgen_create_key(text, bytea)');
  wanted constant text COLLATE "C" := idgen_catalog.limited('key name', name, 255);
BEGIN
  IF length(secret) NOT IN (16, 24, 32) THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('a secret must be 16, 24 or 32 bytes long, not %s', length(secret));
  END IF;
  INSERT INTO idgen_catalog.key VALUES (wanted, coalesce(secret, sha256(
    uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()))))
  ON CONFLICT DO NOTHING;
  IF NOT idgen_catalog.bind_aes() THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = 'masks need pgcrypto in the portable edition',
      HINT = 'Run CREATE EXTENSION pgcrypto.';
  ELSIF secret <> idgen_catalog.secret_of(wanted) THEN
    RAISE duplicate_object USING MESSAGE = format('key "%s" already exists with another secret', name),
      DETAIL = 'A new secret would break every masked id that was given out.';
  ELSIF encode(secret, 'escape') COLLATE "C" ~ '^[0-9a-fA-F]+$' THEN
    RAISE WARNING 'the secret looks like hexadecimal text' USING
      DETAIL = 'Its characters are the key, not the bytes that they spell.',
      HINT = E'If you meant the bytes and nothing has been masked yet, drop the key and write \\x before the digits.';
  END IF;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_create_key(name text, secret bytea DEFAULT NULL) RETURNS void
  LANGUAGE sql RETURN idgen_catalog.create_key(idgen_catalog.me(), name, secret);

CREATE OR REPLACE FUNCTION idgen_catalog.refuse_key(key text) RETURNS bytea
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE undefined_object USING MESSAGE = format('key "%s" does not exist', idgen_catalog.limited('key name', key, 255)),
    HINT = 'idgen_create_key makes one.';
END $$;

-- No path.
CREATE OR REPLACE FUNCTION idgen_catalog.secret_of(key text) RETURNS bytea
  LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
  stored pg_catalog.bytea;
BEGIN
  SELECT k.secret INTO stored FROM idgen_catalog.key k WHERE k.name OPERATOR(pg_catalog.=) secret_of.key COLLATE pg_catalog."C";
  RETURN coalesce(stored, idgen_catalog.refuse_key(key));
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.drop_key(caller idgen_catalog.caller, name text) RETURNS void
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.require_right(caller, 'admin', 'idgen_drop_key(text)');
  DELETE FROM idgen_catalog.key k WHERE k.name = drop_key.name COLLATE "C";
  IF NOT FOUND THEN
    PERFORM idgen_catalog.refuse_key(name);
  END IF;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_drop_key(name text) RETURNS void
  LANGUAGE sql RETURN idgen_catalog.drop_key(idgen_catalog.me(), name);
$idgen_part$],
['code', '1.2', $idgen_part$
COMMENT ON FUNCTION @extschema@.idgen_create_key(text, bytea) IS
  'stores an AES key for masks, random by default';
COMMENT ON FUNCTION @extschema@.idgen_drop_key(text) IS 'drops a key for good';
$idgen_part$],
['code', '1.2', $idgen_part$
-- NIST SP 800-38G FF1, on numbers whose halves have at most 61 bits. Secrets stand only in expressions that need no plan.

CREATE OR REPLACE FUNCTION idgen_catalog.size_of(radix integer, digits integer) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN (radix::float8 ^ digits)::bigint;

-- What ends a round's message: its number and the other half.
CREATE OR REPLACE FUNCTION idgen_catalog.round_bytes(round bigint, half bigint, half_bytes integer) RETURNS bytea
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN half_bytes < 8 THEN substr(int8send((round << (8 * half_bytes)) | half), 8 - half_bytes)
              ELSE substr(int8send(round), 8) || int8send(half) END;

-- Adds or subtracts y, given as 8 unsigned bytes. `bias` is congruent to 2^63, and at most the size.
CREATE OR REPLACE FUNCTION idgen_catalog.mixed(half bigint, direction bigint, y bytea, size bigint, bias bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN (half + size + direction * ((('x' || encode(y, 'hex'))::bit(64)::bigint # (1::bigint << 63)) % size + bias) % size) % size;

CREATE OR REPLACE FUNCTION idgen_catalog.ff1(
    secret bytea, is_forward boolean, radix integer, digits integer, tweak text, value numeric) RETURNS numeric
  LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
  SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  high_size constant bigint := idgen_catalog.size_of(radix, digits / 2);
  low_size constant bigint := idgen_catalog.size_of(radix, digits - digits / 2);
  half_bytes constant integer := (length(to_hex(low_size - 1)) + 1) / 2;
  tweak_bytes constant bytea := convert_to(tweak, 'UTF8');
  -- The blocks P and Q, up to the round's number.
  head constant bytea := int8send((x'010201'::bigint << 40) + (radix << 16) + 2560 + digits / 2)
    || int8send((digits::bigint << 32) + length(tweak_bytes)) || tweak_bytes
    || decode(repeat('00', (-length(tweak_bytes) - half_bytes - 1) & 15), 'hex');
  -- y begins the last block of the MAC. For halves of over 32 bits it has 12 bytes, but their sizes are
  -- powers of two, so its last 8 give the same remainder.
  y_from constant integer := length(head) + half_bytes - CASE WHEN half_bytes <= 4 THEN 14 ELSE 10 END;
  high_bias constant bigint := 9223372036854775807 % high_size + 1;
  low_bias constant bigint := 9223372036854775807 % low_size + 1;
  high bigint := div(value, low_size);
  low bigint := value % low_size;
BEGIN
  IF is_forward THEN
    FOR round IN 0 .. 8 BY 2 LOOP
      high := idgen_catalog.mixed(high, 1, substr(idgen_catalog.aes_cbc(
        head || idgen_catalog.round_bytes(round, low, half_bytes), secret), y_from, 8), high_size, high_bias);
      low := idgen_catalog.mixed(low, 1, substr(idgen_catalog.aes_cbc(
        head || idgen_catalog.round_bytes(round + 1, high, half_bytes), secret), y_from, 8), low_size, low_bias);
    END LOOP;
  ELSE
    FOR round IN REVERSE 8 .. 0 BY 2 LOOP
      low := idgen_catalog.mixed(low, -1, substr(idgen_catalog.aes_cbc(
        head || idgen_catalog.round_bytes(round + 1, high, half_bytes), secret), y_from, 8), low_size, low_bias);
      high := idgen_catalog.mixed(high, -1, substr(idgen_catalog.aes_cbc(
        head || idgen_catalog.round_bytes(round, low, half_bytes), secret), y_from, 8), high_size, high_bias);
    END LOOP;
  END IF;
  RETURN high::numeric * low_size + low;
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- Masks and codes.

-- in_range, without the cost of a call if all is well.
CREATE OR REPLACE FUNCTION idgen_catalog.within(what text, value bigint, lowest bigint, highest bigint, code text DEFAULT '22003')
  RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN value BETWEEN lowest AND highest THEN value ELSE idgen_catalog.in_range(what, value, lowest, highest, code) END;

CREATE OR REPLACE FUNCTION idgen_catalog.mask_id(caller idgen_catalog.caller, is_forward boolean, id text, key text)
  RETURNS text
  LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(
    caller, 'application', CASE WHEN is_forward THEN 'idgen_mask(%1$s.idgen, text)' ELSE 'idgen_unmask(idgen_catalog.c_text, text)' END);
  -- An id that is to be masked has passed its domain's check.
  printed constant text := CASE WHEN is_forward THEN id ELSE idgen_catalog.try_id(id) END;
  digits constant bytea := replace(printed COLLATE "C", '#', '0');
  ordinal constant bigint := idgen_catalog.ff1(idgen_catalog.secret_of(key), is_forward, 36, 12, right(printed, 3),
    idgen_catalog.ordinal_of(digits));
BEGIN
  IF printed IS NULL THEN
    PERFORM idgen_catalog.read_id(id);
  END IF;
  RETURN idgen_catalog.print_ordinal(ordinal / idgen_catalog.field_size(), ordinal % idgen_catalog.field_size())
         || right(printed, 3);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.mask_bigint(
    caller idgen_catalog.caller, is_forward boolean, id bigint, key text, digits integer, tweak text) RETURNS bigint
  LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application',
    CASE WHEN is_forward THEN 'idgen_mask_bigint' ELSE 'idgen_unmask_bigint' END || '(bigint, text, integer, text)');
BEGIN
  IF tweak IS NULL THEN
    PERFORM idgen_catalog.require_given('tweak', false);
  END IF;
  RETURN idgen_catalog.ff1(
    idgen_catalog.secret_of(key), is_forward, CASE WHEN digits IS NULL THEN 2 ELSE 10 END,
    CASE WHEN digits IS NULL OR id IS NULL THEN 63
         ELSE idgen_catalog.within('digits', digits, 6, 18, '22023')::integer END,
    tweak, CASE WHEN id IS NOT NULL THEN
      idgen_catalog.within('id', id, 0, coalesce(10::numeric ^ digits - 1, 9223372036854775807)::bigint) END);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_mask(id @extschema@.idgen, key text) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE RETURN replace(idgen_catalog.mask_id(idgen_catalog.me(), true, id, key), '#', '0');

CREATE OR REPLACE FUNCTION @extschema@.idgen_unmask(masked idgen_catalog.c_text, key text) RETURNS @extschema@.idgen
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.mask_id(idgen_catalog.me(), false, masked, key);

CREATE OR REPLACE FUNCTION @extschema@.idgen_mask_bigint(id bigint, key text, digits integer DEFAULT NULL, tweak text DEFAULT '')
  RETURNS bigint
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.mask_bigint(idgen_catalog.me(), true, id, key, digits, tweak);

CREATE OR REPLACE FUNCTION @extschema@.idgen_unmask_bigint(
    masked bigint, key text, digits integer DEFAULT NULL, tweak text DEFAULT '') RETURNS bigint
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.mask_bigint(idgen_catalog.me(), false, masked, key, digits, tweak);

CREATE OR REPLACE FUNCTION idgen_catalog.code_digit(number integer) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN chr(get_byte('0123456789abcdefghjkmnpqrstvwxyz', number));

CREATE OR REPLACE FUNCTION idgen_catalog.code_digit_value(digit text) RETURNS integer
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN strpos('123456789abcdefghjkmnpqrstvwxyz', digit COLLATE "C");

CREATE OR REPLACE FUNCTION idgen_catalog.mask_code(
    caller idgen_catalog.caller, id bigint, key text, length integer, prefix text) RETURNS text
  LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application', 'idgen_mask_code(bigint, text, integer, text)');
  value numeric;
  rest bigint;
  code text;
BEGIN
  IF prefix IS NULL OR length IS NULL THEN
    PERFORM idgen_catalog.require_given('prefix', prefix IS NOT NULL), idgen_catalog.require_given('length', false);
  END IF;
  value := idgen_catalog.ff1(idgen_catalog.secret_of(key), true, 32, length, prefix, CASE WHEN id IS NOT NULL THEN
    CASE WHEN idgen_catalog.within('length', length, 4, 13, '22023') > 0
      THEN idgen_catalog.within('id', id, 0, idgen_catalog.ones(least(5 * length, 63))) END END);
  IF value IS NULL THEN
    RETURN NULL;
  END IF;
  -- Thirteen digits are 65 bits.
  code := idgen_catalog.code_digit((value % 32)::integer);
  rest := div(value, 32);
  FOR place IN 0 .. length - 2 LOOP
    code := idgen_catalog.code_digit(((rest >> (5 * place)) & 31)::integer) || code;
  END LOOP;
  RETURN prefix || code;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_mask_code(id bigint, key text, length integer DEFAULT 13, prefix text DEFAULT '')
  RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.mask_code(idgen_catalog.me(), id, key, length, prefix);

-- Forgives what people do when they copy a code: case, hyphens, outer white space, I, L and O.
CREATE OR REPLACE FUNCTION idgen_catalog.unmask_code(
    caller idgen_catalog.caller, code text, key text, length integer, prefix text) RETURNS bigint
  LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application', 'idgen_unmask_code(text, text, integer, text)');
  start constant text COLLATE "C" := left(idgen_catalog.folded(prefix || '.'), -1);
  written constant text COLLATE "C" :=
    CASE WHEN octet_length(code) <= octet_length(prefix) + 256 THEN idgen_catalog.folded(code) END;
  digits constant text COLLATE "C" := translate(substr(written, length(start) + 1), 'ilo-', '110');
  value numeric;
BEGIN
  IF prefix IS NULL OR length IS NULL THEN
    PERFORM idgen_catalog.require_given('prefix', prefix IS NOT NULL), idgen_catalog.require_given('length', false);
  END IF;
  IF starts_with(written, start) AND length(digits) = length AND digits ~ '^[0-9a-tv-z]+$' THEN
    value := 0;
    FOR place IN 1 .. length LOOP
      value := value * 32 + idgen_catalog.code_digit_value(substr(digits, place, 1));
    END LOOP;
  END IF;
  value := idgen_catalog.ff1(idgen_catalog.secret_of(key), false, 32,
                             idgen_catalog.within('length', length, 4, 13, '22023')::integer, prefix, value);
  RETURN CASE WHEN value <= 9223372036854775807 THEN value END;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_unmask_code(code text, key text, length integer DEFAULT 13, prefix text DEFAULT '')
  RETURNS bigint
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.unmask_code(idgen_catalog.me(), code, key, length, prefix);

-- Bits 49 to 52 are the version, and 65 and 66 the variant.
CREATE OR REPLACE FUNCTION idgen_catalog.mask_uuid(caller idgen_catalog.caller, is_forward boolean, id uuid, key text) RETURNS uuid
  LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'application',
    CASE WHEN is_forward THEN 'idgen_mask_uuid' ELSE 'idgen_unmask_uuid' END || '(uuid, text)');
  half_size constant bigint := 1::bigint << 61;
  bits varbit := idgen_catalog.bits_of(id);
  is_fit constant boolean := substring(bits, 49, 4) || substring(bits, 65, 2) = CASE WHEN is_forward THEN B'011110' ELSE B'010010' END;
  value numeric;
BEGIN
  bits := CASE WHEN is_fit THEN substring(bits, 1, 48) || substring(bits, 53, 12) || substring(bits, 67) END;
  value := idgen_catalog.ff1(idgen_catalog.secret_of(key), is_forward, 2, 122, '',
                             bits::bit(61)::bigint::numeric * half_size + substring(bits, 62)::bit(61)::bigint);
  IF is_forward AND NOT is_fit THEN
    RAISE invalid_parameter_value USING MESSAGE = format('UUID "%s" is not of version 7', id);
  END IF;
  bits := div(value, half_size)::bigint::bit(61) || (value % half_size)::bigint::bit(61);
  RETURN idgen_catalog.uuid_of(substring(bits, 1, 48) || CASE WHEN is_forward THEN B'0100' ELSE B'0111' END
                               || substring(bits, 49, 12) || B'10' || substring(bits, 61));
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_mask_uuid(id uuid, key text) RETURNS uuid
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.mask_uuid(idgen_catalog.me(), true, id, key);

CREATE OR REPLACE FUNCTION @extschema@.idgen_unmask_uuid(id uuid, key text) RETURNS uuid
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.mask_uuid(idgen_catalog.me(), false, id, key);
$idgen_part$],
['code', '1.2', $idgen_part$
COMMENT ON FUNCTION @extschema@.idgen_mask(@extschema@.idgen, text) IS
  'an id in a form that gives away only its class';
COMMENT ON FUNCTION @extschema@.idgen_unmask(idgen_catalog.c_text, text) IS 'the inverse of idgen_mask';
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- TypeIDs and ULIDs, as in src/core/uuid_text.hpp. The planner puts the bodies of idgen_typeid and
-- idgen_from_typeid in their places, and so checks a constant prefix only once.

CREATE OR REPLACE FUNCTION idgen_catalog.uuid_digits(id uuid) RETURNS text
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  bits constant varbit := B'00' || idgen_catalog.bits_of(id);
  digits text := '';
  piece integer;
BEGIN
  FOR start IN 1 .. 121 BY 10 LOOP
    piece := substring(bits, start, 10)::integer;
    digits := digits || idgen_catalog.code_digit(piece >> 5) || idgen_catalog.code_digit(piece & 31);
  END LOOP;
  RETURN digits;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.uuid_in_digits(digits text) RETURNS uuid
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  bits varbit := '';
BEGIN
  IF octet_length(digits) <> 26 OR digits COLLATE "C" !~ '^[0-7][0-9a-hjkmnp-tv-z]+$' THEN
    RETURN NULL;
  END IF;
  FOR place IN 1 .. 26 LOOP
    bits := bits || idgen_catalog.code_digit_value(substr(digits, place, 1))::bit(5);
  END LOOP;
  RETURN idgen_catalog.uuid_of(substring(bits, 3));
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.is_typeid_head(head text) RETURNS boolean
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN octet_length(head) <= 64 AND head COLLATE "C" ~ '^(?:[a-z](?:[a-z_]*[a-z])?_)?$';

-- What stands before the digits.
CREATE OR REPLACE FUNCTION idgen_catalog.typeid_head(prefix text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  head constant text := CASE WHEN octet_length(prefix) = 0 THEN '' ELSE left(prefix, 64) || '_' END;
BEGIN
  IF idgen_catalog.is_typeid_head(head) IS NOT TRUE THEN
    PERFORM idgen_catalog.require_given('prefix', prefix IS NOT NULL);
    RAISE invalid_parameter_value USING MESSAGE = format('invalid TypeID prefix: "%s"', idgen_catalog.quotable(prefix)),
      HINT = 'A prefix has at most 63 of the characters a-z and "_", with a letter at each end.';
  END IF;
  RETURN head;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.uuid_in_typeid(id text, head text) RETURNS uuid
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN octet_length(id) <= 90 AND coalesce(left(id, -26) COLLATE "C" = head, idgen_catalog.is_typeid_head(left(id, -26)))
           THEN idgen_catalog.uuid_in_digits(right(id, 26)) END;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_typeid(prefix text DEFAULT '') RETURNS text
  LANGUAGE sql PARALLEL SAFE RETURN idgen_catalog.typeid_head(prefix) || idgen_catalog.uuid_digits(@extschema@.idgen_uuid7());

CREATE OR REPLACE FUNCTION @extschema@.idgen_to_typeid(id uuid, prefix text DEFAULT '') RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.typeid_head(prefix) || idgen_catalog.uuid_digits(id);

CREATE OR REPLACE FUNCTION @extschema@.idgen_from_typeid(id text, prefix text DEFAULT NULL) RETURNS uuid
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN idgen_catalog.uuid_in_typeid(id, CASE WHEN prefix IS NOT NULL THEN idgen_catalog.typeid_head(prefix) END);

CREATE OR REPLACE FUNCTION @extschema@.idgen_to_ulid(id uuid) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN upper(idgen_catalog.uuid_digits(id) COLLATE "C");

CREATE OR REPLACE FUNCTION @extschema@.idgen_ulid() RETURNS text
  LANGUAGE sql PARALLEL SAFE RETURN @extschema@.idgen_to_ulid(@extschema@.idgen_uuid7());

CREATE OR REPLACE FUNCTION @extschema@.idgen_from_ulid(id text) RETURNS uuid
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.uuid_in_digits(idgen_catalog.word_in(id));
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE FUNCTION @extschema@.idgen_ulid_time(id text) RETURNS timestamptz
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- NanoIDs.

CREATE OR REPLACE FUNCTION idgen_catalog.characters_of(alphabet text) RETURNS text[]
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  characters constant text[] COLLATE "C" := string_to_array(left(alphabet, 257) COLLATE "C", NULL);
  problem constant text := coalesce(
    CASE WHEN getdatabaseencoding() = 'SQL_ASCII' AND EXISTS (SELECT FROM unnest(characters) one WHERE ascii(one) > 127)
      THEN 'The encoding SQL_ASCII knows only ASCII characters.' END,
    (SELECT format('It has "%s" more than once.', one) FROM unnest(characters[:256]) WITH ORDINALITY listed (one, place)
      WHERE array_position(characters, one) < place ORDER BY place LIMIT 1),
    CASE WHEN cardinality(characters) < 2 THEN 'It has too few characters.'
         WHEN cardinality(characters) > 256 THEN 'It has too many characters.' END);
BEGIN
  IF problem IS NOT NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = format('invalid alphabet: "%s"', idgen_catalog.quotable(alphabet)),
      DETAIL = problem, HINT = 'An alphabet has 2 to 256 characters, each once.';
  END IF;
  RETURN characters;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.random_text(size bigint, characters text[]) RETURNS text
  LANGUAGE plpgsql PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  count constant integer := cardinality(characters);
  -- The bytes from here on would favour the first characters.
  unfair constant integer := 256 - 256 % count;
  bytes bytea;
  drawn text := '';
BEGIN
  WHILE size > 0 LOOP
    -- Without the bytes of the version and the variant.
    bytes := overlay(uuid_send(gen_random_uuid()) PLACING '' FROM 7 FOR 3);
    FOR place IN 0 .. 12 LOOP
      CONTINUE WHEN get_byte(bytes, place) >= unfair;
      drawn := drawn || characters[get_byte(bytes, place) % count + 1];
      size := size - 1;
      EXIT WHEN size = 0;
    END LOOP;
  END LOOP;
  RETURN drawn;
END $$;

-- The planner puts the body in its place, and so checks constant arguments only once.
CREATE OR REPLACE FUNCTION @extschema@.idgen_nanoid(size integer DEFAULT 21, alphabet text DEFAULT NULL) RETURNS text
  LANGUAGE sql PARALLEL SAFE
  RETURN idgen_catalog.random_text(idgen_catalog.in_range('size', size, 1, 1024, '22023'), idgen_catalog.characters_of(
    coalesce(alphabet, 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-')));
$idgen_part$],
['code', '1.2', $idgen_part$
COMMENT ON FUNCTION @extschema@.idgen_nanoid(integer, text) IS 'random characters of an alphabet, each equally likely';
$idgen_part$],
['once', '1.2', $idgen_part$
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
$idgen_part$],
['once', '1.2', $idgen_part$
-- What a numbering goes by in one row. The time is in Unix seconds.
CREATE TYPE idgen_catalog.row_facts AS (number text, per text[], printed text[], at numeric, is_due boolean);

-- A set-up as its triggers carry it, since reading a format takes longer than numbering a row.
CREATE TYPE idgen_catalog.row_rules AS (
  f idgen_catalog.format, format text, zone text, type regtype, is_dated boolean, is_on_calendar boolean,
  start_at bigint, sealed boolean, in_order boolean, may_differ boolean, widest_count bigint);

-- What the steps before storing a row tell those after. The step is INSERT, UPDATE or, once the old
-- row has left its partition, MOVE. The rows are row_facts, as text.
CREATE TYPE idgen_catalog.row_note AS (
  tbl oid, step text, statement text, shown text, old text, is_drawn boolean, claim idgen_catalog.claim);
$idgen_part$],
['code', '1.2', $idgen_part$
-- The columns that a numbering uses, and SQL for their values in a row named new or old.

CREATE OR REPLACE FUNCTION idgen_catalog.table_named(tbl regclass) RETURNS pg_class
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
CREATE OR REPLACE FUNCTION idgen_catalog.sees_deletes(setup idgen_catalog.setup) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN (SELECT setup.sealed OR relkind = 'p' OR relispartition FROM pg_class WHERE oid = setup.tbl);

CREATE OR REPLACE FUNCTION idgen_catalog.column_named(tbl regclass, col name) RETURNS smallint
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

CREATE OR REPLACE FUNCTION idgen_catalog.type_of(tbl regclass, col name) RETURNS regtype
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT chain FROM pg_attribute, idgen_catalog.type_chain(atttypid) chain
           WHERE (attrelid, attname) = (tbl, col) AND (SELECT typtype <> 'd' FROM pg_type WHERE oid = chain));
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.is_integer(type regtype) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN type IN ('smallint', 'integer', 'bigint', 'numeric');

CREATE OR REPLACE FUNCTION idgen_catalog.is_text(type regtype) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN type IN ('text', 'varchar', 'bpchar');

-- Equal values give the same text, under every setting. Text is cut where no name of a series fits.
CREATE OR REPLACE FUNCTION idgen_catalog.text_sql(type regtype, value text) RETURNS text
  LANGUAGE sql STABLE
  RETURN format(CASE
    WHEN idgen_catalog.is_text(type) THEN 'left(%s::text, 1025)'
    WHEN type IN ('smallint', 'integer', 'bigint', 'uuid', 'oid', 'name') THEN '%s::text'
    WHEN type = 'numeric'::regtype THEN 'trim_scale(%s)::text'
    WHEN type = 'date'::regtype THEN '(to_json(%s::date) #>> ''{}'')'
    ELSE 'CASE WHEN %s IS NOT NULL THEN concat(%1$s) END' END, value);

CREATE OR REPLACE FUNCTION idgen_catalog.texts_sql(tbl regclass, columns name[], row_name text) RETURNS text[]
  LANGUAGE sql STABLE
  RETURN ARRAY(SELECT idgen_catalog.text_sql(idgen_catalog.type_of(tbl, col), format('%s.%I', row_name, col))
                 FROM unnest(columns) WITH ORDINALITY listed (col, place) ORDER BY place);

-- 0 is no number.
CREATE OR REPLACE FUNCTION idgen_catalog.number_sql(tbl regclass, col name, row_name text) RETURNS text
  LANGUAGE sql STABLE
  RETURN format(CASE WHEN idgen_catalog.is_integer(idgen_catalog.type_of(tbl, col))
                  THEN 'nullif(%s.%I, 0)::text' ELSE 'left(%s.%I::text, 1025)' END, row_name, col);

-- Unix seconds. A date or a timestamp is read as in UTC.
CREATE OR REPLACE FUNCTION idgen_catalog.date_sql(col name, row_name text) RETURNS text
  LANGUAGE sql STABLE
  RETURN coalesce('extract(epoch FROM ' || row_name || '.' || quote_ident(col) || ')', 'NULL::numeric');

CREATE OR REPLACE FUNCTION idgen_catalog.is_on_calendar(tbl regclass, col name) RETURNS boolean
  LANGUAGE sql STABLE RETURN coalesce(idgen_catalog.type_of(tbl, col) <> 'timestamptz'::regtype, false);

-- What a value of a per column adds to the name of the series.
CREATE OR REPLACE FUNCTION idgen_catalog.series_suffix(value text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN coalesce('/' || replace(replace(value COLLATE "C", E'\\', E'\\\\'), '/', E'\\/'), E'/\\N');

-- The inverse, for all the values.
CREATE OR REPLACE FUNCTION idgen_catalog.values_in(series text, stem text) RETURNS text[]
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN ARRAY(SELECT regexp_replace(nullif(hit[1], E'\\N'), E'\\\\(.)', E'\\1', 'g')
                 FROM regexp_matches(substr(series, length(stem) + 1) COLLATE "C", E'/((?:[^/\\\\]|\\\\.)*)', 'g') hit);

CREATE OR REPLACE FUNCTION idgen_catalog.is_series_of(series text, stem text, per_count integer) RETURNS boolean
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  -- '0' follows '/'.
  RETURN series COLLATE "C" BETWEEN stem AND stem || '0' AND starts_with(series COLLATE "C", stem)
     AND substr(series, length(stem) + 1) COLLATE "C" ~ (E'^(?:/(?:[^/\\\\]|\\\\.)*){' || per_count::text || '}$');

CREATE OR REPLACE FUNCTION idgen_catalog.series_title(series text) RETURNS text
  LANGUAGE sql IMMUTABLE RETURN 'series "' || idgen_catalog.quotable(series) || '"';

CREATE OR REPLACE FUNCTION idgen_catalog.may_draw_gapless(role oid) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN idgen_catalog.holds(role, 'application')
      OR idgen_catalog.was_granted(role, '@extschema@.idgen_gapless(text, text, text, anycompatible)');
$idgen_part$],
['code', '1.2', $idgen_part$
-- Reading numbers as people store them. A number is read as an array of its period and its count.

-- Some date that has these values for the format's fields. A year of two digits is within 50 of now.
CREATE OR REPLACE FUNCTION idgen_catalog.find_date(f idgen_catalog.format, read text[]) RETURNS timestamp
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
CREATE OR REPLACE FUNCTION idgen_catalog.match_number(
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
CREATE OR REPLACE FUNCTION idgen_catalog.read_loosely(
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
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE FUNCTION idgen_catalog.read_number(
    f idgen_catalog.format, format text, number text, printed text[], node integer, is_integer boolean, may_differ boolean)
  RETURNS bigint[]
  LANGUAGE sql STABLE RETURN idgen_catalog.read_loosely(f, number, printed, node, is_integer, may_differ);

CREATE OR REPLACE FUNCTION idgen_catalog.go_on_from_later_rows(tbl regclass, stem text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE feature_not_supported USING MESSAGE = 'idgen_number_rows needs READ COMMITTED in the portable edition',
    DETAIL = 'An older snapshot could hide rows whose numbers are taken.';
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- Conditions and other expressions on a row, as SQL for a trigger.

-- Of SQL that the server has written. A name with its qualifier is one token.
CREATE OR REPLACE FUNCTION idgen_catalog.tokens_in(sql text) RETURNS TABLE (token text, place bigint)
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
  SELECT hit[1], place FROM regexp_matches(sql COLLATE "C",
    $r$(?:'[^']*')+|(?:(?:"[^"]*")+|[A-Za-z0-9_]+)(?:[.](?:(?:"[^"]*")+|[A-Za-z0-9_]+|[*]))?|.$r$, 'g')
    WITH ORDINALITY tokens (hit, place);
END;

CREATE OR REPLACE FUNCTION idgen_catalog.with_tokens(sql text, replacements jsonb) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN (SELECT string_agg(coalesce(replacements ->> token, token), '' ORDER BY place)
            FROM idgen_catalog.tokens_in(sql));

CREATE OR REPLACE FUNCTION idgen_catalog.on_old_row(sql text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN (SELECT string_agg(regexp_replace(token, '^new[.]', 'old.'), '' ORDER BY place)
            FROM idgen_catalog.tokens_in(sql));

-- Written so that its constants and names read back the same in any session.
CREATE OR REPLACE FUNCTION idgen_catalog.when_of(trigger oid) RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET DateStyle = ISO SET IntervalStyle = postgres
  SET extra_float_digits = 3 SET quote_all_identifiers = off SET standard_conforming_strings = on
  RETURN (WITH definition AS (SELECT * FROM idgen_catalog.tokens_in(pg_get_triggerdef(trigger)))
          SELECT string_agg(CASE WHEN starts_with(token, '''') AND strpos(token, E'\\') > 0
                              THEN 'E' || replace(token, E'\\', E'\\\\') ELSE token END, '' ORDER BY place) FROM definition
           WHERE place BETWEEN (SELECT min(place) + 3 FROM definition WHERE token = 'WHEN')
                           AND (SELECT max(place) - 3 FROM definition WHERE token = 'EXECUTE'));

CREATE OR REPLACE FUNCTION idgen_catalog.operators_in_rule(tbl regclass) RETURNS text[]
  LANGUAGE sql
  RETURN ARRAY(SELECT hit[1] FROM pg_rewrite, regexp_matches(ev_qual::text, ':opnos? ([(]o [0-9 ]+|[0-9]+)', 'g') hit
                WHERE (ev_class, rulename) = (tbl, '~idgen'));

-- Text that parses both within CASE and within parentheses is one expression, and a cursor takes only
-- one statement.
CREATE OR REPLACE FUNCTION idgen_catalog.run_with_expression(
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
CREATE OR REPLACE FUNCTION idgen_catalog.written_on_new(tbl regclass, condition text, callers_path text)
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
CREATE OR REPLACE FUNCTION idgen_catalog.without_table_name(tbl regclass, condition text, callers_path text)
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

CREATE OR REPLACE FUNCTION idgen_catalog.condition_on_new(tbl regclass, condition text, callers_path text)
  RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN idgen_catalog.written_on_new(tbl, condition, callers_path);
EXCEPTION WHEN undefined_table OR undefined_column THEN
  RETURN idgen_catalog.written_on_new(
    tbl, idgen_catalog.without_table_name(tbl, condition, callers_path), callers_path);
END $$;

-- A BEFORE trigger cannot see generated columns, so it gets their expressions in their place.
CREATE OR REPLACE FUNCTION idgen_catalog.before_generating(tbl regclass, sql text) RETURNS text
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- Why a row of a numbered table is refused, in both editions' words.

-- The settings with which pg_dump begins its scripts.
CREATE OR REPLACE FUNCTION idgen_catalog.is_restoring(callers_path text) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN callers_path = '' AND current_setting('row_security') = 'off'
     AND current_setting('check_function_bodies') = 'off';

CREATE OR REPLACE FUNCTION idgen_catalog.refuse_row(problem text, tbl regclass, number text) RETURNS void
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
CREATE OR REPLACE FUNCTION idgen_catalog.guard_table() RETURNS trigger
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- Queries for the numbers in users' tables, which run with the caller's rights.

-- A transaction's snapshot sees no rows in a table that was rewritten since.
CREATE OR REPLACE FUNCTION idgen_catalog.require_visible(root regclass) RETURNS boolean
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
CREATE OR REPLACE FUNCTION idgen_catalog.rows_sql(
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
CREATE OR REPLACE FUNCTION idgen_catalog.family_rows_sql(setup idgen_catalog.setup) RETURNS text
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

CREATE OR REPLACE FUNCTION idgen_catalog.is_blank(number text) RETURNS boolean
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN (idgen_catalog.trimmed(number) <> '') IS NOT TRUE;

-- Lets the owner see all rows of those of its tables that force row security on it. The caller rolls
-- this back, or runs the statements that it returns.
CREATE OR REPLACE FUNCTION idgen_catalog.lift_row_security(tables regclass[]) RETURNS text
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

CREATE OR REPLACE FUNCTION idgen_catalog.try_id_as_text(id text) RETURNS text
  LANGUAGE sql IMMUTABLE RETURN @extschema@.idgen_try(id::idgen_catalog.c_text)::text;

-- `per` has a value for each per column, in any spelling that its type reads.
CREATE OR REPLACE FUNCTION idgen_catalog.series_named(setup idgen_catalog.setup, per text[]) RETURNS text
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
CREATE OR REPLACE FUNCTION idgen_catalog.highest_number(
    setup idgen_catalog.setup, series text, period bigint, OUT count bigint, OUT dated_at timestamptz)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  EXECUTE format('SELECT serial[2], to_timestamp(at) FROM (%s) numbers WHERE serial[1] = $1 ORDER BY 1 DESC LIMIT 1', (
    SELECT string_agg(idgen_catalog.rows_sql(source, false, source.in_order, highest_number.series), ' UNION ALL ')
      FROM idgen_catalog.sources_of(setup.series) source))
    INTO count, dated_at USING period;
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- Before a row is stored. The steps pass their results on in settings, which a rollback undoes:
--
--   the condition of a trigger that never fires shows the row's values;
--   propose runs as idgen's owner. It holds the series, picks the number and leaves a note;
--   fill_in writes the number into the row, as the writer, since a domain's check is somebody's code.

-- Statements in triggers have notes of their own.
CREATE OR REPLACE FUNCTION idgen_catalog.setting_for(what text, stem text, depth integer) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN 'idgen_portable.' || what || depth::text || '_' || to_hex(hashtextextended(stem COLLATE "C", 0));

-- As it is declared immutable, a trigger's condition calls it once in each statement.
CREATE OR REPLACE FUNCTION idgen_catalog.statement_mark() RETURNS text
  LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN pg_catalog.gen_random_uuid(); END';

CREATE OR REPLACE FUNCTION idgen_catalog.series_of(stem text, per text[]) RETURNS text
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  value text;
BEGIN
  FOREACH value IN ARRAY per LOOP
    stem := stem || idgen_catalog.series_suffix(value);
  END LOOP;
  RETURN stem;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.serial_in(rules idgen_catalog.row_rules, facts idgen_catalog.row_facts)
  RETURNS bigint[]
  LANGUAGE sql STABLE
  RETURN CASE WHEN NOT idgen_catalog.is_blank(facts.number) THEN idgen_catalog.read_loosely(
    rules.f, facts.number, facts.printed, idgen_catalog.reading_node(), idgen_catalog.is_integer(rules.type), rules.may_differ) END;

-- Whether the row has a number, or a label that it must keep.
CREATE OR REPLACE FUNCTION idgen_catalog.is_fixed(rules idgen_catalog.row_rules, facts idgen_catalog.row_facts)
  RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN NOT idgen_catalog.is_blank(facts.number) AND (facts.is_due OR idgen_catalog.serial_in(rules, facts) IS NOT NULL);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.day_of(rules idgen_catalog.row_rules, at numeric) RETURNS timestamp
  LANGUAGE sql RETURN idgen_catalog.date_for(rules.f, rules.zone, ROW(floor(at * 1000), rules.is_on_calendar));

CREATE OR REPLACE FUNCTION idgen_catalog.printed_for(
    tbl oid, rules idgen_catalog.row_rules, facts idgen_catalog.row_facts, day timestamp, node integer,
    claim idgen_catalog.claim) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  printed text;
BEGIN
  FOR n IN 1 .. cardinality(facts.printed) LOOP
    PERFORM idgen_catalog.require_given('a column that the format prints', facts.printed[n] IS NOT NULL);
    rules.format := replace(rules.format, format('{col:%s}', n), replace(replace(facts.printed[n], '{', '{{'), '}', '}}'));
    PERFORM idgen_catalog.limited('the format with the values of its columns', rules.format, 256)
      WHERE n = cardinality(facts.printed);
  END LOOP;
  printed := idgen_catalog.print_digits(rules.f, day, node, idgen_catalog.digits_of(rules.f, claim.count), facts.printed);
  IF NOT idgen_catalog.is_integer(rules.type) THEN
    RETURN CASE rules.type WHEN 'bpchar'::regtype THEN rtrim(printed) ELSE printed END;
  END IF;
  -- A column can drop leading zeros, and two numbers could then be alike.
  facts.number := ltrim(printed, '0');
  IF printed COLLATE "C" !~ '^[0-9]+$' THEN
    PERFORM idgen_catalog.refuse_row('unfit', tbl, NULL);
  ELSIF printed::numeric >= 2.0 ^ (CASE rules.type WHEN 'int2'::regtype THEN 15 WHEN 'int4'::regtype THEN 31 ELSE 63 END) THEN
    PERFORM idgen_catalog.refuse_row('overflow', tbl, NULL);
  ELSIF facts.number <> printed AND idgen_catalog.serial_in(rules, facts) IS DISTINCT FROM ARRAY[claim.period, claim.count] THEN
    PERFORM idgen_catalog.refuse_row('unfit', tbl, NULL);
  END IF;
  RETURN facts.number;
END $$;

-- Holds the series for the number that the row has, or else for the next. NULL for a label.
CREATE OR REPLACE FUNCTION idgen_catalog.make_claim(
    tbl oid, owner oid, stem text, rules idgen_catalog.row_rules, facts idgen_catalog.row_facts)
  RETURNS idgen_catalog.claim
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  draws constant boolean := idgen_catalog.is_blank(facts.number);
  claim idgen_catalog.claim;
  serial bigint[];
  day timestamp;
  node integer;
BEGIN
  IF NOT draws THEN
    serial := idgen_catalog.serial_in(rules, facts);
    IF serial IS NULL THEN
      RETURN NULL;
    END IF;
  ELSIF rules.is_dated AND facts.at IS NULL THEN
    PERFORM idgen_catalog.refuse_row('undated', tbl, NULL);
  ELSE
    day := idgen_catalog.day_of(rules, coalesce(facts.at, extract(epoch FROM now())));
    serial := ARRAY[idgen_catalog.period_of(rules.f, day)];
  END IF;
  IF NOT idgen_catalog.may_draw_gapless(owner) THEN
    PERFORM idgen_catalog.refuse_row('owner', tbl, NULL);
  END IF;
  node := idgen_catalog.drawing_node('idgen_gapless()');
  claim := idgen_catalog.hold(idgen_catalog.series_of(stem, facts.per), serial[1], serial[2], rules.start_at);
  IF claim.count > rules.widest_count THEN
    PERFORM idgen_catalog.refuse_row('outgrown', tbl, NULL);
  END IF;
  claim.number := CASE WHEN draws THEN idgen_catalog.printed_for(tbl, rules, facts, day, node, claim) ELSE facts.number END;
  RETURN claim;
END $$;

-- Keeps the last number of each series that went to no row, for the end of the statement.
CREATE OR REPLACE FUNCTION idgen_catalog.note_unstored(stem text, claim idgen_catalog.claim) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setting constant text := idgen_catalog.setting_for('unstored', stem, 0);
  known constant text := coalesce(nullif(current_setting(setting, true), ''), '{}');
BEGIN
  IF octet_length(known) < 16384 THEN
    PERFORM set_config(setting, (known::jsonb || jsonb_build_object(claim.series, claim::text))::text, true);
  END IF;
END $$;

-- As it is now, whatever the snapshot.
CREATE OR REPLACE FUNCTION idgen_catalog.name_of_column(tbl oid, number smallint) RETURNS text
  LANGUAGE sql STABLE
  RETURN (pg_identify_object_as_address('pg_class'::regclass, tbl, number)).object_names[3];

CREATE OR REPLACE FUNCTION idgen_catalog.make_note(
    of_table oid, step text, stem text, rules idgen_catalog.row_rules) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
  setting constant text := idgen_catalog.setting_for('note', stem, pg_trigger_depth() - 1);
  -- For a proposal that was waiting when a function of its statement wrote to the table.
  aside constant text := setting || '_aside';
  earlier idgen_catalog.row_note := nullif(current_setting(setting, true), '')::idgen_catalog.row_note;
  state record;
  -- The row, the writer's search_path and the statement's mark.
  shown text[];
  new idgen_catalog.row_facts;
  old idgen_catalog.row_facts;
  is_restoring boolean;
  draws boolean := false;
  fills boolean := false;
  claim idgen_catalog.claim;
BEGIN
  SELECT is_complete, owner, idgen_catalog.name_of_column(tbl, number) AS col INTO state
    FROM idgen_catalog.numbering_state WHERE tbl = of_table AND series = stem;
  IF state.is_complete IS NOT TRUE THEN
    -- Only an old snapshot misses the very trigger that is running.
    PERFORM idgen_catalog.refuse_row(CASE WHEN FOUND THEN 'incomplete' ELSE 'stale' END, of_table, NULL);
  END IF;
  shown := current_setting('idgen_portable.new')::text[];
  new := shown[1]::idgen_catalog.row_facts;
  is_restoring := idgen_catalog.is_restoring(shown[2]);
  IF step = 'UPDATE' THEN
    old := current_setting('idgen_portable.old')::idgen_catalog.row_facts;
  END IF;

  IF earlier.step = 'MOVE' AND step = 'INSERT' AND earlier.tbl <> of_table AND pg_partition_root(of_table) IS NOT NULL THEN
    step := 'MOVE';
    old := earlier.old::idgen_catalog.row_facts;
  ELSIF earlier.step = 'MOVE' THEN
    PERFORM idgen_catalog.require_deletable(of_table, rules, earlier.old::idgen_catalog.row_facts);
  ELSIF earlier.is_drawn THEN
    PERFORM idgen_catalog.note_unstored(stem, earlier.claim);
    PERFORM set_config(aside, earlier::text, true) WHERE earlier.statement <> shown[3];
  ELSIF (nullif(current_setting(aside, true), '')::idgen_catalog.row_note).statement = shown[3] THEN
    earlier := current_setting(aside)::idgen_catalog.row_note;
    PERFORM set_config(aside, '', true);
  END IF;
  -- A move, or ON CONFLICT DO UPDATE SET no = EXCLUDED.no, passes on a proposal to a row that was not stored.
  IF earlier.is_drawn AND (step = 'MOVE' OR step = 'UPDATE' AND earlier.statement = shown[3]) THEN
    fills := (earlier.claim).number COLLATE "C" = new.number;
  END IF;
  IF fills AND step = 'UPDATE' AND (NOT new.is_due OR idgen_catalog.is_fixed(rules, old)) THEN
    new.number := CASE WHEN old.number IS NOT NULL THEN idgen_catalog.limited('number', old.number, 1024) END;
  ELSIF fills THEN
    new.number := NULL;
  END IF;

  IF is_restoring THEN
    PERFORM idgen_catalog.lock_for_restore();
  END IF;
  draws := idgen_catalog.is_blank(new.number) AND new.is_due AND NOT is_restoring;
  IF draws OR NOT idgen_catalog.is_blank(new.number) AND new::text COLLATE "C" IS DISTINCT FROM old::text
       AND (new.number COLLATE "C" IS DISTINCT FROM old.number OR rules.in_order AND new.at IS DISTINCT FROM old.at
            OR new.printed <> '{}' AND idgen_catalog.serial_in(rules, old) IS NULL) THEN
    claim := idgen_catalog.make_claim(of_table, state.owner, stem, rules, new);
    new.number := coalesce(claim.number, new.number);
  END IF;
  RETURN set_config(setting, ROW(of_table, step, shown[3], new::text, old::text, draws, claim)::text, true)
      || set_config('idgen_portable.fill', CASE WHEN draws OR fills
                      THEN json_build_object(state.col, new.number)::text ELSE '' END, true) IS NOT NULL;
END $$;

-- The same for most inserts, at a fraction of the cost: each expression here is prepared again in each
-- transaction. False, with nothing done, for any other. `given` has the trigger's arguments.
CREATE OR REPLACE FUNCTION idgen_catalog.make_plain_note(of_table oid, given text[]) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
  setting constant text := idgen_catalog.setting_for('note', given[0], pg_trigger_depth() - 1);
  shown constant text[] := nullif(current_setting('idgen_portable.new', true), '')::text[];
  col text;
  new idgen_catalog.row_facts;
  day timestamp;
  claim idgen_catalog.claim;
BEGIN
  SELECT idgen_catalog.name_of_column(of_table, max(tgattr[0])) INTO col
    FROM pg_trigger
   WHERE tgrelid = of_table AND tgenabled = 'O' AND position(given[2]::bytea IN tgargs) = 1
     AND tgfoid = ANY (idgen_catalog.numbering_functions())
  HAVING count(*) = given[3]::bigint AND NOT EXISTS (SELECT FROM idgen_catalog.node)
     AND has_schema_privilege('public', 'idgen_catalog'::regnamespace::oid, 'USAGE')
     AND (SELECT idgen_catalog.may_draw_gapless(relowner) AND NOT relhassubclass FROM pg_class WHERE oid = of_table);
  IF NOT FOUND OR current_setting(setting, true) <> '' OR current_setting('row_security') = 'off' THEN
    RETURN false;
  END IF;
  new := shown[1]::idgen_catalog.row_facts;
  day := CASE WHEN new.number IS NULL AND new.is_due THEN CASE WHEN given[4] = '' THEN now()
    WHEN abs(new.at::float8 - date_part('epoch', now())) < 1.5e9 THEN to_timestamp(new.at) END END AT TIME ZONE given[5];
  IF day IS NULL THEN
    RETURN false;
  END IF;
  claim := idgen_catalog.hold(CASE WHEN new.per = '{}' THEN given[0] ELSE idgen_catalog.series_of(given[0], new.per) END,
                              to_char(day, given[6])::bigint, NULL, given[7]::bigint);
  claim.number := format(to_char(day, given[8]), lpad(claim.count::text, greatest(given[9]::integer, length(claim.count::text)), '0'));
  new.number := claim.number;
  RETURN set_config(setting, ROW(of_table, 'INSERT', shown[3], new, NULL, true, claim)::text, true)
      || set_config('idgen_portable.fill', json_build_object(col, claim.number)::text, true) IS NOT NULL;
END $$;

-- A trigger function is compiled for each partition, so these stay short.
CREATE OR REPLACE FUNCTION idgen_catalog.propose() RETURNS trigger
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF TG_NARGS > 2 AND idgen_catalog.make_plain_note(TG_RELID, TG_ARGV)
     OR idgen_catalog.make_note(TG_RELID, TG_OP, TG_ARGV[0], TG_ARGV[1]::idgen_catalog.row_rules) THEN
    RETURN NEW;
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.fill_in() RETURNS trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN json_populate_record(NEW, current_setting('idgen_portable.fill')::json);
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- After a row is stored. The condition of an AFTER trigger is evaluated at once, and only for a row
-- that was stored. It judges that row, and queues its trigger for what must wait for the statement's end.

CREATE OR REPLACE FUNCTION idgen_catalog.rules_of(of_table oid, stem text) RETURNS idgen_catalog.row_rules
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
  part record;
BEGIN
  SELECT oid, convert_from(rtrim(substr(tgargs, octet_length(stem) + 2), decode('00', 'hex')), getdatabaseencoding()) AS rules
    INTO part FROM idgen_catalog.numbering_part WHERE tbl = of_table AND series = stem AND argument_count = 2;
  -- An old snapshot still shows a trigger that has been replaced.
  IF current_setting('transaction_isolation') NOT LIKE 'read %' AND FOUND
     AND pg_describe_object('pg_trigger'::regclass, part.oid, 0) IS NULL THEN
    PERFORM idgen_catalog.refuse_row('stale', of_table, NULL);
  END IF;
  RETURN part.rules::idgen_catalog.row_rules;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.require_deletable(
    tbl oid, rules idgen_catalog.row_rules, old idgen_catalog.row_facts) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF rules.format IS NULL THEN
    PERFORM idgen_catalog.refuse_row('incomplete', tbl, NULL);
  ELSIF rules.sealed AND idgen_catalog.is_fixed(rules, old) THEN
    PERFORM idgen_catalog.refuse_row('deleted', tbl, old.number);
  END IF;
END $$;

-- Whether a row's date is in the period of a number.
CREATE OR REPLACE FUNCTION idgen_catalog.is_dated_in(rules idgen_catalog.row_rules, at numeric, period bigint)
  RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN at IS NULL OR period = 0 OR idgen_catalog.period_of(rules.f, idgen_catalog.day_of(rules, at)) = period;
END $$;

-- For an update of a row that had a number or a label. Returns what is wrong, or 'kept' if there is
-- no count to take, or 'redated', or NULL if the row is to be judged as a new one.
CREATE OR REPLACE FUNCTION idgen_catalog.judge_change(
    rules idgen_catalog.row_rules, new idgen_catalog.row_facts, old idgen_catalog.row_facts, is_drawn boolean)
  RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_same constant boolean := new.number COLLATE "C" IS NOT DISTINCT FROM old.number AND NOT is_drawn;
  is_redated constant boolean := new.at IS DISTINCT FROM old.at;
  leaves_series constant boolean := new.per::text COLLATE "C" <> old.per::text;
  is_unmoved constant boolean := NOT (is_redated OR leaves_series) AND new.printed::text COLLATE "C" = old.printed::text;
  serial bigint[];
  moves boolean;
BEGIN
  IF is_same AND is_unmoved AND (old.is_due OR NOT new.is_due) THEN
    RETURN 'kept';
  END IF;
  serial := idgen_catalog.serial_in(rules, old);
  IF serial IS NULL AND NOT old.is_due THEN
    RETURN NULL;
  ELSIF rules.sealed AND NOT is_unmoved THEN
    RETURN 'fixed';
  END IF;
  -- A date that was of another period already may change within that.
  moves := leaves_series OR is_redated AND serial IS NOT NULL AND NOT idgen_catalog.is_dated_in(rules, new.at, serial[1])
    AND (old.at IS NULL OR NOT idgen_catalog.is_dated_in(
           rules, old.at, idgen_catalog.period_of(rules.f, idgen_catalog.day_of(rules, new.at))));
  RETURN CASE WHEN NOT is_same THEN CASE WHEN NOT (is_drawn AND moves) THEN 'changed' END
              WHEN serial IS NULL THEN NULL
              WHEN moves THEN 'moved'
              WHEN rules.may_differ AND idgen_catalog.serial_in(rules, new) IS DISTINCT FROM serial THEN 'reread'
              WHEN is_redated AND rules.in_order THEN 'redated' ELSE 'kept' END;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.note_brought(stem text, claim idgen_catalog.claim) RETURNS boolean
  LANGUAGE sql
  RETURN (SELECT set_config(setting, ARRAY[
                   CASE WHEN known IS NULL OR known[1] COLLATE "C" = claim.series THEN claim.series END,
                   least(known[2]::bigint, claim.count)::text, greatest(known[3]::bigint, claim.count)::text,
                   claim.number]::text, true) IS NOT NULL
            FROM idgen_catalog.setting_for('brought', stem, 0) setting,
                 CAST(nullif(current_setting(setting, true), '') AS text[]) known);

CREATE OR REPLACE FUNCTION idgen_catalog.judge_by_rules(
    of_table oid, stem text, new idgen_catalog.row_facts, old idgen_catalog.row_facts, note idgen_catalog.row_note)
  RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  claim constant idgen_catalog.claim := note.claim;
  shown constant idgen_catalog.row_facts := note.shown::idgen_catalog.row_facts;
  rules constant idgen_catalog.row_rules := idgen_catalog.rules_of(of_table, stem);
  is_drawn constant boolean := note.is_drawn AND claim.number COLLATE "C" IS NOT DISTINCT FROM new.number;
  at timestamptz;
  change text;
  problem text;
BEGIN
  IF note.tbl IS DISTINCT FROM of_table OR rules.format IS NULL THEN
    PERFORM idgen_catalog.refuse_row(CASE WHEN (SELECT is_complete FROM idgen_catalog.numbering_state
      WHERE tbl = of_table AND series = stem) THEN 'altered' ELSE 'incomplete' END, of_table, new.number);
  ELSIF note.step = 'MOVE' THEN
    old := note.old::idgen_catalog.row_facts;
  END IF;

  IF old.number IS NOT NULL THEN
    change := CASE WHEN NOT idgen_catalog.is_blank(old.number) THEN idgen_catalog.judge_change(rules, new, old, is_drawn) END;
    IF change = 'kept' THEN
      RETURN false;
    ELSIF change <> 'redated' THEN
      PERFORM idgen_catalog.refuse_row(change, of_table, old.number);
    END IF;
  END IF;

  IF is_drawn THEN
    problem := CASE WHEN NOT new.is_due OR (new.per::text, new.printed::text) <> (shown.per::text, shown.printed::text)
      OR new.at IS DISTINCT FROM shown.at AND (new.at IS NULL OR NOT idgen_catalog.is_dated_in(rules, new.at, claim.period))
      THEN 'altered' END;
  ELSIF idgen_catalog.is_blank(new.number) THEN
    PERFORM idgen_catalog.refuse_row('unnumbered', of_table, NULL) WHERE new.is_due;
    RETURN false;
  ELSIF idgen_catalog.serial_in(rules, new) IS NULL THEN
    PERFORM idgen_catalog.refuse_row('brought', of_table, new.number)
      WHERE rules.sealed AND new.is_due AND (old.is_due AND old.number COLLATE "C" = new.number) IS NOT TRUE;
    RETURN false;
  ELSE
    problem := CASE WHEN rules.sealed THEN 'brought'
      WHEN (claim.number COLLATE "C", claim.series) IS DISTINCT FROM (new.number, idgen_catalog.series_of(stem, new.per))
        THEN 'altered'
      WHEN change IS NULL AND rules.may_differ AND idgen_catalog.read_loosely(
        rules.f, new.number, new.printed, idgen_catalog.reading_node(), idgen_catalog.is_integer(rules.type), false) IS NULL
        THEN 'shown'
      WHEN change IS NULL AND NOT idgen_catalog.is_dated_in(rules, new.at, claim.period) THEN 'period' END;
  END IF;
  at := CASE WHEN rules.in_order AND problem IS NULL THEN to_timestamp(new.at) END;
  problem := coalesce(problem, CASE
    WHEN claim.count > claim.last AND at < to_timestamp(claim.dated_at) THEN 'order'
    WHEN claim.count < claim.last AND (at > to_timestamp(claim.dated_at)) IS NOT TRUE
      THEN CASE WHEN NOT idgen_catalog.still_stands(claim) THEN 'altered' END
    WHEN NOT idgen_catalog.take_count(claim, at) THEN 'altered' END);
  IF problem IS NOT NULL THEN
    PERFORM idgen_catalog.refuse_row(problem, of_table, new.number);
  ELSIF claim.count <= claim.last THEN
    RETURN idgen_catalog.note_brought(stem, claim);
  END IF;
  RETURN false;
END $$;

-- Anyone can call this, but only a sealed claim moves a count. A new row that was stored just as it was
-- proposed needs no rules, unless they are about its order.
CREATE OR REPLACE FUNCTION idgen_catalog.judge(
    of_table oid, stem text, new idgen_catalog.row_facts, old idgen_catalog.row_facts, in_order boolean) RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setting constant text := idgen_catalog.setting_for('note', stem, pg_trigger_depth());
  note constant idgen_catalog.row_note := nullif(current_setting(setting, true), '')::idgen_catalog.row_note;
BEGIN
  -- For a row that moves to another partition, the root's condition is evaluated too, on a copy.
  RETURN CASE WHEN of_table = 0 OR set_config(setting, '', true) IS NULL THEN false
    WHEN note.is_drawn AND note.step = 'INSERT' AND old IS NULL AND NOT in_order AND note.shown COLLATE "C" = new::text
         AND idgen_catalog.take_count(note.claim, NULL) THEN false
    ELSE idgen_catalog.judge_by_rules(of_table, stem, new, old, note) END;
END $$;

-- A row that moves to another partition is deleted right after the step before its update.
CREATE OR REPLACE FUNCTION idgen_catalog.judge_deletion(
    of_table oid, stem text, old idgen_catalog.row_facts, sealed boolean) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setting constant text := idgen_catalog.setting_for('note', stem, pg_trigger_depth());
  note idgen_catalog.row_note := nullif(current_setting(setting, true), '')::idgen_catalog.row_note;
BEGIN
  IF (note.tbl, note.step, note.old COLLATE "C") = (of_table, 'UPDATE', old::text)
     AND (idgen_catalog.table_named(of_table)).relispartition THEN
    note.step := 'MOVE';
    RETURN set_config(setting, note::text, true) IS NOT NULL;
  END IF;
  IF sealed THEN
    PERFORM idgen_catalog.require_deletable(of_table, idgen_catalog.rules_of(of_table, stem), old);
  END IF;
  RETURN false;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.check_statement(of_table oid, stem text, is_for_row boolean) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  settings constant text[] := ARRAY[idgen_catalog.setting_for('note', stem, pg_trigger_depth() - 1),
    idgen_catalog.setting_for('brought', stem, 0), idgen_catalog.setting_for('unstored', stem, 0)];
  note idgen_catalog.row_note;
  brought text[];
  claim idgen_catalog.claim;
BEGIN
  note := nullif(current_setting(settings[1], true), '')::idgen_catalog.row_note;
  brought := nullif(current_setting(settings[2], true), '');
  IF note.step = 'MOVE' THEN
    PERFORM idgen_catalog.require_deletable(
      of_table, idgen_catalog.rules_of(of_table, stem), note.old::idgen_catalog.row_facts);
  ELSIF note.is_drawn THEN
    PERFORM idgen_catalog.note_unstored(stem, note.claim);
  END IF;
  IF brought IS NOT NULL AND is_for_row THEN
    PERFORM idgen_catalog.check_brought(of_table, stem, brought[1], brought[2]::bigint, brought[3]::bigint, brought[4]);
  END IF;
  FOR claim IN SELECT (value::idgen_catalog.claim).* FROM jsonb_each_text(nullif(current_setting(settings[3], true), '')::jsonb) LOOP
    PERFORM idgen_catalog.require_unused(of_table, stem, claim.series, claim.period, claim.number)
      WHERE idgen_catalog.still_stands(claim);
  END LOOP;
  PERFORM set_config(setting, '', true) FROM unnest(settings) setting WHERE is_for_row OR setting <> settings[2];
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.end_statement() RETURNS trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF TG_LEVEL = 'ROW' OR current_setting(idgen_catalog.setting_for('note', TG_ARGV[0], pg_trigger_depth() - 1), true) <> ''
     OR current_setting(idgen_catalog.setting_for('unstored', TG_ARGV[0], 0), true) <> '' THEN
    PERFORM idgen_catalog.check_statement(TG_RELID, TG_ARGV[0], TG_LEVEL = 'ROW');
  END IF;
  RETURN NULL;
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- The triggers through which a row of a numbered table passes.

CREATE OR REPLACE FUNCTION idgen_catalog.numbering_functions() RETURNS oid[]
  LANGUAGE sql STABLE
  RETURN ARRAY['idgen_catalog.propose()'::regprocedure, 'idgen_catalog.fill_in()'::regprocedure,
               'idgen_catalog.end_statement()'::regprocedure, 'idgen_catalog.guard_table()'::regprocedure]::oid[];

-- The further arguments with which make_plain_note can number an insert, if the server's own functions
-- can print the format: the series as its triggers' arguments begin, how many those triggers are, whether
-- rows are dated, the zone, to_char's template for the period, start_at, that for the number, the count's width.
CREATE OR REPLACE FUNCTION idgen_catalog.plain_arguments(setup idgen_catalog.setup, f idgen_catalog.format) RETURNS text
  LANGUAGE sql STABLE SET bytea_output = hex
  RETURN (
    SELECT format(', %L, %L, %L, %L, %L, %L, %L, %L, %L',
                  convert_to(setup.series, getdatabaseencoding()) || decode('00', 'hex'),
                  9 + setup.sealed::integer + idgen_catalog.sees_deletes(setup)::integer,
                  CASE WHEN setup.dated_by IS NULL THEN '' ELSE 'dated' END, zone, idgen_catalog.period_template(f.period),
                  setup.start_at, template, f.counter_width, 'plain')
      FROM (SELECT string_agg(CASE WHEN hit[1] IS NULL THEN '"' || regexp_replace(hit[2], E'["\\\\]', E'\\\\\\&') || '"'
                                   ELSE coalesce(('{YYYY,YY,IYYY,IY,Q,MM,MON,FMRM,IW,DD,HH24}'::text[])[hit[1]::integer] || '""', '"%s"')
                                   END, '' ORDER BY place)
              FROM regexp_matches(f.pieces[1] COLLATE "C", '%([0-9]+)[$]s|(%%|.)', 'g') WITH ORDINALITY pieces (hit, place)) made (template),
           LATERAL (SELECT CASE WHEN idgen_catalog.is_on_calendar(setup.tbl, setup.dated_by) THEN 'UTC' ELSE setup.zone END) given (zone)
     WHERE f.fields <@ ((idgen_catalog.field_names())[:11] || '{count}') AND f.period <> 'fiscal' AND f.day_starts = 0
       AND zone COLLATE "C" ~ '^(UTC|[A-Za-z_]+/[A-Za-z_/-]+)$' AND (idgen_catalog.table_named(setup.tbl)).relkind = 'r'
       AND (idgen_catalog.type_of(setup.tbl, setup.col) IN ('text', 'varchar') OR setup.format = '{0}'));

-- The first column in each condition is the numbered one. That for proposing names no other, so it
-- stays to refuse rows when another is dropped.
CREATE OR REPLACE FUNCTION idgen_catalog.row_triggers(setup idgen_catalog.setup, columns name[])
  RETURNS TABLE (suffix text, events text, condition text, function text, arguments text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  new_row constant text := format(
    'ROW(%s, ARRAY[%s]::text[], ARRAY[%s]::text[], %s, (%s) IS TRUE)::idgen_catalog.row_facts',
    idgen_catalog.number_sql(setup.tbl, setup.col, 'new'),
    array_to_string(idgen_catalog.texts_sql(setup.tbl, setup.per, 'new'), ', '),
    array_to_string(idgen_catalog.texts_sql(setup.tbl, setup.printed, 'new'), ', '),
    idgen_catalog.date_sql(setup.dated_by, 'new'), coalesce(setup.condition, 'true'));
  old_row constant text := idgen_catalog.on_old_row(new_row);
  f constant idgen_catalog.format := idgen_catalog.read_row_format(setup.format);
  rules constant text := quote_literal(ROW(
    f, setup.format, setup.zone, idgen_catalog.type_of(setup.tbl, setup.col),
    setup.dated_by IS NOT NULL, idgen_catalog.is_on_calendar(setup.tbl, setup.dated_by), setup.start_at, setup.sealed,
    setup.in_order, NOT setup.printed <@ setup.per, idgen_catalog.widest_count(setup))::text);
  always constant text := format('new.%I IS NULL OR true', setup.col);
  judge constant text := format('idgen_catalog.judge(new.tableoid, %L, %s, ', setup.series, new_row);
BEGIN
  RETURN QUERY VALUES
    ('before_due', 'BEFORE INSERT OR UPDATE', format(
       $w$set_config('idgen_portable.new', ARRAY[%s::text, current_setting('search_path'), idgen_catalog.statement_mark()]::text,
                     true) IS NULL$w$, idgen_catalog.before_generating(setup.tbl, new_row)), 'fill_in', NULL),
    ('before_due_update', 'BEFORE UPDATE',
     format($w$set_config('idgen_portable.old', %s::text, true) IS NULL$w$, old_row), 'fill_in', NULL),
    ('before_insert', 'BEFORE INSERT', always, 'propose', concat(rules, idgen_catalog.plain_arguments(setup, f))),
    ('before_update', 'BEFORE UPDATE', always, 'propose', rules),
    ('before_write', 'BEFORE INSERT OR UPDATE',
     format($w$(%s) AND current_setting('idgen_portable.fill', true) <> ''$w$, always), 'fill_in', NULL),
    ('after_insert', 'AFTER INSERT', format('%sNULL, %L)', judge, setup.in_order), 'end_statement', NULL),
    ('after_update', 'AFTER UPDATE', format('%s%s, %L)', judge, old_row, setup.in_order), 'end_statement', NULL),
    ('after_delete', 'AFTER DELETE',
     format('idgen_catalog.judge_deletion(old.tableoid, %L, %s, %L)', setup.series, old_row, setup.sealed), 'end_statement', NULL),
    ('after_statement', format('AFTER INSERT OR UPDATE OF %I', setup.col), NULL, 'end_statement', NULL);
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- Reading set-ups. A table's triggers are the only record of them, so dumps, renames and new partitions
-- take them along. The first argument of each is the series. One that never fires has the rest:
--
--   AFTER UPDATE OF the numbered column and all others that the set-up uses
--   WHEN (false AND the condition)
--   (series, format, zone, the places among those columns of dated_by, per and the printed ones,
--    start_at, sealed, in_order, widest_count, two digits for how many row and statement triggers there are)
--
-- Anyone can make such triggers by hand, so they are trusted no further than their table's owner.

CREATE OR REPLACE VIEW idgen_catalog.numbering_part AS
  SELECT tgrelid AS tbl, oid, tgname AS name, tgenabled AS enabled, tgparentid <> 0 AS is_inherited,
         tgtype & 1 = 1 AS is_for_rows, tgtype = 17 AND tgnargs = 11 AS is_record, tgattr, tgargs,
         tgnargs AS argument_count,
         convert_from(substr(tgargs, 1, position(decode('00', 'hex') IN tgargs) - 1), getdatabaseencoding())
           COLLATE "C" AS series
    FROM pg_trigger WHERE tgfoid = ANY (idgen_catalog.numbering_functions()) AND tgnargs > 0;

-- Unlike a partition, a table that inherits gets no triggers by itself. It may have a series of its own.
CREATE OR REPLACE FUNCTION idgen_catalog.covers_children(parent oid, number smallint) RETURNS boolean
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
CREATE OR REPLACE VIEW idgen_catalog.numbering_state AS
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
CREATE OR REPLACE FUNCTION idgen_catalog.family_of(root regclass) RETURNS TABLE (tbl regclass, is_partition boolean)
  LANGUAGE sql STABLE
BEGIN ATOMIC
  WITH RECURSIVE family (oid, is_partition) AS (
    SELECT root::oid, false
    UNION SELECT child.oid, relispartition FROM family JOIN pg_inherits ON inhparent = family.oid
            JOIN pg_class child ON child.oid = inhrelid WHERE NOT pg_is_other_temp_schema(relnamespace))
  TABLE family;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.is_whole(root regclass, stem text) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN NOT EXISTS (
    SELECT FROM idgen_catalog.family_of(root) member, LATERAL (
      SELECT is_complete FROM idgen_catalog.numbering_state WHERE tbl = member.tbl AND series = stem OFFSET 0) part
     WHERE NOT is_complete);

CREATE OR REPLACE FUNCTION idgen_catalog.trigger_arguments(packed bytea) RETURNS text[]
  LANGUAGE sql STABLE
  RETURN ARRAY(SELECT convert_from(decode(hit[1], 'hex'), getdatabaseencoding())
                 FROM regexp_matches(encode(packed, 'hex'), '((?:0[^0]|[^0].)*)00', 'g') hit);

CREATE OR REPLACE FUNCTION idgen_catalog.first_column_in(trigger oid) RETURNS name
  LANGUAGE sql STABLE
  RETURN (SELECT attname FROM pg_trigger t JOIN pg_attribute ON attrelid = tgrelid
           WHERE t.oid = trigger AND attnum = coalesce(substring(tgqual::text FROM ':varattno ([0-9]+)')::smallint, tgattr[0]));

-- Of one that has lost its record, only the column and the series are known.
CREATE OR REPLACE FUNCTION idgen_catalog.setup_of(of_table regclass, stem text) RETURNS idgen_catalog.setup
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
CREATE OR REPLACE FUNCTION idgen_catalog.setup_for(of_table regclass, col name) RETURNS idgen_catalog.setup
  LANGUAGE sql STABLE
  RETURN (SELECT setup FROM idgen_catalog.numbering_state, idgen_catalog.setup_of(of_table, series) setup
           WHERE numbering_state.tbl = of_table AND setup.col = setup_for.col LIMIT 1);

-- Its arguments, if the expression is a plain call of idgen_gapless.
CREATE OR REPLACE FUNCTION idgen_catalog.gapless_call(expression text) RETURNS jsonb
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN idgen_catalog.arguments_in(expression, 'idgen_gapless') IS NOT NULL
           THEN idgen_catalog.generator_call(expression, 'idgen_gapless') END;
END $$;

-- The columns whose default is a plain call of idgen_gapless, as set-ups with no per columns.
CREATE OR REPLACE FUNCTION idgen_catalog.gapless_defaults() RETURNS SETOF idgen_catalog.setup
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
BEGIN ATOMIC
  WITH caller AS (
    SELECT classid, objid FROM pg_depend WHERE refclassid = 'pg_proc'::regclass
       AND refobjid = '@extschema@.idgen_gapless(text, text, text, anycompatible)'::regprocedure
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
CREATE OR REPLACE FUNCTION idgen_catalog.sources_of(stem text) RETURNS SETOF idgen_catalog.setup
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

CREATE OR REPLACE FUNCTION idgen_catalog.format_tokens(format text) RETURNS TABLE (token text, col text, place bigint)
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
  SELECT hit[1], hit[2], place FROM regexp_matches(format COLLATE "C",
    '([{][{]|[{][[:space:]]*[Cc][Oo][Ll][[:space:]]*:((?:(?:"[^"]*")|[^{}"])*)[}]|.)', 'g')
    WITH ORDINALITY tokens (hit, place);
END;

CREATE OR REPLACE FUNCTION idgen_catalog.format_as_given(setup idgen_catalog.setup) RETURNS text
  LANGUAGE sql STABLE SET quote_all_identifiers = off
  RETURN (SELECT string_agg(coalesce('{col:' || quote_ident(setup.printed[t.col::integer]) || '}', token), '' ORDER BY place)
            FROM idgen_catalog.format_tokens(setup.format) t);

-- For advice: the statement that makes this set-up.
CREATE OR REPLACE FUNCTION idgen_catalog.setup_call(setup idgen_catalog.setup) RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
  RETURN format('SELECT %s.idgen_number_rows(%L::regclass, %L, %L, %L, %L, %L, %L, %L, %s, %s, %s);',
                idgen_catalog.home(), setup.tbl, setup.col, idgen_catalog.format_as_given(setup), setup.zone,
                setup.per, setup.dated_by, setup.condition, setup.series, setup.start_at, setup.sealed::text,
                setup.in_order::text);

CREATE OR REPLACE FUNCTION @extschema@.idgen_numbered_columns()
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- The counts of series, for callers who may not use their tables. Each function here runs as idgen's
-- owner, and so asks who its caller is, and first makes sure that idgen_catalog is still idgen's.

CREATE OR REPLACE FUNCTION idgen_catalog.require_drawer(role oid) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT idgen_catalog.may_draw_gapless(role) THEN
    PERFORM idgen_catalog.require_preset(role, 'application', 'function idgen_gapless');
  END IF;
END $$;

-- Counts tell of all rows, so they are for a role that owns each table of the series or sees it whole.
CREATE OR REPLACE FUNCTION idgen_catalog.require_reader(role oid, stem text, per_count integer) RETURNS void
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

CREATE OR REPLACE FUNCTION idgen_catalog.counts_of(caller idgen_catalog.caller, stem text, per_count integer)
  RETURNS TABLE (series text, period bigint, last bigint, skipped int8multirange)
  LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_reader(idgen_catalog.role_of(caller), stem, per_count);
  SELECT series, period, coalesce(idgen_catalog.own_count(series, period), last), skipped
    FROM idgen_catalog.gapless_count WHERE idgen_catalog.is_series_of(series, stem, per_count);
END;

-- NULL if no such series has a count.
CREATE OR REPLACE FUNCTION idgen_catalog.kept_length(caller idgen_catalog.caller, stem text, per_count integer)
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
CREATE OR REPLACE FUNCTION idgen_catalog.take_over(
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

CREATE OR REPLACE FUNCTION idgen_catalog.skip_counts(
    caller idgen_catalog.caller, series text, period bigint, counts int8multirange) RETURNS void
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_drawer(idgen_catalog.role_of(caller));
  SELECT idgen_catalog.held_count(series, period);
  UPDATE idgen_catalog.gapless_count SET skipped = skipped + counts * int8multirange(int8range(1, last + 1))
   WHERE (series, period) = (skip_counts.series, skip_counts.period);
END;

CREATE OR REPLACE FUNCTION idgen_catalog.require_way_back(role oid, wanted text) RETURNS void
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
CREATE OR REPLACE FUNCTION idgen_catalog.move_count(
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

CREATE OR REPLACE FUNCTION idgen_catalog.require_owner(role oid, tbl regclass) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF pg_has_role(role, (idgen_catalog.table_named(tbl)).relowner, 'USAGE') IS NOT TRUE THEN
    RAISE insufficient_privilege USING MESSAGE = format('must be owner of table %s', tbl);
  END IF;
END $$;

-- Notes the series of a column whose numbering is stopped, and returns what was noted before.
CREATE OR REPLACE FUNCTION idgen_catalog.swap_stopped(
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- A number at or below its series' count may be in a table already. One scan at the end of a statement
-- checks all that it has brought or dated anew, whose counts are from `lowest` to `highest`.
CREATE OR REPLACE FUNCTION idgen_catalog.check_brought(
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- Moving the series of a numbered column by hand, and the errors that advise it.

CREATE OR REPLACE FUNCTION idgen_catalog.working_setup(tbl regclass, col name) RETURNS idgen_catalog.setup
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

CREATE OR REPLACE FUNCTION idgen_catalog.set_number(tbl regclass, col name, last bigint, per text[], at date)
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

CREATE OR REPLACE FUNCTION @extschema@.idgen_set_number(
    tbl regclass, col name, last bigint, per text[] DEFAULT '{}', at date DEFAULT NULL) RETURNS bigint
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.set_number(tbl, col, last, per, at);
END;
COMMENT ON FUNCTION @extschema@.idgen_set_number(regclass, name, bigint, text[], date) IS
  'makes a numbered column''s series go on above last, in one period; what it skips is no hole';

CREATE OR REPLACE FUNCTION idgen_catalog.set_number_call(setup idgen_catalog.setup, series text, last bigint, at date)
  RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET DateStyle = ISO
  RETURN format('SELECT %s.idgen_set_number(%L::regclass, %L, %s, %L%s);', idgen_catalog.home(), setup.tbl, setup.col,
                last, idgen_catalog.values_in(series, setup.series), ', ' || quote_literal(at));

-- Citus hides its shards, which have copies of the triggers, only from a function that is not inlined.
CREATE OR REPLACE FUNCTION idgen_catalog.setups_using(wanted text) RETURNS SETOF idgen_catalog.setup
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
CREATE OR REPLACE FUNCTION idgen_catalog.require_fitting_period(wanted text, period bigint, last bigint) RETURNS void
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
CREATE OR REPLACE FUNCTION idgen_catalog.require_unused(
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- idgen_gapless_drop. It looks at numbered tables with the caller's rights.

CREATE OR REPLACE FUNCTION idgen_catalog.drop_series(caller idgen_catalog.caller, series text) RETURNS boolean
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_preset(idgen_catalog.role_of(caller), 'admin', 'function idgen_gapless_drop');
  SELECT idgen_catalog.delete_series(series);
END;

-- Deleting the series first waits for those who are writing to it.
CREATE OR REPLACE FUNCTION idgen_catalog.drop_unused_series(wanted text) RETURNS boolean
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
CREATE OR REPLACE FUNCTION @extschema@.idgen_gapless_drop(series text) RETURNS boolean
  LANGUAGE sql
  RETURN CASE WHEN num_nulls(idgen_catalog.pin()) >= 0 THEN idgen_catalog.drop_unused_series(series) END;
COMMENT ON FUNCTION @extschema@.idgen_gapless_drop(text) IS
  'forgets a series of which no numbered table has a row; false if there is none';
$idgen_part$],
['code', '1.2', $idgen_part$
-- idgen_audit and idgen_holes. One query reads the counts and the rows, so they are of one moment.

-- Of a row's date, or NULL if no number could bear that.
CREATE OR REPLACE FUNCTION idgen_catalog.period_at(f idgen_catalog.format, zone text, at numeric, is_on_calendar boolean)
  RETURNS bigint
  LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN idgen_catalog.period_of(f, idgen_catalog.date_for(f, zone, ROW(floor(at * 1000), is_on_calendar)));
EXCEPTION WHEN datetime_field_overflow THEN
  RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.findings_in(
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

CREATE OR REPLACE FUNCTION idgen_catalog.audit(of_table regclass, of_column name, per text[], only_holes boolean)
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

CREATE OR REPLACE FUNCTION @extschema@.idgen_audit(tbl regclass, col name, per text[] DEFAULT NULL)
  RETURNS TABLE (problem text, series text, period bigint, first bigint, last bigint, number text)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT * FROM idgen_catalog.audit(tbl, col, per, false);
END;
COMMENT ON FUNCTION @extschema@.idgen_audit(regclass, name, text[]) IS
  'the holes, duplicates and other faults that an auditor would find in a column''s numbers';

CREATE OR REPLACE FUNCTION @extschema@.idgen_holes(tbl regclass, col name)
  RETURNS TABLE (series text, period bigint, first bigint, last bigint)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT series, period, first, last FROM idgen_catalog.audit(tbl, col, NULL, true);
END;
COMMENT ON FUNCTION @extschema@.idgen_holes(regclass, name) IS
  'the ranges of gapless numbers that were given out and that no row has';
$idgen_part$],
['code', '1.2', $idgen_part$
-- Whether a table and its columns suit the arguments of idgen_number_rows.

CREATE OR REPLACE FUNCTION idgen_catalog.require_type(tbl regclass, col name, use text, types regtype[], hint text)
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

CREATE OR REPLACE FUNCTION idgen_catalog.has_value_by_default(tbl regclass, col name) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN (SELECT attidentity <> '' OR attgenerated <> '' OR coalesce(idgen_catalog.default_of(tbl, attnum)
                   !~ $r$^[(]*(NULL|''|0|'0')([)]*::[^']*)?$$r$, false)
                 OR idgen_catalog.default_of(tbl, attnum) LIKE '%''0''%'
                    AND NOT idgen_catalog.is_integer(idgen_catalog.type_of(tbl, col))
            FROM pg_attribute WHERE (attrelid, attname) = (tbl, col));

CREATE OR REPLACE FUNCTION idgen_catalog.require_free_column(tbl regclass, col name) RETURNS void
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

CREATE OR REPLACE FUNCTION idgen_catalog.require_room(setup idgen_catalog.setup, f idgen_catalog.format) RETURNS void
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
CREATE OR REPLACE FUNCTION idgen_catalog.outline_of(setup idgen_catalog.setup) RETURNS text
  LANGUAGE sql STABLE
  RETURN idgen_catalog.print_digits(
    idgen_catalog.read_row_format(setup.format), '2000-01-01', 0, chr(1),
    ARRAY(SELECT CASE WHEN col = ANY (setup.per) THEN '' ELSE chr(2) END FROM unnest(setup.printed) col));

-- Where only digits part the count from such a column, 1 and 11 would print as 11 and 1 do. That count
-- must keep its width.
CREATE OR REPLACE FUNCTION idgen_catalog.widest_count(setup idgen_catalog.setup) RETURNS bigint
  LANGUAGE sql STABLE
  RETURN (SELECT least(idgen_catalog.highest_count(0), CASE WHEN idgen_catalog.outline_of(setup) COLLATE "C"
                   ~ E'\\x01[0-9]*\\x02|\\x02[0-9]*\\x01' THEN 10.0 ^ f.counter_width - 1 END)::bigint
            FROM idgen_catalog.read_row_format(setup.format) f);

-- Puts the place of each {col:} in the format, and its name in `printed`.
CREATE OR REPLACE FUNCTION idgen_catalog.with_printed_columns(setup idgen_catalog.setup) RETURNS idgen_catalog.setup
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

CREATE OR REPLACE FUNCTION idgen_catalog.require_suitable(setup idgen_catalog.setup) RETURNS void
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- Making and dropping the triggers of a set-up, with the caller's rights.

-- Triggers fire by name, and the tilde puts these after those that may change or skip the row.
CREATE OR REPLACE FUNCTION idgen_catalog.trigger_stem(tbl regclass, col name) RETURNS text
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
CREATE OR REPLACE FUNCTION idgen_catalog.label_is_renamed(setup idgen_catalog.setup) RETURNS text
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
CREATE OR REPLACE FUNCTION idgen_catalog.create_triggers(setup idgen_catalog.setup, stem text) RETURNS void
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
CREATE OR REPLACE FUNCTION idgen_catalog.create_for_family(setup idgen_catalog.setup) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  member regclass;
BEGIN
  FOR member IN SELECT tbl FROM idgen_catalog.family_of(setup.tbl) WHERE NOT is_partition LOOP
    setup.tbl := member;
    PERFORM idgen_catalog.create_triggers(setup, idgen_catalog.trigger_stem(member, setup.col));
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.own_triggers(root regclass, stem text) RETURNS SETOF idgen_catalog.numbering_part
  LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT part.* FROM idgen_catalog.family_of(root) member, LATERAL (
    SELECT * FROM idgen_catalog.numbering_part
     WHERE tbl = member.tbl AND series = stem AND (NOT is_inherited OR tbl = root) OFFSET 0) part;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.drop_triggers(root regclass, stem text) RETURNS void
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

CREATE OR REPLACE FUNCTION idgen_catalog.trigger_definitions(root regclass, stem text) RETURNS text[]
  LANGUAGE sql STABLE
  RETURN ARRAY(SELECT pg_get_triggerdef(oid) FROM idgen_catalog.own_triggers(root, stem) ORDER BY tbl, name);
$idgen_part$],
['code', '1.2', $idgen_part$
-- What a new or changed set-up makes of the rows that are there.

CREATE OR REPLACE FUNCTION idgen_catalog.go_on_from_rows(setup idgen_catalog.setup) RETURNS void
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
CREATE OR REPLACE FUNCTION idgen_catalog.skip_lost_numbers(earlier idgen_catalog.setup, setup idgen_catalog.setup) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  EXECUTE format($q$
    SELECT idgen_catalog.skip_counts(idgen_catalog.me(), series, serial[1], range_agg(int8range(serial[2], serial[2] + 1)))
      FROM (SELECT series, serial FROM %s r EXCEPT SELECT series, serial FROM %s r) lost
     WHERE serial IS NOT NULL AND octet_length(series) <= 1024 GROUP BY series, serial[1] ORDER BY series, serial[1]$q$,
    idgen_catalog.family_rows_sql(earlier), idgen_catalog.family_rows_sql(setup));
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- idgen_number_rows and idgen_stop_numbering. They act with the caller's rights.

-- No index finds a trigger by its arguments, so the test for each must be cheap.
CREATE OR REPLACE FUNCTION idgen_catalog.numbers_a_column(stem text) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN EXISTS (SELECT FROM idgen_catalog.numbering_part WHERE is_for_rows AND argument_count = 1
                    AND tgargs = (SELECT convert_to(stem, getdatabaseencoding()) || decode('00', 'hex')));

-- A column with numbers goes on with the series that it had, or that last had its name, if it can. An
-- empty one belongs to a new table, which starts at 1.
CREATE OR REPLACE FUNCTION idgen_catalog.choose_series(setup idgen_catalog.setup, length text) RETURNS text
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

CREATE OR REPLACE FUNCTION idgen_catalog.with_series(setup idgen_catalog.setup, present text) RETURNS idgen_catalog.setup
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

CREATE OR REPLACE FUNCTION idgen_catalog.number_rows(setup idgen_catalog.setup, callers_path text) RETURNS void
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

CREATE OR REPLACE FUNCTION @extschema@.idgen_number_rows(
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

CREATE OR REPLACE FUNCTION idgen_catalog.stop_numbering(tbl regclass, col name) RETURNS void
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

CREATE OR REPLACE FUNCTION @extschema@.idgen_stop_numbering(tbl regclass, col name) RETURNS void
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.stop_numbering(tbl, col);
END;
COMMENT ON FUNCTION @extschema@.idgen_stop_numbering(regclass, name) IS
  'undoes idgen_number_rows; the numbers and the series stay';
$idgen_part$],
['code', '1.2', $idgen_part$
-- Set-ups of version 1.1, in an update or a restore.

-- It read fewer values as numbers, and none in a table that inherits. A fault here must not stop a restore.
CREATE OR REPLACE FUNCTION idgen_catalog.go_on_from_old_rows(setup idgen_catalog.setup) RETURNS void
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
CREATE OR REPLACE FUNCTION idgen_catalog.convert_setup(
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- Which columns a sequence or a generator fills. Nothing here locks a user's table or runs its code.

-- The arguments of an expression's first call of a function, under the names given. One that is no
-- constant is null, and one that is left out is absent.
CREATE OR REPLACE FUNCTION idgen_catalog.call_in(expression text, function text, names text[]) RETURNS jsonb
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
CREATE OR REPLACE FUNCTION idgen_catalog.generator_call(expression text, generator text) RETURNS jsonb
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE generator
    WHEN 'idgen_snowflake' THEN '{"layout": "twitter"}' || idgen_catalog.call_in(expression, generator, '{layout}')
    WHEN 'idgen_serial' THEN '{"zone": "UTC"}' || idgen_catalog.call_in(expression, generator, '{seq,format,zone}')
    WHEN 'idgen_gapless' THEN '{"format": "{0}", "zone": "UTC"}' || idgen_catalog.call_in(expression, generator, '{series,format,zone}') END;

-- An expression without its literals, quoted names and type modifiers.
CREATE OR REPLACE FUNCTION idgen_catalog.bare_of(expression text) RETURNS text
  LANGUAGE sql IMMUTABLE RETURN regexp_replace(expression COLLATE "C", $r$'[^']*'|"[^"]*"|::[a-z ]+[(][0-9,]+[)]|=>$r$, '_', 'g');

-- Whether a bare expression has no operator, and calls only the functions that the pattern names.
CREATE OR REPLACE FUNCTION idgen_catalog.only_calls(bare text, functions text) RETURNS boolean
  LANGUAGE sql IMMUTABLE
  RETURN regexp_replace(bare COLLATE "C", $r$\m($r$ || functions || ')[(]', '', 'g') !~ $r$[-+*/%|&^<>#~]|\w[(]|\mCASE\M$r$;

-- `generator` is the function that the default calls, or nextval for an identity and for a column that
-- owns a sequence and has no default. `is_plain`: the column holds what that gives, cast or masked at most.
-- A column that only inherits all this is left to its parent.
CREATE OR REPLACE FUNCTION idgen_catalog.filled_columns()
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
             '@extschema@.idgen_gapless(text, text, text, anycompatible)'::regprocedure)))
     AND (attinhcount = 0 OR NOT EXISTS (
           SELECT FROM pg_inherits JOIN pg_attribute parent ON (parent.attrelid, parent.attname) = (inhparent, pg_attribute.attname)
             LEFT JOIN pg_attrdef ON (adrelid, adnum) = (parent.attrelid, parent.attnum)
            WHERE inhrelid = tbl AND CASE WHEN catalog = 'pg_type'::regclass THEN true WHEN attgenerated <> '' THEN false
                                          ELSE pg_get_expr(adbin, 0) = expression END))
     AND (expression IS NOT NULL OR NOT EXISTS (
           SELECT FROM idgen_catalog.numbering_part p WHERE p.tbl = shown.tbl AND is_record AND tgattr[0] = num));
END;

-- Those that another transaction holds or awaits for DDL. With the default, reading them would wait.
CREATE OR REPLACE FUNCTION idgen_catalog.locked_tables(modes text[] DEFAULT '{AccessExclusiveLock}') RETURNS SETOF oid
  LANGUAGE sql
BEGIN ATOMIC
  SELECT relation FROM pg_locks
   WHERE mode = ANY (modes) AND locktype = 'relation' AND pid IS DISTINCT FROM pg_backend_pid()
     AND database = (SELECT oid FROM pg_database WHERE datname = current_database());
END;

CREATE OR REPLACE VIEW idgen_catalog.readable_numbering AS
  SELECT * FROM idgen_catalog.numbering_state WHERE tbl NOT IN (SELECT idgen_catalog.locked_tables()) OFFSET 0;

-- The columns that own a sequence from which others than idgen draw. One whose default is PostgreSQL's own
-- counts only with an index, since nobody asked for its table to be read in full.
CREATE OR REPLACE FUNCTION idgen_catalog.owned_counters() RETURNS TABLE (tbl oid, num smallint, seq oid)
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
CREATE OR REPLACE FUNCTION idgen_catalog.masked_copies() RETURNS TABLE (tbl oid, num smallint)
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- What idgen_check says of numbered columns and of defaults that call idgen_gapless.
CREATE OR REPLACE FUNCTION idgen_catalog.check_numbering()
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
       format('GRANT EXECUTE ON FUNCTION %s.idgen_gapless(text, text, text, anycompatible) TO %s; -- which lets it '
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- Which tables hold which class, read from the catalog's own text under a fixed search_path.

-- For a list of one value. pg_get_partition_constraintdef would run the functions in the parent's key.
CREATE OR REPLACE FUNCTION idgen_catalog.partition_rule(tbl oid) RETURNS text
  LANGUAGE sql STABLE PARALLEL RESTRICTED
  RETURN (SELECT '(' || pg_get_expr(partexprs, partrelid) || ' = '
                 || substring(pg_get_expr(relpartbound, 0) FROM '^FOR VALUES IN [(](.....)[)]$') || '::text)'
            FROM pg_class c JOIN pg_inherits ON inhrelid = c.oid JOIN pg_partitioned_table ON partrelid = inhparent WHERE c.oid = tbl);

-- The call of idgen_next, if the expression only spells its result for a URL.
CREATE OR REPLACE FUNCTION idgen_catalog.spelled_call(expression text) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN CASE WHEN expression LIKE '%idgen_url(%idgen_next(%' AND (idgen_catalog.increasing_call(expression)).generator = 'idgen_url'
           THEN regexp_replace(idgen_catalog.arguments_in(expression, 'idgen_url'), '^id => ', '') END;

-- A CHECK or a partition bound on an idgen is binding. A default only says what a table mostly holds.
CREATE OR REPLACE FUNCTION idgen_catalog.keyed_tables(left_out oid[])
  RETURNS TABLE (tbl regclass, col name, only_suffix text, usual_suffix text)
  LANGUAGE sql STABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
BEGIN ATOMIC
  SELECT a.attrelid, a.attname,
         (SELECT min(substring(replace(rule, format('(%I)', a.attname), '(VALUE)') FROM
                   '^[(]"right"[(][(]VALUE[)]::text, 3[)] = ''([#0-9a-z]{3})''::text(?: COLLATE "C")?[)]+$'))
            FROM (SELECT pg_get_expr(conbin, conrelid) FROM pg_constraint
                   WHERE conrelid = a.attrelid AND convalidated
                  UNION ALL SELECT pg_get_expr(conbin, 0) FROM pg_constraint
                   WHERE conrelid = 0 AND contypid = ANY (types) AND convalidated
                  UNION ALL SELECT idgen_catalog.partition_rule(a.attrelid) WHERE c.relispartition) rules (rule) WHERE is_id),
         idgen_catalog.read_field(idgen_catalog.folded(substring(
           arguments FROM '^(?:class => )?'' *([^'' ]{1,3}) *''::text[)]')), 3)
    FROM pg_index i
    JOIN pg_class c ON c.oid = i.indrelid
    JOIN pg_attribute a ON (a.attrelid, a.attnum) = (i.indrelid, i.indkey[0]),
         LATERAL (SELECT ARRAY(SELECT idgen_catalog.type_chain(a.atttypid)),
                         -- To print a generated column's expression would lock its table.
                         CASE a.attgenerated WHEN '' THEN idgen_catalog.default_of(a.attrelid, a.attnum) END OFFSET 0) key (types, given),
         LATERAL (SELECT idgen_catalog.id_type()::oid = ANY (types)) typed (is_id),
         idgen_catalog.arguments_in(CASE WHEN is_id THEN given ELSE idgen_catalog.spelled_call(given) END, 'idgen_next') arguments
   WHERE i.indisprimary AND i.indnkeyatts = 1 AND NOT pg_is_other_temp_schema(c.relnamespace)
     AND a.attcollation <> 0 AND c.oid <> ALL (left_out)
     AND (is_id OR arguments IS NOT NULL AND types && ARRAY['text'::regtype, 'varchar'::regtype]::oid[])
   ORDER BY a.attrelid;
END;

CREATE OR REPLACE FUNCTION @extschema@.idgen_classes() RETURNS TABLE (class text, tbl regclass, col name)
  LANGUAGE sql STABLE PARALLEL RESTRICTED
BEGIN ATOMIC
  SELECT ltrim(coalesce(only_suffix, usual_suffix), '#'), tbl, col FROM idgen_catalog.keyed_tables('{}');
END;

-- to_jsonb would run a cast that a type's owner has made, so such a type is given as text.
CREATE OR REPLACE FUNCTION idgen_catalog.has_foreign_json_cast(type oid) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (SELECT FROM pg_cast WHERE casttarget = 'json'::regtype AND oid >= 16384) AND EXISTS (
    WITH RECURSIVE part (oid) AS (
      SELECT type
      UNION SELECT inner_type FROM part JOIN pg_type USING (oid),
        unnest(ARRAY[typbasetype, typelem]
               || ARRAY(SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid)) inner_type)
    SELECT FROM part JOIN pg_cast ON castsource = part.oid AND casttarget = 'json'::regtype
      JOIN pg_proc p ON p.oid = castfunc JOIN pg_roles owner ON owner.oid = proowner
     WHERE rolname <> current_user AND NOT rolsuper);
END $$;

-- The name is checked again in the query, since it may have come to mean something else. A text key may have
-- been given either spelling.
CREATE OR REPLACE FUNCTION idgen_catalog.rows_with_key(source regclass, col name, id text)
  RETURNS TABLE (tbl regclass, data jsonb)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  readable constant text := (
    SELECT string_agg(format(CASE WHEN idgen_catalog.has_foreign_json_cast(atttypid)
                               THEN 'CASE num_nulls(t.%1$I) WHEN 0 THEN concat(t.%1$I) END AS %1$I'
                               ELSE 't.%I' END, attname), ', ' ORDER BY attnum)
      FROM pg_attribute WHERE attrelid = source AND attnum > 0 AND NOT attisdropped
       AND has_column_privilege(source, attnum, 'SELECT'));
BEGIN
  RETURN QUERY EXECUTE format(
    'SELECT %s::regclass, (SELECT to_jsonb(shown.*) FROM (SELECT %s) shown) FROM %s %s t '
    'WHERE %4$L::regclass = $2 AND t.%I IN ($1, $3)',
    CASE WHEN has_table_privilege(source, 'SELECT') THEN 't.tableoid' ELSE '$2' END, readable,
    (SELECT CASE relkind WHEN 'r' THEN 'ONLY' END FROM pg_class WHERE oid = source), source, col)
    USING id, source, replace(id, '#', '0');
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.may_read(tbl oid, col name) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN has_column_privilege(tbl, col, 'SELECT') AND has_schema_privilege((SELECT relnamespace FROM pg_class WHERE oid = tbl), 'USAGE');
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.next_function() RETURNS regprocedure
  LANGUAGE sql STABLE RETURN '@extschema@.idgen_next(text)'::regprocedure;

-- Whatever changes a key, a default, a rule or a partition writes a row in one of these.
CREATE OR REPLACE FUNCTION idgen_catalog.catalog_print() RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT count(*) || ' ' || sum(hashtidextended(ctid, xmin::text::bigint) / 65536) FROM (
            SELECT ctid, xmin FROM pg_constraint WHERE contype IN ('p', 'c') UNION ALL SELECT ctid, xmin FROM pg_attrdef
            UNION ALL SELECT ctid, xmin FROM pg_inherits
            UNION ALL SELECT ctid, xmin FROM pg_depend WHERE classid = 'pg_type'::regclass
                         AND (refclassid, refobjid) = ('pg_proc'::regclass, idgen_catalog.next_function())) rows);
END $$;

-- keyed_tables as text, which a connection keeps until the catalogs change: for each table its suffix or
-- three dots, a mark of whether that is binding, its OID and its column's number.
CREATE OR REPLACE FUNCTION idgen_catalog.listed_keys() RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  print constant text := idgen_catalog.catalog_print();
BEGIN
  IF current_setting('idgen_portable.keys_as_of', true) IS DISTINCT FROM print THEN
    PERFORM set_config('idgen_portable.keys', concat(string_agg(format(' %s%s%s/%s', coalesce(only_suffix, usual_suffix, '...'),
              CASE WHEN only_suffix IS NULL THEN '?' ELSE '!' END, tbl::oid, idgen_catalog.column_named(tbl, col)), '')), false),
            set_config('idgen_portable.keys_as_of', print, false)
       FROM idgen_catalog.keyed_tables('{}');
  END IF;
  RETURN current_setting('idgen_portable.keys');
END $$;

-- The tables whose default has another class are asked only on a miss.
CREATE OR REPLACE FUNCTION idgen_catalog.find(id text) RETURNS TABLE (tbl regclass, data jsonb)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  keys constant text COLLATE "C" := idgen_catalog.listed_keys();
  suffix constant text := right(id, 3);
  pattern text;
  candidate record;
  is_found boolean := false;
BEGIN
  FOREACH pattern IN ARRAY ARRAY[' (?:' || suffix || '|[.]{3}).', ' (?!' || suffix || ')[^.]{3}[?]'] LOOP
    FOR candidate IN
      SELECT attrelid::regclass AS tbl, attname AS col FROM regexp_matches(keys, pattern || '([0-9]+)/([0-9]+)', 'g') hit,
             LATERAL (SELECT attrelid, attname FROM pg_attribute WHERE (attrelid, attnum) = (hit[1]::oid, hit[2]::smallint)
                         AND idgen_catalog.may_read(attrelid, attname) OFFSET 0) key
       WHERE NOT EXISTS (SELECT FROM pg_partition_ancestors(attrelid) above
                          WHERE above <> attrelid AND keys ~ ('[?!]' || above::oid || '/') AND idgen_catalog.may_read(above, attname))
    LOOP
      RETURN QUERY SELECT * FROM idgen_catalog.rows_with_key(candidate.tbl, candidate.col, id);
      is_found := is_found OR FOUND;
    END LOOP;
    EXIT WHEN is_found;
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_find(id idgen_catalog.c_text) RETURNS TABLE (tbl regclass, data jsonb)
  LANGUAGE sql STABLE STRICT ROWS 1 COST 1000
BEGIN ATOMIC
  SELECT * FROM idgen_catalog.find(idgen_catalog.read_id(id));
END;
$idgen_part$],
['code', '1.2', $idgen_part$
COMMENT ON FUNCTION @extschema@.idgen_classes() IS
  'each table whose primary key is one column of high-low ids, with its class if that is known';
COMMENT ON FUNCTION @extschema@.idgen_find(idgen_catalog.c_text) IS
  'the row that has this key, in any table that the caller may read';
$idgen_part$],
['code', '1.2', $idgen_part$
-- Whether a column gets its values in order across connections. Readers ask at every call, so this takes
-- few queries of its own, whose plans are kept, in place of default_of, type_of and filled_columns.
-- Nothing here locks a user's table.

-- The tables through which rows can come into this one. One that it is a partition of draws the id
-- before it locks the partition.
CREATE OR REPLACE FUNCTION idgen_catalog.inlets_of(root regclass) RETURNS oid[]
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN ARRAY(SELECT tbl::oid FROM idgen_catalog.family_of(root) UNION SELECT relid FROM pg_partition_ancestors(root));
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.refuse_order(tbl regclass, col name, cause text, hint text DEFAULT NULL) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE object_not_in_prerequisite_state USING DETAIL = cause,
    MESSAGE = concat('cannot read table ', tbl, ' in order', ' of column "' || col || '"'),
    HINT = coalesce(hint, format(
      'Read by another column, as in col => ''read_order''. To add that one, which locks and rewrites the table, run: '
      'ALTER TABLE %s ADD read_order bigint DEFAULT %s.idgen_snowflake(); CREATE INDEX ON %1$s (read_order);',
      coalesce(pg_partition_root(tbl), tbl), idgen_catalog.home()));
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.holds_ids(type regtype) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN idgen_catalog.is_integer(type) OR idgen_catalog.is_text(type) OR type = 'uuid'::regtype
      OR type = idgen_catalog.id_type() AND @extschema@.idgen_edition() = 'native';

-- The native idgen_incr takes no notice of a cache.
CREATE OR REPLACE FUNCTION idgen_catalog.uses_cache(generator text) RETURNS boolean
  LANGUAGE sql STABLE RETURN generator = 'nextval' OR @extschema@.idgen_edition() = 'portable';

-- Only this server's locks tell of writers.
CREATE OR REPLACE FUNCTION idgen_catalog.is_remote(inlets oid[]) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (SELECT FROM idgen_catalog.citus_relations(inlets))
      OR EXISTS (SELECT FROM pg_foreign_table WHERE ftrelid = ANY (inlets))
      OR EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = ANY (inlets));
END $$;

-- What fills the column, in every inlet that has a default for it. `type` is that under any domains.
CREATE OR REPLACE FUNCTION idgen_catalog.order_of(tbl regclass, inlets oid[], col name, type regtype, OUT generator text, OUT argument text)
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- Columns that hold their ids as text, or that hold UUIDs.

-- As the generator prints the id, or NULL if the text is none of its ids.
CREATE OR REPLACE FUNCTION idgen_catalog.respelled(id text, generator text, prefix text) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN CASE generator
    WHEN 'idgen_next' THEN @extschema@.idgen_try(id)::text
    WHEN 'idgen_url' THEN @extschema@.idgen_url(@extschema@.idgen_try(id))
    WHEN 'idgen_ulid' THEN @extschema@.idgen_to_ulid(@extschema@.idgen_from_ulid(id))
    WHEN 'idgen_typeid' THEN @extschema@.idgen_to_typeid(@extschema@.idgen_from_typeid(idgen_catalog.folded(id), prefix), prefix)
    ELSE substring(idgen_catalog.folded(id) COLLATE "C" FROM '^[0-9a-f]{8}(?:-[0-9a-f]{4}){4}[0-9a-f]{8}$') END;

-- Whether a generator of version 7 UUIDs would go on below that id for over a day: after a change of prefix, say, or above
-- random UUIDs. A reader that had got so far would see no new row again.
CREATE OR REPLACE FUNCTION idgen_catalog.is_out_of_reach(id text, generator text, prefix text) RETURNS boolean
  LANGUAGE sql
  RETURN id COLLATE "C" > CASE generator
    WHEN 'idgen_uuid7' THEN @extschema@.idgen_uuid7_min(clock_timestamp() + '24 hours')::text
    WHEN 'idgen_ulid' THEN @extschema@.idgen_to_ulid(@extschema@.idgen_uuid7_min(clock_timestamp() + '24 hours'))
    ELSE @extschema@.idgen_to_typeid(@extschema@.idgen_uuid7_min(clock_timestamp() + '24 hours'), prefix) END;

-- Whether a collation sorts the generator's ids as "C" does, so that the column's own index can serve. Some
-- languages put "ch" or "aa" elsewhere, so all pairs of digits are tried. The connection keeps the answer.
CREATE OR REPLACE FUNCTION idgen_catalog.keeps_order(sorting regcollation, generator text) RETURNS boolean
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- Waiting for the transactions that are writing a table. SQL has no lock that waits for them without
-- keeping others out, so this polls.

-- A partition that is still being added is not among the inlets. Whoever adds it holds the lock that a
-- vacuum takes on its parent, and an exclusive one on the partition.
CREATE OR REPLACE FUNCTION idgen_catalog.writers_of(inlets oid[]) RETURNS TABLE (transaction text, pid integer)
  LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT virtualtransaction, pid FROM pg_lock_status()
   WHERE locktype = 'relation' AND granted AND (pid IS DISTINCT FROM pg_backend_pid())
     AND (mode = 'AccessExclusiveLock' OR mode IN ('RowExclusiveLock', 'ShareUpdateExclusiveLock') AND relation = ANY (inlets))
     AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
   GROUP BY 1, 2 HAVING bool_or(mode = 'RowExclusiveLock') OR min(mode) <> max(mode);
END;

-- The server cannot see a wait that polls. So a reader shows whom it awaits by an advisory lock.
CREATE OR REPLACE FUNCTION idgen_catalog.awaiting_key() RETURNS integer
  LANGUAGE sql IMMUTABLE RETURN 1768187750;

CREATE OR REPLACE FUNCTION idgen_catalog.is_awaited_by(pids integer[]) RETURNS boolean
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
CREATE OR REPLACE FUNCTION idgen_catalog.await_writers(tbl regclass, inlets oid[]) RETURNS void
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- idgen_rows_after. An id is drawn while its writer has a lock on the table, and ids are drawn in order. So once
-- the highest id has been seen, all lower ones belong to transactions that have ended or hold that lock now.

-- `key` is SQL for what orders the rows, and `home` the schema of its operators. `start` is `after` as the
-- column would spell it.
CREATE OR REPLACE FUNCTION idgen_catalog.reading_of(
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
CREATE OR REPLACE FUNCTION idgen_catalog.rows_sql(tbl regclass, key text, home text, comparison text, value text) RETURNS text
  LANGUAGE sql STABLE
  RETURN format(CASE WHEN value IS NULL THEN 'FROM %s t WHERE %s IS NOT NULL' ELSE 'FROM %s t WHERE %s OPERATOR(%s.%s) %L' END,
                tbl, key, home, comparison, value);

-- To be called after the highest id has been seen: that may be of a lease, or in a partition, that is new.
CREATE OR REPLACE FUNCTION idgen_catalog.settle(tbl regclass, col name, generator text, prefix text, top text) RETURNS boolean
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

CREATE OR REPLACE FUNCTION idgen_catalog.refuse_start(col name, after text) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE invalid_text_representation USING MESSAGE = format('"%s" is no id of column "%s"', idgen_catalog.quotable(after), col),
    HINT = 'Pass that of the last row that was read, or NULL to read from the start.';
END $$;

-- Policies must find their names on the caller's search_path. So this sets none, and uses no name without its schema.
CREATE OR REPLACE FUNCTION @extschema@.idgen_rows_after(tbl anyelement, after text, max_rows integer DEFAULT 1000, col name DEFAULT NULL)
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
$idgen_part$],
['once', '1.2', $idgen_part$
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
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_refuse(tbl regclass, code text, problem text, hint text, detail text DEFAULT NULL)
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

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_call(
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

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_key(tbl regclass, col name) RETURNS name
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

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_columns(key_table regclass, key name, kind text)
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- Names are compared without case and punctuation, so that project_id is projectId.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_letters(name text) RETURNS text
  LANGUAGE sql IMMUTABLE RETURN lower(regexp_replace(name COLLATE "default", '[^[:alnum:]]', '', 'g'));
COMMENT ON FUNCTION idgen_catalog.adopt_letters(text) IS 'the letters and digits of a name';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_noun_pattern(table_name text) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN (SELECT '(' || noun || '|' || regexp_replace(noun, 's$', '') || '|' || regexp_replace(noun, 'es$', '') || '|'
                 || regexp_replace(noun, 'ies$', 'y') || ')' FROM idgen_catalog.adopt_letters(table_name) noun);
COMMENT ON FUNCTION idgen_catalog.adopt_noun_pattern(text) IS 'matches the letters of a table''s name, or of its singular';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_is_named_after(sequence_name text, table_name text, col text) RETURNS boolean
  LANGUAGE sql IMMUTABLE
  RETURN idgen_catalog.adopt_letters(sequence_name) ~ ('^(seq|sq|s)?' || idgen_catalog.adopt_noun_pattern(table_name)
           || '(' || idgen_catalog.adopt_letters(col) || '|ids?|pk)?(seq|sequence|sq)?$');
COMMENT ON FUNCTION idgen_catalog.adopt_is_named_after(text, text, text) IS
  'whether a sequence has a name that is usual for this column''s';

-- given is the argument seq, in which '-' says that there is none.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_key_sequence(key idgen_catalog.adopt_column, given regclass, kind text)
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

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_sharers(plan idgen_catalog.adopt_plan)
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- ALTER COLUMN TYPE itself rebuilds a table's indexes, statistics and other constraints.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_dependents(columns idgen_catalog.adopt_column[])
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- The error that a query would meet before it is planned, if any. No function in it runs.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_parse(query text, path text, OUT code text, OUT message text)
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
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_is_type_error(code text, message text) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN coalesce(code IN ('42883', '42725', '42804', '42846') AND message !~ '[[:<:]]record[[:>:]]', false);
COMMENT ON FUNCTION idgen_catalog.adopt_is_type_error(text, text) IS 'whether the parser failed on a type';

-- Without its comments, and with NULL for each string. What is left has no means to hide a semicolon,
-- and no constant whose type's input could run somebody's code.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_bare_code(source text) RETURNS text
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

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_words(source text) RETURNS SETOF text
  LANGUAGE sql IMMUTABLE
BEGIN ATOMIC
  SELECT regexp_split_to_table(lower(source), '[^[:alnum:]_]+') UNION SELECT string_to_table(lower(source), '"');
END;
COMMENT ON FUNCTION idgen_catalog.adopt_words(text) IS 'all that could be a name in this code, in lower case';
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_users_routines(home text) RETURNS SETOF oid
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
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_routines(plan idgen_catalog.adopt_plan)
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
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_routine_steps(plan idgen_catalog.adopt_plan)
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
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_objects(plan idgen_catalog.adopt_plan) RETURNS void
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
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_rights(plan idgen_catalog.adopt_plan) RETURNS void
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- A cast or a concatenation takes any type, but would give another result for an id. To learn whether its
-- operand changes type, the operand is made a sum, which the old query takes and the new one does not.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_converted_column(old_query text, stand_ins text, new_query text, path text)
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
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_types(plan idgen_catalog.adopt_plan) RETURNS void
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- The statements and expressions of a PL/pgSQL body as queries, with NULL for its variables. It reads
-- loosely: what it cuts in the wrong place does not parse, and so proves nothing.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_queries_in(source text) RETURNS SETOF text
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
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_triggers(plan idgen_catalog.adopt_plan) RETURNS void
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
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_parse_in_trigger(
    query text, row_value text, new_type text, path text, OUT code text, OUT message text)
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  SELECT * INTO code, message FROM idgen_catalog.adopt_parse(format(
    replace(regexp_replace(replace(query, '%', '%%'), '(?<![."\w])(new|old)(?!["\w])', '%1$s', 'g'), E'\\', '(null::%2$s)'),
    row_value, new_type), path);
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_parse_in_trigger(text, text, text, text) IS
  'parses a query in which NEW and OLD are rows of a table';
$idgen_part$],
['code', '1.2', $idgen_part$
-- idgen's generators leave currval alone. Only a counter that its primary key owns sets lastval.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_keeps_lastval(plan idgen_catalog.adopt_plan) RETURNS boolean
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

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_last_value_readers(plan idgen_catalog.adopt_plan)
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

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_last_values(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.adopt_refuse(
            plan.tbl, '2BP01', format('%s reads the new key with %s, which would no longer give it', title, call),
            'Make it take the key from RETURNING, or in a trigger from NEW.')
     FROM (SELECT * FROM idgen_catalog.adopt_last_value_readers(plan) WHERE is_certain ORDER BY title COLLATE "C" LIMIT 1) first;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_last_values(idgen_catalog.adopt_plan) IS
  'refuses an adoption after which currval or lastval would give a wrong key';
$idgen_part$],
['code', '1.2', $idgen_part$
-- Snowflakes are far above the old values, where a CHECK or the partitions may have ended.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_room(plan idgen_catalog.adopt_plan) RETURNS void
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- Columns that are named like a reference to the key, have no foreign key, and could not hold a new key.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_loose_references(plan idgen_catalog.adopt_plan) RETURNS TABLE (tbl regclass, col name)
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
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_overflows(plan idgen_catalog.adopt_plan) RETURNS SETOF text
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

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_suspicions(plan idgen_catalog.adopt_plan) RETURNS TABLE (problem text, hint text)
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- The rows may change before the statements run, so these read them again under the lock. Without
-- the move, the same code refuses bad values beforehand.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_position(plan idgen_catalog.adopt_plan, moves boolean)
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

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_values(plan idgen_catalog.adopt_plan) RETURNS void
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
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_access(rel regclass) RETURNS SETOF text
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
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_inserters(columns idgen_catalog.adopt_column[]) RETURNS text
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
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_sequence_name(tbl regclass, col name) RETURNS name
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
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_may_own(plan idgen_catalog.adopt_plan) RETURNS boolean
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

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_counter_steps(plan idgen_catalog.adopt_plan)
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- Below zero a sequence will run into the old rows. One that others draw from stays, as they may be too narrow.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_leaves_negatives(plan idgen_catalog.adopt_plan) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (SELECT FROM pg_sequence WHERE seqrelid = plan.seq AND seqmin < 0 AND seqincrement > 0)
     AND NOT EXISTS (SELECT FROM idgen_catalog.adopt_sharers(plan));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_leaves_negatives(idgen_catalog.adopt_plan) IS
  'whether a widened key''s sequence is moved above the rows';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_widenings(plan idgen_catalog.adopt_plan) RETURNS TABLE (seq regclass, statement text)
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

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_altered_sequences(plan idgen_catalog.adopt_plan) RETURNS SETOF regclass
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
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_view_steps(view regclass)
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

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_part_steps(catalog regclass, id oid, host regclass)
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- What indexes and statistics objects lose when they are made again, be it by ALTER COLUMN TYPE or with a view.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_setting_steps(plan idgen_catalog.adopt_plan)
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
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_column_steps(plan idgen_catalog.adopt_plan)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  to_ids boolean := plan.kind = 'high-low';
  -- A pattern for format(), which takes the integer, the schema and the class.
  conversion text := '%2$s.idgen_make(%1$s::bigint / 2176782336, %1$s::bigint %% 2176782336, %3$L::idgen_catalog.c_text)';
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- Applications lock in any order, so no order of ours avoids every deadlock. The code waits for one lock
-- while it holds none. For each other it waits only so long that no deadlock is reported to anybody,
-- and then lets go of all and begins with that one. It is printed, so it calls nothing of idgen's.
CREATE OR REPLACE FUNCTION idgen_catalog.locking_code(statements text[]) RETURNS text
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

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_locks(plan idgen_catalog.adopt_plan) RETURNS text[]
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
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_open_path(plan idgen_catalog.adopt_plan) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN format('PERFORM set_config(''search_path'', rtrim(%L || callers_path, '', ''), true);',
                'pg_catalog, ' || CASE plan.kind WHEN 'high-low' THEN plan.home || ', ' ELSE '' END);
COMMENT ON FUNCTION idgen_catalog.adopt_open_path(idgen_catalog.adopt_plan) IS
  'the step that puts the caller''s schemas on the path, after the server''s';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_frame_steps(plan idgen_catalog.adopt_plan)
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
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_make_plan(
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

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_comment(notes text[]) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN (SELECT coalesce(string_agg('-- ' || translate(note, E'\n\r', '  ') || E'\n', ''), '') FROM unnest(notes) note
           WHERE note IS NOT NULL);
COMMENT ON FUNCTION idgen_catalog.adopt_comment(text[]) IS 'these notes as lines of comment';

CREATE OR REPLACE FUNCTION idgen_catalog.dollar_quoted(code text) RETURNS text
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
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_body(plan idgen_catalog.adopt_plan) RETURNS text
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
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_statement(plan idgen_catalog.adopt_plan) RETURNS text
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
CREATE OR REPLACE FUNCTION @extschema@.idgen_adopt_ddl(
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
$idgen_part$],
['once', '1.2', $idgen_part$
-- How far a column's values have come, from `origin` towards `maximum`. For a number with a format they
-- are counts. `limiter` is column, reference, sequence, mask, layout or format.
CREATE TYPE idgen_catalog.room AS (
  tbl regclass, col name, is_integer boolean, generator text, seq regclass, origin numeric, "position" numeric,
  maximum numeric, limiter text, limited_by text, holds numeric);
$idgen_part$],
['code', '1.2', $idgen_part$
-- The last value that was given out or skipped. NULL rather than a wait. The rollback releases the lock.
CREATE OR REPLACE FUNCTION idgen_catalog.position_of(seq regclass) RETURNS numeric
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET lock_timeout = '10ms' AS $$
DECLARE
  last numeric;
BEGIN
  EXECUTE format('SELECT last_value - CASE WHEN is_called THEN 0 ELSE sign($1) END FROM %s', seq) INTO last
    USING (SELECT seqincrement::numeric FROM pg_sequence WHERE seqrelid = seq);
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' OR lock_not_available OR syntax_error_or_access_rule_violation OR feature_not_supported THEN
  RETURN last;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.last_snowflake(layout text) RETURNS bigint
  LANGUAGE sql IMMUTABLE RETURN idgen_catalog.last_id(idgen_catalog.read_layout(layout));
$idgen_part$],
['code', '1.2', $idgen_part$
-- How much room each key has left.

-- The highest number, and the most characters, that a column holds. NULL is no limit.
CREATE OR REPLACE FUNCTION idgen_catalog.capacity_of(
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
CREATE OR REPLACE FUNCTION idgen_catalog.narrowest_references(tables oid[], numbers smallint[])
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

CREATE OR REPLACE FUNCTION idgen_catalog.position_as_owner(caller idgen_catalog.caller, seq regclass) RETURNS numeric
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.position_of(seq)
   WHERE idgen_catalog.require_preset(idgen_catalog.role_of(caller), 'monitor', 'function idgen_headroom');
END;

-- NULL if the sequence is locked, or neither the caller nor idgen's owner may read it.
CREATE OR REPLACE FUNCTION idgen_catalog.seen_position(seq regclass) RETURNS numeric
  LANGUAGE sql
  RETURN CASE WHEN idgen_catalog.may_select(current_user, seq) THEN idgen_catalog.position_of(seq)
              ELSE idgen_catalog.position_as_owner(idgen_catalog.me(), seq) END;

CREATE OR REPLACE FUNCTION idgen_catalog.fullest_count(stem text, per_count integer, wanted bigint) RETURNS bigint
  LANGUAGE sql STABLE
  RETURN (SELECT coalesce(max(last), 0) FROM @extschema@.idgen_gapless_series
           WHERE idgen_catalog.is_series_of(series, stem, per_count) AND coalesce(period, 0) = wanted);

-- As idgen's owner, since PUBLIC may have lost that function.
CREATE OR REPLACE FUNCTION idgen_catalog.snowflake_now(layout text) RETURNS bigint
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN @extschema@.idgen_snowflake_min(clock_timestamp(), layout);

-- The highest count whose number fits a column.
CREATE OR REPLACE FUNCTION idgen_catalog.largest_count(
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
CREATE OR REPLACE FUNCTION idgen_catalog.room_in_format(room idgen_catalog.room, call jsonb, longest integer)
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

CREATE OR REPLACE FUNCTION idgen_catalog.room_in_layout(room idgen_catalog.room, layout text) RETURNS idgen_catalog.room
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
CREATE OR REPLACE FUNCTION idgen_catalog.room_in_sequence(room idgen_catalog.room) RETURNS idgen_catalog.room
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

CREATE OR REPLACE FUNCTION idgen_catalog.room_in_mask(room idgen_catalog.room, expression text) RETURNS idgen_catalog.room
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
CREATE OR REPLACE FUNCTION idgen_catalog.rooms(only_integers boolean) RETURNS SETOF idgen_catalog.room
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

CREATE OR REPLACE FUNCTION idgen_catalog.used_of(room idgen_catalog.room, maximum numeric) RETURNS float8
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN room.position IS NULL THEN NULL WHEN maximum = room.origin THEN 1
              ELSE least(greatest((room.position - room.origin) / (maximum - room.origin), 0), 1) END;

CREATE OR REPLACE FUNCTION @extschema@.idgen_headroom()
  RETURNS TABLE (tbl regclass, col name, "position" numeric, maximum numeric, used_fraction float8, limited_by text)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_monitor('function idgen_headroom');
  SELECT tbl, col, "position", maximum, idgen_catalog.used_of(room, maximum), limited_by FROM idgen_catalog.rooms(true) room;
END;
COMMENT ON FUNCTION @extschema@.idgen_headroom() IS
  'how much is used of each integer column that a sequence or a generator fills';
$idgen_part$],
['code', '1.2', $idgen_part$
-- What idgen_check says of keys that run out. A layout that does is a finding about the generator.

CREATE OR REPLACE FUNCTION idgen_catalog.widening_statement(tbl regclass, col name) RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
  RETURN format('DO %s;', idgen_catalog.dollar_quoted(format(
    ' BEGIN EXECUTE (SELECT %s.idgen_adopt_ddl(%L::pg_catalog.regclass, ''bigint''::pg_catalog.text, col => %L::pg_catalog.name)); END ',
    idgen_catalog.home(), tbl, col)));

CREATE OR REPLACE FUNCTION idgen_catalog.room_making(room idgen_catalog.room) RETURNS text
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

CREATE OR REPLACE FUNCTION idgen_catalog.check_headroom()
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- A burst may have borrowed two seconds. A clock that was further ahead has moved only as ids were drawn.
CREATE OR REPLACE FUNCTION idgen_catalog.skip_snowflakes(margin bigint) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  now constant bigint := idgen_catalog.unix_ms(clock_timestamp());
  clock regclass;
BEGIN
  PERFORM idgen_catalog.move_layout(l, least(idgen_catalog.highest_place(l), greatest(
            idgen_catalog.last_place(l) + least(margin, 1e12), ((now + 2000 - (l).epoch) / (l).tick + 1) * 2::numeric ^ (l).counter_bits))::bigint)
     FROM idgen_catalog.moved_layouts() WHERE idgen_catalog.uses_own_clock(l);
  -- The others go back to their slots.
  PERFORM idgen_catalog.move_layout(l, 0) FROM idgen_catalog.moved_layouts() moved WHERE pg_sequence_last_value(moved.clock) > 0;
  FOREACH clock IN ARRAY idgen_catalog.all_clocks() LOOP
    BEGIN
      PERFORM idgen_catalog.touch(clock), idgen_catalog.lock_briefly(clock);
      PERFORM setval(clock, idgen_catalog.stored_time(greatest(mark, (2000 + CASE WHEN mark >> 20 > now + 5000 THEN mark >> 20 ELSE now END) << 20)))
         FROM idgen_catalog.safe_time(clock, pg_sequence_last_value(clock)) mark;
      RAISE SQLSTATE 'IDGEN';
    EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    END;
  END LOOP;
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- idgen_skip_ahead. It plans in full, and then moves. A sequence is moved with the caller's rights, or
-- else with those of idgen's owner.

-- The first four digits of a serial's period are its year.
CREATE OR REPLACE FUNCTION idgen_catalog.has_period(value numeric) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN value >= 1e12 AND left(value::text, 4)::integer BETWEEN 1970 AND date_part('year', now()) + 1;

CREATE OR REPLACE FUNCTION idgen_catalog.is_dated(format text) RETURNS boolean
  LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN idgen_catalog.has_date(idgen_catalog.read_format(format));
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
  RETURN false;
END $$;

-- The digits that a default which reshapes a sequence's values has room for: lpad cuts, and to_char prints #.
-- 0 if it cannot be told and the column is narrow, and NULL for no limit.
CREATE OR REPLACE FUNCTION idgen_catalog.digits_in(expression text, type oid, modifier integer) RETURNS integer
  LANGUAGE sql STABLE
  RETURN (SELECT coalesce(
            substring(expression FROM $r$\m(?:lpad|"right")\([^,]*\m(?:nextval|idgen_incr)\([^,]*, ([0-9]{1,4})[,)]$r$)::integer,
            length(regexp_replace(substring(expression FROM $r$\mto_char\([^,]*\m(?:nextval|idgen_incr)\([^,]*, '([^']*)$r$), '"[^"]*"|[^09]', '', 'g')),
            CASE WHEN longest IS NOT NULL OR highest < 9223372036854775807 THEN 0 END)
            FROM idgen_catalog.capacity_of(type, modifier));

CREATE OR REPLACE FUNCTION idgen_catalog.may_read_and_set(role name, seq regclass) RETURNS boolean
  LANGUAGE sql STABLE RETURN idgen_catalog.may_select(role, seq) AND has_sequence_privilege(role, seq, 'UPDATE');

-- With the caller's rights, or those of the role that skip_as_owner runs as.
CREATE OR REPLACE FUNCTION idgen_catalog.may_move(seq regclass) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN idgen_catalog.may_read_and_set(current_user, seq)
      OR idgen_catalog.may_read_and_set((SELECT pg_get_userbyid(relowner) FROM pg_class WHERE oid = 'idgen_catalog.rights'::regclass), seq);

-- Each sequence of the user's, with where it is to go, or why it cannot.
CREATE OR REPLACE FUNCTION idgen_catalog.skip_plan(margin bigint, leave regclass[])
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

CREATE OR REPLACE FUNCTION idgen_catalog.require_skipper(caller idgen_catalog.caller) RETURNS boolean
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_preset(idgen_catalog.role_of(caller), 'admin', 'function idgen_skip_ahead');
END;

CREATE OR REPLACE FUNCTION idgen_catalog.skip_sequence(seq regclass, last bigint) RETURNS bigint
  LANGUAGE sql
  RETURN CASE (SELECT relpersistence FROM pg_class WHERE oid = seq)
           WHEN 'u' THEN setval(seq, last) ELSE idgen_catalog.pass_value(seq, last) END;

CREATE OR REPLACE FUNCTION idgen_catalog.skip_as_owner(caller idgen_catalog.caller, seq regclass, last bigint) RETURNS bigint
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN CASE WHEN idgen_catalog.require_skipper(caller) THEN idgen_catalog.skip_sequence(seq, last) END;

CREATE OR REPLACE FUNCTION idgen_catalog.move_sequence(seq regclass, last bigint) RETURNS bigint
  LANGUAGE sql
  RETURN CASE WHEN idgen_catalog.may_read_and_set(current_user, seq)
           THEN idgen_catalog.skip_sequence(seq, last) ELSE idgen_catalog.skip_as_owner(idgen_catalog.me(), seq, last) END;

CREATE OR REPLACE FUNCTION idgen_catalog.note_skips(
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
CREATE OR REPLACE FUNCTION idgen_catalog.skip_sessions(OUT old bigint, OUT new bigint)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT session, @extschema@.idgen_advance(session + least(
           10000, (idgen_catalog.end_session(@extschema@.idgen_current_node()) - 1 - session) / 2))
    FROM @extschema@.idgen_sessions WHERE state = 'frontier' LIMIT 1;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.series_names() RETURNS text[]
  LANGUAGE sql STABLE RETURN ARRAY(SELECT DISTINCT series FROM @extschema@.idgen_gapless_series ORDER BY 1);

CREATE OR REPLACE FUNCTION idgen_catalog.list_of(names text[]) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN array_to_string(names[:100], ', ') || CASE WHEN cardinality(names) > 100
           THEN ' and ' || (cardinality(names) - 100)::text || ' more' ELSE '' END;

CREATE OR REPLACE FUNCTION idgen_catalog.skip_ahead(margin bigint, leave regclass[])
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

CREATE OR REPLACE FUNCTION @extschema@.idgen_skip_ahead(margin bigint DEFAULT 1000000, leave regclass[] DEFAULT '{}')
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.require_skipper(idgen_catalog.me());
  SELECT * FROM idgen_catalog.skip_ahead(margin, leave);
END;
COMMENT ON FUNCTION @extschema@.idgen_skip_ahead(bigint, regclass[]) IS
  'moves all sequences and generators past what may have been drawn in a lost time';
$idgen_part$],
['once', '1.2', $idgen_part$
-- A column that holds a generator's values. `call` has the arguments of its default's call, and `mask` those
-- of a mask around it, with the mask's name as "function". `kind` is as idgen_status shows it.
CREATE TYPE idgen_catalog.use AS (
  tbl regclass, col name, kind text, generator text, seq regclass, call jsonb, mask jsonb, setup idgen_catalog.setup,
  is_traceable boolean, is_owned boolean);

-- What a generator has yet to give: ranges in rising order, with both bounds. Values from `far_from` on are far.
CREATE TYPE idgen_catalog.unused AS (lows bigint[], highs bigint[], far_from bigint, step bigint, "position" bigint);

-- What was seen in a column. `verdict` is one of
--   behind, late (the clock has passed it), far, exhausting, of another period: about the highest `value`
--   untraceable, unusable, unmatched, unreadable: about the column, with the error as `code` and `printed`
CREATE TYPE idgen_catalog.sighting AS (
  use idgen_catalog.use, verdict text, generator text, printed text, period bigint, value bigint, old bigint, code text);
$idgen_part$],
['code', '1.2', $idgen_part$
-- Which columns hold whose values. Nothing here reads a user's table.

-- The columns of type idgen, and those whose default calls idgen_next. What a partition inherits is left to its parent.
CREATE OR REPLACE FUNCTION idgen_catalog.id_columns()
  RETURNS TABLE (tbl regclass, num smallint, col name, expression text, is_id boolean)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off SET jit = off
BEGIN ATOMIC
  WITH RECURSIVE id_type (oid) AS (
    SELECT idgen_catalog.id_type()::oid UNION SELECT t.oid FROM pg_type t JOIN id_type ON typbasetype = id_type.oid
  ), drawing AS (
    SELECT classid, objid FROM pg_depend
     WHERE (refclassid, refobjid) = ('pg_proc'::regclass, idgen_catalog.next_function())
  )
  SELECT attrelid::regclass, attnum, attname, expression, atttypid IN (TABLE id_type)
    FROM pg_attribute a JOIN pg_class c ON c.oid = attrelid,
         -- To print a generated column's expression would lock its table.
         LATERAL (SELECT CASE attgenerated WHEN '' THEN idgen_catalog.default_of(attrelid, attnum) END) given (expression)
   WHERE (attrelid, attnum) IN (
           SELECT attrelid, attnum FROM pg_attribute
            WHERE atttypid IN (TABLE id_type UNION SELECT objid FROM drawing WHERE classid = 'pg_type'::regclass)
           UNION SELECT adrelid, adnum FROM pg_attrdef d JOIN drawing ON (classid, objid) = (d.tableoid, d.oid))
     AND relkind IN ('r', 'p', 'f') AND relpersistence <> 't' AND (attinhcount = 0 OR NOT EXISTS (
           SELECT FROM pg_inherits JOIN pg_attribute parent ON (parent.attrelid, parent.attname) = (inhparent, a.attname)
            WHERE inhrelid = a.attrelid AND (expression IS NULL OR expression = idgen_catalog.default_of(inhparent, parent.attnum))));
END;

CREATE OR REPLACE FUNCTION idgen_catalog.mask_in(expression text) RETURNS jsonb
  LANGUAGE sql IMMUTABLE
  RETURN CASE WHEN expression LIKE '%idgen_mask%' THEN coalesce(
    '{"function": "idgen_mask"}' || idgen_catalog.call_in(expression, 'idgen_mask', '{id,key}'),
    '{"function": "idgen_mask_bigint", "tweak": ""}' || idgen_catalog.call_in(expression, 'idgen_mask_bigint', '{id,key,digits,tweak}'),
    '{"function": "idgen_mask_code", "length": "13", "prefix": ""}'
      || idgen_catalog.call_in(expression, 'idgen_mask_code', '{id,key,length,prefix}')) - 'id' END;

-- Whether it is the only mask, and has constant arguments. call_in gives a null for NULL too.
CREATE OR REPLACE FUNCTION idgen_catalog.is_known(mask jsonb, expression text) RETURNS boolean
  LANGUAGE sql IMMUTABLE
  RETURN idgen_catalog.bare_of(expression) NOT LIKE '%idgen_mask%idgen_mask%' AND mask - ARRAY[
           CASE WHEN idgen_catalog.bare_of(expression) ~ '(digits _|,) NULL::integer[,)]' THEN 'digits' ELSE '' END] <@ jsonb_strip_nulls(mask);

-- Names the generator, and says whether the column holds its values as they are, or under a known mask.
CREATE OR REPLACE FUNCTION idgen_catalog.traced(use idgen_catalog.use, function text, expression text) RETURNS idgen_catalog.use
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  type constant regtype := idgen_catalog.type_of(use.tbl, use.col);
  is_plain constant boolean := use.is_traceable;
BEGIN
  use.is_traceable := false;
  use.is_owned := function = 'nextval';
  use.kind := CASE function WHEN 'nextval' THEN 'counter' WHEN 'idgen_incr' THEN 'counter' WHEN 'idgen_next' THEN 'high-low'
                            ELSE substr(function, 7) END;
  use.call := CASE use.kind
    -- Of high-low columns, only a text key has one.
    WHEN 'high-low' THEN CASE WHEN type <> 'bpchar'::regtype AND idgen_catalog.spelled_call(expression) IS NOT NULL THEN '{}' END::jsonb
    ELSE idgen_catalog.generator_call(expression, function) END;
  use.mask := idgen_catalog.mask_in(expression);
  use.generator := CASE use.kind WHEN 'high-low' THEN function WHEN 'gapless' THEN use.call ->> 'series'
    WHEN 'snowflake' THEN idgen_catalog.name_of(idgen_catalog.read_layout(use.call ->> 'layout')) ELSE use.seq::text END;
  IF use.kind IN ('serial', 'gapless') THEN
    PERFORM idgen_catalog.read_format(use.call ->> 'format');
  END IF;
  use.is_traceable := is_plain AND use.generator IS NOT NULL
    AND (idgen_catalog.is_text(type) OR idgen_catalog.is_integer(type) AND use.kind <> 'high-low')
    AND (use.mask IS NULL OR use.kind NOT IN ('serial', 'gapless') AND idgen_catalog.is_known(use.mask, expression));
  BEGIN
    PERFORM idgen_catalog.clock_in(use.call ->> 'zone', now()) WHERE use.call ->> 'zone' IS NOT NULL;
  EXCEPTION WHEN invalid_parameter_value THEN
    use.call := use.call - 'zone';
  END;
  RETURN use;
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
  RETURN use;
END $$;

-- Of those tables, or of all. `waits` is whether to wait for numbered ones that are locked, or to leave them out.
CREATE OR REPLACE FUNCTION idgen_catalog.uses(waits boolean, tables oid[] DEFAULT NULL) RETURNS SETOF idgen_catalog.use
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  RETURN QUERY
  SELECT use.* FROM (
    SELECT tbl, num, col, generator, expression, seq, is_plain FROM idgen_catalog.filled_columns()
     WHERE generator <> 'nextval' OR (tbl::oid, num) IN (SELECT o.tbl, o.num FROM idgen_catalog.owned_counters() o)
    UNION ALL
    SELECT tbl, num, col, 'idgen_next', expression, NULL,
           is_id AND expression NOT LIKE '%idgen_mask(%' IS NOT FALSE
             OR idgen_catalog.only_calls(idgen_catalog.bare_of(expression), 'idgen_next|idgen_mask|idgen_url|idgen_try')
      FROM idgen_catalog.id_columns()
     -- A foreign table with no default only looks at another database's ids.
     WHERE expression LIKE '%idgen_next(%' OR is_id AND expression LIKE '%idgen_mask(%' IS NOT TRUE
       AND (SELECT relkind <> 'f' FROM pg_class WHERE oid = tbl)
       AND (tbl::oid, num) NOT IN (SELECT * FROM idgen_catalog.masked_copies())) found,
    idgen_catalog.traced(ROW(tbl, col, NULL, NULL, seq, NULL, NULL, NULL, is_plain, NULL), generator, expression) use
   WHERE (tables IS NULL OR found.tbl = ANY (tables)) AND (SELECT relpersistence = 'p' OR NOT pg_is_in_recovery() FROM pg_class WHERE oid = found.tbl);

  RETURN QUERY
  SELECT setup.tbl, col, 'gapless', s.series, NULL::regclass, jsonb_build_object('format', format), NULL::jsonb, setup, true, false
    FROM (SELECT * FROM idgen_catalog.numbering_state
           WHERE (tables IS NULL OR tbl = ANY (tables)) AND (waits OR tbl NOT IN (SELECT idgen_catalog.locked_tables())) OFFSET 0) s,
         idgen_catalog.setup_of(s.tbl, s.series) setup
   WHERE NOT is_inherited AND format IS NOT NULL AND (idgen_catalog.table_named(s.tbl)).relpersistence <> 't'
     AND NOT EXISTS (SELECT FROM pg_inherits JOIN idgen_catalog.numbering_part p ON p.tbl = inhparent
                      WHERE inhrelid = s.tbl AND p.series = s.series AND is_record);
END $$;

-- Of one table: its own, those of its partitions, and what it inherits.
CREATE OR REPLACE FUNCTION idgen_catalog.uses_in(named regclass) RETURNS SETOF idgen_catalog.use
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  RETURN QUERY
  WITH RECURSIVE above (oid, distance) AS (
    SELECT named::oid, 0 UNION SELECT inhparent, distance + 1 FROM above JOIN pg_inherits ON inhrelid = above.oid
  ), found AS MATERIALIZED (
    SELECT * FROM idgen_catalog.uses(true, ARRAY(SELECT oid FROM above UNION SELECT f.tbl::oid FROM idgen_catalog.family_of(named) f))
  )
  (SELECT DISTINCT ON (col) named, col, kind, generator, seq, call, mask,
          CASE WHEN (setup).tbl IS NOT NULL THEN idgen_catalog.setup_of(named, generator) END, is_traceable, is_owned
     FROM found JOIN above ON above.oid = tbl ORDER BY col, distance)
  UNION ALL
  SELECT * FROM found WHERE tbl <> named AND tbl IN (SELECT f.tbl FROM idgen_catalog.family_of(named) f);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.title_of(kind text, generator text) RETURNS text
  LANGUAGE sql STABLE RETURN format('%s generator "%s"', kind, generator);

CREATE OR REPLACE FUNCTION idgen_catalog.column_of(use idgen_catalog.use) RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp RETURN format('%s.%I', use.tbl, use.col);

CREATE OR REPLACE FUNCTION idgen_catalog.rank_of(kind text) RETURNS integer
  LANGUAGE sql IMMUTABLE RETURN array_position('{high-low,snowflake,counter,serial,gapless}', kind);
$idgen_part$],
['code', '1.2', $idgen_part$
-- What the generators have yet to give, for those who may check or plan a catch-up.

CREATE OR REPLACE FUNCTION idgen_catalog.require_watcher(caller idgen_catalog.caller) RETURNS boolean
  LANGUAGE sql STABLE RETURN idgen_catalog.require_right(caller, 'monitor', 'idgen_catch_up_plan(regclass)');

-- As session * 36^6 + counter. An id is far if passing it would take over half of the sessions that are left.
CREATE OR REPLACE FUNCTION idgen_catalog.unused_ids(caller idgen_catalog.caller) RETURNS idgen_catalog.unused
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_watcher(caller);
  size constant bigint := idgen_catalog.field_size();
  node constant integer := idgen_catalog.latest_node();
  beyond constant bigint := idgen_catalog.end_session(node);
  unused idgen_catalog.unused;
BEGIN
  SELECT array_agg(session * size + next_counter ORDER BY session) FILTER (WHERE session < beyond),
         array_agg(CASE state WHEN 'frontier' THEN beyond ELSE session + 1 END * size - 1 ORDER BY session) FILTER (WHERE session < beyond),
         (max(session) + (beyond - max(session)) / 2) * size, 1, max(session)
    INTO unused
    FROM (SELECT CASE state WHEN 'frontier' THEN greatest(session, idgen_catalog.first_session(node)) ELSE session END, next_counter, state
            FROM idgen_catalog.session_rows() WHERE state <> 'leased') listed (session, next_counter, state);
  RETURN unused;
END $$;

-- With this node's bits. An id is far if its time is over a day ahead.
CREATE OR REPLACE FUNCTION idgen_catalog.unused_snowflakes(caller idgen_catalog.caller, layout text) RETURNS idgen_catalog.unused
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_watcher(caller);
  l constant idgen_catalog.layout := idgen_catalog.read_layout(layout);
  node constant bigint := idgen_catalog.reading_node() & idgen_catalog.ones(l.node_bits);
  place constant bigint := least(idgen_catalog.last_place(l), idgen_catalog.highest_place(l));
  far_tick constant bigint := greatest(idgen_catalog.unix_ms(clock_timestamp())::bigint + 86400000 - l.epoch, -l.tick) / l.tick + 1;
BEGIN
  RETURN ROW(CASE WHEN place < idgen_catalog.highest_place(l) THEN ARRAY[idgen_catalog.id_at(l, place + 1, node)] END, ARRAY[idgen_catalog.last_id(l)],
             CASE WHEN far_tick <= idgen_catalog.ones(l.time_bits) THEN far_tick << (l.node_bits + l.counter_bits) END,
             1::bigint, idgen_catalog.id_at(l, place, node));
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.read_unused(seq regclass) RETURNS idgen_catalog.unused
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options constant pg_sequence := (SELECT s FROM pg_sequence s WHERE seqrelid = seq);
  last numeric;
  is_called boolean;
  upcoming numeric;
BEGIN
  EXECUTE format('SELECT last_value, is_called FROM %s', options.seqrelid::regclass) INTO last, is_called;
  upcoming := last + options.seqincrement * is_called::integer;
  RETURN ROW(CASE WHEN upcoming <= options.seqmax THEN ARRAY[upcoming::bigint] END, ARRAY[options.seqmax], NULL::bigint,
             options.seqincrement, greatest(last - (NOT is_called)::integer, -9223372036854775808)::bigint);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.read_unused_as_owner(caller idgen_catalog.caller, seq regclass) RETURNS idgen_catalog.unused
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN CASE WHEN idgen_catalog.require_watcher(caller) THEN idgen_catalog.read_unused(seq) END;

CREATE OR REPLACE FUNCTION idgen_catalog.unused_by(use idgen_catalog.use) RETURNS idgen_catalog.unused
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN use.kind = 'high-low' THEN idgen_catalog.unused_ids(idgen_catalog.me())
              WHEN use.kind = 'snowflake' THEN idgen_catalog.unused_snowflakes(idgen_catalog.me(), use.generator)
              WHEN idgen_catalog.may_select(current_user, use.seq) THEN idgen_catalog.read_unused(use.seq)
              ELSE idgen_catalog.read_unused_as_owner(idgen_catalog.me(), use.seq) END;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.is_unused(unused idgen_catalog.unused, value bigint) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN coalesce(value <= (unused.highs)[width_bucket(value, unused.lows)], false);

-- `kept` is the series' length of period, if it has one.
CREATE OR REPLACE FUNCTION idgen_catalog.gapless_state(caller idgen_catalog.caller, name text, wanted bigint, OUT last bigint, OUT kept text)
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.require_watcher(caller);
  last := coalesce((SELECT c.last FROM idgen_catalog.gapless_count c WHERE series = name COLLATE "C" AND period = wanted), 0);
  kept := (SELECT period_length FROM idgen_catalog.gapless_series WHERE series = name COLLATE "C");
END $$;

-- The leases and parked sessions of this node, which a subscription copies without the frontier's moves past them.
CREATE OR REPLACE FUNCTION idgen_catalog.sessions_out(caller idgen_catalog.caller) RETURNS TABLE (session bigint, is_leased boolean)
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_watcher(caller);
  node constant integer := idgen_catalog.latest_node();
BEGIN
  RETURN QUERY SELECT * FROM (SELECT l.session, true FROM idgen_catalog.lease l UNION ALL SELECT p.session, false FROM idgen_catalog.parked p) out
                WHERE out.session >= idgen_catalog.first_session(node) AND out.session < idgen_catalog.end_session(node);
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- Reading users' columns, with the caller's own rights. In the queries, the row is named new.

CREATE OR REPLACE FUNCTION idgen_catalog.bigint_in(number text) RETURNS bigint
  LANGUAGE sql IMMUTABLE
  RETURN CASE WHEN number COLLATE "C" ~ '^[[:space:]]*-?[0-9]{1,19}([.]0*)?[[:space:]]*$' THEN
           CASE WHEN number::numeric BETWEEN -9223372036854775808 AND 9223372036854775807 THEN number::numeric::bigint END END;

CREATE OR REPLACE FUNCTION idgen_catalog.ordinal_in(id text) RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  digits constant bytea := replace(id COLLATE "C", '#', '0');
BEGIN
  RETURN idgen_catalog.ordinal_of(digits);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.id_bound(ordinal bigint, suffix text, fill text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN replace(idgen_catalog.print_ordinal(ordinal / idgen_catalog.field_size(), ordinal % idgen_catalog.field_size()), '#', fill) || suffix;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.is_id(tbl regclass, col name) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (SELECT FROM pg_attribute, idgen_catalog.type_chain(atttypid) chain
                  WHERE (attrelid, attname) = (tbl, col) AND chain = idgen_catalog.id_type());
END $$;

-- SQL for what the generator gave: a printed id or a bigint. NULL for a value that it could not have made.
CREATE OR REPLACE FUNCTION idgen_catalog.drawn_sql(use idgen_catalog.use) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  unmask constant text := replace(use.mask ->> 'function', 'mask', 'unmask');
  key constant text := use.mask ->> 'key';
  value constant text := format(CASE
    WHEN use.kind = 'high-low' AND idgen_catalog.is_id(use.tbl, use.col) OR unmask = 'idgen_unmask_code' THEN 'new.%I::text'
    WHEN use.kind = 'high-low' THEN 'idgen_catalog.try_id(new.%I::text)'
    WHEN idgen_catalog.type_of(use.tbl, use.col) IN ('smallint', 'integer', 'bigint') THEN 'new.%I::bigint'
    ELSE 'idgen_catalog.bigint_in(new.%I::text)' END, use.col);
BEGIN
  -- A role that may not unmask must not learn from a move what one of its values unmasks to.
  PERFORM idgen_catalog.require_grant((idgen_catalog.table_named(use.tbl)).relowner, 'application',
                                      unmask || CASE unmask WHEN 'idgen_unmask' THEN '(idgen_catalog.c_text, text)'
                                        WHEN 'idgen_unmask_code' THEN '(text, text, integer, text)' ELSE '(bigint, text, integer, text)' END)
    WHERE unmask IS NOT NULL;
  RETURN CASE unmask
    WHEN 'idgen_unmask' THEN format('idgen_catalog.mask_id(idgen_catalog.me(), false, %s, %L)', value, key)
    WHEN 'idgen_unmask_code' THEN format('idgen_catalog.unmask_code(idgen_catalog.me(), %s, %L, %L, %L)',
                                         value, key, use.mask ->> 'length', use.mask ->> 'prefix')
    WHEN 'idgen_unmask_bigint' THEN format(
      'CASE WHEN %s >= 0 AND %1$s < coalesce(10::numeric ^ %3$L::integer, 1e19) '
      'THEN idgen_catalog.mask_bigint(idgen_catalog.me(), false, %1$s, %2$L, %3$L, %4$L) END', value, key, use.mask ->> 'digits', use.mask ->> 'tweak')
    ELSE value END;
END $$;

-- Whether an index has the column's values in the generator's order.
CREATE OR REPLACE FUNCTION idgen_catalog.has_ordered_index(use idgen_catalog.use) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN use.mask IS NULL AND EXISTS (
    SELECT FROM pg_attribute JOIN pg_index ON (indrelid, indkey[0]) = (attrelid, attnum)
      JOIN pg_opclass o ON o.oid = indclass[0] JOIN pg_am m ON m.oid = opcmethod
     WHERE (attrelid, attname) = (use.tbl, use.col) AND amname = 'btree' AND opcdefault AND indisvalid AND indpred IS NULL
       AND indoption[0] IN (0, 3)
       AND CASE use.kind WHEN 'high-low' THEN (idgen_catalog.is_id(use.tbl, use.col) OR use.call IS NOT NULL)
                                         AND (attcollation, indcollation[0]) = ('"C"'::regcollation, attcollation)
                         ELSE idgen_catalog.is_integer(idgen_catalog.type_of(use.tbl, use.col)) END);
END $$;

-- The highest unused value up to `top` that passes the condition on `value`.
CREATE OR REPLACE FUNCTION idgen_catalog.highest_in(
    use idgen_catalog.use, unused idgen_catalog.unused, top bigint, condition text, OUT value bigint, OUT printed text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off SET jit = off AS $$
DECLARE
  is_id constant boolean := use.kind = 'high-low';
  is_ordered constant boolean := idgen_catalog.has_ordered_index(use);
  is_text_key constant boolean := is_id AND use.call IS NOT NULL;
  values_sql constant text := format('SELECT %s AS value, drawn::text FROM (SELECT %s AS drawn FROM %s new %%s OFFSET 0) rows',
    CASE WHEN is_id THEN 'idgen_catalog.ordinal_in(drawn)' ELSE 'drawn' END, replace(idgen_catalog.drawn_sql(use), '%', '%%'),
    replace(use.tbl::text, '%', '%%'));
  range_sql constant text := format('WHERE new.%I BETWEEN ' || CASE WHEN NOT is_id THEN '$1 AND $2'
    ELSE $q$idgen_catalog.id_bound($1, '', %2$L) AND idgen_catalog.id_bound($2, 'zzz', %2$L)$q$ END
    || CASE WHEN is_text_key THEN $q$ AND new.%1$I ~ '^[0-9a-z]{15}$'$q$ ELSE '' END, use.col, CASE WHEN is_text_key THEN '0' ELSE '#' END);
  reached bigint := top;
  first_met text;
BEGIN
  -- An index is read downwards, from the end of one range after another.
  WHILE is_ordered AND reached >= (unused.lows)[1] LOOP
    EXECUTE format('SELECT * FROM (%s) found WHERE value IS NOT NULL AND %s LIMIT 1',
                   format(values_sql, format('%s ORDER BY new.%I DESC', range_sql, use.col)), condition)
      INTO value, printed USING (unused.lows)[1], reached;
    first_met := coalesce(first_met, printed);
    EXIT WHEN value IS NULL OR idgen_catalog.is_unused(unused, value);
    reached := (unused.highs)[width_bucket(value, unused.lows)];
  END LOOP;
  -- Of a text key that leaves other spellings: all that begin with #, and any that were passed over at the top.
  IF (NOT is_ordered OR is_text_key) AND unused.lows IS NOT NULL THEN
    EXECUTE format('SELECT * FROM ((%s OFFSET 0) UNION ALL SELECT $4, $5) found '
                   'WHERE value <= least($1, $3[width_bucket(value, $2)]) AND value >= $2[1] AND %s ORDER BY value DESC LIMIT 1',
                   format(values_sql, CASE WHEN is_ordered THEN format(
                     $q$WHERE new.%I < '0' OR new.%1$I BETWEEN %L AND %L$q$, use.col,
                     coalesce(replace(first_met, '#', '0'), idgen_catalog.id_bound((unused.lows)[1], '', '0')),
                     idgen_catalog.id_bound(top, 'zzz', '0')) END), condition)
      INTO value, printed USING top, unused.lows, unused.highs, value, printed;
  END IF;
END $$;

-- At that distance from now. If the zone is no constant, it is taken to be that many hours east.
CREATE OR REPLACE FUNCTION idgen_catalog.period_in(call jsonb, distance interval, hours integer) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f constant idgen_catalog.format := idgen_catalog.read_format(call ->> 'format');
BEGIN
  RETURN idgen_catalog.period_of(f, idgen_catalog.date_for(f, coalesce(call ->> 'zone', 'UTC'), ROW(idgen_catalog.unix_ms(
    clock_timestamp() + distance + make_interval(hours => hours * (call ->> 'zone' IS NULL)::integer)), false)));
END $$;

-- A condition that lets an index leave out the serials of periods that ended before yesterday, if they sort by date.
CREATE OR REPLACE FUNCTION idgen_catalog.recent_sql(use idgen_catalog.use, f idgen_catalog.format) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF use.kind = 'serial' AND f.period <> 'none' AND idgen_catalog.is_text(idgen_catalog.type_of(use.tbl, use.col))
     AND array_to_string(f.fields, ' ') ~ '^(yy)?yy( mm( dd( hh24)?)?)? count' AND strpos(f.pieces[1], '%%') = 0
     AND EXISTS (SELECT FROM pg_index WHERE (indrelid, indkey[0]) = (use.tbl, idgen_catalog.column_named(use.tbl, use.col))) THEN
    RETURN format('new.%I >= %L', use.col, format(split_part(f.pieces[1], '%17$s', 1), VARIADIC idgen_catalog.date_fields(
      f, idgen_catalog.start_of(f, idgen_catalog.period_in(use.call - 'zone', '-24 hours', -12)))));
  END IF;
  RETURN 'true';
END $$;

-- The highest number of each series and period. Text that is no number of the format has a row with no period.
CREATE OR REPLACE FUNCTION idgen_catalog.highest_numbers(use idgen_catalog.use)
  RETURNS TABLE (series text, period bigint, count bigint, printed text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off SET jit = off AS $$
DECLARE
  f constant idgen_catalog.format := idgen_catalog.read_row_format(use.call ->> 'format');
  is_integer constant boolean := idgen_catalog.is_integer(idgen_catalog.type_of(use.tbl, use.col));
  reading constant text := format('idgen_catalog.read_loosely($1, number, ''{}'', %s, %L, false)', idgen_catalog.reading_node(), is_integer);
  setup idgen_catalog.setup := use.setup;
  rows text;
BEGIN
  setup.in_order := false;
  rows := CASE WHEN setup.tbl IS NOT NULL THEN idgen_catalog.family_rows_sql(setup) ELSE format(
    '(SELECT *, %s AS serial FROM (SELECT %L::text AS series, %s COLLATE "C" AS number FROM %s new WHERE %s) rows)',
    reading, use.generator, idgen_catalog.number_sql(use.tbl, use.col, 'new'), use.tbl, idgen_catalog.recent_sql(use, f)) END;
  -- Reading a date takes long. So of the numbers that differ only in their counts, just the highest is read.
  IF NOT f.fields && '{luhn}' AND f.pattern NOT LIKE '%(col:%' AND (NOT is_integer OR f.fields = '{count}') THEN
    rows := format($q$(
      SELECT series, number, %s AS serial FROM (
        SELECT series, (max(ARRAY[lpad(ltrim(hit[$2], '0'), 20), number]))[2] AS number
          FROM %s numbers, regexp_match(idgen_catalog.loosened(number) COLLATE "C", ($1).pattern) hit
         GROUP BY series, hit[:$2 - 1] || hit[$2 + 1:], greatest(length(ltrim(hit[$2], '0')), 9)) tops)$q$, reading, rows);
  END IF;
  RETURN QUERY EXECUTE format(
    'SELECT series COLLATE "default", serial[1], max(serial[2]), (max(ARRAY[lpad(serial[2]::text, 20), number]))[2] COLLATE "default" '
    'FROM (SELECT * FROM %s numbers WHERE NOT idgen_catalog.is_blank(number) AND octet_length(series) <= 1024 OFFSET 0) read '
    'GROUP BY series, 2', rows) USING f, array_position(f.fields, 'count');
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- Where each generator stands to the highest values in its columns. A generator is read again after the
-- column, so that values that were drawn meanwhile raise no alarm.

CREATE OR REPLACE FUNCTION idgen_catalog.sight_values(use idgen_catalog.use, unused idgen_catalog.unused)
  RETURNS SETOF idgen_catalog.sighting
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  l constant idgen_catalog.layout := CASE use.kind WHEN 'snowflake' THEN idgen_catalog.read_layout(use.generator) END;
  last constant bigint := (unused.highs)[cardinality(unused.highs)];
  -- Other values are other nodes'.
  is_ours constant text := CASE use.kind WHEN 'counter' THEN format('(value::numeric - %L::bigint) %% %s = 0', (unused.lows)[1], unused.step)
    WHEN 'snowflake' THEN format('value & %s = %s', idgen_catalog.id_at(l, 0, idgen_catalog.ones(l.node_bits)),
                                 idgen_catalog.id_at(l, 0, idgen_catalog.reading_node())) ELSE 'true' END;
  seen record := idgen_catalog.highest_in(use, unused, last, is_ours);
  below record;
BEGIN
  IF seen.value >= unused.far_from THEN
    RETURN NEXT ROW(use, 'far', use.generator, seen.printed, NULL, seen.value, NULL, NULL)::idgen_catalog.sighting;
    seen := idgen_catalog.highest_in(use, unused, unused.far_from - 1, is_ours);
  ELSIF (unused.lows)[1] < 0 AND seen.value > 0 THEN
    -- A full key may have been restarted below zero. It stays there while that leaves it more.
    below := idgen_catalog.highest_in(use, unused, 0, is_ours);
    IF least(last, (SELECT (idgen_catalog.capacity_of(atttypid, atttypmod)).highest FROM pg_attribute
                     WHERE (attrelid, attname) = (use.tbl, use.col))) - seen.value + coalesce(below.value, (unused.lows)[1]) < 0 THEN
      seen := below;
    END IF;
  END IF;
  IF seen.value IS NOT NULL THEN
    unused := idgen_catalog.unused_by(use);
    RETURN QUERY SELECT use, CASE
        WHEN use.kind = 'snowflake' AND l.epoch + (seen.value >> (l.node_bits + l.counter_bits))::numeric * l.tick + l.tick
                                        <= idgen_catalog.unix_ms(clock_timestamp()) THEN 'late'
        WHEN seen.value::numeric + unused.step > last THEN 'exhausting' ELSE 'behind' END,
      use.generator, seen.printed, NULL::bigint, seen.value, unused.position, NULL::text WHERE idgen_catalog.is_unused(unused, seen.value);
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.sight_serials(use idgen_catalog.use, period bigint, count bigint, OUT verdict text, OUT old bigint)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  last constant bigint := (idgen_catalog.unused_by(use)).position;
  f constant idgen_catalog.format := idgen_catalog.read_format(use.call ->> 'format');
BEGIN
  old := CASE WHEN last / 1000000000 = period THEN last % 1000000000 ELSE 0 END;
  verdict := CASE
    -- A period that ended before yesterday is not drawn in again, and a two-digit year that is far ahead is an old one.
    WHEN count > 999999999 OR period < idgen_catalog.period_in(use.call - 'zone', '-24 hours', -12)
      OR NOT f.fields && '{yyyy,iyyy,fyyy,fyyy+1}' AND left(period::text, 4)::integer > date_part('year', now()) + 3 THEN NULL
    WHEN last > 0 AND idgen_catalog.length_of(last / 1000000000) <> idgen_catalog.length_of(period) THEN 'of another period'
    WHEN period * 1000000000 + count <= last THEN NULL
    WHEN period < idgen_catalog.period_in(use.call, '0', -12) THEN 'late'
    WHEN period > greatest(idgen_catalog.period_in(use.call, '24 hours', 14), last / 1000000000) THEN 'far'
    WHEN count = 999999999 THEN 'exhausting' ELSE 'behind' END;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.sight_numbers(use idgen_catalog.use) RETURNS SETOF idgen_catalog.sighting
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  top record;
  state record;
  matches boolean;
BEGIN
  FOR top IN SELECT * FROM idgen_catalog.highest_numbers(use) ORDER BY period DESC LOOP
    matches := matches IS TRUE OR top.period IS NOT NULL;
    CONTINUE WHEN top.period IS NULL;
    IF use.kind = 'serial' THEN
      state := idgen_catalog.sight_serials(use, top.period, top.count);
    ELSE
      SELECT CASE WHEN top.count <= last THEN NULL WHEN kept <> idgen_catalog.length_of(top.period) THEN 'of another period'
                  WHEN top.count = idgen_catalog.highest_count(top.period) THEN 'exhausting' ELSE 'behind' END AS verdict, last AS old
        INTO state FROM idgen_catalog.gapless_state(idgen_catalog.me(), top.series, top.period);
    END IF;
    IF state.verdict IS NOT NULL THEN
      RETURN NEXT ROW(use, state.verdict, top.series, top.printed, top.period, top.count, state.old, NULL)::idgen_catalog.sighting;
    END IF;
  END LOOP;
  RETURN QUERY SELECT use, 'unmatched', use.generator, NULL, NULL::bigint, NULL::bigint, NULL::bigint, NULL WHERE NOT matches;
END $$;

-- A role that could not draw from a generator must not move it by filling a table.
CREATE OR REPLACE FUNCTION idgen_catalog.is_usable(use idgen_catalog.use) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT CASE WHEN use.kind = 'gapless' THEN idgen_catalog.may_draw_gapless(relowner) WHEN use.seq IS NULL THEN true
                      ELSE has_sequence_privilege(relowner, use.seq, 'USAGE, UPDATE') AND EXISTS (
                        SELECT FROM pg_class c JOIN pg_sequence s ON seqrelid = c.oid
                         WHERE c.oid = use.seq AND idgen_catalog.are_fit(c.relpersistence, s, use.kind = 'serial')) END
            FROM pg_class WHERE oid = use.tbl);
END $$;

-- To plan a query is to run the immutable functions in the table's indexes, checks, statistics and partition
-- key, with the caller's rights. These tables have one whose owner is neither an admin nor has those rights.
CREATE OR REPLACE FUNCTION idgen_catalog.tables_with_foreign_code() RETURNS oid[]
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  RETURN ARRAY(
    SELECT coalesce((SELECT indrelid FROM pg_index WHERE (classid, indexrelid) = ('pg_class'::regclass, objid)),
                    (SELECT conrelid FROM pg_constraint c WHERE (classid, objid) = (c.tableoid, c.oid)),
                    (SELECT stxrelid FROM pg_statistic_ext s WHERE (classid, objid) = (s.tableoid, s.oid)), objid)
      FROM (SELECT tableoid, oid, proowner FROM pg_proc WHERE oid >= 16384
            UNION ALL SELECT o.tableoid, o.oid, proowner FROM pg_operator o JOIN pg_proc p ON p.oid = oprcode WHERE o.oid >= 16384) code (catalog, id, owner)
      JOIN pg_depend ON (refclassid, refobjid) = (catalog, id)
     WHERE classid IN ('pg_class'::regclass, 'pg_constraint'::regclass, 'pg_statistic_ext'::regclass)
       AND NOT (pg_has_role(owner, current_user, 'MEMBER') OR idgen_catalog.holds(owner, 'admin')));
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.refuse_foreign_code(tbl regclass, suspects oid[]) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF suspects && ARRAY(SELECT f.tbl::oid FROM idgen_catalog.family_of(coalesce(pg_partition_root(tbl), tbl)) f) THEN
    RAISE insufficient_privilege USING MESSAGE = 'reading the table would run a function of a role that is no admin';
  END IF;
END $$;

-- Each table's locks are given up once it has been read.
CREATE OR REPLACE FUNCTION idgen_catalog.sightings(uses idgen_catalog.use[]) RETURNS SETOF idgen_catalog.sighting
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  ids constant idgen_catalog.unused := idgen_catalog.unused_ids(idgen_catalog.me());
  suspects constant oid[] := idgen_catalog.tables_with_foreign_code();
  use idgen_catalog.use;
  seen idgen_catalog.sighting[];
BEGIN
  FOREACH use IN ARRAY uses LOOP
    BEGIN
      PERFORM idgen_catalog.refuse_foreign_code(use.tbl, suspects) WHERE suspects <> '{}' AND use.is_traceable;
      IF NOT (use.is_traceable AND idgen_catalog.is_usable(use)) THEN
        seen := ARRAY[ROW(use, CASE WHEN use.is_traceable THEN 'unusable' ELSE 'untraceable' END, use.generator, NULL, NULL, NULL, NULL, NULL)
                        ::idgen_catalog.sighting];
      ELSIF use.kind IN ('serial', 'gapless') THEN
        seen := ARRAY(SELECT idgen_catalog.sight_numbers(use));
      ELSE
        seen := ARRAY(SELECT idgen_catalog.sight_values(use, CASE use.kind WHEN 'high-low' THEN ids ELSE idgen_catalog.unused_by(use) END));
      END IF;
      RAISE SQLSTATE 'IDGEN';
    EXCEPTION
      WHEN SQLSTATE 'IDGEN' THEN NULL;
      -- Conflicts with recovery are meant for the whole statement.
      WHEN transaction_rollback THEN RAISE;
      WHEN OTHERS THEN seen := ARRAY[ROW(use, 'unreadable', use.generator, SQLERRM, NULL, NULL, NULL, SQLSTATE)::idgen_catalog.sighting];
    END;
    RETURN QUERY SELECT * FROM unnest(seen);
  END LOOP;
END $$;

-- Why a generator cannot be moved, or NULL.
CREATE OR REPLACE FUNCTION idgen_catalog.obstacle_in(verdict text) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN CASE verdict WHEN 'exhausting' THEN 'no ids would be left' WHEN 'of another period' THEN 'it keeps another length of period' END;
$idgen_part$],
['code', '1.2', $idgen_part$
-- idgen_catch_up and its plan. It plans in full, and then moves.

CREATE OR REPLACE FUNCTION idgen_catalog.advancing_call(session bigint) RETURNS text
  LANGUAGE sql STABLE
  RETURN CASE WHEN session < idgen_catalog.end_session(idgen_catalog.latest_node())
           THEN format('SELECT %s.idgen_advance(%s::bigint);', idgen_catalog.home(), session)
           ELSE 'nothing, since idgen_advance cannot pass the last session' END;

CREATE OR REPLACE FUNCTION idgen_catalog.warn_of_far(s idgen_catalog.sighting) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  kind constant text := (s.use).kind;
BEGIN
  RAISE WARNING 'not moving % as far as % in column %', idgen_catalog.title_of(kind, s.generator), s.printed, idgen_catalog.column_of(s.use) USING
    DETAIL = CASE kind
      WHEN 'high-low' THEN 'Passing it would use up over half of the sessions that are left. It was most likely typed in, masked, '
                           'or made by another system or a numbered node.'
      WHEN 'snowflake' THEN 'In this layout its time is over a day ahead of the clock. It was most likely made with another layout or epoch.'
      ELSE 'Its period begins over a day from now, and every number until then would bear that date. It was most likely typed in, '
           'or made with another format.' END,
    HINT = 'Correct the row or the default. If the id is right, move for good with: ' || CASE kind
      WHEN 'high-low' THEN idgen_catalog.advancing_call(s.value / idgen_catalog.field_size() + 1)
      WHEN 'snowflake' THEN format('SELECT %s.idgen_snowflake_advance(%s::bigint, %L);', idgen_catalog.home(), s.value, s.generator)
      ELSE format('SELECT setval(%L::regclass, %s::bigint);', s.generator, s.period * 1000000000 + s.value) END;
END $$;

-- Warns of what it leaves, and refuses what it cannot do. A plain serial column may be a provider's, and is no obstacle.
CREATE OR REPLACE FUNCTION idgen_catalog.values_to_pass(uses idgen_catalog.use[]) RETURNS SETOF idgen_catalog.sighting
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  s idgen_catalog.sighting;
  col text;
  title text;
  far_in text;
BEGIN
  FOR s IN SELECT * FROM idgen_catalog.sightings(uses) LOOP
    col := idgen_catalog.column_of(s.use);
    title := idgen_catalog.title_of((s.use).kind, (s.use).generator);
    IF s.verdict IN ('behind', 'late') AND idgen_catalog.may_move((s.use).seq) IS FALSE THEN
      SELECT 'unreadable', '42501', format('neither you nor role %s has SELECT and UPDATE on sequence %s', idgen_catalog.owner(), (s.use).seq)
        INTO s.verdict, s.code, s.printed;
    END IF;
    IF s.verdict IN ('behind', 'late') THEN
      RETURN NEXT s;
    ELSIF s.verdict = 'far' THEN
      PERFORM idgen_catalog.warn_of_far(s) WHERE far_in IS DISTINCT FROM col;
      far_in := col;
    ELSIF s.verdict = 'untraceable' THEN
      RAISE WARNING 'skipping column %', col USING DETAIL = 'Its default is not a plain call of a generator with constant arguments.',
        HINT = 'Move the generator with setval, idgen_advance, idgen_snowflake_advance, idgen_serial_set or idgen_gapless_set.';
    ELSIF s.verdict = 'unusable' THEN
      RAISE WARNING 'skipping column %', col USING DETAIL = format('The table''s owner cannot draw from %s.', title);
    ELSIF s.verdict = 'unmatched' THEN
      RAISE WARNING 'no value in column % matches format "%"', col, (s.use).call ->> 'format' USING DETAIL = 'The count does not go on from them.',
        HINT = 'Correct the format, or set the count with idgen_set_number, idgen_gapless_set or idgen_serial_set.';
    ELSIF s.code = '42501' AND (s.use).is_owned THEN
      RAISE WARNING 'skipping column %: %', col, s.printed;
    ELSIF s.verdict = 'unreadable' THEN
      RAISE USING ERRCODE = s.code, MESSAGE = format('could not read column %s: %s', col, s.printed),
        DETAIL = 'A table is read with your own privileges, and must show you all its rows. Nothing has been moved.';
    ELSE
      RAISE USING ERRCODE = CASE s.verdict WHEN 'exhausting' THEN '2200H' ELSE '55000' END,
        MESSAGE = format('cannot move %s past %s in column %s: %s', title, s.printed, col, idgen_catalog.obstacle_in(s.verdict)),
        HINT = 'Correct the row or the default. Nothing has been moved.';
    END IF;
  END LOOP;
END $$;

-- The step that passes the leases and parked sessions, if there are any.
CREATE OR REPLACE FUNCTION idgen_catalog.plan_dropping(OUT old bigint, OUT new bigint, OUT cause text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  ids constant idgen_catalog.unused := idgen_catalog.unused_ids(idgen_catalog.me());
  far_from constant bigint := ids.far_from / idgen_catalog.field_size();
  far bigint;
BEGIN
  old := ids.position;
  SELECT max(greatest(session + 1, old)) FILTER (WHERE session < far_from), max(session) FILTER (WHERE session >= far_from),
         format('dropped %s leased and %s parked sessions', count(*) FILTER (WHERE is_leased AND session < far_from),
                count(*) FILTER (WHERE NOT is_leased AND session < far_from))
    INTO new, far, cause FROM idgen_catalog.sessions_out(idgen_catalog.me());
  IF far IS NOT NULL THEN
    RAISE WARNING 'not moving % as far as session %, which another database leased', idgen_catalog.title_of('high-low', 'idgen_next'), far
      USING HINT = 'If this database replaces that one, move for good with: ' || idgen_catalog.advancing_call(far + 1);
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.drop_sessions(caller idgen_catalog.caller, below bigint) RETURNS void
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.advance_frontier(caller, least(below, idgen_catalog.end_session(idgen_catalog.latest_node()) - 1));
  DELETE FROM idgen_catalog.lease WHERE session < below;
  DELETE FROM idgen_catalog.parked WHERE session < below;
  -- Those of a publisher's that stay have its tickets.
  PERFORM setval('idgen_catalog.tickets', max(ticket)) FROM idgen_catalog.parked
   HAVING max(ticket) > coalesce(pg_sequence_last_value('idgen_catalog.tickets'), 0);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.raise_series(caller idgen_catalog.caller, series text, period bigint, count bigint) RETURNS bigint
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN CASE WHEN idgen_catalog.require_right(caller, 'admin', 'idgen_catch_up(regclass)') THEN idgen_catalog.raise_to(series, period, count) END;

CREATE OR REPLACE FUNCTION idgen_catalog.move_past(s idgen_catalog.sighting) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  CASE (s.use).kind
    WHEN 'high-low' THEN PERFORM idgen_catalog.advance_frontier(idgen_catalog.me(), s.value / idgen_catalog.field_size() + 1);
    WHEN 'snowflake' THEN PERFORM idgen_catalog.advance_layout(idgen_catalog.me(), s.value, s.generator);
    WHEN 'gapless' THEN PERFORM idgen_catalog.raise_series(idgen_catalog.me(), s.generator, s.period, s.value);
    ELSE PERFORM idgen_catalog.move_sequence((s.use).seq, coalesce(s.period, 0) * 1000000000 + s.value);
  END CASE;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.uses_to_read(tbl regclass) RETURNS idgen_catalog.use[]
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  uses idgen_catalog.use[];
BEGIN
  IF tbl IS NULL THEN
    RETURN ARRAY(SELECT use FROM idgen_catalog.uses(true) use ORDER BY use.tbl, col);
  ELSIF (idgen_catalog.table_named(tbl)).relpersistence = 't' THEN
    RAISE feature_not_supported USING MESSAGE = format('cannot catch up with temporary table "%s"', (idgen_catalog.table_named(tbl)).relname);
  END IF;
  uses := ARRAY(SELECT use FROM idgen_catalog.uses_in(uses_to_read.tbl) use ORDER BY use.tbl, col);
  IF cardinality(uses) = 0 AND NOT EXISTS (
       SELECT FROM pg_attribute WHERE attrelid = tbl AND (idgen_catalog.is_id(tbl, attname) OR idgen_catalog.default_of(tbl, attnum) ~ 'idgen_(uuid[47]|typeid|ulid|nanoid)[(]')) THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('table "%s" has no idgen column and no default that calls a generator', (idgen_catalog.table_named(tbl)).relname),
      HINT = 'Set the column''s default first, or make it own its sequence.';
  END IF;
  RETURN uses;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.catch_up(tbl regclass, moves boolean)
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  function constant text := CASE WHEN moves THEN 'idgen_catch_up' ELSE 'idgen_catch_up_plan' END;
  uses idgen_catalog.use[];
  steps idgen_catalog.sighting[];
  s idgen_catalog.sighting;
  retired_below bigint;
  cached regclass;
BEGIN
  PERFORM idgen_catalog.pin(), idgen_catalog.require_right(idgen_catalog.me(), 'admin', function || '(regclass)'),
          idgen_catalog.require_own_node(function || '()');
  PERFORM idgen_catalog.ready_for('idgen_catch_up()'), idgen_catalog.commit_to_disk() WHERE moves;
  uses := idgen_catalog.uses_to_read(tbl);
  FOR cached IN SELECT DISTINCT seq FROM unnest(uses) JOIN pg_sequence ON seqrelid = seq WHERE seqcache > 1 AND NOT is_owned LOOP
    RAISE WARNING 'connections may have cached values of sequence % that are in its columns', cached
      USING HINT = format('To make them forget those, run: ALTER SEQUENCE %s CACHE 1;', cached);
  END LOOP;
  -- Of equal values, the first column's is named.
  steps := ARRAY(
    SELECT DISTINCT ON (idgen_catalog.rank_of((use).kind), seen.generator COLLATE "C", CASE (use).kind WHEN 'gapless' THEN -period END) seen
      FROM idgen_catalog.values_to_pass(uses) seen
     ORDER BY idgen_catalog.rank_of((use).kind), seen.generator COLLATE "C", CASE (use).kind WHEN 'gapless' THEN -period END,
              period DESC, value DESC, (use).tbl);

  IF tbl IS NULL OR EXISTS (SELECT FROM unnest(uses) use WHERE use.kind = 'high-low') THEN
    SELECT 'high-low', 'idgen_next', * INTO kind, generator, old_position, new_position, cause FROM idgen_catalog.plan_dropping();
    retired_below := new_position;
    IF retired_below IS NOT NULL THEN
      PERFORM idgen_catalog.drop_sessions(idgen_catalog.me(), retired_below) WHERE moves;
      RETURN NEXT;
    END IF;
  END IF;
  FOREACH s IN ARRAY steps LOOP
    SELECT (s.use).kind, s.generator, s.old, s.value, format('%s holds %s', idgen_catalog.column_of(s.use), s.printed)
      INTO kind, generator, old_position, new_position, cause;
    IF kind = 'high-low' THEN
      CONTINUE WHEN s.value / idgen_catalog.field_size() < retired_below;
      old_position := greatest(s.old, retired_below);
      new_position := greatest(old_position, s.value / idgen_catalog.field_size() + 1);
    END IF;
    PERFORM idgen_catalog.move_past(s) WHERE moves;
    RETURN NEXT;
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_catch_up(tbl regclass DEFAULT NULL)
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT * FROM idgen_catalog.catch_up(tbl, true);
END;

CREATE OR REPLACE FUNCTION @extschema@.idgen_catch_up_plan(tbl regclass DEFAULT NULL)
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT * FROM idgen_catalog.catch_up(tbl, false);
END;
$idgen_part$],
['code', '1.2', $idgen_part$
COMMENT ON FUNCTION @extschema@.idgen_catch_up(regclass) IS
  'moves generators past this node''s ids in one table or in all, and returns what it moved';
COMMENT ON FUNCTION @extschema@.idgen_catch_up_plan(regclass) IS
  'the rows and warnings that idgen_catch_up would give; moves nothing';
$idgen_part$],
['code', '1.2', $idgen_part$
-- idgen_status. A sequence shows no sign of who draws from it, so only those that defaults name are listed.

-- The layouts that have a clock and a name, with the highest id that each has passed, by a draw or by the time.
CREATE OR REPLACE FUNCTION idgen_catalog.layout_gauges(caller idgen_catalog.caller, named text[])
  RETURNS TABLE (name text, l idgen_catalog.layout, "position" bigint)
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.require_watcher(caller);
  FOR l.epoch, l.tick, l.time_bits, l.node_bits, l.counter_bits, l.node_lowest IN
    SELECT (m.l).* FROM idgen_catalog.moved_layouts() m
    UNION SELECT read.* FROM unnest(named) spec, idgen_catalog.read_layout(spec) read
    UNION SELECT read.* FROM unnest(idgen_catalog.layout_names()) spec, idgen_catalog.read_layout(spec) read, idgen_catalog.tenant_of(read) tenant
           WHERE idgen_catalog.has_any_slot(tenant)
  LOOP
    name := idgen_catalog.name_of(l);
    "position" := idgen_catalog.id_at(l, least(idgen_catalog.highest_place(l), greatest(idgen_catalog.last_place(l),
      div(idgen_catalog.unix_ms(clock_timestamp()) - l.epoch, l.tick) * (1::bigint << l.counter_bits) - 1))::bigint,
      idgen_catalog.reading_node() & idgen_catalog.ones(l.node_bits));
    RETURN NEXT;
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.latest_counts() RETURNS TABLE (series text, period bigint, last bigint)
  LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT DISTINCT ON (series) series, coalesce(period, 0), last FROM @extschema@.idgen_gapless_series ORDER BY series, period DESC;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.generators()
  RETURNS TABLE (kind text, generator text, "position" bigint, maximum bigint,
                 used_fraction double precision, block_size bigint, refills bigint, waits bigint)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
#variable_conflict use_column
DECLARE
  is_allowed constant boolean := idgen_catalog.require_monitor('view idgen_status');
  node constant integer := idgen_catalog.latest_node();
BEGIN
  RETURN QUERY
  WITH named AS MATERIALIZED (
    SELECT kind, use.generator, use.seq, min(origin) AS origin, min(maximum) AS maximum
      FROM idgen_catalog.uses(false) use LEFT JOIN idgen_catalog.rooms(false) room USING (tbl, col)
     WHERE NOT is_owned AND kind <> 'high-low' AND use.generator IS NOT NULL AND coalesce(cardinality((setup).per), 0) = 0
     GROUP BY 1, 2, 3
  ), gauge (kind, generator, origin, "position", maximum) AS (
    SELECT 'high-low', 'idgen_next', coalesce(node, 0) * 1679616::numeric, (idgen_catalog.unused_ids(idgen_catalog.me())).position::numeric,
           idgen_catalog.end_session(node)::numeric - 1
    UNION ALL
    SELECT 'snowflake', name, 0, "position", least(maximum, idgen_catalog.last_id(l))
      FROM idgen_catalog.layout_gauges(idgen_catalog.me(), ARRAY(SELECT generator FROM named WHERE kind = 'snowflake'))
      LEFT JOIN named ON (kind, generator) = ('snowflake', name)
    UNION ALL
    SELECT kind, generator, CASE kind WHEN 'serial' THEN 0 ELSE origin END, CASE kind WHEN 'serial' THEN last % 1000000000 ELSE last END,
           coalesce(maximum, 999999999)
      FROM named, idgen_catalog.seen_position(seq) last WHERE seq IS NOT NULL AND last IS NOT NULL
    UNION ALL
    SELECT 'gapless', coalesce(series, generator), 0, coalesce(last, 0), least(maximum, idgen_catalog.highest_count(coalesce(period, 0)))
      FROM idgen_catalog.latest_counts() FULL JOIN (SELECT * FROM named WHERE kind = 'gapless') series_named ON series = generator COLLATE "C"
  )
  SELECT kind, generator COLLATE "default", greatest("position", -9223372036854775808)::bigint, maximum::bigint,
         CASE WHEN maximum = origin THEN 1 ELSE least(greatest(("position" - origin)::float8 / (maximum - origin)::float8, 0), 1) END,
         NULL::bigint, 0::bigint, 0::bigint
    FROM gauge ORDER BY idgen_catalog.rank_of(kind), generator COLLATE "C";
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
CREATE OR REPLACE VIEW @extschema@.idgen_status AS SELECT * FROM idgen_catalog.generators();
COMMENT ON VIEW @extschema@.idgen_status IS
  'how far each generator has come that is in use or named in a default';
$idgen_part$],
['code', '1.2', $idgen_part$
-- What idgen_check finds in the catalogs, in both editions. The native one runs this as a superuser, so it
-- calls nothing in idgen's own schema, which its owner may swap.

-- `number` is above all that the database has seen, and `highest` the most that its layouts have room for.
CREATE OR REPLACE FUNCTION idgen_catalog.numbering_statement(number integer, highest integer) RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
  RETURN CASE WHEN number > highest
    THEN format('-- Call idgen_set_node with an unused number; the highest that all generators here can use is %s', highest)
    ELSE format('SELECT %s.idgen_set_node(%s); -- first make sure that no other database has this number', idgen_catalog.home(), number) END;

CREATE OR REPLACE FUNCTION idgen_catalog.check_node(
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
CREATE OR REPLACE FUNCTION idgen_catalog.check_masks()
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
CREATE OR REPLACE FUNCTION idgen_catalog.check_sequences()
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- The findings of idgen_check about this edition's own state and columns.

CREATE OR REPLACE FUNCTION idgen_catalog.waiting_statement(moment timestamptz) RETURNS text
  LANGUAGE sql STABLE
  RETURN format('SELECT pg_sleep_until(to_timestamp(%s::float8)); -- or, if the server''s clock is slow, correct it', floor(extract(epoch FROM moment)));

CREATE OR REPLACE FUNCTION idgen_catalog.check_state(caller idgen_catalog.caller, highest_node integer)
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_watcher(caller);
  node constant integer := idgen_catalog.latest_node();
  frontier constant bigint := idgen_catalog.frontier_now();
  origin constant numeric := coalesce(node, 0) * 1679616::numeric;
  used constant numeric := (frontier - origin) / (idgen_catalog.end_session(node) - origin);
  numbering constant text := idgen_catalog.numbering_statement(1 + greatest(
    (SELECT max(n.node) FROM idgen_catalog.node n), (SELECT max(r.node) FROM idgen_catalog.registry r), (frontier - 1) / 1679616)::integer, highest_node);
  clock constant timestamptz := idgen_catalog.time_at((SELECT max(pg_sequence_last_value(unnest)) >> 20 FROM unnest(idgen_catalog.all_clocks())));
BEGIN
  RETURN QUERY SELECT * FROM idgen_catalog.check_node(CASE WHEN idgen_catalog.is_copy() THEN node END, node IS NOT NULL, false, false, numbering);
  RETURN QUERY SELECT f.severity, f.object, f.problem, f.fix FROM (VALUES
    (used > 0.8, CASE WHEN used < 1 THEN 'warning' ELSE 'error' END, 'idgen_next',
     format('%s is %s%% used: at %s of %s', idgen_catalog.title_of('high-low', 'idgen_next'), floor(used * 100), frontier, idgen_catalog.end_session(node) - 1),
     CASE WHEN node IS NULL THEN '-- Give new rows ids of another generator.' ELSE numbering END),
    (used < 0 AND NOT idgen_catalog.is_copy(), 'error', 'idgen_next', format('the stored sessions have been set back below those of node %s', node),
     format('BEGIN; %s COMMIT;', idgen_catalog.recovery_of(node))),
    (clock > clock_timestamp() + '5 s', 'warning', 'idgen_catalog.clock',
     format('the snowflakes'' stored clock is %s s ahead of the real one', floor(extract(epoch FROM clock - clock_timestamp()))),
     CASE WHEN clock > now() + '1 year' THEN 'SELECT idgen_catalog.restart_clocks(); -- as idgen''s owner, unless snowflakes bear so late a time'
          ELSE idgen_catalog.waiting_statement(clock) END),
    (NOT pg_is_in_recovery() AND idgen_catalog.current_timeline() IS NULL, 'warning', quote_ident(current_database()),
     'the server hides its timeline, so high-low ids and leases cannot skip ahead by themselves',
     '-- After each failover or recovery, call idgen_skip_ahead before anything draws.'),
    (EXISTS (SELECT FROM idgen_catalog.key) AND NOT idgen_catalog.has_aes(), 'error', 'pgcrypto', 'there are keys, but pgcrypto has been dropped',
     idgen_catalog.aes_binding() || ' -- as idgen''s owner'),
    (idgen_catalog.lacks_execute() OR EXISTS (SELECT FROM (SELECT privileges FROM idgen_catalog.member OFFSET 0) m
                                              WHERE idgen_catalog.by_default(privileges) IS NOT NULL)
       OR EXISTS (SELECT FROM idgen_catalog.key) AND NOT idgen_catalog.mends_restores(),
     'warning', 'idgen_catalog', 'a restore has left out the step that undoes default privileges on idgen''s objects',
     'REFRESH MATERIALIZED VIEW idgen_catalog.after_restore; -- as idgen''s owner')) f (applies, severity, object, problem, fix) WHERE applies;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.check_id_columns()
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT 'warning', format('%s.%I', tbl, col), 'the column has lost its collation, so its ids do not sort as ids',
         CASE WHEN EXISTS (SELECT FROM pg_partitioned_table WHERE partrelid = tbl AND num = ANY (partattrs))
           THEN '-- A partition key cannot change its collation. Copy the rows to a table in which it is "C".'
           ELSE format('ALTER TABLE %s ALTER COLUMN %I TYPE %s COLLATE "C";', tbl, col, atttypid::regtype) END
    FROM idgen_catalog.id_columns() JOIN pg_attribute ON (attrelid, attnum) = (tbl, num) JOIN pg_collation c ON c.oid = attcollation
   WHERE is_id AND collname NOT IN ('C', 'POSIX', 'ucs_basic')
  UNION ALL
  SELECT 'error', format('%s.%I', tbl, col),
         format('the default gives class "%s", but the column admits only "%s"', ltrim(usual_suffix, '#'), ltrim(only_suffix, '#')),
         format('ALTER TABLE %s ALTER COLUMN %I SET DEFAULT %s.idgen_next(%L::text);', tbl, col, idgen_catalog.home(), ltrim(only_suffix, '#'))
    FROM idgen_catalog.keyed_tables(ARRAY(SELECT idgen_catalog.locked_tables() UNION ALL SELECT oid FROM pg_class WHERE relispartition))
   WHERE only_suffix <> usual_suffix;
END $$;

-- With more time bits the same ids go on. That layout is another generator, and must catch up with this one.
CREATE OR REPLACE FUNCTION idgen_catalog.check_layouts(uses idgen_catalog.use[])
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  named constant text[] := ARRAY(SELECT generator FROM unnest(uses) WHERE kind = 'snowflake' AND generator IS NOT NULL);
  gauge record;
  longer idgen_catalog.layout;
  used numeric;
BEGIN
  FOR gauge IN SELECT * FROM idgen_catalog.layout_gauges(idgen_catalog.me(), named) WHERE name = ANY (named) LOOP
    longer := gauge.l;
    longer.time_bits := 63 - longer.node_bits - longer.counter_bits;
    used := ((gauge.position | idgen_catalog.ones(longer.node_bits + longer.counter_bits))::numeric + 1) / (idgen_catalog.last_id(gauge.l)::numeric + 1);
    RETURN QUERY
    SELECT CASE WHEN used < 1 THEN 'warning' ELSE 'error' END, gauge.name,
           format('%s is %s%% used: at %s of %s', idgen_catalog.title_of('snowflake', gauge.name), floor(used * 100), gauge.position, idgen_catalog.last_id(gauge.l)),
           coalesce((SELECT string_agg(format('ALTER TABLE %s ALTER COLUMN %I SET DEFAULT %s.idgen_snowflake(%L); %s',
                              tbl, col, idgen_catalog.home(), idgen_catalog.spec_of(longer), idgen_catalog.call_on(tbl, 'idgen_catch_up')), ' ')
                       FROM unnest(uses) WHERE (kind, generator) = ('snowflake', gauge.name) AND is_traceable AND mask IS NULL AND longer <> gauge.l
                        AND (idgen_catalog.parts_of(gauge.position, gauge.l)).at < now() + '24 hours'), '-- Give new rows ids of another generator.')
     WHERE used > 0.8
    UNION ALL
    SELECT 'warning', gauge.name,
           format('the epoch of %s looks like seconds, but is read as milliseconds', idgen_catalog.title_of('snowflake', gauge.name)),
           format('-- Keep it for columns that have its ids, which are above those of epoch=%s000. Use that for new ones.', longer.epoch)
     WHERE idgen_catalog.looks_like_seconds(longer);
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.check_periods(uses idgen_catalog.use[])
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT DISTINCT ON (generator) CASE WHEN start IS NULL THEN 'error' ELSE 'warning' END, generator,
         format(CASE WHEN start IS NULL THEN '%s cannot be drawn from in a period that is no date' ELSE 'the stored period of %s is ahead of the clock' END,
                idgen_catalog.title_of(kind, generator)),
         CASE WHEN start IS NULL THEN '-- Use setval to give it the last number given out, as its date''s digits * 10^9 + its count.'
              ELSE idgen_catalog.waiting_statement((start + make_interval(mins => f.day_starts * (f.period <> 'hour')::integer))
                                                   AT TIME ZONE coalesce(call ->> 'zone', 'UTC')) END
    FROM (SELECT kind, generator, call, div(idgen_catalog.seen_position(seq), 1000000000)::bigint AS stored FROM unnest(uses)
           WHERE kind = 'serial' AND is_traceable OFFSET 0) serial,
         idgen_catalog.read_format(call ->> 'format') f,
         LATERAL (SELECT CASE WHEN stored > idgen_catalog.period_in(call, '0', 14) AND idgen_catalog.length_of(stored) = idgen_catalog.length_of(f.period)
                           THEN ARRAY[idgen_catalog.start_of(f, stored)] END OFFSET 0) ahead (starts), unnest(starts) start;
END $$;

-- check_headroom has the integer columns. PostgreSQL changes the type of no column that a trigger names.
CREATE OR REPLACE FUNCTION idgen_catalog.check_room()
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT CASE WHEN used < 1 THEN 'warning' ELSE 'error' END, format('%s.%I', tbl, col),
         format('the key is %s%% used: at %s of %s', floor(used * 100), "position", maximum),
         CASE WHEN limiter IN ('sequence', 'mask', 'format') THEN idgen_catalog.room_making(room)
              WHEN limiter = 'reference' THEN format('-- Widen column %s.', limited_by)
              WHEN (setup).tbl IS NULL THEN widening
              ELSE format('BEGIN; SELECT %s.idgen_stop_numbering(%L::regclass, %L::name); %s %s COMMIT;',
                          idgen_catalog.home(), tbl, col, widening, idgen_catalog.setup_call(setup)) END
    FROM idgen_catalog.rooms(false) room, idgen_catalog.used_of(room, maximum) used, LATERAL (
           SELECT CASE WHEN used > 0.8 THEN idgen_catalog.setup_for(tbl, col) END,
                  format('ALTER TABLE %s ALTER COLUMN %I TYPE %s;', tbl, col,
                         CASE WHEN idgen_catalog.type_of(tbl, col) = 'numeric'::regtype THEN 'numeric' ELSE 'text' END)) fixing (setup, widening)
   WHERE NOT is_integer AND used > 0.8 AND limiter <> 'layout' AND generator <> 'nextval';
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- idgen_check. A finding names no value: a monitor need not be one who may unmask.

-- Without the cast, anyone's overload for text would be chosen.
CREATE OR REPLACE FUNCTION idgen_catalog.call_on(tbl regclass, function text) RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
  RETURN format('SELECT * FROM %s.%s(%L::regclass);', idgen_catalog.home(), function, tbl);

-- The columns that the caller has no right to read make one finding. A plain serial column may be a provider's, and makes none.
CREATE OR REPLACE FUNCTION idgen_catalog.check_columns(uses idgen_catalog.use[])
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET lock_timeout = '1s' AS $$
BEGIN
  PERFORM set_config('lock_timeout', '20ms', true) FROM idgen_catalog.locked_tables() LIMIT 1;
  RETURN QUERY
  WITH seen AS MATERIALIZED (
    SELECT (use).tbl, idgen_catalog.column_of(use) AS col, idgen_catalog.title_of((use).kind, (use).generator) AS title,
           bool_or(verdict = 'behind') AS is_behind, bool_or(verdict = 'far') AS is_far, min(idgen_catalog.obstacle_in(verdict)) AS obstacle,
           min(code) AS code, min(printed) FILTER (WHERE code IS NOT NULL) AS error
      FROM idgen_catalog.sightings(uses) WHERE (code = '42501' AND (use).is_owned) IS NOT TRUE GROUP BY 1, 2, 3
  )
  (SELECT f.severity, col, f.problem, f.fix FROM seen, idgen_catalog.call_on(tbl, 'idgen_catch_up_plan') plan, LATERAL (VALUES
     (code = '55P03', 'warning', 'the table or its sequence is locked, so the column was not checked', '-- Check again when the transaction that holds it has ended.'),
     (code NOT IN ('55P03', '42501', '42P01'), 'warning', 'the check cannot read the column: ' || error, plan || ' -- fails until that is mended'),
     (obstacle IS NOT NULL, 'error', format('%s is behind the column''s data and cannot pass it: %s', title, obstacle), plan || ' -- names the id to correct'),
     (obstacle IS NULL AND is_behind, 'error', title || ' is behind the column''s data',
      idgen_catalog.call_on(tbl, 'idgen_catch_up') || CASE WHEN is_far THEN ' -- unless these ids are strays like the far ones' ELSE '' END),
     (is_far, 'warning', 'the column holds ids far ahead of ' || title, plan || ' -- its warning names the id and the likely cause')
   ) f (applies, severity, problem, fix) WHERE applies ORDER BY tbl, col, f.severity)
  UNION ALL
  SELECT 'warning', quote_ident(current_user),
         format('the check cannot read %s as this role: %s', idgen_catalog.list_of(array_agg(col ORDER BY col)), min(error)),
         '-- Check as a role that may read all rows of these columns, and unmask those that are masked.'
    FROM seen WHERE code = '42501' HAVING count(*) > 0;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.check_database()
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  uses idgen_catalog.use[];
BEGIN
  PERFORM idgen_catalog.pin(), idgen_catalog.require_monitor('function idgen_check');
  uses := ARRAY(SELECT idgen_catalog.uses(false));
  RETURN QUERY SELECT * FROM idgen_catalog.check_state(idgen_catalog.me(), (
    SELECT least(1023, min(idgen_catalog.ones((idgen_catalog.read_layout(generator)).node_bits)))::integer
      FROM unnest(uses) WHERE kind = 'snowflake' AND generator IS NOT NULL));
  RETURN QUERY SELECT * FROM idgen_catalog.check_masks() UNION ALL SELECT * FROM idgen_catalog.check_sequences()
    UNION ALL SELECT * FROM idgen_catalog.check_numbering() UNION ALL SELECT * FROM idgen_catalog.check_id_columns()
    UNION ALL SELECT f.severity, f.object, f.problem, f.fix FROM idgen_catalog.check_headroom() f
    UNION ALL SELECT * FROM idgen_catalog.check_room() UNION ALL SELECT * FROM idgen_catalog.check_layouts(uses)
    UNION ALL SELECT * FROM idgen_catalog.check_periods(uses);
  BEGIN
    PERFORM idgen_catalog.require_own_node('idgen_check()');
  EXCEPTION WHEN object_not_in_prerequisite_state THEN
    -- Until a copy has its number, nobody knows which ids are its own.
    RETURN;
  END;
  RETURN QUERY SELECT * FROM idgen_catalog.check_columns(uses);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_check() RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT * FROM idgen_catalog.check_database();
END;
$idgen_part$],
['code', '1.2', $idgen_part$
COMMENT ON FUNCTION @extschema@.idgen_check() IS 'what is wrong or soon will be, with a fix for each';
$idgen_part$],
['code', '1.2', $idgen_part$
-- This edition's part of export_state and import_state.

CREATE OR REPLACE FUNCTION idgen_catalog.export_marks() RETURNS jsonb
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN jsonb_build_object(
    'frontiers', ARRAY(
      SELECT jsonb_build_object('node', node, 'session', max(session))
        FROM (SELECT session_end, session FROM idgen_catalog.earlier_frontier
              UNION ALL SELECT idgen_catalog.end_session(idgen_catalog.node_of_frontier()), idgen_catalog.frontier_now()) f
        JOIN generate_series(-1, 1023) node ON idgen_catalog.end_session(nullif(node, -1)) = session_end
       GROUP BY node),
    'clock', coalesce((idgen_catalog.latest_time() >> 20) + 1, 0),
    'layouts', ARRAY(
      SELECT jsonb_build_object('spec', idgen_catalog.spec_of(l), 'id', idgen_catalog.id_at(l, place, 0))
        FROM idgen_catalog.moved_layouts(), pg_sequence_last_value(clock) place WHERE place > 0));
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.import_clock(unix_ms bigint) RETURNS void
  LANGUAGE sql
BEGIN ATOMIC
  SELECT setval(clock, idgen_catalog.stored_time(greatest(unix_ms << 20, idgen_catalog.safe_time(clock, pg_sequence_last_value(clock)))))
    FROM unnest(idgen_catalog.all_clocks()) clock;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.import_earlier_frontier(node integer, session bigint) RETURNS void
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.raise_earlier_frontier(idgen_catalog.end_session(node), session);
END;

CREATE OR REPLACE FUNCTION idgen_catalog.import_series(series text, period_length text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  INSERT INTO idgen_catalog.gapless_series VALUES (series, period_length, pg_current_xact_id());
END $$;

-- Makes the database a copy of that node: one with its sessions, and a stamp that no cluster has.
CREATE OR REPLACE FUNCTION idgen_catalog.import_original(node integer) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.set_node(idgen_catalog.me(), node);
  UPDATE idgen_catalog.node SET system_id = 0;
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- All that idgen has stored, in a form that both editions of this version read. idgen-move carries it.
-- Both functions have their caller's rights: to export takes an admin's, and so does to import.
-- Presets are privileges and go with the roles. Leases and parked sessions are skipped.
--
-- The edition's export_marks gives these parts:
--   frontiers  for each node number, the first session that nobody has had; node -1 is standalone
--   clock      Unix milliseconds past every snowflake of the layouts that were never moved ahead
--   layouts    those that were, each with its spec and the last id that node 0 may have drawn

CREATE OR REPLACE FUNCTION idgen_catalog.export_state() RETURNS jsonb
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
CREATE OR REPLACE FUNCTION idgen_catalog.import_own_frontier(frontiers jsonb, own integer) RETURNS void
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
CREATE OR REPLACE FUNCTION idgen_catalog.import_state(state jsonb) RETURNS void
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- Nothing cascades, so it refuses while anything of yours depends on idgen.
CREATE OR REPLACE FUNCTION idgen_catalog.remove() RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
DECLARE
  home constant regnamespace := idgen_catalog.home();
  drops constant text := (
    SELECT string_agg(format('DROP %s IF EXISTS %s;', kind, names), ' ' ORDER BY kind DESC)
      FROM (SELECT kind, string_agg(identity, ', ') FROM idgen_catalog.member
             WHERE NOT is_internal GROUP BY kind) outside (kind, names));
  dependents constant text := (
    SELECT string_agg(DISTINCT pg_describe_object(classid, objid, objsubid), ', ')
      FROM pg_depend JOIN idgen_catalog.member m ON (m.catalog, m.oid) = (refclassid, refobjid)
     WHERE deptype = 'n'
       AND coalesce((SELECT ev_class FROM pg_rewrite WHERE classid = tableoid AND oid = objid),
                    (SELECT conrelid FROM pg_constraint WHERE classid = tableoid AND oid = objid),
                    (SELECT tgrelid FROM pg_trigger WHERE classid = tableoid AND oid = objid), objid)
           NOT IN (SELECT oid FROM idgen_catalog.member UNION ALL SELECT 'idgen_catalog.after_restore'::regclass));
BEGIN
  IF dependents IS NOT NULL THEN
    RAISE dependent_objects_still_exist USING MESSAGE = 'cannot remove idgen because other objects depend on it',
      DETAIL = dependents;
  END IF;
  EXECUTE concat('DROP SCHEMA idgen_catalog CASCADE;', drops, 'DROP DOMAIN IF EXISTS ' || home || '.idgen');
END $$;
$idgen_part$],
['code', '1.2', $idgen_part$
-- Giving and taking rights.

-- Each privilege on one of idgen's objects. `what` fits between GRANT and TO.
CREATE OR REPLACE VIEW idgen_catalog.granted AS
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

CREATE OR REPLACE FUNCTION idgen_catalog.is_for_monitors(kind text, name name) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN kind = 'VIEW' OR name IN ('idgen_check', 'idgen_headroom');

-- pg_dump and pg_restore need real privileges, as does a monitor once PUBLIC has lost its own. An admin has those
-- of the database's owner, and the others a part. The portable edition could not restore what an admin has passed on.
CREATE OR REPLACE VIEW idgen_catalog.preset_grant AS
  SELECT preset, what, CASE WHEN preset = 'admin' AND @extschema@.idgen_edition() = 'native' THEN 'WITH GRANT OPTION' END AS option
    FROM idgen_catalog.granted, unnest('{admin,backup,monitor}'::text[]) preset
   WHERE grantee = to_regrole('pg_database_owner') AND col IS NULL AND CASE preset
           WHEN 'backup' THEN is_internal AND kind IN ('TABLE', 'SEQUENCE') AND privilege_type = 'SELECT'
           WHEN 'monitor' THEN NOT is_internal AND idgen_catalog.is_for_monitors(kind, name) AND privilege_type IN ('SELECT', 'EXECUTE')
           ELSE true END;

CREATE OR REPLACE FUNCTION idgen_catalog.presets_given() RETURNS TABLE (role regrole, preset text)
  LANGUAGE sql STABLE
BEGIN ATOMIC
  SELECT DISTINCT grantee::regrole, coalesce(col, 'admin')::text FROM idgen_catalog.granted
   WHERE (name, privilege_type) = ('rights', 'REFERENCES') AND grantee NOT IN (0, owner, to_regrole('pg_database_owner'));
END;

CREATE OR REPLACE FUNCTION idgen_catalog.give_preset(role regrole, wanted text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  PERFORM idgen_catalog.run_grants(concat(
    format('GRANT REFERENCES (%I) ON idgen_catalog.rights TO %s;', wanted, role),
    (SELECT string_agg(format('GRANT %s TO %s %s;', what, role, option), '')
       -- pg_monitor has its own, and an update must leave those that were revoked.
       FROM idgen_catalog.preset_grant WHERE preset = wanted AND (role, preset) <> ('pg_monitor'::regrole, 'monitor'))));
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.take_preset(holder regrole, unwanted text) RETURNS void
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

CREATE OR REPLACE FUNCTION idgen_catalog.change_preset(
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

CREATE OR REPLACE FUNCTION @extschema@.idgen_grant(role regrole, preset text) RETURNS void
  LANGUAGE sql RETURN idgen_catalog.change_preset(idgen_catalog.me(), true, role, preset);
COMMENT ON FUNCTION @extschema@.idgen_grant(regrole, text) IS
  'makes a role an application, a monitor, a backup role or an admin';

CREATE OR REPLACE FUNCTION @extschema@.idgen_revoke(role regrole, preset text) RETURNS void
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
CREATE OR REPLACE FUNCTION idgen_catalog.give_usual_rights(object idgen_catalog.member) RETURNS void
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
$idgen_part$],
['code', '1.2', $idgen_part$
-- Also from those whom ALTER DEFAULT PRIVILEGES gives each new object, as some clouds have it.
CREATE OR REPLACE FUNCTION idgen_catalog.revoke_all(object text, privileges aclitem[]) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  EXECUTE format('REVOKE ALL ON %s FROM %s CASCADE', object, concat_ws(', ', 'PUBLIC', (
    SELECT string_agg(DISTINCT grantee::regrole::text, ', ') FROM aclexplode(privileges)
     WHERE grantee NOT IN (0, idgen_catalog.owner()))));
END $$;

-- Anyone may call an internal function: it has the caller's rights, or checks them.
CREATE OR REPLACE FUNCTION idgen_catalog.renew_privileges(member idgen_catalog.member, revoked aclitem[]) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  object constant text := replace(member.kind, 'VIEW', 'TABLE') || ' ' || member.identity;
BEGIN
  PERFORM idgen_catalog.revoke_all(object, revoked);
  IF member.kind = 'FUNCTION' THEN
    EXECUTE format('GRANT EXECUTE ON %s TO PUBLIC', object);
  ELSIF member.name = 'member' THEN
    EXECUTE format('GRANT SELECT ON %s TO PUBLIC', object);
  ELSIF member.is_internal THEN
    EXECUTE format('GRANT SELECT ON %s TO pg_database_owner WITH GRANT OPTION', object);
  END IF;
  IF member.name = 'flush' THEN
    GRANT UPDATE ON idgen_catalog.flush TO PUBLIC;
  END IF;
  PERFORM idgen_catalog.give_usual_rights(member);
END $$;

-- Leaves those objects as they are, so that an update keeps what has been granted.
CREATE OR REPLACE FUNCTION idgen_catalog.reset_privileges(kept oid[] DEFAULT '{}') RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  PERFORM idgen_catalog.revoke_all('SCHEMA idgen_catalog', nspacl) FROM pg_namespace WHERE nspname = 'idgen_catalog';
  GRANT USAGE ON SCHEMA idgen_catalog TO PUBLIC;
  PERFORM idgen_catalog.renew_privileges(member, privileges) FROM idgen_catalog.member WHERE oid <> ALL (kept);
  PERFORM idgen_catalog.give_preset(role, preset) FROM idgen_catalog.presets_given();
END $$;

-- All roles are meant to have EXECUTE. Default privileges that name pg_database_owner leave no sign in the order.
CREATE OR REPLACE FUNCTION idgen_catalog.by_default(privileges aclitem[]) RETURNS aclitem[]
  LANGUAGE sql STABLE
  RETURN (SELECT array_agg(item) FROM unnest(privileges) item, aclexplode(ARRAY[item])
           WHERE cardinality(privileges) > 2 AND cardinality(idgen_catalog.deliberate(privileges)) > 0 AND grantee NOT IN (grantor, to_regrole('pg_database_owner'))
             AND (grantee, privilege_type) <> (0, 'EXECUTE') AND (NOT item = ANY (idgen_catalog.deliberate(privileges)) OR grantee IN (
               SELECT other.grantee FROM pg_default_acl, aclexplode(defaclacl) other, aclexplode(defaclacl) marker
                WHERE marker.grantee = to_regrole('pg_database_owner') AND other.grantee <> 0)));

-- A dump has no GRANT for what a function has anyway, so default privileges can also leave it with less.
CREATE OR REPLACE FUNCTION idgen_catalog.lacks_execute() RETURNS boolean
  LANGUAGE sql STABLE RETURN NOT has_function_privilege('public', 'idgen_catalog.home()'::regprocedure, 'EXECUTE');

-- A dump refreshes the view only if it has its row.
CREATE OR REPLACE FUNCTION idgen_catalog.mends_restores() RETURNS boolean
  LANGUAGE sql STABLE RETURN (SELECT relispopulated FROM pg_class WHERE oid = to_regclass('idgen_catalog.after_restore'));

-- Takes away what default privileges have given in a restore, or makes up for one without privileges.
CREATE OR REPLACE FUNCTION idgen_catalog.mend_privileges() RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  -- A REVOKE on a table takes those of its columns too.
  on_columns constant text := (
    SELECT string_agg(format('GRANT %s TO %s;', what, grantee_name), '') FROM idgen_catalog.granted WHERE col IS NOT NULL);
BEGIN
  IF NOT EXISTS (SELECT FROM pg_class WHERE oid = 'idgen_catalog.key'::regclass AND cardinality(idgen_catalog.deliberate(relacl)) > 0) THEN
    PERFORM idgen_catalog.reset_privileges();
  ELSE
    PERFORM idgen_catalog.renew_privileges(member, revoked) FROM idgen_catalog.member, idgen_catalog.by_default(privileges) revoked
      WHERE revoked IS NOT NULL;
    EXECUTE concat(on_columns, (SELECT 'GRANT EXECUTE ON FUNCTION ' || string_agg(identity, ', ') || ' TO PUBLIC'
                                  FROM idgen_catalog.member WHERE kind = 'FUNCTION' AND (SELECT idgen_catalog.lacks_execute())));
    PERFORM idgen_catalog.reset_privileges(ARRAY(SELECT oid FROM idgen_catalog.member));
  END IF;
  RETURN true;
END $$;

-- For keys that come after a restore of the schema alone.
CREATE OR REPLACE FUNCTION idgen_catalog.guard_keys() RETURNS trigger
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT idgen_catalog.mends_restores() THEN
    REFRESH MATERIALIZED VIEW idgen_catalog.after_restore;
  END IF;
  RETURN NULL;
END $$;
$idgen_part$],
['once', '1.2', $idgen_part$
-- Refreshing it is the only step of a restore that comes after the privileges.
CREATE MATERIALIZED VIEW idgen_catalog.after_restore USING heap AS SELECT idgen_catalog.mend_privileges() AS is_mended WITH NO DATA;
SELECT idgen_catalog.revoke_all('TABLE idgen_catalog.after_restore', relacl) FROM pg_class
 WHERE oid = 'idgen_catalog.after_restore'::regclass;

CREATE TRIGGER guard AFTER INSERT ON idgen_catalog.key FOR EACH ROW EXECUTE FUNCTION idgen_catalog.guard_keys();
ALTER TABLE idgen_catalog.key ENABLE ALWAYS TRIGGER guard;
$idgen_part$],
['after', '1.2', $idgen_part$
-- A set-up of version 1.1 has five triggers. That before an insert has the date and the condition:
--   WHEN (present(number, its type, per, as_moment(date or now()), condition))
DO $$
DECLARE
  old record;
  owner regrole;
  parts text[];
BEGIN
  FOR old IN SELECT tbl, array_agg(t.oid) AS triggers, min(t.oid) FILTER (WHERE tgtype = 7) AS before_insert,
                    min(idgen_catalog.first_column_in(t.oid)) AS col, min(per) FILTER (WHERE is_after_insert) AS per
               FROM idgen_catalog.numbering_trigger n JOIN pg_trigger t ON (tgrelid, tgname) = (tbl, name)
              WHERE NOT is_inherited GROUP BY tbl, series ORDER BY tbl, series
  LOOP
    owner := (idgen_catalog.table_named(old.tbl)).relowner;
    IF NOT pg_has_role(owner, 'USAGE') THEN
      RAISE insufficient_privilege USING MESSAGE = format(
        'the update replaces the triggers of numbered table %s, so it needs the rights of role %s', old.tbl, owner),
        HINT = format('Run GRANT %s TO %I, which you can revoke after the update.', owner, current_user);
    END IF;
    parts := regexp_match(idgen_catalog.when_of(old.before_insert),
      '^(?:"[^"]*"|[^"])*?idgen_catalog[.]as_moment[(](now[(][)]|(?:"[^"]*"|[^")])*)[)],[[:space:]]+(.*)[)]$');
    PERFORM idgen_catalog.convert_setup(
      old.triggers, old.col, CASE WHEN parts IS NOT NULL AND old.per IS NOT NULL THEN ARRAY(
        SELECT attname FROM unnest(old.per) WITH ORDINALITY listed (attnum, place)
          JOIN pg_attribute USING (attnum) WHERE attrelid = old.tbl ORDER BY place) END,
      (parse_ident(nullif(parts[1], 'now()')))[2], parts[2]);
  END LOOP;
END $$;

-- These functions have other arguments, and keep their grants. An old one that a view, an index or the like
-- is bound to stays for that, and leads to the new.
DO $$
DECLARE
  old pg_proc;
  new regprocedure;
BEGIN
  FOR old IN SELECT * FROM pg_proc WHERE oid IN (SELECT to_regprocedure(unnest(ARRAY[
      '@extschema@.idgen_number_rows(regclass, name, text, text, name[], name, text, text)',
      '@extschema@.idgen_adopt_ddl(regclass, text, text, text, name)', 'idgen_catalog.idgen_make(bigint, bigint, text)',
      'idgen_catalog.idgen_try(text)', 'idgen_catalog.idgen_unmask(text, text)', 'idgen_catalog.idgen_find(@extschema@.idgen)'])))
  LOOP
    new := (SELECT oid FROM idgen_catalog.member WHERE name = old.proname AND NOT is_internal);
    EXECUTE (SELECT concat('REVOKE ALL ON FUNCTION ', new, ' FROM PUBLIC;', string_agg(format(
                      'GRANT EXECUTE ON FUNCTION %s TO %s %s;', new, idgen_catalog.grantee_name(grantee),
                      CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END), ''))
               FROM aclexplode(coalesce(old.proacl, acldefault('f', old.proowner))));
    IF old.pronamespace = 'idgen_catalog'::regnamespace
       AND EXISTS (SELECT FROM pg_depend WHERE (refclassid, refobjid) = ('pg_proc'::regclass, old.oid)) THEN
      EXECUTE format('CREATE OR REPLACE FUNCTION idgen_catalog.%I(%s) RETURNS %s LANGUAGE sql %s PARALLEL %s '
                     || CASE WHEN old.proretset THEN 'BEGIN ATOMIC SELECT * FROM %s.%1$I(%7$s); END' ELSE 'RETURN %s.%1$I(%7$s)' END,
                     old.proname, pg_get_function_arguments(old.oid),
                     pg_get_function_result(old.oid), CASE old.provolatile WHEN 'i' THEN 'IMMUTABLE' ELSE 'STABLE' END,
                     CASE old.proparallel WHEN 's' THEN 'SAFE' ELSE 'UNSAFE' END, idgen_catalog.home(),
                     array_to_string(old.proargnames[:old.pronargs], ', '));
    ELSE
      EXECUTE format('DROP FUNCTION %s', old.oid::regprocedure);
    END IF;
  END LOOP;
END $$;

SELECT setval('idgen_catalog.server_session', idgen_catalog.witness_of(idgen_catalog.last_drawn()));

DROP VIEW idgen_catalog.numbering_trigger CASCADE;
DO $$ BEGIN
  EXECUTE 'DROP FUNCTION ' || (
    SELECT string_agg(oid::regprocedure::text, ', ') FROM pg_proc WHERE pronamespace = 'idgen_catalog'::regnamespace AND (
      proname = ANY ('{base_type, columns_in, fill, gapless_columns, hold_count, make_offer, needs_filling, next_count,
                       noted, numbers_in, offer, present, raise_count, refuse_change, require_own_table, require_usable,
                       shared_clock, seal, series_part, series_parts_sql, suitable_column, take}')
      OR (proname, pronargs) IN (('choose_series', 4), ('create_triggers', 8), ('number_rows', 9),
                                 ('read_number', 4), ('require_room', 4), ('mask_id', 3), ('mask_bigint', 5), ('keyed_tables', 0))
      OR oid IN (to_regprocedure('idgen_catalog.digit_code(bigint)'), to_regprocedure('idgen_catalog.require_sessions(bigint, bigint)'))));
END $$;

SELECT idgen_catalog.run_grants(format('GRANT REFERENCES (%I) ON idgen_catalog.rights TO PUBLIC', attname))
  FROM pg_attribute WHERE attrelid = 'idgen_catalog.rights'::regclass AND attname = ANY (current_setting('idgen.opened')::name[]);
$idgen_part$]
  ];

  callers_path constant pg_catalog.text := pg_catalog.current_setting('search_path');
  callers_messages constant pg_catalog.text := pg_catalog.current_setting('client_min_messages');
  first_on_path constant pg_catalog.name := pg_catalog.current_schema();
  installed pg_catalog.int4[];
  home pg_catalog.name;
  owner pg_catalog.name;
  granted pg_catalog.oid[] := '{}';
  part pg_catalog.text[];
  is_after pg_catalog.bool;
  detail pg_catalog.text;
  hint pg_catalog.text;
BEGIN
  SET LOCAL search_path = pg_catalog, pg_temp;
  SET LOCAL client_min_messages = warning;
  IF current_setting('server_version_num')::integer < 140000 THEN
    RAISE feature_not_supported USING MESSAGE = 'idgen needs PostgreSQL 14 or later';
  ELSIF EXISTS (SELECT FROM pg_extension WHERE extname = 'idgen') THEN
    RAISE duplicate_object USING MESSAGE = 'this database has the native edition of idgen',
      HINT = 'idgen-move copies it to a database with the portable edition.';
  END IF;

  SELECT pg_get_userbyid(nspowner) INTO owner FROM pg_proc JOIN pg_namespace n ON n.oid = pronamespace
   WHERE nspname = 'idgen_catalog' AND proname = 'portable_version';
  IF owner IS NULL AND EXISTS (SELECT FROM pg_extension WHERE extname = 'citus') THEN
    RAISE feature_not_supported USING MESSAGE = 'the portable edition of idgen does not work with Citus',
      DETAIL = 'Citus would copy only a part of it to the workers.',
      HINT = 'Install the native edition on each server, and run: CREATE EXTENSION idgen;';
  ELSIF EXISTS (SELECT FROM pg_extension WHERE extname = 'citus' AND current_setting('citus.enable_ddl_propagation', true) = 'on') THEN
    RAISE feature_not_supported USING MESSAGE = 'Citus cannot copy the portable edition of idgen to its workers',
      HINT = 'To update it on this server alone, first run: SET citus.enable_ddl_propagation = off;';
  END IF;
  -- The update calls what is there, which its owner could have changed.
  IF owner <> current_user THEN
    RAISE insufficient_privilege USING MESSAGE = 'only its owner may update idgen',
      HINT = format('Connect as "%s".', owner);
  ELSIF owner IS NOT NULL THEN
    installed := string_to_array(idgen_catalog.portable_version(), '.');
    IF installed > string_to_array('1.2', '.')::integer[] THEN
      RAISE object_not_in_prerequisite_state USING MESSAGE = format(
        'this database has idgen %s, which is later than this file', idgen_catalog.portable_version());
    END IF;
    -- If idgen's schema was dropped, it gets a new one, and goes on from the state that is left.
    IF to_regproc('idgen_catalog.home') IS NOT NULL THEN
      SELECT nspname INTO home FROM pg_namespace WHERE oid = idgen_catalog.home();
    END IF;
    granted := ARRAY(
      SELECT oid FROM pg_proc WHERE proacl IS NOT NULL AND pg_get_userbyid(proowner) = owner
      UNION ALL SELECT oid FROM pg_class WHERE relacl IS NOT NULL AND pg_get_userbyid(relowner) = owner);
  END IF;

  IF home <> chosen_schema THEN
    RAISE duplicate_object USING MESSAGE = format('idgen is already in schema "%s"', home);
  END IF;
  home := coalesce(home, chosen_schema, first_on_path);
  IF home IS NULL OR starts_with(home, 'pg_') OR home = 'idgen_catalog' THEN
    RAISE invalid_schema_name USING MESSAGE = 'no schema has been selected to create in';
  ELSIF home ~ E'["$''\\\\]' THEN
    RAISE invalid_name USING MESSAGE = 'the name of the schema must not hold a quote, a $ or a backslash';
  ELSIF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = home) THEN
    EXECUTE format('CREATE SCHEMA %I; GRANT USAGE ON SCHEMA %1$I TO PUBLIC', home);
  END IF;

  BEGIN
    FOREACH is_after IN ARRAY ARRAY[false, true] LOOP
      FOREACH part SLICE 1 IN ARRAY parts LOOP
        IF (part[1] = 'after') = is_after AND (
             part[1] = 'code' OR coalesce(installed < string_to_array(part[2], '.')::integer[], part[1] = 'once')) THEN
          EXECUTE replace(part[3], '@extschema@', quote_ident(home));
        END IF;
      END LOOP;
      EXIT WHEN is_after;
      PERFORM idgen_catalog.reset_privileges(granted), idgen_catalog.bind_aes();
      REFRESH MATERIALIZED VIEW idgen_catalog.after_restore;
    END LOOP;
  EXCEPTION WHEN OTHERS THEN
    -- Without the whole part as its context.
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
    IF hint <> '' THEN
      RAISE USING ERRCODE = SQLSTATE, MESSAGE = concat_ws(E':\n', SQLERRM, nullif(detail, '')), HINT = hint;
    END IF;
    RAISE USING ERRCODE = SQLSTATE, MESSAGE = concat_ws(E':\n', SQLERRM, nullif(detail, ''));
  END;

  PERFORM set_config('client_min_messages', callers_messages, true),
          set_config('search_path', callers_path, true);
END $idgen_installer$;
