CREATE TYPE idgen_catalog.format AS (
  -- Templates for format(), with a check digit between each two. Their arguments are the fields
  -- in the order of idgen_catalog.field_names().
  pieces text[],
  -- Matches what it prints, loosened, with a group for each of `fields`. A column's is a placeholder.
  pattern text,
  fields text[],
  counter_width integer,
  -- A length of period, or fiscal or iso for those kinds of year.
  period text,
  fiscal_start integer,  -- month * 100 + day
  day_starts integer     -- minutes
);
