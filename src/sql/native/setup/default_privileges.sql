-- A restore runs the install script, to which default privileges do not apply. So all that are there were meant.

CREATE OR REPLACE FUNCTION idgen_catalog.deliberate(privileges aclitem[]) RETURNS aclitem[]
  LANGUAGE sql STABLE PARALLEL SAFE RETURN privileges;

CREATE OR REPLACE FUNCTION idgen_catalog.is_deliberate(role oid, preset text) RETURNS boolean
  LANGUAGE sql STABLE PARALLEL SAFE RETURN true;
