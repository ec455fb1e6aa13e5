-- Serial numbers. Their sequence holds the period * 10^9 + the count, and moves under its brief lock.

-- A new period takes setval, and so UPDATE. For a caller with only USAGE, idgen's owner does that.
CREATE OR REPLACE FUNCTION idgen_catalog.begin_period(
    caller idgen_catalog.caller, seq regclass, f idgen_catalog.format, zone text, period bigint) RETURNS void
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options pg_sequence;
  serial record;
BEGIN
  IF has_sequence_privilege(idgen_catalog.role_of(caller), seq, 'USAGE') IS NOT TRUE
     OR (idgen_catalog.length_of(period) = idgen_catalog.length_of(f.period)) IS NOT TRUE
     OR (idgen_catalog.start_of(f, period) < clock_timestamp() AT TIME ZONE 'UTC' + '1 day') IS NOT TRUE THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for sequence %s', seq);
  END IF;
  options := idgen_catalog.serial_sequence(seq, 'idgen_serial()', 'UPDATE');
  PERFORM idgen_catalog.touch(seq), idgen_catalog.lock_briefly(seq);
  serial := idgen_catalog.last_serial(options, f, zone, period);
  PERFORM setval(seq, serial.last) WHERE serial.begins;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.serial_sequence(seq regclass, caller text, privileges text) RETURNS pg_sequence
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options constant pg_sequence := idgen_catalog.usable_sequence(seq, caller, privileges);
BEGIN
  IF NOT idgen_catalog.suits_serial(options) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('%s needs a bigint sequence with the default options, which %s is not', caller, seq),
      HINT = 'Use idgen_serial_set to start at a higher count.';
  END IF;
  RETURN options;
END $$;

-- The last value given out in the period that is now current: the clock's, or a later one. If the
-- period has yet to begin, it does so above what idgen_skip_ahead has skipped in it.
CREATE OR REPLACE FUNCTION idgen_catalog.last_serial(
    options pg_sequence, f idgen_catalog.format, zone text, period bigint, OUT last bigint, OUT begins boolean)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  seq constant regclass := options.seqrelid;
  skipped bigint;
  was_unused boolean;
BEGIN
  last := idgen_catalog.next_value(options) - 1;
  -- The caller's rights do not show it, so it is drawn and put back.
  IF last IS NULL AND has_sequence_privilege(seq, 'UPDATE') THEN
    last := nextval(seq) - 1;
    PERFORM setval(seq, greatest(last, 1), last > 0);
  END IF;
  last := coalesce(last, 0);
  begins := last / 1000000000 < period;
  IF last / 1000000000 <> period THEN
    SELECT least(coalesce(sum(margin) FILTER (WHERE period <= idgen_catalog.period_of(
             f, idgen_catalog.date_for(f, zone, ROW(idgen_catalog.unix_ms(greatest(at, now() - interval '3 years')), false)))), 0), 999999999),
           last = 0 OR bool_or(s.was_unused) AND last < 1000000000
      INTO skipped, was_unused FROM idgen_catalog.serial_skip s
     WHERE s.seq = options.seqrelid
        OR ARRAY[schema, name]::text[] = (pg_identify_object_as_address('pg_class'::regclass, options.seqrelid, 0)).object_names;
    PERFORM idgen_catalog.require_length(format('sequence %s', seq), idgen_catalog.length_of(last / 1000000000),
                                         idgen_catalog.length_of(f.period)) WHERE was_unused IS NOT TRUE;
    IF last / 1000000000 > period AND idgen_catalog.start_of(f, last / 1000000000) IS NULL THEN
      RAISE object_not_in_prerequisite_state USING
        MESSAGE = format('sequence %s is in period %s, which is no date', seq, last / 1000000000);
    END IF;
  END IF;
  last := CASE WHEN begins THEN period * 1000000000 + coalesce(skipped, 0) ELSE last END;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.refuse_full_period(owner text, highest bigint) RETURNS void
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE sequence_generator_limit_exceeded USING
    MESSAGE = format('%s has reached its maximum of %s in one period', owner, highest);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.draw_serial(seq regclass, f idgen_catalog.format, zone text) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  day timestamp := idgen_catalog.today(f, zone);
  period constant bigint := idgen_catalog.period_of(f, day);
  options constant pg_sequence := idgen_catalog.serial_sequence(seq, 'idgen_serial()', 'USAGE, UPDATE');
  may_set constant boolean := has_sequence_privilege(seq, 'UPDATE');
  serial record;
  value bigint;
BEGIN
  -- Now, and not as a surprise at midnight.
  IF period <> 0 AND NOT may_set AND NOT idgen_catalog.owner_may_set(seq) THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for sequence %s', seq),
      HINT = format('Grant UPDATE on it to the caller, or to %s, which owns idgen.', idgen_catalog.owner());
  END IF;
  BEGIN
    PERFORM idgen_catalog.touch(seq), idgen_catalog.lock_briefly(seq);
    serial := idgen_catalog.last_serial(options, f, zone, period);
    IF serial.last % 1000000000 = 999999999 THEN
      PERFORM idgen_catalog.refuse_full_period(format('sequence %s', seq), 999999999);
    ELSIF serial.begins AND may_set THEN
      PERFORM setval(seq, serial.last);
    ELSIF serial.begins THEN
      PERFORM idgen_catalog.begin_period(idgen_catalog.me(), seq, f, zone, period);
    END IF;
    value := nextval(seq);
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  END;
  IF value / 1000000000 <> period THEN
    day := idgen_catalog.start_of(f, value / 1000000000);
  END IF;
  RETURN idgen_catalog.print_number(
    f, day, CASE WHEN f.fields @> '{node}' THEN idgen_catalog.drawing_node('idgen_serial()') END,
    value % 1000000000);
END $$;

-- For next_serial: templates of to_char for the period, and for the number with %s as its count. NULL if the
-- format needs more, or if AT TIME ZONE could take the zone for an abbreviation or a rule.
CREATE OR REPLACE FUNCTION idgen_catalog.templates_of(f idgen_catalog.format, zone text) RETURNS text[]
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN NOT f.fields && '{luhn,node,fy,fyyy,fy+1,fyyy+1}' AND f.period <> 'fiscal' AND f.day_starts = 0
                   AND octet_length(zone) < 64 AND zone COLLATE "C" ~ '^(UTC|[A-Za-z]+/[A-Za-z_/-]+)$'
    THEN ARRAY[idgen_catalog.period_template(f.period), '"' || format(
      replace(regexp_replace(f.pieces[1] COLLATE "C", E'["\\\\]', E'\\\\\\&', 'g'), '%%', '%%%%'),
      '"YYYY"', '"YY"', '"IYYY"', '"IY"', '"Q"', '"MM"', '"MON"', '"FMRM"', '"IW"', '"DD"', '"HH24"', '', '', '', '', '', '%s') || '"'] END;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.owner_may_set(seq regclass) RETURNS boolean
  LANGUAGE sql STABLE RETURN has_sequence_privilege(idgen_catalog.owner(), seq, 'UPDATE');

CREATE OR REPLACE FUNCTION idgen_catalog.zero_of(day timestamp, template text) RETURNS bigint
  LANGUAGE sql STABLE RETURN to_char(day, template)::bigint * 1000000000;

-- NULL unless the sequence is in that period, with counts to spare. The shared lock keeps a setval away, and
-- nextval must not fail under it, even if the sequence was altered while this waited for it.
CREATE OR REPLACE FUNCTION idgen_catalog.count_in_period(seq regclass, zero bigint) RETURNS bigint
  LANGUAGE sql
  RETURN CASE WHEN has_sequence_privilege(seq, 'USAGE') AND idgen_catalog.is_writable()
    THEN CASE WHEN idgen_catalog.ready_for('idgen_serial()') AND pg_sequence_last_value(seq) - zero <@ int8range(1, 999000000)
                   AND (pg_sequence_parameters(seq)).maximum_value = 9223372036854775807
      THEN CASE WHEN idgen_catalog.enter_shared(seq) THEN nextval(seq) - zero + (NOT idgen_catalog.leave_shared(seq))::integer END END END;

CREATE OR REPLACE FUNCTION idgen_catalog.print_serial(f idgen_catalog.format, day timestamp, template text, count bigint) RETURNS text
  LANGUAGE sql STABLE
  RETURN CASE WHEN count BETWEEN 1 AND 999999999 THEN format(to_char(day, template), idgen_catalog.digits_of(f, count)) END;

-- No path. Within a period that has begun, a serial is a nextval.
CREATE OR REPLACE FUNCTION idgen_catalog.next_serial(seq regclass, f idgen_catalog.format, zone text, templates text[], is_fit boolean)
  RETURNS text
  LANGUAGE plpgsql AS $$
DECLARE
  day pg_catalog.timestamp;
  zero pg_catalog.int8;
  count pg_catalog.int8;
BEGIN
  IF is_fit AND templates IS NOT NULL THEN
    IF NOT pg_catalog.has_sequence_privilege(seq, 'UPDATE') THEN
      is_fit := idgen_catalog.owner_may_set(seq);
    END IF;
    day := pg_catalog.timezone(zone, pg_catalog.clock_timestamp());
    zero := idgen_catalog.zero_of(day, templates[1]);
    count := CASE WHEN is_fit THEN idgen_catalog.count_in_period(seq, zero) END;
  END IF;
  RETURN coalesce(idgen_catalog.print_serial(f, day, templates[2], count), idgen_catalog.draw_serial(seq, f, zone));
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_serial(seq regclass, format text, zone text DEFAULT 'UTC') RETURNS text
  LANGUAGE sql
  RETURN idgen_catalog.next_serial(seq, idgen_catalog.read_format(format), zone,
                                   idgen_catalog.templates_of(idgen_catalog.read_format(format), zone), idgen_catalog.is_fit(seq, true));

CREATE OR REPLACE FUNCTION idgen_catalog.set_serial(seq regclass, last bigint, format text, zone text) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  count constant bigint := idgen_catalog.in_range('count', last, 0, 999999999);
  f constant idgen_catalog.format := idgen_catalog.read_format(format);
  period constant bigint := idgen_catalog.period_of(f, idgen_catalog.today(f, zone));
  options constant pg_sequence := idgen_catalog.serial_sequence(seq, 'idgen_serial_set()', 'UPDATE');
  value bigint;
BEGIN
  PERFORM idgen_catalog.touch(seq), idgen_catalog.lock_briefly(seq);
  value := (idgen_catalog.last_serial(options, f, zone, period)).last;
  value := greatest(value, value - value % 1000000000 + count);
  PERFORM setval(seq, value) WHERE value > 0;
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  RETURN value % 1000000000;
END $$;
