-- idgen's own inserts fire no trigger. A row with this database's stamp that comes any other way,
-- as when replication is turned round, is an old copy: its session may have been leased since.
CREATE OR REPLACE FUNCTION idgen_catalog.discard_echo() RETURNS trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF EXISTS (SELECT FROM idgen_catalog.stamp() here
              WHERE here.system_id = new.system_id AND here.database = new.database) THEN
    RETURN NULL;
  END IF;
  RETURN new;
END $$;
COMMENT ON FUNCTION idgen_catalog.discard_echo() IS 'drops copies of this database''s own rows';

CREATE OR REPLACE FUNCTION idgen_catalog.merge_gapless() RETURNS trigger
  AS 'MODULE_PATHNAME', 'idgen_merge_gapless' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION idgen_catalog.merge_gapless() IS
  'merges a restored series or count with the one that is there; the greater count wins';

-- A restored registration that clashes would fail the whole table, whose numbers would then be given
-- out again. The one that is there wins, and the other's number stays taken.
CREATE OR REPLACE FUNCTION idgen_catalog.merge_registration() RETURNS trigger
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  spare_name constant text := format('%s (node %s)', new.name, new.node);
  holder constant text := (SELECT name FROM idgen_catalog.registry WHERE node = new.node);
BEGIN
  IF holder IS NOT NULL THEN
    IF holder NOT IN (new.name, spare_name) THEN
      RAISE WARNING 'node % is registered to "%" here, and to "%" in the rows being loaded',
        new.node, holder, new.name USING HINT = 'Give one of the two databases another number.';
    END IF;
    RETURN NULL;
  ELSIF EXISTS (SELECT FROM idgen_catalog.registry WHERE name = new.name) THEN
    RAISE WARNING '"%" has another number here, so node % is registered to "%"',
      new.name, new.node, spare_name;
    new.name := spare_name;
  END IF;
  RETURN new;
END $$;
COMMENT ON FUNCTION idgen_catalog.merge_registration() IS
  'merges a restored registration with those that are there';

-- pg_restore --disable-triggers switches off the triggers of the dumped tables, and leaves them off
-- for subscriptions. Rows must be merged and announced all the same.
CREATE OR REPLACE FUNCTION idgen_catalog.keep_triggers() RETURNS event_trigger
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
