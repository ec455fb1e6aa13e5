\a\t
-- Accepted spellings (native)
SELECT outcomes($$
  '#####1#####0cls'::idgen
  '#####A####ZZCLS'::idgen
  E' \t#####1#####0cls\r\n'::idgen
  '000001000000cls'::idgen
  '1#####10####a##'::idgen
  '##0010000000#0a'::idgen
  '000000000000000'::idgen
  'zzzzzzzzzzzzzzz'::idgen
  '{#####1#####0cls,NULL}'::idgen[]
$$);

-- Each error gives the cause and the position (native)
SELECT outcomes($$
  ''::idgen
  '#####1#####0cl'::idgen
  '#####1#####0clss'::idgen
  '#####1###-#0cls'::idgen
  '#####1## ##0cls'::idgen
  '  ####_1#####0cls'::idgen
  '#####1#####0cé'::idgen
  '###########0cls'::idgen
  '#####1#####0###'::idgen
  '###1#1#####0cls'::idgen
  '#####1##12##cls'::idgen
  '#####1#####0c#s'::idgen
$$);

SELECT idgen_is_valid('#####1#####0CLS'), idgen_is_valid('#####1#####0cl'), idgen_is_valid(''),
       idgen_is_valid(repeat('z', 100000)), idgen_is_valid(NULL) IS NULL;

-- Exactly the 62 digits and the fill are taken
SELECT string_agg(chr(c), '' ORDER BY c) FROM generate_series(1, 300) c
WHERE idgen_is_valid('#####1' || chr(c) || '00000cls');

-- Stored and wire forms are permanent (native)
SELECT pg_column_size('#####1#####0cls'::idgen), idgen_send('#####1#####0cls');
SELECT id, idgen_hash(id), idgen_hash_extended(id, 0), idgen_hash_extended(id, 1)
FROM unnest('{000000000000000,#####1#####0cls,zzzzzzzzzzzzzzz}'::idgen[]) id;

-- Parts
SELECT idgen_session(id), idgen_counter(id), idgen_class(id), idgen_class_number(id),
       idgen_node(id), idgen_url(id)
FROM unnest('{#####0#####0##0,#####1####10#ab,#zzzzz#####0cls,zzzzzzzzzzzzzzz}'::idgen[]) id;
SELECT outcomes($$
  idgen_make(1, 0, 'cls')
  idgen_make(2176782335, 2176782335, 'ZZZ')
  idgen_make(2176782336, 0, 'a')
  idgen_make(-1, 0, 'a')
  idgen_make(0, 2176782336, 'a')
  idgen_make(0, -1, 'a')
  idgen_suffix('AB')
  idgen_suffix('a##')
  idgen_suffix('00a')
  idgen_suffix('0')
  idgen_suffix('')
  idgen_suffix('item')
  idgen_suffix('a_b')
  idgen_suffix('###')
  idgen_class_number('zzz'::text)
  idgen_class_number('cls')
  idgen_class_name(36)
  idgen_class_name(46656)
  idgen_class_name(-1)
$$);
SELECT bool_and(idgen_class_number(idgen_class_name(n)) = n) FROM generate_series(0, 46655) n;
SELECT bool_and(printed::idgen = id), bool_and(idgen_try(upper(printed)) = id),
       bool_and(idgen_try(idgen_url(id)) = id), bool_and(idgen_url(id) = replace(printed, '#', '0')),
       bool_and(idgen_make(idgen_session(id), idgen_counter(id), idgen_class(id)) = id),
       bool_and(idgen_suffix(idgen_class(id)) = right(printed, 3))
FROM sample;
SELECT bool_and(right(id, width) = right(printed, width))
FROM sample, (SELECT generate_series(-17, 17) UNION VALUES (2147483647), (-2147483648)) w(width)
WHERE n <= 200;

-- The type's functions do not capture calls meant for text
SELECT right('abcdef', 3), min('b'), max('b'), 'a' < 'b';
