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
