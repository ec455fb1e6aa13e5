-- Below zero a sequence will run into the old rows. One that others draw from stays, as they may be too narrow.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_leaves_negatives(plan idgen_catalog.adopt_plan) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (SELECT FROM pg_sequence WHERE seqrelid = plan.seq AND seqmin < 0 AND seqincrement > 0)
     AND NOT EXISTS (SELECT FROM idgen_catalog.adopt_sharers(plan));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_leaves_negatives(idgen_catalog.adopt_plan) IS
  'whether a widened key''s sequence is moved above the rows';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_widenings(plan idgen_catalog.adopt_plan) RETURNS TABLE (seq regclass, statement text)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  WITH key AS (
    SELECT * FROM unnest(plan.columns) WHERE is_key
  ), source (oid) AS (
    SELECT plan.seq UNION SELECT key.seq FROM key
    UNION
    -- Also one inside an expression, such as a mask.
    SELECT refobjid FROM key JOIN pg_attrdef d ON (adrelid, adnum) = (tbl, num)
      JOIN pg_depend ON (classid, objid, refclassid) = (d.tableoid, d.oid, 'pg_class'::regclass)
  )
  -- AS lifts the limits of the sequence's old type. A wider sequence may have been given those of the column's.
  SELECT seqrelid::regclass, format('ALTER SEQUENCE %s AS bigint%s;', seqrelid::regclass, lifted)
    FROM source JOIN pg_sequence ON seqrelid = source.oid,
         (SELECT CASE base WHEN 'smallint'::regtype THEN 32767 WHEN 'integer'::regtype THEN 2147483647 END
            FROM key WHERE NOT is_inherited) old (highest),
         LATERAL (SELECT CASE WHEN seqincrement > 0 AND seqmax = highest THEN ' NO MAXVALUE'
                              WHEN seqincrement < 0 AND seqmin = -highest - 1 THEN ' NO MINVALUE' END) l (lifted)
   WHERE plan.kind = 'bigint' AND (seqtypid <> 'bigint'::regtype OR lifted IS NOT NULL)
   ORDER BY 2;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_widenings(idgen_catalog.adopt_plan) IS
  'the statements that widen a key''s sequences';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_altered_sequences(plan idgen_catalog.adopt_plan) RETURNS SETOF regclass
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT seq FROM idgen_catalog.adopt_widenings(plan)
  UNION SELECT seq FROM unnest(plan.columns) WHERE is_identity AND (is_key OR changes_type)
  UNION SELECT plan.seq WHERE plan.kind = 'counter' AND plan.seq IS NOT NULL
                           OR plan.kind = 'bigint' AND idgen_catalog.adopt_leaves_negatives(plan);
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_altered_sequences(idgen_catalog.adopt_plan) IS
  'the sequences that an adoption changes, moves or drops';
