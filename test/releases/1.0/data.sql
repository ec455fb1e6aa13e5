COPY idgen_catalog.clock (reserved_until, inherited_until, memory_id, system_id, database, timeline) FROM stdin;
1772366401184	0	6435514419566539776	7723248606767045602	16384	1
\.
COPY idgen_catalog.gapless_count (series, period, last) FROM stdin;
invoice	2017	52
receipt	0	1
\.
COPY idgen_catalog.gapless_series (series, period_length) FROM stdin;
invoice	year
receipt	none
\.
COPY idgen_catalog.key (name, secret) FROM stdin;
public	\\x2b7e151628aed2a6abf7158809cf4f3c
\.
COPY idgen_catalog.node (node, since, system_id, database) FROM stdin;
7	2026-03-01 12:00:00.17278+00	7723248606767045602	16384
\.
COPY idgen_catalog.registry (name, node, since) FROM stdin;
first	1	2026-03-01 12:00:00.173594+00
\.
COPY idgen_catalog.session (session, next_counter, retired_below, since, system_id, database, timeline, node, state) FROM stdin;
1	0	0	2026-03-01 12:00:00.059425+00	7723248606767045602	16384	1	-1	f
11757354	0	11757353	2026-03-01 12:00:00.181081+00	7723248606767045602	16384	1	7	f
\.
COPY public.by_hash_0 (id) FROM stdin;
#####1####10##1
\.
COPY public.by_hash_1 (id) FROM stdin;
#70015#####2##a
#####1#####z#zz
\.
COPY public.by_hash_2 (id) FROM stdin;
#70015#####0cls
#####0#####0##0
#####1#####0cls
####10#####0cls
zzzzzzzzzzzzzzz
\.
COPY public.by_int8_0 (id) FROM stdin;
-1
0
\.
COPY public.by_int8_1 (id) FROM stdin;
2028077792213628091
\.
COPY public.by_int8_2 (id) FROM stdin;
77
175928847299117063
\.
COPY public.by_modulo_0 (id) FROM stdin;
#####0#####0##0
#####1#####z#zz
####10#####0cls
\.
COPY public.by_modulo_1 (id) FROM stdin;
#70015#####2##a
#####1#####0cls
#####1####10##1
zzzzzzzzzzzzzzz
\.
COPY public.by_modulo_2 (id) FROM stdin;
#70015#####0cls
\.
COPY public.by_uuid_0 (id) FROM stdin;
0cc175b9-c0f1-b6a8-31c3-99e269772661
\.
COPY public.by_uuid_1 (id) FROM stdin;
\.
COPY public.by_uuid_2 (id) FROM stdin;
017f22e2-79b0-7cc3-98c4-dc0c0c07398f
\.
COPY public.item (id, ordinary) FROM stdin;
#70015#####0cls	#70015#####1cls
#70015#####2##a	\N
#####0#####0##0	\N
#####1#####0cls	\N
#####1#####z#zz	\N
#####1####10##1	\N
####10#####0cls	\N
zzzzzzzzzzzzzzz	\N
\.
SELECT pg_catalog.setval('public.order_no', 20260301000000099, true);
SELECT pg_catalog.setval('public.ticket', 140, true);
