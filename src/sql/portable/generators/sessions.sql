CREATE OR REPLACE FUNCTION idgen_catalog.last_drawn() RETURNS bigint
  LANGUAGE sql RETURN coalesce(pg_sequence_last_value('idgen_catalog.cursor'), idgen_catalog.field_size());

-- Using the cursor first waits for an idgen_set_node that is under way.
CREATE OR REPLACE FUNCTION idgen_catalog.lock_sessions() RETURNS void
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.last_drawn();
  SELECT idgen_catalog.lock_briefly('idgen_catalog.cursor');
END;

-- A dump reads its sequences one after another, and so can have a cursor beyond its frontier.
CREATE OR REPLACE FUNCTION idgen_catalog.next_session() RETURNS bigint
  LANGUAGE sql
  RETURN (SELECT greatest(last_value, idgen_catalog.last_drawn() / 4000000000 + 1)
            FROM idgen_catalog.frontier);

CREATE OR REPLACE FUNCTION idgen_catalog.require_sessions(next_session bigint, session_end bigint) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF next_session >= session_end THEN
    RAISE sequence_generator_limit_exceeded USING MESSAGE = 'all sessions of this node are used up',
      HINT = 'Give the database a higher, unused number with idgen_set_node.';
  END IF;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.take_session() RETURNS bigint
  LANGUAGE sql
BEGIN ATOMIC
  SELECT idgen_catalog.require_sessions(idgen_catalog.next_session(), last_value)
    FROM idgen_catalog.session_end;
  SELECT setval('idgen_catalog.frontier', idgen_catalog.next_session() + 1) - 1;
END;

CREATE OR REPLACE FUNCTION idgen_catalog.end_server_session() RETURNS bigint
  LANGUAGE sql
  RETURN setval('idgen_catalog.cursor',
                idgen_catalog.last_drawn() / 4000000000 * 4000000000 + idgen_catalog.field_size());

-- Draws under the lock, from a new session if nobody has taken one meanwhile.
CREATE OR REPLACE FUNCTION idgen_catalog.draw_anew() RETURNS bigint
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

CREATE OR REPLACE FUNCTION idgen_catalog.is_beyond_session(drawn bigint) RETURNS boolean
  LANGUAGE sql IMMUTABLE RETURN drawn % 4000000000 >= idgen_catalog.field_size();

CREATE OR REPLACE FUNCTION idgen_catalog.draw_from_cursor() RETURNS bigint
  LANGUAGE sql RETURN CASE WHEN idgen_catalog.ready_for('idgen_next()') THEN nextval('idgen_catalog.cursor') END;

CREATE OR REPLACE FUNCTION idgen_catalog.print_drawn(drawn bigint) RETURNS text
  LANGUAGE sql IMMUTABLE RETURN idgen_catalog.print_ordinal(drawn / 4000000000, drawn % 4000000000);

-- Setting the search_path would double the cost of an id. So this body alone has none, and must use
-- no operator, and no name without its schema.
CREATE OR REPLACE FUNCTION idgen_catalog.next_ordinal() RETURNS text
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
CREATE OR REPLACE FUNCTION @extschema@.idgen_next(class text) RETURNS @extschema@.idgen
  LANGUAGE sql RETURN idgen_catalog.next_ordinal() || idgen_catalog.read_class(class);

CREATE OR REPLACE FUNCTION idgen_catalog.advance_frontier(caller idgen_catalog.caller, session bigint) RETURNS bigint
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_allowed constant boolean := idgen_catalog.require_right(caller, 'admin', 'idgen_advance(bigint)');
  frontier bigint;
BEGIN
  PERFORM idgen_catalog.in_range('session', session, 0, idgen_catalog.field_size() - 1),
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

CREATE OR REPLACE FUNCTION @extschema@.idgen_advance(session bigint) RETURNS bigint
  LANGUAGE sql RETURN idgen_catalog.advance_frontier(idgen_catalog.me(), session);
