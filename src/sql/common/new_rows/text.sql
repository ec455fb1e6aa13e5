-- Columns that hold their ids as text, or that hold UUIDs.

-- As the generator prints the id, or NULL if the text is none of its ids.
CREATE OR REPLACE FUNCTION idgen_catalog.respelled(id text, generator text, prefix text) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN CASE generator
    WHEN 'idgen_next' THEN @extschema@.idgen_try(id)::text
    WHEN 'idgen_url' THEN @extschema@.idgen_url(@extschema@.idgen_try(id))
    WHEN 'idgen_ulid' THEN @extschema@.idgen_to_ulid(@extschema@.idgen_from_ulid(id))
    WHEN 'idgen_typeid' THEN @extschema@.idgen_to_typeid(@extschema@.idgen_from_typeid(idgen_catalog.folded(id), prefix), prefix)
    ELSE substring(idgen_catalog.folded(id) COLLATE "C" FROM '^[0-9a-f]{8}(?:-[0-9a-f]{4}){4}[0-9a-f]{8}$') END;

-- Whether a generator of version 7 UUIDs would go on below that id for over a day: after a change of prefix, say, or above
-- random UUIDs. A reader that had got so far would see no new row again.
CREATE OR REPLACE FUNCTION idgen_catalog.is_out_of_reach(id text, generator text, prefix text) RETURNS boolean
  LANGUAGE sql
  RETURN id COLLATE "C" > CASE generator
    WHEN 'idgen_uuid7' THEN @extschema@.idgen_uuid7_min(clock_timestamp() + '24 hours')::text
    WHEN 'idgen_ulid' THEN @extschema@.idgen_to_ulid(@extschema@.idgen_uuid7_min(clock_timestamp() + '24 hours'))
    ELSE @extschema@.idgen_to_typeid(@extschema@.idgen_uuid7_min(clock_timestamp() + '24 hours'), prefix) END;

-- Whether a collation sorts the generator's ids as "C" does, so that the column's own index can serve. Some
-- languages put "ch" or "aa" elsewhere, so all pairs of digits are tried. The connection keeps the answer.
CREATE OR REPLACE FUNCTION idgen_catalog.keeps_order(sorting regcollation, generator text) RETURNS boolean
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  note constant text := format('idgen.order_%s_%s', sorting::oid, generator);
  digits constant text := CASE generator WHEN 'idgen_next' THEN '#' ELSE '' END || '0123456789'
    || CASE generator WHEN 'idgen_ulid' THEN 'ABCDEFGHJKMNPQRSTVWXYZ' WHEN 'idgen_typeid' THEN 'abcdefghjkmnpqrstvwxyz'
                      ELSE 'abcdefghijklmnopqrstuvwxyz' END;
  answer boolean := CASE WHEN sorting = '"C"'::regcollation THEN true ELSE nullif(current_setting(note, true), '')::boolean END;
BEGIN
  IF answer IS NULL THEN
    EXECUTE format('SELECT bool_and(before < pair COLLATE %s) FROM ('
                   'SELECT a || b, lag(a || b) OVER (ORDER BY a || b COLLATE "C") '
                   'FROM string_to_table($1, NULL) a, string_to_table($1, NULL) b) pairs (pair, before)', sorting)
      INTO answer USING digits;
    PERFORM set_config(note, answer::text, false);
  END IF;
  RETURN answer;
END $$;
