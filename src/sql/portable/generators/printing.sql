-- Printing numbers, and reading them back.

CREATE OR REPLACE FUNCTION idgen_catalog.date_fields(f idgen_catalog.format, day timestamp) RETURNS text[]
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN string_to_array(to_char(day, 'YYYY YY IYYY IY Q MM MON FMRM IW DD HH24 ') || to_char(
    make_date(idgen_catalog.fiscal_year(f, day), 1, 1)::timestamp, 'YYYY YY ') || to_char(
    make_date(idgen_catalog.fiscal_year(f, day) + 1, 1, 1)::timestamp, 'YYYY YY'), ' ');

CREATE OR REPLACE FUNCTION idgen_catalog.luhn_digit(number text) RETURNS integer
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN (SELECT (10 - coalesce(sum(value / 10 + value % 10), 0) % 10) % 10
            FROM regexp_matches(reverse(number) COLLATE "C", '[0-9]', 'g') WITH ORDINALITY digits (digit, place),
                 LATERAL (SELECT digit[1]::integer * (1 + place % 2)) doubled (value));

CREATE OR REPLACE FUNCTION idgen_catalog.print_number(f idgen_catalog.format, day timestamp, node integer, count bigint)
  RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  fields constant text[] := idgen_catalog.date_fields(f, day) || ARRAY[
    lpad(node::text, 4, '0'), lpad(count::text, greatest(f.counter_width, length(count::text)), '0')];
  number text := format(f.pieces[1], VARIADIC fields);
BEGIN
  FOR n IN 2 .. cardinality(f.pieces) LOOP
    number := number || idgen_catalog.luhn_digit(number) || format(f.pieces[n], VARIADIC fields);
  END LOOP;
  RETURN number;
END $$;

-- Some date that has these values for the format's fields. A year of two digits is within 50 of now.
CREATE OR REPLACE FUNCTION idgen_catalog.find_date(f idgen_catalog.format, read text[]) RETURNS timestamp
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  value constant jsonb := jsonb_object(f.fields, read) - '{count,node,luhn}'::text[];
  latest constant integer := date_part('year', now() AT TIME ZONE 'UTC') + 50;
  near constant integer := coalesce(
    coalesce(value ->> 'yyyy', value ->> 'iyyy', value ->> 'fyyy', value ->> 'fyyy+1')::integer,
    latest - (latest - coalesce(value ->> 'yy', value ->> 'iy', value ->> 'fy', value ->> 'fy+1')::integer) % 100,
    2000);
  hour constant interval := make_interval(hours => coalesce(value ->> 'hh24', '0')::integer);
  day_of_month constant integer := value ->> 'dd';
  month constant integer := value ->> 'mm';
  year integer;
  day timestamp;
BEGIN
  IF near NOT BETWEEN 999 AND 9223 THEN
    RETURN NULL;
  END IF;
  -- The first dates tried are nearly always right. A week's run through its days, and others' through months.
  FOR d IN coalesce(day_of_month, 1) .. coalesce(day_of_month, CASE WHEN value ? 'iw' THEN 1 ELSE 31 END) LOOP
    FOREACH year IN ARRAY ARRAY[near, near + 1, near - 1] LOOP
      FOR m IN CASE WHEN value ? 'iw' THEN 0 ELSE coalesce(month, 1) END
            .. CASE WHEN value ? 'iw' THEN 6 ELSE coalesce(month, 12) END LOOP
        day := hour + CASE WHEN value ? 'iw'
          THEN idgen_catalog.monday_of(year, (value ->> 'iw')::integer) + make_interval(days => m)
          ELSE make_date(year, 1, 1) + make_interval(months => m - 1, days => d - 1) END;
        IF jsonb_object((idgen_catalog.field_names())[:15], idgen_catalog.date_fields(f, day)) @> value
           AND idgen_catalog.covers(f, day) THEN
          RETURN day;
        END IF;
      END LOOP;
    END LOOP;
  END LOOP;
  RETURN NULL;
END $$;

-- The period * 10^9 + the count of text that the format could have printed, or NULL. In a column of
-- integers it may have lost leading zeros. A NULL node is any.
CREATE OR REPLACE FUNCTION idgen_catalog.read_number(
    f idgen_catalog.format, number text, node integer, is_unpadded boolean) RETURNS bigint
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  padded text COLLATE "C" := CASE WHEN octet_length(number) <= 264 THEN number END;
  read text[];
  count numeric;
  day timestamp;
BEGIN
  WHILE padded IS NOT NULL LOOP
    read := regexp_match(padded, f.pattern);
    count := read[array_position(f.fields, 'count')];
    IF count <= 999999999 THEN
      day := idgen_catalog.find_date(f, read);
      -- Printing it again checks the node, the width, check digits, and fields that stand twice.
      IF (CASE WHEN day IS NOT NULL THEN padded = idgen_catalog.print_number(
            f, day, coalesce(node, read[array_position(f.fields, 'node')]::integer, 0), count::bigint) END) THEN
        RETURN idgen_catalog.period_of(f, day) * 1000000000 + count;
      END IF;
    END IF;
    padded := CASE WHEN is_unpadded AND length(padded) < 264
      AND coalesce(length(read[array_position(f.fields, 'count')]), 0) < greatest(f.counter_width, 9)
      THEN '0' || padded END;
  END LOOP;
  RETURN NULL;
END $$;
