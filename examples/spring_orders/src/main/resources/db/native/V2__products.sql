CREATE TABLE product (id bigint PRIMARY KEY, name varchar NOT NULL)
  PARTITION BY HASH (id idgen_int8_modulo_ops);
SELECT idgen_create_shards('product', 1024);
