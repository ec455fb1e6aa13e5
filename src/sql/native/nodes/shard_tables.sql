-- The bound is spelled as PostgreSQL prints it.
CREATE OR REPLACE FUNCTION idgen_catalog.planned_shards(schema name, stem name, shards integer, servers name[])
  RETURNS TABLE (name text, existing regclass, bound text, server name)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT format('%s_%s', stem, n) COLLATE "default", to_regclass(format('%I.%I', schema, stem || '_' || n)),
         format('FOR VALUES WITH (modulus %s, remainder %s)', shards, n), servers[n % nullif(cardinality(servers), 0) + 1]
    FROM generate_series(0, shards - 1) n;
END $$;
COMMENT ON FUNCTION idgen_catalog.planned_shards(name, name, integer, name[]) IS
  'the shards that a table is to have, and the relations that have their names';

-- routing is the expression that gives a row's shard.
CREATE OR REPLACE FUNCTION idgen_catalog.attach_shards(parent regclass, tables regclass[], shards integer, routing text)
  RETURNS void LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  shard regclass := (SELECT min(oid) FROM pg_class WHERE oid = ANY (tables) AND relkind NOT IN ('r', 'p'));
  remainder text;
BEGIN
  -- The rows of a foreign table would go unchecked.
  IF shard IS NOT NULL THEN
    RAISE wrong_object_type USING MESSAGE = format('cannot attach "%s" to "%s": it is not a local table', shard, parent),
      HINT = 'Rename it.';
  END IF;
  -- Its owner could read the parent's rows, and its triggers would run as whoever inserts.
  shard := (SELECT min(c.oid) FROM pg_class c, pg_class p WHERE c.oid = ANY (tables) AND p.oid = parent AND c.relowner <> p.relowner);
  IF shard IS NOT NULL THEN
    RAISE insufficient_privilege USING MESSAGE = format('cannot attach "%s" to "%s": it has another owner', shard, parent),
      HINT = 'Give them one owner, or rename it.';
  END IF;
  EXECUTE format('DO %L', idgen_catalog.locking_code(ARRAY(SELECT 'LOCK TABLE ' || unnest(tables))));
  BEGIN
    FOREACH shard IN ARRAY tables LOOP
      remainder := substring(shard::text FROM '([0-9]+)"?$');
      EXECUTE format('ALTER TABLE %s ATTACH PARTITION %s FOR VALUES WITH (MODULUS %s, REMAINDER %s)', parent, shard, shards, remainder);
    END LOOP;
  EXCEPTION
    WHEN check_violation THEN
      RAISE check_violation USING MESSAGE = format('cannot attach "%s" to "%s": it holds a row of another shard', shard, parent),
        HINT = format('Move the rows that this finds: SELECT * FROM %s WHERE %s <> %s;', shard, routing, remainder);
    WHEN datatype_mismatch OR collation_mismatch OR wrong_object_type OR invalid_table_definition THEN
      RAISE USING ERRCODE = SQLSTATE, MESSAGE = format('cannot attach "%s" to "%s": %s', shard, parent, SQLERRM),
        HINT = 'Give it the columns and constraints of the parent, and no other parent.';
  END;
END $$;
COMMENT ON FUNCTION idgen_catalog.attach_shards(regclass, regclass[], integer, text) IS
  'attaches tables as the shards whose numbers their names end in';

CREATE OR REPLACE FUNCTION @extschema@.idgen_create_shards(
    parent regclass,
    shards integer DEFAULT 1024,
    servers name[] DEFAULT NULL) RETURNS void
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  extension regnamespace := idgen_catalog.home();
  hosts name[] := ARRAY(SELECT unnest(servers));
  key name;
  home name;
  stem name;
  shard record;
  loose regclass[];
  left_out name;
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
  -- Each shard stays locked until the commit. The server's table of locks can grow somewhat past its stated size.
  ELSIF shards > 3 * current_setting('max_locks_per_transaction')::bigint * (
          SELECT sum(current_setting(name)::integer)
            FROM unnest('{max_connections,max_worker_processes,max_wal_senders,max_prepared_transactions}'::text[]) name) THEN
    RAISE program_limit_exceeded USING MESSAGE = format('shard count %s is more than one transaction can lock', shards),
      HINT = 'Make fewer shards, or raise max_locks_per_transaction.';
  ELSIF cardinality(servers) = 0 OR array_position(hosts, NULL) IS NOT NULL THEN
    RAISE invalid_parameter_value USING
      MESSAGE = 'the list of servers must not be empty or hold a null',
      HINT = 'Leave it out to make local shards.';
  ELSIF NOT (SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = parent) THEN
    RAISE insufficient_privilege USING MESSAGE = format('must be owner of table %s', parent);
  END IF;

  SELECT nspname, relname INTO home, stem
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = parent;
  IF octet_length(stem || '_' || shards - 1) > current_setting('max_identifier_length')::int THEN
    RAISE name_too_long USING
      MESSAGE = format('the name "%s" leaves no room for the shard number', stem);
  END IF;

  -- A second call waits here, and then sees what the first has done. Readers and writers do not wait.
  EXECUTE format('LOCK TABLE ONLY %s IN SHARE UPDATE EXCLUSIVE MODE', parent);
  IF EXISTS (SELECT inhrelid::regclass, pg_get_expr(relpartbound, 0), srvname
               FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid
               LEFT JOIN pg_foreign_table ON ftrelid = c.oid LEFT JOIN pg_foreign_server s ON s.oid = ftserver
              WHERE inhparent = parent
             EXCEPT SELECT existing, bound, server FROM idgen_catalog.planned_shards(home, stem, shards, hosts)) THEN
    RAISE object_not_in_prerequisite_state USING MESSAGE = format('"%s" already has other partitions', parent),
      HINT = 'Give the count and the servers that they were made with, or detach them.';
  END IF;

  loose := ARRAY(SELECT existing FROM idgen_catalog.planned_shards(home, stem, shards, hosts)
                  WHERE existing IS NOT NULL AND NOT EXISTS (SELECT FROM pg_inherits WHERE (inhrelid, inhparent) = (existing, parent)));
  -- With half the true count, every row would fit and the other half would be left out.
  left_out := (SELECT min(relname) FROM pg_class, substr(relname, length(stem) + 2) number
                WHERE relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = parent) AND relkind IN ('r', 'p')
                  AND starts_with(relname, stem || '_') AND CASE WHEN number ~ '^[0-9]+$' THEN
                        CASE WHEN number::numeric < shards THEN number ~ '^0.' ELSE loose <> '{}' END END);
  IF loose <> '{}' AND servers IS NOT NULL THEN
    RAISE duplicate_table USING MESSAGE = format('relation "%s" already exists', loose[1]),
      HINT = 'Leave out the servers to attach local tables, or rename it.';
  ELSIF left_out IS NOT NULL THEN
    RAISE invalid_parameter_value USING MESSAGE = format('table "%s" would be left out of %s shards', left_out, shards),
      HINT = 'Give the number of shards that there are, or rename that table. The number in a shard''s name has no leading zero.';
  ELSIF loose <> '{}' THEN
    PERFORM idgen_catalog.attach_shards(parent, loose, shards, format('%s.idgen_shard(%I, %s)', extension, key, shards));
  END IF;

  FOR shard IN SELECT * FROM idgen_catalog.planned_shards(home, stem, shards, hosts) WHERE existing IS NULL LOOP
    definition := format('TABLE %I.%I PARTITION OF %s %s', home, shard.name, parent, shard.bound);
    IF servers IS NULL THEN
      EXECUTE 'CREATE ' || definition;
    ELSE
      EXECUTE format('CREATE FOREIGN %s SERVER %I OPTIONS (schema_name %L, table_name %L)',
                     definition, shard.server, home, shard.name);
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION @extschema@.idgen_create_shards(regclass, integer, name[]) IS
  'makes or attaches a table''s shards, locally or spread over postgres_fdw servers';

CREATE OR REPLACE FUNCTION @extschema@.idgen_shard_ddl(parent regclass, server name) RETURNS SETOF text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key name;
  home regnamespace := idgen_catalog.home();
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
           regexp_match(pg_get_expr(relpartbound, 0), '([0-9]+)[^0-9]+([0-9]+)') bound,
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
