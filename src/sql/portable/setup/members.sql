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
  FOR clash IN SELECT * FROM idgen_catalog.objects_named(@signatures@, '@extschema@') WHERE id <> ALL (own) LOOP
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
  WITH named AS (SELECT * FROM idgen_catalog.objects_named(@signatures@, idgen_catalog.home()))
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
