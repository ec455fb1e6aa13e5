-- After a row is stored. The condition of an AFTER trigger is evaluated at once, and only for a row
-- that was stored. It judges that row, and queues its trigger for what must wait for the statement's end.

CREATE OR REPLACE FUNCTION idgen_catalog.rules_of(of_table oid, stem text) RETURNS idgen_catalog.row_rules
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
DECLARE
  part record;
BEGIN
  SELECT oid, convert_from(rtrim(substr(tgargs, octet_length(stem) + 2), decode('00', 'hex')), getdatabaseencoding()) AS rules
    INTO part FROM idgen_catalog.numbering_part WHERE tbl = of_table AND series = stem AND argument_count = 2;
  -- An old snapshot still shows a trigger that has been replaced.
  IF current_setting('transaction_isolation') NOT LIKE 'read %' AND FOUND
     AND pg_describe_object('pg_trigger'::regclass, part.oid, 0) IS NULL THEN
    PERFORM idgen_catalog.refuse_row('stale', of_table, NULL);
  END IF;
  RETURN part.rules::idgen_catalog.row_rules;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.require_deletable(
    tbl oid, rules idgen_catalog.row_rules, old idgen_catalog.row_facts) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF rules.format IS NULL THEN
    PERFORM idgen_catalog.refuse_row('incomplete', tbl, NULL);
  ELSIF rules.sealed AND idgen_catalog.is_fixed(rules, old) THEN
    PERFORM idgen_catalog.refuse_row('deleted', tbl, old.number);
  END IF;
END $$;

-- Whether a row's date is in the period of a number.
CREATE OR REPLACE FUNCTION idgen_catalog.is_dated_in(rules idgen_catalog.row_rules, at numeric, period bigint)
  RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN at IS NULL OR period = 0 OR idgen_catalog.period_of(rules.f, idgen_catalog.day_of(rules, at)) = period;
END $$;

-- For an update of a row that had a number or a label. Returns what is wrong, or 'kept' if there is
-- no count to take, or 'redated', or NULL if the row is to be judged as a new one.
CREATE OR REPLACE FUNCTION idgen_catalog.judge_change(
    rules idgen_catalog.row_rules, new idgen_catalog.row_facts, old idgen_catalog.row_facts, is_drawn boolean)
  RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_same constant boolean := new.number COLLATE "C" IS NOT DISTINCT FROM old.number AND NOT is_drawn;
  is_redated constant boolean := new.at IS DISTINCT FROM old.at;
  leaves_series constant boolean := new.per::text COLLATE "C" <> old.per::text;
  is_unmoved constant boolean := NOT (is_redated OR leaves_series) AND new.printed::text COLLATE "C" = old.printed::text;
  serial bigint[];
  moves boolean;
BEGIN
  IF is_same AND is_unmoved AND (old.is_due OR NOT new.is_due) THEN
    RETURN 'kept';
  END IF;
  serial := idgen_catalog.serial_in(rules, old);
  IF serial IS NULL AND NOT old.is_due THEN
    RETURN NULL;
  ELSIF rules.sealed AND NOT is_unmoved THEN
    RETURN 'fixed';
  END IF;
  -- A date that was of another period already may change within that.
  moves := leaves_series OR is_redated AND serial IS NOT NULL AND NOT idgen_catalog.is_dated_in(rules, new.at, serial[1])
    AND (old.at IS NULL OR NOT idgen_catalog.is_dated_in(
           rules, old.at, idgen_catalog.period_of(rules.f, idgen_catalog.day_of(rules, new.at))));
  RETURN CASE WHEN NOT is_same THEN CASE WHEN NOT (is_drawn AND moves) THEN 'changed' END
              WHEN serial IS NULL THEN NULL
              WHEN moves THEN 'moved'
              WHEN rules.may_differ AND idgen_catalog.serial_in(rules, new) IS DISTINCT FROM serial THEN 'reread'
              WHEN is_redated AND rules.in_order THEN 'redated' ELSE 'kept' END;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.note_brought(stem text, claim idgen_catalog.claim) RETURNS boolean
  LANGUAGE sql
  RETURN (SELECT set_config(setting, ARRAY[
                   CASE WHEN known IS NULL OR known[1] COLLATE "C" = claim.series THEN claim.series END,
                   least(known[2]::bigint, claim.count)::text, greatest(known[3]::bigint, claim.count)::text,
                   claim.number]::text, true) IS NOT NULL
            FROM idgen_catalog.setting_for('brought', stem, 0) setting,
                 CAST(nullif(current_setting(setting, true), '') AS text[]) known);

CREATE OR REPLACE FUNCTION idgen_catalog.judge_by_rules(
    of_table oid, stem text, new idgen_catalog.row_facts, old idgen_catalog.row_facts, note idgen_catalog.row_note)
  RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  claim constant idgen_catalog.claim := note.claim;
  shown constant idgen_catalog.row_facts := note.shown::idgen_catalog.row_facts;
  rules constant idgen_catalog.row_rules := idgen_catalog.rules_of(of_table, stem);
  is_drawn constant boolean := note.is_drawn AND claim.number COLLATE "C" IS NOT DISTINCT FROM new.number;
  at timestamptz;
  change text;
  problem text;
BEGIN
  IF note.tbl IS DISTINCT FROM of_table OR rules.format IS NULL THEN
    PERFORM idgen_catalog.refuse_row(CASE WHEN (SELECT is_complete FROM idgen_catalog.numbering_state
      WHERE tbl = of_table AND series = stem) THEN 'altered' ELSE 'incomplete' END, of_table, new.number);
  ELSIF note.step = 'MOVE' THEN
    old := note.old::idgen_catalog.row_facts;
  END IF;

  IF old.number IS NOT NULL THEN
    change := CASE WHEN NOT idgen_catalog.is_blank(old.number) THEN idgen_catalog.judge_change(rules, new, old, is_drawn) END;
    IF change = 'kept' THEN
      RETURN false;
    ELSIF change <> 'redated' THEN
      PERFORM idgen_catalog.refuse_row(change, of_table, old.number);
    END IF;
  END IF;

  IF is_drawn THEN
    problem := CASE WHEN NOT new.is_due OR (new.per::text, new.printed::text) <> (shown.per::text, shown.printed::text)
      OR new.at IS DISTINCT FROM shown.at AND (new.at IS NULL OR NOT idgen_catalog.is_dated_in(rules, new.at, claim.period))
      THEN 'altered' END;
  ELSIF idgen_catalog.is_blank(new.number) THEN
    PERFORM idgen_catalog.refuse_row('unnumbered', of_table, NULL) WHERE new.is_due;
    RETURN false;
  ELSIF idgen_catalog.serial_in(rules, new) IS NULL THEN
    PERFORM idgen_catalog.refuse_row('brought', of_table, new.number)
      WHERE rules.sealed AND new.is_due AND (old.is_due AND old.number COLLATE "C" = new.number) IS NOT TRUE;
    RETURN false;
  ELSE
    problem := CASE WHEN rules.sealed THEN 'brought'
      WHEN (claim.number COLLATE "C", claim.series) IS DISTINCT FROM (new.number, idgen_catalog.series_of(stem, new.per))
        THEN 'altered'
      WHEN change IS NULL AND rules.may_differ AND idgen_catalog.read_loosely(
        rules.f, new.number, new.printed, idgen_catalog.reading_node(), idgen_catalog.is_integer(rules.type), false) IS NULL
        THEN 'shown'
      WHEN change IS NULL AND NOT idgen_catalog.is_dated_in(rules, new.at, claim.period) THEN 'period' END;
  END IF;
  at := CASE WHEN rules.in_order AND problem IS NULL THEN to_timestamp(new.at) END;
  problem := coalesce(problem, CASE
    WHEN claim.count > claim.last AND at < to_timestamp(claim.dated_at) THEN 'order'
    WHEN claim.count < claim.last AND (at > to_timestamp(claim.dated_at)) IS NOT TRUE
      THEN CASE WHEN NOT idgen_catalog.still_stands(claim) THEN 'altered' END
    WHEN NOT idgen_catalog.take_count(claim, at) THEN 'altered' END);
  IF problem IS NOT NULL THEN
    PERFORM idgen_catalog.refuse_row(problem, of_table, new.number);
  ELSIF claim.count <= claim.last THEN
    RETURN idgen_catalog.note_brought(stem, claim);
  END IF;
  RETURN false;
END $$;

-- Anyone can call this, but only a sealed claim moves a count. A new row that was stored just as it was
-- proposed needs no rules, unless they are about its order.
CREATE OR REPLACE FUNCTION idgen_catalog.judge(
    of_table oid, stem text, new idgen_catalog.row_facts, old idgen_catalog.row_facts, in_order boolean) RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setting constant text := idgen_catalog.setting_for('note', stem, pg_trigger_depth());
  note constant idgen_catalog.row_note := nullif(current_setting(setting, true), '')::idgen_catalog.row_note;
BEGIN
  -- For a row that moves to another partition, the root's condition is evaluated too, on a copy.
  RETURN CASE WHEN of_table = 0 OR set_config(setting, '', true) IS NULL THEN false
    WHEN note.is_drawn AND note.step = 'INSERT' AND old IS NULL AND NOT in_order AND note.shown COLLATE "C" = new::text
         AND idgen_catalog.take_count(note.claim, NULL) THEN false
    ELSE idgen_catalog.judge_by_rules(of_table, stem, new, old, note) END;
END $$;

-- A row that moves to another partition is deleted right after the step before its update.
CREATE OR REPLACE FUNCTION idgen_catalog.judge_deletion(
    of_table oid, stem text, old idgen_catalog.row_facts, sealed boolean) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setting constant text := idgen_catalog.setting_for('note', stem, pg_trigger_depth());
  note idgen_catalog.row_note := nullif(current_setting(setting, true), '')::idgen_catalog.row_note;
BEGIN
  IF (note.tbl, note.step, note.old COLLATE "C") = (of_table, 'UPDATE', old::text)
     AND (idgen_catalog.table_named(of_table)).relispartition THEN
    note.step := 'MOVE';
    RETURN set_config(setting, note::text, true) IS NOT NULL;
  END IF;
  IF sealed THEN
    PERFORM idgen_catalog.require_deletable(of_table, idgen_catalog.rules_of(of_table, stem), old);
  END IF;
  RETURN false;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.check_statement(of_table oid, stem text, is_for_row boolean) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  settings constant text[] := ARRAY[idgen_catalog.setting_for('note', stem, pg_trigger_depth() - 1),
    idgen_catalog.setting_for('brought', stem, 0), idgen_catalog.setting_for('unstored', stem, 0)];
  note idgen_catalog.row_note;
  brought text[];
  claim idgen_catalog.claim;
BEGIN
  note := nullif(current_setting(settings[1], true), '')::idgen_catalog.row_note;
  brought := nullif(current_setting(settings[2], true), '');
  IF note.step = 'MOVE' THEN
    PERFORM idgen_catalog.require_deletable(
      of_table, idgen_catalog.rules_of(of_table, stem), note.old::idgen_catalog.row_facts);
  ELSIF note.is_drawn THEN
    PERFORM idgen_catalog.note_unstored(stem, note.claim);
  END IF;
  IF brought IS NOT NULL AND is_for_row THEN
    PERFORM idgen_catalog.check_brought(of_table, stem, brought[1], brought[2]::bigint, brought[3]::bigint, brought[4]);
  END IF;
  FOR claim IN SELECT (value::idgen_catalog.claim).* FROM jsonb_each_text(nullif(current_setting(settings[3], true), '')::jsonb) LOOP
    PERFORM idgen_catalog.require_unused(of_table, stem, claim.series, claim.period, claim.number)
      WHERE idgen_catalog.still_stands(claim);
  END LOOP;
  PERFORM set_config(setting, '', true) FROM unnest(settings) setting WHERE is_for_row OR setting <> settings[2];
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.end_statement() RETURNS trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF TG_LEVEL = 'ROW' OR current_setting(idgen_catalog.setting_for('note', TG_ARGV[0], pg_trigger_depth() - 1), true) <> ''
     OR current_setting(idgen_catalog.setting_for('unstored', TG_ARGV[0], 0), true) <> '' THEN
    PERFORM idgen_catalog.check_statement(TG_RELID, TG_ARGV[0], TG_LEVEL = 'ROW');
  END IF;
  RETURN NULL;
END $$;
