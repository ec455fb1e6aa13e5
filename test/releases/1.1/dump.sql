SELECT pg_catalog.set_config('search_path', '', false);
CREATE EXTENSION IF NOT EXISTS idgen WITH SCHEMA public;
COMMENT ON EXTENSION idgen IS 'fast ids that never repeat: high-low, counters, serial numbers, snowflakes, UUIDs, masks';
CREATE SEQUENCE public.business_day
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE SEQUENCE public.fiscal
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.invoice (
    id integer NOT NULL,
    branch text,
    day date,
    is_final boolean,
    no text
);
CREATE TABLE public.item (
    id public.idgen DEFAULT public.idgen_next('cls'::text) NOT NULL,
    flake bigint DEFAULT public.idgen_snowflake(),
    ahead bigint DEFAULT public.idgen_snowflake('tsid'::text)
);
CREATE TABLE public.object (
    id public.idgen NOT NULL
)
PARTITION BY RANGE (id public.idgen_class_ops);
CREATE TABLE public.object_cls (
    id public.idgen DEFAULT public.idgen_next('cls'::text) NOT NULL,
    CONSTRAINT object_cls_id_check CHECK ((public."right"(id, 3) = 'cls'::text))
);
CREATE TABLE public.object_zz (
    id public.idgen DEFAULT public.idgen_next('zz'::text) NOT NULL,
    CONSTRAINT object_zz_id_check CHECK ((public."right"(id, 3) = '#zz'::text))
);
CREATE TABLE public.period (
    name text NOT NULL,
    format text
);
CREATE SEQUENCE public.quarter
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE SEQUENCE public.ticket
    START WITH 100
    INCREMENT BY 10
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE SEQUENCE public.week
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE SEQUENCE public.yearly
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER TABLE ONLY public.object ATTACH PARTITION public.object_cls FOR VALUES FROM ('#####0#####0cls') TO ('#####0#####0clt');
ALTER TABLE ONLY public.object ATTACH PARTITION public.object_zz FOR VALUES FROM ('#####0#####0#zz') TO ('#####0#####0100');
COPY idgen_catalog.clock (reserved_until, inherited_until, memory_id, system_id, database, timeline) FROM stdin;
1772366401050	0	-1071227940428393574	7723517698489564333	16384	1
\.
COPY idgen_catalog.gapless_count (series, period, last) FROM stdin;
fiscal	2025	52
quarter	20261	52
business_day	20260228	52
yearly	2026	52
week	2026009	52
public.invoice.no/north	2025	1
public.invoice.no/north	2026	1
public.invoice.no/south	2026	1
\.
COPY idgen_catalog.gapless_series (series, period_length) FROM stdin;
fiscal	year
quarter	quarter
week	week
business_day	day
yearly	year
public.invoice.no/north	year
public.invoice.no/south	year
\.
COPY idgen_catalog.key (name, secret) FROM stdin;
public	\\x2b7e151628aed2a6abf7158809cf4f3c
\.
COPY idgen_catalog.layout_clock (reserved_until, epoch, tick, time_bits, node_bits, counter_bits, node_lowest, absorbed) FROM stdin;
2208988801000	1577836800000	1	41	10	12	f	f
\.
COPY idgen_catalog.node (node, since, system_id, database) FROM stdin;
7	2026-03-01 12:00:00.028738+00	7723517698489564333	16384
\.
COPY idgen_catalog.registry (name, node, since) FROM stdin;
first	1	2026-03-01 12:00:00.025576+00
\.
COPY idgen_catalog.session (session, next_counter, retired_below, since, system_id, database, timeline, node, state) FROM stdin;
1	0	0	2026-12-26 07:53:18.241721+00	7723517698489564333	16384	1	-1	f
11757314	0	0	2026-03-01 12:00:00.053291+00	7723517698489564333	16384	1	7	f
\.
COPY public.invoice (id, branch, day, is_final, no) FROM stdin;
1	north	2025-12-31	t	2025/001
2	north	2026-01-01	t	2026/001
3	south	2026-01-01	t	2026/001
4	north	2026-01-02	f	\N
\.
COPY public.item (id, flake, ahead) FROM stdin;
#70000#####0cls	2028077791651591953	2647243358208028673
#####1#####z#zz	2028077791659980562	2647243358208028674
zzzzzzzzzzzzzzz	2028077791659980563	2647243358208028675
\.
COPY public.object_cls (id) FROM stdin;
#70000#####0cls
\.
COPY public.object_zz (id) FROM stdin;
#####1#####z#zz
\.
COPY public.period (name, format) FROM stdin;
fiscal	{fiscal=04-06}{FYYY}/{FY+1}-{000}
quarter	{YYYY}Q{Q}-{000}
week	{IYYY}W{IW}-{000}
business_day	{day_starts=18:00}{YYYYMMDD}-{000}{luhn}
yearly	{reset=year}{YYYY}/{RM}/{000}
\.
SELECT pg_catalog.setval('public.business_day', 20260228000000041, true);
SELECT pg_catalog.setval('public.fiscal', 2025000000041, true);
SELECT pg_catalog.setval('public.quarter', 20261000000041, true);
SELECT pg_catalog.setval('public.ticket', 140, true);
SELECT pg_catalog.setval('public.week', 2026009000000041, true);
SELECT pg_catalog.setval('public.yearly', 2026000000041, true);
ALTER TABLE ONLY public.invoice
    ADD CONSTRAINT invoice_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.item
    ADD CONSTRAINT item_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.object
    ADD CONSTRAINT object_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.object_cls
    ADD CONSTRAINT object_cls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.object_zz
    ADD CONSTRAINT object_zz_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.period
    ADD CONSTRAINT period_pkey PRIMARY KEY (name);
CREATE INDEX item_id_idx ON public.item USING gist (id);
ALTER INDEX public.object_pkey ATTACH PARTITION public.object_cls_pkey;
ALTER INDEX public.object_pkey ATTACH PARTITION public.object_zz_pkey;
CREATE TRIGGER "~idgen_no_after_insert" AFTER INSERT ON public.invoice FOR EACH ROW WHEN (public.idgen_take_number(new.tableoid, 'public.invoice.no'::text, new.no, new.branch)) EXECUTE FUNCTION public.idgen_number_row('public.invoice.no', '{YYYY}/{000}', 'UTC');
CREATE TRIGGER "~idgen_no_after_update" AFTER UPDATE ON public.invoice FOR EACH ROW WHEN (public.idgen_take_number(new.tableoid, 'public.invoice.no'::text, new.no, new.branch, old.no, old.branch)) EXECUTE FUNCTION public.idgen_number_row('public.invoice.no', '{YYYY}/{000}', 'UTC');
CREATE TRIGGER "~idgen_no_before_insert" BEFORE INSERT ON public.invoice FOR EACH ROW WHEN ((public.idgen_has_number(new.no, new.day, new.branch) OR new.is_final)) EXECUTE FUNCTION public.idgen_number_row('public.invoice.no', '{YYYY}/{000}', 'UTC');
CREATE TRIGGER "~idgen_no_before_update" BEFORE UPDATE ON public.invoice FOR EACH ROW WHEN ((public.idgen_has_number(new.no, new.day, new.branch) OR new.is_final OR public.idgen_has_number(old.no))) EXECUTE FUNCTION public.idgen_number_row('public.invoice.no', '{YYYY}/{000}', 'UTC');
