CREATE TABLE idgen_catalog.registry (
  name text COLLATE "C" PRIMARY KEY,
  node integer NOT NULL UNIQUE CHECK (node BETWEEN 0 AND 1023),
  since timestamptz NOT NULL DEFAULT now()
);
GRANT SELECT, INSERT ON idgen_catalog.registry TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.registry', '');

CREATE FUNCTION @extschema@.idgen_register_node(name text) RETURNS integer
  LANGUAGE plpgsql VOLATILE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number integer;
BEGIN
  IF name IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'node name must not be null';
  ELSIF octet_length(name) NOT BETWEEN 1 AND 1024 THEN
    RAISE invalid_parameter_value USING MESSAGE = 'a node name must have 1 to 1024 bytes';
  END IF;
  LOCK TABLE idgen_catalog.registry IN SHARE ROW EXCLUSIVE MODE;
  SELECT node INTO number FROM idgen_catalog.registry r WHERE r.name = $1 COLLATE "C";
  IF FOUND THEN
    RETURN number;
  END IF;

  -- Every database with no number draws as node 0. Under a snapshot older than the last
  -- registration, ON CONFLICT makes the clash a serialization failure.
  INSERT INTO idgen_catalog.registry
  SELECT $1, free FROM generate_series(1, 1023) free
   WHERE free NOT IN (SELECT node FROM idgen_catalog.registry
                      UNION ALL SELECT node FROM idgen_catalog.node)
   ORDER BY free LIMIT 1
      ON CONFLICT DO NOTHING RETURNING node INTO number;
  IF NOT FOUND THEN
    RAISE sequence_generator_limit_exceeded USING MESSAGE = 'all node numbers are taken';
  END IF;
  RETURN number;
END $$;
COMMENT ON FUNCTION @extschema@.idgen_register_node(text) IS
  'a stable, distinct node number for this name';
REVOKE ALL ON FUNCTION @extschema@.idgen_register_node(text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_register_node(text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE VIEW @extschema@.idgen_nodes AS
  SELECT node, name, since FROM idgen_catalog.registry ORDER BY node;
COMMENT ON VIEW @extschema@.idgen_nodes IS 'the numbers that idgen_register_node has given out';
GRANT SELECT ON @extschema@.idgen_nodes TO pg_database_owner WITH GRANT OPTION;
GRANT SELECT ON @extschema@.idgen_nodes TO pg_monitor;

