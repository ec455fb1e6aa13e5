-- Making and reading values of idgen_catalog.caller.

CREATE OR REPLACE FUNCTION idgen_catalog.statement_tag() RETURNS text
  LANGUAGE sql STABLE PARALLEL SAFE RETURN extract(epoch FROM statement_timestamp())::text || ' ';

CREATE OR REPLACE FUNCTION idgen_catalog.me() RETURNS idgen_catalog.caller
  LANGUAGE sql STABLE PARALLEL SAFE RETURN idgen_catalog.statement_tag() || current_user;

CREATE OR REPLACE FUNCTION idgen_catalog.role_of(caller idgen_catalog.caller) RETURNS oid
  LANGUAGE sql STABLE PARALLEL SAFE
  RETURN CASE WHEN starts_with(caller, idgen_catalog.statement_tag())
           THEN to_regrole(quote_ident(substr(caller, strpos(caller, ' ') + 1))) END;
