CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_rights(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_superuser boolean := (SELECT rolsuper FROM pg_roles WHERE rolname = current_user);
  refusal record;
BEGIN
  WITH RECURSIVE col AS (
    SELECT * FROM unnest(plan.columns) WHERE is_key OR changes_type
  ), altered (oid, is_made) AS (
    SELECT tbl, plan.kind = 'counter' AND NOT is_inherited AND (is_identity OR plan.seq IS NULL) FROM col
    UNION SELECT idgen_catalog.adopt_altered_sequences(plan), false
    UNION SELECT host, depth IS NOT NULL FROM unnest(plan.dependents)
  ), held (view, type) AS (
    SELECT host, refobjid FROM unnest(plan.dependents) JOIN pg_rewrite r ON ev_class = host
      JOIN pg_depend ON (classid, objid, refclassid) = (r.tableoid, r.oid, 'pg_type'::regclass)
      JOIN pg_type t ON t.oid = refobjid WHERE (depth > 0 OR id = r.oid) AND typtype <> 'd'
    UNION
    SELECT view, part FROM held JOIN pg_type t ON t.oid = type, LATERAL (
      SELECT unnest(ARRAY[typelem, typbasetype]) UNION ALL SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid
      UNION ALL SELECT rngsubtype FROM pg_range WHERE t.oid IN (rngtypid, rngmultitypid)) p (part)
  ), lack (rank, what, hint) AS (
    SELECT 1, format('must be owner of %s', pg_describe_object('pg_class'::regclass, c.oid, 0)),
           format('Adopt the table as a member of role %s.', relowner::regrole)
      FROM altered a JOIN pg_class c ON c.oid = a.oid WHERE NOT pg_has_role(relowner, 'USAGE')
    UNION
    SELECT 2, format('role %s needs CREATE on schema %s', relowner::regrole, relnamespace::regnamespace), NULL
      FROM altered a JOIN pg_class c ON c.oid = a.oid
     WHERE is_made AND NOT is_superuser AND NOT has_schema_privilege(relowner, relnamespace, 'CREATE')
    UNION
    -- Foreign keys are checked as the table's owner, with the operators of the type.
    SELECT 3, format('role %s needs USAGE on schema %s', relowner::regrole, plan.home), NULL
      FROM col JOIN pg_class c ON c.oid = tbl
     WHERE plan.kind = 'high-low'
       AND NOT has_schema_privilege(relowner, plan.home::regnamespace::oid, 'USAGE')
    UNION
    SELECT 4, format('role %I needs SELECT on sequence %s', current_user, seq), NULL
      FROM (SELECT seq FROM col WHERE is_key UNION SELECT plan.seq) s
     WHERE plan.kind <> 'bigint' AND NOT has_sequence_privilege(seq, 'SELECT')
    UNION
    -- As the owner's, the grant would outlast a REVOKE from the role that made it.
    SELECT 5, format('only role %s can make its grants on %s again', grantor::regrole, c.oid::regclass),
           format('Adopt the table as a member of role %s, or have that role revoke them.', grantor::regrole)
      FROM (SELECT host FROM unnest(plan.dependents) WHERE depth > 0
            UNION SELECT seq FROM col WHERE plan.kind = 'counter' AND is_identity AND NOT is_inherited) remade (oid)
      JOIN pg_class c ON c.oid = remade.oid,
           LATERAL (SELECT relacl UNION ALL SELECT attacl FROM pg_attribute WHERE attrelid = c.oid) list (acl), aclexplode(acl)
     WHERE grantor <> relowner AND NOT pg_has_role(session_user, grantor, 'MEMBER')
    UNION
    -- Reading a constant of an array, a row or a range runs the checks of the domains in it.
    SELECT 6, format('making %s again could run function %s of role %s with your rights', view, p.oid::regprocedure, proowner::regrole),
           format('Adopt the table as role %s, or drop that and let its owner make it again.', proowner::regrole)
      FROM held JOIN pg_constraint k ON contypid = type JOIN pg_depend ON (classid, objid) = (k.tableoid, k.oid)
      JOIN pg_proc p ON (refclassid, refobjid) = (p.tableoid, p.oid)
     WHERE type <> 0 AND NOT pg_has_role(proowner, current_user, 'MEMBER') AND p.oid IN (SELECT idgen_catalog.adopt_users_routines(plan.home))
  )
  SELECT * INTO refusal FROM lack ORDER BY rank, what COLLATE "C" LIMIT 1;
  IF FOUND THEN
    PERFORM idgen_catalog.adopt_refuse(plan.tbl, '42501', refusal.what, coalesce(refusal.hint, 'Grant it, and try again.'));
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_rights(idgen_catalog.adopt_plan) IS
  'refuses an adoption whose statements the caller could not run';
