-- Counters and segments, with the caller's own rights on the sequence.

CREATE OR REPLACE FUNCTION idgen_catalog.usable_sequence(seq regclass, caller text, privileges text)
  RETURNS pg_sequence
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  facts record;
  trait text;
BEGIN
  SELECT relname, relpersistence, s AS options INTO facts
    FROM pg_class LEFT JOIN pg_sequence s ON seqrelid = oid WHERE oid = seq;
  IF NOT FOUND THEN
    PERFORM idgen_catalog.require_given('sequence', seq IS NOT NULL);
    RAISE undefined_table USING MESSAGE = format('sequence with OID %s does not exist', seq::oid);
  ELSIF facts.options IS NULL THEN
    RAISE wrong_object_type USING MESSAGE = format('"%s" is not a sequence', facts.relname);
  ELSIF NOT has_sequence_privilege(seq, privileges) THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for sequence %s', facts.relname);
  END IF;
  trait := CASE WHEN facts.relpersistence = 't' THEN 'temporary' WHEN facts.relpersistence = 'u' THEN 'unlogged'
                WHEN (facts.options).seqcycle THEN 'cycling'
                WHEN (facts.options).seqincrement < 0 THEN 'descending' END;
  IF trait IS NOT NULL OR NOT idgen_catalog.ready_for(caller) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('cannot use %s sequence "%s" with %s', trait, facts.relname, caller),
      DETAIL = 'Its values could repeat or decrease.',
      HINT = 'Use a logged, ascending sequence with NO CYCLE.';
  END IF;
  RETURN facts.options;
END $$;

-- What nextval would give, or NULL if the caller's rights do not show it.
CREATE OR REPLACE FUNCTION idgen_catalog.next_value(options pg_sequence) RETURNS numeric
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  seq constant regclass := options.seqrelid;
  upcoming numeric := CASE WHEN has_sequence_privilege(seq, 'SELECT, USAGE')
                    THEN pg_sequence_last_value(seq)::numeric + options.seqincrement END;
BEGIN
  IF upcoming IS NULL AND has_sequence_privilege(seq, 'SELECT') THEN
    EXECUTE format('SELECT last_value FROM %s', seq) INTO upcoming;
  END IF;
  RETURN upcoming;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_incr(seq regclass) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options constant pg_sequence := idgen_catalog.usable_sequence(seq, 'idgen_incr()', 'USAGE, UPDATE');
BEGIN
  -- Lets a segment that is under way finish. In one expression, no cancel can leave the lock held.
  IF NOT (pg_try_advisory_lock_shared(1768187749, seq::oid::integer)
          AND pg_advisory_unlock_shared(1768187749, seq::oid::integer)) THEN
    BEGIN
      PERFORM idgen_catalog.lock_briefly(seq);
      RAISE SQLSTATE 'IDGEN';
    EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    END;
  END IF;
  RETURN nextval(seq);
END $$;

-- setval could step over a value that nextval has just given to someone else. So a segment is drawn
-- value by value, and again if another's came between.
CREATE OR REPLACE FUNCTION idgen_catalog.first_of_run(seq regclass, size bigint, span numeric) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  first bigint;
  last bigint;
BEGIN
  PERFORM idgen_catalog.lock_briefly(seq);
  FOR attempt IN 1 .. 100 LOOP
    SELECT min(value), max(value) INTO first, last
      FROM (SELECT nextval(seq) FROM (SELECT generate_series(1, size)) turns OFFSET 0) drawn (value);
    IF last::numeric - first = span THEN
      RETURN first;
    END IF;
  END LOOP;
  RAISE object_in_use USING MESSAGE = format('nextval keeps drawing from sequence %s', seq),
    HINT = 'Draw with idgen_incr there, which waits for a segment.';
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_segment(
    seq regclass, size bigint, OUT first bigint, OUT last bigint, OUT step bigint)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  steps constant numeric := idgen_catalog.in_range('segment size', size, 1, 1000000000, '22023') - 1;
  options constant pg_sequence := idgen_catalog.usable_sequence(seq, 'idgen_segment()', 'USAGE, UPDATE');
  -- Only an owner can keep nextval out.
  jumps constant boolean := size > 1000000 AND options.seqcache = 1
    AND (SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = seq);
BEGIN
  step := options.seqincrement;
  PERFORM idgen_catalog.commit_to_disk();
  BEGIN
    PERFORM idgen_catalog.exclude_others(seq) WHERE jumps;
    IF idgen_catalog.next_value(options) + steps * step > options.seqmax THEN
      RAISE sequence_generator_limit_exceeded USING
        MESSAGE = format('reached maximum value of sequence %s (%s)', seq, options.seqmax);
    END IF;
    first := CASE WHEN jumps THEN nextval(seq) ELSE idgen_catalog.first_of_run(seq, size, steps * step) END;
    last := first + steps * step;
    PERFORM setval(seq, last) WHERE jumps;
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  END;
END $$;

-- It gives up long before it could be part of a deadlock. NULL if waiting longer would not help.
CREATE OR REPLACE FUNCTION idgen_catalog.try_to_exclude_others(seq regclass) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET lock_timeout = '50ms' AS $$
BEGIN
  PERFORM idgen_catalog.exclude_others(seq);
  RETURN true;
EXCEPTION
  WHEN lock_not_available OR deadlock_detected THEN RETURN false;
  WHEN insufficient_privilege OR object_in_use THEN RETURN NULL;
END $$;

-- setval could step back over what others draw meanwhile. An owner keeps them out, and waits for that if
-- there are too many values to draw. Any other role keeps out idgen's callers, and uses setval only where
-- nextval has a million values to run through.
CREATE OR REPLACE FUNCTION idgen_catalog.pass_value(seq regclass, last bigint) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options constant pg_sequence := idgen_catalog.usable_sequence(seq, 'idgen_incr_set()', 'UPDATE');
  step constant numeric := options.seqincrement;
  upcoming numeric;
  is_alone boolean;
  drawn numeric;
BEGIN
  PERFORM idgen_catalog.in_range('value', last, -9223372036854775808, options.seqmax), idgen_catalog.commit_to_disk();
  BEGIN
    upcoming := idgen_catalog.next_value(options);
    IF upcoming + 1000 * step < last THEN
      is_alone := idgen_catalog.try_to_exclude_others(seq);
    END IF;
    IF NOT is_alone AND upcoming + 999999 * step <= last THEN
      PERFORM idgen_catalog.exclude_others(seq);
      is_alone := true;
    END IF;
    PERFORM idgen_catalog.lock_briefly(seq);
    drawn := coalesce(idgen_catalog.next_value(options) - step, nextval(seq));
    IF drawn + 1000000 * step <= last OR is_alone AND drawn + step < last THEN
      drawn := setval(seq, (last - (last - drawn) % step)::bigint);
    END IF;
    WHILE drawn + step <= last LOOP
      drawn := nextval(seq);
    END LOOP;
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    RETURN greatest(drawn, options.seqmin::numeric - 1, -9223372036854775808);
  END;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_incr_set(seq regclass, last bigint) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF (idgen_catalog.usable_sequence(seq, 'idgen_incr_set()', 'UPDATE')).seqcache > 1 THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('cannot move sequence %s, since connections may have cached lower values', seq),
      HINT = format('First run: ALTER SEQUENCE %s CACHE 1;', seq);
  END IF;
  RETURN idgen_catalog.pass_value(seq, last);
END $$;
