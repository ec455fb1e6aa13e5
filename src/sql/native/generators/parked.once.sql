-- Mirrored by ParkedRow. Only claimed changes in place. A row whose xmin is not parked_by is a copy,
-- and is never claimed.
CREATE TABLE idgen_catalog.parked (
  session bigint,
  next_counter bigint NOT NULL,
  since timestamptz NOT NULL,
  system_id bigint NOT NULL,
  database oid NOT NULL,
  timeline oid NOT NULL,
  token uuid,
  parked_by xid NOT NULL,
  claimed boolean NOT NULL,
  PRIMARY KEY (session, token)
) USING heap;
CREATE TRIGGER discard_echo BEFORE INSERT ON idgen_catalog.parked
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.discard_echo();
ALTER TABLE idgen_catalog.parked ENABLE ALWAYS TRIGGER discard_echo;
