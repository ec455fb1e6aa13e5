-- The edition as a whole: its version, who may use its objects, and its removal.

CREATE FUNCTION idgen_catalog.portable_version() RETURNS text
  LANGUAGE sql STABLE RETURN '@version@';

CREATE FUNCTION @extschema@.idgen_edition() RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE RETURN 'portable';

CREATE VIEW idgen_catalog.member AS
  SELECT oid, 'FUNCTION' AS kind, oid::regprocedure::text AS identity, proname AS name,
         pronamespace = 'idgen_catalog'::regnamespace AS is_internal, proacl AS privileges
    FROM pg_proc
   WHERE pronamespace = 'idgen_catalog'::regnamespace
      OR pronamespace = idgen_catalog.home() AND proname = ANY (@members@) AND proowner = idgen_catalog.owner()
  UNION ALL
  SELECT oid, CASE relkind WHEN 'v' THEN 'VIEW' WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END, oid::regclass::text,
         relname, relnamespace = 'idgen_catalog'::regnamespace, relacl
    FROM pg_class
   WHERE relnamespace = 'idgen_catalog'::regnamespace AND relkind IN ('r', 'S', 'v')
      OR relnamespace = idgen_catalog.home() AND relname = ANY (@members@) AND relkind = 'v';

-- Also from those whom ALTER DEFAULT PRIVILEGES gives each new object, as some clouds have it.
CREATE FUNCTION idgen_catalog.revoke_all(object text, privileges aclitem[]) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  EXECUTE format('REVOKE ALL ON %s FROM %s CASCADE', object, concat_ws(', ', 'PUBLIC', (
    SELECT string_agg(DISTINCT grantee::regrole::text, ', ') FROM aclexplode(privileges)
     WHERE grantee NOT IN (0, idgen_catalog.owner()))));
END $$;

-- Leaves those objects as they are, so that an update keeps what has been granted. Anyone may call an
-- internal function: it has the caller's rights, or checks them.
CREATE FUNCTION idgen_catalog.reset_privileges(kept oid[] DEFAULT '{}') RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  new record;
  object text;
BEGIN
  PERFORM idgen_catalog.revoke_all('SCHEMA idgen_catalog', nspacl) FROM pg_namespace
    WHERE nspname = 'idgen_catalog';
  GRANT USAGE ON SCHEMA idgen_catalog TO PUBLIC;
  FOR new IN SELECT * FROM idgen_catalog.member WHERE oid <> ALL (kept) LOOP
    object := replace(new.kind, 'VIEW', 'TABLE') || ' ' || new.identity;
    PERFORM idgen_catalog.revoke_all(object, new.privileges);
    IF new.name IN ('member', 'numbering_trigger') THEN
      EXECUTE format('GRANT SELECT ON %s TO PUBLIC', object);
    ELSIF new.kind <> 'FUNCTION' THEN
      EXECUTE format('GRANT SELECT ON %s TO pg_database_owner WITH GRANT OPTION', object);
      IF NOT new.is_internal THEN
        EXECUTE format('GRANT SELECT ON %s TO pg_monitor', object);
      END IF;
    ELSIF NOT new.is_internal AND (SELECT prosecdef FROM pg_proc WHERE oid = new.oid) THEN
      EXECUTE format('GRANT EXECUTE ON %s TO pg_database_owner WITH GRANT OPTION', object);
    ELSE
      EXECUTE format('GRANT EXECUTE ON %s TO PUBLIC', object);
    END IF;
  END LOOP;
END $$;

-- Nothing cascades, so it refuses while anything of yours depends on idgen.
CREATE FUNCTION idgen_catalog.remove() RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
DECLARE
  home constant regnamespace := idgen_catalog.home();
  views constant text := (SELECT string_agg(identity, ', ') FROM idgen_catalog.member
                           WHERE kind = 'VIEW' AND NOT is_internal);
  functions constant text := (SELECT string_agg(identity, ', ') FROM idgen_catalog.member
                               WHERE kind = 'FUNCTION' AND NOT is_internal);
  dependents constant text := (
    SELECT string_agg(DISTINCT pg_describe_object(classid, objid, objsubid), ', ')
      FROM pg_depend JOIN idgen_catalog.member m ON m.oid = refobjid
     WHERE refclassid = CASE kind WHEN 'FUNCTION' THEN 'pg_proc' ELSE 'pg_class' END::regclass AND deptype = 'n'
       AND coalesce((SELECT ev_class FROM pg_rewrite WHERE classid = tableoid AND oid = objid),
                    (SELECT conrelid FROM pg_constraint WHERE classid = tableoid AND oid = objid), objid)
           NOT IN (SELECT oid FROM idgen_catalog.member));
BEGIN
  IF dependents IS NOT NULL THEN
    RAISE dependent_objects_still_exist USING MESSAGE = 'cannot remove idgen because other objects depend on it',
      DETAIL = dependents;
  END IF;
  EXECUTE format('DROP VIEW %s; DROP FUNCTION %s; DROP SCHEMA idgen_catalog CASCADE; DROP DOMAIN %s.idgen',
                 views, functions, home);
END $$;
