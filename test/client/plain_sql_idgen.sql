-- Just enough of idgen in plain SQL, with a domain for the type, to show that the client needs no
-- extension. It goes in the first schema of the search path.
CREATE DOMAIN idgen AS text COLLATE "C"
  CHECK (VALUE ~ '^[#0-9a-z]{15}$' AND VALUE !~ '^(.{6}|.{12})?0');
CREATE SEQUENCE idgen_frontier;

CREATE FUNCTION idgen_lease(OUT session bigint, OUT next_counter bigint, OUT token uuid)
  RETURN (nextval('idgen_frontier'), 0::bigint, gen_random_uuid());
CREATE FUNCTION idgen_release(token uuid, next_counter bigint) RETURNS boolean RETURN true;
CREATE FUNCTION idgen_advance(session bigint) RETURNS bigint
  RETURN setval('idgen_frontier', greatest(session, nextval('idgen_frontier')), false);
CREATE FUNCTION idgen_segment(seq regclass, size bigint,
                              OUT first bigint, OUT last bigint, OUT step bigint)
  RETURN (SELECT (min(n), max(n), 1::bigint)
          FROM (SELECT nextval(seq) FROM generate_series(1, size)) AS drawn (n));

-- Each id has a session of its own, of one digit.
CREATE FUNCTION idgen_next(class text) RETURNS idgen
  RETURN '#####' || substr('123456789abcdefghijklmnopqrstuvwxyz', nextval('idgen_frontier')::int, 1)
         || '#####0' || lpad(class, 3, '#');
CREATE FUNCTION idgen_session(id idgen) RETURNS bigint
  RETURN (SELECT sum(strpos('123456789abcdefghijklmnopqrstuvwxyz', substr(id, n, 1)) * 36 ^ (6 - n))
          FROM generate_series(1, 6) n);
CREATE FUNCTION idgen_node(id idgen) RETURNS integer RETURN idgen_session(id) / 1679616;
CREATE FUNCTION idgen_current_node() RETURNS integer RETURN NULL::integer;
CREATE FUNCTION idgen_snowflake(layout text DEFAULT 'twitter') RETURNS bigint
  RETURN extract(epoch FROM clock_timestamp()) * 1000000;
