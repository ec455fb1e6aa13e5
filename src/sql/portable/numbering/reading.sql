CREATE OR REPLACE FUNCTION idgen_catalog.read_number(
    f idgen_catalog.format, format text, number text, printed text[], node integer, is_integer boolean, may_differ boolean)
  RETURNS bigint[]
  LANGUAGE sql STABLE RETURN idgen_catalog.read_loosely(f, number, printed, node, is_integer, may_differ);

CREATE OR REPLACE FUNCTION idgen_catalog.go_on_from_later_rows(tbl regclass, stem text) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE feature_not_supported USING MESSAGE = 'idgen_number_rows needs READ COMMITTED in the portable edition',
    DETAIL = 'An older snapshot could hide rows whose numbers are taken.';
END $$;
