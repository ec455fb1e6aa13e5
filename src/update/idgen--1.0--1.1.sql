\echo Use "ALTER EXTENSION idgen UPDATE TO '1.1'" to load this file. \quit

-- The extension is trusted: this runs as a superuser in a schema that anyone may have prepared.
SET LOCAL search_path = pg_catalog, pg_temp;

DO $$ BEGIN
  IF EXISTS (SELECT FROM pg_publication WHERE puballtables) THEN
    RAISE WARNING 'this update adds tables, which a publication FOR ALL TABLES will send'
      USING HINT = 'Update idgen on its subscribers too, or they will stop.';
  END IF;
END $$;

-- Movers learn of the new tables under these locks, so none goes on without them. Dumps may run.
LOCK TABLE idgen_catalog.gapless_series, idgen_catalog.gapless_count, idgen_catalog.registry,
  idgen_catalog.key, idgen_catalog.node, idgen_catalog.session, idgen_catalog.clock
  IN SHARE ROW EXCLUSIVE MODE;

-- An earlier pg_restore --disable-triggers may have left the triggers off for subscriptions.
ALTER TABLE idgen_catalog.session ENABLE ALWAYS TRIGGER announce, ENABLE ALWAYS TRIGGER discard_echo;
ALTER TABLE idgen_catalog.clock ENABLE ALWAYS TRIGGER announce;
ALTER TABLE idgen_catalog.node ENABLE ALWAYS TRIGGER announce;
ALTER TABLE idgen_catalog.key ENABLE ALWAYS TRIGGER announce;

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

CREATE FUNCTION @extschema@.idgen_snowflake_advance(id bigint, layout text DEFAULT 'twitter')
  RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake_advance(bigint, text) IS
  'moves one layout past this id, for good; returns its position';
REVOKE ALL ON FUNCTION @extschema@.idgen_snowflake_advance(bigint, text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_snowflake_advance(bigint, text)
  TO pg_database_owner WITH GRANT OPTION;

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

CREATE OR REPLACE FUNCTION @extschema@.idgen_gapless_drop(series text) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp;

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

CREATE OR REPLACE FUNCTION @extschema@.idgen_register_node(name text) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp;

CREATE FUNCTION @extschema@.idgen_catch_up_plan(tbl regclass DEFAULT NULL)
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp SET cursor_tuple_fraction = 1 SET jit = off;
COMMENT ON FUNCTION @extschema@.idgen_catch_up_plan(regclass) IS
  'the rows and warnings that idgen_catch_up would give; moves nothing';
REVOKE ALL ON FUNCTION @extschema@.idgen_catch_up_plan(regclass) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_catch_up_plan(regclass)
  TO pg_database_owner WITH GRANT OPTION;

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
       'the string column references an idgen key, whose rows PostgreSQL before 18 then cannot delete',
       format('ALTER TABLE %s ALTER COLUMN %I TYPE %s;', r.tbl::regclass, r.attname, kb.base::regtype)
  FROM reference r
  JOIN pg_attribute k ON (k.attrelid, k.attnum) = (r.key_tbl, r.key_col)
  JOIN base_type kb ON kb.oid = k.atttypid
 WHERE r.attcollation <> 0 AND current_setting('server_version_num')::integer < 180000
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

-- Views and defaults name the function, so nothing depends on these casts.
DROP CAST (text AS @extschema@.idgen);
CREATE CAST (text AS @extschema@.idgen)
  WITH FUNCTION @extschema@.idgen_from_text(text) AS IMPLICIT;
DROP CAST (varchar AS @extschema@.idgen);
CREATE CAST (varchar AS @extschema@.idgen)
  WITH FUNCTION @extschema@.idgen_from_text(text) AS IMPLICIT;
DROP CAST (bpchar AS @extschema@.idgen);
CREATE CAST (bpchar AS @extschema@.idgen)
  WITH FUNCTION @extschema@.idgen_from_text(bpchar) AS IMPLICIT;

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

CREATE FUNCTION idgen_catalog.gapless_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME', 'idgen_gapless_support' LANGUAGE c STRICT;
COMMENT ON FUNCTION idgen_catalog.gapless_support(internal) IS
  'passes a date or a timestamp to a gapless function without a cast to timestamptz';

CREATE FUNCTION idgen_catalog.own_count(series text, period bigint) RETURNS bigint
  AS 'MODULE_PATHNAME', 'idgen_own_count' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_catalog.own_count(text, bigint) IS
  'a count that this transaction will write as it commits, or NULL';

ALTER FUNCTION @extschema@.idgen_gapless(text, text, text, timestamptz)
  SECURITY INVOKER RESET ALL SUPPORT idgen_catalog.gapless_support;
ALTER FUNCTION @extschema@.idgen_gapless_set(text, bigint, text, text, timestamptz)
  SECURITY INVOKER RESET ALL SUPPORT idgen_catalog.gapless_support;

CREATE OR REPLACE VIEW @extschema@.idgen_gapless_series AS
  SELECT series, s.period_length, nullif(c.period, 0) AS period,
         coalesce(idgen_catalog.own_count(series, c.period), c.last) AS last
    FROM idgen_catalog.gapless_series s JOIN idgen_catalog.gapless_count c USING (series);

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

CREATE FUNCTION @extschema@.idgen_snowflake_make(
    at timestamptz,
    node integer,
    counter integer,
    layout text DEFAULT 'twitter') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake_make(timestamptz, integer, integer, text) IS
  'the snowflake that has these fields';

CREATE FUNCTION @extschema@.idgen_uuid7_at(at timestamptz) RETURNS uuid
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_uuid7_at(timestamptz) IS 'a new version 7 UUID of a moment';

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

