COMMENT ON FUNCTION @extschema@.idgen_register_node(text) IS
  'a stable, distinct node number for this name';

-- The subquery keeps a blanket GRANT ALL from making it writable.
CREATE OR REPLACE VIEW @extschema@.idgen_nodes WITH (security_barrier) AS
  SELECT node, name, since FROM (TABLE idgen_catalog.registry) registry
   WHERE idgen_catalog.require_monitor('view idgen_nodes') ORDER BY node;
COMMENT ON VIEW @extschema@.idgen_nodes IS 'the numbers that idgen_register_node has given out';
