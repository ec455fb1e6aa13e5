SELECT pg_catalog.set_config('search_path', '', false);
CREATE EXTENSION IF NOT EXISTS idgen WITH SCHEMA public;
COMMENT ON EXTENSION idgen IS 'fast ids that never repeat: high-low, counters, serial numbers, snowflakes, UUIDs, masks';
CREATE TYPE public.kind AS ENUM (
    'bill',
    'credit'
);
CREATE TABLE public.customer (
    id text DEFAULT public.idgen_url(public.idgen_next('cus'::text)) NOT NULL COLLATE pg_catalog."C",
    flake bigint DEFAULT public.idgen_snowflake(),
    ahead bigint DEFAULT public.idgen_snowflake('tsid'::text),
    typeid text DEFAULT public.idgen_typeid('user'::text) COLLATE pg_catalog."C",
    ulid text DEFAULT public.idgen_ulid() COLLATE pg_catalog."C",
    token text DEFAULT public.idgen_nanoid(8, 'abc'::text)
);
CREATE TABLE public.event (
    id bigint NOT NULL
);
CREATE SEQUENCE public.event_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.event_id_seq OWNED BY public.event.id;
CREATE TABLE public.invoice (
    id integer NOT NULL,
    branch text,
    clerk text,
    day date,
    is_final boolean,
    label text GENERATED ALWAYS AS (upper(branch)) STORED,
    no text
);
CREATE TABLE public.note (
    kind public.kind,
    no integer
);
CREATE SEQUENCE public.order_no
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.receipt (
    id integer,
    no bigint
)
PARTITION BY RANGE (id);
CREATE TABLE public.receipt_0 (
    id integer,
    no bigint
);
ALTER TABLE ONLY public.receipt ATTACH PARTITION public.receipt_0 DEFAULT;
ALTER TABLE ONLY public.event ALTER COLUMN id SET DEFAULT public.idgen_incr('public.event_id_seq'::regclass);
COPY idgen_catalog.clock (reserved_until, inherited_until, memory_id, system_id, database, timeline) FROM stdin;
1772366401069	0	-6572618945581162042	7725754452474637912	16384	1
1772366402130	0	0	7725754452474637912	16384	1
\.
COPY idgen_catalog.gapless_count (series, period, last, dated_at, skipped) FROM stdin;
public.invoice.no/SOUTH	2026	41	2026-01-05 00:00:00+00	{[1,41)}
public.invoice.no/NORTH	2026	18	2026-01-05 00:00:00+00	{[1,17)}
till	0	4000000001	-infinity	{[1,4000000000)}
public.note.no/credit	0	1	-infinity	{}
public.note.no/bill	0	1	-infinity	{}
\.
COPY idgen_catalog.gapless_series (series, period_length) FROM stdin;
public.invoice.no/NORTH	year
public.invoice.no/SOUTH	year
till	none
public.note.no/bill	none
public.note.no/credit	none
\.
COPY idgen_catalog.key (name, secret) FROM stdin;
public	\\x2b7e151628aed2a6abf7158809cf4f3c
\.
COPY idgen_catalog.layout_clock (reserved_until, epoch, tick, time_bits, node_bits, counter_bits, node_lowest, absorbed) FROM stdin;
2208988801000	1577836800000	1	41	10	12	f	f
2208988803000	1577836800000	1	41	10	12	f	f
\.
COPY idgen_catalog.node (node, since, system_id, database) FROM stdin;
7	2026-03-01 12:00:00.0301+00	7725754452474637912	16384
\.
COPY idgen_catalog.registry (name, node, since) FROM stdin;
\.
COPY idgen_catalog.serial_skip (schema, name, at, margin, was_unused, seq) FROM stdin;
public	order_no	2026-03-01 12:00:00.126154+00	1000	f	17208
\.
COPY idgen_catalog.session (session, next_counter, retired_below, since, system_id, database, timeline, node, state) FROM stdin;
1	0	0	2027-01-01 08:33:02.892101+00	7725754452474637912	16384	1	-1	f
11767313	0	11767313	2026-03-01 12:00:00.125112+00	7725754452474637912	16384	1	7	f
\.
COPY public.customer (id, flake, ahead, typeid, ulid, token) FROM stdin;
070000000000cus	2028077791731282973	2647243358208028673	user_01h455vb4pex5vsknk084sn02q	01ARZ3NDEKTSV4RRFFQ69G5FAV	abc
\.
COPY public.event (id) FROM stdin;
1501
\.
COPY public.invoice (id, branch, clerk, day, is_final, no) FROM stdin;
1	north	ada	2026-01-01	t	 north/ada/2026/17
2	north	bob	2026-01-05	t	NORTH/bob/2026/018
3	south	ada	2026-01-05	t	SOUTH/ada/2026/041
4	north	ada	2026-01-06	f	\N
\.
COPY public.note (kind, no) FROM stdin;
bill	1
credit	1
\.
COPY public.receipt_0 (id, no) FROM stdin;
1	4000000000
2	4000000001
\.
SELECT pg_catalog.setval('public.event_id_seq', 1501, true);
SELECT pg_catalog.setval('public.order_no', 20260301000001001, true);
ALTER TABLE ONLY public.customer
    ADD CONSTRAINT customer_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.event
    ADD CONSTRAINT event_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.invoice
    ADD CONSTRAINT invoice_pkey PRIMARY KEY (id);
CREATE TRIGGER "~idgen_no_after_delete" AFTER DELETE ON public.receipt FOR EACH ROW WHEN (idgen_catalog.judge_deletion(old.tableoid, old.no)) EXECUTE FUNCTION idgen_catalog.end_statement('till');
CREATE TRIGGER "~idgen_no_after_insert" AFTER INSERT ON public.invoice FOR EACH ROW WHEN (idgen_catalog.judge(new.tableoid, new.no, new.day, new.label, new.clerk, (new.is_final IS TRUE))) EXECUTE FUNCTION idgen_catalog.end_statement('public.invoice.no');
CREATE TRIGGER "~idgen_no_after_insert" AFTER INSERT ON public.note FOR EACH ROW WHEN ((idgen_catalog.judge(new.tableoid, new.no, new.kind) =
        CASE
            WHEN ((('{bill,credit}'::text[])[array_position('{bill,credit}'::public.kind[], new.kind)] <> concat(new.kind)) AND (NOT idgen_catalog.is_blank((NULLIF(new.no, 0))::text))) THEN (idgen_catalog.refuse_row('renamed'::text, (new.tableoid)::regclass, NULL::text) IS NULL)
            ELSE true
        END)) EXECUTE FUNCTION idgen_catalog.end_statement('public.note.no');
CREATE TRIGGER "~idgen_no_after_insert" AFTER INSERT ON public.receipt FOR EACH ROW WHEN (idgen_catalog.judge(new.tableoid, new.no)) EXECUTE FUNCTION idgen_catalog.end_statement('till');
CREATE TRIGGER "~idgen_no_after_statement" AFTER INSERT OR UPDATE OF no ON public.invoice FOR EACH STATEMENT EXECUTE FUNCTION idgen_catalog.end_statement('public.invoice.no');
CREATE TRIGGER "~idgen_no_after_statement" AFTER INSERT OR UPDATE OF no ON public.note FOR EACH STATEMENT EXECUTE FUNCTION idgen_catalog.end_statement('public.note.no');
CREATE TRIGGER "~idgen_no_after_statement" AFTER INSERT OR UPDATE OF no ON public.receipt FOR EACH STATEMENT EXECUTE FUNCTION idgen_catalog.end_statement('till');
CREATE TRIGGER "~idgen_no_after_update" AFTER UPDATE ON public.invoice FOR EACH ROW WHEN (idgen_catalog.judge(new.tableoid, new.no, new.day, new.label, new.clerk, (new.is_final IS TRUE), old.no, old.day, old.label, old.clerk, (old.is_final IS TRUE))) EXECUTE FUNCTION idgen_catalog.end_statement('public.invoice.no');
CREATE TRIGGER "~idgen_no_after_update" AFTER UPDATE ON public.note FOR EACH ROW WHEN ((idgen_catalog.judge(new.tableoid, new.no, new.kind, old.no, old.kind) =
        CASE
            WHEN ((('{bill,credit}'::text[])[array_position('{bill,credit}'::public.kind[], new.kind)] <> concat(new.kind)) AND (NOT idgen_catalog.is_blank((NULLIF(new.no, 0))::text)) AND record_image_ne(ROW(new.no, new.kind), ROW(old.no, old.kind))) THEN (idgen_catalog.refuse_row('renamed'::text, (new.tableoid)::regclass, NULL::text) IS NULL)
            ELSE true
        END)) EXECUTE FUNCTION idgen_catalog.end_statement('public.note.no');
CREATE TRIGGER "~idgen_no_after_update" AFTER UPDATE ON public.receipt FOR EACH ROW WHEN (idgen_catalog.judge(new.tableoid, new.no, old.no)) EXECUTE FUNCTION idgen_catalog.end_statement('till');
CREATE TRIGGER "~idgen_no_before_due" BEFORE INSERT OR UPDATE ON public.invoice FOR EACH ROW WHEN (idgen_catalog.show_new(new.no, (new.is_final IS TRUE), (upper(new.branch) COLLATE "default"))) EXECUTE FUNCTION idgen_catalog.propose('public.invoice.no');
CREATE TRIGGER "~idgen_no_before_due_update" BEFORE UPDATE ON public.invoice FOR EACH ROW WHEN (idgen_catalog.show_old(old.no, (old.is_final IS TRUE))) EXECUTE FUNCTION idgen_catalog.propose('public.invoice.no');
CREATE TRIGGER "~idgen_no_before_insert" BEFORE INSERT OR UPDATE OF no ON public.invoice FOR EACH ROW EXECUTE FUNCTION idgen_catalog.propose('public.invoice.no');
CREATE TRIGGER "~idgen_no_before_insert" BEFORE INSERT OR UPDATE OF no ON public.note FOR EACH ROW EXECUTE FUNCTION idgen_catalog.propose('public.note.no');
CREATE TRIGGER "~idgen_no_before_insert" BEFORE INSERT OR UPDATE OF no ON public.receipt FOR EACH ROW EXECUTE FUNCTION idgen_catalog.propose('till');
CREATE TRIGGER "~idgen_no_before_update" BEFORE UPDATE ON public.invoice FOR EACH ROW WHEN (((new.no IS NULL) OR true)) EXECUTE FUNCTION idgen_catalog.propose('public.invoice.no');
CREATE TRIGGER "~idgen_no_before_update" BEFORE UPDATE ON public.note FOR EACH ROW WHEN (((new.no IS NULL) OR true)) EXECUTE FUNCTION idgen_catalog.propose('public.note.no');
CREATE TRIGGER "~idgen_no_before_update" BEFORE UPDATE ON public.receipt FOR EACH ROW WHEN (((new.no IS NULL) OR true)) EXECUTE FUNCTION idgen_catalog.propose('till');
CREATE TRIGGER "~idgen_no_setup" AFTER UPDATE OF no, day, label, clerk ON public.invoice FOR EACH ROW WHEN ((false AND new.is_final)) EXECUTE FUNCTION idgen_catalog.guard_table('public.invoice.no', '{col:1}/{col:2}/{YYYY}/{000}', 'UTC', '2', '{3}', '{3,4}', '10', 'f', 't', '1000000000000000000', '71');
CREATE TRIGGER "~idgen_no_setup" AFTER UPDATE OF no, kind ON public.note FOR EACH ROW WHEN (false) EXECUTE FUNCTION idgen_catalog.guard_table('public.note.no', '{0}', 'UTC', '0', '{2}', '{}', '1', 'f', 'f', '1000000000000000000', '51');
CREATE TRIGGER "~idgen_no_setup" AFTER UPDATE OF no ON public.receipt FOR EACH ROW WHEN (false) EXECUTE FUNCTION idgen_catalog.guard_table('till', '{0}', 'UTC', '0', '{}', '{}', '4000000000', 't', 'f', '1000000000000000000', '62');
CREATE TRIGGER "~idgen_no_truncate" BEFORE DELETE OR UPDATE OF no OR TRUNCATE ON public.receipt FOR EACH STATEMENT EXECUTE FUNCTION idgen_catalog.guard_table('till');
CREATE TRIGGER "~idgen_no_truncate" BEFORE DELETE OR UPDATE OF no OR TRUNCATE ON public.receipt_0 FOR EACH STATEMENT EXECUTE FUNCTION idgen_catalog.guard_table('till');
GRANT REFERENCES(application) ON TABLE idgen_catalog.rights TO pg_signal_backend;
GRANT REFERENCES(monitor) ON TABLE idgen_catalog.rights TO pg_read_all_settings;
GRANT SELECT ON TABLE public.idgen_gapless_series TO pg_read_all_settings;
GRANT SELECT ON TABLE public.idgen_sessions TO pg_read_all_settings;
GRANT ALL ON FUNCTION public.idgen_check() TO pg_read_all_settings;
GRANT ALL ON FUNCTION public.idgen_headroom() TO pg_read_all_settings;
GRANT SELECT ON TABLE public.idgen_nodes TO pg_read_all_settings;
GRANT SELECT ON TABLE public.idgen_status TO pg_read_all_settings;
