-- A function that runs as its owner cannot see who called it. Only that role can make a value of
-- this domain, which is good for one statement.
CREATE DOMAIN idgen_catalog.caller AS text
  CHECK (VALUE = extract(epoch FROM statement_timestamp())::text || ' ' || current_user);
