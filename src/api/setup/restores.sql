-- pg_restore --disable-triggers switches off the triggers of the dumped tables, and leaves them off
-- for subscriptions. Rows must be merged and announced all the same.
CREATE FUNCTION idgen_catalog.keep_triggers() RETURNS event_trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  statement text;
BEGIN
  -- Nobody else can have altered those tables.
  IF current_setting('is_superuser') <> 'on' THEN
    RETURN;
  END IF;
  FOR statement IN
    SELECT format('ALTER TABLE %s %s', c.oid::regclass,
                  string_agg(format('ENABLE ALWAYS TRIGGER %I', t.tgname), ', '))
      FROM pg_extension e
      JOIN pg_class c ON c.oid = ANY (e.extconfig)
      JOIN pg_trigger t ON t.tgrelid = c.oid AND t.tgenabled <> 'A'
      JOIN pg_proc p ON p.oid = t.tgfoid AND p.pronamespace = c.relnamespace
     WHERE e.extname = 'idgen' GROUP BY c.oid
  LOOP
    EXECUTE statement;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.keep_triggers() IS 'switches idgen''s own triggers on again';
CREATE EVENT TRIGGER idgen_keep_triggers ON ddl_command_end WHEN TAG IN ('ALTER TABLE')
  EXECUTE FUNCTION idgen_catalog.keep_triggers();
ALTER EVENT TRIGGER idgen_keep_triggers ENABLE ALWAYS;

