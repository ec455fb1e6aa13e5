-- Fails, as it must, if someone made the schema beforehand.
CREATE SCHEMA idgen_catalog;
COMMENT ON SCHEMA idgen_catalog IS 'the stored state and the workings of idgen';
