-- What idgen_check finds in the catalogs, in both editions. The native one runs this as a superuser, so it
-- calls nothing in idgen's own schema, which its owner may swap.

-- `number` is above all that the database has seen, and `highest` the most that its layouts have room for.
CREATE OR REPLACE FUNCTION idgen_catalog.numbering_statement(number integer, highest integer) RETURNS text
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
  RETURN CASE WHEN number > highest
    THEN format('-- Call idgen_set_node with an unused number; the highest that all generators here can use is %s', highest)
    ELSE format('SELECT %s.idgen_set_node(%s); -- first make sure that no other database has this number', idgen_catalog.home(), number) END;

CREATE OR REPLACE FUNCTION idgen_catalog.check_node(
    copied_from integer, is_numbered boolean, is_citus_worker boolean, has_foreign_shards boolean, numbering text)
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT 'error', quote_ident(current_database()),
         format('the database is a copy of node %s and awaits its node number', copied_from),
         format('%s; keep %s only if this database replaces that node', numbering, copied_from)
   WHERE copied_from IS NOT NULL
  UNION ALL
  SELECT CASE WHEN is_citus_worker THEN 'error' ELSE 'warning' END, quote_ident(current_database()),
         format('the database has %s but no node number', string_agg(reason, ' and ' ORDER BY reason)), numbering
    FROM (SELECT 'subscriptions' FROM pg_subscription s JOIN pg_database d ON d.oid = s.subdbid WHERE datname = current_database()
          UNION SELECT 'foreign shards' WHERE has_foreign_shards
          UNION SELECT 'Citus' FROM pg_extension WHERE extname = 'citus') reasons (reason)
  HAVING count(*) > 0 AND NOT is_numbered AND copied_from IS NULL;
END $$;

-- pg_dump adds a constraint that is NOT VALID after all data.
CREATE OR REPLACE FUNCTION idgen_catalog.check_masks()
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT 'warning', owner, format('constraint %I calls a mask, and a restore may load rows before the key', conname),
         format(CASE conrelid WHEN 0 THEN 'ALTER DOMAIN %1$s DROP CONSTRAINT %2$I; ALTER DOMAIN %1$s ADD CONSTRAINT %2$I %3$s NOT VALID;'
                              ELSE 'ALTER TABLE %1$s DROP CONSTRAINT %2$I, ADD CONSTRAINT %2$I %3$s NOT VALID;' END,
                owner, conname, pg_get_constraintdef(c.oid))
    FROM pg_constraint c, LATERAL (SELECT coalesce(nullif(conrelid, 0)::regclass::text, contypid::regtype::text)) named (owner)
   WHERE contype = 'c' AND convalidated AND coninhcount = 0 AND conrelid NOT IN (SELECT idgen_catalog.locked_tables())
     AND c.oid IN (SELECT objid FROM pg_depend JOIN idgen_catalog.member m ON (m.catalog, m.oid) = (refclassid, refobjid)
                    WHERE classid = 'pg_constraint'::regclass AND name ~ '^idgen_(un)?mask');
END $$;

-- A sequence restarts only above all that it has given. No turn could tell which values of a counter that
-- descends are used, so that goes back to nextval.
CREATE OR REPLACE FUNCTION idgen_catalog.check_sequences()
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  RETURN QUERY
  SELECT 'error', seq::text,
         format('%s generator "%s" cannot be drawn from with its options', CASE WHEN is_serial THEN 'serial' ELSE 'counter' END, seq),
         CASE WHEN seqincrement < 0 AND NOT is_serial THEN concat(to_nextval, '-- only nextval draws from a sequence that descends')
              WHEN seqincrement < 0 AND seqmax = 9223372036854775807 THEN '-- Use another sequence.'
              ELSE (SELECT string_agg(format('ALTER SEQUENCE %s %s;', seq, change), ' ') FROM unnest(changes) change WHERE change <> '') END
    FROM (SELECT seq, generator = 'idgen_serial',
                 string_agg(format('ALTER TABLE %s ALTER COLUMN %I SET DEFAULT pg_catalog.nextval(%L::regclass); ', tbl, col, seq), '')
                   FILTER (WHERE is_plain AND expression NOT LIKE '%idgen_mask%')
            FROM idgen_catalog.filled_columns() WHERE generator IN ('idgen_incr', 'idgen_serial') GROUP BY 1, 2) named (seq, is_serial, to_nextval)
    JOIN pg_sequence s ON seqrelid = seq JOIN pg_class c ON c.oid = seq,
         LATERAL (SELECT ARRAY[
           CASE relpersistence WHEN 'u' THEN 'SET LOGGED' END, CASE WHEN seqcycle THEN 'NO CYCLE' END,
           CASE WHEN is_serial AND seqcache > 1 AND to_regproc('idgen_catalog.portable_version') IS NOT NULL THEN 'CACHE 1' END,
           CASE WHEN seqincrement < 0 OR is_serial AND NOT idgen_catalog.has_default_options(s)
             THEN 'AS bigint INCREMENT 1 MINVALUE 1 NO MAXVALUE START 1' || CASE
               WHEN seqincrement < 0 THEN ' RESTART ' || greatest(seqmax, 0)::numeric + 1
               WHEN idgen_catalog.seen_position(seq) < 1 THEN ' RESTART 1' ELSE '' END END]) needed (changes)
   WHERE array_remove(changes, NULL) <> '{}' ORDER BY 2;
END $$;
