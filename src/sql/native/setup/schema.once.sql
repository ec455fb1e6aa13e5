-- The portable edition has the same names.
DO $$ BEGIN
  IF EXISTS (SELECT FROM pg_proc JOIN pg_namespace n ON n.oid = pronamespace
              WHERE nspname = 'idgen_catalog' AND proname = 'portable_version') THEN
    RAISE duplicate_object USING MESSAGE = 'this database has the portable edition of idgen',
      HINT = 'idgen-move copies it to a database with the native edition.';
  END IF;
END $$;

-- Fails, as it must, if someone made the schema beforehand.
CREATE SCHEMA idgen_catalog;
COMMENT ON SCHEMA idgen_catalog IS 'the stored state of idgen';
GRANT USAGE ON SCHEMA idgen_catalog TO pg_database_owner WITH GRANT OPTION;
-- Numbering runs with its caller's rights. What is here is closed, or checks them.
GRANT USAGE ON SCHEMA idgen_catalog TO PUBLIC;

-- Grants that the owner passes on are restored as pg_database_owner, which must see the schema.
DO $$
DECLARE
  home pg_namespace;
  installer oid;
  initial pg_init_privs;
BEGIN
  SELECT n.* INTO home FROM pg_namespace n JOIN pg_extension e ON e.extnamespace = n.oid
   WHERE e.extname = 'idgen';
  SELECT extowner INTO installer FROM pg_extension WHERE extname = 'idgen';
  IF has_schema_privilege('pg_database_owner', home.oid, 'USAGE')
     OR NOT has_schema_privilege(installer, home.oid, 'CREATE, USAGE WITH GRANT OPTION') THEN
    RETURN;
  END IF;
  -- A script's GRANT makes the schema's whole list its initial one, which pg_dump then leaves out.
  -- The schema is not the extension's, so put the record back as it was. No statement does that:
  -- only ALTER EXTENSION ... DROP removes the record, and the extension's own schema cannot be added.
  SELECT * INTO initial FROM pg_init_privs
   WHERE classoid = 'pg_namespace'::regclass AND objoid = home.oid;
  EXECUTE format('GRANT USAGE ON SCHEMA %I TO pg_database_owner', home.nspname);
  DELETE FROM pg_init_privs WHERE classoid = 'pg_namespace'::regclass AND objoid = home.oid;
  DELETE FROM pg_shdepend
   WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
     AND classid = 'pg_namespace'::regclass AND objid = home.oid AND deptype = 'i'
     AND initial.objoid IS NULL;
  INSERT INTO pg_init_privs SELECT initial.* WHERE initial.objoid IS NOT NULL;
END $$;
