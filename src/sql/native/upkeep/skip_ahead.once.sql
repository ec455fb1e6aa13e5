SELECT pg_extension_config_dump('idgen_catalog.serial_skip', '');
