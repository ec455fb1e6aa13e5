\a\t
-- The class modifier
CREATE TABLE typed (id idgen('cls'), short idgen('AB'), digits idgen('010'), many idgen('cls')[]);
SELECT format_type(atttypid, atttypmod) FROM pg_attribute
WHERE attrelid = 'typed'::regclass AND attnum > 0 ORDER BY attnum;
INSERT INTO typed VALUES ('#####1#####0cls', '#####1#####0#ab', '000001000000010', '{000001000000cls}');
SELECT outcomes($$
  '#####1#####0abc'::idgen('cls')
  '#####1#####0abc'::text::idgen('cls')
  idgen_make(1, 0, 'abc')::idgen('cls')
  idgen_make(1, 0, 'abc')::idgen('abc')::idgen('cls')
  idgen_make(1, 0, '1')::idgen('0')
  idgen_make(1, 0, '0')::idgen('0')
  ARRAY[idgen_make(1, 0, 'abc')]::idgen('cls')[]
  NULL::idgen('item')
  NULL::idgen('')
  NULL::idgen('a', 'b')
$$);
\set VERBOSITY sqlstate
INSERT INTO typed (id) VALUES ('#####1#####0abc');
INSERT INTO typed (id) VALUES (idgen_next('abc'));
UPDATE typed SET id = short;
ALTER TABLE typed ALTER id TYPE idgen('abc');
COPY typed (id) FROM stdin;
#####1#####0abc
\.
SELECT * FROM typed;

-- Only the casts to idgen are implicit, so nothing compares as text by accident
SELECT castsource::regtype, casttarget::regtype, castcontext FROM pg_cast
WHERE 'idgen'::regtype IN (castsource, casttarget) AND castsource <> casttarget
ORDER BY castsource::regtype::text, casttarget::regtype::text;
SELECT id = '000001000000CLS'::text, id = ANY ('{000001000000cls}'::varchar[]),
       id = '{"id": "000001000000cls"}'::jsonb ->> 'id', id < '00000z000000cls'::char(20) FROM typed;
SELECT id FROM typed JOIN (VALUES ('000001000000cls')) v (text) ON id = text;
SELECT id = 'junk'::text FROM typed;
SELECT id LIKE '%cls' FROM typed;

CREATE TABLE legacy (id char(15) PRIMARY KEY DEFAULT idgen_next('cls'), wide char(20),
                     loose varchar(15), narrow varchar(14));
INSERT INTO legacy (wide, loose) VALUES (idgen_make(1, 2, 'a'), idgen_make(1, 2, 'b'));
INSERT INTO legacy (id) VALUES ('ZZ####1#####A##');
INSERT INTO legacy (narrow) VALUES (idgen_make(1, 2, 'c'));
ALTER TABLE legacy ALTER id TYPE idgen, ALTER wide TYPE idgen, ALTER loose TYPE idgen;
INSERT INTO legacy DEFAULT VALUES;
SELECT idgen_class(id), wide, loose FROM legacy ORDER BY id;
SELECT max(id), to_json(max(id)) FROM legacy;
DROP TABLE typed, legacy;
