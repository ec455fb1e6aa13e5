-- What idgen_skip_ahead has added to sequences that may be serials. Their format and zone are not always
-- known, so a serial itself looks here as it begins a period. The name outlives a dump, and the OID a rename.
CREATE TABLE idgen_catalog.serial_skip (
  schema name NOT NULL,
  name name NOT NULL,
  at timestamptz NOT NULL,
  margin bigint NOT NULL CHECK (margin BETWEEN 1 AND 999999999),
  was_unused boolean NOT NULL,
  seq oid NOT NULL
) USING heap;
ALTER TABLE idgen_catalog.serial_skip REPLICA IDENTITY FULL;
