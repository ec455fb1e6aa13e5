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
