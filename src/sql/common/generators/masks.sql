COMMENT ON FUNCTION @extschema@.idgen_mask(@extschema@.idgen, text) IS
  'an id in a form that gives away only its class';
COMMENT ON FUNCTION @extschema@.idgen_unmask(@c_text@, text) IS 'the inverse of idgen_mask';
COMMENT ON FUNCTION @extschema@.idgen_mask_bigint(bigint, text, integer, text) IS
  'a number permuted within 63 bits or some decimal digits';
COMMENT ON FUNCTION @extschema@.idgen_unmask_bigint(bigint, text, integer, text) IS
  'the inverse of idgen_mask_bigint';
COMMENT ON FUNCTION @extschema@.idgen_mask_code(bigint, text, integer, text) IS
  'a number as a short code that gives nothing away';
COMMENT ON FUNCTION @extschema@.idgen_unmask_code(text, text, integer, text) IS
  'the inverse of idgen_mask_code, or NULL if the text is no such code';
COMMENT ON FUNCTION @extschema@.idgen_mask_uuid(uuid, text) IS
  'a version 7 UUID as one of version 4, which does not tell its time';
COMMENT ON FUNCTION @extschema@.idgen_unmask_uuid(uuid, text) IS
  'the inverse of idgen_mask_uuid, or NULL if the UUID is not of version 4';
