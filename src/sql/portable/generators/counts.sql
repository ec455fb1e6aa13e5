-- Holding and moving the counts of gapless series. Only idgen's owner can use their tables.

-- Anyone can change the setting in which a claim waits, so it is sealed with its series' secret.
CREATE OR REPLACE FUNCTION idgen_catalog.seal_of(
    secret uuid, period bigint, count bigint, last bigint, start_at bigint) RETURNS bytea
  LANGUAGE sql
  RETURN sha256(record_send(ROW(secret, pg_current_xact_id(), period, count, last, start_at)));

-- Holds the series until commit, and makes what is missing. The claim is to that count, or else to the next.
CREATE OR REPLACE FUNCTION idgen_catalog.hold(name text, wanted bigint, count bigint, start_at bigint)
  RETURNS idgen_catalog.claim
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET enable_sort = off
  SET enable_bitmapscan = off SET jit = off AS $$
DECLARE
  series_row record;
  count_row record;
BEGIN
  LOOP
    UPDATE idgen_catalog.gapless_series SET holder = pg_current_xact_id()
     WHERE series = name COLLATE "C" AND holder <> pg_current_xact_id() RETURNING period_length, secret INTO series_row;
    EXIT WHEN FOUND;
    SELECT period_length, secret INTO series_row FROM idgen_catalog.gapless_series
     WHERE series = name COLLATE "C" AND holder = pg_current_xact_id() FOR NO KEY UPDATE;
    EXIT WHEN FOUND;
    INSERT INTO idgen_catalog.gapless_series
    VALUES (idgen_catalog.limited('series name', name, 1024), idgen_catalog.length_of(wanted), pg_current_xact_id())
    ON CONFLICT DO NOTHING;
  END LOOP;

  SELECT last, turn, dated_at INTO count_row FROM idgen_catalog.gapless_count
   WHERE series = name COLLATE "C" AND period = wanted ORDER BY turn DESC LIMIT 1;
  IF NOT FOUND THEN
    PERFORM idgen_catalog.require_length(
      idgen_catalog.series_title(name), series_row.period_length, idgen_catalog.length_of(wanted));
    INSERT INTO idgen_catalog.gapless_count VALUES (name, wanted, 0) RETURNING last, turn, dated_at INTO count_row;
  END IF;
  count := coalesce(count, CASE count_row.last WHEN 0 THEN start_at ELSE count_row.last + 1 END);
  IF count > idgen_catalog.highest_count(wanted) THEN
    PERFORM idgen_catalog.refuse_full_period(idgen_catalog.series_title(name), count_row.last);
  END IF;
  RETURN ROW(NULL, name, wanted, count, count_row.last, count_row.turn, extract(epoch FROM count_row.dated_at),
             start_at, idgen_catalog.seal_of(series_row.secret, wanted, count, count_row.last, start_at))::idgen_catalog.claim;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.held_count(series text, period bigint) RETURNS bigint
  LANGUAGE sql RETURN (idgen_catalog.hold(series, period, 0, 1)).last;

-- False if the series is no longer as it was held.
CREATE OR REPLACE FUNCTION idgen_catalog.take_count(claim idgen_catalog.claim, at timestamptz) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
BEGIN
  UPDATE idgen_catalog.gapless_count SET last = greatest(last, claim.count), turn = greatest(turn, claim.count / 64),
         dated_at = CASE WHEN claim.count < last THEN greatest(at, dated_at) ELSE coalesce(at, dated_at) END,
         skipped = CASE last WHEN 0 THEN int8multirange(int8range(1, least(claim.start_at, claim.count))) ELSE skipped END
   WHERE (series, period, turn, last) = (claim.series, claim.period, claim.turn, claim.last)
     AND claim.seal = (SELECT idgen_catalog.seal_of(secret, claim.period, claim.count, claim.last, claim.start_at)
                         FROM idgen_catalog.gapless_series WHERE series = claim.series);
  RETURN FOUND;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.still_stands(claim idgen_catalog.claim) RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
BEGIN
  RETURN EXISTS (SELECT FROM idgen_catalog.gapless_count JOIN idgen_catalog.gapless_series USING (series)
                  WHERE (series, period, turn, last) = (claim.series, claim.period, claim.turn, claim.last)
                    AND claim.seal = idgen_catalog.seal_of(secret, period, claim.count, last, claim.start_at));
END $$;

-- Tables that are loaded side by side would take their series in different orders.
CREATE OR REPLACE FUNCTION idgen_catalog.lock_for_restore() RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  LOCK idgen_catalog.gapless_series IN EXCLUSIVE MODE;
END $$;

-- A restore of data alone may bring a series or a count after the rows of a numbered table have made it.
CREATE OR REPLACE FUNCTION idgen_catalog.merge_gapless() RETURNS trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
BEGIN
  PERFORM idgen_catalog.lock_for_restore();
  IF TG_TABLE_NAME = 'gapless_series' THEN
    UPDATE idgen_catalog.gapless_series SET period_length = new.period_length WHERE series = new.series;
  ELSE
    UPDATE idgen_catalog.gapless_count SET last = greatest(last, new.last), dated_at = greatest(dated_at, new.dated_at),
           skipped = skipped + new.skipped WHERE (series, period) = (new.series, new.period);
  END IF;
  RETURN CASE WHEN NOT FOUND THEN new END;
END $$;
