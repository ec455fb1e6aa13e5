CREATE OR REPLACE FUNCTION @extschema@.idgen_lease(
    holder text DEFAULT current_setting('application_name'),
    OUT session bigint,
    OUT next_counter bigint,
    OUT token uuid)
  AS 'MODULE_PATHNAME', 'guarded_idgen_lease' LANGUAGE c VOLATILE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_release(token uuid, next_counter bigint) RETURNS boolean
  AS 'MODULE_PATHNAME', 'guarded_idgen_release' LANGUAGE c VOLATILE;

CREATE OR REPLACE FUNCTION idgen_catalog.sessions()
  RETURNS TABLE (session bigint, next_counter bigint, state text, holder text, since timestamptz)
  AS 'MODULE_PATHNAME', 'guarded_idgen_list_sessions' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION idgen_catalog.sessions() IS 'the rows of idgen_sessions';

CREATE OR REPLACE VIEW @extschema@.idgen_sessions AS SELECT * FROM idgen_catalog.sessions() ORDER BY session;

CREATE OR REPLACE FUNCTION idgen_catalog.has_leased() RETURNS boolean
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.pin();
  RETURN (SELECT has_begun FROM idgen_catalog.leasing);
END $$;
