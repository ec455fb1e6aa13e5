CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_objects(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  to_ids boolean := plan.kind = 'high-low';
  opclass_type oid := (SELECT coalesce(nullif(typbasetype, 0), oid) FROM pg_type
                        WHERE oid = to_regtype(plan.new_type));
  refusal record;
BEGIN
  WITH col AS (
    SELECT c.*, format('column %s.%I', c.tbl, c.name) AS title, a.attinhcount, a.attgenerated,
           a.attidentity, a.atthasdef, t.relkind, t.reloftype, t.reltype
      FROM unnest(plan.columns) c
      JOIN pg_attribute a ON (attrelid, attnum) = (c.tbl, c.num) JOIN pg_class t ON t.oid = c.tbl
  ), changed AS (
    SELECT * FROM col WHERE changes_type
  ), dependent AS (
    SELECT d.*, pg_describe_object(catalog, id, 0) AS title FROM unnest(plan.dependents) d
  ), obstacle (code, problem, hint) AS (
    SELECT '0A000', format('%s takes its values from %s', title, confrelid::regclass),
           CASE WHEN is_key THEN 'Adopt that table instead.'
                ELSE format('Drop constraint %I.', conname) END
      FROM col, pg_constraint, unnest(conkey, confkey) pair (num, key_num)
     WHERE (is_key OR to_ids) AND (contype, conrelid, conparentid) = ('f', tbl, 0)
       AND pair.num = col.num AND (confrelid, key_num) NOT IN (SELECT tbl::oid, num FROM col)
    UNION
    SELECT '0A000', format('%s %s, so its type cannot change', title, reason),
           'Kind "counter" changes no type.'
      FROM changed, LATERAL (SELECT CASE
             WHEN EXISTS (SELECT FROM pg_depend
                           WHERE (classid, objid, objsubid, refobjid, deptype)
                               = ('pg_class'::regclass, tbl, num, tbl, 'i'))
               THEN 'is in a partition key'
             WHEN relkind = 'f' THEN 'is in a foreign table'
             WHEN reloftype <> 0 THEN 'is in a typed table'
             WHEN attinhcount > 1 THEN 'has several parents'
             WHEN attgenerated <> '' THEN 'is generated' END) r (reason)
     WHERE reason IS NOT NULL
    UNION
    SELECT '0A000', format('%s would lose the rules of domain %s', title, t.oid::regtype),
           format('Give the column type %s, and its own constraints and default.', base)
      FROM changed JOIN pg_type t ON t.oid = ANY (domains)
     WHERE NOT is_inherited
       AND (typnotnull OR EXISTS (SELECT FROM pg_constraint WHERE contypid = t.oid)
            OR typdefaultbin IS NOT NULL AND NOT is_key AND NOT atthasdef)
    UNION
    SELECT '0A000', format('%s references the key, but makes integers of its own', title),
           'Drop its default or identity.'
      FROM changed
     WHERE to_ids AND NOT is_key AND attgenerated = ''
       AND (attidentity <> '' OR old_default !~ '^(\d+|''\d+''::\w+)$')
    UNION
    SELECT '0A000', format('column %s.%I stores rows of %s', attrelid::regclass, attname, tbl),
           'Give that column another type.'
      FROM changed JOIN pg_type t ON t.oid = reltype
      JOIN pg_depend ON (classid, refclassid) = ('pg_class'::regclass, 'pg_type'::regclass)
                    AND refobjid IN (t.oid, t.typarray)
      JOIN pg_attribute ON (attrelid, attnum) = (objid, objsubid)
      JOIN pg_class h ON h.oid = attrelid AND h.relkind IN ('r', 'p', 'm')
     WHERE h.oid NOT IN (SELECT id FROM dependent WHERE depth > 0)
    UNION
    SELECT '0A000', format('index %s has operator class %I, which is not for type %s',
                           indexrelid::regclass, o.opcname, plan.new_type),
           'Drop the index, and make another afterwards.'
      FROM changed JOIN pg_index ON indrelid = tbl,
           unnest(indkey::smallint[], indclass::oid[]) part (num, opclass)
      JOIN pg_opclass o ON o.oid = opclass
     WHERE part.num = changed.num AND NOT (o.opcdefault AND EXISTS (
             SELECT FROM pg_opclass n
              WHERE n.opcdefault AND (n.opcmethod, n.opcintype) = (o.opcmethod, opclass_type)))
    UNION
    SELECT '2BP01', format('%s depends on a column or view that must change', coalesce(
             pg_describe_object('pg_class'::regclass, adrelid, adnum),
             (SELECT min(pg_describe_object(classid, objid, objsubid)) FROM pg_depend
               WHERE (classid, objid) = (catalog, id) AND objsubid <> 0
                 AND (refobjid, refobjsubid) IN (SELECT tbl::oid, num FROM changed)), title)),
           'Drop it, and make it again afterwards.'
      FROM dependent LEFT JOIN pg_attrdef def ON (catalog, id) = ('pg_attrdef'::regclass, def.oid)
     WHERE host IS NULL
    UNION
    SELECT '0A000', format('%s %s, so it cannot be made again', title, reason),
           'Drop it, and make it again afterwards.'
      FROM dependent JOIN pg_class v ON v.oid = id, LATERAL (SELECT CASE
             WHEN depth = 100 THEN 'reads views that read each other'
             WHEN relpersistence = 't' THEN 'is temporary'
             WHEN EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = (catalog, id, 'e'))
               THEN 'belongs to an extension'
             WHEN EXISTS (SELECT FROM pg_seclabel WHERE (classoid, objoid) = (catalog, id))
               THEN 'has a security label' END) r (reason)
     WHERE depth > 0 AND reason IS NOT NULL
    UNION
    -- A series is named after the text of the columns that it is kept for.
    SELECT '0A000', format('the numbered rows of %s would start new series', host),
           'Call idgen_stop_numbering, and number the rows again afterwards.'
      FROM dependent
      JOIN pg_depend ON (classid, objid, refclassid) = (catalog, id, 'pg_proc'::regclass)
      JOIN pg_proc p ON p.oid = refobjid
     WHERE to_ids AND (pronamespace, proname) = ('idgen_catalog'::regnamespace, 'judge')
    UNION
    SELECT '2BP01', format('%s depends on identity sequence %s',
                           pg_describe_object(classid, objid, objsubid), seq),
           'Give it a sequence of its own.'
      FROM col JOIN pg_depend ON (refclassid, refobjid) = ('pg_class'::regclass, seq)
     WHERE is_key AND is_identity
    UNION
    SELECT '55000',
           format('sequence %s %s', seq, CASE WHEN seqcycle THEN 'cycles' ELSE 'descends' END),
           'A counter only rises. Change the sequence, or choose another kind.'
      FROM col JOIN pg_sequence ON seqrelid = seq
     WHERE plan.kind = 'counter' AND is_key AND NOT is_inherited AND (seqcycle OR seqincrement < 0)
  )
  SELECT code, problem, hint,
         string_agg('Also, ' || problem || '.', E'\n')
           OVER (ORDER BY problem COLLATE "C" ROWS BETWEEN 1 FOLLOWING AND 20 FOLLOWING) AS others
    INTO refusal FROM obstacle ORDER BY problem COLLATE "C" LIMIT 1;

  IF refusal.others IS NOT NULL THEN
    RAISE USING ERRCODE = refusal.code, HINT = refusal.hint, DETAIL = refusal.others,
      MESSAGE = format('cannot adopt "%s": %s', plan.tbl, refusal.problem);
  ELSIF FOUND THEN
    RAISE USING ERRCODE = refusal.code, HINT = refusal.hint,
      MESSAGE = format('cannot adopt "%s": %s', plan.tbl, refusal.problem);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_objects(idgen_catalog.adopt_plan) IS
  'refuses an adoption that would lose an object, or that PostgreSQL would stop';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_rights(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_superuser boolean := (SELECT rolsuper FROM pg_roles WHERE rolname = current_user);
  problem text;
BEGIN
  WITH col AS (
    SELECT * FROM unnest(plan.columns) WHERE is_key OR changes_type
  ), altered (oid, is_made) AS (
    SELECT tbl, plan.kind = 'counter' AND NOT is_inherited AND (is_identity OR seq IS NULL) FROM col
    UNION SELECT seq, false FROM col WHERE plan.kind = 'counter' AND NOT is_inherited
    UNION SELECT host, depth IS NOT NULL FROM unnest(plan.dependents)
  ), lack (rank, what) AS (
    SELECT 1, format('must be owner of %s', pg_describe_object('pg_class'::regclass, c.oid, 0))
      FROM altered a JOIN pg_class c ON c.oid = a.oid WHERE NOT pg_has_role(relowner, 'USAGE')
    UNION
    SELECT 2, format('role %s needs CREATE on schema %s', relowner::regrole, relnamespace::regnamespace)
      FROM altered a JOIN pg_class c ON c.oid = a.oid
     WHERE is_made AND NOT is_superuser AND NOT has_schema_privilege(relowner, relnamespace, 'CREATE')
    UNION
    -- Foreign keys are checked as the table's owner, with the operators of the type.
    SELECT 3, format('role %s needs USAGE on schema %s', relowner::regrole, plan.home)
      FROM col JOIN pg_class c ON c.oid = tbl
     WHERE plan.kind = 'high-low'
       AND NOT has_schema_privilege(relowner, plan.home::regnamespace::oid, 'USAGE')
    UNION
    SELECT 4, format('role %I needs SELECT on sequence %s', current_user, seq)
      FROM col WHERE is_key AND NOT has_sequence_privilege(seq, 'SELECT')
  )
  SELECT what INTO problem FROM lack ORDER BY rank, what COLLATE "C" LIMIT 1;
  IF FOUND THEN
    RAISE insufficient_privilege USING MESSAGE = format('cannot adopt "%s": %s', plan.tbl, problem);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_rights(idgen_catalog.adopt_plan) IS
  'refuses an adoption whose statements the caller could not run';
