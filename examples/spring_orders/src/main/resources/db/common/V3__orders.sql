CREATE SEQUENCE product_id OWNED BY product.id;

CREATE SEQUENCE order_number;
CREATE TABLE orders (
  id idgen PRIMARY KEY,
  number text NOT NULL UNIQUE
    DEFAULT idgen_serial('order_number', 'TT-{YYYYMMDD}{0000000}', 'Asia/Jakarta')
);

CREATE TABLE order_line (
  id idgen PRIMARY KEY,
  order_id idgen NOT NULL REFERENCES orders,
  product_id bigint NOT NULL,
  quantity integer NOT NULL CHECK (quantity > 0)
);
CREATE INDEX ON order_line (order_id);

CREATE TABLE invoice (
  id idgen PRIMARY KEY,
  order_id idgen NOT NULL UNIQUE REFERENCES orders,
  number text NOT NULL UNIQUE
);
SELECT idgen_number_rows('invoice', 'number', 'INV/{YYYY}/{0000}', zone => 'Asia/Jakarta');
