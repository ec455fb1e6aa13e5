-- The portable edition cannot partition by id % 1024.
CREATE TABLE product (id bigint PRIMARY KEY, name varchar NOT NULL);
