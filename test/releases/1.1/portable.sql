-- idgen 1.1, the portable edition. Run this file as a database's owner, to install or update it.
-- It is one statement, so it does all or nothing, with any client.
DO $idgen_installer$
DECLARE
  chosen_schema constant pg_catalog.name := NULL;
  script pg_catalog.text := $idgen_script$
-- Checks of arguments, with the native edition's errors.

CREATE FUNCTION idgen_catalog.trimmed(value text) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN btrim(value, E' \t\n\013\f\r');

-- Whatever the locale, only ASCII letters change.
CREATE FUNCTION idgen_catalog.folded(value text) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN lower(idgen_catalog.trimmed(value) COLLATE "C");

CREATE FUNCTION idgen_catalog.quotable(value text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN left(value, 100) || CASE WHEN substr(value, 101, 1) <> '' THEN '...' ELSE '' END;

CREATE FUNCTION idgen_catalog.require_given(what text, is_given boolean) RETURNS void
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT is_given THEN
    RAISE null_value_not_allowed USING MESSAGE = format('%s must not be null', what);
  END IF;
END $$;

-- This and the next return their value, so that they fit in an expression.
CREATE FUNCTION idgen_catalog.in_range(
    what text, value bigint, lowest bigint, highest bigint, code text DEFAULT '22003') RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF value BETWEEN lowest AND highest THEN
    RETURN value;
  END IF;
  PERFORM idgen_catalog.require_given(what, value IS NOT NULL);
  RAISE USING ERRCODE = code, MESSAGE = format('%s %s is out of range', what, value),
    HINT = format('Use a value from %s to %s.', lowest, highest);
END $$;

CREATE FUNCTION idgen_catalog.limited(what text, value text, max_bytes integer) RETURNS text
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF octet_length(value) <= max_bytes THEN
    RETURN value;
  END IF;
  PERFORM idgen_catalog.require_given(what, value IS NOT NULL);
  RAISE program_limit_exceeded USING
    MESSAGE = format('%s is too long: %s bytes, and the limit is %s', what, octet_length(value), max_bytes);
END $$;

CREATE FUNCTION idgen_catalog.unix_ms(at timestamptz) RETURNS numeric
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN floor(extract(epoch FROM at AT TIME ZONE 'UTC') * 1000);

CREATE FUNCTION idgen_catalog.finite(unix_ms numeric) RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF abs(unix_ms) = 'infinity' THEN
    RAISE datetime_field_overflow USING MESSAGE = 'time must be finite';
  END IF;
  RETURN unix_ms;
END $$;

-- Days apart, since a double cannot hold the milliseconds of every year.
CREATE FUNCTION idgen_catalog.time_at(unix_ms bigint) RETURNS timestamptz
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN (timestamp 'epoch' + make_interval(days => (unix_ms / 86400000)::integer)
          + unix_ms % 86400000 * interval '1 ms') AT TIME ZONE 'UTC';
-- What stands in for the native edition's locks, its waits for the disk and its view of the caller.
--
-- Every PL/pgSQL function fixes its search_path, even one that runs with the caller's rights: it is
-- compiled once in a connection, and may next be called by one that runs as idgen's owner.

CREATE FUNCTION idgen_catalog.owner() RETURNS regrole
  LANGUAGE sql STABLE RETURN (SELECT nspowner FROM pg_namespace WHERE nspname = 'idgen_catalog');

-- A restore without privileges leaves every function open to all, so these close themselves.
CREATE FUNCTION idgen_catalog.require_privileges() RETURNS void
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT has_schema_privilege('public', 'idgen_catalog', 'USAGE') THEN
    IF NOT pg_has_role(session_user, idgen_catalog.owner(), 'MEMBER') THEN
      RAISE insufficient_privilege USING MESSAGE = 'idgen was restored without its privileges',
        HINT = 'As its owner, run SELECT idgen_catalog.reset_privileges().';
    END IF;
  END IF;
END $$;

-- Until the enclosing block fails. Callers end that block by raising SQLSTATE IDGEN, so the lock is
-- short and cannot leak, while setval and variables outlive the rollback.
CREATE FUNCTION idgen_catalog.lock_briefly(seq regclass) RETURNS void
  LANGUAGE sql RETURN pg_advisory_xact_lock(1768187749, seq::oid::integer);

-- Waits for the transactions that have used the sequence, and keeps all others out of it.
CREATE FUNCTION idgen_catalog.exclude_others(seq regclass) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  EXECUTE format('ALTER SEQUENCE %s OWNER TO %s', seq,
                 (SELECT relowner::regrole FROM pg_class WHERE oid = seq));
END $$;

-- nextval logs once in 32 values, and a commit waits for the disk only if its transaction has
-- logged something. A setval of this sequence always does.
CREATE SEQUENCE idgen_catalog.flush;

CREATE FUNCTION idgen_catalog.prepare_transaction(caller text) RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.drawing_node(caller), setval('idgen_catalog.flush', 1),
          set_config('idgen_portable.prepared', 'on', true);
  RETURN true;
END $$;

-- For values that are meant to leave the database.
CREATE FUNCTION idgen_catalog.commit_to_disk() RETURNS text
  LANGUAGE sql RETURN CASE WHEN current_setting('synchronous_commit') = 'off'
                        THEN set_config('synchronous_commit', 'local', true) END;

-- True, once the transaction may draw and will commit what it draws.
CREATE FUNCTION idgen_catalog.ready_for(caller text) RETURNS boolean
  LANGUAGE sql RETURN CASE WHEN current_setting('idgen_portable.prepared', true) = 'on' THEN true
                           ELSE idgen_catalog.prepare_transaction(caller) END;

-- A function that runs as its owner cannot see who called it. Only that role can make a value of
-- this domain, which is good for one statement.
CREATE FUNCTION idgen_catalog.statement_tag() RETURNS text
  LANGUAGE sql STABLE RETURN extract(epoch FROM statement_timestamp())::text || ' ';
CREATE DOMAIN idgen_catalog.caller AS text
  CHECK (VALUE = extract(epoch FROM statement_timestamp())::text || ' ' || current_user);

CREATE FUNCTION idgen_catalog.me() RETURNS idgen_catalog.caller
  LANGUAGE sql RETURN idgen_catalog.statement_tag() || current_user;

CREATE FUNCTION idgen_catalog.role_of(caller idgen_catalog.caller) RETURNS oid
  LANGUAGE sql STABLE
  RETURN (SELECT oid FROM pg_roles WHERE idgen_catalog.statement_tag() || rolname = caller);
-- The id as text, in its printed form only, so that text's order and equality are the id's.
CREATE DOMAIN @extschema@.idgen AS text COLLATE "C" CONSTRAINT printed_form CHECK (
  octet_length(VALUE) = 15 AND btrim(textsend(VALUE), '#0123456789abcdefghijklmnopqrstuvwxyz') = ''
  -- After each field's fill, no leading 0 and no more fill. A regular expression takes three times as long.
  AND NOT CASE
    WHEN VALUE LIKE '#####%' THEN VALUE LIKE '######%'
    WHEN VALUE LIKE '####%' THEN VALUE LIKE '####0%' OR VALUE LIKE '_____#%'
    WHEN VALUE LIKE '###%' THEN VALUE LIKE '###0%' OR VALUE LIKE '____%#_________%'
    WHEN VALUE LIKE '##%' THEN VALUE LIKE '##0%' OR VALUE LIKE '___%#_________%'
    ELSE VALUE LIKE '0%' OR VALUE LIKE '#0%' OR VALUE LIKE '_%#_________%' END
  AND NOT CASE
    WHEN VALUE NOT LIKE '______###%' THEN CASE
      WHEN VALUE LIKE '______##%' THEN VALUE LIKE '______##0%' OR VALUE LIKE '_________%#___%'
      ELSE VALUE LIKE '______0%' OR VALUE LIKE '______#0%' OR VALUE LIKE '_______%#___%' END
    WHEN VALUE NOT LIKE '______####%' THEN VALUE LIKE '______###0%' OR VALUE LIKE '__________%#___%'
    ELSE VALUE LIKE '______####0%' OR VALUE LIKE '___________#%' END
  AND CASE WHEN VALUE NOT LIKE '_____________%#%' THEN VALUE NOT LIKE '%0__' AND VALUE NOT LIKE '%#0_'
           ELSE VALUE LIKE '%##_' AND VALUE NOT LIKE '%#' END);
COMMENT ON DOMAIN @extschema@.idgen IS 'a high-low id: session, counter and class';

CREATE FUNCTION idgen_catalog.home() RETURNS regnamespace
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN (SELECT typnamespace FROM pg_type WHERE oid = pg_typeof(NULL::@extschema@.idgen));

-- Characters are packed into integers, since joining strings would cost more than the rest of an insert.
CREATE FUNCTION idgen_catalog.digit_code(number bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN get_byte('0123456789abcdefghijklmnopqrstuvwxyz', (number % 36)::integer);

CREATE FUNCTION idgen_catalog.place_code(number bigint, unit bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN number < unit THEN ascii('#') ELSE idgen_catalog.digit_code(number / unit) END;

CREATE FUNCTION idgen_catalog.field_bytes(number bigint) RETURNS bytea
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN substr(int8send(
    (idgen_catalog.place_code(number, 60466176) << 40) | (idgen_catalog.place_code(number, 1679616) << 32)
    | (idgen_catalog.place_code(number, 46656) << 24) | (idgen_catalog.place_code(number, 1296) << 16)
    | (idgen_catalog.place_code(number, 36) << 8) | idgen_catalog.digit_code(number)), 3);

CREATE FUNCTION idgen_catalog.print_ordinal(session bigint, counter bigint) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN encode(idgen_catalog.field_bytes(session) || idgen_catalog.field_bytes(counter), 'escape');

-- Of the three characters from that place on. Fill counts as 0.
CREATE FUNCTION idgen_catalog.triple(id text, place integer) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN strpos('123456789abcdefghijklmnopqrstuvwxyz', substr(id, place, 1) COLLATE "C") * 1296
       + strpos('123456789abcdefghijklmnopqrstuvwxyz', substr(id, place + 1, 1) COLLATE "C") * 36
       + strpos('123456789abcdefghijklmnopqrstuvwxyz', substr(id, place + 2, 1) COLLATE "C");

-- Any spelling of a field in the printed form, or NULL.
CREATE FUNCTION idgen_catalog.read_field(field text, width integer) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN field COLLATE "C" ~ '^(#*[0-9a-z]+|[0-9a-z]+#*)$'
    THEN lpad(coalesce(nullif(ltrim(btrim(field, '#'), '0'), ''), '0'), width, '#') END;

CREATE FUNCTION idgen_catalog.try_id(id text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  id := idgen_catalog.folded(id);
  RETURN CASE WHEN octet_length(id) = 15 THEN idgen_catalog.read_field(left(id, 6), 6)
    || idgen_catalog.read_field(substr(id, 7, 6), 6) || idgen_catalog.read_field(substr(id, 13), 3) END;
END $$;

CREATE FUNCTION idgen_catalog.read_class(class text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  name constant text := idgen_catalog.folded(class);
  suffix constant text := CASE WHEN octet_length(name) <= 3 THEN idgen_catalog.read_field(name, 3) END;
BEGIN
  IF suffix IS NULL THEN
    PERFORM idgen_catalog.require_given('class', class IS NOT NULL);
    RAISE invalid_text_representation USING
      MESSAGE = format('invalid idgen class: "%s"', idgen_catalog.quotable(class)),
      HINT = 'A class is 1 to 3 of the characters 0-9 and a-z.';
  END IF;
  RETURN suffix;
END $$;

CREATE FUNCTION idgen_catalog.make_id(session bigint, counter bigint, suffix text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  session := idgen_catalog.in_range('session', session, 0, 2176782335);
  counter := idgen_catalog.in_range('counter', counter, 0, 2176782335);
  RETURN idgen_catalog.print_ordinal(session, counter) || suffix;
END $$;

CREATE FUNCTION @extschema@.idgen_try(id text) RETURNS @extschema@.idgen
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN idgen_catalog.try_id(id);

CREATE FUNCTION @extschema@.idgen_is_valid(id text) RETURNS boolean
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.try_id(id) IS NOT NULL;

CREATE FUNCTION @extschema@.idgen_suffix(class text) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.read_class(class);

CREATE FUNCTION @extschema@.idgen_make(session bigint, counter bigint, class text)
  RETURNS @extschema@.idgen
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN idgen_catalog.make_id(session, counter, idgen_catalog.read_class(class));

CREATE FUNCTION @extschema@.idgen_session(id @extschema@.idgen) RETURNS bigint
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.triple(id, 1)::bigint * 46656 + idgen_catalog.triple(id, 4);

CREATE FUNCTION @extschema@.idgen_counter(id @extschema@.idgen) RETURNS bigint
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.triple(id, 7)::bigint * 46656 + idgen_catalog.triple(id, 10);

CREATE FUNCTION @extschema@.idgen_class(id @extschema@.idgen) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN ltrim(right(id, 3), '#');

CREATE FUNCTION @extschema@.idgen_class_number(id @extschema@.idgen) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.triple(id, 13);

CREATE FUNCTION @extschema@.idgen_class_number(class text) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.triple(idgen_catalog.read_class(class), 1);

CREATE FUNCTION @extschema@.idgen_class_name(number integer) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN ltrim(right(idgen_catalog.make_id(
    0, idgen_catalog.in_range('class number', number, 0, 46655), ''), 3), '#');

CREATE FUNCTION @extschema@.idgen_node(id @extschema@.idgen) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.triple(id, 1) / 36;

CREATE FUNCTION @extschema@.idgen_url(id @extschema@.idgen) RETURNS text
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN replace(id, '#', '0');

CREATE FUNCTION @extschema@.idgen_is(id @extschema@.idgen, class text) RETURNS boolean
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN right(id, 3) = @extschema@.idgen_suffix(class);

CREATE FUNCTION idgen_catalog.shard_of(key numeric, shards integer) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN key % idgen_catalog.in_range('shard count', shards, 1, 2147483647, '22023');

CREATE FUNCTION @extschema@.idgen_shard(id bigint, shards integer DEFAULT 1024) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.shard_of(id + 18446744073709551616 * (id < 0)::integer, shards);

CREATE FUNCTION @extschema@.idgen_shard(id @extschema@.idgen, shards integer DEFAULT 1024)
  RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.shard_of(@extschema@.idgen_session(id) + @extschema@.idgen_counter(id), shards);

-- Of up to seven bytes.
CREATE FUNCTION idgen_catalog.number_in(bytes bytea) RETURNS bigint
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN ('x' || lpad(encode(bytes, 'hex'), 16, '0'))::bit(64)::bigint;

CREATE FUNCTION @extschema@.idgen_shard(id uuid, shards integer DEFAULT 1024) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.shard_of(idgen_catalog.number_in(substr(uuid_send(id), 10)), shards);
-- Which tables hold which class, read from the catalog's own text under a fixed search_path.

-- A type, and each domain that it is built on.
CREATE FUNCTION idgen_catalog.type_chain(type oid) RETURNS SETOF oid
  LANGUAGE sql STABLE PARALLEL SAFE ROWS 2
BEGIN ATOMIC
  WITH RECURSIVE chain (oid) AS (
    SELECT type UNION SELECT typbasetype FROM chain JOIN pg_type USING (oid) WHERE typtype = 'd')
  TABLE chain;
END;

CREATE FUNCTION idgen_catalog.default_of(tbl oid, col smallint) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE SET standard_conforming_strings = on
  RETURN coalesce(
    (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE (adrelid, adnum) = (tbl, col)),
    (SELECT pg_get_expr(typdefaultbin, 0) FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
      WHERE (attrelid, attnum) = (tbl, col)));

-- What follows the opening parenthesis, if the expression is a call of that function of idgen's.
CREATE FUNCTION idgen_catalog.arguments_in(expression text, function text) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN (SELECT substr(call, length(head) + 1)
            FROM ltrim(expression, '(') call, format('%s.%s(', idgen_catalog.home(), function) head
           WHERE starts_with(call, head));

-- A CHECK or a partition bound is binding. A default only says what a table mostly holds.
CREATE FUNCTION idgen_catalog.keyed_tables()
  RETURNS TABLE (tbl regclass, col name, only_suffix text, usual_suffix text)
  LANGUAGE sql STABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
BEGIN ATOMIC
  SELECT a.attrelid, a.attname,
         (SELECT min(substring(replace(rule, format('(%I)', a.attname), '(VALUE)') FROM
                   '^(?:[(][(]"right"[(][(]VALUE[)]::text, 3[)] IS NOT NULL[)] AND )?'
                   '[(]"right"[(][(]VALUE[)]::text, 3[)] = ''([#0-9a-z]{3})''::text(?: COLLATE "C")?[)]+$'))
            FROM (SELECT pg_get_expr(conbin, conrelid) FROM pg_constraint
                   WHERE conrelid = a.attrelid AND convalidated
                  UNION ALL SELECT pg_get_expr(conbin, 0) FROM pg_constraint
                   WHERE contypid IN (SELECT idgen_catalog.type_chain(a.atttypid)) AND convalidated
                  UNION ALL SELECT pg_get_partition_constraintdef(a.attrelid)) rules (rule)),
         idgen_catalog.read_field(idgen_catalog.folded(substring(
           idgen_catalog.arguments_in(idgen_catalog.default_of(a.attrelid, a.attnum), 'idgen_next')
           FROM '^(?:class => )?'' *([^'' ]{1,3}) *''::text[)]')), 3)
    FROM pg_index i
    JOIN pg_class c ON c.oid = i.indrelid
    JOIN pg_attribute a ON (a.attrelid, a.attnum) = (i.indrelid, i.indkey[0])
   WHERE i.indisprimary AND i.indnkeyatts = 1 AND NOT pg_is_other_temp_schema(c.relnamespace)
     AND a.attcollation <> 0
     AND pg_typeof(NULL::@extschema@.idgen) IN (SELECT idgen_catalog.type_chain(a.atttypid))
   ORDER BY a.attrelid;
END;

CREATE FUNCTION @extschema@.idgen_classes() RETURNS TABLE (class text, tbl regclass, col name)
  LANGUAGE sql STABLE PARALLEL RESTRICTED
BEGIN ATOMIC
  SELECT ltrim(coalesce(only_suffix, usual_suffix), '#'), tbl, col FROM idgen_catalog.keyed_tables();
END;

-- to_jsonb would run a cast that a type's owner has made, so such a type is given as text.
CREATE FUNCTION idgen_catalog.has_foreign_json_cast(type oid) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN EXISTS (
    WITH RECURSIVE part (oid) AS (
      SELECT type
      UNION SELECT inner_type FROM part JOIN pg_type USING (oid),
        unnest(ARRAY[typbasetype, typelem]
               || ARRAY(SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid)) inner_type)
    SELECT FROM part JOIN pg_cast ON castsource = part.oid AND casttarget = 'json'::regtype
      JOIN pg_proc p ON p.oid = castfunc JOIN pg_roles owner ON owner.oid = proowner
     WHERE rolname <> current_user AND NOT rolsuper);

-- The name is checked again in the query, since it may have come to mean something else.
CREATE FUNCTION idgen_catalog.rows_with_key(source regclass, col name, id text)
  RETURNS TABLE (tbl regclass, data jsonb)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  readable constant text := (
    SELECT string_agg(format(CASE WHEN idgen_catalog.has_foreign_json_cast(atttypid)
                               THEN 'CASE num_nulls(t.%1$I) WHEN 0 THEN concat(t.%1$I) END AS %1$I'
                               ELSE 't.%I' END, attname), ', ' ORDER BY attnum)
      FROM pg_attribute WHERE attrelid = source AND attnum > 0 AND NOT attisdropped
       AND has_column_privilege(source, attnum, 'SELECT'));
BEGIN
  RETURN QUERY EXECUTE format(
    'SELECT %s::regclass, (SELECT to_jsonb(shown.*) FROM (SELECT %s) shown) FROM %s %s t '
    'WHERE %4$L::regclass = $2 AND t.%I = $1',
    CASE WHEN has_table_privilege(source, 'SELECT') THEN 't.tableoid' ELSE '$2' END, readable,
    (SELECT CASE relkind WHEN 'r' THEN 'ONLY' END FROM pg_class WHERE oid = source), source, col)
    USING id COLLATE "C", source;
END $$;

CREATE FUNCTION idgen_catalog.find(id text) RETURNS TABLE (tbl regclass, data jsonb)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  candidate record;
  is_found boolean := false;
BEGIN
  FOR candidate IN
    WITH readable AS (
      SELECT k.* FROM idgen_catalog.keyed_tables() k JOIN pg_class c ON c.oid = k.tbl
       WHERE coalesce(only_suffix = right(id, 3), true) AND has_schema_privilege(relnamespace, 'USAGE')
         AND has_column_privilege(k.tbl, k.col, 'SELECT'))
    SELECT r.tbl, r.col, coalesce(usual_suffix <> right(id, 3), false) AS is_unlikely FROM readable r
     WHERE NOT EXISTS (SELECT FROM pg_partition_ancestors(r.tbl) above
                        WHERE above <> r.tbl AND above IN (SELECT readable.tbl FROM readable))
     ORDER BY is_unlikely, r.tbl
  LOOP
    EXIT WHEN candidate.is_unlikely AND is_found;
    RETURN QUERY SELECT * FROM idgen_catalog.rows_with_key(candidate.tbl, candidate.col, id);
    is_found := is_found OR FOUND AND NOT candidate.is_unlikely;
  END LOOP;
END $$;

CREATE FUNCTION @extschema@.idgen_find(id @extschema@.idgen) RETURNS TABLE (tbl regclass, data jsonb)
  LANGUAGE sql STABLE STRICT ROWS 1 COST 1000
BEGIN ATOMIC
  SELECT * FROM idgen_catalog.find(id);
END;
-- High-low ids. All that no rollback may undo is in sequences, which but for the cursor only setval
-- moves, under the cursor's brief lock.

-- The server's session * 4,000,000,000 + its counter. Values beyond the last counter are never given
-- out, so the server cannot run into a leased session while it takes a new one.
CREATE SEQUENCE idgen_catalog.cursor START 2176782336;
CREATE SEQUENCE idgen_catalog.frontier;
CREATE SEQUENCE idgen_catalog.retired_below;
-- The end of this node's sessions.
CREATE SEQUENCE idgen_catalog.session_end START 2176782336;

CREATE FUNCTION idgen_catalog.last_drawn() RETURNS bigint
  LANGUAGE sql RETURN coalesce(pg_sequence_last_value('idgen_catalog.cursor'), 2176782336);

-- Using the cursor first waits for an idgen_set_node that is under way.
CREATE FUNCTION idgen_catalog.lock_sessions() RETURNS void
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.last_drawn();
  SELECT idgen_catalog.lock_briefly('idgen_catalog.cursor');
END;

-- A dump reads its sequences one after another, and so can have a cursor beyond its frontier.
CREATE FUNCTION idgen_catalog.next_session() RETURNS bigint
  LANGUAGE sql
  RETURN (SELECT greatest(last_value, idgen_catalog.last_drawn() / 4000000000 + 1)
            FROM idgen_catalog.frontier);

CREATE FUNCTION idgen_catalog.require_sessions(next_session bigint, session_end bigint) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF next_session >= session_end THEN
    RAISE sequence_generator_limit_exceeded USING MESSAGE = 'all sessions of this node are used up',
      HINT = 'Give the database a higher, unused number with idgen_set_node.';
  END IF;
END $$;

CREATE FUNCTION idgen_catalog.take_session() RETURNS bigint
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.require_sessions(idgen_catalog.next_session(), last_value)
    FROM idgen_catalog.session_end;
  SELECT setval('idgen_catalog.frontier', idgen_catalog.next_session() + 1) - 1;
END;

CREATE FUNCTION idgen_catalog.end_server_session() RETURNS bigint
  LANGUAGE sql
  RETURN setval('idgen_catalog.cursor', idgen_catalog.last_drawn() / 4000000000 * 4000000000 + 2176782336);

-- Draws under the lock, from a new session if nobody has taken one meanwhile.
CREATE FUNCTION idgen_catalog.draw_anew() RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  drawn bigint;
BEGIN
  PERFORM idgen_catalog.lock_sessions();
  drawn := nextval('idgen_catalog.cursor');
  IF idgen_catalog.is_beyond_session(drawn) THEN
    -- So that calls that fail here never add up to the next session.
    PERFORM idgen_catalog.end_server_session();
    drawn := setval('idgen_catalog.cursor', idgen_catalog.take_session() * 4000000000);
  END IF;
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  RETURN drawn;
END $$;

CREATE FUNCTION idgen_catalog.is_beyond_session(drawn bigint) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN drawn % 4000000000 >= 2176782336;

CREATE FUNCTION idgen_catalog.draw_from_cursor() RETURNS bigint
  LANGUAGE sql RETURN CASE WHEN idgen_catalog.ready_for('idgen_next()') THEN nextval('idgen_catalog.cursor') END;

CREATE FUNCTION idgen_catalog.print_drawn(drawn bigint) RETURNS text
  LANGUAGE sql IMMUTABLE RETURN idgen_catalog.print_ordinal(drawn / 4000000000, drawn % 4000000000);

-- Setting the search_path would double the cost of an id. So this body alone has none, and must use
-- no operator, and no name without its schema.
CREATE FUNCTION idgen_catalog.next_ordinal() RETURNS text
  LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
  drawn pg_catalog.int8 := idgen_catalog.draw_from_cursor();
BEGIN
  IF idgen_catalog.is_beyond_session(drawn) THEN
    drawn := idgen_catalog.draw_anew();
  END IF;
  RETURN idgen_catalog.print_drawn(drawn);
END $$;

-- The planner puts the body in its place, and so reads a constant class only once.
CREATE FUNCTION @extschema@.idgen_next(class text) RETURNS @extschema@.idgen
  LANGUAGE sql RETURN idgen_catalog.next_ordinal() || idgen_catalog.read_class(class);

CREATE FUNCTION @extschema@.idgen_advance(session bigint) RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  frontier bigint;
BEGIN
  PERFORM idgen_catalog.in_range('session', session, 0, 2176782335),
          idgen_catalog.ready_for('idgen_advance()');
  BEGIN
    PERFORM idgen_catalog.lock_sessions();
    PERFORM idgen_catalog.in_range('session', session, 0, last_value - 1) FROM idgen_catalog.session_end;
    frontier := setval('idgen_catalog.frontier', greatest(idgen_catalog.next_session(), session));
    PERFORM setval('idgen_catalog.retired_below', greatest(last_value, session))
       FROM idgen_catalog.retired_below;
    IF idgen_catalog.last_drawn() / 4000000000 < session THEN
      PERFORM idgen_catalog.end_server_session();
    END IF;
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    RETURN frontier;
  END;
END $$;
-- Leases. A released session waits in a queue. Its claim must outlive a rollback, so it is not the
-- row's deletion but a sequence: the ticket up to which the queue has been served.
CREATE TABLE idgen_catalog.lease (
  token uuid PRIMARY KEY,
  session bigint NOT NULL,
  next_counter bigint NOT NULL,
  since timestamptz NOT NULL,
  holder text NOT NULL
);
CREATE SEQUENCE idgen_catalog.tickets;
CREATE SEQUENCE idgen_catalog.served MINVALUE 0;
CREATE TABLE idgen_catalog.parked (
  ticket bigint PRIMARY KEY,
  session bigint NOT NULL,
  next_counter bigint NOT NULL,
  since timestamptz NOT NULL,
  parked_by xid8 NOT NULL
);

CREATE VIEW idgen_catalog.waiting AS
  SELECT * FROM idgen_catalog.parked
   WHERE ticket > (SELECT last_value FROM idgen_catalog.served)
     AND session >= (SELECT last_value FROM idgen_catalog.retired_below)
     AND session < (SELECT last_value FROM idgen_catalog.frontier);

CREATE FUNCTION @extschema@.idgen_lease(
    holder text DEFAULT current_setting('application_name'),
    OUT session bigint,
    OUT next_counter bigint,
    OUT token uuid)
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  claimed bigint;
BEGIN
  holder := idgen_catalog.limited('holder', coalesce(holder, ''), 1024);
  PERFORM idgen_catalog.ready_for('idgen_lease()'), idgen_catalog.commit_to_disk();
  BEGIN
    PERFORM idgen_catalog.lock_sessions();
    -- Not one that this transaction has parked: a rollback would revive its token.
    SELECT w.ticket, w.session, w.next_counter INTO claimed, session, next_counter
      FROM idgen_catalog.waiting w WHERE parked_by <> pg_current_xact_id() ORDER BY ticket LIMIT 1;
    IF FOUND THEN
      PERFORM setval('idgen_catalog.served', claimed);
    ELSE
      SELECT idgen_catalog.take_session(), 0 INTO session, next_counter;
    END IF;
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  END;

  -- Under an older snapshot, a row that another lease has cleared would be a serialization failure.
  IF current_setting('transaction_isolation') = 'read committed' THEN
    DELETE FROM idgen_catalog.parked WHERE ticket IN (
      SELECT ticket FROM idgen_catalog.parked WHERE ticket <= claimed FOR UPDATE SKIP LOCKED);
  END IF;
  token := gen_random_uuid();
  INSERT INTO idgen_catalog.lease VALUES (token, session, next_counter, clock_timestamp(), holder);
END $$;

CREATE FUNCTION @extschema@.idgen_release(token uuid, next_counter bigint) RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  ended idgen_catalog.lease;
BEGIN
  PERFORM idgen_catalog.require_given('next_counter', next_counter IS NOT NULL);
  DELETE FROM idgen_catalog.lease l WHERE l.token = idgen_release.token RETURNING l.* INTO ended;
  IF NOT FOUND THEN
    RETURN false;
  ELSIF idgen_catalog.in_range('counter', next_counter, ended.next_counter, 2176782336, '22023')
        < 2176782336 THEN
    INSERT INTO idgen_catalog.parked VALUES (nextval('idgen_catalog.tickets'), ended.session,
                                             next_counter, clock_timestamp(), pg_current_xact_id());
  END IF;
  RETURN true;
END $$;

CREATE VIEW @extschema@.idgen_sessions AS
  SELECT (last_value + 1) / 4000000000 AS session, (last_value + 1) % 4000000000 AS next_counter,
         'server' AS state, NULL::text AS holder, NULL::timestamptz AS since
    FROM idgen_catalog.cursor WHERE (last_value + 1) % 4000000000 < 2176782336
  UNION ALL SELECT session, next_counter, 'leased', holder, since FROM idgen_catalog.lease
  UNION ALL SELECT session, next_counter, 'parked', NULL, since FROM idgen_catalog.waiting
  UNION ALL SELECT last_value, 0, 'frontier', NULL, NULL FROM idgen_catalog.frontier
  ORDER BY session;
-- A row counts only in the database that wrote it. Any other shows that this is a copy.
CREATE TABLE idgen_catalog.node (
  node integer NOT NULL,
  system_id bigint,
  database oid,
  PRIMARY KEY (system_id, database)
);
-- How far the database had come under its earlier numbers, by the end of their sessions.
CREATE TABLE idgen_catalog.earlier_frontier (
  session_end bigint PRIMARY KEY,
  session bigint NOT NULL
);
CREATE TABLE idgen_catalog.registry (
  name text COLLATE "C" PRIMARY KEY,
  node integer NOT NULL UNIQUE CHECK (node BETWEEN 0 AND 1023),
  since timestamptz NOT NULL DEFAULT now()
);

CREATE VIEW idgen_catalog.here AS
  SELECT (pg_control_system()).system_identifier AS system_id, oid AS database
    FROM pg_database WHERE datname = current_database();

CREATE FUNCTION idgen_catalog.own_node() RETURNS integer
  LANGUAGE sql STABLE PARALLEL RESTRICTED
  RETURN (SELECT node FROM idgen_catalog.node JOIN idgen_catalog.here USING (system_id, database));

-- The number whose sessions it uses, which is 0 if it has none. An old snapshot sees this as it is now.
CREATE FUNCTION idgen_catalog.reading_node() RETURNS integer
  LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT CASE last_value WHEN 2176782336 THEN 0 ELSE last_value / 1679616 - 1 END
            FROM idgen_catalog.session_end);
END $$;

-- The same, if the database may draw.
CREATE FUNCTION idgen_catalog.drawing_node(caller text) RETURNS integer
  LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_numbered constant boolean := EXISTS (SELECT FROM idgen_catalog.node);
  number constant integer := idgen_catalog.reading_node();
BEGIN
  PERFORM idgen_catalog.require_privileges();
  IF current_setting('transaction_read_only') = 'on' THEN
    RAISE read_only_sql_transaction USING
      MESSAGE = format('cannot execute %s in a read-only transaction', caller);
  ELSIF is_numbered AND idgen_catalog.own_node() IS NULL THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('cannot execute %s in a copy of node %s until idgen_set_node numbers it',
                       caller, number),
      HINT = format('Run SELECT idgen_set_node(%s) if this database replaces that node, or give it '
                    'an unused number.', number);
  END IF;
  RETURN number;
END $$;

CREATE FUNCTION @extschema@.idgen_current_node() RETURNS integer
  LANGUAGE sql STABLE PARALLEL RESTRICTED SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN idgen_catalog.own_node();

-- Unlike a SELECT, this fails under a snapshot that is too old to see the row.
CREATE FUNCTION idgen_catalog.raise_earlier_frontier(ending bigint, lowest bigint) RETURNS bigint
  LANGUAGE sql
BEGIN ATOMIC
  INSERT INTO idgen_catalog.earlier_frontier AS f VALUES (ending, lowest)
  ON CONFLICT (session_end) DO UPDATE SET session = greatest(f.session, lowest) RETURNING session;
END;

-- RESTART, unlike setval, takes effect as the transaction commits.
CREATE FUNCTION @extschema@.idgen_set_node(node integer) RETURNS void
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  new_end constant bigint := (idgen_catalog.in_range('node', node, 0, 1023) + 1) * 1679616;
  old_end bigint;
  frontier bigint;
BEGIN
  PERFORM idgen_catalog.require_privileges();
  PERFORM idgen_catalog.exclude_others('idgen_catalog.cursor');
  SELECT last_value INTO old_end FROM idgen_catalog.session_end;
  PERFORM idgen_catalog.raise_earlier_frontier(old_end, idgen_catalog.next_session());
  -- With no number, the database may have used any session below its frontier.
  frontier := greatest(idgen_catalog.raise_earlier_frontier(new_end, new_end - 1679616),
                       idgen_catalog.raise_earlier_frontier(2176782336, 1));
  PERFORM idgen_catalog.require_sessions(frontier, new_end);
  IF new_end <> old_end OR idgen_catalog.own_node() IS NULL THEN
    EXECUTE format('ALTER SEQUENCE idgen_catalog.cursor RESTART;'
                   'ALTER SEQUENCE idgen_catalog.frontier RESTART %1$s;'
                   'ALTER SEQUENCE idgen_catalog.retired_below RESTART %1$s;'
                   'ALTER SEQUENCE idgen_catalog.session_end RESTART %2$s', frontier, new_end);
  END IF;
  INSERT INTO idgen_catalog.node SELECT idgen_set_node.node, * FROM idgen_catalog.here
  ON CONFLICT (system_id, database) DO UPDATE SET node = EXCLUDED.node;
END $$;

CREATE FUNCTION @extschema@.idgen_register_node(name text) RETURNS integer
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number integer;
BEGIN
  PERFORM idgen_catalog.require_privileges();
  PERFORM idgen_catalog.require_given('node name', name IS NOT NULL);
  IF octet_length(name) NOT BETWEEN 1 AND 1024 THEN
    RAISE invalid_parameter_value USING MESSAGE = 'a node name must have 1 to 1024 bytes';
  END IF;
  LOCK idgen_catalog.registry IN SHARE ROW EXCLUSIVE MODE;
  SELECT node INTO number FROM idgen_catalog.registry r WHERE r.name = idgen_register_node.name COLLATE "C";
  IF NOT FOUND THEN
    INSERT INTO idgen_catalog.registry
    SELECT idgen_register_node.name, free FROM generate_series(1, 1023) free
     WHERE free NOT IN (SELECT node FROM idgen_catalog.registry UNION ALL SELECT node FROM idgen_catalog.node)
     ORDER BY free LIMIT 1 ON CONFLICT DO NOTHING RETURNING node INTO number;
  END IF;
  IF number IS NULL THEN
    RAISE sequence_generator_limit_exceeded USING MESSAGE = 'all node numbers are taken';
  END IF;
  RETURN number;
END $$;

CREATE VIEW @extschema@.idgen_nodes AS
  SELECT node, name, since FROM idgen_catalog.registry ORDER BY node;
-- Counters and segments, with the caller's own rights on the sequence.

CREATE FUNCTION idgen_catalog.usable_sequence(seq regclass, caller text, privileges text)
  RETURNS pg_sequence
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  facts record;
  trait text;
BEGIN
  SELECT relname, relpersistence, s AS options INTO facts
    FROM pg_class LEFT JOIN pg_sequence s ON seqrelid = oid WHERE oid = seq;
  IF NOT FOUND THEN
    PERFORM idgen_catalog.require_given('sequence', seq IS NOT NULL);
    RAISE undefined_table USING MESSAGE = format('sequence with OID %s does not exist', seq::oid);
  ELSIF facts.options IS NULL THEN
    RAISE wrong_object_type USING MESSAGE = format('"%s" is not a sequence', facts.relname);
  ELSIF NOT has_sequence_privilege(seq, privileges) THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for sequence %s', facts.relname);
  END IF;
  trait := CASE WHEN facts.relpersistence = 't' THEN 'temporary' WHEN facts.relpersistence = 'u' THEN 'unlogged'
                WHEN (facts.options).seqcycle THEN 'cycling'
                WHEN (facts.options).seqincrement < 0 THEN 'descending' END;
  IF trait IS NOT NULL OR NOT idgen_catalog.ready_for(caller) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('cannot use %s sequence "%s" with %s', trait, facts.relname, caller),
      DETAIL = 'Its values could repeat or decrease.',
      HINT = 'Use a logged, ascending sequence with NO CYCLE.';
  END IF;
  RETURN facts.options;
END $$;

-- What nextval would give, or NULL if the caller's rights do not show it.
CREATE FUNCTION idgen_catalog.next_value(options pg_sequence) RETURNS numeric
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  seq constant regclass := options.seqrelid;
  upcoming numeric := CASE WHEN has_sequence_privilege(seq, 'SELECT, USAGE')
                    THEN pg_sequence_last_value(seq)::numeric + options.seqincrement END;
BEGIN
  IF upcoming IS NULL AND has_sequence_privilege(seq, 'SELECT') THEN
    EXECUTE format('SELECT last_value FROM %s', seq) INTO upcoming;
  END IF;
  RETURN upcoming;
END $$;

CREATE FUNCTION @extschema@.idgen_incr(seq regclass) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options constant pg_sequence := idgen_catalog.usable_sequence(seq, 'idgen_incr()', 'USAGE, UPDATE');
BEGIN
  -- Lets a segment that is under way finish. In one expression, no cancel can leave the lock held.
  IF NOT (pg_try_advisory_lock_shared(1768187749, seq::oid::integer)
          AND pg_advisory_unlock_shared(1768187749, seq::oid::integer)) THEN
    BEGIN
      PERFORM idgen_catalog.lock_briefly(seq);
      RAISE SQLSTATE 'IDGEN';
    EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
    END;
  END IF;
  RETURN nextval(seq);
END $$;

-- setval could step over a value that nextval has just given to someone else. So a segment is drawn
-- value by value, and again if another's came between.
CREATE FUNCTION idgen_catalog.first_of_run(seq regclass, size bigint, span numeric) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  first bigint;
  last bigint;
BEGIN
  PERFORM idgen_catalog.lock_briefly(seq);
  FOR attempt IN 1 .. 100 LOOP
    SELECT min(value), max(value) INTO first, last
      FROM (SELECT nextval(seq) FROM (SELECT generate_series(1, size)) turns OFFSET 0) drawn (value);
    IF last::numeric - first = span THEN
      RETURN first;
    END IF;
  END LOOP;
  RAISE object_in_use USING MESSAGE = format('nextval keeps drawing from sequence %s', seq),
    HINT = 'Draw with idgen_incr there, which waits for a segment.';
END $$;

CREATE FUNCTION @extschema@.idgen_segment(
    seq regclass, size bigint, OUT first bigint, OUT last bigint, OUT step bigint)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  steps constant numeric := idgen_catalog.in_range('segment size', size, 1, 1000000000, '22023') - 1;
  options constant pg_sequence := idgen_catalog.usable_sequence(seq, 'idgen_segment()', 'USAGE, UPDATE');
  -- Only an owner can keep nextval out.
  jumps constant boolean := size > 1000000 AND options.seqcache = 1
    AND (SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = seq);
BEGIN
  step := options.seqincrement;
  PERFORM idgen_catalog.commit_to_disk();
  BEGIN
    PERFORM idgen_catalog.exclude_others(seq) WHERE jumps;
    IF idgen_catalog.next_value(options) + steps * step > options.seqmax THEN
      RAISE sequence_generator_limit_exceeded USING
        MESSAGE = format('reached maximum value of sequence %s (%s)', seq, options.seqmax);
    END IF;
    first := CASE WHEN jumps THEN nextval(seq) ELSE idgen_catalog.first_of_run(seq, size, steps * step) END;
    last := first + steps * step;
    PERFORM setval(seq, last) WHERE jumps;
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  END;
END $$;
-- Reading the format language. src/core/serial_format_parser.cpp and format_fields.cpp are the original.
CREATE TYPE idgen_catalog.format AS (
  -- Templates for format(), with a check digit between each two. Their arguments are the fields
  -- in the order of idgen_catalog.field_names().
  pieces text[],
  -- Matches what it prints, with a group for each of `fields`.
  pattern text,
  fields text[],
  counter_width integer,
  -- A length of period, or fiscal or iso for those kinds of year.
  period text,
  fiscal_start integer,  -- month * 100 + day
  day_starts integer     -- minutes
);

CREATE FUNCTION idgen_catalog.field_names() RETURNS text[]
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN '{yyyy,yy,iyyy,iy,q,mm,mon,rm,iw,dd,hh24,fyyy,fy,fyyy+1,fy+1,node,count}'::text[];

CREATE FUNCTION idgen_catalog.part_of(field text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE field WHEN 'yyyy' THEN 'yy' WHEN 'iyyy' THEN 'iy' WHEN 'fyyy' THEN 'fy'
                    WHEN 'fyyy+1' THEN 'fy+1' WHEN 'mon' THEN 'mm' WHEN 'rm' THEN 'mm' ELSE field END;

CREATE FUNCTION idgen_catalog.length_of(period text) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN period IN ('fiscal', 'iso') THEN 'year' ELSE period END;

CREATE FUNCTION idgen_catalog.refuse_format(format text, cause text) RETURNS void
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE invalid_parameter_value USING
    MESSAGE = format('invalid format "%s"', idgen_catalog.quotable(format)),
    DETAIL = format('Found %s.', cause),
    HINT = 'Fields are one counter such as {0000}; dates from YYYY, YY, Q, MM, MON, RM, DD, HH24, IYYY, '
           'IY, IW, FYYY and FY; {node} and {luhn}. Options are fiscal, reset and day_starts.';
END $$;

-- Whether dates that print the same are always in one period.
CREATE FUNCTION idgen_catalog.tells_period(f idgen_catalog.format, parts text[]) RETURNS boolean
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  fiscal constant boolean := parts && '{fy,fy+1}';
  month constant boolean := parts @> '{mm}';
  quarter constant boolean := parts && '{mm,q}';
  week constant boolean := parts @> '{iy,iw}';
  day_of_week constant boolean := parts @> '{iy,iw,dd}';
  -- On which side of the fiscal year's first day a date is.
  side constant boolean := f.fiscal_start = 101 OR f.fiscal_start IN (401, 701, 1001) AND quarter
    OR month AND (f.fiscal_start % 100 = 1 OR parts @> '{dd}') OR day_of_week;
  year constant boolean := parts @> '{yy}' OR fiscal AND side OR week AND quarter OR day_of_week;
  day constant boolean := year AND parts @> '{mm,dd}' OR day_of_week;
BEGIN
  RETURN CASE f.period
    WHEN 'none' THEN true WHEN 'iso' THEN parts @> '{iy}' WHEN 'fiscal' THEN fiscal OR year AND side
    WHEN 'year' THEN year WHEN 'quarter' THEN year AND quarter OR day WHEN 'month' THEN year AND month OR day
    WHEN 'week' THEN week OR day WHEN 'day' THEN day
    ELSE day AND parts @> '{hh24}' AND f.day_starts % 60 = 0 END;
END $$;

CREATE FUNCTION idgen_catalog.with_option(f idgen_catalog.format, format text, option text, value text)
  RETURNS idgen_catalog.format
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  pair constant integer[] := regexp_match(value, CASE option WHEN 'fiscal'
    THEN '^0*([0-9]{1,2})(?:-0*([0-9]{1,2}))?$' ELSE '^0*([0-9]{1,2})(?::0*([0-9]{1,2}))?$' END);
BEGIN
  IF option = 'reset' AND f.period IS NULL AND value ~ '^(never|year|fiscal|quarter|month|week|day|hour)$' THEN
    f.period := replace(value, 'never', 'none');
  ELSIF option = 'fiscal' AND f.fiscal_start IS NULL AND coalesce(pair[2], 1)
        BETWEEN 1 AND ('{31,28,31,30,31,30,31,31,30,31,30,31}'::integer[])[pair[1]] THEN
    f.fiscal_start := pair[1] * 100 + coalesce(pair[2], 1);
  ELSIF option = 'day_starts' AND f.day_starts IS NULL AND pair[1] < 24 AND coalesce(pair[2], 0) < 60 THEN
    f.day_starts := pair[1] * 60 + coalesce(pair[2], 0);
  ELSE
    PERFORM idgen_catalog.refuse_format(format, format('option %s twice, or with a wrong value', option));
  END IF;
  RETURN f;
END $$;

CREATE FUNCTION idgen_catalog.read_format(format text) RETURNS idgen_catalog.format
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f idgen_catalog.format := ROW('{}', '', '{}', NULL, NULL, NULL, NULL);
  piece text := '';
  parts text[] := '{}';
  parts_in_braces text[];
  token text COLLATE "C";
  words text[];
  word text COLLATE "C";
  field text COLLATE "C";
  since_field text COLLATE "C";
  ends_as_minute boolean;
  has_minute boolean := false;
BEGIN
  format := idgen_catalog.limited('format', format, 256);
  FOR token IN SELECT (regexp_matches(format COLLATE "C", '[{][{]|[}][}]|[{][^{}]*[}]|[^{}]+|.', 'g'))[1] LOOP
    -- A word is a field's name, or else text with a quote before it.
    word := idgen_catalog.folded(substr(left(token, -1), 2));
    IF token IN ('{', '}') THEN
      PERFORM idgen_catalog.refuse_format(format, 'a brace with no partner');
    ELSIF token IN ('{{', '}}') OR left(token, 1) <> '{' THEN
      words := ARRAY['''' || CASE WHEN token IN ('{{', '}}') THEN left(token, 1) ELSE token END];
    ELSIF idgen_catalog.trimmed(split_part(word, '=', 1)) IN ('fiscal', 'reset', 'day_starts') THEN
      f := idgen_catalog.with_option(f, format, idgen_catalog.trimmed(split_part(word, '=', 1)),
                                     idgen_catalog.trimmed(substr(word, strpos(word, '=') + 1)));
      CONTINUE;
    ELSIF word IN ('node', 'luhn') THEN
      words := ARRAY[word];
    ELSIF word <> '' AND btrim(word, '0') = '' AND f.counter_width IS NULL THEN
      f.counter_width := length(word);
      words := '{count}';
    ELSE
      words := ARRAY(SELECT coalesce(hit[1], '''' || hit[2], '?') FROM regexp_matches(word,
        '(yyyy|yy|mm|dd|hh24|q|mon|rm|iyyy|iy|iw|fyyy[+]1|fyyy|fy[+]1|fy)|([^0-9a-z]+)|.', 'g') hit);
      IF words @> '{?}' OR NOT words && idgen_catalog.field_names() THEN
        PERFORM idgen_catalog.refuse_format(format, format('an unknown field or a second counter, %s', token));
      END IF;
    END IF;

    parts_in_braces := '{}';
    ends_as_minute := false;
    FOREACH word IN ARRAY words LOOP
      IF left(word, 1) = '''' THEN
        word := substr(word, 2);
        since_field := since_field || word;
        piece := piece || replace(word, '%', '%%');
        f.pattern := f.pattern || regexp_replace(word, E'[][\\\\^$.|?*+(){}]', E'\\\\\\&', 'g');
        CONTINUE;
      END IF;
      ends_as_minute := word = 'mm' AND field IS NOT DISTINCT FROM 'hh24';
      field := word;
      IF idgen_catalog.part_of(field) = ANY (parts_in_braces) OR ends_as_minute AND since_field = ':' THEN
        PERFORM idgen_catalog.refuse_format(format, 'a part of the date twice in a field, or MM as the minute');
      END IF;
      parts_in_braces := parts_in_braces || idgen_catalog.part_of(field);
      since_field := '';
      f.fields := f.fields || field;
      f.pattern := f.pattern || CASE field WHEN 'count' THEN '([0-9]+)' WHEN 'mon' THEN '([A-Z]{3})'
        WHEN 'rm' THEN '([IVX]{1,4})' WHEN 'q' THEN '([0-9])' WHEN 'luhn' THEN '([0-9])'
        ELSE CASE WHEN field LIKE '_yyy%' OR field = 'node' THEN '([0-9]{4})' ELSE '([0-9]{2})' END END;
      IF field = 'luhn' THEN
        f.pieces := f.pieces || piece;
        piece := '';
      ELSE
        piece := piece || '%' || array_position(idgen_catalog.field_names(), field) || '$s';
      END IF;
    END LOOP;
    parts := parts || parts_in_braces;
    has_minute := has_minute OR ends_as_minute;
  END LOOP;

  f.pieces := f.pieces || piece;
  f.pattern := '^' || f.pattern || '$';
  f.period := coalesce(f.period, CASE
    WHEN parts @> '{hh24}' THEN 'hour' WHEN parts @> '{dd}' THEN 'day' WHEN parts @> '{iw}' THEN 'week'
    WHEN parts @> '{mm}' THEN 'month' WHEN parts @> '{q}' THEN 'quarter' WHEN parts && '{fy,fy+1}' THEN 'fiscal'
    WHEN parts @> '{yy}' THEN 'year' WHEN parts @> '{iy}' THEN 'iso' ELSE 'none' END);
  token := CASE WHEN f.counter_width IS NULL THEN 'no counter, such as {0000}'
    WHEN has_minute AND cardinality(array_positions(parts, 'mm')) > 1 THEN 'MM as the minute'
    WHEN parts @> '{iw}' AND NOT parts @> '{iy}' THEN 'a week with no ISO year, IYYY or IY'
    WHEN f.fiscal_start IS NULL AND (parts && '{fy,fy+1}' OR f.period = 'fiscal')
      THEN 'a fiscal year with no start, such as {fiscal=04}' END;
  f.fiscal_start := coalesce(f.fiscal_start, 101);
  f.day_starts := coalesce(f.day_starts, 0);
  IF token IS NOT NULL OR NOT idgen_catalog.tells_period(f, parts) THEN
    PERFORM idgen_catalog.refuse_format(
      format, coalesce(token, 'a period that the printed date does not show, which repeats'));
  END IF;
  RETURN f;
END $$;
-- Dates and periods. A date is a timestamp: a business day, with the clock's hour. A period is the
-- digits of its date, as in src/core/period.hpp.
CREATE TYPE idgen_catalog.moment AS (unix_ms numeric, is_on_calendar boolean);

-- Only of the server's own types, whose casts are nobody's code. COALESCE sees through a domain.
CREATE FUNCTION idgen_catalog.as_moment(at anyelement) RETURNS idgen_catalog.moment
  LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  type constant regtype := pg_typeof(coalesce(at, NULL));
BEGIN
  IF type IN ('date', 'timestamp') THEN
    RETURN ROW(idgen_catalog.unix_ms(at::timestamp AT TIME ZONE 'UTC'), true);
  ELSIF type IN ('timestamptz', 'text') THEN
    RETURN ROW(idgen_catalog.unix_ms(at::timestamptz), false);
  END IF;
  RAISE datatype_mismatch USING MESSAGE = format('a value of type %s cannot date a number', type),
    HINT = 'Use date, timestamp or timestamptz.';
END $$;

-- By the setting, since AT TIME ZONE would take CET for an abbreviation, with no summer time. Any
-- other name with a digit would pass for a POSIX rule, and be read as west of Greenwich.
CREATE FUNCTION idgen_catalog.clock_in(zone text, at timestamptz) RETURNS timestamp
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC' AS $$
BEGIN
  IF zone COLLATE "C" = 'UTC' THEN
    RETURN at::timestamp;
  END IF;
  PERFORM idgen_catalog.require_given('zone', zone IS NOT NULL);
  IF octet_length(zone) > 1024 OR idgen_catalog.folded(zone) COLLATE "C" !~ (
       '^([^:0-9][^0-9]*|(posix/)?((etc/)?gmt[+-]?0|est5edt|cst6cdt|mst7mdt|pst8pdt|'
       'etc/gmt([+]([1-9]|1[0-2])|-([1-9]|1[0-4]))))$')
     OR idgen_catalog.folded(zone) COLLATE "C" ~ '^([+-]?(inf|infinity|nan)$|interval)' THEN
    RAISE invalid_parameter_value;
  END IF;
  PERFORM set_config('TimeZone', idgen_catalog.trimmed(zone), true);
  RETURN at::timestamp;
EXCEPTION WHEN invalid_parameter_value THEN
  RAISE invalid_parameter_value USING
    MESSAGE = format('time zone "%s" not recognized', idgen_catalog.quotable(zone)),
    HINT = 'Use a name from pg_timezone_names, such as ''Asia/Jakarta'', not an offset.';
END $$;

CREATE FUNCTION idgen_catalog.fiscal_year(f idgen_catalog.format, day timestamp) RETURNS integer
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN date_part('year', day)::integer
         - (date_part('month', day) * 100 + date_part('day', day) < f.fiscal_start)::integer;

-- Hours are stored under the clock's date, so that they go up through a business day.
CREATE FUNCTION idgen_catalog.night_shift(f idgen_catalog.format, day timestamp) RETURNS interval
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN make_interval(days => (f.period = 'hour' AND date_part('hour', day) * 60 < f.day_starts)::integer);

CREATE FUNCTION idgen_catalog.period_of(f idgen_catalog.format, day timestamp) RETURNS bigint
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN CASE f.period WHEN 'none' THEN 0 WHEN 'fiscal' THEN idgen_catalog.fiscal_year(f, day)
    ELSE to_char(day + idgen_catalog.night_shift(f, day), CASE f.period
      WHEN 'iso' THEN 'IYYY' WHEN 'year' THEN 'YYYY' WHEN 'quarter' THEN 'YYYYQ' WHEN 'month' THEN 'YYYYMM'
      WHEN 'week' THEN 'IYYY"0"IW' WHEN 'day' THEN 'YYYYMMDD' ELSE 'YYYYMMDDHH24' END)::bigint END;

CREATE FUNCTION idgen_catalog.length_of(period bigint) RETURNS text
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN period = 0 THEN 'none' WHEN period < 10000 THEN 'year' WHEN period < 100000 THEN 'quarter'
              WHEN period < 1000000 THEN 'month' WHEN period < 10000000 THEN 'week'
              WHEN period < 100000000 THEN 'day' ELSE 'hour' END;

CREATE FUNCTION idgen_catalog.monday_of(iso_year integer, week integer) RETURNS timestamp
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN date_trunc('week', make_date(iso_year, 1, 4)::timestamp) + make_interval(weeks => week - 1);

-- NULL if the digits are no date.
CREATE FUNCTION idgen_catalog.start_of(f idgen_catalog.format, period bigint) RETURNS timestamp
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  year constant integer := left(period::text, 4);
  rest constant text := substr(period::text, 5);
  start timestamp := CASE WHEN f.period IN ('iso', 'week')
    THEN idgen_catalog.monday_of(year, coalesce(nullif(rest, ''), '1')::integer)
    ELSE make_date(year, 1, 1) + CASE f.period
      WHEN 'fiscal' THEN make_interval(months => f.fiscal_start / 100 - 1, days => f.fiscal_start % 100 - 1)
      WHEN 'quarter' THEN make_interval(months => rest::integer * 3 - 3)
      ELSE make_interval(months => left(rest || '01', 2)::integer - 1,
                         days => substr(rest || '0101', 3, 2)::integer - 1,
                         hours => ('0' || substr(rest, 5))::integer) END END;
BEGIN
  start := start - idgen_catalog.night_shift(f, start);
  RETURN CASE WHEN idgen_catalog.period_of(f, start) = period THEN start END;
END $$;

CREATE FUNCTION idgen_catalog.covers(f idgen_catalog.format, day timestamp) RETURNS boolean
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN CASE WHEN day < '1000-01-01' OR day >= '9223-01-01' THEN false WHEN f.period = 'none' THEN true
    ELSE idgen_catalog.length_of(idgen_catalog.period_of(f, day)) = idgen_catalog.length_of(f.period)
         AND left(idgen_catalog.period_of(f, day)::text, 4)::integer BETWEEN 1000 AND 9222 END;

CREATE FUNCTION idgen_catalog.date_for(f idgen_catalog.format, zone text, at idgen_catalog.moment)
  RETURNS timestamp
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  instant constant timestamptz := idgen_catalog.time_at(idgen_catalog.finite(at.unix_ms));
  day timestamp := idgen_catalog.clock_in(zone, instant);
BEGIN
  IF instant IS NULL THEN
    PERFORM idgen_catalog.require_given('at', false);
  ELSIF f.fields <@ '{count,node,luhn}' THEN
    RETURN '2000-01-01';
  ELSIF f.period <> 'none' AND NOT f.fields && '{yyyy,iyyy,fyyy,fyyy+1}'
        AND abs(at.unix_ms - idgen_catalog.unix_ms(clock_timestamp())) > 49 * 365 * 86400000::bigint THEN
    RAISE datetime_field_overflow USING
      MESSAGE = format('time "%s" is too far from now for a two-digit year', instant),
      DETAIL = 'Its numbers could repeat those of another century.', HINT = 'Use YYYY in the format.';
  ELSIF at.is_on_calendar THEN
    day := instant AT TIME ZONE 'UTC';
  ELSIF date_part('hour', day) * 60 + date_part('minute', day) < f.day_starts THEN
    day := day - interval '1 day';
  END IF;
  IF NOT idgen_catalog.covers(f, day) THEN
    RAISE datetime_field_overflow USING MESSAGE = 'a serial number''s year must be from 1000 to 9222';
  END IF;
  RETURN day;
END $$;

CREATE FUNCTION idgen_catalog.require_length(owner text, kept text, asked text) RETURNS void
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF kept <> asked THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('the period of %s is "%s", but the format''s is "%s"',
                       owner, kept, asked),
      HINT = 'Each length of period needs a count of its own.';
  END IF;
END $$;

CREATE FUNCTION idgen_catalog.next_count(owner text, last bigint) RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF last >= 999999999 THEN
    RAISE sequence_generator_limit_exceeded USING
      MESSAGE = format('%s has reached its maximum of 999999999 in one period', owner);
  END IF;
  RETURN last + 1;
END $$;
-- Printing numbers, and reading them back.

CREATE FUNCTION idgen_catalog.date_fields(f idgen_catalog.format, day timestamp) RETURNS text[]
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN string_to_array(to_char(day, 'YYYY YY IYYY IY Q MM MON FMRM IW DD HH24 ') || to_char(
    make_date(idgen_catalog.fiscal_year(f, day), 1, 1)::timestamp, 'YYYY YY ') || to_char(
    make_date(idgen_catalog.fiscal_year(f, day) + 1, 1, 1)::timestamp, 'YYYY YY'), ' ');

CREATE FUNCTION idgen_catalog.luhn_digit(number text) RETURNS integer
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN (SELECT (10 - coalesce(sum(value / 10 + value % 10), 0) % 10) % 10
            FROM regexp_matches(reverse(number) COLLATE "C", '[0-9]', 'g') WITH ORDINALITY digits (digit, place),
                 LATERAL (SELECT digit[1]::integer * (1 + place % 2)) doubled (value));

CREATE FUNCTION idgen_catalog.print_number(f idgen_catalog.format, day timestamp, node integer, count bigint)
  RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  fields constant text[] := idgen_catalog.date_fields(f, day) || ARRAY[
    lpad(node::text, 4, '0'), lpad(count::text, greatest(f.counter_width, length(count::text)), '0')];
  number text := format(f.pieces[1], VARIADIC fields);
BEGIN
  FOR n IN 2 .. cardinality(f.pieces) LOOP
    number := number || idgen_catalog.luhn_digit(number) || format(f.pieces[n], VARIADIC fields);
  END LOOP;
  RETURN number;
END $$;

-- Some date that has these values for the format's fields. A year of two digits is within 50 of now.
CREATE FUNCTION idgen_catalog.find_date(f idgen_catalog.format, read text[]) RETURNS timestamp
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  value constant jsonb := jsonb_object(f.fields, read) - '{count,node,luhn}'::text[];
  latest constant integer := date_part('year', now() AT TIME ZONE 'UTC') + 50;
  near constant integer := coalesce(
    coalesce(value ->> 'yyyy', value ->> 'iyyy', value ->> 'fyyy', value ->> 'fyyy+1')::integer,
    latest - (latest - coalesce(value ->> 'yy', value ->> 'iy', value ->> 'fy', value ->> 'fy+1')::integer) % 100,
    2000);
  hour constant interval := make_interval(hours => coalesce(value ->> 'hh24', '0')::integer);
  day_of_month constant integer := value ->> 'dd';
  month constant integer := value ->> 'mm';
  year integer;
  day timestamp;
BEGIN
  IF near NOT BETWEEN 999 AND 9223 THEN
    RETURN NULL;
  END IF;
  -- The first dates tried are nearly always right. A week's run through its days, and others' through months.
  FOR d IN coalesce(day_of_month, 1) .. coalesce(day_of_month, CASE WHEN value ? 'iw' THEN 1 ELSE 31 END) LOOP
    FOREACH year IN ARRAY ARRAY[near, near + 1, near - 1] LOOP
      FOR m IN CASE WHEN value ? 'iw' THEN 0 ELSE coalesce(month, 1) END
            .. CASE WHEN value ? 'iw' THEN 6 ELSE coalesce(month, 12) END LOOP
        day := hour + CASE WHEN value ? 'iw'
          THEN idgen_catalog.monday_of(year, (value ->> 'iw')::integer) + make_interval(days => m)
          ELSE make_date(year, 1, 1) + make_interval(months => m - 1, days => d - 1) END;
        IF jsonb_object((idgen_catalog.field_names())[:15], idgen_catalog.date_fields(f, day)) @> value
           AND idgen_catalog.covers(f, day) THEN
          RETURN day;
        END IF;
      END LOOP;
    END LOOP;
  END LOOP;
  RETURN NULL;
END $$;

-- The period * 10^9 + the count of text that the format could have printed, or NULL. In a column of
-- integers it may have lost leading zeros. A NULL node is any.
CREATE FUNCTION idgen_catalog.read_number(
    f idgen_catalog.format, number text, node integer, is_unpadded boolean) RETURNS bigint
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  padded text COLLATE "C" := CASE WHEN octet_length(number) <= 264 THEN number END;
  read text[];
  count numeric;
  day timestamp;
BEGIN
  WHILE padded IS NOT NULL LOOP
    read := regexp_match(padded, f.pattern);
    count := read[array_position(f.fields, 'count')];
    IF count <= 999999999 THEN
      day := idgen_catalog.find_date(f, read);
      -- Printing it again checks the node, the width, check digits, and fields that stand twice.
      IF (CASE WHEN day IS NOT NULL THEN padded = idgen_catalog.print_number(
            f, day, coalesce(node, read[array_position(f.fields, 'node')]::integer, 0), count::bigint) END) THEN
        RETURN idgen_catalog.period_of(f, day) * 1000000000 + count;
      END IF;
    END IF;
    padded := CASE WHEN is_unpadded AND length(padded) < 264
      AND coalesce(length(read[array_position(f.fields, 'count')]), 0) < greatest(f.counter_width, 9)
      THEN '0' || padded END;
  END LOOP;
  RETURN NULL;
END $$;
-- Serial numbers. Their sequence holds the period * 10^9 + the count, and moves under its brief lock.

-- A new period takes setval, and so UPDATE. For a caller with only USAGE, idgen's owner does that.
CREATE FUNCTION idgen_catalog.begin_period(
    caller idgen_catalog.caller, seq regclass, f idgen_catalog.format, period bigint) RETURNS void
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options pg_sequence;
BEGIN
  IF has_sequence_privilege(idgen_catalog.role_of(caller), seq, 'USAGE') IS NOT TRUE
     OR (idgen_catalog.length_of(period) = idgen_catalog.length_of(f.period)) IS NOT TRUE
     OR (idgen_catalog.start_of(f, period) < clock_timestamp() AT TIME ZONE 'UTC' + '1 day') IS NOT TRUE THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for sequence %s', seq);
  END IF;
  options := idgen_catalog.serial_sequence(seq, 'idgen_serial()', 'UPDATE');
  PERFORM idgen_catalog.lock_briefly(seq);
  IF idgen_catalog.last_serial(options, f, period) = period * 1000000000 THEN
    PERFORM setval(seq, period * 1000000000);
  END IF;
END $$;

CREATE FUNCTION idgen_catalog.serial_sequence(seq regclass, caller text, privileges text) RETURNS pg_sequence
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  options constant pg_sequence := idgen_catalog.usable_sequence(seq, caller, privileges);
BEGIN
  -- With a cache, a connection would go on in the old period.
  IF (options.seqstart, options.seqincrement, options.seqmin, options.seqmax, options.seqcache)
     <> (1, 1, 1, 9223372036854775807, 1) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('%s needs a bigint sequence with the default options, which %s is not', caller, seq),
      HINT = 'Use idgen_serial_set to start at a higher count.';
  END IF;
  RETURN options;
END $$;

-- The last value given out in the period that is now current: the clock's, or a later one.
CREATE FUNCTION idgen_catalog.last_serial(options pg_sequence, f idgen_catalog.format, period bigint)
  RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  seq constant regclass := options.seqrelid;
  last bigint := idgen_catalog.next_value(options) - 1;
BEGIN
  -- The caller's rights do not show it, so it is drawn and put back.
  IF last IS NULL AND has_sequence_privilege(seq, 'UPDATE') THEN
    last := setval(seq, nextval(seq), false) - 1;
  END IF;
  last := coalesce(last, 0);
  IF last / 1000000000 <> period AND last <> 0 THEN
    PERFORM idgen_catalog.require_length(
      format('sequence %s', seq), idgen_catalog.length_of(last / 1000000000), idgen_catalog.length_of(f.period));
    IF last / 1000000000 > period AND idgen_catalog.start_of(f, last / 1000000000) IS NULL THEN
      RAISE object_not_in_prerequisite_state USING
        MESSAGE = format('sequence %s is in period %s, which is no date', seq, last / 1000000000);
    END IF;
  END IF;
  RETURN greatest(last, period * 1000000000);
END $$;

CREATE FUNCTION idgen_catalog.today(f idgen_catalog.format, zone text) RETURNS timestamp
  LANGUAGE sql RETURN idgen_catalog.date_for(f, zone, ROW(idgen_catalog.unix_ms(clock_timestamp()), false));

CREATE FUNCTION idgen_catalog.draw_serial(seq regclass, f idgen_catalog.format, zone text) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  day timestamp := idgen_catalog.today(f, zone);
  period constant bigint := idgen_catalog.period_of(f, day);
  options constant pg_sequence := idgen_catalog.serial_sequence(seq, 'idgen_serial()', 'USAGE, UPDATE');
  may_set constant boolean := has_sequence_privilege(seq, 'UPDATE');
  value bigint;
BEGIN
  -- Now, and not as a surprise at midnight.
  IF period <> 0 AND NOT may_set AND NOT has_sequence_privilege(idgen_catalog.owner(), seq, 'UPDATE') THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied for sequence %s', seq),
      HINT = format('Grant UPDATE on it to the caller, or to %s, which owns idgen.', idgen_catalog.owner());
  END IF;
  BEGIN
    PERFORM idgen_catalog.lock_briefly(seq);
    value := idgen_catalog.last_serial(options, f, period);
    IF value % 1000000000 = 999999999 THEN
      PERFORM idgen_catalog.next_count(format('sequence %s', seq), 999999999);
    ELSIF value = period * 1000000000 AND period <> 0 AND may_set THEN
      PERFORM setval(seq, value);
    ELSIF value = period * 1000000000 AND period <> 0 THEN
      PERFORM idgen_catalog.begin_period(idgen_catalog.me(), seq, f, period);
    END IF;
    value := nextval(seq);
    RAISE SQLSTATE 'IDGEN';
  EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  END;
  IF value / 1000000000 <> period THEN
    PERFORM idgen_catalog.last_serial(options, f, period);
    day := idgen_catalog.start_of(f, value / 1000000000);
  END IF;
  RETURN idgen_catalog.print_number(
    f, day, CASE WHEN f.fields @> '{node}' THEN idgen_catalog.drawing_node('idgen_serial()') END,
    value % 1000000000);
END $$;

CREATE FUNCTION @extschema@.idgen_serial(seq regclass, format text, zone text DEFAULT 'UTC') RETURNS text
  LANGUAGE sql RETURN idgen_catalog.draw_serial(seq, idgen_catalog.read_format(format), zone);

CREATE FUNCTION @extschema@.idgen_serial_set(seq regclass, last bigint, format text, zone text DEFAULT 'UTC')
  RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  count constant bigint := idgen_catalog.in_range('count', last, 0, 999999999);
  f constant idgen_catalog.format := idgen_catalog.read_format(format);
  period constant bigint := idgen_catalog.period_of(f, idgen_catalog.today(f, zone));
  options constant pg_sequence := idgen_catalog.serial_sequence(seq, 'idgen_serial_set()', 'UPDATE');
  value bigint;
BEGIN
  PERFORM idgen_catalog.lock_briefly(seq);
  value := idgen_catalog.last_serial(options, f, period);
  value := greatest(value, value - value % 1000000000 + count);
  PERFORM setval(seq, value) WHERE value > 0;
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  RETURN value % 1000000000;
END $$;
-- Gapless series. The row of a series is its lock.
CREATE TABLE idgen_catalog.gapless_series (
  series text COLLATE "C" PRIMARY KEY,
  period_length text NOT NULL,
  -- Each holder writes the row once, so that a writer with an older snapshot fails.
  holder xid8 NOT NULL,
  -- Seals the offers of numbered rows.
  secret uuid NOT NULL DEFAULT gen_random_uuid()
);
ALTER TABLE idgen_catalog.gapless_series ALTER secret SET STATISTICS 0;

-- One row for each period. With the count in the key, a long transaction finds the row's latest
-- version at once, and does not walk through all that it has made.
CREATE TABLE idgen_catalog.gapless_count (
  series text COLLATE "C",
  period bigint,
  last bigint CHECK (last >= 0),
  PRIMARY KEY (series, period, last)
);

CREATE FUNCTION idgen_catalog.series_title(series text) RETURNS text
  LANGUAGE sql IMMUTABLE RETURN 'series "' || idgen_catalog.quotable(series) || '"';

-- Holds the series until commit, and moves the period's count up to `lowest`. Returns the count.
CREATE FUNCTION idgen_catalog.hold_count(name text, wanted bigint, lowest bigint) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET enable_sort = off
  SET enable_bitmapscan = off SET jit = off AS $$
DECLARE
  key constant text COLLATE "C" := idgen_catalog.limited('series name', name, 1024);
  length constant text := idgen_catalog.length_of(wanted);
  kept text;
  count bigint;
BEGIN
  LOOP
    SELECT period_length INTO kept FROM idgen_catalog.gapless_series WHERE series = key FOR UPDATE;
    EXIT WHEN FOUND;
    INSERT INTO idgen_catalog.gapless_series VALUES (key, length, pg_current_xact_id()) ON CONFLICT DO NOTHING;
  END LOOP;
  UPDATE idgen_catalog.gapless_series SET holder = pg_current_xact_id()
   WHERE series = key AND holder <> pg_current_xact_id();
  IF kept <> length THEN
    PERFORM idgen_catalog.require_length(idgen_catalog.series_title(key), kept, length);
  END IF;

  SELECT last INTO count FROM idgen_catalog.gapless_count
   WHERE series = key AND period = wanted ORDER BY last DESC LIMIT 1;
  IF count IS NULL AND lowest IS NOT NULL THEN
    INSERT INTO idgen_catalog.gapless_count VALUES (key, wanted, lowest);
  ELSIF lowest > count THEN
    UPDATE idgen_catalog.gapless_count SET last = lowest WHERE (series, period, last) = (key, wanted, count);
  END IF;
  RETURN greatest(count, lowest, 0);
END $$;

-- `at` is polymorphic, since a timestamptz no longer shows that it was a date. A literal comes as text.
CREATE FUNCTION @extschema@.idgen_gapless(
    series text, format text DEFAULT '{0}', zone text DEFAULT 'UTC', at anycompatible DEFAULT now())
  RETURNS text
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f constant idgen_catalog.format := idgen_catalog.read_format(format);
  day constant timestamp := idgen_catalog.date_for(f, zone, idgen_catalog.as_moment(at));
  period constant bigint := idgen_catalog.period_of(f, day);
  node constant integer := idgen_catalog.drawing_node('idgen_gapless()');
  count constant bigint := idgen_catalog.next_count(
    idgen_catalog.series_title(series), idgen_catalog.hold_count(series, period, NULL));
BEGIN
  RETURN idgen_catalog.print_number(f, day, node, idgen_catalog.hold_count(series, period, count));
END $$;
COMMENT ON FUNCTION @extschema@.idgen_gapless(text, text, text, anycompatible) IS
  'the next number of a series with no holes; holds the series until commit';

CREATE FUNCTION @extschema@.idgen_gapless_set(
    series text, last bigint, format text DEFAULT '{0}', zone text DEFAULT 'UTC',
    at anycompatible DEFAULT now()) RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  count constant bigint := idgen_catalog.in_range('count', last, 0, 999999999);
  f constant idgen_catalog.format := idgen_catalog.read_format(format);
  day constant timestamp := idgen_catalog.date_for(f, zone, idgen_catalog.as_moment(at));
BEGIN
  PERFORM idgen_catalog.drawing_node('idgen_gapless_set()');
  RETURN idgen_catalog.hold_count(series, idgen_catalog.period_of(f, day), count);
END $$;
COMMENT ON FUNCTION @extschema@.idgen_gapless_set(text, bigint, text, text, anycompatible) IS
  'moves a period''s count up to last, never back, and returns it';

CREATE FUNCTION @extschema@.idgen_gapless_drop(series text) RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key constant text COLLATE "C" := idgen_catalog.limited('series name', series, 1024);
BEGIN
  PERFORM idgen_catalog.require_privileges();
  DELETE FROM idgen_catalog.gapless_series s WHERE s.series = key;
  IF NOT FOUND THEN
    RETURN false;
  END IF;
  DELETE FROM idgen_catalog.gapless_count c WHERE c.series = key;
  RETURN true;
END $$;

CREATE VIEW @extschema@.idgen_gapless_series AS
  SELECT series, period_length, nullif(period, 0) AS period, last
    FROM idgen_catalog.gapless_series JOIN idgen_catalog.gapless_count USING (series);
-- How a column is numbered. As in the native edition, its triggers are the only record of that, so
-- dumps, renames and new partitions take it along. All five have the arguments (series, format, zone),
-- and the first column in each one's condition is the numbered one.

CREATE FUNCTION idgen_catalog.trigger_arguments(packed bytea) RETURNS text[]
  LANGUAGE sql STABLE
  RETURN ARRAY(SELECT convert_from(decode(hit[1], 'hex'), getdatabaseencoding())
                 FROM regexp_matches(encode(packed, 'hex'), '((?:0[^0]|[^0].)*)00', 'g') hit);

CREATE FUNCTION idgen_catalog.columns_in(condition pg_node_tree) RETURNS smallint[]
  LANGUAGE sql IMMUTABLE
  RETURN ARRAY(SELECT hit[1]::smallint FROM regexp_matches(condition::text, ':varattno ([0-9]+)', 'g') hit);

CREATE VIEW idgen_catalog.numbering_trigger AS
  SELECT tgrelid::regclass AS tbl, tgname AS name, tgparentid <> 0 AS is_inherited,
         tgtype = 5 AS is_after_insert, arguments[1] AS series, arguments[2] AS format,
         columns[1] AS col, columns[2:] AS per
    FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid,
         idgen_catalog.trigger_arguments(tgargs) arguments, idgen_catalog.columns_in(tgqual) columns
   WHERE pronamespace = 'idgen_catalog'::regnamespace AND tgnargs = 3;

CREATE FUNCTION idgen_catalog.may_draw_gapless(role oid) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN coalesce(has_function_privilege(role, (
    SELECT oid FROM pg_proc WHERE proname = 'idgen_gapless' AND pronamespace = idgen_catalog.home()
       AND proowner = idgen_catalog.owner() ORDER BY oid LIMIT 1), 'EXECUTE'), false);

-- What a value of a `per` column adds to the name of the series.
CREATE FUNCTION idgen_catalog.series_part(value anyelement) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET DateStyle = ISO AS $$
DECLARE
  type constant regtype := pg_typeof(coalesce(value, NULL));
  part text COLLATE "C" := concat(value);
BEGIN
  IF type = 'numeric'::regtype THEN
    part := trim_scale(nullif(part, '')::numeric);
  ELSIF type = 'bpchar'::regtype THEN
    part := rtrim(part);
  END IF;
  RETURN CASE WHEN value IS NULL THEN E'/\\N'
              ELSE '/' || replace(replace(part, E'\\', E'\\\\'), '/', E'\\/') END;
END $$;

-- The SQL for all that the `per` columns of a row add.
CREATE FUNCTION idgen_catalog.series_parts_sql(tbl regclass, per smallint[], row_name text) RETURNS text
  LANGUAGE sql STABLE
  RETURN (SELECT coalesce(string_agg(format('idgen_catalog.series_part(%s.%I)', row_name, attname), ' || '
                                     ORDER BY place), '''''::text')
            FROM unnest(per) WITH ORDINALITY listed (attnum, place)
            JOIN pg_attribute USING (attnum) WHERE attrelid = tbl);

CREATE FUNCTION idgen_catalog.base_type(type oid) RETURNS regtype
  LANGUAGE sql STABLE
  RETURN (SELECT oid FROM pg_type WHERE oid IN (SELECT idgen_catalog.type_chain(type)) AND typtype <> 'd');

CREATE FUNCTION idgen_catalog.is_integer(type regtype) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN type IN ('smallint', 'integer', 'bigint', 'numeric');

CREATE FUNCTION idgen_catalog.table_named(tbl regclass) RETURNS pg_class
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  facts constant pg_class := (SELECT c FROM pg_class c WHERE oid = tbl);
BEGIN
  PERFORM idgen_catalog.require_given('tbl', tbl IS NOT NULL);
  IF facts.oid IS NULL THEN
    RAISE undefined_table USING MESSAGE = format('table with OID %s does not exist', tbl::oid);
  ELSIF facts.relkind NOT IN ('r', 'p', 'f') THEN
    RAISE wrong_object_type USING MESSAGE = format('"%s" is not a table', facts.relname);
  END IF;
  RETURN facts;
END $$;

CREATE FUNCTION idgen_catalog.column_named(tbl regclass, col name) RETURNS smallint
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number constant smallint := (SELECT attnum FROM pg_attribute
                                WHERE (attrelid, attname) = (tbl, col) AND attnum > 0 AND NOT attisdropped);
BEGIN
  PERFORM idgen_catalog.require_given('col', col IS NOT NULL);
  IF number IS NULL THEN
    RAISE undefined_column USING MESSAGE = format('column "%s" of table %s does not exist', col, tbl);
  END IF;
  RETURN number;
END $$;

-- The numbers in a column, as read_number gives them, with the caller's rights. Those that do not
-- match the format are NULL.
CREATE FUNCTION idgen_catalog.numbers_in(tbl regclass, col smallint, per smallint[], stem text, format text)
  RETURNS TABLE (series text, value bigint)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET row_security = off SET jit = off AS $$
DECLARE
  facts record;
BEGIN
  SELECT attname, atttypid INTO facts FROM pg_attribute WHERE (attrelid, attnum) = (tbl, col);
  RETURN QUERY EXECUTE format(
    'SELECT ($1 || %s) COLLATE "default", idgen_catalog.read_number($2, t.%I::text, $3, $4) FROM %s %s t '
    'WHERE %4$L::regclass = $5 AND t.%2$I::text <> ''''',
    idgen_catalog.series_parts_sql(tbl, per, 't'), facts.attname,
    (SELECT CASE relkind WHEN 'r' THEN 'ONLY' END FROM pg_class WHERE oid = tbl), tbl)
    USING stem, idgen_catalog.read_format(format), idgen_catalog.reading_node(),
          idgen_catalog.is_integer(idgen_catalog.base_type(facts.atttypid)), tbl;
END $$;
-- Numbering a row, in four steps, which pass their results on in settings that a rollback undoes:
--
--   present  in the condition of a BEFORE trigger, notes the row's values;
--   offer    is that trigger. It runs as idgen's owner, holds the series and picks the number;
--   fill     writes it into the row, as the writer, since a domain's check is somebody's code;
--   take     in the condition of an AFTER trigger, counts it if the row was stored.
--
-- Anyone can change a setting, so an offer is sealed with the series' secret.

-- Statements in triggers have offers of their own.
CREATE FUNCTION idgen_catalog.setting_for(what text, stem text, depth integer) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN 'idgen_portable.' || what || depth::text || '_' || to_hex(hashtextextended(stem COLLATE "C", 0));

CREATE FUNCTION idgen_catalog.noted(setting text) RETURNS jsonb
  LANGUAGE sql RETURN nullif(current_setting(setting, true), '')::jsonb;

CREATE FUNCTION idgen_catalog.present(
    number text, type regtype, parts text, at idgen_catalog.moment, is_due boolean,
    old_number text DEFAULT NULL, old_parts text DEFAULT NULL) RETURNS boolean
  LANGUAGE sql
  RETURN set_config('idgen_portable.row', jsonb_build_object(
    'number', nullif(number, ''), 'is_integer', idgen_catalog.is_integer(type), 'is_padded', type = 'bpchar'::regtype,
    'parts', parts, 'at', at, 'is_due', is_due, 'old_number', nullif(old_number, ''), 'old_parts', old_parts
  )::text, true) IS NOT NULL;

CREATE FUNCTION idgen_catalog.seal(offer jsonb) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET jit = off AS $$
BEGIN
  RETURN (SELECT encode(sha256(sha256(uuid_send(secret) || textsend(pg_current_xact_id()::text)
                                      || convert_to((offer - 'seal')::text, getdatabaseencoding()))), 'hex')
            FROM idgen_catalog.gapless_series WHERE series = offer ->> 'series');
END $$;

CREATE FUNCTION idgen_catalog.refuse_change(number text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE integrity_constraint_violation USING
    MESSAGE = format('cannot change number "%s"', idgen_catalog.quotable(number)),
    HINT = 'To correct it, call idgen_stop_numbering first.';
END $$;

-- Anyone can make such a trigger by hand, so it draws by the right of the table's owner.
CREATE FUNCTION idgen_catalog.require_usable(tbl regclass, trigger name) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  are_working boolean;
  owner regrole;
BEGIN
  SELECT count(*) FILTER (WHERE t.tgenabled IN ('O', 'A')) = 5
         AND count(*) FILTER (WHERE t.tgenabled IN ('R', 'A')) IN (0, 5),
         (SELECT relowner FROM pg_class
           WHERE oid = CASE own.tgparentid WHEN 0 THEN tbl ELSE pg_partition_root(tbl) END)
    INTO are_working, owner
    FROM pg_trigger own JOIN pg_trigger t USING (tgrelid, tgargs)
   WHERE tgrelid = tbl AND own.tgname = trigger GROUP BY own.tgparentid;
  IF are_working IS NOT TRUE THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('a trigger that numbers table %s is missing or switched off', tbl),
      HINT = 'Switch all five on, or call idgen_stop_numbering and then idgen_number_rows.';
  ELSIF NOT idgen_catalog.may_draw_gapless(owner) THEN
    RAISE insufficient_privilege USING MESSAGE = format('permission denied to number table %s', tbl),
      DETAIL = format('The table''s owner, %s, may not execute idgen_gapless.', owner),
      HINT = 'Grant it EXECUTE on that function.';
  END IF;
END $$;

-- The number for a row that has none, or else the place of the one that it brings.
CREATE FUNCTION idgen_catalog.make_offer(shown jsonb, stem text, format text, zone text) RETURNS jsonb
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f constant idgen_catalog.format := idgen_catalog.read_format(format);
  series constant text := stem || (shown ->> 'parts');
  node constant integer := idgen_catalog.drawing_node('idgen_gapless()');
  is_integer constant boolean := shown -> 'is_integer';
  number text := shown ->> 'number';
  value bigint;
  day timestamp;
  printed text;
  offer jsonb;
BEGIN
  IF number IS NOT NULL THEN
    value := idgen_catalog.read_number(f, number, node, is_integer);
    -- Held from now, nobody else is offered it.
    PERFORM idgen_catalog.hold_count(series, value / 1000000000, NULL) WHERE value IS NOT NULL;
  ELSE
    PERFORM idgen_catalog.require_given('the date of a row that is to be numbered', shown -> 'at' <> 'null');
    day := idgen_catalog.date_for(f, zone, jsonb_populate_record(NULL::idgen_catalog.moment, shown -> 'at'));
    value := idgen_catalog.period_of(f, day) * 1000000000 + idgen_catalog.next_count(
      idgen_catalog.series_title(series), idgen_catalog.hold_count(series, idgen_catalog.period_of(f, day), NULL));
    printed := idgen_catalog.print_number(f, day, node, value % 1000000000);
    -- A column can drop leading zeros and trailing spaces, and two numbers could then be alike.
    number := CASE WHEN is_integer THEN ltrim(printed, '0')
                   WHEN (shown -> 'is_padded')::boolean THEN rtrim(printed) ELSE printed END;
    IF number <> printed AND idgen_catalog.read_number(f, number, node, is_integer) IS DISTINCT FROM value THEN
      RAISE datatype_mismatch USING MESSAGE = format('the column cannot keep number "%s" as it is', printed),
        HINT = 'Use a column of type text.';
    END IF;
  END IF;
  offer := jsonb_build_object('number', number, 'series', series, 'value', value,
                              'is_drawn', printed IS NOT NULL, 'statement', idgen_catalog.statement_tag());
  RETURN offer || jsonb_build_object('seal', idgen_catalog.seal(offer));
END $$;

CREATE FUNCTION idgen_catalog.offer() RETURNS trigger
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setting constant text := idgen_catalog.setting_for('offer', TG_ARGV[0], pg_trigger_depth() - 1);
  offer jsonb := idgen_catalog.noted(setting);
  shown jsonb := idgen_catalog.noted('idgen_portable.row');
  old_number constant text := shown ->> 'old_number';
  filling text;
BEGIN
  -- ON CONFLICT DO UPDATE SET no = EXCLUDED.no passes on the offer to a row that was not stored.
  IF TG_OP = 'UPDATE' AND offer @> jsonb_build_object(
       'number', shown -> 'number', 'is_drawn', true, 'statement', idgen_catalog.statement_tag()) THEN
    shown := shown || jsonb_build_object('number', old_number, 'is_due', true);
    filling := old_number;
  END IF;
  offer := NULL;
  IF old_number <> coalesce(shown ->> 'number', '') THEN
    PERFORM idgen_catalog.refuse_change(old_number);
  ELSIF (CASE WHEN old_number IS NOT NULL THEN shown -> 'parts' <> shown -> 'old_parts'
              ELSE shown -> 'number' <> 'null' OR shown -> 'is_due' = 'true' END) THEN
    PERFORM idgen_catalog.require_usable(TG_RELID, TG_NAME);
    offer := idgen_catalog.make_offer(shown, TG_ARGV[0], TG_ARGV[1], TG_ARGV[2]);
    filling := coalesce(filling, CASE WHEN (offer -> 'is_drawn')::boolean THEN offer ->> 'number' END);
  END IF;
  PERFORM set_config(setting, coalesce(offer::text, ''), true), set_config(
    idgen_catalog.setting_for('fill', TG_ARGV[0], pg_trigger_depth() - 1), coalesce(filling, ''), true);
  RETURN NEW;
END $$;

CREATE FUNCTION idgen_catalog.needs_filling(number text, stem text) RETURNS boolean
  LANGUAGE sql
  RETURN current_setting(idgen_catalog.setting_for('fill', stem, pg_trigger_depth()), true) <> '';

CREATE FUNCTION idgen_catalog.fill() RETURNS trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  col constant name := (SELECT attname FROM pg_trigger JOIN pg_attribute ON attrelid = tgrelid
                         WHERE (tgrelid, tgname) = (TG_RELID, TG_NAME)
                           AND attnum = split_part(split_part(tgqual::text, ':varattno ', 2), ' ', 1)::smallint);
BEGIN
  RETURN jsonb_populate_record(NEW, jsonb_build_object(
    col, current_setting(idgen_catalog.setting_for('fill', TG_ARGV[0], pg_trigger_depth() - 1))));
END $$;

-- Always false, so that no trigger is queued.
CREATE FUNCTION idgen_catalog.take(
    tbl oid, stem text, number text, parts text, old_number text DEFAULT NULL, old_parts text DEFAULT NULL)
  RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  setting constant text := idgen_catalog.setting_for('offer', stem, pg_trigger_depth());
  offer jsonb;
  value bigint;
BEGIN
  -- For a row that moves to another partition, the root's condition is evaluated too, on a copy.
  IF tbl = 0 THEN
    RETURN false;
  ELSIF old_number <> '' AND old_number COLLATE "C" IS DISTINCT FROM number THEN
    PERFORM idgen_catalog.refuse_change(old_number);
  ELSIF coalesce(number, '') = '' OR old_number <> '' AND parts COLLATE "C" = old_parts THEN
    RETURN false;
  END IF;

  offer := idgen_catalog.noted(setting);
  value := offer ->> 'value';
  PERFORM set_config(setting, '', true);
  IF (offer @> jsonb_build_object('number', number, 'series', stem || parts,
                                  'statement', idgen_catalog.statement_tag())
      AND CASE WHEN value IS NULL THEN true
               WHEN (offer ->> 'seal' = idgen_catalog.seal(offer)) IS NOT TRUE THEN false
               WHEN NOT (offer -> 'is_drawn')::boolean THEN true
               ELSE idgen_catalog.hold_count(stem || parts, value / 1000000000, NULL) = value % 1000000000 - 1 END
     ) IS NOT TRUE THEN
    RAISE triggered_data_change_violation USING
      MESSAGE = format('number "%s" was no longer the next when its row was stored', idgen_catalog.quotable(number)),
      DETAIL = 'A later trigger has drawn from its series, or changed the row.',
      HINT = 'Give that trigger a name that sorts before "~idgen".';
  END IF;
  PERFORM idgen_catalog.hold_count(stem || parts, value / 1000000000, value % 1000000000) WHERE value IS NOT NULL;
  RETURN false;
END $$;
-- The counts of a numbering, and the holes below them.

-- Numbered columns, and those whose default is a plain call of idgen_gapless.
CREATE FUNCTION idgen_catalog.gapless_columns()
  RETURNS TABLE (tbl regclass, col smallint, per smallint[], series text, format text, is_inherited boolean,
                 owner oid)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
BEGIN ATOMIC
  SELECT tbl, col, per, series, format, is_inherited, relowner
    FROM idgen_catalog.numbering_trigger JOIN pg_class c ON c.oid = tbl
   WHERE is_after_insert AND NOT pg_is_other_temp_schema(relnamespace)
  UNION ALL
  SELECT adrelid, adnum, '{}', replace(hit[1], '''''', ''''),
         replace(coalesce(hit[2], hit[3], '{0}'), '''''', ''''), relispartition, relowner
    FROM pg_attrdef JOIN pg_class c ON c.oid = adrelid,
         regexp_match(idgen_catalog.arguments_in(idgen_catalog.default_of(adrelid, adnum), 'idgen_gapless'),
                      '^(?:series => )?''((?:[^'']|'''')*)''::text'
                      '(?:, ''((?:[^'']|'''')*)''::text[,)].*|.*, format => ''((?:[^'']|'''')*)''::text[,)].*|'
                      '[)].*|, (?:zone|at) => (?:(?!format =>).)*)$') hit
   WHERE hit IS NOT NULL AND relkind IN ('r', 'p', 'f') AND NOT pg_is_other_temp_schema(relnamespace);
END;

-- For a role that may draw, or that may read a column whose owner may draw them.
CREATE FUNCTION idgen_catalog.counts_of(caller idgen_catalog.caller, stem text, per_count integer)
  RETURNS SETOF idgen_catalog.gapless_count
  LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  role constant oid := idgen_catalog.role_of(caller);
BEGIN
  PERFORM idgen_catalog.require_privileges();
  IF NOT idgen_catalog.may_draw_gapless(role) AND NOT EXISTS (
       SELECT FROM idgen_catalog.gapless_columns() c
        WHERE series = stem AND cardinality(per) = per_count AND idgen_catalog.may_draw_gapless(owner)
          AND (SELECT bool_and(has_column_privilege(role, tbl, n, 'SELECT')) FROM unnest(col || per) n)) THEN
    RAISE insufficient_privilege USING MESSAGE = 'permission denied for function idgen_gapless';
  END IF;
  -- '0' follows '/'.
  RETURN QUERY SELECT * FROM idgen_catalog.gapless_count
    WHERE series COLLATE "C" BETWEEN stem AND stem || '0' AND starts_with(series COLLATE "C", stem)
      AND substr(series, length(stem) + 1) ~ (E'^(?:/(?:[^/\\\\]|\\\\.)*){' || per_count || '}$');
END $$;

-- Stable, so that counts and rows are of one moment.
CREATE FUNCTION @extschema@.idgen_holes(tbl regclass, col name)
  RETURNS TABLE (series text, period bigint, first bigint, last bigint)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  number constant smallint := idgen_catalog.column_named((idgen_catalog.table_named(tbl)).oid, col);
  own record;
BEGIN
  SELECT * INTO own FROM idgen_catalog.gapless_columns() c WHERE (c.tbl, c.col) = ($1, number);
  IF NOT FOUND THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('column "%s" of table %s has no gapless numbers', col, tbl),
      DETAIL = 'It is not numbered, and its default is no plain call of idgen_gapless with constant arguments.';
  END IF;
  -- Tables can share a series. Only a role that can draw from it may fill its holes.
  RETURN QUERY
    WITH counts AS MATERIALIZED (
      SELECT * FROM idgen_catalog.counts_of(idgen_catalog.me(), own.series, cardinality(own.per))
    ), sources AS MATERIALIZED (
      SELECT * FROM idgen_catalog.gapless_columns() c
       WHERE c.series = own.series
         AND ((c.tbl, c.col) = ($1, number) OR NOT is_inherited AND idgen_catalog.may_draw_gapless(owner))
    ), marks AS (
      SELECT c.series, c.period, value % 1000000000 AS count
        FROM sources s, idgen_catalog.numbers_in(s.tbl, s.col, s.per, s.series, s.format) n, counts c
       WHERE (c.series COLLATE "C", c.period) = (n.series, value / 1000000000) AND value % 1000000000 <= c.last
      UNION ALL SELECT c.series, c.period, c.last + 1 FROM counts c
    )
    SELECT g.series COLLATE "default", nullif(g.period, 0), before + 1, count - 1
      FROM (SELECT m.*, lag(count, 1, 0::bigint) OVER (PARTITION BY m.series, m.period ORDER BY count) AS before
              FROM marks m) g
     WHERE count > before + 1 ORDER BY g.series COLLATE "C", g.period, count;
END $$;
-- idgen_number_rows and idgen_stop_numbering. They act with the caller's rights.

CREATE FUNCTION idgen_catalog.require_own_table(tbl regclass) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT pg_has_role((idgen_catalog.table_named(tbl)).relowner, 'USAGE') THEN
    RAISE insufficient_privilege USING MESSAGE = format('must be owner of table %s', tbl);
  END IF;
END $$;

CREATE FUNCTION idgen_catalog.suitable_column(tbl regclass, col name, use text, types regtype[], hint text)
  RETURNS smallint
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number constant smallint := idgen_catalog.column_named(tbl, col);
  facts record;
BEGIN
  SELECT atttypid::regtype AS type, base.oid AS base, typtype, collisdeterministic INTO facts
    FROM pg_attribute JOIN pg_type base ON base.oid = idgen_catalog.base_type(atttypid)
    LEFT JOIN pg_collation c ON c.oid = attcollation WHERE (attrelid, attnum) = (tbl, number);
  IF use = 'name a series' AND NOT facts.collisdeterministic THEN
    RAISE feature_not_supported USING
      MESSAGE = format('column "%s" has a nondeterministic collation, and cannot name a series', col);
  ELSIF facts.base <> ALL (types) AND NOT (facts.typtype = 'e' AND 'anyenum'::regtype = ANY (types)) THEN
    RAISE datatype_mismatch USING
      MESSAGE = format('column "%s" of type %s cannot %s', col, facts.type, use), HINT = hint;
  END IF;
  RETURN number;
END $$;

CREATE FUNCTION idgen_catalog.require_free_column(tbl regclass, name name) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number constant smallint := idgen_catalog.column_named(tbl, name);
BEGIN
  IF EXISTS (SELECT FROM idgen_catalog.numbering_trigger t WHERE (t.tbl, col) = ($1, number)) THEN
    RAISE duplicate_object USING MESSAGE = format('column "%s" of table %s is already numbered', name, tbl),
      HINT = 'Call idgen_stop_numbering first.';
  ELSIF idgen_catalog.default_of(tbl, number) !~ '^[(]*(NULL|'''')(::[^'']*)?$' OR EXISTS (
          SELECT FROM pg_attribute WHERE (attrelid, attnum) = (tbl, number) AND attidentity <> '') THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('column "%s" of table %s already gets its values in another way', name, tbl),
      HINT = 'Drop its default, identity or generation expression first.';
  ELSIF EXISTS (SELECT FROM pg_depend WHERE (classid, objid, objsubid, refobjid, deptype)
                                            = ('pg_class'::regclass, tbl, number, tbl, 'i')) THEN
    RAISE feature_not_supported USING
      MESSAGE = format('cannot number column "%s", by which table %s is partitioned', name, tbl);
  END IF;
END $$;

CREATE FUNCTION idgen_catalog.require_room(tbl regclass, col smallint, f idgen_catalog.format, zone text)
  RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  todays constant text := idgen_catalog.print_number(f, idgen_catalog.today(f, zone), 0, 1);
  -- August is the longest month in Roman numerals.
  longest constant integer := length(idgen_catalog.print_number(f, '2000-08-01', 0, 1));
  facts record;
BEGIN
  SELECT attname, idgen_catalog.base_type(atttypid) AS type, greatest(atttypmod, (
           SELECT max(typtypmod) FROM pg_type WHERE oid IN (SELECT idgen_catalog.type_chain(atttypid)))) - 4 AS room
    INTO facts FROM pg_attribute WHERE (attrelid, attnum) = (tbl, col);
  IF idgen_catalog.is_integer(facts.type) AND todays COLLATE "C" !~ '^[0-9]+$' THEN
    RAISE datatype_mismatch USING
      MESSAGE = format('column "%s" holds integers, but the format prints more than digits', facts.attname);
  ELSIF idgen_catalog.is_integer(facts.type) THEN
    EXECUTE format('SELECT %L::%s', todays, facts.type);
  ELSIF facts.room BETWEEN 0 AND longest - 1 THEN
    RAISE string_data_right_truncation USING MESSAGE = format(
      'column "%s" holds %s characters, but the format prints %s', facts.attname, facts.room, longest);
  END IF;
END $$;

-- The server writes the condition out on NEW, as that of a rule which is never kept. Text that parses
-- both within CASE and within parentheses is one expression, and a cursor takes only one statement.
CREATE FUNCTION idgen_catalog.condition_on_new(tbl regclass, condition text, callers_path text) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET extra_float_digits = 3 AS $$
DECLARE
  name constant text := tbl;
  trial constant text := format(E'SELECT FROM %s new WHERE CASE WHEN %s\nTHEN true END', name, condition);
  rule constant text := format(E'CREATE RULE "~idgen" AS ON INSERT TO %s WHERE (%s\n) DO NOTHING', name, condition);
  unread refcursor;
  written text;
BEGIN
  PERFORM set_config('search_path', callers_path, true);
  OPEN unread FOR EXECUTE trial;
  EXECUTE rule;
  SET LOCAL search_path = pg_catalog, pg_temp;
  SET LOCAL DateStyle = ISO;
  SELECT pg_get_ruledef(oid) INTO written FROM pg_rewrite WHERE (ev_class, rulename) = (tbl, '~idgen');
  RAISE SQLSTATE 'IDGEN';
EXCEPTION
  WHEN SQLSTATE 'IDGEN' THEN
    RETURN substring(substr(written, strpos(written, name) + length(name)) FROM 'WHERE (.*) DO NOTHING;$');
  WHEN invalid_cursor_definition THEN
    RAISE syntax_error USING
      MESSAGE = format('condition "%s" is not one expression', idgen_catalog.quotable(condition));
END $$;

CREATE FUNCTION idgen_catalog.kept_length(stem text, per smallint[]) RETURNS text
  LANGUAGE sql
  RETURN (SELECT idgen_catalog.length_of(period)
            FROM idgen_catalog.counts_of(idgen_catalog.me(), stem, cardinality(per)) LIMIT 1);

-- A column with numbers goes on with the series that last had its name, if it can. An empty one
-- belongs to a new table, which starts at 1.
CREATE FUNCTION idgen_catalog.choose_series(tbl regclass, col name, per smallint[], length text) RETURNS text
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off AS $$
DECLARE
  stem constant text := (SELECT format('%s.%I.%I', relnamespace::regnamespace, relname, col)
                           FROM pg_class WHERE oid = tbl);
  candidate text;
  kept text;
  is_in_use boolean;
  earlier text;
  has_numbers boolean;
BEGIN
  FOR n IN 1 .. 2147483647 LOOP
    candidate := concat_ws('_', stem, nullif(n, 1));
    kept := idgen_catalog.kept_length(candidate, per);
    is_in_use := EXISTS (SELECT FROM idgen_catalog.numbering_trigger WHERE series = candidate);
    EXIT WHEN kept IS NULL AND NOT is_in_use;
    earlier := CASE WHEN kept = length AND NOT is_in_use THEN candidate END;
  END LOOP;
  EXECUTE format('SELECT EXISTS (SELECT FROM %s WHERE %I::text <> '''')', tbl, col) INTO has_numbers;
  RETURN coalesce(CASE WHEN has_numbers THEN earlier END, candidate);
END $$;

-- Triggers fire by name, and the tilde puts these after those that may change or skip the row.
CREATE FUNCTION idgen_catalog.create_triggers(
    tbl regclass, col name, per smallint[], dated_by name, condition text, series text, format text, zone text)
  RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  short text := col;
  stem text;
  copies integer := 1;
  parts constant text := idgen_catalog.series_parts_sql(tbl, per, 'NEW');
  old constant text := format(', OLD.%I::text, %s)', col, idgen_catalog.series_parts_sql(tbl, per, 'OLD'));
  present constant text := format(
    'idgen_catalog.present(NEW.%I::text, pg_typeof(coalesce(NEW.%1$I, NULL)), %s, idgen_catalog.as_moment(%s), %s',
    col, parts, coalesce('NEW.' || quote_ident(dated_by), 'now()'), coalesce(condition, 'true'));
  take constant text := format('idgen_catalog.take(NEW.tableoid, %L, NEW.%I::text, %s', series, col, parts);
  trigger text[];
BEGIN
  WHILE octet_length(short) > 32 LOOP
    short := left(short, -1);
  END LOOP;
  LOOP
    stem := concat_ws('_', '~idgen', short, nullif(copies, 1));
    EXIT WHEN NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = tbl AND tgname = stem || '_before_insert');
    copies := copies + 1;
  END LOOP;
  FOREACH trigger SLICE 1 IN ARRAY ARRAY[
    ['before_insert', 'BEFORE INSERT', present || ')', 'offer'],
    ['before_update', 'BEFORE UPDATE', present || old, 'offer'],
    ['before_write', 'BEFORE INSERT OR UPDATE',
     format('idgen_catalog.needs_filling(NEW.%I::text, %L)', col, series), 'fill'],
    ['after_insert', 'AFTER INSERT', take || ')', 'fill'],
    ['after_update', 'AFTER UPDATE', take || old, 'fill']]
  LOOP
    EXECUTE format('CREATE TRIGGER %I %s ON %s FOR EACH ROW WHEN (%s) EXECUTE FUNCTION idgen_catalog.%s(%L, %L, %L)',
                   stem || '_' || trigger[1], trigger[2], tbl, trigger[3], trigger[4], series, format, zone);
  END LOOP;
END $$;

CREATE FUNCTION idgen_catalog.raise_count(caller idgen_catalog.caller, series text, value bigint) RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT idgen_catalog.may_draw_gapless(idgen_catalog.role_of(caller)) THEN
    RAISE insufficient_privilege USING MESSAGE = 'permission denied for function idgen_gapless';
  END IF;
  RETURN idgen_catalog.hold_count(series, value / 1000000000, value % 1000000000);
END $$;

CREATE FUNCTION idgen_catalog.number_rows(
    tbl regclass, col name, format text, zone text, per name[], dated_by name, only_when text, series text,
    callers_path text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f idgen_catalog.format;
  number smallint;
  per_numbers smallint[];
  matching bigint;
  others bigint;
BEGIN
  PERFORM idgen_catalog.require_own_table(tbl);
  IF NOT idgen_catalog.may_draw_gapless(idgen_catalog.role_of(idgen_catalog.me()))
     OR NOT idgen_catalog.may_draw_gapless((idgen_catalog.table_named(tbl)).relowner) THEN
    RAISE insufficient_privilege USING MESSAGE = 'permission denied for function idgen_gapless',
      HINT = 'Both the caller and the table''s owner need EXECUTE on it.';
  ELSIF current_setting('transaction_isolation') <> 'read committed' THEN
    RAISE feature_not_supported USING MESSAGE = 'idgen_number_rows() needs a transaction at READ COMMITTED',
      DETAIL = 'An older snapshot could hide rows whose numbers are taken.';
  ELSIF cardinality(per) > 32 THEN
    RAISE too_many_columns USING MESSAGE = 'per cannot have more than 32 columns';
  ELSIF col = ANY (per) THEN
    RAISE invalid_parameter_value USING MESSAGE = 'the numbered column cannot be in per';
  END IF;
  EXECUTE format('LOCK %s IN SHARE ROW EXCLUSIVE MODE', tbl);

  f := idgen_catalog.read_format(format);
  number := idgen_catalog.suitable_column(tbl, col, 'be numbered', '{text,varchar,bpchar,int2,int4,int8}',
                                          'Use text, varchar, char, smallint, integer or bigint.');
  per_numbers := ARRAY(SELECT idgen_catalog.suitable_column(
    tbl, name, 'name a series', E'{text,varchar,bpchar,int2,int4,int8,numeric,date,uuid,bool,name,"\\"char\\"",oid,anyenum}',
    'Use a string, an integer, numeric, uuid, idgen, boolean, date or an enum.') FROM unnest(per) name);
  PERFORM idgen_catalog.suitable_column(tbl, dated_by, 'date a number', '{date,timestamp,timestamptz}',
                                        'Use date, timestamp or timestamptz.') WHERE dated_by IS NOT NULL;
  IF only_when IS NOT NULL THEN
    only_when := idgen_catalog.condition_on_new(tbl, idgen_catalog.limited('only_when', only_when, 8192), callers_path);
  END IF;
  PERFORM idgen_catalog.require_room(tbl, number, f, zone);
  PERFORM idgen_catalog.require_free_column(member, col)
     FROM (SELECT tbl UNION ALL SELECT relid FROM pg_partition_tree(tbl)) family (member);

  series := idgen_catalog.limited('series name', coalesce(
    series, idgen_catalog.choose_series(tbl, col, per_numbers, idgen_catalog.length_of(f.period))), 1024);
  IF EXISTS (SELECT FROM idgen_catalog.numbering_trigger t WHERE (t.tbl, t.series) = ($1, $8)) THEN
    RAISE duplicate_object USING
      MESSAGE = format('%s already numbers a column of table %s', idgen_catalog.series_title(series), tbl);
  END IF;
  PERFORM idgen_catalog.require_length(idgen_catalog.series_title(series),
                                       idgen_catalog.kept_length(series, per_numbers), idgen_catalog.length_of(f.period));
  PERFORM idgen_catalog.create_triggers(tbl, col, per_numbers, dated_by, only_when, series, format, zone);

  -- No number can be drawn in a series with a longer name.
  SELECT count(CASE WHEN octet_length(name) <= 1024 AND highest IS NOT NULL
                 THEN idgen_catalog.raise_count(idgen_catalog.me(), name, highest) END), count(*)
    INTO matching, others
    FROM (SELECT n.series, max(value) FROM idgen_catalog.numbers_in(tbl, number, per_numbers, $8, format) n
           GROUP BY n.series, value / 1000000000 ORDER BY 1, 2) hit (name, highest);
  IF matching = 0 AND others > 0 THEN
    RAISE WARNING 'no value in column %.% matches format "%"', tbl, quote_ident(col), format
      USING HINT = 'Correct the format, or set the count with idgen_gapless_set.';
  END IF;
END $$;

CREATE FUNCTION @extschema@.idgen_number_rows(
    tbl regclass,
    col name,
    format text DEFAULT '{0}',
    zone text DEFAULT 'UTC',
    per name[] DEFAULT '{}',
    dated_by name DEFAULT NULL,
    only_when text DEFAULT NULL,
    series text DEFAULT NULL) RETURNS void
  LANGUAGE sql RETURN idgen_catalog.number_rows(
    tbl, col, format, zone, per, dated_by, only_when, series, current_setting('search_path'));

CREATE FUNCTION @extschema@.idgen_stop_numbering(tbl regclass, col name) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  number smallint;
  trigger name;
BEGIN
  PERFORM idgen_catalog.require_own_table(tbl);
  number := idgen_catalog.column_named(tbl, col);
  FOR trigger IN SELECT name FROM idgen_catalog.numbering_trigger t WHERE (t.tbl, t.col) = ($1, number) LOOP
    EXECUTE format('DROP TRIGGER %I ON %s', trigger, tbl);
  END LOOP;
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('column "%s" of table %s is not numbered', col, tbl);
  END IF;
END $$;
-- Reading snowflake layouts. src/core/layout.cpp and iso_time.cpp are the original.
CREATE TYPE idgen_catalog.layout AS (
  epoch bigint, tick integer, time_bits integer, node_bits integer, counter_bits integer, node_lowest boolean);

-- Unix milliseconds, or NULL.
CREATE FUNCTION idgen_catalog.read_iso_time(written text) RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  -- Year; week and its day; day of the year; month and day; hour, minute, second, fraction; offset.
  hit constant text[] := regexp_match(written COLLATE "C",
    '^([0-9]{4})-?(?:w([0-9]{2})(?:-?([1-7]))?|([0-9]{3})|([0-9]{2})-?([0-9]{2}))'
    '(?:(?:t|[[:space:]]+)([01][0-9]|2[0-4])(?::?([0-5][0-9])(?::?([0-5][0-9]))?)?(?:[.,]([0-9]+))?)?'
    '[[:space:]]*(?:z|utc|([+-])([01][0-9]|2[0-3])(?::?([0-5][0-9]))?)?$');
  year constant integer := nullif(hit[1]::integer, 0);
  day constant timestamp := CASE WHEN hit[2] IS NOT NULL
    THEN idgen_catalog.monday_of(year, hit[2]::integer) + make_interval(days => coalesce(hit[3]::integer, 1) - 1)
    ELSE make_date(year, 1, 1) + make_interval(months => coalesce(hit[5]::integer, 1) - 1,
                                               days => coalesce(hit[4], hit[6])::integer - 1) END;
  unit constant integer := CASE WHEN hit[9] IS NOT NULL THEN 1000 WHEN hit[8] IS NOT NULL THEN 60000
                                ELSE 3600000 END;
  into_day constant bigint := coalesce(hit[7]::integer, 0) * 3600000 + coalesce(hit[8]::integer, 0) * 60000
    + coalesce(hit[9]::integer, 0) * 1000 + floor(concat('0.', left(hit[10], 9))::numeric * unit);
BEGIN
  IF into_day <= 86400000 AND (CASE WHEN hit[2] IS NOT NULL THEN date_part('isoyear', day) = year
       ELSE date_part('year', day) = year AND coalesce(date_part('month', day) = hit[5]::integer, true) END) THEN
    RETURN extract(epoch FROM day) * 1000 + into_day - coalesce(
      (hit[11] || '1')::integer * (hit[12]::integer * 60 + coalesce(hit[13]::integer, 0)) * 60000, 0);
  END IF;
  RETURN NULL;
END $$;

CREATE FUNCTION idgen_catalog.named_layout(name text) RETURNS idgen_catalog.layout
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE name COLLATE "C"
    WHEN 'twitter' THEN '(1288834974657,1,41,10,12,f)'::idgen_catalog.layout
    WHEN 'discord' THEN '(1420070400000,1,41,10,12,f)'
    WHEN 'instagram' THEN '(1314220021721,1,40,13,10,f)'
    WHEN 'pgedge' THEN '(1672531200000,1,41,10,12,f)'
    WHEN 'sonyflake' THEN '(1409529600000,10,39,16,8,t)'
    WHEN 'sonyflake2' THEN '(1735689600000,10,39,16,8,t)'
    WHEN 'tsid' THEN '(1577836800000,1,41,10,12,f)'
    WHEN 'mastodon' THEN '(0,1,47,0,16,f)'
    WHEN 'js53' THEN '(1767225600000,10,38,5,10,f)' END;

CREATE FUNCTION idgen_catalog.spec_of(l idgen_catalog.layout) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN format(CASE WHEN l.node_lowest THEN 'epoch=%s tick=%s time=%s counter=%5$s node=%4$s'
                     ELSE 'epoch=%s tick=%s time=%s node=%s counter=%s' END,
                l.epoch, l.tick, l.time_bits, l.node_bits, l.counter_bits);

CREATE FUNCTION idgen_catalog.read_layout(layout text) RETURNS idgen_catalog.layout
  LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  rest text COLLATE "C" := idgen_catalog.folded(idgen_catalog.limited('layout', layout, 256));
  named constant idgen_catalog.layout := idgen_catalog.named_layout(rest);
  given jsonb := '{}';
  setting text[];
  written text COLLATE "C";
  value numeric;
  node_lowest boolean := false;
  node_bits integer;
  counter_bits integer;
  cause text;
BEGIN
  IF named IS NOT NULL THEN
    RETURN named;
  END IF;
  cause := CASE WHEN strpos(rest, '=') = 0 THEN 'an unknown name' END;
  WHILE cause IS NULL AND rest ~ '[^,[:space:]]' LOOP
    setting := regexp_match(rest, '^[,[:space:]]*(epoch|tick|time|node|counter)[[:space:]]*=[[:space:]]*(.*)$');
    -- A time may hold spaces and a comma, so a value ends before the next setting's name.
    written := regexp_replace(setting[2] COLLATE "C", '[,[:space:]]*([^=,[:space:]]*[[:space:]]*=.*)?$', '');
    rest := substr(setting[2], length(written) + 1);
    value := CASE WHEN written ~ '^[0-9]+$' THEN written::numeric
                  WHEN setting[1] = 'epoch' THEN idgen_catalog.read_iso_time(written) END;
    cause := CASE WHEN setting IS NULL THEN 'an unknown setting, or one with no value'
      WHEN given ? setting[1] THEN 'a setting that is given twice'
      WHEN setting[1] IN ('node', 'counter') AND NOT given ? 'time' THEN 'a field before the time field'
      WHEN (value BETWEEN CASE WHEN setting[1] IN ('epoch', 'node') THEN 0 ELSE 1 END AND CASE setting[1]
              WHEN 'epoch' THEN 253402300799999 WHEN 'tick' THEN 1000 WHEN 'time' THEN 63 ELSE 31 END) IS NOT TRUE
        THEN format('a value that %s cannot have', setting[1]) END;
    EXIT WHEN cause IS NOT NULL;
    node_lowest := node_lowest OR setting[1] = 'node' AND value > 0 AND given ? 'counter';
    given := given || jsonb_build_object(setting[1], value);
  END LOOP;

  node_bits := coalesce(given -> 'node', '0');
  counter_bits := given -> 'counter';
  cause := coalesce(cause, CASE WHEN NOT given ?& '{epoch,time,counter}' THEN 'no epoch, time or counter'
    WHEN (given -> 'time')::integer + node_bits + counter_bits > 64 THEN 'fields of more than 64 bits in all' END);
  IF cause IS NOT NULL THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('invalid layout "%s"', idgen_catalog.quotable(layout)), DETAIL = format('Found %s.', cause),
      HINT = 'Use twitter, discord, instagram, pgedge, sonyflake, sonyflake2, tsid, mastodon, js53, or a spec '
             'such as ''epoch=2024-01-01 time=41 node=10 counter=12''.';
  END IF;
  -- The time's highest bit of 64 is the sign, at which the layout runs out.
  RETURN ROW((given -> 'epoch')::bigint, coalesce(given -> 'tick', '1')::integer,
             least((given -> 'time')::integer, 63 - node_bits - counter_bits), node_bits, counter_bits, node_lowest);
END $$;
-- Putting snowflakes together and taking them apart. A *place* is an id without its node.

CREATE FUNCTION idgen_catalog.ones(bits integer) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN ~(-1::bigint << bits);

CREATE FUNCTION idgen_catalog.last_id(l idgen_catalog.layout) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN idgen_catalog.ones(l.time_bits + l.node_bits + l.counter_bits);

CREATE FUNCTION idgen_catalog.id_at(l idgen_catalog.layout, place bigint, node bigint) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN l.node_lowest THEN (place << l.node_bits) | node
    ELSE ((((place >> l.counter_bits) << l.node_bits) | node) << l.counter_bits)
         | (place & idgen_catalog.ones(l.counter_bits)) END;

CREATE FUNCTION idgen_catalog.parts_of(
    id bigint, l idgen_catalog.layout, OUT at timestamptz, OUT node integer, OUT counter integer)
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  ticks constant numeric := idgen_catalog.in_range('snowflake', id, 0, idgen_catalog.last_id(l))
                            >> (l.node_bits + l.counter_bits);
BEGIN
  IF l.epoch + ticks * l.tick >= 9224318016000000 THEN
    RAISE datetime_field_overflow USING MESSAGE = 'timestamp out of range';
  END IF;
  at := idgen_catalog.time_at((l.epoch + ticks * l.tick)::bigint);
  node := (id >> CASE WHEN l.node_lowest THEN 0 ELSE l.counter_bits END) & idgen_catalog.ones(l.node_bits);
  counter := (id >> CASE WHEN l.node_lowest THEN l.node_bits ELSE 0 END) & idgen_catalog.ones(l.counter_bits);
END $$;

CREATE FUNCTION idgen_catalog.make_snowflake(at timestamptz, node integer, counter integer, l idgen_catalog.layout)
  RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  elapsed bigint;
BEGIN
  node := idgen_catalog.in_range('node', node, 0, idgen_catalog.ones(l.node_bits));
  counter := idgen_catalog.in_range('counter', counter, 0, idgen_catalog.ones(l.counter_bits));
  elapsed := idgen_catalog.finite(idgen_catalog.unix_ms(at)) - l.epoch;
  IF elapsed < 0 OR elapsed / l.tick > idgen_catalog.ones(l.time_bits) THEN
    RAISE datetime_field_overflow USING MESSAGE = format('time "%s" is %s of layout "%s"', at,
      CASE WHEN elapsed < 0 THEN 'before the epoch' ELSE 'past the end' END, idgen_catalog.spec_of(l));
  END IF;
  RETURN idgen_catalog.id_at(l, ((elapsed / l.tick) << l.counter_bits) | counter, node);
END $$;

CREATE FUNCTION @extschema@.idgen_snowflake_parts(
    id bigint, layout text DEFAULT 'twitter', OUT at timestamptz, OUT node integer, OUT counter integer)
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN idgen_catalog.parts_of(id, idgen_catalog.read_layout(layout));

CREATE FUNCTION @extschema@.idgen_snowflake_time(id bigint, layout text DEFAULT 'twitter') RETURNS timestamptz
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN (idgen_catalog.parts_of(id, idgen_catalog.read_layout(layout))).at;

CREATE FUNCTION idgen_catalog.lowest_snowflake(at timestamptz, l idgen_catalog.layout) RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN CASE WHEN idgen_catalog.unix_ms(at) < l.epoch THEN 0 ELSE idgen_catalog.make_snowflake(at, 0, 0, l) END;

CREATE FUNCTION @extschema@.idgen_snowflake_min(at timestamptz, layout text DEFAULT 'twitter') RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN idgen_catalog.lowest_snowflake(at, idgen_catalog.read_layout(layout));

CREATE FUNCTION @extschema@.idgen_snowflake_make(
    at timestamptz, node integer, counter integer, layout text DEFAULT 'twitter') RETURNS bigint
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN idgen_catalog.make_snowflake(at, node, counter, idgen_catalog.read_layout(layout));
-- Drawing snowflakes. Anyone may draw from any layout, and a sequence that is made for it would go with
-- a rollback. So layouts share 16 clocks, each the time of its last id in 2^-20 milliseconds. A layout
-- that has been moved ahead has a sequence of its own too, which holds its last place.
DO $$ BEGIN
  FOR n IN 0 .. 15 LOOP
    EXECUTE format('CREATE SEQUENCE IF NOT EXISTS idgen_catalog.clock_%s MINVALUE 0', n);
  END LOOP;
END $$;

CREATE FUNCTION idgen_catalog.own_clock_name(l idgen_catalog.layout) RETURNS text
  LANGUAGE sql STABLE
  RETURN concat_ws('_', 'idgen_catalog.layout', l.epoch, l.tick, l.time_bits, l.node_bits, l.counter_bits,
                   l.node_lowest);

CREATE FUNCTION idgen_catalog.shared_clock(l idgen_catalog.layout) RETURNS regclass
  LANGUAGE sql STABLE
  RETURN 'idgen_catalog.clock_'
         || (get_byte(sha256(convert_to(idgen_catalog.own_clock_name(l), 'UTF8')), 0) % 16)::text;

-- Moves a layout to its next place, or else up to the given one, and returns that.
CREATE FUNCTION idgen_catalog.move_layout(l idgen_catalog.layout, target bigint) RETURNS bigint
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  shared constant regclass := idgen_catalog.shared_clock(l);
  -- Using the shared clock first waits for a transaction that is giving the layout its own.
  own constant regclass := CASE WHEN coalesce(pg_sequence_last_value(shared), 0) >= 0
                             THEN to_regclass(idgen_catalog.own_clock_name(l)) END;
  counters constant numeric := 1::bigint << l.counter_bits;
  last_place constant bigint := idgen_catalog.ones(l.time_bits + l.counter_bits);
  elapsed bigint;
  last numeric;
  place numeric;
  lead numeric;
BEGIN
  PERFORM idgen_catalog.lock_briefly(shared);
  elapsed := idgen_catalog.unix_ms(clock_timestamp()) - l.epoch;
  last := coalesce(pg_sequence_last_value(own), greatest(0, div(
    (pg_sequence_last_value(shared) - l.epoch * 1048576::numeric) * counters, l.tick * 1048576)));
  IF target IS NOT NULL THEN
    place := least(greatest(last, target), last_place);
  ELSIF elapsed < 0 AND last = 0 THEN
    RAISE datetime_field_overflow USING
      MESSAGE = format('the epoch of layout "%s" is in the future', idgen_catalog.spec_of(l));
  ELSE
    -- The counter runs on from tick to tick, so that `id % n` is even at any rate.
    place := greatest(last + 1, greatest(elapsed, 0) / l.tick * counters + (last + 1) % counters);
    -- A burst may borrow a second. Beyond that, or after the clock has stepped back, it keeps its pace.
    lead := div(place * l.tick, counters) - greatest(elapsed + 1000, CASE WHEN own IS NULL
      THEN pg_sequence_last_value(shared) / 1048576 - l.epoch ELSE div(last * l.tick, counters) END);
    IF place > last_place THEN
      PERFORM idgen_catalog.report_run_out(l);
    ELSIF lead > 0 THEN
      PERFORM pg_sleep(least(lead, l.tick) / 1000);
    END IF;
  END IF;
  IF place > last OR own IS NOT NULL THEN
    PERFORM setval(coalesce(own, shared), CASE WHEN own IS NOT NULL THEN place
      ELSE l.epoch * 1048576::numeric + div(place * l.tick * 1048576 + counters - 1, counters) END::bigint);
  END IF;
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' THEN
  RETURN place;
END $$;

-- A later epoch would give ids below the old ones. A longer layout's own clock may be behind them.
CREATE FUNCTION idgen_catalog.report_run_out(l idgen_catalog.layout) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  longer idgen_catalog.layout := l;
BEGIN
  longer.time_bits := 63 - l.node_bits - l.counter_bits;
  RAISE sequence_generator_limit_exceeded USING
    MESSAGE = format('the time of layout "%s" has run out', idgen_catalog.spec_of(l)),
    HINT = CASE WHEN longer = l
      THEN 'No bigint is above its ids. Give new rows ids of another type, such as idgen or uuid.'
      ELSE format('Draw from layout %L instead. To start it above these ids, first run: '
                  'SELECT idgen_snowflake_advance(%s::bigint, %1$L);',
                  idgen_catalog.spec_of(longer), idgen_catalog.last_id(l)) END;
END $$;

CREATE FUNCTION idgen_catalog.node_in(l idgen_catalog.layout, caller text) RETURNS integer
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  node constant integer := idgen_catalog.drawing_node(caller);
BEGIN
  IF node > idgen_catalog.ones(l.node_bits) THEN
    RAISE numeric_value_out_of_range USING MESSAGE = format(
      'node %s does not fit in the %s node bits of layout "%s"', node, l.node_bits, idgen_catalog.spec_of(l)),
      HINT = 'Use a layout with more node bits, or a lower number.';
  END IF;
  -- Once in a connection, since a layout that is in use must stay and would fill the log.
  IF l.epoch BETWEEN 100000000 AND 9999999999
     AND current_setting('idgen_portable.doubted_epoch', true) IS DISTINCT FROM l.epoch::text THEN
    RAISE WARNING 'the epoch of layout "%" looks like seconds', idgen_catalog.spec_of(l)
      USING DETAIL = 'It is read as milliseconds, and so lies in 1970.';
    PERFORM set_config('idgen_portable.doubted_epoch', l.epoch::text, false);
  END IF;
  RETURN node;
END $$;

-- Anyone may call this, with any values. Clocks are shared, so those that no layout has are refused.
CREATE FUNCTION idgen_catalog.draw_snowflake(l idgen_catalog.layout) RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  node integer;
  place bigint;
BEGIN
  IF (l IS NOT NULL AND l.epoch BETWEEN 0 AND 253402300799999 AND l.tick BETWEEN 1 AND 1000
      AND least(l.time_bits - 1, l.node_bits, l.counter_bits - 1) >= 0
      AND l.time_bits + l.node_bits + l.counter_bits <= 63) IS NOT TRUE THEN
    RAISE invalid_parameter_value USING MESSAGE = format('invalid layout %s', l);
  END IF;
  node := idgen_catalog.node_in(l, 'idgen_snowflake()');
  place := idgen_catalog.move_layout(l, NULL);
  RETURN idgen_catalog.id_at(l, place, node);
END $$;

CREATE FUNCTION @extschema@.idgen_snowflake(layout text DEFAULT 'twitter') RETURNS bigint
  LANGUAGE sql RETURN idgen_catalog.draw_snowflake(idgen_catalog.read_layout(layout));

CREATE FUNCTION @extschema@.idgen_snowflake_advance(id bigint, layout text DEFAULT 'twitter') RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  l constant idgen_catalog.layout := idgen_catalog.read_layout(layout);
  node constant integer := idgen_catalog.node_in(l, 'idgen_snowflake_advance()');
  own constant text := idgen_catalog.own_clock_name(l);
  parts record;
  place bigint;
BEGIN
  PERFORM idgen_catalog.require_given('id', id IS NOT NULL), idgen_catalog.ready_for('idgen_snowflake_advance()');
  SELECT * INTO parts FROM idgen_catalog.parts_of(id, l);
  IF parts.at > clock_timestamp() AND to_regclass(own) IS NULL THEN
    PERFORM idgen_catalog.exclude_others(idgen_catalog.shared_clock(l));
    IF to_regclass(own) IS NULL THEN
      EXECUTE format('CREATE SEQUENCE %s MINVALUE 0', own);
      PERFORM idgen_catalog.revoke_all(format('SEQUENCE %s', own), relacl) FROM pg_class WHERE oid = own::regclass;
      -- Whoever can dump the other clocks must be able to dump this one.
      EXECUTE format('GRANT SELECT ON %s TO %s', own, (
        SELECT concat_ws(', ', 'pg_database_owner', string_agg(grantee::regrole::text, ', '))
          FROM pg_class, aclexplode(relacl)
         WHERE oid = idgen_catalog.shared_clock(l) AND privilege_type = 'SELECT' AND grantee <> 0));
    END IF;
  END IF;
  -- A higher node's id is above all of this node's in its tick.
  place := idgen_catalog.move_layout(l, ((id >> (l.node_bits + l.counter_bits)) << l.counter_bits) | CASE
    WHEN parts.node > node AND NOT l.node_lowest THEN idgen_catalog.ones(l.counter_bits) ELSE parts.counter END);
  RETURN idgen_catalog.id_at(l, place, node);
END $$;
-- UUIDs, which keep no stored state. Version 7 is laid out as in src/core/uuid.hpp: 48 bits of Unix
-- milliseconds, 16 of their fraction, and 58 random ones.

CREATE FUNCTION idgen_catalog.make_uuid7(unix_ms bigint, fraction integer, random bigint) RETURNS uuid
  LANGUAGE sql IMMUTABLE PARALLEL SAFE
  RETURN encode(int8send((unix_ms << 16) | 28672 | (fraction >> 4))
                || int8send((1::bigint << 63) | ((fraction & 15)::bigint << 58) | (random & 288230376151711743)),
                'hex')::uuid;

-- The low 62 bits of a version 4 UUID are random.
CREATE FUNCTION idgen_catalog.random_bits() RETURNS bigint
  LANGUAGE sql PARALLEL SAFE RETURN ('x' || encode(substr(uuid_send(gen_random_uuid()), 9), 'hex'))::bit(64)::bigint;

CREATE FUNCTION idgen_catalog.uuid7_ms(at timestamptz) RETURNS bigint
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  unix_ms constant bigint := idgen_catalog.finite(idgen_catalog.unix_ms(at));
BEGIN
  IF unix_ms NOT BETWEEN 0 AND 281474976710655 THEN
    RAISE datetime_field_overflow USING MESSAGE = format('time "%s" is out of range for a version 7 UUID', at);
  END IF;
  RETURN unix_ms;
END $$;

CREATE FUNCTION idgen_catalog.micros_of(at timestamptz) RETURNS integer
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN date_part('microseconds', at AT TIME ZONE 'UTC')::integer % 1000;

CREATE FUNCTION @extschema@.idgen_uuid4() RETURNS uuid
  LANGUAGE sql PARALLEL SAFE RETURN gen_random_uuid();

-- It returns only once its microsecond is over, so a later call has a later one, in any connection.
CREATE FUNCTION @extschema@.idgen_uuid7() RETURNS uuid
  LANGUAGE plpgsql PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  at constant timestamptz := clock_timestamp();
  unix_ms constant bigint := idgen_catalog.unix_ms(at);
  fraction constant integer := idgen_catalog.micros_of(at) * 65536 / 1000;
  id constant uuid := idgen_catalog.make_uuid7(unix_ms, fraction, idgen_catalog.random_bits());
BEGIN
  WHILE clock_timestamp() = at LOOP
  END LOOP;
  RETURN id;
END $$;

-- Many old rows share a time, so the fractions within its microsecond are random too.
CREATE FUNCTION @extschema@.idgen_uuid7_at(at timestamptz) RETURNS uuid
  LANGUAGE sql STRICT PARALLEL SAFE
  RETURN idgen_catalog.make_uuid7(
    idgen_catalog.uuid7_ms(at),
    idgen_catalog.micros_of(at) * 65536 / 1000 + (idgen_catalog.random_bits() & 63)::integer,
    idgen_catalog.random_bits());

CREATE FUNCTION @extschema@.idgen_uuid7_min(at timestamptz) RETURNS uuid
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN idgen_catalog.make_uuid7(idgen_catalog.uuid7_ms(at), 0, 0);

CREATE FUNCTION @extschema@.idgen_uuid7_time(id uuid) RETURNS timestamptz
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN CASE WHEN get_byte(uuid_send(id), 6) >> 4 = 7 AND get_byte(uuid_send(id), 8) >> 6 = 2
    THEN idgen_catalog.time_at(idgen_catalog.number_in(substr(uuid_send(id), 1, 6))) END;
-- The keys of masks.
CREATE TABLE idgen_catalog.key (
  name text COLLATE "C" PRIMARY KEY,
  secret bytea NOT NULL
);
-- Keeps the secrets out of pg_stats.
ALTER TABLE idgen_catalog.key ALTER secret SET STATISTICS 0;

-- pgcrypto may be in any schema, and may come after idgen. Returns whether it is there.
CREATE FUNCTION idgen_catalog.bind_aes() RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  home constant regnamespace := (SELECT extnamespace FROM pg_extension WHERE extname = 'pgcrypto');
BEGIN
  IF home IS NOT NULL AND to_regproc('idgen_catalog.aes_cbc') IS NULL THEN
    EXECUTE format('CREATE FUNCTION idgen_catalog.aes_cbc(data bytea, secret bytea) RETURNS bytea '
                   'LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN %s.encrypt(data, secret, %L::text)',
                   home, 'aes-cbc/pad:none');
  END IF;
  RETURN home IS NOT NULL;
END $$;

-- With generic plans, no secret stands in a plan that the caller could have logged.
CREATE FUNCTION @extschema@.idgen_create_key(name text, secret bytea DEFAULT NULL) RETURNS void
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  wanted constant text COLLATE "C" := idgen_catalog.limited('key name', name, 255);
BEGIN
  PERFORM idgen_catalog.require_privileges();
  IF length(secret) NOT IN (16, 24, 32) THEN
    RAISE invalid_parameter_value USING
      MESSAGE = format('a secret must be 16, 24 or 32 bytes long, not %s', length(secret));
  END IF;
  INSERT INTO idgen_catalog.key VALUES (wanted, coalesce(secret, sha256(
    uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()))))
  ON CONFLICT DO NOTHING;
  IF NOT idgen_catalog.bind_aes() THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = 'masks need pgcrypto in the portable edition',
      HINT = 'Run CREATE EXTENSION pgcrypto.';
  ELSIF secret <> idgen_catalog.secret_of(wanted) THEN
    RAISE duplicate_object USING MESSAGE = format('key "%s" already exists with another secret', name),
      DETAIL = 'A new secret would break every masked id that was given out.';
  ELSIF encode(secret, 'escape') COLLATE "C" ~ '^[0-9a-fA-F]+$' THEN
    RAISE WARNING 'the secret looks like hexadecimal text' USING
      DETAIL = 'Its characters are the key, not the bytes that they spell.',
      HINT = E'If you meant the bytes and nothing has been masked yet, drop the key and write \\x before the digits.';
  END IF;
END $$;

CREATE FUNCTION idgen_catalog.secret_of(key text) RETURNS bytea
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  wanted constant text COLLATE "C" := idgen_catalog.limited('key name', key, 255);
  stored constant bytea := (SELECT secret FROM idgen_catalog.key k WHERE k.name = wanted);
BEGIN
  PERFORM idgen_catalog.require_privileges();
  IF stored IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('key "%s" does not exist', wanted),
      HINT = 'idgen_create_key makes one.';
  END IF;
  RETURN stored;
END $$;

CREATE FUNCTION @extschema@.idgen_drop_key(name text) RETURNS void
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.require_privileges();
  DELETE FROM idgen_catalog.key k WHERE k.name = $1 COLLATE "C";
  IF NOT FOUND THEN
    PERFORM idgen_catalog.secret_of(name);
  END IF;
END $$;
-- Masks: NIST SP 800-38G FF1, on numbers. Secrets stand only in expressions that need no plan.

CREATE FUNCTION idgen_catalog.ff1(
    secret bytea, is_forward boolean, radix integer, digits integer, tweak text, value numeric) RETURNS numeric
  LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
  SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  sizes constant bigint[] := ARRAY[radix::numeric ^ (digits / 2), radix::numeric ^ (digits - digits / 2)];
  half_bytes constant integer := (length(to_hex(sizes[2] - 1)) + 1) / 2;
  tweak_bytes constant bytea := convert_to(tweak, 'UTF8');
  -- The blocks P and Q, up to the round's number.
  head constant bytea := decode('010201', 'hex') || substr(int4send(radix), 2) || int2send((2560 + digits / 2)::int2)
    || int4send(digits) || int4send(length(tweak_bytes)) || tweak_bytes
    || decode(repeat('00', (-length(tweak_bytes) - half_bytes - 1) & 15), 'hex');
  halves bigint[] := ARRAY[div(value, sizes[2]), value % sizes[2]];
  round integer;
  changed integer;
  mac bytea;
  offset_by numeric;
BEGIN
  FOR step IN 0 .. 9 LOOP
    round := CASE WHEN is_forward THEN step ELSE 9 - step END;
    changed := round % 2 + 1;
    mac := idgen_catalog.aes_cbc(head || substr(int4send(round), 4)
                                 || substr(int8send(halves[3 - changed]), 9 - half_bytes), secret);
    mac := substr(mac, length(mac) - 15, CASE WHEN half_bytes <= 4 THEN 8 ELSE 12 END);
    offset_by := (idgen_catalog.number_in(substr(mac, 1, length(mac) - 6)) * 281474976710656::numeric
                  + idgen_catalog.number_in(substr(mac, length(mac) - 5))) % sizes[changed];
    halves[changed] := (halves[changed] + CASE WHEN is_forward THEN offset_by ELSE sizes[changed] - offset_by END)
                       % sizes[changed];
  END LOOP;
  RETURN halves[1]::numeric * sizes[2] + halves[2];
END $$;

CREATE FUNCTION idgen_catalog.mask_id(is_forward boolean, id text, key text) RETURNS text
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  printed constant text := idgen_catalog.try_id(id);
  ordinal constant bigint := idgen_catalog.ff1(idgen_catalog.secret_of(key), is_forward, 36, 12, right(printed, 3),
    ((idgen_catalog.triple(printed, 1)::bigint * 46656 + idgen_catalog.triple(printed, 4)) * 46656
     + idgen_catalog.triple(printed, 7)) * 46656 + idgen_catalog.triple(printed, 10));
BEGIN
  IF id IS NOT NULL AND printed IS NULL THEN
    RAISE invalid_text_representation USING
      MESSAGE = format('invalid input syntax for type idgen: "%s"', idgen_catalog.quotable(id));
  END IF;
  RETURN idgen_catalog.print_ordinal(ordinal / 2176782336, ordinal % 2176782336) || right(printed, 3);
END $$;

CREATE FUNCTION idgen_catalog.mask_bigint(is_forward boolean, id bigint, key text, digits integer, tweak text)
  RETURNS bigint
  LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.require_given('tweak', tweak IS NOT NULL);
  RETURN idgen_catalog.ff1(
    idgen_catalog.secret_of(key), is_forward, CASE WHEN digits IS NULL THEN 2 ELSE 10 END,
    CASE WHEN digits IS NULL OR id IS NULL THEN 63
         ELSE idgen_catalog.in_range('digits', digits, 6, 18, '22023')::integer END,
    tweak, CASE WHEN id IS NOT NULL THEN
      idgen_catalog.in_range('id', id, 0, coalesce(10::numeric ^ digits - 1, 9223372036854775807)::bigint) END);
END $$;

CREATE FUNCTION @extschema@.idgen_mask(id @extschema@.idgen, key text) RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN replace(idgen_catalog.mask_id(true, id, key), '#', '0');

CREATE FUNCTION @extschema@.idgen_unmask(masked text, key text) RETURNS @extschema@.idgen
  LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN idgen_catalog.mask_id(false, masked, key);

CREATE FUNCTION @extschema@.idgen_mask_bigint(id bigint, key text, digits integer DEFAULT NULL, tweak text DEFAULT '')
  RETURNS bigint
  LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN idgen_catalog.mask_bigint(true, id, key, digits, tweak);

CREATE FUNCTION @extschema@.idgen_unmask_bigint(
    masked bigint, key text, digits integer DEFAULT NULL, tweak text DEFAULT '') RETURNS bigint
  LANGUAGE sql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
  RETURN idgen_catalog.mask_bigint(false, masked, key, digits, tweak);

CREATE FUNCTION @extschema@.idgen_mask_code(id bigint, key text, length integer DEFAULT 13, prefix text DEFAULT '')
  RETURNS text
  LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  value numeric;
  code text := '';
BEGIN
  PERFORM idgen_catalog.require_given('prefix', prefix IS NOT NULL), idgen_catalog.require_given('length', length IS NOT NULL);
  value := idgen_catalog.ff1(idgen_catalog.secret_of(key), true, 32, length, prefix, CASE WHEN id IS NOT NULL THEN
    idgen_catalog.in_range('id', id, 0, idgen_catalog.ones(
      least(5 * idgen_catalog.in_range('length', length, 4, 13, '22023')::integer, 63))) END);
  IF value IS NULL THEN
    RETURN NULL;
  END IF;
  FOR place IN 1 .. length LOOP
    code := substr('0123456789abcdefghjkmnpqrstvwxyz', (value % 32)::integer + 1, 1) || code;
    value := div(value, 32);
  END LOOP;
  RETURN prefix || code;
END $$;

-- Forgives what people do when they copy a code: case, hyphens, outer white space, I, L and O.
CREATE FUNCTION @extschema@.idgen_unmask_code(code text, key text, length integer DEFAULT 13, prefix text DEFAULT '')
  RETURNS bigint
  LANGUAGE plpgsql STABLE PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  start constant text COLLATE "C" := left(idgen_catalog.folded(prefix || '.'), -1);
  written constant text COLLATE "C" :=
    CASE WHEN octet_length(code) <= octet_length(prefix) + 256 THEN idgen_catalog.folded(code) END;
  digits constant text COLLATE "C" := translate(substr(written, length(start) + 1), 'ilo-', '110');
  value numeric;
BEGIN
  PERFORM idgen_catalog.require_given('prefix', prefix IS NOT NULL), idgen_catalog.require_given('length', length IS NOT NULL);
  IF starts_with(written, start) AND length(digits) = length AND digits ~ '^[0-9a-tv-z]+$' THEN
    value := 0;
    FOR place IN 1 .. length LOOP
      value := value * 32 + strpos('123456789abcdefghjkmnpqrstvwxyz', substr(digits, place, 1));
    END LOOP;
  END IF;
  value := idgen_catalog.ff1(idgen_catalog.secret_of(key), false, 32,
                             idgen_catalog.in_range('length', length, 4, 13, '22023')::integer, prefix, value);
  RETURN CASE WHEN value <= 9223372036854775807 THEN value END;
END $$;
-- A table's owner cannot name anything in idgen_catalog. So the helpers of idgen_adopt_ddl that are
-- in PL/pgSQL get all they need as arguments, and only SQL-standard bodies call other helpers.

-- A column that holds the key's values. is_key: it is the key, in the table or in a child.
CREATE TYPE idgen_catalog.adopt_column AS (
  tbl regclass, num smallint, name name, base regtype, domains oid[], is_key boolean,
  is_inherited boolean, changes_type boolean, is_identity boolean, seq regclass, old_default text);

-- An object in the way of a change of type. host is its relation, or NULL if it cannot be made again.
-- A view has a depth, which is greater than that of the views it reads.
CREATE TYPE idgen_catalog.adopt_dependent AS (catalog regclass, id oid, host regclass, depth integer);

-- counter is the sequence that kind 'counter' will draw from, which may not exist yet.
CREATE TYPE idgen_catalog.adopt_plan AS (
  home text, kind text, class text, layout text, new_type text, counter text, tbl regclass, col name,
  columns idgen_catalog.adopt_column[], dependents idgen_catalog.adopt_dependent[]);

CREATE TYPE idgen_catalog.adopt_step AS (phase text, notes text[], statement text);

CREATE FUNCTION idgen_catalog.adopt_check_call(
    home regnamespace, tbl regclass, kind text, class text, layout text) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  relation record;
BEGIN
  IF tbl IS NULL OR kind IS NULL OR layout IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'tbl, kind and layout must not be null';
  ELSIF kind NOT IN ('counter', 'snowflake', 'high-low') THEN
    RAISE invalid_parameter_value USING MESSAGE = format('unknown kind "%s"', kind),
      HINT = 'Use counter, snowflake or high-low.';
  ELSIF kind = 'high-low' AND class IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'kind "high-low" needs a class';
  ELSIF kind <> 'high-low' AND class IS NOT NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = format('kind "%s" takes no class', kind);
  ELSIF kind <> 'snowflake' AND layout <> 'twitter' THEN
    RAISE invalid_parameter_value USING MESSAGE = format('kind "%s" takes no layout', kind);
  END IF;
  -- These raise the usual errors for a bad class or layout.
  EXECUTE format('SELECT %1$s.idgen_suffix($1), %1$s.idgen_snowflake_min(now(), $2)', home)
    USING class, layout;

  SELECT relkind, relpersistence INTO relation FROM pg_class WHERE oid = tbl;
  IF NOT FOUND THEN
    RAISE undefined_table USING MESSAGE = format('relation with OID %s does not exist', tbl::oid);
  ELSIF relation.relkind NOT IN ('r', 'p') OR relation.relpersistence = 't' THEN
    RAISE wrong_object_type USING MESSAGE = format('"%s" is not a permanent local table', tbl);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_call(regnamespace, regclass, text, text, text) IS
  'refuses bad arguments of idgen_adopt_ddl';

CREATE FUNCTION idgen_catalog.adopt_key(tbl regclass, col name) RETURNS name
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  primary_key smallint[] := (SELECT conkey FROM pg_constraint WHERE conrelid = tbl AND contype = 'p');
  integers oid[] := ARRAY(
    WITH RECURSIVE family (oid) AS (
      SELECT unnest('{smallint,integer,bigint}'::regtype[])::oid
      UNION SELECT t.oid FROM pg_type t JOIN family f ON f.oid = t.typbasetype)
    TABLE family);
  candidates name[];
  key record;
BEGIN
  IF col IS NULL THEN
    -- The primary key of a partitioned table has other columns too, so a serial one wins.
    candidates := ARRAY(
      SELECT attname
        FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum),
             LATERAL (SELECT attidentity <> '' OR coalesce(
                        pg_get_expr(adbin, adrelid) ~ '\m(nextval|idgen_incr)\(', false)) s (is_serial)
       WHERE attrelid = tbl AND coalesce(attnum = ANY (primary_key), is_serial)
       ORDER BY is_serial DESC, atttypid = ANY (integers) DESC FETCH FIRST ROW WITH TIES);
    IF cardinality(candidates) <> 1 THEN
      RAISE object_not_in_prerequisite_state USING
        MESSAGE = format('cannot tell which column is the key of "%s"', tbl),
        HINT = 'Name it with the argument col.';
    END IF;
    col := candidates[1];
  END IF;

  SELECT atttypid, attinhcount, attgenerated INTO key FROM pg_attribute
   WHERE attrelid = tbl AND attname = col AND attnum > 0 AND NOT attisdropped;
  IF NOT FOUND THEN
    RAISE undefined_column USING MESSAGE = format('column "%s" of "%s" does not exist', col, tbl);
  ELSIF key.atttypid <> ALL (integers) THEN
    RAISE datatype_mismatch USING
      MESSAGE = format('column "%s" of "%s" has type %s', col, tbl, key.atttypid::regtype),
      HINT = 'Only smallint, integer and bigint columns can be adopted.';
  ELSIF key.attgenerated <> '' THEN
    RAISE feature_not_supported USING MESSAGE = format('column "%s" of "%s" is generated', col, tbl);
  ELSIF key.attinhcount > 0 THEN
    RAISE wrong_object_type USING MESSAGE = format('column "%s" of "%s" is inherited', col, tbl),
      HINT = (SELECT format('Adopt %s.', min(inhparent::regclass::text))
                FROM pg_inherits JOIN pg_attribute ON attrelid = inhparent AND attname = col
               WHERE inhrelid = tbl);
  END IF;
  RETURN col;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_key(regclass, name) IS 'the column to adopt';

CREATE FUNCTION idgen_catalog.adopt_columns(key_table regclass, key name, kind text)
  RETURNS SETOF idgen_catalog.adopt_column
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  WITH RECURSIVE family (tbl) AS (
    SELECT key_table::oid
    UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = tbl
  ), link (tbl, name, next_tbl, next_name) AS MATERIALIZED (
    SELECT confrelid, k.attname, conrelid, r.attname
      FROM pg_constraint, unnest(confkey, conkey) pair (key_num, num), pg_attribute k, pg_attribute r
     WHERE contype = 'f' AND (k.attrelid, k.attnum) = (confrelid, key_num)
       AND (r.attrelid, r.attnum) = (conrelid, num)
  ), holder (tbl, name) AS (
    SELECT key_table::oid, key
    UNION
    -- A column has one type in a parent and all its children, whichever has the foreign key.
    SELECT n.tbl, n.name FROM holder h, LATERAL (
      SELECT next_tbl, next_name FROM link l WHERE (l.tbl, l.name) = (h.tbl, h.name)
      UNION ALL SELECT inhrelid, h.name FROM pg_inherits WHERE inhparent = h.tbl
      UNION ALL SELECT inhparent, attname FROM pg_inherits JOIN pg_attribute ON attrelid = inhparent
                 WHERE inhrelid = h.tbl AND attname = h.name) n (tbl, name)
  ), integer_type (oid, base, domains) AS (
    SELECT t::oid, t, '{}'::oid[] FROM unnest('{smallint,integer,bigint}'::regtype[]) t
    UNION ALL
    SELECT t.oid, base, domains || t.oid FROM pg_type t JOIN integer_type i ON i.oid = t.typbasetype
  )
  SELECT h.tbl::regclass, a.attnum, h.name, i.base, i.domains,
         h.name = key AND h.tbl IN (TABLE family), a.attinhcount > 0,
         kind = 'high-low' OR kind = 'snowflake' AND i.base <> 'bigint'::regtype,
         identity.seq IS NOT NULL, coalesce(identity.seq, serial.seq), old.expression
    FROM holder h
    JOIN pg_attribute a ON (a.attrelid, a.attname) = (h.tbl, h.name)
    JOIN pg_type t ON t.oid = a.atttypid
    JOIN integer_type i ON i.oid = t.oid
    LEFT JOIN pg_attrdef def ON (adrelid, adnum) = (a.attrelid, a.attnum)
   CROSS JOIN coalesce(pg_get_expr(adbin, adrelid), pg_get_expr(t.typdefaultbin, 0)) old (expression)
    LEFT JOIN LATERAL (
      SELECT objid::regclass FROM pg_depend JOIN pg_sequence ON seqrelid = objid
       WHERE (classid, refclassid, refobjid, refobjsubid, deptype)
           = ('pg_class'::regclass, 'pg_class'::regclass, h.tbl, a.attnum, 'i')) identity (seq) ON true
    LEFT JOIN LATERAL (
      SELECT DISTINCT refobjid::regclass FROM pg_depend JOIN pg_sequence ON seqrelid = refobjid
       WHERE refclassid = 'pg_class'::regclass
         AND classid = CASE WHEN def.oid IS NULL THEN 'pg_type' ELSE 'pg_attrdef' END::regclass
         AND objid = coalesce(def.oid, t.oid)
         AND old.expression ~ '^\(?(nextval|.+\.idgen_incr)\(''([^'']|'''')+''::regclass\)(\)::\w+)?$'
    ) serial (seq) ON true
   ORDER BY h.tbl::regclass::text COLLATE "C", a.attnum;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_columns(regclass, name, text) IS
  'a key, and the columns that inherit or reference it at any distance';

-- ALTER COLUMN TYPE itself rebuilds a table's indexes, statistics and other constraints.
CREATE FUNCTION idgen_catalog.adopt_dependents(columns idgen_catalog.adopt_column[])
  RETURNS SETOF idgen_catalog.adopt_dependent
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  WITH RECURSIVE of_column AS (
    SELECT classid, objid, objsubid, c.tbl, c.num FROM unnest(columns) c JOIN pg_depend
        ON (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, c.tbl, c.num)
     WHERE c.changes_type
  ), reader (oid, depth) AS (
    SELECT ev_class, 1 FROM of_column
      JOIN pg_rewrite r ON (classid, objid, ev_type) = ('pg_rewrite'::regclass, r.oid, '1')
    UNION
    -- Views can be made to read each other in a circle. adopt_check_objects refuses this depth.
    SELECT ev_class, depth + 1 FROM reader v
      JOIN pg_depend ON (refclassid, refobjid) = ('pg_class'::regclass, v.oid)
      JOIN pg_rewrite r ON (classid, objid, ev_type) = ('pg_rewrite'::regclass, r.oid, '1')
     WHERE ev_class <> v.oid AND depth < 100
  ), dependent AS (
    TABLE of_column
    UNION
    SELECT classid, objid, objsubid, NULL, NULL FROM reader v JOIN pg_type t ON t.typrelid = v.oid,
           LATERAL (VALUES ('pg_class'::regclass, v.oid), ('pg_type', t.oid), ('pg_type', t.typarray))
             part (catalog, id)
      JOIN pg_depend ON (refclassid, refobjid) = (part.catalog, part.id) AND deptype <> 'i'
  )
  SELECT 'pg_class'::regclass, oid, oid::regclass, max(depth) FROM reader GROUP BY oid
  UNION
  SELECT classid::regclass, objid,
         coalesce(CASE WHEN r.ev_type <> '1' THEN r.ev_class END, t.tgrelid, p.polrelid,
                  CASE WHEN k.contype = 'f' THEN k.conrelid END,
                  (SELECT min(oid) FROM reader WHERE oid IN (def.adrelid, i.indrelid)))::regclass,
         NULL
    FROM dependent d
    LEFT JOIN pg_rewrite r ON (classid, objid) = ('pg_rewrite'::regclass, r.oid)
    LEFT JOIN pg_trigger t ON (classid, objid) = ('pg_trigger'::regclass, t.oid)
    LEFT JOIN pg_policy p ON (classid, objid) = ('pg_policy'::regclass, p.oid)
    LEFT JOIN pg_constraint k ON (classid, objid) = ('pg_constraint'::regclass, k.oid)
    LEFT JOIN pg_attrdef def ON (classid, objid) = ('pg_attrdef'::regclass, def.oid)
    LEFT JOIN pg_index i ON (classid, objid) = ('pg_class'::regclass, i.indexrelid)
   WHERE CASE
           WHEN r.ev_type = '1' THEN r.ev_class NOT IN (SELECT oid FROM reader)
           WHEN d.tbl IS NULL THEN
             classid <> 'pg_class'::regclass OR objid NOT IN (SELECT oid FROM reader)
           WHEN k.oid IS NOT NULL THEN k.contype = 'f' AND k.conparentid = 0
           WHEN def.oid IS NOT NULL THEN def.adnum <> d.num
           -- On PostgreSQL 14 a generated column is the dependent; later its expression is.
           WHEN classid = 'pg_class'::regclass THEN objsubid <> 0
           ELSE classid <> 'pg_statistic_ext'::regclass
         END;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_dependents(idgen_catalog.adopt_column[]) IS
  'what must be dropped before these columns can change their type';

CREATE FUNCTION idgen_catalog.adopt_check_objects(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  to_ids boolean := plan.kind = 'high-low';
  opclass_type oid := (SELECT coalesce(nullif(typbasetype, 0), oid) FROM pg_type
                        WHERE oid = to_regtype(plan.new_type));
  refusal record;
BEGIN
  WITH col AS (
    SELECT c.*, format('column %s.%I', c.tbl, c.name) AS title, a.attinhcount, a.attgenerated,
           a.attidentity, a.atthasdef, t.relkind, t.reloftype, t.reltype
      FROM unnest(plan.columns) c
      JOIN pg_attribute a ON (attrelid, attnum) = (c.tbl, c.num) JOIN pg_class t ON t.oid = c.tbl
  ), changed AS (
    SELECT * FROM col WHERE changes_type
  ), dependent AS (
    SELECT d.*, pg_describe_object(catalog, id, 0) AS title FROM unnest(plan.dependents) d
  ), obstacle (code, problem, hint) AS (
    SELECT '0A000', format('%s takes its values from %s', title, confrelid::regclass),
           CASE WHEN is_key THEN 'Adopt that table instead.'
                ELSE format('Drop constraint %I.', conname) END
      FROM col, pg_constraint, unnest(conkey, confkey) pair (num, key_num)
     WHERE (is_key OR to_ids) AND (contype, conrelid, conparentid) = ('f', tbl, 0)
       AND pair.num = col.num AND (confrelid, key_num) NOT IN (SELECT tbl::oid, num FROM col)
    UNION
    SELECT '0A000', format('%s %s, so its type cannot change', title, reason),
           'Kind "counter" changes no type.'
      FROM changed, LATERAL (SELECT CASE
             WHEN EXISTS (SELECT FROM pg_depend
                           WHERE (classid, objid, objsubid, refobjid, deptype)
                               = ('pg_class'::regclass, tbl, num, tbl, 'i'))
               THEN 'is in a partition key'
             WHEN relkind = 'f' THEN 'is in a foreign table'
             WHEN reloftype <> 0 THEN 'is in a typed table'
             WHEN attinhcount > 1 THEN 'has several parents'
             WHEN attgenerated <> '' THEN 'is generated' END) r (reason)
     WHERE reason IS NOT NULL
    UNION
    SELECT '0A000', format('%s would lose the rules of domain %s', title, t.oid::regtype),
           format('Give the column type %s, and its own constraints and default.', base)
      FROM changed JOIN pg_type t ON t.oid = ANY (domains)
     WHERE NOT is_inherited
       AND (typnotnull OR EXISTS (SELECT FROM pg_constraint WHERE contypid = t.oid)
            OR typdefaultbin IS NOT NULL AND NOT is_key AND NOT atthasdef)
    UNION
    SELECT '0A000', format('%s references the key, but makes integers of its own', title),
           'Drop its default or identity.'
      FROM changed
     WHERE to_ids AND NOT is_key AND attgenerated = ''
       AND (attidentity <> '' OR old_default !~ '^(\d+|''\d+''::\w+)$')
    UNION
    SELECT '0A000', format('column %s.%I stores rows of %s', attrelid::regclass, attname, tbl),
           'Give that column another type.'
      FROM changed JOIN pg_type t ON t.oid = reltype
      JOIN pg_depend ON (classid, refclassid) = ('pg_class'::regclass, 'pg_type'::regclass)
                    AND refobjid IN (t.oid, t.typarray)
      JOIN pg_attribute ON (attrelid, attnum) = (objid, objsubid)
      JOIN pg_class h ON h.oid = attrelid AND h.relkind IN ('r', 'p', 'm')
     WHERE h.oid NOT IN (SELECT id FROM dependent WHERE depth > 0)
    UNION
    SELECT '0A000', format('index %s has operator class %I, which is not for type %s',
                           indexrelid::regclass, o.opcname, plan.new_type),
           'Drop the index, and make another afterwards.'
      FROM changed JOIN pg_index ON indrelid = tbl,
           unnest(indkey::smallint[], indclass::oid[]) part (num, opclass)
      JOIN pg_opclass o ON o.oid = opclass
     WHERE part.num = changed.num AND NOT (o.opcdefault AND EXISTS (
             SELECT FROM pg_opclass n
              WHERE n.opcdefault AND (n.opcmethod, n.opcintype) = (o.opcmethod, opclass_type)))
    UNION
    SELECT '2BP01', format('%s depends on a column or view that must change', coalesce(
             pg_describe_object('pg_class'::regclass, adrelid, adnum),
             (SELECT min(pg_describe_object(classid, objid, objsubid)) FROM pg_depend
               WHERE (classid, objid) = (catalog, id) AND objsubid <> 0
                 AND (refobjid, refobjsubid) IN (SELECT tbl::oid, num FROM changed)), title)),
           'Drop it, and make it again afterwards.'
      FROM dependent LEFT JOIN pg_attrdef def ON (catalog, id) = ('pg_attrdef'::regclass, def.oid)
     WHERE host IS NULL
    UNION
    SELECT '0A000', format('%s %s, so it cannot be made again', title, reason),
           'Drop it, and make it again afterwards.'
      FROM dependent JOIN pg_class v ON v.oid = id, LATERAL (SELECT CASE
             WHEN depth = 100 THEN 'reads views that read each other'
             WHEN relpersistence = 't' THEN 'is temporary'
             WHEN EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = (catalog, id, 'e'))
               THEN 'belongs to an extension'
             WHEN EXISTS (SELECT FROM pg_seclabel WHERE (classoid, objoid) = (catalog, id))
               THEN 'has a security label' END) r (reason)
     WHERE depth > 0 AND reason IS NOT NULL
    UNION
    -- A series is named after the text of the columns that it is kept for.
    SELECT '0A000', format('the numbered rows of %s would start new series', host),
           'Call idgen_stop_numbering, and number the rows again afterwards.'
      FROM dependent
      JOIN pg_depend ON (classid, objid, refclassid) = (catalog, id, 'pg_proc'::regclass)
      JOIN pg_proc p ON p.oid = refobjid
     WHERE to_ids AND (pronamespace, proname) IN ((plan.home::regnamespace, 'idgen_number_row'),
                                                  ('idgen_catalog'::regnamespace, 'take'))
    UNION
    SELECT '2BP01', format('%s depends on identity sequence %s',
                           pg_describe_object(classid, objid, objsubid), seq),
           'Give it a sequence of its own.'
      FROM col JOIN pg_depend ON (refclassid, refobjid) = ('pg_class'::regclass, seq)
     WHERE is_key AND is_identity
    UNION
    SELECT '55000',
           format('sequence %s %s', seq, CASE WHEN seqcycle THEN 'cycles' ELSE 'descends' END),
           'A counter only rises. Change the sequence, or choose another kind.'
      FROM col JOIN pg_sequence ON seqrelid = seq
     WHERE plan.kind = 'counter' AND is_key AND NOT is_inherited AND (seqcycle OR seqincrement < 0)
  )
  SELECT code, problem, hint,
         string_agg('Also, ' || problem || '.', E'\n')
           OVER (ORDER BY problem COLLATE "C" ROWS BETWEEN 1 FOLLOWING AND 20 FOLLOWING) AS others
    INTO refusal FROM obstacle ORDER BY problem COLLATE "C" LIMIT 1;

  IF refusal.others IS NOT NULL THEN
    RAISE USING ERRCODE = refusal.code, HINT = refusal.hint, DETAIL = refusal.others,
      MESSAGE = format('cannot adopt "%s": %s', plan.tbl, refusal.problem);
  ELSIF FOUND THEN
    RAISE USING ERRCODE = refusal.code, HINT = refusal.hint,
      MESSAGE = format('cannot adopt "%s": %s', plan.tbl, refusal.problem);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_objects(idgen_catalog.adopt_plan) IS
  'refuses an adoption that would lose an object, or that PostgreSQL would stop';

CREATE FUNCTION idgen_catalog.adopt_check_rights(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_superuser boolean := (SELECT rolsuper FROM pg_roles WHERE rolname = current_user);
  problem text;
BEGIN
  WITH col AS (
    SELECT * FROM unnest(plan.columns) WHERE is_key OR changes_type
  ), altered (oid, is_made) AS (
    SELECT tbl, plan.kind = 'counter' AND NOT is_inherited AND (is_identity OR seq IS NULL) FROM col
    UNION SELECT seq, false FROM col WHERE plan.kind = 'counter' AND NOT is_inherited
    UNION SELECT host, depth IS NOT NULL FROM unnest(plan.dependents)
  ), lack (rank, what) AS (
    SELECT 1, format('must be owner of %s', pg_describe_object('pg_class'::regclass, c.oid, 0))
      FROM altered a JOIN pg_class c ON c.oid = a.oid WHERE NOT pg_has_role(relowner, 'USAGE')
    UNION
    SELECT 2, format('role %s needs CREATE on schema %s', relowner::regrole, relnamespace::regnamespace)
      FROM altered a JOIN pg_class c ON c.oid = a.oid
     WHERE is_made AND NOT is_superuser AND NOT has_schema_privilege(relowner, relnamespace, 'CREATE')
    UNION
    -- Foreign keys are checked as the table's owner, with the operators of the type.
    SELECT 3, format('role %s needs USAGE on schema %s', relowner::regrole, plan.home)
      FROM col JOIN pg_class c ON c.oid = tbl
     WHERE plan.kind = 'high-low'
       AND NOT has_schema_privilege(relowner, plan.home::regnamespace::oid, 'USAGE')
    UNION
    SELECT 4, format('role %I needs SELECT on sequence %s', current_user, seq)
      FROM col WHERE is_key AND NOT has_sequence_privilege(seq, 'SELECT')
  )
  SELECT what INTO problem FROM lack ORDER BY rank, what COLLATE "C" LIMIT 1;
  IF FOUND THEN
    RAISE insufficient_privilege USING MESSAGE = format('cannot adopt "%s": %s', plan.tbl, problem);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_rights(idgen_catalog.adopt_plan) IS
  'refuses an adoption whose statements the caller could not run';

-- Only the parser knows whether an expression takes the new type. Each is parsed, and never run,
-- with the changed tables and views replaced by WITH queries that have the new types.
CREATE FUNCTION idgen_catalog.adopt_check_types(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tables regclass[] := ARRAY(SELECT DISTINCT tbl FROM unnest(plan.columns) WHERE changes_type);
  path text := concat_ws(', ', 'pg_catalog', CASE WHEN plan.kind = 'high-low' THEN plan.home END,
                         'pg_temp');
  -- Each stand-in may read those before it. Its query is NULL if the parser could not judge it.
  originals regclass[] := tables;
  queries text[] := ARRAY(
    SELECT format('SELECT %s, tableoid FROM ONLY %s',
                  string_agg(concat(CASE WHEN changes_type THEN 'NULL::' || plan.new_type || ' AS ' END,
                                    quote_ident(attname)), ', ' ORDER BY attnum), t.oid)
      FROM unnest(tables) WITH ORDINALITY t (oid, n)
      JOIN pg_attribute ON attrelid = t.oid AND attnum > 0 AND NOT attisdropped
      LEFT JOIN unnest(plan.columns) c ON (c.tbl, c.num) = (attrelid, attnum)
     GROUP BY t.oid, n ORDER BY n);
  probe record;
  query text;
  stand_ins text;
  trigger_condition constant text :=
    $re$^(?:[^'"]|"[^"]*")* FOR EACH ROW WHEN ((?:[^'"]|'[^']*'|"[^"]*")*) EXECUTE FUNCTION $re$;
BEGIN
  FOR probe IN
    SELECT * FROM (
      SELECT catalog, id, depth, rtrim(pg_get_viewdef(id), ';') AS query
        FROM unnest(plan.dependents) WHERE depth > 0
      UNION ALL
      SELECT catalog, id, NULL, format('SELECT %s FROM %s', expression, host) FROM (
        SELECT 'pg_constraint'::regclass, oid, conrelid::regclass, pg_get_expr(conbin, conrelid)
          FROM pg_constraint WHERE conrelid = ANY (tables) AND conislocal
        UNION ALL
        SELECT 'pg_class', indexrelid, indrelid, pg_get_expr(tree, indrelid)
          FROM pg_index JOIN pg_class c ON c.oid = indexrelid,
               LATERAL (VALUES (indexprs), (indpred)) e (tree)
         WHERE NOT relispartition AND indrelid = ANY (originals || ARRAY(
                 SELECT host FROM unnest(plan.dependents) WHERE depth > 0))
        UNION ALL
        SELECT 'pg_statistic_ext', oid, stxrelid, unnest(pg_get_statisticsobjdef_expressions(oid))
          FROM pg_statistic_ext WHERE stxrelid = ANY (tables)
        UNION ALL
        SELECT catalog, id, host, pg_get_expr(tree, host)
          FROM unnest(plan.dependents) JOIN pg_policy p ON (catalog, id) = (p.tableoid, p.oid),
               LATERAL (VALUES (polqual), (polwithcheck)) e (tree)
        UNION ALL
        SELECT catalog, id, host, format('coalesce(%I, %s)', attname, pg_get_expr(adbin, host))
          FROM unnest(plan.dependents) JOIN pg_attrdef d ON (catalog, id) = (d.tableoid, d.oid)
          JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
      ) e (catalog, id, host, expression) WHERE expression IS NOT NULL
      UNION ALL
      SELECT catalog, id, NULL,
             format('SELECT %s FROM %2$s old, %2$s new',
                    substring(pg_get_triggerdef(id) FROM trigger_condition), host)
        FROM unnest(plan.dependents) JOIN pg_trigger t ON (catalog, id) = (t.tableoid, t.oid)
       WHERE tgqual IS NOT NULL AND tgparentid = 0
    ) p ORDER BY depth, id
  LOOP
    -- Quoted text stays in one token, so that nothing in it is replaced. Deparsed SQL has its
    -- keywords in upper case, so any other word after a relation is its alias.
    SELECT string_agg(CASE WHEN n IS NULL OR before ~ ':$' OR after ~ '^\(' THEN token
                           WHEN after ~ '^ [a-z_"]' THEN 'stand_in_' || n
                           ELSE format('stand_in_%s %I', n, (parse_ident(token))[2]) END,
                      '' ORDER BY place)
      INTO query
      FROM (SELECT m[1], place, array_position(originals::text[], m[1]), lag(m[1]) OVER w,
                   lead(m[1]) OVER w || lead(m[1], 2) OVER w
              FROM regexp_matches(probe.query, $re$'[^']*'|(?:[\w.]|"[^"]*")+|[^\w.'"]+$re$, 'g')
                     WITH ORDINALITY t (m, place)
            WINDOW w AS (ORDER BY place)) t (token, place, n, before, after);
    stand_ins := '';
    FOR i IN REVERSE cardinality(originals) .. 1 LOOP
      IF (query || stand_ins) ~ ('\mstand_in_' || i || '\M') THEN
        stand_ins := 'stand_in_' || i || ' AS (' || queries[i] || '), ' || stand_ins;
      END IF;
    END LOOP;

    BEGIN
      IF stand_ins IS NOT NULL THEN
        EXECUTE format('SELECT set_config(''search_path'', %L, true); WITH %s probe AS (%s) SELECT; '
                       'SELECT pg_catalog.set_config(''search_path'', ''pg_catalog, pg_temp'', true)',
                       path, stand_ins, query);
      END IF;
    EXCEPTION WHEN syntax_error_or_access_rule_violation OR feature_not_supported THEN
      -- A stand-in has no primary key to group by and no row type, so other errors prove nothing.
      IF SQLSTATE IN ('42883', '42725', '42804', '42846') AND SQLERRM !~ '\mrecord\M' THEN
        RAISE datatype_mismatch USING
          MESSAGE = format('cannot adopt "%s": %s does not work with type %s', plan.tbl,
                           pg_describe_object(probe.catalog, probe.id, 0), plan.new_type),
          DETAIL = format('It would fail with: %s.', SQLERRM),
          HINT = 'Drop it, and write it for the new type afterwards.';
      END IF;
      stand_ins := NULL;
    END;
    IF probe.depth > 0 THEN
      originals := originals || probe.id::regclass;
      queries := queries || CASE WHEN stand_ins IS NOT NULL THEN query END;
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_types(idgen_catalog.adopt_plan) IS
  'refuses an adoption after which a view or an expression would have the wrong types';

-- Snowflakes are far above the old values, where a CHECK or the partitions may have ended.
CREATE FUNCTION idgen_catalog.adopt_check_room(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  bound record;
  fits boolean;
BEGIN
  FOR bound IN
    SELECT pg_describe_object(k.tableoid, k.oid, 0) AS title, pg_get_expr(conbin, conrelid) AS test,
           CASE WHEN conrelid = 0 THEN 'value' ELSE c.name END AS name
      FROM unnest(plan.columns) c JOIN pg_constraint k
        ON conrelid = c.tbl AND conkey = ARRAY[c.num] OR contypid = ANY (c.domains)
     WHERE plan.kind = 'snowflake' AND contype = 'c' AND NOT c.is_inherited
       -- Another role may have written the test, so only built-in operators are run.
       AND pg_get_expr(conbin, conrelid) !~ '[\w"]\('
       AND NOT EXISTS (SELECT FROM pg_depend
                        WHERE (classid, objid, deptype) = (k.tableoid, k.oid, 'n')
                          AND refclassid <> 'pg_class'::regclass)
    UNION ALL
    SELECT format('the partitioning of %s', c.tbl),
           string_agg(coalesce(pg_get_partition_constraintdef(inhrelid), 'true'), ' OR '), c.name
      FROM unnest(plan.columns) c
      JOIN pg_partitioned_table ON (partrelid, partnatts, partattrs[0]) = (c.tbl, 1, c.num)
      JOIN pg_inherits ON inhparent = c.tbl
     WHERE plan.kind = 'snowflake' AND partstrat <> 'h' AND NOT c.is_inherited
     GROUP BY c.tbl, c.name
  LOOP
    BEGIN
      EXECUTE format('SELECT %s FROM %s.idgen_snowflake_min(now(), $1) sample (%I)',
                     bound.test, plan.home, bound.name) INTO fits USING plan.layout;
    EXCEPTION WHEN numeric_value_out_of_range THEN
      fits := false;
    END;
    IF NOT fits THEN
      RAISE check_violation USING
        MESSAGE = format('cannot adopt "%s": %s admits no snowflake', plan.tbl, bound.title),
        HINT = 'Make room for values from idgen_snowflake_min(now(), layout) up.';
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_room(idgen_catalog.adopt_plan) IS
  'refuses an adoption after which new snowflakes could not be stored';

CREATE FUNCTION idgen_catalog.adopt_block(code text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $body$
DECLARE
  tag text := '$$';
BEGIN
  WHILE strpos(code, tag) > 0 LOOP
    tag := '$_' || substr(tag, 2);
  END LOOP;
  RETURN format('DO %s %s %1$s;', tag, code);
END $body$;
COMMENT ON FUNCTION idgen_catalog.adopt_block(text) IS 'the DO statement that runs this code';

-- The rows may change before the statements run, so these read them again under the lock. Without
-- the move, the same code refuses bad values beforehand.
CREATE FUNCTION idgen_catalog.adopt_position(plan idgen_catalog.adopt_plan, moves boolean)
  RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  refusal text := format('cannot adopt "%s": column "%s" ', plan.tbl, plan.col);
  far text := 'RAISE numeric_value_out_of_range USING MESSAGE = %L || top,
        HINT = %L || %s || %L;';
  step bigint;
  ceiling numeric;
  guard text;
  move text;
BEGIN
  CASE plan.kind
  WHEN 'counter' THEN
    SELECT coalesce(seqincrement, 1), least(seqmax, 2::numeric ^ (8 * typlen - 1) - 1)
      INTO step, ceiling
      FROM unnest(plan.columns) c JOIN pg_type t ON t.oid = c.base
      LEFT JOIN pg_sequence ON seqrelid = c.seq WHERE c.is_key AND NOT c.is_inherited;
    guard := format($code$
  IF top > %s THEN
    RAISE sequence_generator_limit_exceeded USING MESSAGE = %L || top,
      HINT = 'Widen the column or its sequence, or choose another kind.';
  END IF;$code$, round(ceiling - step), refusal || 'has no room above ');
    -- Whole steps, since the values between them may be another node's.
    move := format($code$
  PERFORM setval(%L, (top - (top::numeric - last_value) %% %s)::bigint)
     FROM %1$s WHERE last_value <= top;$code$, plan.counter, step);

  WHEN 'snowflake' THEN
    -- A layout's position can only be read by drawing from it.
    guard := format($code$
  IF top >= %1$s.idgen_snowflake_min(now() + interval '1 day', %2$L) THEN
    IF %1$s.idgen_snowflake(%2$L) <= top THEN
      %3$s
    END IF;
  END IF;$code$, plan.home, plan.layout,
      format(far, refusal || 'is over a day ahead of the layout, at ',
             format('Choose another layout, or move this one for good with: '
                    'SELECT %s.idgen_snowflake_advance(', plan.home),
             'top', format(', %L);', plan.layout)));
    move := format($code$
  IF %1$s.idgen_snowflake(%2$L) <= top THEN
    PERFORM %1$s.idgen_snowflake_advance(top, %2$L);
  END IF;$code$, plan.home, plan.layout);

  WHEN 'high-low' THEN
    -- 36^6 values make a session. A node has 36^4 sessions, a standalone database 36^6.
    guard := format($code$
  IF top / 2176782336 >= 2176782335 OR EXISTS (SELECT FROM %3$s t WHERE t.%4$I < 0) THEN
    RAISE numeric_value_out_of_range USING MESSAGE = %5$L;
  ELSIF top >= 2176782336 AND NOT has_function_privilege(%6$L, 'EXECUTE') THEN
    RAISE insufficient_privilege USING MESSAGE = %7$L;
  ELSIF top / 2176782336 >= 1679616 / 2 THEN
    IF (top / 2176782336 >= 2176782336 / 2 OR %1$s.idgen_current_node() IS NOT NULL)
       AND %1$s.idgen_session(%1$s.idgen_next(%2$L)) <= top / 2176782336 THEN
      %8$s
    END IF;
  END IF;$code$, plan.home, plan.class, plan.tbl, plan.col,
      refusal || 'has a value that is negative, or too large for an id',
      plan.home || '.idgen_advance(bigint)',
      refusal || 'has values whose sessions only a role with EXECUTE on idgen_advance can pass',
      format(far, refusal || 'would use up over half of the sessions, at ',
             format('Choose another kind, or move for good with: SELECT %s.idgen_advance(', plan.home),
             'top / 2176782336 + 1', ');'));
    -- Session 0 is never given out, so most tables need no move, and no right to make one.
    move := format($code$
  IF top >= 2176782336 THEN
    PERFORM %s.idgen_advance(top / 2176782336 + 1);
  END IF;$code$, plan.home);
  END CASE;

  RETURN concat(
    format(E'DECLARE\n  top bigint := greatest(%s);\nBEGIN',
           array_to_string(format('(SELECT max(t.%I) FROM %s t)', plan.col, plan.tbl) || ARRAY(
             SELECT DISTINCT format('(SELECT last_value FROM %s WHERE is_called)', seq)
               FROM unnest(plan.columns) WHERE is_key AND seq IS NOT NULL ORDER BY 1), E',\n    ')),
    guard, CASE WHEN moves THEN move END, E'\nEND');
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_position(idgen_catalog.adopt_plan, boolean) IS
  'code that checks the old values, and moves the generator past them';

CREATE FUNCTION idgen_catalog.adopt_check_values(tbl regclass, block text) RETURNS void
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  -- Policies may hide rows or fail. The statements lift them, and check then.
  IF NOT row_security_active(tbl) THEN
    EXECUTE block;
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_values(regclass, text) IS
  'refuses an adoption whose old values the generator cannot pass';

CREATE FUNCTION idgen_catalog.adopt_access(rel regclass) RETURNS SETOF text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old record;
  -- Default privileges would give the new relation grants that the old one did not have.
  by_default oid[];
  resets_owner boolean;
BEGIN
  SELECT relowner, relnamespace, coalesce(relacl, own) AS acl, own,
         CASE relkind WHEN 'S' THEN 'S' ELSE 'r' END AS acl_kind,
         CASE relkind WHEN 'S' THEN 'SEQUENCE' WHEN 'v' THEN 'VIEW' ELSE 'MATERIALIZED VIEW' END AS noun
    INTO old
    FROM pg_class, acldefault(CASE relkind WHEN 'S' THEN 's' ELSE 'r' END::"char", relowner) own
   WHERE oid = rel;
  by_default := ARRAY(
    SELECT grantee FROM pg_default_acl LEFT JOIN aclexplode(defaclacl) ON true
     WHERE defaclobjtype::text = old.acl_kind AND defaclnamespace IN (0, old.relnamespace));
  resets_owner := by_default <> '{}' OR NOT old.acl @> old.own;

  RETURN NEXT format('ALTER %s %s OWNER TO %s;', old.noun, rel, old.relowner::regrole);
  IF resets_owner THEN
    RETURN QUERY
    SELECT format('REVOKE ALL ON %s FROM %s;', rel, string_agg(DISTINCT
                  CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END, ', '))
      FROM unnest(by_default || old.relowner) role;
  END IF;
  RETURN QUERY
  SELECT format('GRANT %s ON %s TO %s%s;', string_agg(DISTINCT privilege_type || columns, ', '), rel,
                CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
                CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END)
    FROM (SELECT '', old.acl
          UNION ALL SELECT format(' (%I)', attname), attacl FROM pg_attribute WHERE attrelid = rel
         ) list (columns, acl), aclexplode(acl)
   WHERE resets_owner OR grantee <> old.relowner OR columns <> ''
   GROUP BY grantee, is_grantable ORDER BY 1;
  RETURN QUERY
  SELECT format('COMMENT ON %s IS %L;',
                CASE objsubid WHEN 0 THEN format('%s %s', old.noun, rel)
                              ELSE format('COLUMN %s.%I', rel, coalesce(attname, '')) END, description)
    FROM pg_description LEFT JOIN pg_attribute ON (attrelid, attnum) = (objoid, objsubid)
   WHERE (classoid, objoid) = ('pg_class'::regclass, rel) ORDER BY objsubid;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_access(regclass) IS
  'the statements that give a new view or sequence the owner, grants and comments of this one';

-- A default runs as the role that inserts, also through a view or a rule.
CREATE FUNCTION idgen_catalog.adopt_inserters(columns idgen_catalog.adopt_column[]) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (
    WITH RECURSIVE entrance (rel, privilege) AS (
      SELECT tbl::oid, 'INSERT' FROM unnest(columns) WHERE is_key
      UNION
      SELECT ev_class, CASE ev_type WHEN '1' THEN privilege WHEN '2' THEN 'UPDATE'
                                    WHEN '3' THEN 'INSERT' ELSE 'DELETE' END
        FROM entrance
        JOIN pg_depend ON (refclassid, refobjid) = ('pg_class'::regclass, rel)
        JOIN pg_rewrite r ON (classid, objid) = (r.tableoid, r.oid) AND ev_class <> rel
       WHERE ev_type <> '1' OR pg_relation_is_updatable(ev_class, false) <> 0
    )
    SELECT string_agg(DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, ', ')
      FROM entrance JOIN pg_class c ON c.oid = rel,
           LATERAL (SELECT coalesce(relacl, acldefault('r', relowner))
                    UNION ALL SELECT attacl FROM pg_attribute WHERE attrelid = rel AND NOT attisdropped
                   ) list (acl), aclexplode(acl)
     WHERE privilege_type = privilege);
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_inserters(idgen_catalog.adopt_column[]) IS
  'the roles that can make the key''s default run, as a list for GRANT';

CREATE FUNCTION idgen_catalog.adopt_sequence_name(tbl regclass, col name) RETURNS name
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  schema oid;
  stem text;
  suffix text := '_seq';
  tries integer := 0;
BEGIN
  SELECT relnamespace, relname || '_' || col INTO schema, stem FROM pg_class WHERE oid = tbl;
  LOOP
    IF (stem || suffix)::name::text <> stem || suffix THEN
      stem := left(stem, -1);
    ELSIF EXISTS (SELECT FROM pg_class WHERE relnamespace = schema AND relname = stem || suffix)
       OR EXISTS (SELECT FROM pg_type WHERE typnamespace = schema AND typname = stem || suffix) THEN
      tries := tries + 1;
      suffix := '_seq' || tries;
    ELSE
      RETURN stem || suffix;
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_sequence_name(regclass, name) IS
  'a name for a column''s sequence that is free in the table''s schema';

CREATE FUNCTION idgen_catalog.adopt_counter_steps(
    plan idgen_catalog.adopt_plan, free_name name, old_access text[], inserters text)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key record;
  statements text[];
  notes text[];
BEGIN
  SELECT c.*, s.*, t.relowner::regrole AS owner, q.relpersistence,
         q.relnamespace::regnamespace AS schema
    INTO key
    FROM unnest(plan.columns) c JOIN pg_class t ON t.oid = c.tbl
    LEFT JOIN pg_sequence s ON seqrelid = c.seq LEFT JOIN pg_class q ON q.oid = c.seq
   WHERE c.is_key AND NOT c.is_inherited;

  IF key.is_identity THEN
    notes := '{"An identity takes its sequence with it, so a copy takes over the name."}';
    statements := ARRAY[
      format('ALTER SEQUENCE %s RENAME TO %I;', key.seq, free_name),
      format('CREATE SEQUENCE %s AS %s INCREMENT %s MINVALUE %s MAXVALUE %s START %s CACHE %s;',
             key.seq, key.seqtypid::regtype, key.seqincrement, key.seqmin, key.seqmax, key.seqstart,
             key.seqcache),
      format('SELECT setval(%L, last_value, is_called) FROM %s.%I;', key.seq, key.schema, free_name)
    ] || old_access;
  ELSIF key.seq IS NULL THEN
    statements := ARRAY[format('CREATE SEQUENCE %s AS %s;', plan.counter, key.base),
                        format('ALTER SEQUENCE %s OWNER TO %s;', plan.counter, key.owner)];
  ELSE
    notes := 'This locks the sequence, so that nobody draws while it moves.'::text || ARRAY(
      SELECT format('Adopt %s.%I too: it shares the sequence, and nextval slows idgen_incr down.',
                    adrelid::regclass, attname)
        FROM pg_depend JOIN pg_attrdef d ON (classid, objid) = (d.tableoid, d.oid)
        JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
       WHERE (refclassid, refobjid) = ('pg_class'::regclass, key.seq) AND attinhcount = 0
         AND (adrelid, adnum) <> (key.tbl, key.num) AND pg_get_expr(adbin, adrelid) ~ '\mnextval\('
       ORDER BY 1);
    statements := ARRAY[format('ALTER SEQUENCE %s %s;', key.seq,
                               CASE key.relpersistence WHEN 'u' THEN 'SET LOGGED' ELSE 'NO CYCLE' END)];
  END IF;
  RETURN QUERY SELECT 'sequence', CASE n WHEN 1 THEN notes END, statement
                 FROM unnest(statements) WITH ORDINALITY s (statement, n);

  IF key.is_identity OR key.seq IS NULL THEN
    RETURN QUERY SELECT 'default', NULL::text[],
      format('ALTER SEQUENCE %s OWNED BY %s.%I;', plan.counter, key.tbl, key.name);
  END IF;
  -- nextval takes the same grants as idgen_incr, so a serial column gives nobody more.
  IF EXISTS (SELECT FROM unnest(plan.columns)
              WHERE is_key AND (is_identity OR seq IS NULL OR seq <> key.seq)) THEN
    RETURN QUERY SELECT 'default', '{"Whoever inserts needs the sequence."}'::text[],
      format('GRANT USAGE ON SEQUENCE %s TO %s;', plan.counter, inserters) WHERE inserters <> '';
  ELSIF NOT has_sequence_privilege(key.owner::oid, key.seq, 'USAGE, UPDATE') THEN
    RETURN QUERY SELECT 'default', '{"A table is checked and caught up as its owner."}'::text[],
      format('GRANT USAGE ON SEQUENCE %s TO %s;', key.seq, key.owner);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_counter_steps(idgen_catalog.adopt_plan, name, text[], text) IS
  'the steps that give a key a sequence for idgen_incr';

CREATE FUNCTION idgen_catalog.adopt_view_steps(view regclass, access text[])
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old record;
BEGIN
  SELECT CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'MATERIALIZED VIEW' END AS noun,
         relkind = 'm' AS is_stored, relispopulated,
         (SELECT ' USING ' || quote_ident(amname) FROM pg_am WHERE oid = relam) AS method,
         (SELECT ' WITH (' || string_agg(format('%I = %L', option_name, option_value), ', ') || ')'
            FROM pg_options_to_table(reloptions)) AS options,
         (SELECT ' TABLESPACE ' || quote_ident(spcname) FROM pg_tablespace
           WHERE oid = reltablespace) AS place
    INTO old FROM pg_class WHERE oid = view;
  RETURN QUERY VALUES
    ('drop views', NULL::text[], format('DROP %s %s;', old.noun, view)),
    ('views', NULL, format(E'CREATE %s %s%s%s%s AS\n%s%s;', old.noun, view, old.method, old.options,
                           old.place, rtrim(pg_get_viewdef(view), ';'),
                           CASE WHEN old.is_stored THEN ' WITH NO DATA' END));
  RETURN QUERY SELECT 'views', NULL::text[], unnest(access);
  -- Late, so that it runs as the view's owner and under the policies.
  RETURN QUERY SELECT 'refresh', ARRAY[format('Rewrites %s, from the rows of today.', view)],
                      format('REFRESH MATERIALIZED VIEW %s;', view)
                WHERE old.is_stored AND old.relispopulated;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_view_steps(regclass, text[]) IS
  'the steps that drop a view and make it again';

CREATE FUNCTION idgen_catalog.adopt_part_steps(catalog regclass, id oid, host regclass)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  title text;
  removal text;
  creation text;
  -- What follows once all parts exist, such as the triggers that partitions get from their parent.
  setting text;
  firing constant jsonb := '{"D": "DISABLE", "R": "ENABLE REPLICA", "A": "ENABLE ALWAYS"}';
BEGIN
  CASE catalog
  WHEN 'pg_constraint'::regclass THEN
    SELECT format('CONSTRAINT %I ON %s', conname, host),
           format('ALTER TABLE %s DROP CONSTRAINT %I;', host, conname),
           format('ALTER TABLE %s ADD CONSTRAINT %I %s;', host, conname, pg_get_constraintdef(id))
      INTO title, removal, creation FROM pg_constraint WHERE oid = id;
  WHEN 'pg_trigger'::regclass THEN
    SELECT format('TRIGGER %I ON %s', tgname, host),
           CASE tgparentid WHEN 0 THEN format('DROP TRIGGER %I ON %s;', tgname, host) END,
           CASE tgparentid WHEN 0 THEN pg_get_triggerdef(id) || ';' END,
           format('ALTER TABLE ONLY %s ', host) || (firing ->> tgenabled::text)
             || format(' TRIGGER %I;', tgname)
      INTO title, removal, creation, setting FROM pg_trigger WHERE oid = id;
  WHEN 'pg_rewrite'::regclass THEN
    SELECT format('RULE %I ON %s', rulename, host), format('DROP RULE %I ON %s;', rulename, host),
           pg_get_ruledef(id),
           format('ALTER TABLE %s ', host) || (firing ->> ev_enabled::text)
             || format(' RULE %I;', rulename)
      INTO title, removal, creation, setting FROM pg_rewrite WHERE oid = id;
  WHEN 'pg_policy'::regclass THEN
    SELECT format('POLICY %I ON %s', polname, host), format('DROP POLICY %I ON %s;', polname, host),
           format('CREATE POLICY %I ON %s AS %s FOR %s TO %s%s%s;', polname, host,
                  CASE WHEN polpermissive THEN 'PERMISSIVE' ELSE 'RESTRICTIVE' END,
                  CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE'
                              WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
                  (SELECT string_agg(CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END, ', ')
                     FROM unnest(polroles) role),
                  ' USING (' || pg_get_expr(polqual, host) || ')',
                  ' WITH CHECK (' || pg_get_expr(polwithcheck, host) || ')')
      INTO title, removal, creation FROM pg_policy WHERE oid = id;
  WHEN 'pg_attrdef'::regclass THEN
    SELECT format('ALTER VIEW %s ALTER %I SET DEFAULT %s;', host, attname, pg_get_expr(adbin, host))
      INTO creation
      FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum) WHERE oid = id;
  WHEN 'pg_class'::regclass THEN
    SELECT format('INDEX %s', id::regclass), pg_get_indexdef(id) || ';',
           (SELECT format('ALTER INDEX %s SET TABLESPACE %I;', id::regclass, spcname)
              FROM pg_tablespace WHERE oid = reltablespace)
      INTO title, creation, setting FROM pg_class WHERE oid = id;
  END CASE;

  RETURN QUERY
  SELECT phase, NULL::text[], statement
    FROM (VALUES ('drop parts', removal), ('parts', creation), ('settings', setting))
           s (phase, statement)
   WHERE statement IS NOT NULL
  UNION ALL
  SELECT 'settings', NULL, format('COMMENT ON %s IS %L;', title, description)
    FROM pg_description WHERE (classoid, objoid) = (catalog, id);
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_part_steps(regclass, oid, regclass) IS
  'the steps that drop a foreign key, trigger, rule, policy, default or index and make it again';

CREATE FUNCTION idgen_catalog.adopt_frame_steps(plan idgen_catalog.adopt_plan)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tables regclass[] := ARRAY(
    SELECT tbl FROM unnest(plan.columns) WHERE (is_key OR changes_type) AND NOT is_inherited
    UNION SELECT host FROM unnest(plan.dependents) WHERE catalog = 'pg_constraint'::regclass);
BEGIN
  RETURN QUERY VALUES
    ('lock', ARRAY[
       format('Moves %s.%I to kind %s. Run all of this in one transaction.',
              plan.tbl, plan.col, plan.kind),
       'lastval() and currval() will not see the new ids, and may return another table''s. '
       'Use RETURNING.'
     ] || ARRAY(SELECT 'No table is rewritten.' FROM unnest(plan.columns)
                 HAVING NOT bool_or(changes_type)),
     (SELECT format('LOCK TABLE %s;', string_agg(t::text, ', ' ORDER BY t <> plan.tbl, t::text))
        FROM unnest(tables) t)),
    -- An older snapshot would miss the rows that were written while the lock was awaited.
    ('lock', NULL, $code$DO $do$ BEGIN
  PERFORM pg_catalog.set_config('adopting.path', pg_catalog.current_setting('search_path'), true);
  SET LOCAL search_path = pg_catalog, pg_temp;
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    RAISE invalid_transaction_state USING MESSAGE = 'adopting needs isolation level READ COMMITTED';
  END IF;
END $do$;$code$),
    ('end', NULL, $code$DO $do$ BEGIN
  PERFORM set_config('search_path', current_setting('adopting.path'), true);
END $do$;$code$);
  RETURN QUERY
  SELECT 'type', '{"Views and constraints must find the operators of the type."}'::text[],
         format('SET LOCAL search_path = pg_catalog, %s, pg_temp;', plan.home)
   WHERE plan.kind = 'high-low';

  -- The highest value and the foreign keys must see every row.
  RETURN QUERY
  SELECT phase, NULL::text[], format('ALTER TABLE %s %s ROW LEVEL SECURITY;', c.oid::regclass, verb)
    FROM pg_class c, (VALUES ('lock', 'NO FORCE'), ('settings', 'FORCE')) s (phase, verb)
   WHERE relforcerowsecurity
     AND c.oid = ANY (tables || ARRAY(SELECT tbl FROM unnest(plan.columns) WHERE changes_type))
   ORDER BY 3;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_frame_steps(idgen_catalog.adopt_plan) IS
  'the steps that lock the tables and set the scene, and those that put it back';

CREATE FUNCTION idgen_catalog.adopt_column_steps(plan idgen_catalog.adopt_plan)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  to_ids boolean := plan.kind = 'high-low';
  -- A pattern for format(), which takes the integer, the schema and the class.
  conversion text := '%2$s.idgen_make(%1$s::bigint / 2176782336, %1$s::bigint %% 2176782336, %3$L)';
BEGIN
  RETURN QUERY
  SELECT 'old default',
         CASE attidentity WHEN 'a' THEN '{"An INSERT may then give a value of its own."}'::text[] END,
         format('ALTER TABLE %s ALTER %I DROP IDENTITY;', tbl, name)
    FROM unnest(plan.columns) JOIN pg_attribute ON (attrelid, attnum) = (tbl, num)
   WHERE is_key AND is_identity;
  RETURN QUERY
  SELECT 'old default', NULL::text[],
         format('ALTER TABLE %s%s ALTER %I DROP DEFAULT;',
                CASE WHEN NOT is_key THEN 'ONLY ' END, tbl, name)
    FROM unnest(plan.columns)
   WHERE to_ids AND CASE WHEN is_key THEN NOT is_inherited ELSE old_default IS NOT NULL END;

  -- One statement for a table's columns rewrites it once, and keeps a CHECK between them valid.
  RETURN QUERY
  SELECT 'type',
         format('Rewrites %s%s.', c.tbl,
                CASE WHEN t.relhassubclass THEN ' and the tables under it' END) || ARRAY(
           SELECT DISTINCT format('Publication %I sends it: change the type on its subscribers too.',
                                  pubname)
             FROM pg_publication_tables
            WHERE format('%I.%I', schemaname, tablename) IN (
                    SELECT c.tbl::text UNION SELECT relid::text FROM pg_partition_tree(c.tbl))),
         format('ALTER TABLE %s %s;', c.tbl, string_agg(
           format('ALTER %I TYPE %s', c.name, plan.new_type) || CASE WHEN to_ids
             THEN E'\n  USING ' || format(conversion, quote_ident(c.name), plan.home, plan.class)
             ELSE '' END, E',\n  ' ORDER BY c.num))
    FROM unnest(plan.columns) c JOIN pg_class t ON t.oid = c.tbl
   WHERE c.changes_type AND NOT c.is_inherited GROUP BY c.tbl, t.relhassubclass ORDER BY c.tbl::text;

  RETURN QUERY
  SELECT 'default', ARRAY(
           SELECT DISTINCT CASE
                    WHEN seq IS NULL THEN format('Replaces the default %s.', old_default)
                    ELSE format('Sequence %s stays. Drop it if nothing else uses it.', seq) END
             FROM unnest(plan.columns)
            WHERE is_key AND old_default IS NOT NULL
              AND (seq IS NULL OR plan.kind <> 'counter' OR seq::text <> plan.counter) ORDER BY 1),
         format('ALTER TABLE %s ALTER %I SET DEFAULT %s.%s;', plan.tbl, plan.col, plan.home,
                CASE plan.kind WHEN 'counter' THEN format('idgen_incr(%L::regclass)', plan.counter)
                               WHEN 'snowflake' THEN format('idgen_snowflake(%L)', plan.layout)
                               ELSE format('idgen_next(%L)', plan.class) END);
  RETURN QUERY
  SELECT 'default', NULL::text[], format('ALTER TABLE ONLY %s ALTER %I SET DEFAULT %s;', tbl, name,
                                         format(conversion, old_default, plan.home, plan.class))
    FROM unnest(plan.columns) WHERE to_ids AND NOT is_key AND old_default IS NOT NULL;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_column_steps(idgen_catalog.adopt_plan) IS
  'the steps that change the types and defaults of the columns';

CREATE FUNCTION idgen_catalog.adopt_make_plan(
    home regnamespace, tbl regclass, kind text, class text, layout text, key name)
  RETURNS idgen_catalog.adopt_plan
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT home::text, kind, class, layout,
         CASE kind WHEN 'snowflake' THEN 'bigint' WHEN 'high-low' THEN home::text || '.idgen' END,
         coalesce((SELECT c.seq::text FROM unnest(found.columns) c
                    WHERE c.is_key AND NOT c.is_inherited),
                  (SELECT format('%s.%I', t.relnamespace::regnamespace,
                                 idgen_catalog.adopt_sequence_name(tbl, key))
                     FROM pg_class t WHERE t.oid = tbl)),
         tbl, key, found.columns, ARRAY(SELECT idgen_catalog.adopt_dependents(found.columns))
    FROM (SELECT array_agg(c) FROM idgen_catalog.adopt_columns(tbl, key, kind) c) found (columns);
END;
COMMENT ON FUNCTION idgen_catalog.adopt_make_plan(regnamespace, regclass, text, text, text, name) IS
  'what an adoption touches';

CREATE FUNCTION idgen_catalog.adopt_statements(plan idgen_catalog.adopt_plan) RETURNS SETOF text
  LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.adopt_check_rights(plan);
  SELECT idgen_catalog.adopt_check_objects(plan);
  SELECT idgen_catalog.adopt_check_types(plan);
  SELECT idgen_catalog.adopt_check_room(plan);
  SELECT idgen_catalog.adopt_check_values(
    (plan).tbl, idgen_catalog.adopt_block(idgen_catalog.adopt_position(plan, false)));

  -- A comment shares a row with its statement, since some drivers refuse an empty one.
  SELECT concat((SELECT string_agg('-- ' || translate(note, E'\n\r', '  ') || E'\n', '')
                   FROM unnest(step.notes) note), step.statement)
    FROM (
      SELECT s.phase, s.notes, s.statement, 0, '', s.ordinality
        FROM idgen_catalog.adopt_frame_steps(plan) WITH ORDINALITY s
      UNION ALL
      SELECT 'position', '{"New ids start above every old one."}',
             idgen_catalog.adopt_block(idgen_catalog.adopt_position(plan, true)), 1, '', 1
      UNION ALL
      SELECT s.phase, s.notes, s.statement, 1, '', s.ordinality
        FROM idgen_catalog.adopt_column_steps(plan) WITH ORDINALITY s
      UNION ALL
      SELECT s.phase, s.notes, s.statement, 2, '', s.ordinality
        FROM unnest((plan).columns) c,
             idgen_catalog.adopt_counter_steps(
               plan, idgen_catalog.adopt_sequence_name(c.tbl, c.name),
               ARRAY(SELECT idgen_catalog.adopt_access(c.seq) WHERE c.is_identity),
               idgen_catalog.adopt_inserters((plan).columns)) WITH ORDINALITY s
       WHERE (plan).kind = 'counter' AND c.is_key AND NOT c.is_inherited
      UNION ALL
      SELECT s.phase, s.notes, s.statement,
             CASE s.phase WHEN 'drop views' THEN -d.depth ELSE d.depth END, d.host::text, s.ordinality
        FROM unnest((plan).dependents) d,
             idgen_catalog.adopt_view_steps(d.host, ARRAY(SELECT idgen_catalog.adopt_access(d.host)))
               WITH ORDINALITY s
       WHERE d.depth IS NOT NULL
      UNION ALL
      SELECT s.phase, s.notes, s.statement, 0, s.statement, 1
        FROM unnest((plan).dependents) d, idgen_catalog.adopt_part_steps(d.catalog, d.id, d.host) s
       WHERE d.depth IS NULL
    ) step (phase, notes, statement, rank, object, n)
   ORDER BY array_position(ARRAY['lock', 'sequence', 'position', 'drop parts', 'drop views',
                                 'old default', 'type', 'default', 'views', 'parts', 'settings',
                                 'refresh', 'end'], step.phase),
            step.rank, step.object COLLATE "C", step.n;
END;
COMMENT ON FUNCTION idgen_catalog.adopt_statements(idgen_catalog.adopt_plan) IS
  'refuses an adoption, or puts its steps in order';

-- The settings make the constants in a view's text read back the same in any session.
CREATE FUNCTION @extschema@.idgen_adopt_ddl(
    tbl regclass,
    kind text DEFAULT 'counter',
    class text DEFAULT NULL,
    layout text DEFAULT 'twitter',
    col name DEFAULT NULL) RETURNS SETOF text
  LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
  SET DateStyle = 'ISO' SET IntervalStyle = 'postgres' SET extra_float_digits = 3
  SET quote_all_identifiers = off SET standard_conforming_strings = on
BEGIN ATOMIC
  SELECT idgen_catalog.adopt_check_call(idgen_catalog.home(), tbl, kind, class, layout);
  SELECT idgen_catalog.adopt_statements(idgen_catalog.adopt_make_plan(
    idgen_catalog.home(), tbl, kind, class, layout, idgen_catalog.adopt_key(tbl, col)));
END;
COMMENT ON FUNCTION @extschema@.idgen_adopt_ddl(regclass, text, text, text, name) IS
  'the statements that move an integer key to a counter, snowflakes or high-low ids';

-- The edition as a whole: its version, who may use its objects, and its removal.

CREATE FUNCTION idgen_catalog.portable_version() RETURNS text
  LANGUAGE sql STABLE RETURN '1.1';

CREATE FUNCTION @extschema@.idgen_edition() RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE RETURN 'portable';

CREATE VIEW idgen_catalog.member AS
  SELECT oid, 'FUNCTION' AS kind, oid::regprocedure::text AS identity, proname AS name,
         pronamespace = 'idgen_catalog'::regnamespace AS is_internal, proacl AS privileges
    FROM pg_proc
   WHERE pronamespace = 'idgen_catalog'::regnamespace
      OR pronamespace = idgen_catalog.home() AND proname = ANY (@members@) AND proowner = idgen_catalog.owner()
  UNION ALL
  SELECT oid, CASE relkind WHEN 'v' THEN 'VIEW' WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END, oid::regclass::text,
         relname, relnamespace = 'idgen_catalog'::regnamespace, relacl
    FROM pg_class
   WHERE relnamespace = 'idgen_catalog'::regnamespace AND relkind IN ('r', 'S', 'v')
      OR relnamespace = idgen_catalog.home() AND relname = ANY (@members@) AND relkind = 'v';

-- Also from those whom ALTER DEFAULT PRIVILEGES gives each new object, as some clouds have it.
CREATE FUNCTION idgen_catalog.revoke_all(object text, privileges aclitem[]) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  EXECUTE format('REVOKE ALL ON %s FROM %s CASCADE', object, concat_ws(', ', 'PUBLIC', (
    SELECT string_agg(DISTINCT grantee::regrole::text, ', ') FROM aclexplode(privileges)
     WHERE grantee NOT IN (0, idgen_catalog.owner()))));
END $$;

-- Leaves those objects as they are, so that an update keeps what has been granted. Anyone may call an
-- internal function: it has the caller's rights, or checks them.
CREATE FUNCTION idgen_catalog.reset_privileges(kept oid[] DEFAULT '{}') RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  new record;
  object text;
BEGIN
  PERFORM idgen_catalog.revoke_all('SCHEMA idgen_catalog', nspacl) FROM pg_namespace
    WHERE nspname = 'idgen_catalog';
  GRANT USAGE ON SCHEMA idgen_catalog TO PUBLIC;
  FOR new IN SELECT * FROM idgen_catalog.member WHERE oid <> ALL (kept) LOOP
    object := replace(new.kind, 'VIEW', 'TABLE') || ' ' || new.identity;
    PERFORM idgen_catalog.revoke_all(object, new.privileges);
    IF new.name IN ('member', 'numbering_trigger') THEN
      EXECUTE format('GRANT SELECT ON %s TO PUBLIC', object);
    ELSIF new.kind <> 'FUNCTION' THEN
      EXECUTE format('GRANT SELECT ON %s TO pg_database_owner WITH GRANT OPTION', object);
      IF NOT new.is_internal THEN
        EXECUTE format('GRANT SELECT ON %s TO pg_monitor', object);
      END IF;
    ELSIF NOT new.is_internal AND (SELECT prosecdef FROM pg_proc WHERE oid = new.oid) THEN
      EXECUTE format('GRANT EXECUTE ON %s TO pg_database_owner WITH GRANT OPTION', object);
    ELSE
      EXECUTE format('GRANT EXECUTE ON %s TO PUBLIC', object);
    END IF;
  END LOOP;
END $$;

-- Nothing cascades, so it refuses while anything of yours depends on idgen.
CREATE FUNCTION idgen_catalog.remove() RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
DECLARE
  home constant regnamespace := idgen_catalog.home();
  views constant text := (SELECT string_agg(identity, ', ') FROM idgen_catalog.member
                           WHERE kind = 'VIEW' AND NOT is_internal);
  functions constant text := (SELECT string_agg(identity, ', ') FROM idgen_catalog.member
                               WHERE kind = 'FUNCTION' AND NOT is_internal);
  dependents constant text := (
    SELECT string_agg(DISTINCT pg_describe_object(classid, objid, objsubid), ', ')
      FROM pg_depend JOIN idgen_catalog.member m ON m.oid = refobjid
     WHERE refclassid = CASE kind WHEN 'FUNCTION' THEN 'pg_proc' ELSE 'pg_class' END::regclass AND deptype = 'n'
       AND coalesce((SELECT ev_class FROM pg_rewrite WHERE classid = tableoid AND oid = objid),
                    (SELECT conrelid FROM pg_constraint WHERE classid = tableoid AND oid = objid), objid)
           NOT IN (SELECT oid FROM idgen_catalog.member));
BEGIN
  IF dependents IS NOT NULL THEN
    RAISE dependent_objects_still_exist USING MESSAGE = 'cannot remove idgen because other objects depend on it',
      DETAIL = dependents;
  END IF;
  EXECUTE format('DROP VIEW %s; DROP FUNCTION %s; DROP SCHEMA idgen_catalog CASCADE; DROP DOMAIN %s.idgen',
                 views, functions, home);
END $$;
$idgen_script$;
  -- Those of the native edition. The ones whose object is absent here are passed over.
  comments constant pg_catalog.text[] := ARRAY[
$c$COMMENT ON FUNCTION @extschema@.idgen_edition() IS 'native or portable';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_in(cstring, oid, integer) IS 'I/O';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_out(@extschema@.idgen) IS 'I/O';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_recv(internal, oid, integer) IS 'I/O';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_send(@extschema@.idgen) IS 'I/O';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_typmod_in(cstring[]) IS 'I/O of the class modifier';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_typmod_out(integer) IS 'I/O of the class modifier';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_enforce_class(@extschema@.idgen, integer, boolean) IS
  'checks an id against the class modifier';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_to_text(@extschema@.idgen) IS
  'the cast to text and varchar';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_to_char(@extschema@.idgen) IS 'the cast to char';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_from_text(text) IS 'the cast from text and varchar';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_from_text(bpchar) IS 'the cast from char';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_eq(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of = operator';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_ne(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of <> operator';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_lt(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of < operator';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_le(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of <= operator';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_gt(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of > operator';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_ge(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of >= operator';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_cmp(@extschema@.idgen, @extschema@.idgen) IS
  'less, equal or greater';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_sortsupport(internal) IS 'sort support';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_hash(@extschema@.idgen) IS 'hash';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_hash_extended(@extschema@.idgen, bigint) IS
  'hash with a seed';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_smaller(@extschema@.idgen, @extschema@.idgen) IS
  'smaller of two';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_larger(@extschema@.idgen, @extschema@.idgen) IS
  'larger of two';$c$,
$c$COMMENT ON FUNCTION @extschema@.right(@extschema@.idgen, integer) IS
  'the same as right(id::text, n)';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_suffix(text) IS 'a class as right(id, 3) prints it';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_make(bigint, bigint, text) IS 'the id with these parts';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_session(@extschema@.idgen) IS 'the session of an id';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_counter(@extschema@.idgen) IS 'the counter of an id';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_class(@extschema@.idgen) IS
  'the class of an id, without fill';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_class_number(@extschema@.idgen) IS
  'the class of an id as a number';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_class_number(text) IS 'a class as a number';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_class_name(integer) IS 'the class with this number';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_node(@extschema@.idgen) IS 'the node that made an id';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_url(@extschema@.idgen) IS
  'an id filled with 0, for use in a URL';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_is_valid(text) IS 'whether the text reads as an id';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_try(text) IS 'the id, or NULL if the text is none';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_is(@extschema@.idgen, text) IS
  'whether an id has this class, however it is spelled';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_gist_consistent(internal, @extschema@.idgen, smallint, oid, internal) IS
  'GiST support';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_gist_union(internal, internal) IS 'GiST support';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_gist_compress(internal) IS 'GiST support';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_gist_penalty(internal, internal, internal) IS 'GiST support';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_gist_picksplit(internal, internal) IS 'GiST support';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_gist_same(bytea, bytea, internal) IS 'GiST support';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_gist_fetch(internal) IS 'GiST support';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_gist_sortsupport(internal) IS 'GiST support';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_class_lt(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of ~<~ operator';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_class_le(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of ~<=~ operator';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_class_gt(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of ~>~ operator';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_class_ge(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of ~>=~ operator';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_class_cmp(@extschema@.idgen, @extschema@.idgen) IS
  'less, equal or greater, by class first';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_class_sortsupport(internal) IS 'sort support';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_create_class(regclass, text, name) IS
  'makes the partition for one class in a table that is partitioned by idgen_class_ops';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_classes() IS
  'each table whose primary key is one idgen column, with its class if that is known';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_find(@extschema@.idgen) IS
  'the row that has this key, in any table that the caller may read';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_set_node(integer) IS 'numbers this database, from commit on';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_current_node() IS 'this database''s node number, or NULL';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_next(text) IS 'a new high-low id of this class';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_lease(text) IS
  'leases a session to an application that makes ids itself';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_release(uuid, bigint) IS
  'parks a leased session; false if the token is unknown or used';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_advance(bigint) IS
  'moves the frontier up to this session, retires those below, returns the frontier';$c$,
$c$COMMENT ON VIEW @extschema@.idgen_sessions IS 'the frontier and the sessions in use or parked';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_incr(regclass) IS
  'the next value of a sequence, which is never returned again';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_segment(regclass, bigint) IS
  'consecutive values of a sequence, for a client to hand out';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_serial(regclass, text, text) IS
  'a serial number that starts again in each period';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_serial_set(regclass, bigint, text, text) IS
  'moves this period''s count up to last, never back, and returns it';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_gapless(text, text, text, timestamptz) IS
  'the next number of a series with no holes; holds the series until commit';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_gapless_set(text, bigint, text, text, timestamptz) IS
  'moves a period''s count up to last, never back, and returns it';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_gapless_drop(text) IS 'forgets a series; false if there is none';$c$,
$c$COMMENT ON VIEW @extschema@.idgen_gapless_series IS 'the last number of each series and period';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_number_rows(regclass, name, text, text, name[], name, text, text)
  IS 'makes a table fill a column with numbers that have no holes';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_stop_numbering(regclass, name) IS
  'undoes idgen_number_rows; the numbers and the series stay';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_holes(regclass, name) IS
  'the ranges of gapless numbers that were given out and that no row has';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_number_row() IS
  'for the triggers of idgen_number_rows: offers a row the next number';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_has_number("any") IS
  'for the triggers of idgen_number_rows: whether the first argument is neither NULL nor empty';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_take_number(oid, text, "any") IS
  'for the triggers of idgen_number_rows: counts the number of a row that was stored';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_snowflake(text) IS 'a new snowflake';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_snowflake_advance(bigint, text) IS
  'moves one layout past this id, for good; returns its position';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_snowflake_parts(bigint, text) IS 'the fields of a snowflake';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_snowflake_time(bigint, text) IS 'the time of a snowflake';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_snowflake_min(timestamptz, text) IS
  'the lowest snowflake of a moment';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_snowflake_make(timestamptz, integer, integer, text) IS
  'the snowflake that has these fields';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_uuid4() IS 'a random UUID';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_uuid7() IS
  'a time-ordered UUID that increases across connections';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_uuid7_time(uuid) IS 'the time of a version 7 UUID, or NULL';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_uuid7_min(timestamptz) IS
  'the lowest version 7 UUID of a moment';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_uuid7_at(timestamptz) IS 'a new version 7 UUID of a moment';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_create_key(text, bytea) IS
  'stores an AES key for masks, random by default';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_drop_key(text) IS 'drops a key for good';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_mask(@extschema@.idgen, text) IS
  'an id in a form that gives away only its class';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_unmask(text, text) IS 'the inverse of idgen_mask';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_mask_bigint(bigint, text, integer, text) IS
  'a number permuted within 63 bits or some decimal digits';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_unmask_bigint(bigint, text, integer, text) IS
  'the inverse of idgen_mask_bigint';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_mask_code(bigint, text, integer, text) IS
  'a number as a short code that gives nothing away';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_unmask_code(text, text, integer, text) IS
  'the inverse of idgen_mask_code, or NULL if the text is no such code';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_register_node(text) IS
  'a stable, distinct node number for this name';$c$,
$c$COMMENT ON VIEW @extschema@.idgen_nodes IS 'the numbers that idgen_register_node has given out';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_shard(bigint, integer) IS
  'id % shards, a negative id read as unsigned';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_shard(@extschema@.idgen, integer) IS
  '(session + counter) % shards';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_shard(uuid, integer) IS
  'the last 7 bytes % shards';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_int8_modulo_hash(bigint, bigint) IS
  'partitioning hash';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_int4_modulo_hash(integer, bigint) IS
  'partitioning hash';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_int2_modulo_hash(smallint, bigint) IS
  'partitioning hash';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_modulo_hash(@extschema@.idgen, bigint) IS
  'partitioning hash';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_uuid_modulo_hash(uuid, bigint) IS
  'partitioning hash';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_shard_column(regclass) IS
  'the column by whose idgen_shard a table is partitioned, or NULL';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_create_shards(regclass, integer, name[]) IS
  'makes a table''s shards, locally or spread over postgres_fdw servers';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_shard_ddl(regclass, name) IS
  'the statements that make a table''s shards on one of its servers';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_adopt_ddl(regclass, text, text, text, name) IS
  'the statements that move an integer key to a counter, snowflakes or high-low ids';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_catch_up(regclass) IS
  'moves generators past this node''s ids in one table or in all, and returns what it moved';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_catch_up_plan(regclass) IS
  'the rows and warnings that idgen_catch_up would give; moves nothing';$c$,
$c$COMMENT ON VIEW @extschema@.idgen_status IS
  'how far each generator has come that is in use or named in a default';$c$,
$c$COMMENT ON FUNCTION @extschema@.idgen_check() IS 'what is wrong or soon will be, with a fix for each';$c$
  ];

  home pg_catalog.name := coalesce(chosen_schema, pg_catalog.current_schema());
  callers_path constant pg_catalog.text := pg_catalog.current_setting('search_path');
  callers_messages constant pg_catalog.text := pg_catalog.current_setting('client_min_messages');
  earlier pg_catalog.oid[] := '{}';
  owner pg_catalog.name;
  members pg_catalog.name[];
  statement pg_catalog.text;
BEGIN
  SET LOCAL search_path = pg_catalog, pg_temp;
  SET LOCAL client_min_messages = warning;
  IF current_setting('server_version_num')::integer < 140000 THEN
    RAISE feature_not_supported USING MESSAGE = 'idgen needs PostgreSQL 14 or later';
  ELSIF EXISTS (SELECT FROM pg_extension WHERE extname = 'idgen') THEN
    RAISE duplicate_object USING MESSAGE = 'this database has the native edition of idgen',
      HINT = 'idgen-move copies it to a database with the portable edition.';
  END IF;
  members := ARRAY(SELECT DISTINCT hit[1] FROM regexp_matches(
    script, 'CREATE (?:FUNCTION|VIEW) @extschema@[.]([a-z0-9_]+)', 'g') hit ORDER BY 1);

  IF NOT EXISTS (SELECT FROM pg_proc JOIN pg_namespace n ON n.oid = pronamespace
                  WHERE nspname = 'idgen_catalog' AND proname = 'portable_version') THEN
    IF home IS NULL OR starts_with(home, 'pg_') THEN
      RAISE invalid_schema_name USING MESSAGE = 'no schema has been selected to create in';
    ELSIF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = home) THEN
      EXECUTE format('CREATE SCHEMA %I; GRANT USAGE ON SCHEMA %1$I TO PUBLIC', home);
    END IF;
    -- Fails, as it must, if someone made the schema beforehand.
    CREATE SCHEMA idgen_catalog;
    COMMENT ON SCHEMA idgen_catalog IS 'the stored state and the workings of idgen';
  ELSE
    -- The update calls what is there, which its owner could have changed.
    owner := (SELECT pg_get_userbyid(nspowner) FROM pg_namespace WHERE nspname = 'idgen_catalog');
    IF owner <> current_user THEN
      RAISE insufficient_privilege USING MESSAGE = 'only its owner may update idgen',
        HINT = format('Connect as "%s".', owner);
    END IF;
    SELECT nspname INTO home FROM pg_namespace WHERE oid = idgen_catalog.home();
    IF home <> chosen_schema THEN
      RAISE duplicate_object USING MESSAGE = format('idgen is already in schema "%s"', home);
    ELSIF string_to_array(idgen_catalog.portable_version(), '.')::integer[]
          > string_to_array('1.1', '.')::integer[] THEN
      RAISE object_not_in_prerequisite_state USING MESSAGE = format(
        'this database has idgen %s, which is later than this file', idgen_catalog.portable_version());
    ELSIF EXISTS (SELECT FROM pg_proc WHERE pronamespace = idgen_catalog.home()
                     AND proname = ANY (members) AND pg_get_userbyid(proowner) <> current_user) THEN
      RAISE duplicate_function USING
        MESSAGE = format('another role has a function with one of idgen''s names in schema "%s"', home);
    END IF;
    earlier := ARRAY(SELECT oid FROM idgen_catalog.member WHERE privileges IS NOT NULL);
    -- Code is replaced, and what holds state stays.
    script := regexp_replace(script, '^CREATE (?=FUNCTION|VIEW)', 'CREATE OR REPLACE ', 'gw');
    script := regexp_replace(script, '^CREATE (TABLE|SEQUENCE|TYPE|DOMAIN) [^;]*;',
      E'DO $new$ BEGIN \\& EXCEPTION WHEN duplicate_table OR duplicate_object THEN END $new$;', 'gw');
  END IF;

  IF home ~ E'["$''\\\\]' THEN
    RAISE invalid_name USING MESSAGE = 'the name of the schema must not hold a quote, a $ or a backslash';
  END IF;
  BEGIN
    EXECUTE replace(replace(script, '@members@', quote_literal(members)), '@extschema@', quote_ident(home));
  EXCEPTION WHEN OTHERS THEN
    -- Without the whole script as its context.
    RAISE USING ERRCODE = SQLSTATE, MESSAGE = SQLERRM;
  END;
  PERFORM idgen_catalog.reset_privileges(earlier), idgen_catalog.bind_aes();
  FOREACH statement IN ARRAY comments LOOP
    BEGIN
      EXECUTE replace(statement, '@extschema@', quote_ident(home));
    EXCEPTION WHEN undefined_function OR undefined_table THEN
    END;
  END LOOP;

  PERFORM set_config('client_min_messages', callers_messages, true),
          set_config('search_path', callers_path, true);
END $idgen_installer$;
