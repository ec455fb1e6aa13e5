\echo Use "ALTER EXTENSION idgen UPDATE TO '1.1'" to load this file. \quit

-- The extension is trusted: this runs as a superuser in a schema that anyone may have prepared.
SET LOCAL search_path = pg_catalog, pg_temp;
