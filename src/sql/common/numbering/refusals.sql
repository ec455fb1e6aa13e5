-- Why a row of a numbered table is refused, in both editions' words.

-- The settings with which pg_dump begins its scripts.
CREATE OR REPLACE FUNCTION idgen_catalog.is_restoring(callers_path text) RETURNS boolean
  LANGUAGE sql STABLE
  RETURN callers_path = '' AND current_setting('row_security') = 'off'
     AND current_setting('check_function_bodies') = 'off';

CREATE OR REPLACE FUNCTION idgen_catalog.refuse_row(problem text, tbl regclass, number text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  later constant text := 'Give triggers that change the row or add rows names that sort before "~idgen", '
                         'as those do that begin with an ASCII letter.';
  refusal record;
BEGIN
  SELECT * INTO refusal FROM (VALUES
    ('duplicate', '23505', 'number "%s" of table %s is taken in its series',
     'Leave the number empty to get the next one.'),
    ('changed', '23000', 'cannot change number "%s" of table %s', 'To correct it, call idgen_stop_numbering first.'),
    ('moved', '23000', 'cannot move number "%s" of table %s to another series or period',
     'Set the number to NULL in the same update, to get the next one there.'),
    ('reread', '23000', 'number "%s" of table %s would not read the same after this change to a column that it prints',
     'Leave the column as it is, or call idgen_stop_numbering and correct both.'),
    ('unnumbered', '23502', 'a row of table %2$s is due and has no number', later),
    ('altered', '27000', 'number "%s" of table %s was no longer right when its row was stored', later),
    ('period', '23514', 'number "%s" of table %s is of another period than its row''s date',
     'Correct the date or the number, or leave the number empty to get the next one.'),
    ('shown', '23514', 'number "%s" of table %s shows another value than its row has in that column',
     'Correct the column or the number, or leave the number empty to get the next one.'),
    ('brought', '23514', 'table %2$s is sealed, so a row cannot bring number "%1$s"', 'Leave the number empty.'),
    ('deleted', '23514', 'table %2$s is sealed, so the row with number "%1$s" cannot be deleted',
     'Mark the row as cancelled instead.'),
    ('fixed', '23514', 'table %2$s is sealed, so the columns that number "%1$s" goes by cannot change',
     'Mark the row as cancelled, and add another.'),
    ('truncated', '23514', 'table %2$s is sealed, so it cannot be truncated',
     'Call idgen_number_rows again without sealed, or idgen_stop_numbering.'),
    ('order', '23514', 'number "%s" of table %s would be out of order by its date',
     'Date it no earlier than the previous number of its series and period. If that row is gone, call idgen_set_number.'),
    -- These come before row security is checked, so they show no number.
    ('unfit', '42804', 'the numbered column of table %2$s cannot keep the next number as it is', 'Use a column of type text.'),
    ('overflow', '22003', 'the next number is out of range for the numbered column of table %2$s', 'Use a wider type.'),
    ('outgrown', '2200H', 'a count of table %2$s has outgrown its digits, and would run into a column''s value',
     'Call idgen_number_rows with a letter or a sign between the count and the column.'),
    ('undated', '22004', 'the date of a row that is to be numbered in table %2$s must not be null', 'Give it a date.'),
    ('incomplete', '55000', 'a trigger that numbers table %2$s is missing or switched off',
     'Call idgen_number_rows again, or idgen_stop_numbering.'),
    ('renamed', '55000', 'the label of an enum that names a series of table %2$s has been renamed',
     'Call idgen_number_rows again. If the label has named another series before, also lower its count with idgen_set_number.'),
    ('stale', '40001', 'could not serialize access, since table %2$s or its numbering has changed', 'Retry the transaction.'),
    ('owner', '42501', 'permission denied to number table %2$s, whose owner may not execute idgen_gapless',
     'Grant it EXECUTE on that function.'),
    ('hidden', '42501', 'cannot look for another row with number "%s" in the series of table %s',
     'A number below the series'' count needs a role that may read all its rows, and tables with one owner.')
  ) known (name, code, message, hint) WHERE name = problem;
  RAISE USING ERRCODE = refusal.code, MESSAGE = format(refusal.message, idgen_catalog.quotable(number), tbl),
    HINT = CASE WHEN idgen_catalog.is_restoring('') AND refusal.code LIKE '23%'
      THEN 'To restore rows as they were, use --disable-triggers.' ELSE refusal.hint END;
END $$;

-- For the trigger that records a set-up, which never fires, and that which keeps a sealed table from
-- being emptied. The latter stays on a partition that is detached, where it means nothing.
CREATE OR REPLACE FUNCTION idgen_catalog.guard_table() RETURNS trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF TG_OP = 'TRUNCATE' AND NOT EXISTS (
       SELECT FROM idgen_catalog.numbering_part WHERE tbl = TG_RELID AND series = TG_ARGV[0]) THEN
    PERFORM idgen_catalog.refuse_row('stale', TG_RELID, NULL);
  END IF;
  PERFORM idgen_catalog.refuse_row(CASE TG_OP WHEN 'TRUNCATE' THEN 'truncated' ELSE 'incomplete' END, TG_RELID, NULL)
     FROM idgen_catalog.numbering_state
    WHERE tbl = TG_RELID AND series = TG_ARGV[0] AND (TG_OP = 'TRUNCATE' OR NOT is_complete);
  RETURN NULL;
END $$;
