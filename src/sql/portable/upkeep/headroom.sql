-- The last value that was given out or skipped. NULL rather than a wait. The rollback releases the lock.
CREATE OR REPLACE FUNCTION idgen_catalog.position_of(seq regclass) RETURNS numeric
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET lock_timeout = '10ms' AS $$
DECLARE
  last numeric;
BEGIN
  EXECUTE format('SELECT last_value - CASE WHEN is_called THEN 0 ELSE sign($1) END FROM %s', seq) INTO last
    USING (SELECT seqincrement::numeric FROM pg_sequence WHERE seqrelid = seq);
  RAISE SQLSTATE 'IDGEN';
EXCEPTION WHEN SQLSTATE 'IDGEN' OR lock_not_available OR syntax_error_or_access_rule_violation OR feature_not_supported THEN
  RETURN last;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.last_snowflake(layout text) RETURNS bigint
  LANGUAGE sql IMMUTABLE RETURN idgen_catalog.last_id(idgen_catalog.read_layout(layout));
