-- Checks of arguments, with the same errors as in C++.

CREATE OR REPLACE FUNCTION idgen_catalog.trimmed(value text) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN btrim(value, E' \t\n\013\f\r');

-- Whatever the locale, only ASCII letters change.
CREATE OR REPLACE FUNCTION idgen_catalog.folded(value text) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN lower(idgen_catalog.trimmed(value) COLLATE "C");

CREATE OR REPLACE FUNCTION idgen_catalog.quotable(value text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN left(value, 100) || CASE WHEN substr(value, 101, 1) <> '' THEN '...' ELSE '' END;

CREATE OR REPLACE FUNCTION idgen_catalog.require_given(what text, is_given boolean) RETURNS void
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT is_given THEN
    RAISE null_value_not_allowed USING MESSAGE = format('%s must not be null', what);
  END IF;
END $$;

-- This and the next return their value, so that they fit in an expression.
CREATE OR REPLACE FUNCTION idgen_catalog.in_range(
    what text, value bigint, lowest bigint, highest bigint, code text DEFAULT '22003') RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF value BETWEEN lowest AND highest THEN
    RETURN value;
  END IF;
  PERFORM idgen_catalog.require_given(what, value IS NOT NULL);
  RAISE USING ERRCODE = code, MESSAGE = format('%s %s is out of range', what, value),
    HINT = format('Use a value from %s to %s.', lowest, highest);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.limited(what text, value text, max_bytes integer) RETURNS text
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF octet_length(value) <= max_bytes THEN
    RETURN value;
  ELSIF value IS NULL THEN
    PERFORM idgen_catalog.require_given(what, false);
  END IF;
  RAISE program_limit_exceeded USING
    MESSAGE = format('%s is too long: %s bytes, and the limit is %s', what, octet_length(value), max_bytes);
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.unix_ms(at timestamptz) RETURNS numeric
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN floor(extract(epoch FROM at AT TIME ZONE 'UTC') * 1000);

CREATE OR REPLACE FUNCTION idgen_catalog.finite(unix_ms numeric) RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF abs(unix_ms) = 'infinity' THEN
    RAISE datetime_field_overflow USING MESSAGE = 'time must be finite';
  END IF;
  RETURN unix_ms;
END $$;

-- Days apart, since a double cannot hold the milliseconds of every year.
CREATE OR REPLACE FUNCTION idgen_catalog.time_at(unix_ms bigint) RETURNS timestamptz
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN (timestamp 'epoch' + make_interval(days => (unix_ms / 86400000)::integer)
          + unix_ms % 86400000 * interval '1 ms') AT TIME ZONE 'UTC';
