CREATE OR REPLACE FUNCTION @extschema@.idgen_create_shards(
    parent regclass,
    shards integer DEFAULT 1024,
    servers name[] DEFAULT NULL) RETURNS void
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  -- Looked up, because the schema may have been renamed.
  extension regnamespace := (SELECT extnamespace FROM pg_extension WHERE extname = 'idgen');
  hosts name[] := ARRAY(SELECT unnest(servers));
  key name;
  home name;
  stem name;
  shard text;
  definition text;
BEGIN
  EXECUTE format('SELECT %s.idgen_shard_column($1)', extension) INTO key USING parent;
  IF parent IS NULL OR shards IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'parent and shards must not be null';
  ELSIF key IS NULL THEN
    RAISE wrong_object_type USING
      MESSAGE = format('"%s" is not partitioned by a modulo operator class', parent),
      HINT = 'Use PARTITION BY HASH (id idgen_int8_modulo_ops), or idgen_modulo_ops or '
             'idgen_uuid_modulo_ops for the other types.';
  ELSIF shards < 1 THEN
    RAISE invalid_parameter_value USING MESSAGE = format('shard count %s is out of range', shards);
  ELSIF cardinality(servers) = 0 OR array_position(hosts, NULL) IS NOT NULL THEN
    RAISE invalid_parameter_value USING
      MESSAGE = 'the list of servers must not be empty or hold a null',
      HINT = 'Leave it out to make local shards.';
  ELSIF EXISTS (SELECT FROM pg_inherits WHERE inhparent = parent) THEN
    RAISE object_not_in_prerequisite_state USING
      MESSAGE = format('"%s" already has partitions', parent);
  END IF;

  SELECT nspname, relname INTO home, stem
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = parent;
  IF octet_length(stem || '_' || shards - 1) > current_setting('max_identifier_length')::int THEN
    RAISE name_too_long USING
      MESSAGE = format('the name "%s" leaves no room for the shard number', stem);
  END IF;

  FOR remainder IN 0 .. shards - 1 LOOP
    shard := stem || '_' || remainder;
    definition := format('TABLE %I.%I PARTITION OF %s FOR VALUES WITH (MODULUS %s, REMAINDER %s)',
                         home, shard, parent, shards, remainder);
    IF servers IS NULL THEN
      EXECUTE 'CREATE ' || definition;
    ELSE
      EXECUTE format('CREATE FOREIGN %s SERVER %I OPTIONS (schema_name %L, table_name %L)',
                     definition, hosts[remainder % cardinality(hosts) + 1], home, shard);
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION @extschema@.idgen_create_shards(regclass, integer, name[]) IS
  'makes a table''s shards, locally or spread over postgres_fdw servers';

CREATE OR REPLACE FUNCTION @extschema@.idgen_shard_ddl(parent regclass, server name) RETURNS SETOF text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key name;
  home regnamespace := (SELECT extnamespace FROM pg_extension WHERE extname = 'idgen');
  host oid := (SELECT oid FROM pg_foreign_server WHERE srvname = server);
  schemas text[] := '{public}';
  body text;
  indexes text[];
  shard record;
BEGIN
  EXECUTE format('SELECT %s.idgen_shard_column($1)', home) INTO key USING parent;
  IF parent IS NULL OR server IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'parent and server must not be null';
  ELSIF key IS NULL THEN
    RAISE wrong_object_type USING
      MESSAGE = format('"%s" is not partitioned by a modulo operator class', parent);
  ELSIF host IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('server "%s" does not exist', server);
  END IF;

  -- Defaults stay here, where they run. postgres_fdw leaves generated columns to the shard.
  SELECT string_agg(concat_ws(' ', quote_ident(attname), format_type(atttypid, atttypmod),
           'COLLATE ' || nullif(nullif(attcollation, typcollation), 0)::regcollation,
           'GENERATED ALWAYS AS (' || pg_get_expr(adbin, adrelid) || ') STORED',
           CASE WHEN attnotnull THEN 'NOT NULL' END), ', ' ORDER BY attnum)
    INTO body
    FROM pg_attribute
    JOIN pg_type t ON t.oid = atttypid
    LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum) AND attgenerated <> ''
   WHERE attrelid = parent AND attnum > 0 AND NOT attisdropped;
  SELECT concat_ws(', ', body, string_agg(pg_get_constraintdef(oid), ', ' ORDER BY conname))
    INTO body FROM pg_constraint WHERE conrelid = parent AND contype = 'c';
  indexes := ARRAY(
    SELECT substr(pg_get_indexdef(indexrelid),
                  length(format('CREATE INDEX %I ON ONLY %s ', relname, parent)) + 1)
      FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid = parent ORDER BY relname);

  IF home::text <> ALL (schemas) THEN
    schemas := schemas || home::text;
    RETURN NEXT format('CREATE SCHEMA IF NOT EXISTS %s;', home);
  END IF;
  RETURN NEXT format('CREATE EXTENSION IF NOT EXISTS idgen SCHEMA %s;', home);

  FOR shard IN
    SELECT coalesce(quote_ident(remote.schema), relnamespace::regnamespace::text) AS schema,
           coalesce(remote.name, relname) AS name, bound[1] AS modulus, bound[2] AS remainder
      FROM pg_inherits
      JOIN pg_class c ON c.oid = inhrelid
      JOIN pg_foreign_table ON ftrelid = c.oid AND ftserver = host,
           regexp_match(pg_get_expr(relpartbound, 0), '(\d+)\D+(\d+)') bound,
           LATERAL (SELECT min(option_value) FILTER (WHERE option_name = 'schema_name') AS schema,
                           min(option_value) FILTER (WHERE option_name = 'table_name') AS name
                      FROM pg_options_to_table(ftoptions)) remote
     WHERE inhparent = parent ORDER BY bound[2]::integer
  LOOP
    IF shard.schema <> ALL (schemas) THEN
      schemas := schemas || shard.schema;
      RETURN NEXT format('CREATE SCHEMA IF NOT EXISTS %s;', shard.schema);
    END IF;
    -- Without the CHECK, an UPDATE of the key would leave the row in the wrong shard.
    RETURN NEXT format(
      'CREATE TABLE %s.%I (%s, PRIMARY KEY (%I), CHECK (%s.idgen_shard(%I, %s) = %s));',
      shard.schema, shard.name, body, key, home, key, shard.modulus, shard.remainder);
    RETURN QUERY SELECT format('CREATE INDEX ON %s.%I %s;', shard.schema, shard.name, definition)
                   FROM unnest(indexes) definition;
  END LOOP;
END $$;
COMMENT ON FUNCTION @extschema@.idgen_shard_ddl(regclass, name) IS
  'the statements that make a table''s shards on one of its servers';
