-- Before a row is stored. The steps pass their results on in settings, which a rollback undoes:
--
--   the condition of a trigger that never fires shows the row's values;
--   propose runs as idgen's owner. It holds the series, picks the number and leaves a note;
--   fill_in writes the number into the row, as the writer, since a domain's check is somebody's code.

-- Statements in triggers have notes of their own.
CREATE OR REPLACE FUNCTION idgen_catalog.setting_for(what text, stem text, depth integer) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN 'idgen_portable.' || what || depth::text || '_' || to_hex(hashtextextended(stem COLLATE "C", 0));

-- As it is declared immutable, a trigger's condition calls it once in each statement.
CREATE OR REPLACE FUNCTION idgen_catalog.statement_mark() RETURNS text
  LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN pg_catalog.gen_random_uuid(); END';

CREATE OR REPLACE FUNCTION idgen_catalog.series_of(stem text, per text[]) RETURNS text
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  value text;
BEGIN
  FOREACH value IN ARRAY per LOOP
    stem := stem || idgen_catalog.series_suffix(value);
  END LOOP;
  RETURN stem;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.serial_in(rules idgen_catalog.row_rules, facts idgen_catalog.row_facts)
  RETURNS bigint[]
  LANGUAGE sql STABLE
  RETURN CASE WHEN NOT idgen_catalog.is_blank(facts.number) THEN idgen_catalog.read_loosely(
    rules.f, facts.number, facts.printed, idgen_catalog.reading_node(), idgen_catalog.is_integer(rules.type), rules.may_differ) END;

-- Whether the row has a number, or a label that it must keep.
CREATE OR REPLACE FUNCTION idgen_catalog.is_fixed(rules idgen_catalog.row_rules, facts idgen_catalog.row_facts)
  RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN NOT idgen_catalog.is_blank(facts.number) AND (facts.is_due OR idgen_catalog.serial_in(rules, facts) IS NOT NULL);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.day_of(rules idgen_catalog.row_rules, at numeric) RETURNS timestamp
  LANGUAGE sql RETURN idgen_catalog.date_for(rules.f, rules.zone, ROW(floor(at * 1000), rules.is_on_calendar));

CREATE OR REPLACE FUNCTION idgen_catalog.printed_for(
    tbl oid, rules idgen_catalog.row_rules, facts idgen_catalog.row_facts, day timestamp, node integer,
    claim idgen_catalog.claim) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  printed text;
BEGIN
  FOR n IN 1 .. cardinality(facts.printed) LOOP
    PERFORM idgen_catalog.require_given('a column that the format prints', facts.printed[n] IS NOT NULL);
    rules.format := replace(rules.format, format('{col:%s}', n), replace(replace(facts.printed[n], '{', '{{'), '}', '}}'));
    PERFORM idgen_catalog.limited('the format with the values of its columns', rules.format, 256)
      WHERE n = cardinality(facts.printed);
  END LOOP;
  printed := idgen_catalog.print_digits(rules.f, day, node, idgen_catalog.digits_of(rules.f, claim.count), facts.printed);
  IF NOT idgen_catalog.is_integer(rules.type) THEN
    RETURN CASE rules.type WHEN 'bpchar'::regtype THEN rtrim(printed) ELSE printed END;
  END IF;
  -- A column can drop leading zeros, and two numbers could then be alike.
  facts.number := ltrim(printed, '0');
  IF printed COLLATE "C" !~ '^[0-9]+$' THEN
    PERFORM idgen_catalog.refuse_row('unfit', tbl, NULL);
  ELSIF printed::numeric >= 2.0 ^ (CASE rules.type WHEN 'int2'::regtype THEN 15 WHEN 'int4'::regtype THEN 31 ELSE 63 END) THEN
    PERFORM idgen_catalog.refuse_row('overflow', tbl, NULL);
  ELSIF facts.number <> printed AND idgen_catalog.serial_in(rules, facts) IS DISTINCT FROM ARRAY[claim.period, claim.count] THEN
    PERFORM idgen_catalog.refuse_row('unfit', tbl, NULL);
  END IF;
  RETURN facts.number;
END $$;

-- Holds the series for the number that the row has, or else for the next. NULL for a label.
CREATE OR REPLACE FUNCTION idgen_catalog.make_claim(
    tbl oid, owner oid, stem text, rules idgen_catalog.row_rules, facts idgen_catalog.row_facts)
  RETURNS idgen_catalog.claim
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  draws constant boolean := idgen_catalog.is_blank(facts.number);
  claim idgen_catalog.claim;
  serial bigint[];
  day timestamp;
  node integer;
BEGIN
  IF NOT draws THEN
    serial := idgen_catalog.serial_in(rules, facts);
    IF serial IS NULL THEN
      RETURN NULL;
    END IF;
  ELSIF rules.is_dated AND facts.at IS NULL THEN
    PERFORM idgen_catalog.refuse_row('undated', tbl, NULL);
  ELSE
    day := idgen_catalog.day_of(rules, coalesce(facts.at, extract(epoch FROM now())));
    serial := ARRAY[idgen_catalog.period_of(rules.f, day)];
  END IF;
  IF NOT idgen_catalog.may_draw_gapless(owner) THEN
    PERFORM idgen_catalog.refuse_row('owner', tbl, NULL);
  END IF;
  node := idgen_catalog.drawing_node('idgen_gapless()');
  claim := idgen_catalog.hold(idgen_catalog.series_of(stem, facts.per), serial[1], serial[2], rules.start_at);
  IF claim.count > rules.widest_count THEN
    PERFORM idgen_catalog.refuse_row('outgrown', tbl, NULL);
  END IF;
  claim.number := CASE WHEN draws THEN idgen_catalog.printed_for(tbl, rules, facts, day, node, claim) ELSE facts.number END;
  RETURN claim;
END $$;

-- Keeps the last number of each series that went to no row, for the end of the statement.
CREATE OR REPLACE FUNCTION idgen_catalog.note_unstored(stem text, claim idgen_catalog.claim) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setting constant text := idgen_catalog.setting_for('unstored', stem, 0);
  known constant text := coalesce(nullif(current_setting(setting, true), ''), '{}');
BEGIN
  IF octet_length(known) < 16384 THEN
    PERFORM set_config(setting, (known::jsonb || jsonb_build_object(claim.series, claim::text))::text, true);
  END IF;
END $$;

-- As it is now, whatever the snapshot.
CREATE OR REPLACE FUNCTION idgen_catalog.name_of_column(tbl oid, number smallint) RETURNS text
  LANGUAGE sql STABLE
  RETURN (pg_identify_object_as_address('pg_class'::regclass, tbl, number)).object_names[3];

CREATE OR REPLACE FUNCTION idgen_catalog.make_note(
    of_table oid, step text, stem text, rules idgen_catalog.row_rules) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
  setting constant text := idgen_catalog.setting_for('note', stem, pg_trigger_depth() - 1);
  -- For a proposal that was waiting when a function of its statement wrote to the table.
  aside constant text := setting || '_aside';
  earlier idgen_catalog.row_note := nullif(current_setting(setting, true), '')::idgen_catalog.row_note;
  state record;
  -- The row, the writer's search_path and the statement's mark.
  shown text[];
  new idgen_catalog.row_facts;
  old idgen_catalog.row_facts;
  is_restoring boolean;
  draws boolean := false;
  fills boolean := false;
  claim idgen_catalog.claim;
BEGIN
  SELECT is_complete, owner, idgen_catalog.name_of_column(tbl, number) AS col INTO state
    FROM idgen_catalog.numbering_state WHERE tbl = of_table AND series = stem;
  IF state.is_complete IS NOT TRUE THEN
    -- Only an old snapshot misses the very trigger that is running.
    PERFORM idgen_catalog.refuse_row(CASE WHEN FOUND THEN 'incomplete' ELSE 'stale' END, of_table, NULL);
  END IF;
  shown := current_setting('idgen_portable.new')::text[];
  new := shown[1]::idgen_catalog.row_facts;
  is_restoring := idgen_catalog.is_restoring(shown[2]);
  IF step = 'UPDATE' THEN
    old := current_setting('idgen_portable.old')::idgen_catalog.row_facts;
  END IF;

  IF earlier.step = 'MOVE' AND step = 'INSERT' AND earlier.tbl <> of_table AND pg_partition_root(of_table) IS NOT NULL THEN
    step := 'MOVE';
    old := earlier.old::idgen_catalog.row_facts;
  ELSIF earlier.step = 'MOVE' THEN
    PERFORM idgen_catalog.require_deletable(of_table, rules, earlier.old::idgen_catalog.row_facts);
  ELSIF earlier.is_drawn THEN
    PERFORM idgen_catalog.note_unstored(stem, earlier.claim);
    PERFORM set_config(aside, earlier::text, true) WHERE earlier.statement <> shown[3];
  ELSIF (nullif(current_setting(aside, true), '')::idgen_catalog.row_note).statement = shown[3] THEN
    earlier := current_setting(aside)::idgen_catalog.row_note;
    PERFORM set_config(aside, '', true);
  END IF;
  -- A move, or ON CONFLICT DO UPDATE SET no = EXCLUDED.no, passes on a proposal to a row that was not stored.
  IF earlier.is_drawn AND (step = 'MOVE' OR step = 'UPDATE' AND earlier.statement = shown[3]) THEN
    fills := (earlier.claim).number COLLATE "C" = new.number;
  END IF;
  IF fills AND step = 'UPDATE' AND (NOT new.is_due OR idgen_catalog.is_fixed(rules, old)) THEN
    new.number := CASE WHEN old.number IS NOT NULL THEN idgen_catalog.limited('number', old.number, 1024) END;
  ELSIF fills THEN
    new.number := NULL;
  END IF;

  IF is_restoring THEN
    PERFORM idgen_catalog.lock_for_restore();
  END IF;
  draws := idgen_catalog.is_blank(new.number) AND new.is_due AND NOT is_restoring;
  IF draws OR NOT idgen_catalog.is_blank(new.number) AND new::text COLLATE "C" IS DISTINCT FROM old::text
       AND (new.number COLLATE "C" IS DISTINCT FROM old.number OR rules.in_order AND new.at IS DISTINCT FROM old.at
            OR new.printed <> '{}' AND idgen_catalog.serial_in(rules, old) IS NULL) THEN
    claim := idgen_catalog.make_claim(of_table, state.owner, stem, rules, new);
    new.number := coalesce(claim.number, new.number);
  END IF;
  RETURN set_config(setting, ROW(of_table, step, shown[3], new::text, old::text, draws, claim)::text, true)
      || set_config('idgen_portable.fill', CASE WHEN draws OR fills
                      THEN json_build_object(state.col, new.number)::text ELSE '' END, true) IS NOT NULL;
END $$;

-- The same for most inserts, at a fraction of the cost: each expression here is prepared again in each
-- transaction. False, with nothing done, for any other. `given` has the trigger's arguments.
CREATE OR REPLACE FUNCTION idgen_catalog.make_plain_note(of_table oid, given text[]) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
  setting constant text := idgen_catalog.setting_for('note', given[0], pg_trigger_depth() - 1);
  shown constant text[] := nullif(current_setting('idgen_portable.new', true), '')::text[];
  col text;
  new idgen_catalog.row_facts;
  day timestamp;
  claim idgen_catalog.claim;
BEGIN
  SELECT idgen_catalog.name_of_column(of_table, max(tgattr[0])) INTO col
    FROM pg_trigger
   WHERE tgrelid = of_table AND tgenabled = 'O' AND position(given[2]::bytea IN tgargs) = 1
     AND tgfoid = ANY (idgen_catalog.numbering_functions())
  HAVING count(*) = given[3]::bigint AND NOT EXISTS (SELECT FROM idgen_catalog.node)
     AND has_schema_privilege('public', 'idgen_catalog'::regnamespace::oid, 'USAGE')
     AND (SELECT idgen_catalog.may_draw_gapless(relowner) AND NOT relhassubclass FROM pg_class WHERE oid = of_table);
  IF NOT FOUND OR current_setting(setting, true) <> '' OR current_setting('row_security') = 'off' THEN
    RETURN false;
  END IF;
  new := shown[1]::idgen_catalog.row_facts;
  day := CASE WHEN new.number IS NULL AND new.is_due THEN CASE WHEN given[4] = '' THEN now()
    WHEN abs(new.at::float8 - date_part('epoch', now())) < 1.5e9 THEN to_timestamp(new.at) END END AT TIME ZONE given[5];
  IF day IS NULL THEN
    RETURN false;
  END IF;
  claim := idgen_catalog.hold(CASE WHEN new.per = '{}' THEN given[0] ELSE idgen_catalog.series_of(given[0], new.per) END,
                              to_char(day, given[6])::bigint, NULL, given[7]::bigint);
  claim.number := format(to_char(day, given[8]), lpad(claim.count::text, greatest(given[9]::integer, length(claim.count::text)), '0'));
  new.number := claim.number;
  RETURN set_config(setting, ROW(of_table, 'INSERT', shown[3], new, NULL, true, claim)::text, true)
      || set_config('idgen_portable.fill', json_build_object(col, claim.number)::text, true) IS NOT NULL;
END $$;

-- A trigger function is compiled for each partition, so these stay short.
CREATE OR REPLACE FUNCTION idgen_catalog.propose() RETURNS trigger
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF TG_NARGS > 2 AND idgen_catalog.make_plain_note(TG_RELID, TG_ARGV)
     OR idgen_catalog.make_note(TG_RELID, TG_OP, TG_ARGV[0], TG_ARGV[1]::idgen_catalog.row_rules) THEN
    RETURN NEW;
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.fill_in() RETURNS trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN json_populate_record(NEW, current_setting('idgen_portable.fill')::json);
END $$;
