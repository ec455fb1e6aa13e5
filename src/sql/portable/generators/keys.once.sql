-- The keys of masks.
CREATE TABLE idgen_catalog.key (
  name text COLLATE "C" PRIMARY KEY,
  secret bytea NOT NULL
) USING heap;
-- Keeps the secrets out of pg_stats.
ALTER TABLE idgen_catalog.key ALTER secret SET STATISTICS 0;
