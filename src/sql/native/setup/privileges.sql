-- Only for objects on which no earlier script has granted. A script's GRANT makes an object's whole
-- list its initial one, so pg_dump would leave out what users had granted on it.
DO $$
DECLARE
  new idgen_catalog.member;
BEGIN
  FOR new IN SELECT * FROM idgen_catalog.member m
              WHERE NOT EXISTS (SELECT FROM pg_init_privs WHERE (classoid, objoid) = (m.catalog, m.oid))
  LOOP
    IF new.name IN ('announce', 'merge_gapless', 'merge_registration', 'check_setup', 'check_schema', 'held_count',
                    'delete_series', 'run_grants') THEN
      EXECUTE format('REVOKE ALL ON FUNCTION %s FROM PUBLIC', new.identity);
    ELSIF new.kind = 'FUNCTION' AND new.is_internal AND NOT has_function_privilege('public', new.oid, 'EXECUTE') THEN
      -- Default privileges could close it as an earlier version was installed.
      EXECUTE format('GRANT EXECUTE ON FUNCTION %s TO PUBLIC', new.identity);
    ELSIF new.kind <> 'FUNCTION' AND new.is_internal THEN
      -- To dump, to restore, and for a subscription to copy the tables.
      EXECUTE format('GRANT %s ON %s TO pg_database_owner WITH GRANT OPTION',
                     CASE new.kind WHEN 'TABLE' THEN 'SELECT, INSERT' ELSE 'SELECT' END, new.identity);
    END IF;
    PERFORM idgen_catalog.give_usual_rights(new);
  END LOOP;
  PERFORM idgen_catalog.give_preset(role, preset) FROM idgen_catalog.presets_given();
END $$;

-- setup/guards.sql has set them aside.
UPDATE pg_default_acl SET defaclrole = to_regrole(quote_ident(current_user)) WHERE defaclrole = 0;
