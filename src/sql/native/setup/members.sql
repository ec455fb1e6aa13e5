-- The extension's functions, tables and views, in the same form as in the portable edition.
CREATE OR REPLACE VIEW idgen_catalog.member AS
  SELECT object.*
    FROM pg_extension e
    JOIN pg_depend ON (refclassid, refobjid, deptype) = (e.tableoid, e.oid, 'e'),
         LATERAL (
           SELECT oid, 'FUNCTION' AS kind, oid::regprocedure::text AS identity, proname AS name,
                  pronamespace <> extnamespace AS is_internal, proacl AS privileges,
                  tableoid::regclass AS catalog
             FROM pg_proc WHERE (tableoid, oid) = (classid, objid)
           UNION ALL
           SELECT oid, CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END, oid::regclass::text, relname,
                  relnamespace <> extnamespace, relacl, tableoid::regclass
             FROM pg_class WHERE (tableoid, oid) = (classid, objid)) object
   WHERE extname = 'idgen';
