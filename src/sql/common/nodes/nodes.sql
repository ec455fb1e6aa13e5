COMMENT ON FUNCTION @extschema@.idgen_set_node(integer) IS 'numbers this database, from commit on';
COMMENT ON FUNCTION @extschema@.idgen_current_node() IS 'this database''s node number, or NULL';
