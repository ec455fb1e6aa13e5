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
