CREATE TABLE idgen_catalog.parked (
  ticket bigint PRIMARY KEY,
  session bigint NOT NULL,
  next_counter bigint NOT NULL,
  since timestamptz NOT NULL,
  parked_by xid8 NOT NULL
) USING heap;
