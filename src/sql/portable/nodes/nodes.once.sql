-- A row counts only in the database that wrote it. Any other shows that this is a copy, of
-- the node that was numbered last.
CREATE TABLE idgen_catalog.node (
  node integer NOT NULL CHECK (node BETWEEN 0 AND 1023),
  system_id bigint,
  database oid,
  since timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (system_id, database)
) USING heap;
-- How far the database had come under its earlier numbers, by the end of their sessions.
CREATE TABLE idgen_catalog.earlier_frontier (
  session_end bigint PRIMARY KEY,
  session bigint NOT NULL
) USING heap;
