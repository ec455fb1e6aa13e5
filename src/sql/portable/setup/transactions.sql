-- What stands in for the native edition's waits for the disk.

CREATE OR REPLACE FUNCTION idgen_catalog.prepare_transaction(caller text) RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.drawing_node(caller), setval('idgen_catalog.flush', 1),
          set_config('idgen_portable.prepared', 'on', true);
  RETURN true;
END $$;

-- For values that are meant to leave the database.
CREATE OR REPLACE FUNCTION idgen_catalog.commit_to_disk() RETURNS text
  LANGUAGE sql RETURN CASE WHEN current_setting('synchronous_commit') = 'off'
                        THEN set_config('synchronous_commit', 'local', true) END;

-- True, once the transaction may draw and will commit what it draws.
CREATE OR REPLACE FUNCTION idgen_catalog.ready_for(caller text) RETURNS boolean
  LANGUAGE sql RETURN CASE WHEN current_setting('idgen_portable.prepared', true) = 'on' THEN true
                           ELSE idgen_catalog.prepare_transaction(caller) END;
