-- The counts of series, for callers who may not use their tables. Each function here runs as idgen's
-- owner, and so asks who its caller is, and first makes sure that idgen_catalog is still idgen's.

CREATE OR REPLACE FUNCTION idgen_catalog.require_drawer(role oid) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT idgen_catalog.may_draw_gapless(role) THEN
    PERFORM idgen_catalog.require_preset(role, 'application', 'function idgen_gapless');
  END IF;
END $$;

-- Counts tell of all rows, so they are for a role that owns each table of the series or sees it whole.
CREATE OR REPLACE FUNCTION idgen_catalog.require_reader(role oid, stem text, per_count integer) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  hidden regclass;
  has_sources boolean;
BEGIN
  SELECT bool_or(cardinality(per) = per_count), min(tbl::oid) FILTER (WHERE (pg_has_role(role, relowner, 'USAGE') OR (
           SELECT bool_and(has_column_privilege(role, tbl, name, 'SELECT')) FROM unnest(col || per) name)
           AND (NOT relrowsecurity OR (SELECT rolbypassrls FROM pg_roles WHERE oid = role))) IS NOT TRUE)
    INTO has_sources, hidden FROM idgen_catalog.sources_of(stem) JOIN pg_class c ON c.oid = tbl;
  IF hidden IS NOT NULL THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied to see all numbers of table %s', hidden),
      HINT = 'Use a role that may read their columns, and to which row security does not apply.';
  ELSIF has_sources IS NOT TRUE THEN
    PERFORM idgen_catalog.require_drawer(role);
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.counts_of(caller idgen_catalog.caller, stem text, per_count integer)
  RETURNS TABLE (series text, period bigint, last bigint, skipped int8multirange)
  LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_reader(idgen_catalog.role_of(caller), stem, per_count);
  SELECT series, period, coalesce(idgen_catalog.own_count(series, period), last), skipped
    FROM idgen_catalog.gapless_count WHERE idgen_catalog.is_series_of(series, stem, per_count);
END;

-- NULL if no such series has a count.
CREATE OR REPLACE FUNCTION idgen_catalog.kept_length(caller idgen_catalog.caller, stem text, per_count integer)
  RETURNS text
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_drawer(idgen_catalog.role_of(caller));
  SELECT idgen_catalog.length_of(period) FROM idgen_catalog.gapless_count
   WHERE idgen_catalog.is_series_of(series, stem, per_count) LIMIT 1;
END;

-- Goes on above rows that are there. A count that is new begins at the lowest of them. Its row is always
-- written, so that a writer whose snapshot misses those rows fails.
CREATE OR REPLACE FUNCTION idgen_catalog.take_over(
    caller idgen_catalog.caller, series text, period bigint, lowest bigint, highest bigint, dated_at timestamptz)
  RETURNS void
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_drawer(idgen_catalog.role_of(caller));
  SELECT idgen_catalog.in_range('count', highest, 1, idgen_catalog.highest_count(period)),
         idgen_catalog.held_count(series, period);
  SELECT idgen_catalog.put_count(series, period, greatest(highest, last),
                                 greatest(take_over.dated_at, CASE WHEN highest < last THEN dated_at END),
                                 1, CASE last WHEN 0 THEN lowest - 1 ELSE 0 END)
    FROM idgen_catalog.gapless_count WHERE (series, period) = (take_over.series, take_over.period);
END;

CREATE OR REPLACE FUNCTION idgen_catalog.skip_counts(
    caller idgen_catalog.caller, series text, period bigint, counts int8multirange) RETURNS void
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_drawer(idgen_catalog.role_of(caller));
  SELECT idgen_catalog.held_count(series, period);
  UPDATE idgen_catalog.gapless_count SET skipped = skipped + counts * int8multirange(int8range(1, last + 1))
   WHERE (series, period) = (skip_counts.series, skip_counts.period);
END;

CREATE OR REPLACE FUNCTION idgen_catalog.require_way_back(role oid, wanted text) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  each record;
BEGIN
  FOR each IN SELECT tbl::regclass, owner, (idgen_catalog.setup_of(tbl, series)).sealed
                FROM idgen_catalog.numbering_state
               WHERE starts_with(wanted || '/', series || '/') AND NOT is_inherited
                 AND idgen_catalog.may_draw_gapless(owner)
  LOOP
    IF each.sealed THEN
      RAISE check_violation USING MESSAGE = format('table %s is sealed, so its series cannot go back', each.tbl);
    ELSIF NOT pg_has_role(role, each.owner, 'USAGE') THEN
      RAISE insufficient_privilege USING MESSAGE = format('must be owner of table %s', each.tbl);
    END IF;
  END LOOP;
  IF NOT FOUND THEN
    RAISE insufficient_privilege USING MESSAGE = 'only the series of a numbered column can go back';
  END IF;
END $$;

-- Holds the series, and returns the count that it had. What a move ahead passes is no hole.
CREATE OR REPLACE FUNCTION idgen_catalog.move_count(
    caller idgen_catalog.caller, series text, period bigint, wanted bigint, dated_at timestamptz) RETURNS bigint
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_drawer(idgen_catalog.role_of(caller));
  SELECT idgen_catalog.require_way_back(idgen_catalog.role_of(caller), series)
   WHERE idgen_catalog.held_count(series, period)
         > idgen_catalog.in_range('count', wanted, 0, idgen_catalog.highest_count(period));
  SELECT last FROM idgen_catalog.held_count(series, period) last,
                   idgen_catalog.put_count(series, period, wanted, dated_at, last + 1, wanted);
END;

CREATE OR REPLACE FUNCTION idgen_catalog.require_owner(role oid, tbl regclass) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF pg_has_role(role, (idgen_catalog.table_named(tbl)).relowner, 'USAGE') IS NOT TRUE THEN
    RAISE insufficient_privilege USING MESSAGE = format('must be owner of table %s', tbl);
  END IF;
END $$;

-- Notes the series of a column whose numbering is stopped, and returns what was noted before.
CREATE OR REPLACE FUNCTION idgen_catalog.swap_stopped(
    caller idgen_catalog.caller, of_table regclass, of_column smallint, stem text) RETURNS text
  LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.pin();
  SELECT idgen_catalog.require_owner(idgen_catalog.role_of(caller), of_table);
  WITH here AS (
    SELECT (pg_control_system()).system_identifier, oid, of_table::oid AS tbl, of_column AS col
      FROM pg_database WHERE datname = current_database()
  ), noted AS (
    INSERT INTO idgen_catalog.stopped_numbering SELECT *, stem FROM here WHERE stem IS NOT NULL
    ON CONFLICT (system_id, database, tbl, col) DO UPDATE SET series = stem
  )
  SELECT series FROM idgen_catalog.stopped_numbering WHERE (system_id, database, tbl, col) = (TABLE here);
END;
