-- For WITHOUT OVERLAPS, which pg_upgrade may have brought since the operator class was made.
DO $$
DECLARE
  family constant oid := (
    SELECT f.oid FROM pg_opfamily f JOIN pg_am m ON m.oid = opfmethod
     WHERE (amname, opfname, opfnamespace) = ('gist', 'idgen_ops', idgen_catalog.home()));
BEGIN
  IF to_regproc('gist_translate_cmptype_common') IS NOT NULL
     AND NOT EXISTS (SELECT FROM pg_amproc WHERE amprocfamily = family AND amprocnum = 12) THEN
    EXECUTE format('ALTER OPERATOR FAMILY %s.idgen_ops USING gist ADD FUNCTION 12 ("any", "any") '
                   'gist_translate_cmptype_common(integer)', idgen_catalog.home());
  END IF;
END $$;
