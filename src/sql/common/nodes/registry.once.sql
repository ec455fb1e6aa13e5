CREATE TABLE idgen_catalog.registry (
  name text COLLATE "C" PRIMARY KEY,
  node integer NOT NULL UNIQUE CHECK (node BETWEEN 0 AND 1023),
  since timestamptz NOT NULL DEFAULT now()
) USING heap;
