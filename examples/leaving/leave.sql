-- Takes idgen out of the database of shop.sql, and keeps every row. Run it in one transaction, as
-- docs/guides/leaving.md says.

-- 1. Store the masks.

-- Look rows up by this column from now on. New rows get a random value, which is too long to equal
-- an old one.
ALTER TABLE orders ADD public_id text UNIQUE;
UPDATE orders SET public_id = idgen_mask(id, 'public');
ALTER TABLE orders ALTER public_id SET DEFAULT gen_random_uuid();

-- Only for an application that goes on computing masks. Keep what this prints as you would a password.
SELECT name, secret FROM idgen_catalog.key;

-- 2. Replace the generators.
-- Then grant the roles that write USAGE on the new sequences, and SELECT, INSERT and UPDATE on last_count.

-- High-low ids go on from a sequence that starts above every session that was given out.
CREATE SEQUENCE id_number;
SELECT setval('id_number', session * 2176782336) FROM idgen_sessions WHERE state = 'frontier';

CREATE FUNCTION id_field(n bigint) RETURNS text IMMUTABLE RETURN (
    SELECT string_agg(CASE WHEN unit > greatest(n, 1) THEN '#'
                      ELSE substr('0123456789abcdefghijklmnopqrstuvwxyz', (n / unit % 36)::integer + 1, 1) END,
                      '' ORDER BY unit DESC)
    FROM unnest(ARRAY[60466176, 1679616, 46656, 1296, 36, 1]) AS unit);
CREATE FUNCTION next_id(class text) RETURNS text RETURN (
    SELECT id_field(n / 2176782336) || id_field(n % 2176782336) || lpad(class, 3, '#')
    FROM nextval('id_number') AS n);

-- A counter is an ordinary sequence already, and snowflakes go on from a new one.
CREATE SEQUENCE flake OWNED BY orders.flake;
SELECT setval('flake', idgen_snowflake());
ALTER TABLE orders ALTER ticket SET DEFAULT nextval('ticket'), ALTER flake SET DEFAULT nextval('flake');
ALTER TABLE customer ALTER token SET DEFAULT gen_random_uuid();
ALTER TABLE invoice ALTER id SET DEFAULT gen_random_uuid();

-- Serial numbers and numbered rows go on from the last count of each series and period.
CREATE TABLE last_count (series text, period bigint, last bigint NOT NULL, PRIMARY KEY (series, period));
CREATE FUNCTION next_number(series text, period bigint) RETURNS text
BEGIN ATOMIC
    INSERT INTO last_count AS c VALUES (series, period, 1)
    ON CONFLICT (series, period) DO UPDATE SET last = c.last + 1
    RETURNING period || to_char(last, 'FM"-"999990000');
END;

INSERT INTO last_count SELECT 'order_no', split_part(no, '-', 1)::bigint, split_part(no, '-', 2)::bigint
FROM idgen_serial('order_no', '{YYYYMMDD}-{0000}') AS no;
ALTER TABLE orders ALTER no SET DEFAULT next_number('order_no', to_char(now() AT TIME ZONE 'UTC', 'YYYYMMDD')::bigint);
DROP SEQUENCE order_no;

SELECT idgen_stop_numbering('invoice', 'no');
INSERT INTO last_count SELECT series, period, last FROM idgen_gapless_series;
CREATE FUNCTION number_invoice() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- In a series' name, a backslash stands before each slash or backslash of the tenant.
    NEW.no := next_number('public.invoice.no/' || regexp_replace(NEW.tenant, '[/\\]', '\\\&', 'g'),
                          extract(year FROM NEW.day)::bigint);
    RETURN NEW;
END $$;
CREATE TRIGGER number BEFORE INSERT ON invoice FOR EACH ROW EXECUTE FUNCTION number_invoice();

-- 3. Turn the ids into text, which keeps their order only under COLLATE "C".
-- A table or view that you make again needs its grants again.

-- A domain cannot change its type, so a new one takes its name.
DROP VIEW order_link;
DROP INDEX orders_class;
ALTER TABLE orders DROP CONSTRAINT orders_customer_fkey;
ALTER DOMAIN customer_id RENAME TO old_customer_id;
CREATE DOMAIN customer_id AS text COLLATE "C" CHECK (right(VALUE, 3) = 'cus');

ALTER TABLE customer ALTER id DROP DEFAULT, ALTER id TYPE customer_id, ALTER id SET DEFAULT next_id('cus');
ALTER TABLE orders
    ALTER id DROP DEFAULT, ALTER id TYPE text COLLATE "C", ALTER id SET DEFAULT next_id('ord'),
    ALTER customer TYPE customer_id,
    ALTER related TYPE text[] COLLATE "C";

DROP DOMAIN old_customer_id;
ALTER TABLE orders ADD FOREIGN KEY (customer) REFERENCES customer;
CREATE INDEX orders_class ON orders (right(id, 3));
CREATE VIEW order_link AS SELECT id, public_id FROM orders;

-- Nor can a partition key, so that table is made again. Its rows may hash to other partitions.
CREATE TEMP TABLE old_visit AS SELECT id::text, page FROM visit;
DROP TABLE visit;
CREATE TABLE visit (id text COLLATE "C" PRIMARY KEY DEFAULT next_id('vis'), page text) PARTITION BY HASH (id);
CREATE TABLE visit_0 PARTITION OF visit FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE visit_1 PARTITION OF visit FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO visit SELECT * FROM old_visit;

-- 4. Remove idgen.

-- This refuses while anything of yours depends on idgen, and lists what does. CASCADE would drop
-- those columns with their values.
SELECT CASE idgen_edition() WHEN 'native' THEN 'DROP EXTENSION idgen' ELSE 'SELECT idgen_catalog.remove()' END \gexec

-- PostgreSQL does not know what a function calls if its body is in quotes. This finds those that
-- name idgen. Search your application's queries too.
SELECT oid::regprocedure AS to_rewrite FROM pg_proc WHERE prosrc ~* 'idgen';
ANALYZE customer, orders, visit;
