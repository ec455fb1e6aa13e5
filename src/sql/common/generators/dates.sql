-- Dates and periods. A date is a timestamp: a business day, with the clock's hour. A period is the
-- digits of its date, as in src/core/period.hpp.

-- By the setting, since AT TIME ZONE would take CET for an abbreviation, with no summer time. Any
-- other name with a digit would pass for a POSIX rule, and be read as west of Greenwich.
CREATE OR REPLACE FUNCTION idgen_catalog.clock_in(zone text, at timestamptz) RETURNS timestamp
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC' AS $$
BEGIN
  IF zone COLLATE "C" = 'UTC' THEN
    RETURN at::timestamp;
  END IF;
  PERFORM idgen_catalog.require_given('zone', zone IS NOT NULL);
  IF octet_length(zone) > 1024 OR idgen_catalog.folded(zone) COLLATE "C" !~ (
       '^([^:0-9][^0-9]*|(posix/)?((etc/)?gmt[+-]?0|est5edt|cst6cdt|mst7mdt|pst8pdt|'
       'etc/gmt([+]([1-9]|1[0-2])|-([1-9]|1[0-4]))))$')
     OR idgen_catalog.folded(zone) COLLATE "C" ~ '^([+-]?(inf|infinity|nan)$|interval)' THEN
    RAISE invalid_parameter_value;
  END IF;
  PERFORM set_config('TimeZone', idgen_catalog.trimmed(zone), true);
  RETURN at::timestamp;
EXCEPTION WHEN invalid_parameter_value THEN
  RAISE invalid_parameter_value USING
    MESSAGE = format('time zone "%s" not recognized', idgen_catalog.quotable(zone)),
    HINT = 'Use a name from pg_timezone_names, such as ''Asia/Jakarta'', not an offset.';
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.fiscal_year(f idgen_catalog.format, day timestamp) RETURNS integer
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN date_part('year', day)::integer
         - (date_part('month', day) * 100 + date_part('day', day) < f.fiscal_start)::integer;

-- Hours are stored under the clock's date, so that they go up through a business day.
CREATE OR REPLACE FUNCTION idgen_catalog.night_shift(f idgen_catalog.format, day timestamp) RETURNS interval
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN make_interval(days => (f.period = 'hour' AND date_part('hour', day) * 60 < f.day_starts)::integer);

CREATE OR REPLACE FUNCTION idgen_catalog.period_template(period text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE period WHEN 'none' THEN '0' WHEN 'iso' THEN 'IYYY' WHEN 'year' THEN 'YYYY' WHEN 'quarter' THEN 'YYYYQ'
    WHEN 'month' THEN 'YYYYMM' WHEN 'week' THEN 'IYYY"0"IW' WHEN 'day' THEN 'YYYYMMDD' ELSE 'YYYYMMDDHH24' END;

CREATE OR REPLACE FUNCTION idgen_catalog.period_of(f idgen_catalog.format, day timestamp) RETURNS bigint
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN CASE f.period WHEN 'none' THEN 0 WHEN 'fiscal' THEN idgen_catalog.fiscal_year(f, day)
    ELSE to_char(day + idgen_catalog.night_shift(f, day), idgen_catalog.period_template(f.period))::bigint END;

CREATE OR REPLACE FUNCTION idgen_catalog.length_of(period bigint) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN period = 0 THEN 'none' WHEN period < 10000 THEN 'year' WHEN period < 100000 THEN 'quarter'
              WHEN period < 1000000 THEN 'month' WHEN period < 10000000 THEN 'week'
              WHEN period < 100000000 THEN 'day' ELSE 'hour' END;

CREATE OR REPLACE FUNCTION idgen_catalog.monday_of(iso_year integer, week integer) RETURNS timestamp
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN date_trunc('week', make_date(iso_year, 1, 4)::timestamp) + make_interval(weeks => week - 1);

-- NULL if the digits are no date.
CREATE OR REPLACE FUNCTION idgen_catalog.start_of(f idgen_catalog.format, period bigint) RETURNS timestamp
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  year constant integer := left(period::text, 4);
  rest constant text := substr(period::text, 5);
  start timestamp := CASE WHEN f.period IN ('iso', 'week')
    THEN idgen_catalog.monday_of(year, coalesce(nullif(rest, ''), '1')::integer)
    ELSE make_date(year, 1, 1) + CASE f.period
      WHEN 'fiscal' THEN make_interval(months => f.fiscal_start / 100 - 1, days => f.fiscal_start % 100 - 1)
      WHEN 'quarter' THEN make_interval(months => rest::integer * 3 - 3)
      ELSE make_interval(months => left(rest || '01', 2)::integer - 1,
                         days => substr(rest || '0101', 3, 2)::integer - 1,
                         hours => ('0' || substr(rest, 5))::integer) END END;
BEGIN
  start := start - idgen_catalog.night_shift(f, start);
  RETURN CASE WHEN idgen_catalog.period_of(f, start) = period THEN start END;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.covers(f idgen_catalog.format, day timestamp) RETURNS boolean
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN CASE WHEN day < '1000-01-01' OR day >= '9223-01-01' THEN false WHEN f.period = 'none' THEN true
    ELSE idgen_catalog.length_of(idgen_catalog.period_of(f, day)) = idgen_catalog.length_of(f.period)
         AND left(idgen_catalog.period_of(f, day)::text, 4)::integer BETWEEN 1000 AND 9222 END;

CREATE OR REPLACE FUNCTION idgen_catalog.has_date(f idgen_catalog.format) RETURNS boolean
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN f.fields && (idgen_catalog.field_names())[:15];

CREATE OR REPLACE FUNCTION idgen_catalog.date_for(f idgen_catalog.format, zone text, at idgen_catalog.moment)
  RETURNS timestamp
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  unix_ms constant bigint := idgen_catalog.finite(at.unix_ms);
  instant constant timestamptz := idgen_catalog.time_at(unix_ms);
  day timestamp := idgen_catalog.clock_in(zone, instant);
BEGIN
  IF instant IS NULL THEN
    PERFORM idgen_catalog.require_given('at', false);
  ELSIF NOT idgen_catalog.has_date(f) THEN
    RETURN '2000-01-01';
  ELSIF f.period <> 'none' AND NOT f.fields && '{yyyy,iyyy,fyyy,fyyy+1}'
        AND abs(at.unix_ms - idgen_catalog.unix_ms(clock_timestamp())) > 49 * 365 * 86400000::bigint THEN
    RAISE datetime_field_overflow USING
      MESSAGE = format('time "%s" is too far from now for a two-digit year', instant),
      DETAIL = 'Its numbers could repeat those of another century.', HINT = 'Use YYYY in the format.';
  ELSIF at.is_on_calendar THEN
    day := instant AT TIME ZONE 'UTC';
  ELSIF date_part('hour', day) * 60 + date_part('minute', day) < f.day_starts THEN
    day := day - interval '1 day';
  END IF;
  IF day BETWEEN '1002-01-01' AND '9220-01-01' THEN
    RETURN day;
  ELSIF NOT idgen_catalog.covers(f, day) THEN
    RAISE datetime_field_overflow USING MESSAGE = 'a serial number''s year must be from 1000 to 9222';
  END IF;
  RETURN day;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.require_length(owner text, kept text, asked text) RETURNS void
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF kept <> asked THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('the period of %s is "%s", but the format''s is "%s"',
                       owner, kept, asked),
      HINT = 'Each length of period needs a count of its own.' || CASE WHEN kept = 'none' AND starts_with(owner, 'sequence ')
        THEN format(' If it has only been raised, and has given no number, run: ALTER %s RESTART;', owner) ELSE '' END;
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.today(f idgen_catalog.format, zone text) RETURNS timestamp
  LANGUAGE sql RETURN idgen_catalog.date_for(f, zone, ROW(idgen_catalog.unix_ms(clock_timestamp()), false));

-- Of a gapless series.
CREATE OR REPLACE FUNCTION idgen_catalog.highest_count(period bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN CASE period WHEN 0 THEN 1000000000000000000 ELSE 999999999 END;
