GRANT SELECT, INSERT ON idgen_catalog.serial_skip TO pg_database_owner WITH GRANT OPTION;
-- It holds no secret, and a backup role of an earlier version must read it.
GRANT SELECT ON idgen_catalog.serial_skip TO PUBLIC;
SELECT pg_extension_config_dump('idgen_catalog.serial_skip', '');
