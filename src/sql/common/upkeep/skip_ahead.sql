-- idgen_skip_ahead. It plans in full, and then moves. A sequence is moved with the caller's rights, or
-- else with those of idgen's owner.

-- The first four digits of a serial's period are its year.
CREATE OR REPLACE FUNCTION idgen_catalog.has_period(value numeric) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN value >= 1e12 AND left(value::text, 4)::integer BETWEEN 1970 AND date_part('year', now()) + 1;

CREATE OR REPLACE FUNCTION idgen_catalog.is_dated(format text) RETURNS boolean
  LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN idgen_catalog.has_date(idgen_catalog.read_format(format));
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
  RETURN false;
END $$;

-- The digits that a default which reshapes a sequence's values has room for: lpad cuts, and to_char prints #.
-- 0 if it cannot be told and the column is narrow, and NULL for no limit.
CREATE OR REPLACE FUNCTION idgen_catalog.digits_in(expression text, type oid, modifier integer) RETURNS integer
  LANGUAGE sql STABLE
  RETURN (SELECT coalesce(
            substring(expression FROM $r$\m(?:lpad|"right")\([^,]*\m(?:nextval|idgen_incr)\([^,]*, ([0-9]{1,4})[,)]$r$)::integer,
            length(regexp_replace(substring(expression FROM $r$\mto_char\([^,]*\m(?:nextval|idgen_incr)\([^,]*, '([^']*)$r$), '"[^"]*"|[^09]', '', 'g')),
            CASE WHEN longest IS NOT NULL OR highest < 9223372036854775807 THEN 0 END)
            FROM idgen_catalog.capacity_of(type, modifier));

CREATE OR REPLACE FUNCTION idgen_catalog.may_read_and_set(role name, seq regclass) RETURNS boolean
  LANGUAGE sql STABLE RETURN idgen_catalog.may_select(role, seq) AND has_sequence_privilege(role, seq, 'UPDATE');

-- With the caller's rights, or those of the role that skip_as_owner runs as.
CREATE OR REPLACE FUNCTION idgen_catalog.may_move(seq regclass) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN idgen_catalog.may_read_and_set(current_user, seq)
      OR idgen_catalog.may_read_and_set((SELECT pg_get_userbyid(relowner) FROM pg_class WHERE oid = 'idgen_catalog.rights'::regclass), seq);

-- Each sequence of the user's, with where it is to go, or why it cannot.
CREATE OR REPLACE FUNCTION idgen_catalog.skip_plan(margin bigint, leave regclass[])
  RETURNS TABLE (seq regclass, is_ascending boolean, old numeric, new numeric, is_serial boolean, may_be_serial boolean,
                 is_cached boolean, obstacle text, code text)
  LANGUAGE sql SET search_path = pg_catalog, pg_temp SET jit = off
BEGIN ATOMIC
SELECT * FROM (
  WITH users AS (
    SELECT seq, bool_or(generator = 'idgen_serial') AS is_serial, min(maximum - "position") AS room,
           (array_agg(limited_by ORDER BY maximum - "position"))[1] AS limited_by
      FROM idgen_catalog.rooms(false) GROUP BY seq
  ), filled AS MATERIALIZED (
    SELECT * FROM idgen_catalog.filled_columns()
  ), shapers AS MATERIALIZED (
    SELECT seq, format('%s.%I', tbl, col) AS title, idgen_catalog.digits_in(expression, atttypid, atttypmod) AS digits
      FROM filled JOIN pg_attribute ON (attrelid, attnum) = (tbl, num)
     WHERE NOT is_plain AND generator IN ('nextval', 'idgen_incr')
  ), dated_defaults AS (
    SELECT seq FROM filled
     WHERE generator = 'idgen_serial' AND idgen_catalog.is_dated(idgen_catalog.generator_call(expression, generator) ->> 'format')
  ), own AS MATERIALIZED (
    SELECT s.*, nspname, relname, idgen_catalog.seen_position(seqrelid) AS old,
           ceil(margin::numeric / seqincrement) * seqincrement AS distance,
           idgen_catalog.has_default_options(s) AS is_usual
      FROM pg_sequence s JOIN pg_class c ON c.oid = seqrelid JOIN pg_namespace n ON n.oid = relnamespace
     WHERE relpersistence <> 't' AND relnamespace <> 'idgen_catalog'::regnamespace AND seqrelid NOT IN (SELECT unnest(leave))
       AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = (c.tableoid, c.oid, 'e'))
  )
  -- A serial that has no period yet stays, and goes by its note alone.
  SELECT seqrelid::regclass, seqincrement > 0, old,
         CASE WHEN old = 0 AND margin < 999999999 AND seqrelid IN (TABLE dated_defaults) THEN 0 ELSE old + distance END, coalesce(is_serial, false) OR is_dated,
         is_usual AND margin < 999999999 AND (old = 0 OR is_dated OR (nspname, relname) IN (
           SELECT schema, name FROM idgen_catalog.serial_skip WHERE was_unused) OR seqrelid IN (
           SELECT seq FROM idgen_catalog.serial_skip WHERE was_unused)),
         seqcache > 1, obstacle[2], obstacle[1]
    FROM own LEFT JOIN users ON seq = seqrelid
    LEFT JOIN (SELECT seqrelid, min(title) FROM own JOIN shapers ON seq = seqrelid
                WHERE length((old + distance + seqincrement)::text) > CASE digits WHEN 0 THEN length(old::text) ELSE digits END
                GROUP BY 1) outgrown (seqrelid, shaper) USING (seqrelid),
         LATERAL (SELECT is_usual AND idgen_catalog.has_period(old)) dated (is_dated),
         LATERAL (SELECT CASE
           WHEN seqincrement < 0 THEN NULL
           WHEN NOT idgen_catalog.may_move(seqrelid)
             THEN ARRAY['42501', format('neither you nor role %s has SELECT and UPDATE on it', owner::regrole)]
           WHEN old IS NULL OR seqrelid IN (SELECT idgen_catalog.locked_tables('{ShareRowExclusiveLock,AccessExclusiveLock}'))
             THEN '{55P03,"another transaction has locked it"}'
           WHEN seqcycle THEN '{55000,"it cycles"}'
           WHEN old + distance + seqincrement > seqmax THEN ARRAY['2200H', format('it ends at %s', seqmax)]
           WHEN is_dated AND old % 1000000000 + distance >= 999999999 THEN '{2200H,"its period has no more counts"}'
           WHEN room < distance + seqincrement THEN ARRAY['2200H', format('%s has room for only %s more', limited_by, room)]
           WHEN shaper IS NOT NULL THEN ARRAY['2200H', format('the default of %s may have no room for more digits', shaper)]
         END FROM (SELECT relowner FROM pg_class WHERE oid = 'idgen_catalog.rights'::regclass) idgen (owner)) found (obstacle)
   ORDER BY seqrelid::regclass::text COLLATE "C"
) plan;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.require_skipper(caller idgen_catalog.caller) RETURNS boolean
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_preset(idgen_catalog.role_of(caller), 'admin', 'function idgen_skip_ahead');
END;

CREATE OR REPLACE FUNCTION idgen_catalog.skip_sequence(seq regclass, last bigint) RETURNS bigint
  LANGUAGE sql
  RETURN CASE (SELECT relpersistence FROM pg_class WHERE oid = seq)
           WHEN 'u' THEN setval(seq, last) ELSE idgen_catalog.pass_value(seq, last) END;

CREATE OR REPLACE FUNCTION idgen_catalog.skip_as_owner(caller idgen_catalog.caller, seq regclass, last bigint) RETURNS bigint
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN CASE WHEN idgen_catalog.require_skipper(caller) THEN idgen_catalog.skip_sequence(seq, last) END;

CREATE OR REPLACE FUNCTION idgen_catalog.move_sequence(seq regclass, last bigint) RETURNS bigint
  LANGUAGE sql
  RETURN CASE WHEN idgen_catalog.may_read_and_set(current_user, seq)
           THEN idgen_catalog.skip_sequence(seq, last) ELSE idgen_catalog.skip_as_owner(idgen_catalog.me(), seq, last) END;

CREATE OR REPLACE FUNCTION idgen_catalog.note_skips(
    caller idgen_catalog.caller, sequences oid[], unused oid[], margin bigint) RETURNS void
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.require_skipper(caller);
  -- No period lasts longer.
  DELETE FROM idgen_catalog.serial_skip WHERE at < now() - interval '2 years' AND NOT was_unused;
  INSERT INTO idgen_catalog.serial_skip
  SELECT nspname, relname, clock_timestamp(), margin, c.oid IN (SELECT unnest(unused)), c.oid
    FROM unnest(sequences) seq JOIN pg_class c ON c.oid = seq JOIN pg_namespace n ON n.oid = relnamespace;
  SELECT idgen_catalog.skip_snowflakes(margin);
END;

-- 10,000 sessions are that many restarts and leases, and 0.6% of a node's.
CREATE OR REPLACE FUNCTION idgen_catalog.skip_sessions(OUT old bigint, OUT new bigint)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT session, @extschema@.idgen_advance(session + least(
           10000, (idgen_catalog.end_session(@extschema@.idgen_current_node()) - 1 - session) / 2))
    FROM @extschema@.idgen_sessions WHERE state = 'frontier' LIMIT 1;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.series_names() RETURNS text[]
  LANGUAGE sql STABLE RETURN ARRAY(SELECT DISTINCT series FROM @extschema@.idgen_gapless_series ORDER BY 1);

CREATE OR REPLACE FUNCTION idgen_catalog.list_of(names text[]) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN array_to_string(names[:100], ', ') || CASE WHEN cardinality(names) > 100
           THEN ' and ' || (cardinality(names) - 100)::text || ' more' ELSE '' END;

CREATE OR REPLACE FUNCTION idgen_catalog.skip_ahead(margin bigint, leave regclass[])
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  plan record;
  step record;
  series constant text[] := idgen_catalog.series_names();
BEGIN
  PERFORM idgen_catalog.in_range('margin', margin, 1, 9223372036854775807, '22023'),
          idgen_catalog.require_given('leave', leave IS NOT NULL AND NOT EXISTS (SELECT FROM unnest(leave) seq WHERE seq IS NULL));
  FOR step IN SELECT seq FROM unnest(leave) seq WHERE NOT EXISTS (SELECT FROM pg_sequence WHERE seqrelid = seq) LOOP
    RAISE wrong_object_type USING MESSAGE = format('"%s" is not a sequence', step.seq);
  END LOOP;
  SELECT array_agg(seq) FILTER (WHERE is_ascending) AS sequences, array_agg(old) FILTER (WHERE is_ascending) AS olds,
         array_agg(new) FILTER (WHERE is_ascending) AS news, array_agg(is_serial) FILTER (WHERE is_ascending) AS serials,
         array_agg(seq::oid) FILTER (WHERE may_be_serial) AS noted, array_agg(seq::oid) FILTER (WHERE old = 0) AS unused,
         array_agg(seq::text) FILTER (WHERE NOT is_ascending) AS descending,
         array_agg(seq::text) FILTER (WHERE is_ascending AND is_cached) AS cached,
         array_agg(seq) FILTER (WHERE obstacle IS NOT NULL) AS stuck, array_agg(code) FILTER (WHERE obstacle IS NOT NULL) AS codes,
         array_agg(format('sequence %s (%s)', seq, obstacle)) FILTER (WHERE obstacle IS NOT NULL) AS obstacles
    INTO plan FROM idgen_catalog.skip_plan(margin, leave);
  IF plan.stuck IS NOT NULL THEN
    RAISE USING ERRCODE = plan.codes[1], MESSAGE = format('cannot skip ahead in %s', idgen_catalog.list_of(plan.obstacles)),
      DETAIL = 'Nothing has been moved.',
      HINT = format('Mend that, or choose a smaller margin. To move all others, run: SELECT * FROM %s.idgen_skip_ahead(%s::bigint, '
                    '%L::regclass[]);', idgen_catalog.home(), margin, leave || plan.stuck);
  END IF;

  RETURN QUERY SELECT 'high-low', 'idgen_next', old, new, 'skipped sessions, and retired all earlier ones'
                 FROM idgen_catalog.skip_sessions();
  PERFORM idgen_catalog.note_skips(idgen_catalog.me(), plan.noted, plan.unused, margin);
  FOR step IN SELECT * FROM unnest(plan.sequences, plan.olds, plan.news, plan.serials) s (seq, old, new, is_serial) LOOP
    kind := CASE WHEN step.is_serial THEN 'serial' ELSE 'counter' END;
    generator := step.seq;
    old_position := greatest(step.old, -9223372036854775808);
    new_position := CASE WHEN step.new = step.old THEN margin ELSE idgen_catalog.move_sequence(step.seq, step.new::bigint) END;
    cause := format('skipped a margin of %s', margin);
    IF step.is_serial THEN
      old_position := old_position % 1000000000;
      new_position := new_position % 1000000000;
      cause := cause || ', also in the current period if that has yet to begin';
    END IF;
    RETURN NEXT;
  END LOOP;

  IF plan.descending IS NOT NULL THEN
    RAISE WARNING 'not moving descending sequences: %', idgen_catalog.list_of(plan.descending)
      USING HINT = 'Move them with setval, and name them in leave.';
  END IF;
  IF plan.cached IS NOT NULL AND EXISTS (
       SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND usesysid IS NOT NULL) THEN
    RAISE WARNING 'other connections may have cached lower values of sequences: %', idgen_catalog.list_of(plan.cached)
      USING HINT = 'Make those that have drawn from them connect again.';
  END IF;
  IF series <> '{}' THEN
    RAISE WARNING 'not moving gapless series: %', idgen_catalog.list_of(series)
      USING DETAIL = 'A margin would be a hole, so they give the numbers of the lost time again.',
            HINT = 'Enter the lost rows again, or give the last number that was sent to idgen_set_number or idgen_gapless_set.';
  END IF;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_skip_ahead(margin bigint DEFAULT 1000000, leave regclass[] DEFAULT '{}')
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.require_skipper(idgen_catalog.me());
  SELECT * FROM idgen_catalog.skip_ahead(margin, leave);
END;
COMMENT ON FUNCTION @extschema@.idgen_skip_ahead(bigint, regclass[]) IS
  'moves all sequences and generators past what may have been drawn in a lost time';
