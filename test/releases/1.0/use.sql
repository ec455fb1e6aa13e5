-- What the user did with it. data.sql is a dump of the result.
SELECT idgen_set_node(7);
SELECT idgen_register_node('first');
SELECT idgen_create_key('public', '\x2b7e151628aed2a6abf7158809cf4f3c');
SELECT idgen_advance(7 * 36 * 36 * 36 * 36 + 41);

INSERT INTO item VALUES
    (idgen_next('cls'), idgen_next('cls')), (idgen_next('a'), NULL), ('#####0#####0##0', NULL),
    ('#####1#####0cls', NULL), ('#####1#####z#zz', NULL), ('#####1####10##1', NULL),
    ('####10#####0cls', NULL), ('zzzzzzzzzzzzzzz', NULL);
INSERT INTO by_hash SELECT id FROM item;
INSERT INTO by_modulo SELECT id FROM item;
INSERT INTO by_int8 VALUES (-1), (0), (77), (175928847299117063), (idgen_snowflake());
INSERT INTO by_uuid VALUES ('017f22e2-79b0-7cc3-98c4-dc0c0c07398f'), (md5('a')::uuid);

SELECT idgen_segment('ticket', 5);
SELECT idgen_serial_set('order_no', 99, 'TT-{YYYYMMDD}{0000000}');
SELECT idgen_gapless_set('invoice', 52, '{YYYY}-{000}', 'UTC', '2017-11-23');
SELECT idgen_gapless('receipt');
