-- Printing numbers.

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

-- `printed` has the values of the format's columns.
CREATE OR REPLACE FUNCTION idgen_catalog.print_digits(
    f idgen_catalog.format, day timestamp, node integer, digits text, printed text[]) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  fields constant text[] := idgen_catalog.date_fields(f, day) || ARRAY[lpad(node::text, 4, '0'), digits] || printed;
  number text := format(f.pieces[1], VARIADIC fields);
BEGIN
  FOR n IN 2 .. cardinality(f.pieces) LOOP
    number := number || idgen_catalog.luhn_digit(number) || format(f.pieces[n], VARIADIC fields);
  END LOOP;
  RETURN number;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.digits_of(f idgen_catalog.format, count bigint) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN lpad(count::text, greatest(f.counter_width, length(count::text)), '0');

CREATE OR REPLACE FUNCTION idgen_catalog.print_number(f idgen_catalog.format, day timestamp, node integer, count bigint)
  RETURNS text
  LANGUAGE sql STABLE
  RETURN idgen_catalog.print_digits(f, day, node, idgen_catalog.digits_of(f, count), array_fill(''::text, '{8}'));
