CREATE EVENT TRIGGER idgen_follow_grants ON ddl_command_end WHEN TAG IN ('GRANT', 'REVOKE', 'DROP OWNED')
  EXECUTE FUNCTION idgen_catalog.follow_grants();
ALTER EVENT TRIGGER idgen_follow_grants ENABLE ALWAYS;

DO $$
DECLARE
  home constant oid := idgen_catalog.home();
  installer constant oid := idgen_catalog.installer();
BEGIN
  -- What the database's owner passes on is taken back as pg_database_owner, which must see the schema.
  IF NOT has_schema_privilege('pg_database_owner', home, 'USAGE')
     AND has_schema_privilege(installer, home, 'CREATE, USAGE WITH GRANT OPTION') THEN
    PERFORM idgen_catalog.run_grants(format('GRANT USAGE ON SCHEMA %s TO pg_database_owner', home::regnamespace));
  END IF;
  -- So that it can dump, and stays an admin after a restore by another.
  IF NOT pg_has_role(installer, 'pg_database_owner', 'USAGE') THEN
    PERFORM idgen_catalog.give_preset(installer, 'admin');
  END IF;
END $$;
