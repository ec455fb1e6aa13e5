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
     WHERE (is_key AND plan.kind <> 'bigint' OR to_ids) AND (contype, conrelid, conparentid) = ('f', tbl, 0)
       AND pair.num = col.num AND (confrelid, key_num) NOT IN (SELECT tbl::oid, num FROM col)
    UNION
    SELECT '0A000', format('%s %s, so its type cannot change', title, reason),
           CASE plan.kind WHEN 'bigint' THEN 'Copy the rows to a new table in which the column is a bigint.'
                          ELSE 'Kind "counter" changes no type.' END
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
     WHERE is_key AND is_identity AND plan.kind <> 'bigint'
    UNION
    -- Citus alters none of its sequences, and cannot send a block's statements to its workers.
    SELECT '0A000', format('Citus manages %s', pg_describe_object('pg_class'::regclass, relation, 0)),
           'Copy the rows to a local table with a sequence of its own, adopt that, and then hand it to Citus.'
      FROM idgen_catalog.citus_relations(ARRAY(
             SELECT tbl::oid FROM col WHERE is_key OR changes_type UNION SELECT idgen_catalog.adopt_altered_sequences(plan))) relation
    UNION
    SELECT '55000',
           format('sequence %s %s', plan.seq, CASE WHEN seqcycle THEN 'cycles' ELSE 'descends' END),
           format('A counter only rises. Adopt the table as kind "bigint", run ALTER SEQUENCE %s INCREMENT %s NO MAXVALUE '
                  'NO CYCLE, and try again.', plan.seq, abs(seqincrement::numeric))
      FROM pg_sequence
     WHERE plan.kind = 'counter' AND seqrelid = plan.seq AND (seqcycle OR seqincrement < 0)
  )
  SELECT code, problem, hint,
         string_agg('Also, ' || problem || '.', E'\n')
           OVER (ORDER BY problem COLLATE "C" ROWS BETWEEN 1 FOLLOWING AND 20 FOLLOWING) AS others
    INTO refusal FROM obstacle ORDER BY problem COLLATE "C" LIMIT 1;

  IF FOUND THEN
    PERFORM idgen_catalog.adopt_refuse(plan.tbl, refusal.code, refusal.problem, refusal.hint, refusal.others);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_objects(idgen_catalog.adopt_plan) IS
  'refuses an adoption that would lose an object, or that PostgreSQL would stop';
