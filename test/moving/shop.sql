-- A database that uses every generator, in SQL that both editions take.
CREATE EXTENSION IF NOT EXISTS pgcrypto;
CREATE EXTENSION citext;
SELECT idgen_set_node(2), idgen_next('old');
SELECT idgen_set_node(5), idgen_register_node('east'), idgen_register_node('wést');
SELECT idgen_create_key('public', '\x2b7e151628aed2a6abf7158809cf4f3c'), idgen_create_key('it''s');

CREATE SEQUENCE ticket;
CREATE SEQUENCE order_no;
CREATE TABLE customer (
  id idgen PRIMARY KEY DEFAULT idgen_next('cus'),
  email citext UNIQUE,
  code varchar(15),
  note text DEFAULT 'OPERATOR(public.=) public.idgen(''cls'') \ ;',
  CONSTRAINT only_customers CHECK (right(id, 3) = 'cus'));
CREATE TABLE "Order; ""x""" (
  id idgen PRIMARY KEY DEFAULT idgen_next('ord'),
  "the customer" idgen REFERENCES customer,
  others idgen[],
  class text GENERATED ALWAYS AS (right(id, 3)) STORED,
  ticket bigint DEFAULT idgen_incr('ticket'),
  no text DEFAULT idgen_serial('order_no', 'TT-{YYYY}{0000}'),
  flake bigint DEFAULT idgen_snowflake(),
  ahead bigint DEFAULT idgen_snowflake('sonyflake'),
  uuid uuid DEFAULT idgen_uuid7(),
  receipt text DEFAULT idgen_gapless('receipt', '{YYYY}-{0}', 'UTC', '2024-01-01'::date),
  line serial,
  CHECK (id <> "the customer"));
CREATE INDEX by_class ON "Order; ""x""" (right(id, 3));
CREATE INDEX late ON "Order; ""x""" USING brin (id) WHERE id > '#####1#####0ord';
CREATE TABLE event (id idgen PRIMARY KEY DEFAULT idgen_next('evt')) PARTITION BY HASH (id);
CREATE TABLE event_0 PARTITION OF event FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE event_1 PARTITION OF event FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE invoice (customer idgen, branch text, day date, is_final boolean, "No" text)
  PARTITION BY LIST (branch);
CREATE TABLE invoice_all PARTITION OF invoice DEFAULT;
SELECT idgen_number_rows('invoice', 'No', '{YYYY}/{000}', 'Europe/Berlin', '{branch,customer}', 'day',
                         $$is_final AND customer <> '#####1#####0cus' OR branch = 'new.\'$$);

CREATE VIEW sale AS
  SELECT c.id, o.id AS order_id, idgen_mask(o.id, 'public') AS masked
    FROM customer c JOIN "Order; ""x""" o ON o."the customer" = c.id;
CREATE VIEW summary AS
  SELECT c.id, c.email, max(o.id), min(o.id) FILTER (WHERE o.line > 1), count(*)
    FROM customer c JOIN "Order; ""x""" o ON o."the customer" = c.id GROUP BY c.id;
CREATE VIEW classes AS SELECT right(id, 3), max(email) FROM customer GROUP BY right(id, 3);
CREATE VIEW picked AS
  SELECT c.id FROM customer c, "Order; ""x""" o
   WHERE c.email = 'ANN@example.com' AND c.code = 'no id' AND o.line::text <> o.ticket::text || 'x'
     AND c.id IN (SELECT customer FROM invoice) AND c.id <> ALL (o.others)
     AND o.id NOT IN ('#####1#####0ord', '#####1#####1ord') AND c.id::text NOT LIKE '%zzz';
CREATE MATERIALIZED VIEW frozen AS SELECT masked FROM sale;
CREATE FUNCTION is_first(who idgen) RETURNS boolean LANGUAGE sql
  BEGIN ATOMIC SELECT 1; SELECT who = min(id) FROM customer; END;
CREATE FUNCTION untouched() RETURNS text LANGUAGE plpgsql AS $body$
BEGIN
--
-- TOC entry 1 (class 1259 OID 1)
--
  RETURN E'(id)::text = (id)::text; \' $$ ALTER TABLE x OWNER TO y;';
END $body$;
COMMENT ON COLUMN customer.id IS 'public."right"(id, 3)';

INSERT INTO customer (email, code) VALUES ('ann@example.com', 'no id'), ('bob@example.com', NULL);
INSERT INTO customer (note) VALUES (E'\\.\nCOMMIT;\n\\q\r\nCREATE EXTENSION idgen; 日本');
SELECT idgen_snowflake_advance(idgen_snowflake_min(now() + '1 year', 'sonyflake'), 'sonyflake');
INSERT INTO "Order; ""x""" ("the customer", others)
SELECT id, ARRAY[idgen_next('x')] FROM customer, generate_series(1, 20);
INSERT INTO event SELECT FROM generate_series(1, 50);
INSERT INTO invoice SELECT id, 'north', '2024-03-01', n < 3 FROM customer, generate_series(1, 3) n;
REFRESH MATERIALIZED VIEW frozen;
SELECT idgen_segment('ticket', 1000), idgen_lease('out');
SELECT idgen_release(token, 7) FROM idgen_lease('parked');
SELECT lo_from_bytea(4242, 'COMMIT;');

ALTER TABLE customer ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON customer TO app, backup USING (id = idgen_try(current_setting('shop.me', true)));
GRANT SELECT, INSERT (email) ON customer TO app WITH GRANT OPTION;
GRANT SELECT ON LARGE OBJECT 4242 TO app;
GRANT EXECUTE ON FUNCTION idgen_mask, idgen_gapless, idgen_lease TO app;
GRANT SELECT ON idgen_sessions TO app;
GRANT USAGE ON SCHEMA idgen_catalog TO backup;
GRANT SELECT ON ALL TABLES IN SCHEMA idgen_catalog TO backup;
GRANT SELECT ON ALL SEQUENCES IN SCHEMA idgen_catalog TO backup;
ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO backup;
