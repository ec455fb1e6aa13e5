-- Reading the format language. src/core/serial_format_parser.cpp and format_fields.cpp are the original.

CREATE OR REPLACE FUNCTION idgen_catalog.field_names() RETURNS text[]
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN '{yyyy,yy,iyyy,iy,q,mm,mon,rm,iw,dd,hh24,fyyy,fy,fyyy+1,fy+1,node,count,'
         'col:1,col:2,col:3,col:4,col:5,col:6,col:7,col:8}'::text[];

CREATE OR REPLACE FUNCTION idgen_catalog.part_of(field text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE field WHEN 'yyyy' THEN 'yy' WHEN 'iyyy' THEN 'iy' WHEN 'fyyy' THEN 'fy'
                    WHEN 'fyyy+1' THEN 'fy+1' WHEN 'mon' THEN 'mm' WHEN 'rm' THEN 'mm' ELSE field END;

CREATE OR REPLACE FUNCTION idgen_catalog.length_of(period text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN period IN ('fiscal', 'iso') THEN 'year' ELSE period END;

CREATE OR REPLACE FUNCTION idgen_catalog.refuse_format(format text, cause text) RETURNS void
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE invalid_parameter_value USING
    MESSAGE = format('invalid format "%s"', idgen_catalog.quotable(format)),
    DETAIL = format('Found %s.', cause),
    HINT = 'Fields are one counter such as {0000}; dates from YYYY, YY, Q, MM, MON, RM, DD, HH24, IYYY, '
           'IY, IW, FYYY and FY; {node} and {luhn}. Options are fiscal, reset and day_starts.';
END $$;

-- Whether dates that print the same are always in one period.
CREATE OR REPLACE FUNCTION idgen_catalog.tells_period(f idgen_catalog.format, parts text[]) RETURNS boolean
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  fiscal constant boolean := parts && '{fy,fy+1}';
  month constant boolean := parts @> '{mm}';
  quarter constant boolean := parts && '{mm,q}';
  week constant boolean := parts @> '{iy,iw}';
  day_of_week constant boolean := parts @> '{iy,iw,dd}';
  -- On which side of the fiscal year's first day a date is.
  side constant boolean := f.fiscal_start = 101 OR f.fiscal_start IN (401, 701, 1001) AND quarter
    OR month AND (f.fiscal_start % 100 = 1 OR parts @> '{dd}') OR day_of_week;
  year constant boolean := parts @> '{yy}' OR fiscal AND side OR week AND quarter OR day_of_week;
  day constant boolean := year AND parts @> '{mm,dd}' OR day_of_week;
BEGIN
  RETURN CASE f.period
    WHEN 'none' THEN true WHEN 'iso' THEN parts @> '{iy}' WHEN 'fiscal' THEN fiscal OR year AND side
    WHEN 'year' THEN year WHEN 'quarter' THEN year AND quarter OR day WHEN 'month' THEN year AND month OR day
    WHEN 'week' THEN week OR day WHEN 'day' THEN day
    ELSE day AND parts @> '{hh24}' AND f.day_starts % 60 = 0 END;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.with_option(f idgen_catalog.format, format text, option text, value text)
  RETURNS idgen_catalog.format
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  pair constant integer[] := regexp_match(value, CASE option WHEN 'fiscal'
    THEN '^0*([0-9]{1,2})(?:-0*([0-9]{1,2}))?$' ELSE '^0*([0-9]{1,2})(?::0*([0-9]{1,2}))?$' END);
BEGIN
  IF option = 'reset' AND f.period IS NULL AND value ~ '^(never|year|fiscal|quarter|month|week|day|hour)$' THEN
    f.period := replace(value, 'never', 'none');
  ELSIF option = 'fiscal' AND f.fiscal_start IS NULL AND coalesce(pair[2], 1)
        BETWEEN 1 AND ('{31,28,31,30,31,30,31,31,30,31,30,31}'::integer[])[pair[1]] THEN
    f.fiscal_start := pair[1] * 100 + coalesce(pair[2], 1);
  ELSIF option = 'day_starts' AND f.day_starts IS NULL AND pair[1] < 24 AND coalesce(pair[2], 0) < 60 THEN
    f.day_starts := pair[1] * 60 + coalesce(pair[2], 0);
  ELSE
    PERFORM idgen_catalog.refuse_format(format, format('option %s twice, or with a wrong value', option));
  END IF;
  RETURN f;
END $$;

-- As numbers are compared: in any letter case of any script, and without white space around them.
CREATE OR REPLACE FUNCTION idgen_catalog.loosened(value text) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN lower(idgen_catalog.folded(value) COLLATE "default");

-- The format of a numbered column, where {col:1} is the first column that it prints.
CREATE OR REPLACE FUNCTION idgen_catalog.read_row_format(format text) RETURNS idgen_catalog.format
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f idgen_catalog.format := ROW('{}', '', '{}', NULL, NULL, NULL, NULL);
  piece text := '';
  parts text[] := '{}';
  parts_in_braces text[];
  token text COLLATE "C";
  words text[];
  word text COLLATE "C";
  field text COLLATE "C";
  since_field text COLLATE "C";
  ends_as_minute boolean;
  has_minute boolean := false;
BEGIN
  format := idgen_catalog.limited('format', format, 256);
  FOR token IN SELECT (regexp_matches(format COLLATE "C", '[{][{]|[}][}]|[{][^{}]*[}]|[^{}]+|.', 'g'))[1] LOOP
    -- A word is a field's name, or else text with a quote before it.
    word := idgen_catalog.folded(substr(left(token, -1), 2));
    IF token IN ('{', '}') THEN
      PERFORM idgen_catalog.refuse_format(format, 'a brace with no partner');
    ELSIF token IN ('{{', '}}') OR left(token, 1) <> '{' THEN
      words := ARRAY['''' || CASE WHEN token IN ('{{', '}}') THEN left(token, 1) ELSE token END];
    ELSIF idgen_catalog.trimmed(split_part(word, '=', 1)) IN ('fiscal', 'reset', 'day_starts') THEN
      f := idgen_catalog.with_option(f, format, idgen_catalog.trimmed(split_part(word, '=', 1)),
                                     idgen_catalog.trimmed(substr(word, strpos(word, '=') + 1)));
      CONTINUE;
    ELSIF word IN ('node', 'luhn') OR word ~ '^col:[1-8]$' THEN
      words := ARRAY[word];
    ELSIF word <> '' AND btrim(word, '0') = '' AND f.counter_width IS NULL THEN
      f.counter_width := length(word);
      words := '{count}';
    ELSE
      words := ARRAY(SELECT coalesce(hit[1], '''' || hit[2], '?') FROM regexp_matches(word,
        '(yyyy|yy|mm|dd|hh24|q|mon|rm|iyyy|iy|iw|fyyy[+]1|fyyy|fy[+]1|fy)|([^0-9a-z]+)|.', 'g') hit);
      IF words @> '{?}' OR NOT words && idgen_catalog.field_names() THEN
        PERFORM idgen_catalog.refuse_format(format, format('an unknown field or a second counter, %s', token));
      END IF;
    END IF;

    parts_in_braces := '{}';
    ends_as_minute := false;
    FOREACH word IN ARRAY words LOOP
      IF left(word, 1) = '''' THEN
        word := substr(word, 2);
        since_field := since_field || word;
        piece := piece || replace(word, '%', '%%');
        word := lower(lower(word) COLLATE "default");
        f.pattern := f.pattern || regexp_replace(word, E'[][\\\\^$.|?*+(){}]', E'\\\\\\&', 'g');
        CONTINUE;
      END IF;
      ends_as_minute := word = 'mm' AND field IS NOT DISTINCT FROM 'hh24';
      field := word;
      IF idgen_catalog.part_of(field) = ANY (parts_in_braces) OR ends_as_minute AND since_field = ':' THEN
        PERFORM idgen_catalog.refuse_format(format, 'a part of the date twice in a field, or MM as the minute');
      END IF;
      parts_in_braces := parts_in_braces || idgen_catalog.part_of(field);
      since_field := '';
      f.fields := f.fields || field;
      f.pattern := f.pattern || CASE field WHEN 'count' THEN '([0-9]+)' WHEN 'mon' THEN '([a-z]{3})'
        WHEN 'rm' THEN '([ivx]{1,4})' WHEN 'q' THEN '([0-9])' WHEN 'luhn' THEN '([0-9])'
        ELSE CASE WHEN field LIKE 'col:_' THEN '(' || field || ')'
                  WHEN field LIKE '_yyy%' OR field = 'node' THEN '([0-9]{4})' ELSE '([0-9]{2})' END END;
      IF field = 'luhn' THEN
        f.pieces := f.pieces || piece;
        piece := '';
      ELSE
        piece := piece || '%' || array_position(idgen_catalog.field_names(), field) || '$s';
      END IF;
    END LOOP;
    parts := parts || parts_in_braces;
    has_minute := has_minute OR ends_as_minute;
  END LOOP;

  f.pieces := f.pieces || piece;
  f.pattern := '^' || idgen_catalog.trimmed(f.pattern) || '$';
  f.period := coalesce(f.period, CASE
    WHEN parts @> '{hh24}' THEN 'hour' WHEN parts @> '{dd}' THEN 'day' WHEN parts @> '{iw}' THEN 'week'
    WHEN parts @> '{mm}' THEN 'month' WHEN parts @> '{q}' THEN 'quarter' WHEN parts && '{fy,fy+1}' THEN 'fiscal'
    WHEN parts @> '{yy}' THEN 'year' WHEN parts @> '{iy}' THEN 'iso' ELSE 'none' END);
  token := CASE WHEN f.counter_width IS NULL THEN 'no counter, such as {0000}'
    WHEN has_minute AND cardinality(array_positions(parts, 'mm')) > 1 THEN 'MM as the minute'
    WHEN parts @> '{iw}' AND NOT parts @> '{iy}' THEN 'a week with no ISO year, IYYY or IY'
    WHEN f.fiscal_start IS NULL AND (parts && '{fy,fy+1}' OR f.period = 'fiscal')
      THEN 'a fiscal year with no start, such as {fiscal=04}' END;
  f.fiscal_start := coalesce(f.fiscal_start, 101);
  f.day_starts := coalesce(f.day_starts, 0);
  IF token IS NOT NULL OR NOT idgen_catalog.tells_period(f, parts) THEN
    PERFORM idgen_catalog.refuse_format(
      format, coalesce(token, 'a period that the printed date does not show, which repeats'));
  END IF;
  RETURN f;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.read_format(format text) RETURNS idgen_catalog.format
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF replace(idgen_catalog.folded(left(format, 256)) COLLATE "C", '{{', '') ~ '[{][[:space:]]*col[[:space:]]*:' THEN
    RAISE invalid_parameter_value USING MESSAGE = format('invalid format "%s"', idgen_catalog.quotable(format)),
      DETAIL = 'Found a column, but no row to take it from.',
      HINT = 'Only idgen_number_rows prints columns. Here, join the value to the format or to the result.';
  END IF;
  RETURN idgen_catalog.read_row_format(format);
END $$;
