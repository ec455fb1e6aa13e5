CREATE TABLE idgen_catalog.lease (
  token uuid PRIMARY KEY,
  session bigint NOT NULL,
  next_counter bigint NOT NULL,
  since timestamptz NOT NULL,
  system_id bigint NOT NULL,
  database oid NOT NULL,
  timeline oid NOT NULL,
  holder text NOT NULL
) USING heap;
CREATE TRIGGER discard_echo BEFORE INSERT ON idgen_catalog.lease
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.discard_echo();
ALTER TABLE idgen_catalog.lease ENABLE ALWAYS TRIGGER discard_echo;
