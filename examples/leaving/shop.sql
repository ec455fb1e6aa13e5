-- A database that uses a little of everything, for leave.sql to take idgen out of.
CREATE EXTENSION idgen;
SELECT idgen_create_key('public');
CREATE SEQUENCE ticket;
CREATE SEQUENCE order_no;
CREATE DOMAIN customer_id AS idgen CHECK (right(VALUE, 3) = 'cus');

CREATE TABLE customer (id customer_id PRIMARY KEY DEFAULT idgen_next('cus'), token uuid DEFAULT idgen_uuid4());
CREATE TABLE orders (
    id idgen PRIMARY KEY DEFAULT idgen_next('ord'),
    customer customer_id REFERENCES customer,
    related idgen[],
    ticket bigint UNIQUE DEFAULT idgen_incr('ticket'),
    flake bigint UNIQUE DEFAULT idgen_snowflake(),
    no text UNIQUE DEFAULT idgen_serial('order_no', '{YYYYMMDD}-{0000}')
);
CREATE INDEX orders_class ON orders (right(id, 3));
CREATE VIEW order_link AS SELECT id, idgen_mask(id, 'public') AS public_id FROM orders;

CREATE TABLE visit (id idgen PRIMARY KEY DEFAULT idgen_next('vis'), page text) PARTITION BY HASH (id);
CREATE TABLE visit_0 PARTITION OF visit FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE visit_1 PARTITION OF visit FOR VALUES WITH (MODULUS 2, REMAINDER 1);

CREATE TABLE invoice (id uuid PRIMARY KEY DEFAULT idgen_uuid7(), tenant text NOT NULL, day date NOT NULL, no text,
                      UNIQUE (tenant, no));
SELECT idgen_number_rows('invoice', 'no', '{YYYY}-{0000}', per => '{tenant}', dated_by => 'day');
