-- Leases. A released session waits in a queue. Its claim must outlive a rollback, so it is not the
-- row's deletion but a sequence: the ticket up to which the queue has been served.
CREATE TABLE idgen_catalog.lease (
  token uuid PRIMARY KEY,
  session bigint NOT NULL,
  next_counter bigint NOT NULL,
  since timestamptz NOT NULL,
  holder text NOT NULL
) USING heap;
CREATE SEQUENCE idgen_catalog.tickets;
CREATE SEQUENCE idgen_catalog.served MINVALUE 0;
