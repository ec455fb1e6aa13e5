-- Mirrored by SessionRow. Rows change in place, so nothing may index or UPDATE this table.
-- A state is frontier or, from version 1.0, parked or claimed since; node -1 is standalone.
CREATE TABLE idgen_catalog.session (
  session bigint NOT NULL DEFAULT 1 CHECK (session BETWEEN 1 AND 2176782336),
  next_counter bigint NOT NULL DEFAULT 0 CHECK (next_counter BETWEEN 0 AND 2176782335),
  retired_below bigint NOT NULL DEFAULT 0 CHECK (retired_below BETWEEN 0 AND session),
  since timestamptz NOT NULL DEFAULT now(),
  system_id bigint NOT NULL DEFAULT (idgen_catalog.stamp()).system_id,
  database oid NOT NULL DEFAULT (idgen_catalog.stamp()).database,
  timeline oid NOT NULL DEFAULT (idgen_catalog.stamp()).timeline,
  node integer NOT NULL DEFAULT -1 CHECK (node BETWEEN -1 AND 1023),
  state "char" NOT NULL DEFAULT 'f' CHECK (state IN ('f', 'p', 'c'))
) USING heap;
INSERT INTO idgen_catalog.session DEFAULT VALUES;
ALTER TABLE idgen_catalog.session REPLICA IDENTITY FULL;
CREATE TRIGGER announce AFTER INSERT ON idgen_catalog.session
  FOR EACH ROW WHEN (new.state = 'f') EXECUTE FUNCTION idgen_catalog.announce();
ALTER TABLE idgen_catalog.session ENABLE ALWAYS TRIGGER announce;
-- A parked session that was restored twice would be leased twice.
GRANT SELECT, INSERT ON idgen_catalog.session TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.session', $$WHERE state = 'f'$$);

CREATE TABLE idgen_catalog.lease (
  token uuid PRIMARY KEY,
  session bigint NOT NULL,
  next_counter bigint NOT NULL,
  since timestamptz NOT NULL,
  system_id bigint NOT NULL,
  database oid NOT NULL,
  timeline oid NOT NULL,
  holder text NOT NULL
) USING heap;
-- Subscriptions may copy tables as the owner.
GRANT SELECT, INSERT ON idgen_catalog.lease TO pg_database_owner WITH GRANT OPTION;

-- idgen's own inserts fire no trigger. A row with this database's stamp that comes any other way,
-- as when replication is turned round, is an old copy: its session may have been leased since.
CREATE FUNCTION idgen_catalog.discard_echo() RETURNS trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF EXISTS (SELECT FROM idgen_catalog.stamp() here
              WHERE here.system_id = new.system_id AND here.database = new.database) THEN
    RETURN NULL;
  END IF;
  RETURN new;
END $$;
COMMENT ON FUNCTION idgen_catalog.discard_echo() IS 'drops copies of this database''s own rows';
CREATE TRIGGER discard_echo BEFORE INSERT ON idgen_catalog.session
  FOR EACH ROW WHEN (new.state <> 'f') EXECUTE FUNCTION idgen_catalog.discard_echo();
ALTER TABLE idgen_catalog.session ENABLE ALWAYS TRIGGER discard_echo;
CREATE TRIGGER discard_echo BEFORE INSERT ON idgen_catalog.lease
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.discard_echo();
ALTER TABLE idgen_catalog.lease ENABLE ALWAYS TRIGGER discard_echo;

-- Mirrored by ParkedRow. Only claimed changes in place. A row whose xmin is not parked_by is a copy,
-- and is never claimed.
CREATE TABLE idgen_catalog.parked (
  session bigint,
  next_counter bigint NOT NULL,
  since timestamptz NOT NULL,
  system_id bigint NOT NULL,
  database oid NOT NULL,
  timeline oid NOT NULL,
  token uuid,
  parked_by xid NOT NULL,
  claimed boolean NOT NULL,
  PRIMARY KEY (session, token)
) USING heap;
CREATE TRIGGER discard_echo BEFORE INSERT ON idgen_catalog.parked
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.discard_echo();
ALTER TABLE idgen_catalog.parked ENABLE ALWAYS TRIGGER discard_echo;
GRANT SELECT, INSERT ON idgen_catalog.parked TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_next(class text) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.idgen_next(text) IS 'a new high-low id of this class';

CREATE FUNCTION @extschema@.idgen_lease(
    holder text DEFAULT current_setting('application_name'),
    OUT session bigint,
    OUT next_counter bigint,
    OUT token uuid)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_lease(text) IS
  'leases a session to an application that makes ids itself';
REVOKE ALL ON FUNCTION @extschema@.idgen_lease(text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_lease(text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_release(token uuid, next_counter bigint) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_release(uuid, bigint) IS
  'parks a leased session; false if the token is unknown or used';
REVOKE ALL ON FUNCTION @extschema@.idgen_release(uuid, bigint) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_release(uuid, bigint)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_advance(session bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_advance(bigint) IS
  'moves the frontier up to this session, retires those below, returns the frontier';
REVOKE ALL ON FUNCTION @extschema@.idgen_advance(bigint) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_advance(bigint)
  TO pg_database_owner WITH GRANT OPTION;

-- Anyone may execute this but only the owner can name it, so SELECT on the view is enough.
CREATE FUNCTION idgen_catalog.sessions()
  RETURNS TABLE (session bigint, next_counter bigint, state text, holder text, since timestamptz)
  AS 'MODULE_PATHNAME', 'idgen_list_sessions' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION idgen_catalog.sessions() IS 'the rows of idgen_sessions';

CREATE VIEW @extschema@.idgen_sessions AS SELECT * FROM idgen_catalog.sessions() ORDER BY session;
COMMENT ON VIEW @extschema@.idgen_sessions IS 'the frontier and the sessions in use or parked';
GRANT SELECT ON @extschema@.idgen_sessions TO pg_database_owner WITH GRANT OPTION;
GRANT SELECT ON @extschema@.idgen_sessions TO pg_monitor;

