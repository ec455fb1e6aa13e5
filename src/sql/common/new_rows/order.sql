-- Whether a column gets its values in order across connections. Readers ask at every call, so this takes
-- few queries of its own, whose plans are kept, in place of default_of, type_of and filled_columns.
-- Nothing here locks a user's table.

-- The tables through which rows can come into this one. One that it is a partition of draws the id
-- before it locks the partition.
CREATE OR REPLACE FUNCTION idgen_catalog.inlets_of(root regclass) RETURNS oid[]
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN ARRAY(SELECT tbl::oid FROM idgen_catalog.family_of(root) UNION SELECT relid FROM pg_partition_ancestors(root));
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.refuse_order(tbl regclass, col name, cause text, hint text DEFAULT NULL) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE object_not_in_prerequisite_state USING DETAIL = cause,
    MESSAGE = concat('cannot read table ', tbl, ' in order', ' of column "' || col || '"'),
    HINT = coalesce(hint, format(
      'Read by another column, as in col => ''read_order''. To add that one, which locks and rewrites the table, run: '
      'ALTER TABLE %s ADD read_order bigint DEFAULT %s.idgen_snowflake(); CREATE INDEX ON %1$s (read_order);',
      coalesce(pg_partition_root(tbl), tbl), idgen_catalog.home()));
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.holds_ids(type regtype) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN idgen_catalog.is_integer(type) OR idgen_catalog.is_text(type) OR type = 'uuid'::regtype
      OR type = idgen_catalog.id_type() AND @extschema@.idgen_edition() = 'native';

-- The native idgen_incr takes no notice of a cache.
CREATE OR REPLACE FUNCTION idgen_catalog.uses_cache(generator text) RETURNS boolean
  LANGUAGE sql STABLE RETURN generator = 'nextval' OR @extschema@.idgen_edition() = 'portable';

-- Only this server's locks tell of writers.
CREATE OR REPLACE FUNCTION idgen_catalog.is_remote(inlets oid[]) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (SELECT FROM idgen_catalog.citus_relations(inlets))
      OR EXISTS (SELECT FROM pg_foreign_table WHERE ftrelid = ANY (inlets))
      OR EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = ANY (inlets));
END $$;

-- What fills the column, in every inlet that has a default for it. `type` is that under any domains.
CREATE OR REPLACE FUNCTION idgen_catalog.order_of(tbl regclass, inlets oid[], col name, type regtype, OUT generator text, OUT argument text)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off SET standard_conforming_strings = on AS $$
DECLARE
  source record;
  call record;
  seq regclass;
  options record;
BEGIN
  FOR source IN
    SELECT attrelid, attnum, atttypid, attidentity, 'pg_attrdef'::regclass AS catalog, d.oid AS id, NULL::regclass AS seq,
           CASE attgenerated WHEN '' THEN pg_get_expr(adbin, 0) ELSE '' END AS expression
      FROM pg_attribute LEFT JOIN LATERAL (SELECT oid, adbin FROM pg_attrdef WHERE (adrelid, adnum) = (attrelid, attnum) OFFSET 0) d ON true
     WHERE attrelid = ANY (inlets) AND attname = col
  LOOP
    IF source.attidentity <> '' THEN
      -- From PostgreSQL 17, a partition is marked with its parent's identity, and has no sequence.
      SELECT objid, format('nextval(''%s'')', objid) INTO source.seq, source.expression FROM pg_depend
       WHERE (refclassid, refobjid, refobjsubid, classid, deptype) = ('pg_class'::regclass, source.attrelid, source.attnum, 'pg_class'::regclass, 'i');
    ELSIF source.expression IS NULL AND source.atttypid <> type THEN
      SELECT tableoid, oid, pg_get_expr(typdefaultbin, 0) INTO source.catalog, source.id, source.expression FROM pg_type WHERE oid = source.atttypid;
    END IF;
    CONTINUE WHEN source.expression IS NULL;
    call := idgen_catalog.increasing_call(source.expression);
    IF call.generator IN ('nextval', 'idgen_incr') AND source.seq IS NULL THEN
      SELECT refobjid INTO source.seq FROM pg_depend
       WHERE (classid, objid) = (source.catalog, source.id) AND refclassid = 'pg_class'::regclass AND refobjsubid = 0;
    END IF;
    IF call.generator IS NULL THEN
      PERFORM idgen_catalog.refuse_order(tbl, col, 'Its default is not known to increase across connections.');
    ELSIF (generator, argument, seq) <> (call.generator, call.argument, source.seq) THEN
      PERFORM idgen_catalog.refuse_order(tbl, col, 'Its partitions or children draw from different generators.');
    END IF;
    generator := call.generator;
    argument := call.argument;
    seq := source.seq;
  END LOOP;

  IF generator IS NULL THEN
    PERFORM idgen_catalog.refuse_order(tbl, col, 'It has no default.');
  ELSIF idgen_catalog.is_integer(type) <> (generator IN ('nextval', 'idgen_incr', 'idgen_snowflake')) OR NOT idgen_catalog.holds_ids(type) THEN
    PERFORM idgen_catalog.refuse_order(tbl, col, format('Its type, %s, does not keep the order of its default.', type));
  ELSIF generator IN ('nextval', 'idgen_incr') THEN
    SELECT seqcache, seqincrement > 0 AND NOT seqcycle AND relpersistence <> 'u' AS only_rises INTO options
      FROM pg_sequence, pg_class WHERE seqrelid = seq AND oid = seq;
    IF options.only_rises IS NOT TRUE THEN
      PERFORM idgen_catalog.refuse_order(tbl, col, 'Its sequence descends, cycles, or is unlogged and so starts again after a crash.');
    ELSIF options.seqcache > 1 AND idgen_catalog.uses_cache(generator) THEN
      PERFORM idgen_catalog.refuse_order(tbl, col, 'Its sequence has a cache, so each connection draws from a range of its own.',
                                         format('First run: ALTER SEQUENCE %s CACHE 1;', seq));
    END IF;
  END IF;
END $$;
