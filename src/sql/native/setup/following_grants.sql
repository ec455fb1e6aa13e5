-- idgen's objects belong to a superuser, so what an admin grants on them bears the admin's name as its
-- grantor, and only a superuser could restore it. So the grant is made again in the owner's name, and
-- so is an admin's REVOKE, and each that its DROP OWNED makes.

-- The objects of idgen's that a GRANT or a REVOKE names, each with each grantee.
CREATE OR REPLACE FUNCTION idgen_catalog.named_in(command pg_ddl_command)
  RETURNS TABLE (object oid, item aclitem, cascades boolean)
  AS 'MODULE_PATHNAME', 'idgen_named_in' LANGUAGE c STABLE STRICT;

CREATE OR REPLACE FUNCTION idgen_catalog.take_over_grants() RETURNS void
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

CREATE OR REPLACE FUNCTION idgen_catalog.follow_grant(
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

CREATE OR REPLACE FUNCTION idgen_catalog.follow_grants() RETURNS event_trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.follow_grant(idgen_catalog.me(), tg_tag = 'GRANT', array_agg(object), array_agg(item), bool_or(cascades))
     FROM pg_event_trigger_ddl_commands(), idgen_catalog.named_in(command) HAVING count(*) > 0;
END $$;
