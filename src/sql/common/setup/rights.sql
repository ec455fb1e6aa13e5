-- Who may use a new function or view of idgen's own schema. A function is open to all, unless it runs
-- as its owner or is listed here. This is no GRANT beside each object, since an update must leave
-- what users have granted and revoked.
CREATE OR REPLACE FUNCTION idgen_catalog.give_usual_rights(object idgen_catalog.member) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  for_owner constant name[] := '{
    idgen_set_node, idgen_current_node, idgen_advance, idgen_lease, idgen_release, idgen_gapless,
    idgen_gapless_set, idgen_gapless_drop, idgen_snowflake_advance, idgen_create_key, idgen_drop_key, idgen_mask,
    idgen_unmask, idgen_mask_bigint, idgen_unmask_bigint, idgen_mask_code, idgen_unmask_code}';
  is_for_monitors constant boolean := object.kind = 'VIEW' OR object.name = 'idgen_check';
  privilege constant text :=
    CASE object.kind WHEN 'VIEW' THEN 'SELECT ON ' ELSE 'EXECUTE ON FUNCTION ' END || object.identity;
BEGIN
  IF NOT object.is_internal AND (is_for_monitors OR object.name = ANY (for_owner)
                                 OR (SELECT prosecdef FROM pg_proc WHERE oid = object.oid)) THEN
    EXECUTE format('REVOKE %s FROM PUBLIC; GRANT %1$s TO pg_database_owner WITH GRANT OPTION', privilege);
    IF is_for_monitors THEN
      EXECUTE format('GRANT %s TO pg_monitor', privilege);
    END IF;
  ELSIF object.name IN ('numbering_part', 'numbering_state', 'stopped_numbering') THEN
    -- They show no more than pg_trigger does. A backup role of an earlier version must read the table.
    EXECUTE format('GRANT SELECT ON %s TO PUBLIC', object.identity);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.give_usual_rights(idgen_catalog.member) IS
  'grants a new function or view to those who are meant to have it';
