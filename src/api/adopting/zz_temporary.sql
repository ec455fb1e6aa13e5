CREATE FUNCTION idgen_catalog.home() RETURNS regnamespace
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
  RETURN (SELECT extnamespace FROM pg_extension WHERE extname = 'idgen');
COMMENT ON FUNCTION idgen_catalog.home() IS 'the schema of idgen''s functions';

