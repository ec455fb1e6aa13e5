CREATE OR REPLACE FUNCTION idgen_catalog.adopt_view_steps(view regclass)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old record;
BEGIN
  SELECT CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'MATERIALIZED VIEW' END AS noun,
         relkind = 'm' AS is_stored, relispopulated,
         (SELECT ' USING ' || quote_ident(amname) FROM pg_am WHERE oid = relam) AS method,
         (SELECT ' WITH (' || string_agg(format('%s%I = %L', prefix, option_name, option_value), ', ') || ')'
            FROM (SELECT '', v.reloptions UNION ALL SELECT 'toast.', reloptions FROM pg_class WHERE oid = v.reltoastrelid
                 ) list (prefix, options), pg_options_to_table(list.options)) AS options,
         (SELECT ' TABLESPACE ' || quote_ident(spcname) FROM pg_tablespace
           WHERE oid = reltablespace) AS place
    INTO old FROM pg_class v WHERE oid = view;
  RETURN QUERY VALUES
    ('drop views', NULL::text[], format('DROP %s %s;', old.noun, view)),
    ('views', NULL, format(E'CREATE %s %s%s%s%s AS\n%s%s;', old.noun, view, old.method, old.options,
                           old.place, rtrim(pg_get_viewdef(view), ';'),
                           CASE WHEN old.is_stored THEN ' WITH NO DATA' END));
  RETURN QUERY SELECT 'views', NULL::text[], idgen_catalog.adopt_access(view);
  RETURN QUERY
  SELECT 'views', NULL::text[], format('ALTER MATERIALIZED VIEW %s ALTER %I SET %s;', view, attname, setting)
    FROM pg_attribute JOIN pg_type t ON t.oid = atttypid, unnest(ARRAY[
           'STATISTICS ' || nullif(attstattarget, -1),
           'STORAGE ' || CASE nullif(attstorage, typstorage) WHEN 'p' THEN 'PLAIN' WHEN 'e' THEN 'EXTERNAL'
                                                             WHEN 'm' THEN 'MAIN' WHEN 'x' THEN 'EXTENDED' END,
           'COMPRESSION ' || CASE attcompression WHEN 'p' THEN 'pglz' WHEN 'l' THEN 'lz4' END,
           (SELECT '(' || string_agg(format('%I = %L', option_name, option_value), ', ') || ')'
              FROM pg_options_to_table(attoptions))]) setting
   WHERE old.is_stored AND attrelid = view AND attnum > 0 AND setting IS NOT NULL ORDER BY attnum, setting;
  -- Late, so that it runs as the view's owner and under the policies.
  RETURN QUERY SELECT 'refresh', ARRAY[format('Rewrites %s, from the rows of today.', view)],
                      format('REFRESH MATERIALIZED VIEW %s;', view)
                WHERE old.is_stored AND old.relispopulated;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_view_steps(regclass) IS
  'the steps that drop a view and make it again';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_part_steps(catalog regclass, id oid, host regclass)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  title text;
  removal text;
  creation text;
  -- What follows once all parts exist, such as the triggers that partitions get from their parent.
  setting text;
  firing constant jsonb := '{"D": "DISABLE", "R": "ENABLE REPLICA", "A": "ENABLE ALWAYS"}';
BEGIN
  CASE catalog
  WHEN 'pg_constraint'::regclass THEN
    SELECT format('CONSTRAINT %I ON %s', conname, host),
           format('ALTER TABLE %s DROP CONSTRAINT %I;', host, conname),
           format('ALTER TABLE %s ADD CONSTRAINT %I %s;', host, conname, pg_get_constraintdef(id))
      INTO title, removal, creation FROM pg_constraint WHERE oid = id;
  WHEN 'pg_trigger'::regclass THEN
    SELECT format('TRIGGER %I ON %s', tgname, host),
           CASE tgparentid WHEN 0 THEN format('DROP TRIGGER %I ON %s;', tgname, host) END,
           CASE tgparentid WHEN 0 THEN pg_get_triggerdef(id) || ';' END,
           format('ALTER TABLE ONLY %s ', host) || (firing ->> tgenabled::text)
             || format(' TRIGGER %I;', tgname)
      INTO title, removal, creation, setting FROM pg_trigger WHERE oid = id;
  WHEN 'pg_rewrite'::regclass THEN
    SELECT format('RULE %I ON %s', rulename, host), format('DROP RULE %I ON %s;', rulename, host),
           pg_get_ruledef(id),
           format('ALTER TABLE %s ', host) || (firing ->> ev_enabled::text)
             || format(' RULE %I;', rulename)
      INTO title, removal, creation, setting FROM pg_rewrite WHERE oid = id;
  WHEN 'pg_policy'::regclass THEN
    SELECT format('POLICY %I ON %s', polname, host), format('DROP POLICY %I ON %s;', polname, host),
           format('CREATE POLICY %I ON %s AS %s FOR %s TO %s%s%s;', polname, host,
                  CASE WHEN polpermissive THEN 'PERMISSIVE' ELSE 'RESTRICTIVE' END,
                  CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE'
                              WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
                  (SELECT string_agg(idgen_catalog.grantee_name(role), ', ') FROM unnest(polroles) role),
                  ' USING (' || pg_get_expr(polqual, host) || ')',
                  ' WITH CHECK (' || pg_get_expr(polwithcheck, host) || ')')
      INTO title, removal, creation FROM pg_policy WHERE oid = id;
  WHEN 'pg_attrdef'::regclass THEN
    SELECT format('ALTER VIEW %s ALTER %I SET DEFAULT %s;', host, attname, pg_get_expr(adbin, host))
      INTO creation
      FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum) WHERE oid = id;
  WHEN 'pg_class'::regclass THEN
    SELECT format('INDEX %s', id::regclass), pg_get_indexdef(id) || ';',
           (SELECT format('ALTER INDEX %s SET TABLESPACE %I;', id::regclass, spcname)
              FROM pg_tablespace WHERE oid = reltablespace)
      INTO title, creation, setting FROM pg_class WHERE oid = id;
  WHEN 'pg_statistic_ext'::regclass THEN
    SELECT format('STATISTICS %s.%I', stxnamespace::regnamespace, stxname), pg_get_statisticsobjdef(id) || ';'
      INTO title, creation FROM pg_statistic_ext WHERE oid = id;
  END CASE;

  RETURN QUERY
  SELECT phase, NULL::text[], statement
    FROM (VALUES ('drop parts', removal), (CASE catalog WHEN 'pg_constraint'::regclass THEN 'foreign keys' ELSE 'parts' END, creation),
                 ('settings', setting)) s (phase, statement)
   WHERE statement IS NOT NULL
  UNION ALL
  SELECT 'settings', NULL, format('COMMENT ON %s IS %L;', title, description)
    FROM pg_description WHERE (classoid, objoid) = (catalog, id);
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_part_steps(regclass, oid, regclass) IS
  'the steps that drop a foreign key, trigger, rule, policy, default, index or statistics object and make it again';
