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
