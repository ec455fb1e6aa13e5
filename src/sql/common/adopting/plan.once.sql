-- A column that holds the key's values. is_key: it is the key, in the table or in a child.
CREATE TYPE idgen_catalog.adopt_column AS (
  tbl regclass, num smallint, name name, base regtype, domains oid[], is_key boolean,
  is_inherited boolean, changes_type boolean, is_identity boolean, seq regclass, old_default text);

-- An object in the way of a change of type. host is its relation, or NULL if it cannot be made again.
-- A view has a depth, which is greater than that of the views it reads.
CREATE TYPE idgen_catalog.adopt_dependent AS (catalog regclass, id oid, host regclass, depth integer);

-- seq is the sequence that the keys come from now, and is_drawn_outside says that the application draws them.
-- counter is the one that kind 'counter' will draw from, which may not exist yet.
CREATE TYPE idgen_catalog.adopt_plan AS (
  home text, kind text, class text, layout text, new_type text, tbl regclass, col name,
  seq regclass, is_drawn_outside boolean, counter text,
  columns idgen_catalog.adopt_column[], dependents idgen_catalog.adopt_dependent[]);

-- The statement is in PL/pgSQL.
CREATE TYPE idgen_catalog.adopt_step AS (phase text, notes text[], statement text);
