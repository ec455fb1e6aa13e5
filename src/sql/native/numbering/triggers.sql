-- The path of a row, which is in src/api/numbering. Writers, and whoever adds a partition or restores
-- the table, must be able to execute these functions.

CREATE OR REPLACE FUNCTION idgen_catalog.show_new(VARIADIC "any") RETURNS boolean
  AS 'MODULE_PATHNAME', 'idgen_show_new' LANGUAGE c VOLATILE;

CREATE OR REPLACE FUNCTION idgen_catalog.show_old(number "any", is_due boolean) RETURNS boolean
  AS 'MODULE_PATHNAME', 'idgen_show_old' LANGUAGE c VOLATILE;

CREATE OR REPLACE FUNCTION idgen_catalog.propose() RETURNS trigger
  AS 'MODULE_PATHNAME', 'idgen_propose' LANGUAGE c VOLATILE;

CREATE OR REPLACE FUNCTION idgen_catalog.judge(tbl oid, VARIADIC "any") RETURNS boolean
  AS 'MODULE_PATHNAME', 'idgen_judge' LANGUAGE c VOLATILE;

CREATE OR REPLACE FUNCTION idgen_catalog.judge_deletion(tbl oid, VARIADIC "any") RETURNS boolean
  AS 'MODULE_PATHNAME', 'idgen_judge_deletion' LANGUAGE c VOLATILE;

CREATE OR REPLACE FUNCTION idgen_catalog.end_statement() RETURNS trigger
  AS 'MODULE_PATHNAME', 'idgen_end_statement' LANGUAGE c VOLATILE;

-- With that of version 1.1, whose triggers are a set-up that has lost a part until they are converted.
CREATE OR REPLACE FUNCTION idgen_catalog.numbering_functions() RETURNS oid[]
  LANGUAGE sql STABLE
  RETURN ARRAY['idgen_catalog.propose()'::regprocedure, 'idgen_catalog.end_statement()'::regprocedure,
               'idgen_catalog.guard_table()'::regprocedure, '@extschema@.idgen_number_row()'::regprocedure]::oid[];

-- The first column in each condition is the numbered one. That for proposing names no other, so it
-- stays to refuse rows when another is dropped. A condition is read again in each statement, so the
-- trigger before an insert names its column in an event that it ignores.
CREATE OR REPLACE FUNCTION idgen_catalog.row_triggers(setup idgen_catalog.setup, columns name[])
  RETURNS TABLE (suffix text, events text, condition text, function text, arguments text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_due constant text := coalesce('(' || setup.condition || ') IS TRUE', 'true');
  generated constant text := (
    SELECT string_agg(format(', new.%I', col), '' ORDER BY place) FROM unnest(columns) WITH ORDINALITY listed (col, place)
      JOIN pg_attribute ON (attrelid, attname) = (setup.tbl, col) WHERE attgenerated <> '');
  new_row constant text := concat_ws(', ', (SELECT string_agg(format('new.%I', col), ', ') FROM unnest(columns) col),
                                     CASE WHEN setup.condition IS NOT NULL THEN is_due END);
  old_row constant text := idgen_catalog.on_old_row(new_row);
  always constant text := format('new.%I IS NULL OR true', setup.col);
  judge constant text := format('idgen_catalog.judge(new.tableoid, %s', new_row);
BEGIN
  RETURN QUERY
    SELECT 'before_due', 'BEFORE INSERT OR UPDATE', idgen_catalog.before_generating(
             setup.tbl, format('idgen_catalog.show_new(new.%I, %s%s)', setup.col, is_due, generated)), 'propose', NULL
     WHERE setup.condition IS NOT NULL OR generated IS NOT NULL
    UNION ALL
    SELECT 'before_due_update', 'BEFORE UPDATE',
           format('idgen_catalog.show_old(old.%I, %s)', setup.col, idgen_catalog.on_old_row(is_due)), 'propose', NULL
     WHERE setup.condition IS NOT NULL
    UNION ALL VALUES
      ('before_insert', format('BEFORE INSERT OR UPDATE OF %I', setup.col), 'true', 'propose', NULL),
      ('before_update', 'BEFORE UPDATE', always, 'propose', NULL),
      ('after_insert', 'AFTER INSERT', judge || ')', 'end_statement', NULL),
      ('after_update', 'AFTER UPDATE', format('%s, %s)', judge, old_row), 'end_statement', NULL),
      ('after_delete', 'AFTER DELETE',
       format('idgen_catalog.judge_deletion(old.tableoid, %s)', old_row), 'end_statement', NULL),
      ('after_statement', format('AFTER INSERT OR UPDATE OF %I', setup.col), NULL, 'end_statement', NULL);
END $$;
