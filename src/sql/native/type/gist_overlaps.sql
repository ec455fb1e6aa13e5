-- For WITHOUT OVERLAPS. After pg_upgrade from an older server, idgen_check advises the same.
DO $$ BEGIN
  IF to_regproc('gist_translate_cmptype_common') IS NOT NULL THEN
    EXECUTE format('ALTER OPERATOR FAMILY %s.idgen_ops USING gist ADD FUNCTION 12 ("any", "any") '
                   'gist_translate_cmptype_common(integer)',
                   (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'idgen'));
  END IF;
END $$;
