-- idgen_catch_up and its plan. It plans in full, and then moves.

CREATE OR REPLACE FUNCTION idgen_catalog.advancing_call(session bigint) RETURNS text
  LANGUAGE sql STABLE
  RETURN CASE WHEN session < idgen_catalog.end_session(idgen_catalog.latest_node())
           THEN format('SELECT %s.idgen_advance(%s::bigint);', idgen_catalog.home(), session)
           ELSE 'nothing, since idgen_advance cannot pass the last session' END;

CREATE OR REPLACE FUNCTION idgen_catalog.warn_of_far(s idgen_catalog.sighting) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  kind constant text := (s.use).kind;
BEGIN
  RAISE WARNING 'not moving % as far as % in column %', idgen_catalog.title_of(kind, s.generator), s.printed, idgen_catalog.column_of(s.use) USING
    DETAIL = CASE kind
      WHEN 'high-low' THEN 'Passing it would use up over half of the sessions that are left. It was most likely typed in, masked, '
                           'or made by another system or a numbered node.'
      WHEN 'snowflake' THEN 'In this layout its time is over a day ahead of the clock. It was most likely made with another layout or epoch.'
      ELSE 'Its period begins over a day from now, and every number until then would bear that date. It was most likely typed in, '
           'or made with another format.' END,
    HINT = 'Correct the row or the default. If the id is right, move for good with: ' || CASE kind
      WHEN 'high-low' THEN idgen_catalog.advancing_call(s.value / idgen_catalog.field_size() + 1)
      WHEN 'snowflake' THEN format('SELECT %s.idgen_snowflake_advance(%s::bigint, %L);', idgen_catalog.home(), s.value, s.generator)
      ELSE format('SELECT setval(%L::regclass, %s::bigint);', s.generator, s.period * 1000000000 + s.value) END;
END $$;

-- Warns of what it leaves, and refuses what it cannot do. A plain serial column may be a provider's, and is no obstacle.
CREATE OR REPLACE FUNCTION idgen_catalog.values_to_pass(uses idgen_catalog.use[]) RETURNS SETOF idgen_catalog.sighting
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  s idgen_catalog.sighting;
  col text;
  title text;
  far_in text;
BEGIN
  FOR s IN SELECT * FROM idgen_catalog.sightings(uses) LOOP
    col := idgen_catalog.column_of(s.use);
    title := idgen_catalog.title_of((s.use).kind, (s.use).generator);
    IF s.verdict IN ('behind', 'late') AND idgen_catalog.may_move((s.use).seq) IS FALSE THEN
      SELECT 'unreadable', '42501', format('neither you nor role %s has SELECT and UPDATE on sequence %s', idgen_catalog.owner(), (s.use).seq)
        INTO s.verdict, s.code, s.printed;
    END IF;
    IF s.verdict IN ('behind', 'late') THEN
      RETURN NEXT s;
    ELSIF s.verdict = 'far' THEN
      PERFORM idgen_catalog.warn_of_far(s) WHERE far_in IS DISTINCT FROM col;
      far_in := col;
    ELSIF s.verdict = 'untraceable' THEN
      RAISE WARNING 'skipping column %', col USING DETAIL = 'Its default is not a plain call of a generator with constant arguments.',
        HINT = 'Move the generator with setval, idgen_advance, idgen_snowflake_advance, idgen_serial_set or idgen_gapless_set.';
    ELSIF s.verdict = 'unusable' THEN
      RAISE WARNING 'skipping column %', col USING DETAIL = format('The table''s owner cannot draw from %s.', title);
    ELSIF s.verdict = 'unmatched' THEN
      RAISE WARNING 'no value in column % matches format "%"', col, (s.use).call ->> 'format' USING DETAIL = 'The count does not go on from them.',
        HINT = 'Correct the format, or set the count with idgen_set_number, idgen_gapless_set or idgen_serial_set.';
    ELSIF s.code = '42501' AND (s.use).is_owned THEN
      RAISE WARNING 'skipping column %: %', col, s.printed;
    ELSIF s.verdict = 'unreadable' THEN
      RAISE USING ERRCODE = s.code, MESSAGE = format('could not read column %s: %s', col, s.printed),
        DETAIL = 'A table is read with your own privileges, and must show you all its rows. Nothing has been moved.';
    ELSE
      RAISE USING ERRCODE = CASE s.verdict WHEN 'exhausting' THEN '2200H' ELSE '55000' END,
        MESSAGE = format('cannot move %s past %s in column %s: %s', title, s.printed, col, idgen_catalog.obstacle_in(s.verdict)),
        HINT = 'Correct the row or the default. Nothing has been moved.';
    END IF;
  END LOOP;
END $$;

-- The step that passes the leases and parked sessions, if there are any.
CREATE OR REPLACE FUNCTION idgen_catalog.plan_dropping(OUT old bigint, OUT new bigint, OUT cause text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  ids constant idgen_catalog.unused := idgen_catalog.unused_ids(idgen_catalog.me());
  far_from constant bigint := ids.far_from / idgen_catalog.field_size();
  far bigint;
BEGIN
  old := ids.position;
  SELECT max(greatest(session + 1, old)) FILTER (WHERE session < far_from), max(session) FILTER (WHERE session >= far_from),
         format('dropped %s leased and %s parked sessions', count(*) FILTER (WHERE is_leased AND session < far_from),
                count(*) FILTER (WHERE NOT is_leased AND session < far_from))
    INTO new, far, cause FROM idgen_catalog.sessions_out(idgen_catalog.me());
  IF far IS NOT NULL THEN
    RAISE WARNING 'not moving % as far as session %, which another database leased', idgen_catalog.title_of('high-low', 'idgen_next'), far
      USING HINT = 'If this database replaces that one, move for good with: ' || idgen_catalog.advancing_call(far + 1);
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.drop_sessions(caller idgen_catalog.caller, below bigint) RETURNS void
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.advance_frontier(caller, least(below, idgen_catalog.end_session(idgen_catalog.latest_node()) - 1));
  DELETE FROM idgen_catalog.lease WHERE session < below;
  DELETE FROM idgen_catalog.parked WHERE session < below;
  -- Those of a publisher's that stay have its tickets.
  PERFORM setval('idgen_catalog.tickets', max(ticket)) FROM idgen_catalog.parked
   HAVING max(ticket) > coalesce(pg_sequence_last_value('idgen_catalog.tickets'), 0);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.raise_series(caller idgen_catalog.caller, series text, period bigint, count bigint) RETURNS bigint
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN CASE WHEN idgen_catalog.require_right(caller, 'admin', 'idgen_catch_up(regclass)') THEN idgen_catalog.raise_to(series, period, count) END;

CREATE OR REPLACE FUNCTION idgen_catalog.move_past(s idgen_catalog.sighting) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  CASE (s.use).kind
    WHEN 'high-low' THEN PERFORM idgen_catalog.advance_frontier(idgen_catalog.me(), s.value / idgen_catalog.field_size() + 1);
    WHEN 'snowflake' THEN PERFORM idgen_catalog.advance_layout(idgen_catalog.me(), s.value, s.generator);
    WHEN 'gapless' THEN PERFORM idgen_catalog.raise_series(idgen_catalog.me(), s.generator, s.period, s.value);
    ELSE PERFORM idgen_catalog.move_sequence((s.use).seq, coalesce(s.period, 0) * 1000000000 + s.value);
  END CASE;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.uses_to_read(tbl regclass) RETURNS idgen_catalog.use[]
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  uses idgen_catalog.use[];
BEGIN
  IF tbl IS NULL THEN
    RETURN ARRAY(SELECT use FROM idgen_catalog.uses(true) use ORDER BY use.tbl, col);
  ELSIF (idgen_catalog.table_named(tbl)).relpersistence = 't' THEN
    RAISE feature_not_supported USING MESSAGE = format('cannot catch up with temporary table "%s"', (idgen_catalog.table_named(tbl)).relname);
  END IF;
  uses := ARRAY(SELECT use FROM idgen_catalog.uses_in(uses_to_read.tbl) use ORDER BY use.tbl, col);
  IF cardinality(uses) = 0 AND NOT EXISTS (
       SELECT FROM pg_attribute WHERE attrelid = tbl AND (idgen_catalog.is_id(tbl, attname) OR idgen_catalog.default_of(tbl, attnum) ~ 'idgen_(uuid[47]|typeid|ulid|nanoid)[(]')) THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('table "%s" has no idgen column and no default that calls a generator', (idgen_catalog.table_named(tbl)).relname),
      HINT = 'Set the column''s default first, or make it own its sequence.';
  END IF;
  RETURN uses;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.catch_up(tbl regclass, moves boolean)
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  function constant text := CASE WHEN moves THEN 'idgen_catch_up' ELSE 'idgen_catch_up_plan' END;
  uses idgen_catalog.use[];
  steps idgen_catalog.sighting[];
  s idgen_catalog.sighting;
  retired_below bigint;
  cached regclass;
BEGIN
  PERFORM idgen_catalog.pin(), idgen_catalog.require_right(idgen_catalog.me(), 'admin', function || '(regclass)'),
          idgen_catalog.require_own_node(function || '()');
  PERFORM idgen_catalog.ready_for('idgen_catch_up()'), idgen_catalog.commit_to_disk() WHERE moves;
  uses := idgen_catalog.uses_to_read(tbl);
  FOR cached IN SELECT DISTINCT seq FROM unnest(uses) JOIN pg_sequence ON seqrelid = seq WHERE seqcache > 1 AND NOT is_owned LOOP
    RAISE WARNING 'connections may have cached values of sequence % that are in its columns', cached
      USING HINT = format('To make them forget those, run: ALTER SEQUENCE %s CACHE 1;', cached);
  END LOOP;
  -- Of equal values, the first column's is named.
  steps := ARRAY(
    SELECT DISTINCT ON (idgen_catalog.rank_of((use).kind), seen.generator COLLATE "C", CASE (use).kind WHEN 'gapless' THEN -period END) seen
      FROM idgen_catalog.values_to_pass(uses) seen
     ORDER BY idgen_catalog.rank_of((use).kind), seen.generator COLLATE "C", CASE (use).kind WHEN 'gapless' THEN -period END,
              period DESC, value DESC, (use).tbl);

  IF tbl IS NULL OR EXISTS (SELECT FROM unnest(uses) use WHERE use.kind = 'high-low') THEN
    SELECT 'high-low', 'idgen_next', * INTO kind, generator, old_position, new_position, cause FROM idgen_catalog.plan_dropping();
    retired_below := new_position;
    IF retired_below IS NOT NULL THEN
      PERFORM idgen_catalog.drop_sessions(idgen_catalog.me(), retired_below) WHERE moves;
      RETURN NEXT;
    END IF;
  END IF;
  FOREACH s IN ARRAY steps LOOP
    SELECT (s.use).kind, s.generator, s.old, s.value, format('%s holds %s', idgen_catalog.column_of(s.use), s.printed)
      INTO kind, generator, old_position, new_position, cause;
    IF kind = 'high-low' THEN
      CONTINUE WHEN s.value / idgen_catalog.field_size() < retired_below;
      old_position := greatest(s.old, retired_below);
      new_position := greatest(old_position, s.value / idgen_catalog.field_size() + 1);
    END IF;
    PERFORM idgen_catalog.move_past(s) WHERE moves;
    RETURN NEXT;
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION @extschema@.idgen_catch_up(tbl regclass DEFAULT NULL)
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT * FROM idgen_catalog.catch_up(tbl, true);
END;

CREATE OR REPLACE FUNCTION @extschema@.idgen_catch_up_plan(tbl regclass DEFAULT NULL)
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  LANGUAGE sql
BEGIN ATOMIC
  SELECT * FROM idgen_catalog.catch_up(tbl, false);
END;
