-- Through this a connection's lastval() is told of a key. It keeps no value. lastval() needs a privilege
-- on it, and a script that raises all sequences needs another.
CREATE SEQUENCE idgen_catalog.last_key MINVALUE -9223372036854775808 START 1;
GRANT ALL ON SEQUENCE idgen_catalog.last_key TO PUBLIC;
-- So that the owner's grant on all of this schema's sequences gives no warning.
GRANT SELECT ON SEQUENCE idgen_catalog.last_key TO pg_database_owner WITH GRANT OPTION;
