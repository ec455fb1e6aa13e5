COMMENT ON FUNCTION @extschema@.idgen_register_node(text) IS
  'a stable, distinct node number for this name';

CREATE OR REPLACE VIEW @extschema@.idgen_nodes AS
  SELECT node, name, since FROM idgen_catalog.registry ORDER BY node;
COMMENT ON VIEW @extschema@.idgen_nodes IS 'the numbers that idgen_register_node has given out';
