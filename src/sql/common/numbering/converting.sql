-- Set-ups of version 1.1, in an update or a restore.

-- It read fewer values as numbers, and none in a table that inherits. A fault here must not stop a restore.
CREATE OR REPLACE FUNCTION idgen_catalog.go_on_from_old_rows(setup idgen_catalog.setup) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off AS $$
DECLARE
  undo text;
BEGIN
  undo := idgen_catalog.lift_row_security(ARRAY(SELECT tbl FROM idgen_catalog.family_of(setup.tbl) WHERE NOT is_partition));
  PERFORM idgen_catalog.go_on_from_rows(setup);
  EXECUTE undo;
EXCEPTION WHEN OTHERS THEN
  RAISE WARNING 'could not check the numbers of table % against its series: %', setup.tbl, SQLERRM
    USING HINT = 'Mend that, and run ' || idgen_catalog.setup_call(setup);
END $$;

-- Replaces the triggers under their own names, which a dump may go on to switch off.
-- A set-up that had lost the trigger with its columns stays one that has lost a part.
CREATE OR REPLACE FUNCTION idgen_catalog.convert_setup(
    old_triggers oid[], col name, per name[], dated_by name, condition text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old record;
  setup idgen_catalog.setup;
  member regclass;
BEGIN
  SELECT min(tgrelid)::regclass AS tbl, idgen_catalog.trigger_arguments((array_agg(tgargs))[1]) AS given,
         mode() WITHIN GROUP (ORDER BY tgenabled::text) AS enabled,
         min(substring(tgname FROM '^(~idgen.*)_(?:before|after)_[a-z]+$')) AS stem,
         string_agg(format('DROP TRIGGER %I ON %s', tgname, tgrelid::regclass), ';') AS drops
    INTO old FROM pg_trigger WHERE oid = ANY (old_triggers);
  EXECUTE old.drops;
  setup := ROW(old.tbl, col, old.given[2], old.given[3], coalesce(per, '{}'), dated_by, '{}'::name[],
               nullif(condition, 'true'), old.given[1], 1::bigint, false, false);
  FOR member IN SELECT tbl FROM idgen_catalog.family_of(old.tbl) WHERE NOT is_partition LOOP
    setup.tbl := member;
    -- A child may have been numbered by itself.
    CONTINUE WHEN member <> old.tbl AND EXISTS (
      SELECT FROM pg_trigger WHERE tgrelid = member AND tgname LIKE '~idgen%' AND idgen_catalog.first_column_in(oid) = col);
    PERFORM idgen_catalog.create_triggers(
      setup, coalesce(CASE WHEN member = old.tbl THEN old.stem END, idgen_catalog.trigger_stem(member, col)));
  END LOOP;
  setup.tbl := old.tbl;
  PERFORM idgen_catalog.go_on_from_old_rows(setup) WHERE per IS NOT NULL;
  EXECUTE (SELECT concat(string_agg(
             CASE WHEN per IS NULL AND is_record THEN format('DROP TRIGGER %I ON %s', name, tbl::regclass)
                  WHEN old.enabled <> 'O' THEN format('ALTER TABLE %s %s TRIGGER %I', tbl::regclass,
               CASE old.enabled WHEN 'D' THEN 'DISABLE' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE ALWAYS' END, name) END, ';'))
             FROM idgen_catalog.own_triggers(old.tbl, setup.series));
END $$;
