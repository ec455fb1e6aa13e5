CREATE TRIGGER merge BEFORE INSERT ON idgen_catalog.gapless_series
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.merge_gapless();
ALTER TABLE idgen_catalog.gapless_series ENABLE ALWAYS TRIGGER merge;

CREATE TRIGGER merge BEFORE INSERT OR UPDATE ON idgen_catalog.gapless_count
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.merge_gapless();
ALTER TABLE idgen_catalog.gapless_count ENABLE ALWAYS TRIGGER merge;

CREATE TRIGGER merge BEFORE INSERT ON idgen_catalog.registry
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.merge_registration();
ALTER TABLE idgen_catalog.registry ENABLE ALWAYS TRIGGER merge;

CREATE EVENT TRIGGER idgen_keep_triggers ON ddl_command_end WHEN TAG IN ('ALTER TABLE')
  EXECUTE FUNCTION idgen_catalog.keep_triggers();
ALTER EVENT TRIGGER idgen_keep_triggers ENABLE ALWAYS;
