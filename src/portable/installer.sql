-- idgen @version@, the portable edition. Run this file as a database's owner, to install or update it.
-- It is one statement, so it does all or nothing, with any client.
DO $idgen_installer$
DECLARE
  chosen_schema constant pg_catalog.name := @chosen_schema@;
  script pg_catalog.text := $idgen_script$
@script@
$idgen_script$;
  -- Those of the native edition. The ones whose object is absent here are passed over.
  comments constant pg_catalog.text[] := ARRAY[
@comments@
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
          > string_to_array('@version@', '.')::integer[] THEN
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
