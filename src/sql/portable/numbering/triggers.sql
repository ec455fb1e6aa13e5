-- Numbering a row, in four steps, which pass their results on in settings that a rollback undoes:
--
--   present  in the condition of a BEFORE trigger, notes the row's values;
--   offer    is that trigger. It runs as idgen's owner, holds the series and picks the number;
--   fill     writes it into the row, as the writer, since a domain's check is somebody's code;
--   take     in the condition of an AFTER trigger, counts it if the row was stored.
--
-- Anyone can change a setting, so an offer is sealed with the series' secret.

-- Statements in triggers have offers of their own.
CREATE OR REPLACE FUNCTION idgen_catalog.setting_for(what text, stem text, depth integer) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN 'idgen_portable.' || what || depth::text || '_' || to_hex(hashtextextended(stem COLLATE "C", 0));

CREATE OR REPLACE FUNCTION idgen_catalog.noted(setting text) RETURNS jsonb
  LANGUAGE sql RETURN nullif(current_setting(setting, true), '')::jsonb;

CREATE OR REPLACE FUNCTION idgen_catalog.present(
    number text, type regtype, parts text, at idgen_catalog.moment, is_due boolean,
    old_number text DEFAULT NULL, old_parts text DEFAULT NULL) RETURNS boolean
  LANGUAGE sql
  RETURN set_config('idgen_portable.row', jsonb_build_object(
    'number', nullif(number, ''), 'is_integer', idgen_catalog.is_integer(type), 'is_padded', type = 'bpchar'::regtype,
    'parts', parts, 'at', at, 'is_due', is_due, 'old_number', nullif(old_number, ''), 'old_parts', old_parts
  )::text, true) IS NOT NULL;

CREATE OR REPLACE FUNCTION idgen_catalog.seal(offer jsonb) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
BEGIN
  RETURN (SELECT encode(sha256(sha256(uuid_send(secret) || textsend(pg_current_xact_id()::text)
                                      || convert_to((offer - 'seal')::text, getdatabaseencoding()))), 'hex')
            FROM idgen_catalog.gapless_series WHERE series = offer ->> 'series');
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.refuse_change(number text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE integrity_constraint_violation USING
    MESSAGE = format('cannot change number "%s"', idgen_catalog.quotable(number)),
    HINT = 'To correct it, call idgen_stop_numbering first.';
END $$;

-- Anyone can make such a trigger by hand, so it draws by the right of the table's owner.
CREATE OR REPLACE FUNCTION idgen_catalog.require_usable(tbl regclass, trigger name) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  are_working boolean;
  owner regrole;
BEGIN
  SELECT count(*) FILTER (WHERE t.tgenabled IN ('O', 'A')) = 5
         AND count(*) FILTER (WHERE t.tgenabled IN ('R', 'A')) IN (0, 5),
         (SELECT relowner FROM pg_class
           WHERE oid = CASE own.tgparentid WHEN 0 THEN tbl ELSE pg_partition_root(tbl) END)
    INTO are_working, owner
    FROM pg_trigger own JOIN pg_trigger t USING (tgrelid, tgargs)
   WHERE tgrelid = tbl AND own.tgname = trigger GROUP BY own.tgparentid;
  IF are_working IS NOT TRUE THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('a trigger that numbers table %s is missing or switched off', tbl),
      HINT = 'Switch all five on, or call idgen_stop_numbering and then idgen_number_rows.';
  ELSIF NOT idgen_catalog.may_draw_gapless(owner) THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied to number table %s', tbl),
      DETAIL = format('The table''s owner, %s, may not execute idgen_gapless.', owner),
      HINT = 'Grant it EXECUTE on that function.';
  END IF;
END $$;

-- The number for a row that has none, or else the place of the one that it brings.
CREATE OR REPLACE FUNCTION idgen_catalog.make_offer(shown jsonb, stem text, format text, zone text) RETURNS jsonb
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f constant idgen_catalog.format := idgen_catalog.read_format(format);
  series constant text := stem || (shown ->> 'parts');
  node constant integer := idgen_catalog.drawing_node('idgen_gapless()');
  is_integer constant boolean := shown -> 'is_integer';
  number text := shown ->> 'number';
  value bigint;
  day timestamp;
  printed text;
  offer jsonb;
BEGIN
  IF number IS NOT NULL THEN
    value := idgen_catalog.read_number(f, number, node, is_integer);
    -- Held from now, nobody else is offered it.
    PERFORM idgen_catalog.hold_count(series, value / 1000000000, NULL) WHERE value IS NOT NULL;
  ELSE
    PERFORM idgen_catalog.require_given('the date of a row that is to be numbered', shown -> 'at' <> 'null');
    day := idgen_catalog.date_for(f, zone, jsonb_populate_record(NULL::idgen_catalog.moment, shown -> 'at'));
    value := idgen_catalog.period_of(f, day) * 1000000000 + idgen_catalog.next_count(
      idgen_catalog.series_title(series), idgen_catalog.hold_count(series, idgen_catalog.period_of(f, day), NULL));
    printed := idgen_catalog.print_number(f, day, node, value % 1000000000);
    -- A column can drop leading zeros and trailing spaces, and two numbers could then be alike.
    number := CASE WHEN is_integer THEN ltrim(printed, '0')
                   WHEN (shown -> 'is_padded')::boolean THEN rtrim(printed) ELSE printed END;
    IF number <> printed AND idgen_catalog.read_number(f, number, node, is_integer) IS DISTINCT FROM value THEN
      RAISE datatype_mismatch USING MESSAGE = format('the column cannot keep number "%s" as it is', printed),
        HINT = 'Use a column of type text.';
    END IF;
  END IF;
  offer := jsonb_build_object('number', number, 'series', series, 'value', value,
                              'is_drawn', printed IS NOT NULL, 'statement', idgen_catalog.statement_tag());
  RETURN offer || jsonb_build_object('seal', idgen_catalog.seal(offer));
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.offer() RETURNS trigger
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setting constant text := idgen_catalog.setting_for('offer', TG_ARGV[0], pg_trigger_depth() - 1);
  offer jsonb := idgen_catalog.noted(setting);
  shown jsonb := idgen_catalog.noted('idgen_portable.row');
  old_number constant text := shown ->> 'old_number';
  filling text;
BEGIN
  -- ON CONFLICT DO UPDATE SET no = EXCLUDED.no passes on the offer to a row that was not stored.
  IF TG_OP = 'UPDATE' AND offer @> jsonb_build_object(
       'number', shown -> 'number', 'is_drawn', true, 'statement', idgen_catalog.statement_tag()) THEN
    shown := shown || jsonb_build_object('number', old_number, 'is_due', true);
    filling := old_number;
  END IF;
  offer := NULL;
  IF old_number <> coalesce(shown ->> 'number', '') THEN
    PERFORM idgen_catalog.refuse_change(old_number);
  ELSIF (CASE WHEN old_number IS NOT NULL THEN shown -> 'parts' <> shown -> 'old_parts'
              ELSE shown -> 'number' <> 'null' OR shown -> 'is_due' = 'true' END) THEN
    PERFORM idgen_catalog.require_usable(TG_RELID, TG_NAME);
    offer := idgen_catalog.make_offer(shown, TG_ARGV[0], TG_ARGV[1], TG_ARGV[2]);
    filling := coalesce(filling, CASE WHEN (offer -> 'is_drawn')::boolean THEN offer ->> 'number' END);
  END IF;
  PERFORM set_config(setting, coalesce(offer::text, ''), true), set_config(
    idgen_catalog.setting_for('fill', TG_ARGV[0], pg_trigger_depth() - 1), coalesce(filling, ''), true);
  RETURN NEW;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.needs_filling(number text, stem text) RETURNS boolean
  LANGUAGE sql
  RETURN current_setting(idgen_catalog.setting_for('fill', stem, pg_trigger_depth()), true) <> '';

CREATE OR REPLACE FUNCTION idgen_catalog.fill() RETURNS trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  col constant name := (SELECT attname FROM pg_trigger JOIN pg_attribute ON attrelid = tgrelid
                         WHERE (tgrelid, tgname) = (TG_RELID, TG_NAME)
                           AND attnum = split_part(split_part(tgqual::text, ':varattno ', 2), ' ', 1)::smallint);
BEGIN
  RETURN jsonb_populate_record(NEW, jsonb_build_object(
    col, current_setting(idgen_catalog.setting_for('fill', TG_ARGV[0], pg_trigger_depth() - 1))));
END $$;

-- Always false, so that no trigger is queued.
CREATE OR REPLACE FUNCTION idgen_catalog.take(
    tbl oid, stem text, number text, parts text, old_number text DEFAULT NULL, old_parts text DEFAULT NULL)
  RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setting constant text := idgen_catalog.setting_for('offer', stem, pg_trigger_depth());
  offer jsonb;
  value bigint;
BEGIN
  -- For a row that moves to another partition, the root's condition is evaluated too, on a copy.
  IF tbl = 0 THEN
    RETURN false;
  ELSIF old_number <> '' AND old_number COLLATE "C" IS DISTINCT FROM number THEN
    PERFORM idgen_catalog.refuse_change(old_number);
  ELSIF coalesce(number, '') = '' OR old_number <> '' AND parts COLLATE "C" = old_parts THEN
    RETURN false;
  END IF;

  offer := idgen_catalog.noted(setting);
  value := offer ->> 'value';
  PERFORM set_config(setting, '', true);
  IF (offer @> jsonb_build_object('number', number, 'series', stem || parts,
                                  'statement', idgen_catalog.statement_tag())
      AND CASE WHEN value IS NULL THEN true
               WHEN (offer ->> 'seal' = idgen_catalog.seal(offer)) IS NOT TRUE THEN false
               WHEN NOT (offer -> 'is_drawn')::boolean THEN true
               ELSE idgen_catalog.hold_count(stem || parts, value / 1000000000, NULL) = value % 1000000000 - 1 END
     ) IS NOT TRUE THEN
    RAISE triggered_data_change_violation USING
      MESSAGE = format('number "%s" was no longer the next when its row was stored', idgen_catalog.quotable(number)),
      DETAIL = 'A later trigger has drawn from its series, or changed the row.',
      HINT = 'Give that trigger a name that sorts before "~idgen".';
  END IF;
  PERFORM idgen_catalog.hold_count(stem || parts, value / 1000000000, value % 1000000000) WHERE value IS NOT NULL;
  RETURN false;
END $$;
