-- These functions have more arguments, and keep their grants, without their becoming initial ones.
DO $$
DECLARE
  old oid;
  new oid;
BEGIN
  FOR old, new IN
    SELECT to_regprocedure('@extschema@.' || kept || ')'), ('@extschema@.' || kept || ', ' || added || ')')::regprocedure
      FROM (VALUES ('idgen_number_rows(regclass, name, text, text, name[], name, text, text', 'bigint, boolean, boolean'),
                   ('idgen_adopt_ddl(regclass, text, text, text, name', 'regclass')) signature (kept, added)
  LOOP
    CONTINUE WHEN NOT EXISTS (SELECT FROM idgen_catalog.member WHERE oid = old);
    UPDATE pg_proc SET proacl = (SELECT proacl FROM pg_proc WHERE oid = old) WHERE oid = new;
    UPDATE pg_shdepend SET objid = new WHERE (classid, objid, deptype) = ('pg_proc'::regclass, old, 'a')
       AND dbid = (SELECT oid FROM pg_database WHERE datname = current_database());
    EXECUTE format('DROP FUNCTION %s', old::regprocedure);
  END LOOP;
END $$;

-- Reading a table's condition can run its owner's code.
CREATE FUNCTION idgen_catalog.convert_as_owner(tbl oid) RETURNS void
  AS 'MODULE_PATHNAME', 'idgen_convert_as_owner' LANGUAGE c STRICT;
DO $$
DECLARE
  tbl regclass;
BEGIN
  FOR tbl IN SELECT DISTINCT tgrelid FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid
              WHERE tgfoid = '@extschema@.idgen_number_row()'::regprocedure AND tgparentid = 0
                AND NOT pg_is_other_temp_schema(relnamespace) ORDER BY 1
  LOOP
    BEGIN
      PERFORM idgen_catalog.convert_as_owner(tbl);
    EXCEPTION WHEN insufficient_privilege THEN
      RAISE WARNING 'table % refuses writes until idgen_number_rows is called for it again', tbl
        USING DETAIL = format('Its owner could not replace its triggers: %s.', SQLERRM);
    END;
  END LOOP;
END $$;
DROP FUNCTION idgen_catalog.convert_as_owner;

SELECT idgen_catalog.take_over_grants();
SELECT idgen_catalog.run_grants(format('GRANT REFERENCES (%I) ON idgen_catalog.rights TO PUBLIC', attname))
  FROM pg_attribute WHERE attrelid = 'idgen_catalog.rights'::regclass AND attname = ANY (current_setting('idgen.opened')::name[]);
