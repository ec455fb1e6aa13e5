-- Serial numbers. Their sequence holds the period * 10^9 + the count, and moves under its brief lock.

-- A new period takes setval, and so UPDATE. For a caller with only USAGE, idgen's owner does that.
CREATE OR REPLACE FUNCTION idgen_catalog.begin_period(
    caller idgen_catalog.caller, seq regclass, f idgen_catalog.format, period bigint) RETURNS void
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options pg_sequence;
BEGIN
  IF has_sequence_privilege(idgen_catalog.role_of(caller), seq, 'USAGE') IS NOT TRUE
     OR (idgen_catalog.length_of(period) = idgen_catalog.length_of(f.period)) IS NOT TRUE
     OR (idgen_catalog.start_of(f, period) < clock_timestamp() AT TIME ZONE 'UTC' + '1 day') IS NOT TRUE THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for sequence %s', seq);
  END IF;
  options := idgen_catalog.serial_sequence(seq, 'idgen_serial()', 'UPDATE');
  PERFORM idgen_catalog.lock_briefly(seq);
  IF idgen_catalog.last_serial(options, f, period) = period * 1000000000 THEN
    PERFORM setval(seq, period * 1000000000);
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.serial_sequence(seq regclass, caller text, privileges text) RETURNS pg_sequence
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options constant pg_sequence := idgen_catalog.usable_sequence(seq, caller, privileges);
BEGIN
  -- With a cache, a connection would go on in the old period.
  IF (options.seqstart, options.seqincrement, options.seqmin, options.seqmax, options.seqcache)
     <> (1, 1, 1, 9223372036854775807, 1) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('%s needs a bigint sequence with the default options, which %s is not', caller, seq),
      HINT = 'Use idgen_serial_set to start at a higher count.';
  END IF;
  RETURN options;
END $$;

-- The last value given out in the period that is now current: the clock's, or a later one.
CREATE OR REPLACE FUNCTION idgen_catalog.last_serial(options pg_sequence, f idgen_catalog.format, period bigint)
  RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  seq constant regclass := options.seqrelid;
  last bigint := idgen_catalog.next_value(options) - 1;
BEGIN
  -- The caller's rights do not show it, so it is drawn and put back.
  IF last IS NULL AND has_sequence_privilege(seq, 'UPDATE') THEN
    last := setval(seq, nextval(seq), false) - 1;
  END IF;
  last := coalesce(last, 0);
  IF last / 1000000000 <> period AND last <> 0 THEN
    PERFORM idgen_catalog.require_length(
      format('sequence %s', seq), idgen_catalog.length_of(last / 1000000000), idgen_catalog.length_of(f.period));
    IF last / 1000000000 > period AND idgen_catalog.start_of(f, last / 1000000000) IS NULL THEN
      RAISE object_not_in_prerequisite_state USING
        MESSAGE = format('sequence %s is in period %s, which is no date', seq, last / 1000000000);
    END IF;
  END IF;
  RETURN greatest(last, period * 1000000000);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.draw_serial(seq regclass, f idgen_catalog.format, zone text) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  day timestamp := idgen_catalog.today(f, zone);
  period constant bigint := idgen_catalog.period_of(f, day);
  options constant pg_sequence := idgen_catalog.serial_sequence(seq, 'idgen_serial()', 'USAGE, UPDATE');
  may_set constant boolean := has_sequence_privilege(seq, 'UPDATE');
  value bigint;
BEGIN
  -- Now, and not as a surprise at midnight.
  IF period <> 0 AND NOT may_set AND NOT has_sequence_privilege(idgen_catalog.owner(), seq, 'UPDATE') THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for sequence %s', seq),
      HINT = format('Grant UPDATE on it to the caller, or to %s, which owns idgen.', idgen_catalog.owner());
  END IF;
  BEGIN
    PERFORM idgen_catalog.lock_briefly(seq);
    value := idgen_catalog.last_serial(options, f, period);
    IF value % 1000000000 = 999999999 THEN
      PERFORM idgen_catalog.refuse_full_period(format('sequence %s', seq), 999999999);
    ELSIF value = period * 1000000000 AND period <> 0 AND may_set THEN
      PERFORM setval(seq, value);
    ELSIF value = period * 1000000000 AND period <> 0 THEN
      PERFORM idgen_catalog.begin_period(idgen_catalog.me(), seq, f, period);
    END IF;
    value := nextval(seq);
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  END;
  IF value / 1000000000 <> period THEN
    PERFORM idgen_catalog.last_serial(options, f, period);
    day := idgen_catalog.start_of(f, value / 1000000000);
  END IF;
  RETURN idgen_catalog.print_number(
    f, day, CASE WHEN f.fields @> '{node}' THEN idgen_catalog.drawing_node('idgen_serial()') END,
    value % 1000000000);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_serial(seq regclass, format text, zone text DEFAULT 'UTC') RETURNS text
  LANGUAGE sql RETURN idgen_catalog.draw_serial(seq, idgen_catalog.read_format(format), zone);

CREATE OR REPLACE FUNCTION @extschema@.idgen_serial_set(seq regclass, last bigint, format text, zone text DEFAULT 'UTC')
  RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  count constant bigint := idgen_catalog.in_range('count', last, 0, 999999999);
  f constant idgen_catalog.format := idgen_catalog.read_format(format);
  period constant bigint := idgen_catalog.period_of(f, idgen_catalog.today(f, zone));
  options constant pg_sequence := idgen_catalog.serial_sequence(seq, 'idgen_serial_set()', 'UPDATE');
  value bigint;
BEGIN
  PERFORM idgen_catalog.lock_briefly(seq);
  value := idgen_catalog.last_serial(options, f, period);
  value := greatest(value, value - value % 1000000000 + count);
  PERFORM setval(seq, value) WHERE value > 0;
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  RETURN value % 1000000000;
END $$;
