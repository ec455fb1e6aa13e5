\a\t
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
-- Published ids
SELECT date_trunc('second', idgen_snowflake_time(1050118621198921728));
SELECT * FROM idgen_snowflake_parts(175928847299117063, 'discord');

-- Each name is the spec that the manual gives, and shares its generator
CREATE TEMP TABLE layout (name, spec) AS VALUES
  ('twitter', 'epoch=1288834974657 time=41 node=10 counter=12'),
  ('discord', 'epoch=1420070400000 time=41 node=10 counter=12'),
  ('instagram', 'epoch=1314220021721 time=40 node=13 counter=10'),
  ('pgedge', 'epoch=1672531200000 time=41 node=10 counter=12'),
  ('sonyflake', 'epoch=1409529600000 tick=10 time=39 counter=8 node=16'),
  ('js53', 'epoch=1767225600000 tick=10 time=38 node=5 counter=10');
SELECT name, idgen_snowflake_parts(1234567890123456, name),
       idgen_snowflake_parts(1234567890123456, name) = idgen_snowflake_parts(1234567890123456, spec)
FROM layout;
CREATE TEMP TABLE drawn AS
SELECT name, n, clock_timestamp() AS before,
       idgen_snowflake(CASE n % 2 WHEN 0 THEN name ELSE spec END) id, clock_timestamp() AS after
FROM (SELECT * FROM layout, generate_series(1, 5000) n ORDER BY name, n) turns;
SELECT name, array_agg(id ORDER BY n) = array_agg(DISTINCT id ORDER BY id) AS increasing, min(id) > 0,
       bool_and(at BETWEEN before - interval '0.2 s' AND after + interval '2.1 s') AS on_time,
       max(node), bool_and(id >= idgen_snowflake_min(at, name) AND
                           id < idgen_snowflake_min(at + interval '10 ms', name)) AS in_bounds
FROM drawn, idgen_snowflake_parts(id, name) GROUP BY name ORDER BY name;

-- A burst borrows one second at most: this layout has 2,000 ids a second
SELECT max(idgen_snowflake_time(idgen_snowflake(spec), spec) - clock_timestamp()) < '1.1 s'
FROM (VALUES ('epoch=0 time=50 counter=1')) v(spec), generate_series(1, 3000);

-- An ISO epoch is read as UTC
SET TimeZone = 'Asia/Tokyo';
SELECT idgen_snowflake_time(0, 'epoch=2020-01-01 time=41 node=10 counter=12');
SET TimeZone = 'UTC';

SELECT outcomes($$
  idgen_snowflake(NULL)
  idgen_snowflake('flake')
  idgen_snowflake('')
  idgen_snowflake('epoch=0 time=43 node=10 counter=12')
  idgen_snowflake('time=41 node=10 counter=12')
  idgen_snowflake('epoch=0 time=41 node=10')
  idgen_snowflake('epoch=0 node=10 time=41 counter=12')
  idgen_snowflake('epoch=0 time=41 time=41 counter=12')
  idgen_snowflake('epoch=0 tick=0 time=41 counter=12')
  idgen_snowflake('epoch=0 time=41 shard=1 counter=12')
  idgen_snowflake('epoch=2021-02-29 time=41 counter=12')
  idgen_snowflake('epoch=0 time=30 node=10 counter=12')
  idgen_snowflake('epoch=9000-01-01 time=41 node=10 counter=12')
  idgen_snowflake_min('2010-11-04 01:42:54.657')
  idgen_snowflake_min('2010-11-04 01:42:54.658999')
  idgen_snowflake_min('2010-11-04 01:42:54.656999')
  idgen_snowflake_min('2080-07-10 17:30:30.208')
  idgen_snowflake_min('2080-07-10 17:30:30.209')
  idgen_snowflake_min('infinity')
  idgen_snowflake_min('-infinity')
  idgen_snowflake_min('2026-01-01 00:00:00.019', 'js53')
  idgen_snowflake_parts(9223372036854775807)
  idgen_snowflake_parts(-1)
  idgen_snowflake_parts(9007199254740992, 'js53')
  idgen_snowflake_time(9223372036854775807, 'epoch=0 tick=1000 time=62 counter=1')
  idgen_snowflake_time(NULL)
$$);

-- Bounds serve for partitions
CREATE TABLE event (id bigint DEFAULT idgen_snowflake()) PARTITION BY RANGE (id);
CREATE TABLE event_old PARTITION OF event FOR VALUES FROM (0) TO (idgen_snowflake_min('2020-01-01'));
CREATE TABLE event_new PARTITION OF event FOR VALUES FROM (idgen_snowflake_min('2020-01-01')) TO (MAXVALUE);
INSERT INTO event VALUES (1050118621198921728), (DEFAULT) RETURNING tableoid::regclass;
SELECT plan_has($$SELECT * FROM event WHERE id >= idgen_snowflake_min('2021-01-01')$$, 'event_old');
DROP TABLE event;

-- Ids for old rows, and layouts as their publishers write them
SELECT outcomes($$
  idgen_snowflake_make('2016-04-30 11:18:25.796', 32, 7, 'discord')
  idgen_snowflake_make('2016-04-30 11:18:25.796', 32, 7, 'epoch=2015-01-01 01:00+01:00 time=42 node=10 counter=12')
  idgen_snowflake_parts(idgen_snowflake_make('2026-02-03 04:05:06.789', 65535, 255, 'sonyflake2'), 'sonyflake2')
  idgen_snowflake_time(idgen_snowflake_make('2026-02-03', 1, 1, 'sonyflake2'), 'sonyflake')
  idgen_snowflake_make('2020-01-01 00:00:00.001', 1, 1, 'tsid')
  idgen_snowflake_make('1970-01-01 00:00:01', 0, 65535, 'mastodon')
  idgen_snowflake_make('2089-09-07', 0, 0, 'epoch=2020-01-01 time=42 node=10 counter=12')
  idgen_snowflake_make('2000-01-01', 0, 0)
  idgen_snowflake_make('2020-01-01', 1024, 0)
  idgen_snowflake_make('2020-01-01', 0, -1)
  idgen_snowflake_make(NULL, 0, 0)
$$);

-- An epoch in seconds keeps its ids, and is doubted once (native)
SELECT idgen_snowflake_min('2026-01-01', 'epoch=1401277473 time=41 node=10 counter=12');
SELECT idgen_snowflake_min('2026-01-01', 'epoch=1401277473 time=41 node=10 counter=12');

-- The hint of a layout that has run out leads above its ids, also if it was moved to its end
\set short '''epoch=2020-01-01 time=40 node=1 counter=1'''
SELECT idgen_snowflake_advance(4398046511100, :short);
SELECT max(idgen_snowflake(:short)) AS last FROM generate_series(1, 1) \gset
SELECT substring(outcome(format('idgen_snowflake(%L)', :short)) FROM 'SELECT .*;') \gexec
SELECT idgen_snowflake('epoch=2020-01-01 time=61 node=1 counter=1') > :last;
SELECT outcome($$idgen_snowflake('epoch=0 time=33 node=10 counter=20')$$);
