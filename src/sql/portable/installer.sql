-- idgen @version@, the portable edition. Run this file as a database's owner, to install or update it.
-- It is one statement, so it does all or nothing, with any client.
DO $idgen_installer$
DECLARE
  chosen_schema constant pg_catalog.name := @chosen_schema@;
  -- Each has its kind, its version and its statements. Code is replaced on every run. What is made
  -- once, and a migration, are for a database of an earlier version.
  parts constant pg_catalog.text[] := ARRAY[
@parts@
  ];

  callers_path constant pg_catalog.text := pg_catalog.current_setting('search_path');
  callers_messages constant pg_catalog.text := pg_catalog.current_setting('client_min_messages');
  first_on_path constant pg_catalog.name := pg_catalog.current_schema();
  installed pg_catalog.int4[];
  home pg_catalog.name;
  owner pg_catalog.name;
  granted pg_catalog.oid[] := '{}';
  part pg_catalog.text[];
  is_after pg_catalog.bool;
  detail pg_catalog.text;
  hint pg_catalog.text;
BEGIN
  SET LOCAL search_path = pg_catalog, pg_temp;
  SET LOCAL client_min_messages = warning;
  IF current_setting('server_version_num')::integer < 140000 THEN
    RAISE feature_not_supported USING MESSAGE = 'idgen needs PostgreSQL 14 or later';
  ELSIF EXISTS (SELECT FROM pg_extension WHERE extname = 'idgen') THEN
    RAISE duplicate_object USING MESSAGE = 'this database has the native edition of idgen',
      HINT = 'idgen-move copies it to a database with the portable edition.';
  END IF;

  SELECT pg_get_userbyid(nspowner) INTO owner FROM pg_proc JOIN pg_namespace n ON n.oid = pronamespace
   WHERE nspname = 'idgen_catalog' AND proname = 'portable_version';
  IF owner IS NULL AND EXISTS (SELECT FROM pg_extension WHERE extname = 'citus') THEN
    RAISE feature_not_supported USING MESSAGE = 'the portable edition of idgen does not work with Citus',
      DETAIL = 'Citus would copy only a part of it to the workers.',
      HINT = 'Install the native edition on each server, and run: CREATE EXTENSION idgen;';
  ELSIF EXISTS (SELECT FROM pg_extension WHERE extname = 'citus' AND current_setting('citus.enable_ddl_propagation', true) = 'on') THEN
    RAISE feature_not_supported USING MESSAGE = 'Citus cannot copy the portable edition of idgen to its workers',
      HINT = 'To update it on this server alone, first run: SET citus.enable_ddl_propagation = off;';
  END IF;
  -- The update calls what is there, which its owner could have changed.
  IF owner <> current_user THEN
    RAISE insufficient_privilege USING MESSAGE = 'only its owner may update idgen',
      HINT = format('Connect as "%s".', owner);
  ELSIF owner IS NOT NULL THEN
    installed := string_to_array(idgen_catalog.portable_version(), '.');
    IF installed > string_to_array('@version@', '.')::integer[] THEN
      RAISE object_not_in_prerequisite_state USING MESSAGE = format(
        'this database has idgen %s, which is later than this file', idgen_catalog.portable_version());
    END IF;
    -- If idgen's schema was dropped, it gets a new one, and goes on from the state that is left.
    IF to_regproc('idgen_catalog.home') IS NOT NULL THEN
      SELECT nspname INTO home FROM pg_namespace WHERE oid = idgen_catalog.home();
    END IF;
    granted := ARRAY(
      SELECT oid FROM pg_proc WHERE proacl IS NOT NULL AND pg_get_userbyid(proowner) = owner
      UNION ALL SELECT oid FROM pg_class WHERE relacl IS NOT NULL AND pg_get_userbyid(relowner) = owner);
  END IF;

  IF home <> chosen_schema THEN
    RAISE duplicate_object USING MESSAGE = format('idgen is already in schema "%s"', home);
  END IF;
  home := coalesce(home, chosen_schema, first_on_path);
  IF home IS NULL OR starts_with(home, 'pg_') OR home = 'idgen_catalog' THEN
    RAISE invalid_schema_name USING MESSAGE = 'no schema has been selected to create in';
  ELSIF home ~ E'["$''\\\\]' THEN
    RAISE invalid_name USING MESSAGE = 'the name of the schema must not hold a quote, a $ or a backslash';
  ELSIF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = home) THEN
    EXECUTE format('CREATE SCHEMA %I; GRANT USAGE ON SCHEMA %1$I TO PUBLIC', home);
  END IF;

  BEGIN
    FOREACH is_after IN ARRAY ARRAY[false, true] LOOP
      FOREACH part SLICE 1 IN ARRAY parts LOOP
        IF (part[1] = 'after') = is_after AND (
             part[1] = 'code' OR coalesce(installed < string_to_array(part[2], '.')::integer[], part[1] = 'once')) THEN
          EXECUTE replace(part[3], '@extschema@', quote_ident(home));
        END IF;
      END LOOP;
      EXIT WHEN is_after;
      PERFORM idgen_catalog.reset_privileges(granted), idgen_catalog.bind_aes();
      REFRESH MATERIALIZED VIEW idgen_catalog.after_restore;
    END LOOP;
  EXCEPTION WHEN OTHERS THEN
    -- Without the whole part as its context.
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
    IF hint <> '' THEN
      RAISE USING ERRCODE = SQLSTATE, MESSAGE = concat_ws(E':\n', SQLERRM, nullif(detail, '')), HINT = hint;
    END IF;
    RAISE USING ERRCODE = SQLSTATE, MESSAGE = concat_ws(E':\n', SQLERRM, nullif(detail, ''));
  END;

  PERFORM set_config('client_min_messages', callers_messages, true),
          set_config('search_path', callers_path, true);
END $idgen_installer$;
