CREATE TYPE idgen_catalog.moment AS (unix_ms numeric, is_on_calendar boolean);
