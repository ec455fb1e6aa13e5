CREATE TABLE idgen_catalog.registry (
  name text COLLATE "C" PRIMARY KEY,
  node integer NOT NULL UNIQUE CHECK (node BETWEEN 0 AND 1023),
  since timestamptz NOT NULL DEFAULT now()
);
GRANT SELECT, INSERT ON idgen_catalog.registry TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.registry', '');

-- A restored registration that clashes would fail the whole table, whose numbers would then be given
-- out again. The one that is there wins, and the other's number stays taken.
CREATE FUNCTION idgen_catalog.merge_registration() RETURNS trigger
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  spare_name constant text := format('%s (node %s)', new.name, new.node);
  holder constant text := (SELECT name FROM idgen_catalog.registry WHERE node = new.node);
BEGIN
  IF holder IS NOT NULL THEN
    IF holder NOT IN (new.name, spare_name) THEN
      RAISE WARNING 'node % is registered to "%" here, and to "%" in the rows being loaded',
        new.node, holder, new.name USING HINT = 'Give one of the two databases another number.';
    END IF;
    RETURN NULL;
  ELSIF EXISTS (SELECT FROM idgen_catalog.registry WHERE name = new.name) THEN
    RAISE WARNING '"%" has another number here, so node % is registered to "%"',
      new.name, new.node, spare_name;
    new.name := spare_name;
  END IF;
  RETURN new;
END $$;
COMMENT ON FUNCTION idgen_catalog.merge_registration() IS
  'merges a restored registration with those that are there';
REVOKE ALL ON FUNCTION idgen_catalog.merge_registration() FROM PUBLIC;
CREATE TRIGGER merge BEFORE INSERT ON idgen_catalog.registry
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.merge_registration();
ALTER TABLE idgen_catalog.registry ENABLE ALWAYS TRIGGER merge;

CREATE FUNCTION @extschema@.idgen_register_node(name text) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp;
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

