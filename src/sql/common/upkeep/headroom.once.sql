-- How far a column's values have come, from `origin` towards `maximum`. For a number with a format they
-- are counts. `limiter` is column, reference, sequence, mask, layout or format.
CREATE TYPE idgen_catalog.room AS (
  tbl regclass, col name, is_integer boolean, generator text, seq regclass, origin numeric, "position" numeric,
  maximum numeric, limiter text, limited_by text, holds numeric);
