-- Some tables took the default access method. PostgreSQL 14 cannot change a table's.
DO $$
DECLARE
  other regclass;
BEGIN
  FOR other IN SELECT c.oid FROM pg_class c JOIN pg_am m ON m.oid = relam
                WHERE relnamespace = 'idgen_catalog'::regnamespace AND relkind = 'r' AND amname <> 'heap'
                  AND current_setting('server_version_num')::integer >= 150000
  LOOP
    EXECUTE format('ALTER TABLE %s SET ACCESS METHOD heap', other);
  END LOOP;
END $$;

-- Adoption's types and helpers are all made anew. The old idgen_adopt_ddl lets go of them, and stays for its grants.
DO $$ BEGIN
  IF to_regtype('idgen_catalog.adopt_plan') IS NOT NULL THEN
    IF to_regprocedure('@extschema@.idgen_adopt_ddl(regclass, text, text, text, name)') IN (
         SELECT objid FROM pg_depend WHERE (refclassid, refobjid) = ('pg_proc'::regclass, 'idgen_catalog.adopt_statements'::regproc)) THEN
      CREATE OR REPLACE FUNCTION @extschema@.idgen_adopt_ddl(
        tbl regclass, kind text DEFAULT NULL, class text DEFAULT NULL, layout text DEFAULT NULL, col name DEFAULT NULL)
        RETURNS SETOF text LANGUAGE sql AS 'SELECT NULL';
    END IF;
    EXECUTE 'DROP FUNCTION ' || (SELECT string_agg(oid::regprocedure::text, ', ') FROM pg_proc
                                  WHERE pronamespace = 'idgen_catalog'::regnamespace AND starts_with(proname, 'adopt_'));
    DROP TYPE idgen_catalog.adopt_plan, idgen_catalog.adopt_column, idgen_catalog.adopt_dependent, idgen_catalog.adopt_step;
  END IF;
END $$;
