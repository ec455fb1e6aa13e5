-- Counters, with the caller's own rights on the sequence.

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
  IF upcoming IS NULL AND idgen_catalog.may_select(current_user, seq) THEN
    EXECUTE format('SELECT last_value FROM %s', seq) INTO upcoming;
  END IF;
  RETURN upcoming;
END $$;

-- With a cache, a connection would go on in the old period.
CREATE OR REPLACE FUNCTION idgen_catalog.suits_serial(options pg_sequence) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN idgen_catalog.has_default_options(options) AND options.seqcache = 1;

CREATE OR REPLACE FUNCTION idgen_catalog.are_fit(persistence "char", options pg_sequence, for_serial boolean) RETURNS boolean
  LANGUAGE sql IMMUTABLE
  RETURN persistence = 'p' AND NOT options.seqcycle
         AND CASE WHEN for_serial THEN idgen_catalog.suits_serial(options) ELSE options.seqincrement > 0 END;

-- It is marked immutable so that the planner asks once for a constant. A plan that names the sequence is made
-- anew whenever that changes. A change also gives it a new file, which an older snapshot does not see.
CREATE OR REPLACE FUNCTION idgen_catalog.is_fit(seq regclass, for_serial boolean) RETURNS boolean
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  file constant oid := (SELECT relfilenode FROM pg_class JOIN pg_sequence s ON seqrelid = oid
                         WHERE oid = seq AND idgen_catalog.are_fit(relpersistence, s, for_serial));
  last bigint;
BEGIN
  -- This waits for a change that is under way.
  last := CASE WHEN file IS NOT NULL THEN CASE WHEN has_sequence_privilege(seq, 'SELECT, USAGE') THEN pg_sequence_last_value(seq) END END;
  RETURN coalesce(file = pg_relation_filenode(seq), false);
END $$;

-- The long way, which lets a segment that is under way finish.
CREATE OR REPLACE FUNCTION idgen_catalog.draw_counter(seq regclass) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.usable_sequence(seq, 'idgen_incr()', 'USAGE, UPDATE');
  IF idgen_catalog.is_open(seq) IS NULL THEN
    BEGIN
      PERFORM idgen_catalog.lock_briefly(seq);
      RAISE SQLSTATE 'IDGEN';
    EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    END;
  END IF;
  RETURN nextval(seq);
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_incr(seq regclass) RETURNS bigint
  LANGUAGE sql
  RETURN CASE WHEN CASE WHEN idgen_catalog.is_fit(seq, false) THEN
                CASE WHEN idgen_catalog.ready_for('idgen_incr()') THEN idgen_catalog.is_open(seq) END END
           THEN nextval(seq) ELSE idgen_catalog.draw_counter(seq) END;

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
    PERFORM idgen_catalog.lock_movers_briefly(seq), idgen_catalog.touch(seq);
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
