-- After a restore without privileges, other roles would meet a bare refusal of the schema.
CREATE OR REPLACE FUNCTION idgen_catalog.require_privileges() RETURNS void
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT has_schema_privilege('public', 'idgen_catalog', 'USAGE') THEN
    IF NOT pg_has_role(session_user, idgen_catalog.owner(), 'MEMBER') THEN
      RAISE insufficient_privilege USING MESSAGE = 'idgen was restored without its privileges',
        HINT = 'As its owner, run SELECT idgen_catalog.reset_privileges().';
    END IF;
  END IF;
END $$;

-- Also from those whom ALTER DEFAULT PRIVILEGES gives each new object, as some clouds have it.
CREATE OR REPLACE FUNCTION idgen_catalog.revoke_all(object text, privileges aclitem[]) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  EXECUTE format('REVOKE ALL ON %s FROM %s CASCADE', object, concat_ws(', ', 'PUBLIC', (
    SELECT string_agg(DISTINCT grantee::regrole::text, ', ') FROM aclexplode(privileges)
     WHERE grantee NOT IN (0, idgen_catalog.owner()))));
END $$;

-- Leaves those objects as they are, so that an update keeps what has been granted. Anyone may call an
-- internal function: it has the caller's rights, or checks them.
CREATE OR REPLACE FUNCTION idgen_catalog.reset_privileges(kept oid[] DEFAULT '{}') RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  new idgen_catalog.member;
  object text;
BEGIN
  PERFORM idgen_catalog.revoke_all('SCHEMA idgen_catalog', nspacl) FROM pg_namespace
    WHERE nspname = 'idgen_catalog';
  GRANT USAGE ON SCHEMA idgen_catalog TO PUBLIC;
  FOR new IN SELECT * FROM idgen_catalog.member WHERE oid <> ALL (kept) LOOP
    object := replace(new.kind, 'VIEW', 'TABLE') || ' ' || new.identity;
    PERFORM idgen_catalog.revoke_all(object, new.privileges);
    IF new.kind = 'FUNCTION' THEN
      EXECUTE format('GRANT EXECUTE ON %s TO PUBLIC', object);
    ELSIF new.name = 'member' THEN
      EXECUTE format('GRANT SELECT ON %s TO PUBLIC', object);
    ELSIF new.is_internal THEN
      EXECUTE format('GRANT SELECT ON %s TO pg_database_owner WITH GRANT OPTION', object);
    END IF;
    PERFORM idgen_catalog.give_usual_rights(new);
  END LOOP;
  PERFORM idgen_catalog.give_preset(role, preset) FROM idgen_catalog.presets_given();
END $$;
