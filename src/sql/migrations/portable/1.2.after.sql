-- A set-up of version 1.1 has five triggers. That before an insert has the date and the condition:
--   WHEN (present(number, its type, per, as_moment(date or now()), condition))
DO $$
DECLARE
  old record;
  owner regrole;
  parts text[];
BEGIN
  FOR old IN SELECT tbl, array_agg(t.oid) AS triggers, min(t.oid) FILTER (WHERE tgtype = 7) AS before_insert,
                    min(idgen_catalog.first_column_in(t.oid)) AS col, min(per) FILTER (WHERE is_after_insert) AS per
               FROM idgen_catalog.numbering_trigger n JOIN pg_trigger t ON (tgrelid, tgname) = (tbl, name)
              WHERE NOT is_inherited GROUP BY tbl, series ORDER BY tbl, series
  LOOP
    owner := (idgen_catalog.table_named(old.tbl)).relowner;
    IF NOT pg_has_role(owner, 'USAGE') THEN
      RAISE insufficient_privilege USING MESSAGE = format(
        'the update replaces the triggers of numbered table %s, so it needs the rights of role %s', old.tbl, owner),
        HINT = format('Run GRANT %s TO %I, which you can revoke after the update.', owner, current_user);
    END IF;
    parts := regexp_match(idgen_catalog.when_of(old.before_insert),
      '^(?:"[^"]*"|[^"])*?idgen_catalog[.]as_moment[(](now[(][)]|(?:"[^"]*"|[^")])*)[)],[[:space:]]+(.*)[)]$');
    PERFORM idgen_catalog.convert_setup(
      old.triggers, old.col, CASE WHEN parts IS NOT NULL AND old.per IS NOT NULL THEN ARRAY(
        SELECT attname FROM unnest(old.per) WITH ORDINALITY listed (attnum, place)
          JOIN pg_attribute USING (attnum) WHERE attrelid = old.tbl ORDER BY place) END,
      (parse_ident(nullif(parts[1], 'now()')))[2], parts[2]);
  END LOOP;
END $$;

-- These functions have other arguments, and keep their grants. An old one that a view, an index or the like
-- is bound to stays for that, and leads to the new.
DO $$
DECLARE
  old pg_proc;
  new regprocedure;
BEGIN
  FOR old IN SELECT * FROM pg_proc WHERE oid IN (SELECT to_regprocedure(unnest(ARRAY[
      '@extschema@.idgen_number_rows(regclass, name, text, text, name[], name, text, text)',
      '@extschema@.idgen_adopt_ddl(regclass, text, text, text, name)', 'idgen_catalog.idgen_make(bigint, bigint, text)',
      'idgen_catalog.idgen_try(text)', 'idgen_catalog.idgen_unmask(text, text)', 'idgen_catalog.idgen_find(@extschema@.idgen)'])))
  LOOP
    new := (SELECT oid FROM idgen_catalog.member WHERE name = old.proname AND NOT is_internal);
    EXECUTE (SELECT concat('REVOKE ALL ON FUNCTION ', new, ' FROM PUBLIC;', string_agg(format(
                      'GRANT EXECUTE ON FUNCTION %s TO %s %s;', new, idgen_catalog.grantee_name(grantee),
                      CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END), ''))
               FROM aclexplode(coalesce(old.proacl, acldefault('f', old.proowner))));
    IF old.pronamespace = 'idgen_catalog'::regnamespace
       AND EXISTS (SELECT FROM pg_depend WHERE (refclassid, refobjid) = ('pg_proc'::regclass, old.oid)) THEN
      EXECUTE format('CREATE OR REPLACE FUNCTION idgen_catalog.%I(%s) RETURNS %s LANGUAGE sql %s PARALLEL %s '
                     || CASE WHEN old.proretset THEN 'BEGIN ATOMIC SELECT * FROM %s.%1$I(%7$s); END' ELSE 'RETURN %s.%1$I(%7$s)' END,
                     old.proname, pg_get_function_arguments(old.oid),
                     pg_get_function_result(old.oid), CASE old.provolatile WHEN 'i' THEN 'IMMUTABLE' ELSE 'STABLE' END,
                     CASE old.proparallel WHEN 's' THEN 'SAFE' ELSE 'UNSAFE' END, idgen_catalog.home(),
                     array_to_string(old.proargnames[:old.pronargs], ', '));
    ELSE
      EXECUTE format('DROP FUNCTION %s', old.oid::regprocedure);
    END IF;
  END LOOP;
END $$;

SELECT setval('idgen_catalog.server_session', idgen_catalog.witness_of(idgen_catalog.last_drawn()));

DROP VIEW idgen_catalog.numbering_trigger CASCADE;
DO $$ BEGIN
  EXECUTE 'DROP FUNCTION ' || (
    SELECT string_agg(oid::regprocedure::text, ', ') FROM pg_proc WHERE pronamespace = 'idgen_catalog'::regnamespace AND (
      proname = ANY ('{base_type, columns_in, fill, gapless_columns, hold_count, make_offer, needs_filling, next_count,
                       noted, numbers_in, offer, present, raise_count, refuse_change, require_own_table, require_usable,
                       shared_clock, seal, series_part, series_parts_sql, suitable_column, take}')
      OR (proname, pronargs) IN (('choose_series', 4), ('create_triggers', 8), ('number_rows', 9),
                                 ('read_number', 4), ('require_room', 4), ('mask_id', 3), ('mask_bigint', 5), ('keyed_tables', 0))
      OR oid IN (to_regprocedure('idgen_catalog.digit_code(bigint)'), to_regprocedure('idgen_catalog.require_sessions(bigint, bigint)'))));
END $$;

SELECT idgen_catalog.run_grants(format('GRANT REFERENCES (%I) ON idgen_catalog.rights TO PUBLIC', attname))
  FROM pg_attribute WHERE attrelid = 'idgen_catalog.rights'::regclass AND attname = ANY (current_setting('idgen.opened')::name[]);
