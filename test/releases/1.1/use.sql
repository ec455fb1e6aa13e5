-- A user's database under version 1.1, with all that it stores beyond 1.0. :native is true or false.
SELECT idgen_set_node(7), idgen_register_node('first');
SELECT idgen_create_key('public', '\x2b7e151628aed2a6abf7158809cf4f3c');

CREATE TABLE item (id idgen PRIMARY KEY DEFAULT idgen_next('cls'),
                   flake bigint DEFAULT idgen_snowflake(),
                   ahead bigint DEFAULT idgen_snowflake('tsid'));
SELECT idgen_snowflake_advance(idgen_snowflake_min('2040-01-01 00:00Z', 'tsid'), 'tsid');
INSERT INTO item DEFAULT VALUES;
INSERT INTO item (id) VALUES ('#####1#####z#zz'), ('zzzzzzzzzzzzzzz');
SELECT idgen_release(token, 9) FROM idgen_lease();

CREATE SEQUENCE ticket START 100 INCREMENT 10;
SELECT idgen_segment('ticket', 5);

CREATE TABLE period (name text PRIMARY KEY, format text);
INSERT INTO period VALUES
    ('fiscal', '{fiscal=04-06}{FYYY}/{FY+1}-{000}'), ('quarter', '{YYYY}Q{Q}-{000}'),
    ('week', '{IYYY}W{IW}-{000}'), ('business_day', '{day_starts=18:00}{YYYYMMDD}-{000}{luhn}'),
    ('yearly', '{reset=year}{YYYY}/{RM}/{000}');
SELECT format('CREATE SEQUENCE %I', name) FROM period \gexec
SELECT idgen_serial_set(name::regclass, 41, format), idgen_gapless_set(name, 52, format) FROM period;

CREATE TABLE invoice (id integer PRIMARY KEY, branch text, day date, is_final boolean, no text);
SELECT idgen_number_rows('invoice', 'no', '{YYYY}/{000}', per => '{branch}', dated_by => 'day',
                         only_when => 'is_final');
INSERT INTO invoice VALUES (1, 'north', '2025-12-31', true), (2, 'north', '2026-01-01', true),
                           (3, 'south', '2026-01-01', true), (4, 'north', '2026-01-02', false);

\if :native
CREATE TABLE object (id idgen PRIMARY KEY) PARTITION BY RANGE (id idgen_class_ops);
SELECT idgen_create_class('object', 'cls'), idgen_create_class('object', 'zz');
INSERT INTO object SELECT id FROM item WHERE idgen_class(id) <> 'zzz';
CREATE INDEX ON item USING gist (id);
\endif
