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
