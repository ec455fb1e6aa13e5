COMMENT ON FUNCTION @extschema@.idgen_holes(regclass, name) IS
  'the ranges of gapless numbers that were given out and that no row has';
