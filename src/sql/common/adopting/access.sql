CREATE OR REPLACE FUNCTION idgen_catalog.adopt_access(rel regclass) RETURNS SETOF text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old record;
  -- Default privileges would give the new relation grants that the old one did not have.
  by_default oid[];
  resets_owner boolean;
BEGIN
  SELECT relowner, relnamespace, coalesce(relacl, own) AS acl, own,
         CASE relkind WHEN 'S' THEN 'S' ELSE 'r' END AS acl_kind,
         CASE relkind WHEN 'S' THEN 'SEQUENCE' WHEN 'v' THEN 'VIEW' ELSE 'MATERIALIZED VIEW' END AS noun
    INTO old
    FROM pg_class, acldefault(CASE relkind WHEN 'S' THEN 's' ELSE 'r' END::"char", relowner) own
   WHERE oid = rel;
  by_default := ARRAY(
    SELECT grantee FROM pg_default_acl LEFT JOIN aclexplode(defaclacl) ON true
     WHERE defaclobjtype::text = old.acl_kind AND defaclnamespace IN (0, old.relnamespace));
  resets_owner := by_default <> '{}' OR NOT old.acl @> old.own;

  RETURN NEXT format('ALTER %s %s OWNER TO %s;', old.noun, rel, old.relowner::regrole);
  IF resets_owner THEN
    RETURN QUERY
    SELECT format('REVOKE ALL ON %s FROM %s;', rel, string_agg(DISTINCT idgen_catalog.grantee_name(role), ', '))
      FROM unnest(by_default || old.relowner) role;
  END IF;
  RETURN QUERY
  SELECT format(CASE grantor WHEN old.relowner THEN '%2$s'
                             ELSE 'SET LOCAL ROLE %s; %s PERFORM set_config(''role'', callers_role, true);' END,
                grantor::regrole,
                format('GRANT %s ON %s TO %s%s;', string_agg(DISTINCT privilege_type || columns, ', '), rel,
                       idgen_catalog.grantee_name(grantee),
                       CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END))
    FROM (SELECT '', old.acl
          UNION ALL SELECT format(' (%I)', attname), attacl FROM pg_attribute WHERE attrelid = rel
         ) list (columns, acl), aclexplode(acl) WITH ORDINALITY item
   WHERE resets_owner OR grantee <> old.relowner OR grantor <> old.relowner OR columns <> ''
   GROUP BY grantor, grantee, is_grantable, columns
   -- A list has a grant after the one that allowed it.
   ORDER BY grantor <> old.relowner, columns, min(item.ordinality);
  RETURN QUERY
  SELECT format('COMMENT ON %s IS %L;',
                CASE objsubid WHEN 0 THEN format('%s %s', old.noun, rel)
                              ELSE format('COLUMN %s.%I', rel, coalesce(attname, '')) END, description)
    FROM pg_description LEFT JOIN pg_attribute ON (attrelid, attnum) = (objoid, objsubid)
   WHERE (classoid, objoid) = ('pg_class'::regclass, rel) ORDER BY objsubid;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_access(regclass) IS
  'the statements that give a new view or sequence the owner, grants and comments of this one';

-- A default runs as the role that inserts, also through a view or a rule.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_inserters(columns idgen_catalog.adopt_column[]) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (
    WITH RECURSIVE entrance (rel, privilege) AS (
      SELECT tbl::oid, 'INSERT' FROM unnest(columns) WHERE is_key
      UNION
      SELECT ev_class, CASE ev_type WHEN '1' THEN privilege WHEN '2' THEN 'UPDATE'
                                    WHEN '3' THEN 'INSERT' ELSE 'DELETE' END
        FROM entrance
        JOIN pg_depend ON (refclassid, refobjid) = ('pg_class'::regclass, rel)
        JOIN pg_rewrite r ON (classid, objid) = (r.tableoid, r.oid) AND ev_class <> rel
       WHERE ev_type <> '1' OR pg_relation_is_updatable(ev_class, false) <> 0
    )
    SELECT string_agg(DISTINCT idgen_catalog.grantee_name(grantee), ', ')
      FROM entrance JOIN pg_class c ON c.oid = rel,
           LATERAL (SELECT coalesce(relacl, acldefault('r', relowner))
                    UNION ALL SELECT attacl FROM pg_attribute WHERE attrelid = rel AND NOT attisdropped
                   ) list (acl), aclexplode(acl)
     WHERE privilege_type = privilege);
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_inserters(idgen_catalog.adopt_column[]) IS
  'the roles that can make the key''s default run, as a list for GRANT';
