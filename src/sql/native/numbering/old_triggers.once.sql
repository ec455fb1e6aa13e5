CREATE EVENT TRIGGER idgen_convert_setups ON ddl_command_end WHEN TAG IN ('CREATE TRIGGER')
  EXECUTE FUNCTION idgen_catalog.convert_restored_setups();
ALTER EVENT TRIGGER idgen_convert_setups ENABLE ALWAYS;
