\a\t
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
-- TypeIDs
SELECT outcomes($$
  idgen_to_typeid('01890a5d-ac96-774b-bcce-b302099a8057', 'user')
  idgen_to_typeid('00000000-0000-0000-0000-000000000000')
  idgen_to_typeid('ffffffff-ffff-ffff-ffff-ffffffffffff', 'a__b')
  idgen_to_typeid(NULL, 'user')
  length(idgen_typeid(repeat('a', 63)))
  idgen_typeid(repeat('a', 64))
  idgen_typeid(NULL)
  idgen_typeid('User')
  idgen_typeid('user_')
  idgen_typeid('_user')
  idgen_typeid('_')
  idgen_typeid('v2')
  idgen_typeid('é')
  idgen_typeid(E'user\n')
  idgen_to_typeid(idgen_uuid4(), ' user')
  idgen_from_typeid('user_01h455vb4pex5vsknk084sn02q')
  idgen_from_typeid('user_01h455vb4pex5vsknk084sn02q', 'user')
  idgen_from_typeid('user_01h455vb4pex5vsknk084sn02q', 'use')
  idgen_from_typeid('user_01h455vb4pex5vsknk084sn02q', '')
  idgen_from_typeid('01h455vb4pex5vsknk084sn02q', '')
  idgen_from_typeid('01h455vb4pex5vsknk084sn02q', 'user')
  idgen_from_typeid('user_01h455vb4pex5vsknk084sn02q', 'user_')
  idgen_from_typeid(repeat('a', 63) || '_7zzzzzzzzzzzzzzzzzzzzzzzzz')
  idgen_from_typeid(NULL, 'user')
$$);
SELECT count(*), count(idgen_from_typeid(id)) FROM unnest(ARRAY[
  '', 'user_', 'favicon.ico', '_01h455vb4pex5vsknk084sn02q', 'u01h455vb4pex5vsknk084sn02q', 'user01h455vb4pex5vsknk084sn02q',
  'user__01h455vb4pex5vsknk084sn02q', '_user_01h455vb4pex5vsknk084sn02q', 'User_01h455vb4pex5vsknk084sn02q',
  'user_01H455VB4PEX5VSKNK084SN02Q', 'user_81h455vb4pex5vsknk084sn02q', 'user_01h455vb4pex5vsknk084sn02',
  'user_01h455vb4pex5vsknk084sn02u', 'user_o1h455vb4pex5vsknk084sn02q', 'user_01h455vb4pex5vsknk084sn0é',
  'user_01h455vb4pex5vsknk084sn02é', E'user_01h455vb4pex5vsknk084sn02q\n', ' user_01h455vb4pex5vsknk084sn02q',
  repeat('a', 64) || '_01h455vb4pex5vsknk084sn02q', repeat('a', 1000000)]) id;

-- ULIDs
SELECT outcomes($$
  idgen_to_ulid('01890a5d-ac96-774b-bcce-b302099a8057')
  idgen_from_ulid('01H455VB4PEX5VSKNK084SN02Q')
  idgen_from_ulid('01h455vb4pex5VSKNK084SN02Q')
  idgen_from_ulid(E' 01H455VB4PEX5VSKNK084SN02Q\r\n')
  idgen_from_ulid(rpad('01H455VB4PEX5VSKNK084SN02Q', 1000))
  idgen_from_ulid('81H455VB4PEX5VSKNK084SN02Q')
  idgen_from_ulid('01H455VB4PEX5VSKNK084SN02I')
  idgen_from_ulid('01H455VB4PEX5VSKNK084SN02')
  idgen_from_ulid('user_01h455vb4pex5vsknk084sn02q')
  idgen_from_ulid(repeat('0', 1000000))
  idgen_ulid_time('01H455VB4PEX5VSKNK084SN02Q')
  idgen_ulid_time('00000000000000000000000000')
  idgen_ulid_time('7ZZZZZZZZZZZZZZZZZZZZZZZZZ')
  idgen_ulid_time('favicon.ico')
$$);

-- New ones hold version 7 UUIDs, and sort in the order in which they were made
CREATE TEMP TABLE made AS SELECT n, idgen_typeid('user') COLLATE "C" AS typeid, idgen_ulid() COLLATE "C" AS ulid FROM generate_series(1, 5000) n;
SELECT array_agg(typeid ORDER BY n) = array_agg(DISTINCT typeid ORDER BY typeid),
       array_agg(ulid ORDER BY n) = array_agg(DISTINCT ulid ORDER BY ulid),
       count(*) FILTER (WHERE idgen_uuid7_time(idgen_from_typeid(typeid, 'user')) BETWEEN now() - interval '1 min' AND now() + interval '1 min'),
       count(*) FILTER (WHERE idgen_ulid_time(ulid) = idgen_uuid7_time(idgen_from_ulid(ulid)) AND ulid = upper(ulid))
FROM made;

-- A lookup converts its parameter, and so uses the index
CREATE TABLE account (id uuid PRIMARY KEY DEFAULT idgen_uuid7());
SET enable_seqscan = off;
SET plan_cache_mode = force_generic_plan;
PREPARE lookup (text) AS SELECT * FROM account WHERE id = idgen_from_typeid($1, 'user') OR id = idgen_from_ulid($1);
SELECT plan_has($$EXECUTE lookup('x')$$, 'Index Cond');
RESET enable_seqscan;
CREATE INDEX ON account (idgen_to_typeid(id, 'user'), idgen_ulid_time(idgen_to_ulid(id)));
DROP TABLE account;

-- NanoIDs
SELECT count(DISTINCT id), bool_and(id ~ '^[A-Za-z0-9_-]{21}$') FROM (SELECT idgen_nanoid() AS id FROM generate_series(1, 1000)) ids;
SELECT outcomes($$
  length(idgen_nanoid(1))
  length(idgen_nanoid(1024, NULL))
  idgen_nanoid(200, 'aя漢😀') ~ '^[aя漢😀]{200}$'
  length(idgen_nanoid(1024, (SELECT string_agg(chr(128512 + n), '') FROM generate_series(1, 256) n)))
  idgen_nanoid(0)
  idgen_nanoid(1025)
  idgen_nanoid(NULL)
  idgen_nanoid(5, '')
  idgen_nanoid(5, 'я')
  idgen_nanoid(5, 'abяcя')
  left(outcome($q$idgen_nanoid(5, (SELECT string_agg(chr(19968 + n), '') FROM generate_series(1, 257) n))$q$), 5)
  left(outcome($q$idgen_nanoid(5, repeat('ab', 1000000))$q$), 5)
$$);

-- Each row may have an alphabet of its own
SELECT bool_and(btrim(idgen_nanoid(30, alphabet), alphabet) = '')
FROM generate_series(0, 99) n, LATERAL (SELECT chr(97 + n % 20) || chr(1072 + n % 20)) given (alphabet);

-- Masked UUIDs
SELECT idgen_create_key('web', '\x2b7e151628aed2a6abf7158809cf4f3c');
SELECT outcomes($$
  idgen_mask_uuid('017f22e2-79b0-7cc3-98c4-dc0c0c07398f', 'web')
  idgen_unmask_uuid(idgen_mask_uuid('017f22e2-79b0-7cc3-98c4-dc0c0c07398f', 'web'), 'web')
  idgen_mask_uuid('017f22e2-79b0-4cc3-98c4-dc0c0c07398f', 'web')
  idgen_mask_uuid('017f22e2-79b0-7cc3-08c4-dc0c0c07398f', 'web')
  idgen_unmask_uuid('017f22e2-79b0-7cc3-98c4-dc0c0c07398f', 'web')
  idgen_unmask_uuid('017f22e2-79b0-4cc3-c8c4-dc0c0c07398f', 'web')
  idgen_mask_uuid(NULL, 'web')
  idgen_unmask_uuid(NULL, 'web')
  idgen_mask_uuid(NULL, 'none')
  idgen_unmask_uuid(idgen_uuid7(), NULL)
$$);
SELECT idgen_drop_key('web');
