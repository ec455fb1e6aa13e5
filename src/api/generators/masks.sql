-- No unique index: nodes that share a key may all replicate into one database.
CREATE TABLE idgen_catalog.key (
  name text NOT NULL,
  secret bytea NOT NULL
) USING heap;
-- Keeps the secrets out of pg_stats.
ALTER TABLE idgen_catalog.key ALTER secret SET STATISTICS 0;
ALTER TABLE idgen_catalog.key REPLICA IDENTITY FULL;
CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON idgen_catalog.key
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.announce();
ALTER TABLE idgen_catalog.key ENABLE ALWAYS TRIGGER announce;
GRANT SELECT, INSERT ON idgen_catalog.key TO pg_database_owner WITH GRANT OPTION;
SELECT pg_extension_config_dump('idgen_catalog.key', '');

CREATE FUNCTION @extschema@.idgen_create_key(name text, secret bytea DEFAULT NULL) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_create_key(text, bytea) IS
  'stores an AES key for masks, random by default';
REVOKE ALL ON FUNCTION @extschema@.idgen_create_key(text, bytea) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_create_key(text, bytea)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_drop_key(name text) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_drop_key(text) IS 'drops a key for good';
REVOKE ALL ON FUNCTION @extschema@.idgen_drop_key(text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_drop_key(text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_mask(id @extschema@.idgen, key text) RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_mask(@extschema@.idgen, text) IS
  'an id in a form that gives away only its class';
REVOKE ALL ON FUNCTION @extschema@.idgen_mask(@extschema@.idgen, text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_mask(@extschema@.idgen, text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_unmask(masked text, key text) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_unmask(text, text) IS 'the inverse of idgen_mask';
REVOKE ALL ON FUNCTION @extschema@.idgen_unmask(text, text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_unmask(text, text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_mask_bigint(
    id bigint,
    key text,
    digits integer DEFAULT NULL,
    tweak text DEFAULT '') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_mask_bigint(bigint, text, integer, text) IS
  'a number permuted within 63 bits or some decimal digits';
REVOKE ALL ON FUNCTION @extschema@.idgen_mask_bigint(bigint, text, integer, text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_mask_bigint(bigint, text, integer, text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_unmask_bigint(
    masked bigint,
    key text,
    digits integer DEFAULT NULL,
    tweak text DEFAULT '') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_unmask_bigint(bigint, text, integer, text) IS
  'the inverse of idgen_mask_bigint';
REVOKE ALL ON FUNCTION @extschema@.idgen_unmask_bigint(bigint, text, integer, text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_unmask_bigint(bigint, text, integer, text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_mask_code(
    id bigint,
    key text,
    length integer DEFAULT 13,
    prefix text DEFAULT '') RETURNS text
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_mask_code(bigint, text, integer, text) IS
  'a number as a short code that gives nothing away';
REVOKE ALL ON FUNCTION @extschema@.idgen_mask_code(bigint, text, integer, text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_mask_code(bigint, text, integer, text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION @extschema@.idgen_unmask_code(
    code text,
    key text,
    length integer DEFAULT 13,
    prefix text DEFAULT '') RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_unmask_code(text, text, integer, text) IS
  'the inverse of idgen_mask_code, or NULL if the text is no such code';
REVOKE ALL ON FUNCTION @extschema@.idgen_unmask_code(text, text, integer, text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_unmask_code(text, text, integer, text)
  TO pg_database_owner WITH GRANT OPTION;

