-- This runs as a superuser, like check_setup.
CREATE OR REPLACE FUNCTION idgen_catalog.check_schema()
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
WITH RECURSIVE base_type (oid, base, modifier) AS (
  SELECT id::oid, id::oid, -1 FROM idgen_catalog.id_type() id
  UNION ALL
  SELECT t.oid, b.base, greatest(t.typtypmod, b.modifier)
    FROM pg_type t JOIN base_type b ON b.oid = t.typbasetype
), reference AS (
  SELECT c.conrelid AS tbl, k.col, c.confrelid AS key_tbl, k.key_col,
         a.attname, a.atttypid, a.atttypmod, a.attcollation
    FROM pg_constraint c, unnest(c.conkey, c.confkey) k (col, key_col), pg_attribute a
   WHERE c.contype = 'f' AND c.conparentid = 0 AND (a.attrelid, a.attnum) = (c.conrelid, k.col)
)
SELECT 'error', format('%s.%I', r.tbl::regclass, r.attname),
       format('the column has type %s, but references a key of type %s',
              format_type(b.base, own), format_type(b.base, theirs)),
       format('ALTER TABLE %s ALTER COLUMN %I TYPE %s; -- or reference another table',
              r.tbl::regclass, r.attname, format_type(b.base, theirs))
  FROM reference r
  JOIN pg_attribute k ON (k.attrelid, k.attnum) = (r.key_tbl, r.key_col)
  JOIN base_type b ON b.oid = r.atttypid
  JOIN base_type kb ON kb.oid = k.atttypid,
       LATERAL (SELECT greatest(r.atttypmod, b.modifier) AS own,
                       greatest(k.atttypmod, kb.modifier) AS theirs) class
 WHERE own >= 0 AND theirs >= 0 AND own <> theirs
UNION ALL
SELECT 'warning', format('%s.%I', r.tbl::regclass, r.attname),
       'the string column references an idgen key, whose rows PostgreSQL then cannot delete',
       format('ALTER TABLE %s ALTER COLUMN %I TYPE %s;', r.tbl::regclass, r.attname, kb.base::regtype)
  FROM reference r
  JOIN pg_attribute k ON (k.attrelid, k.attnum) = (r.key_tbl, r.key_col)
  JOIN base_type kb ON kb.oid = k.atttypid
 WHERE r.attcollation <> 0
UNION ALL
SELECT 'error', t.tgrelid::regclass::text,
       format('idgen''s trigger %I does not always fire, so a restore or a subscription is unsafe',
              t.tgname),
       format('ALTER TABLE %s ENABLE ALWAYS TRIGGER %I; -- as a superuser', t.tgrelid::regclass, t.tgname)
  FROM pg_trigger t JOIN pg_proc p ON p.oid = t.tgfoid JOIN pg_class c ON c.oid = t.tgrelid
 WHERE p.pronamespace = 'idgen_catalog'::regnamespace AND c.relnamespace = p.pronamespace AND t.tgenabled <> 'A'
UNION ALL
SELECT 'error', evtname, 'idgen''s event trigger does not always fire, so a restore is unsafe',
       format('ALTER EVENT TRIGGER %I ENABLE ALWAYS; -- as a superuser', evtname)
  FROM pg_event_trigger WHERE evtname IN ('idgen_keep_triggers', 'idgen_convert_setups', 'idgen_follow_grants')
   AND evtenabled <> 'A'
UNION ALL
SELECT 'warning', 'idgen_ops', 'the GiST operator class came from a server without WITHOUT OVERLAPS',
       format('ALTER OPERATOR FAMILY %s.idgen_ops USING gist ADD FUNCTION 12 ("any", "any") '
              'pg_catalog.gist_translate_cmptype_common(integer); -- as a superuser',
              f.opfnamespace::regnamespace)
  FROM pg_opfamily f JOIN pg_am m ON m.oid = f.opfmethod AND m.amname = 'gist'
 WHERE f.opfnamespace = idgen_catalog.home() AND f.opfname = 'idgen_ops'
   AND to_regproc('gist_translate_cmptype_common') IS NOT NULL
   AND NOT EXISTS (SELECT FROM pg_amproc WHERE amprocfamily = f.oid AND amprocnum = 12)
   AND EXISTS (SELECT FROM pg_opclass c JOIN pg_depend ON (refclassid, refobjid) = (c.tableoid, c.oid)
                WHERE opcfamily = f.oid AND classid = 'pg_class'::regclass)
UNION ALL
SELECT * FROM idgen_catalog.check_masks()
UNION ALL
SELECT * FROM idgen_catalog.check_sequences()
UNION ALL
SELECT 'error', name, 'the key is stored with different secrets',
       '-- Copy the right secret from idgen_catalog.key, then drop the key and create it with that.'
  FROM idgen_catalog.key GROUP BY name HAVING count(DISTINCT secret) > 1
$$;
COMMENT ON FUNCTION idgen_catalog.check_schema() IS
  'the findings of idgen_check about tables, constraints, sequences and keys';
