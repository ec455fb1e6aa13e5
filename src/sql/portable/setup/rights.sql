-- A function that is not for all is a shell with its caller's rights, around one that runs as idgen's
-- owner and begins with this. In the signature, %1$s stands for idgen's schema.
CREATE OR REPLACE FUNCTION idgen_catalog.require_right(caller idgen_catalog.caller, preset text, signature text)
  RETURNS boolean
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  role constant oid := idgen_catalog.role_of(caller);
BEGIN
  IF has_column_privilege(role, 'idgen_catalog.rights'::regclass::oid, preset, 'REFERENCES') THEN
    RETURN true;
  END IF;
  RETURN idgen_catalog.was_granted(role, to_regprocedure(format('%1$s.' || signature, idgen_catalog.home())))
      OR idgen_catalog.require_preset(role, preset, 'function ' || split_part(signature, '(', 1));
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.run_grants(statements text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  EXECUTE statements;
END $$;
