CREATE OR REPLACE FUNCTION @extschema@.idgen_create_class(parent regclass, class text, name name DEFAULT NULL)
  RETURNS regclass
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  extension regnamespace := idgen_catalog.home();
  key name;
  home regnamespace;
  stem name;
  own_name text;
  suffix text;
  lowest text;
  next_lowest text;
  holder regclass;
BEGIN
  IF parent IS NULL OR class IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'parent and class must not be null';
  END IF;
  SELECT a.attname, t.relnamespace, t.relname INTO key, home, stem
    FROM pg_partitioned_table p
    JOIN pg_class t ON t.oid = p.partrelid
    JOIN pg_attribute a ON (a.attrelid, a.attnum) = (p.partrelid, p.partattrs[0])
    JOIN pg_opclass c ON c.oid = p.partclass[0]
   WHERE p.partrelid = parent AND p.partnatts = 1 AND p.partstrat = 'r'
     AND c.opcnamespace = extension AND c.opcname = 'idgen_class_ops';
  IF NOT FOUND THEN
    RAISE wrong_object_type USING MESSAGE = format('"%s" is not partitioned by class', parent),
      HINT = 'Use PARTITION BY RANGE (id idgen_class_ops).';
  END IF;

  -- The last class has no upper neighbour.
  EXECUTE format($query$
      SELECT %1$s.idgen_class_name(n), %1$s.idgen_suffix($1), %1$s.idgen_make(0::int8, 0::int8, $1),
             CASE WHEN n < 46655 THEN %1$s.idgen_make(0::int8, 0::int8, %1$s.idgen_class_name(n + 1)) END
        FROM %1$s.idgen_class_number($1) n$query$, extension)
    INTO class, suffix, lowest, next_lowest USING class;
  own_name := coalesce(name::text, stem || '_' || class);
  IF octet_length(own_name) > current_setting('max_identifier_length')::integer THEN
    RAISE name_too_long USING MESSAGE = format('the name "%s" leaves no room for the class', stem),
      HINT = 'Pass a name for the partition.';
  ELSIF own_name = '' THEN
    RAISE invalid_parameter_value USING MESSAGE = 'the name of a partition must not be empty';
  END IF;

  -- The bounds prune lookups by id, and the CHECK prunes those by class.
  BEGIN
    EXECUTE format('CREATE TABLE %s.%I PARTITION OF %s (%I DEFAULT %s.idgen_next(%L::text), '
                   'CHECK (%5$s.right(%4$I, 3) = %7$L)) FOR VALUES FROM (%L) TO (%s)',
                   home, own_name, parent, key, extension, class, suffix, lowest,
                   coalesce(quote_literal(next_lowest), 'MAXVALUE'));
  EXCEPTION WHEN duplicate_table OR invalid_object_definition THEN
    SELECT c.oid INTO holder FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid
     WHERE inhparent = parent
       AND starts_with(pg_get_expr(c.relpartbound, 0), format('FOR VALUES FROM (%L)', lowest));
    IF NOT FOUND THEN
      RAISE;
    END IF;
    RAISE duplicate_object USING
      MESSAGE = format('class "%s" of "%s" already has partition "%s"', class, parent, holder);
  END;
  RETURN format('%s.%I', home, own_name)::regclass;
END $$;
COMMENT ON FUNCTION @extschema@.idgen_create_class(regclass, text, name) IS
  'makes the partition for one class in a table that is partitioned by idgen_class_ops';
