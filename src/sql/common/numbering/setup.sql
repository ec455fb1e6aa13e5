COMMENT ON FUNCTION @extschema@.idgen_number_rows(regclass, name, text, text, name[], name, text, text) IS
  'makes a table fill a column with numbers that have no holes';
COMMENT ON FUNCTION @extschema@.idgen_stop_numbering(regclass, name) IS
  'undoes idgen_number_rows; the numbers and the series stay';
