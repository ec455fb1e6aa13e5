-- Making and reading values of idgen_catalog.caller.

CREATE OR REPLACE FUNCTION idgen_catalog.statement_tag() RETURNS text
  LANGUAGE sql STABLE RETURN extract(epoch FROM statement_timestamp())::text || ' ';

CREATE OR REPLACE FUNCTION idgen_catalog.me() RETURNS idgen_catalog.caller
  LANGUAGE sql RETURN idgen_catalog.statement_tag() || current_user;

CREATE OR REPLACE FUNCTION idgen_catalog.role_of(caller idgen_catalog.caller) RETURNS oid
  LANGUAGE sql STABLE
  RETURN (SELECT oid FROM pg_roles WHERE idgen_catalog.statement_tag() || rolname = caller);
