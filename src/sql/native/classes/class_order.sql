-- The order by class first. It shares = with idgen_ops, so a table that is partitioned by it can have
-- a primary key on the id.
CREATE OR REPLACE FUNCTION @extschema@.idgen_class_lt(@extschema@.idgen, @extschema@.idgen) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_class_lt(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of ~<~ operator';

CREATE OR REPLACE FUNCTION @extschema@.idgen_class_le(@extschema@.idgen, @extschema@.idgen) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_class_le(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of ~<=~ operator';

CREATE OR REPLACE FUNCTION @extschema@.idgen_class_gt(@extschema@.idgen, @extschema@.idgen) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_class_gt(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of ~>~ operator';

CREATE OR REPLACE FUNCTION @extschema@.idgen_class_ge(@extschema@.idgen, @extschema@.idgen) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_class_ge(@extschema@.idgen, @extschema@.idgen) IS
  'implementation of ~>=~ operator';

CREATE OR REPLACE FUNCTION @extschema@.idgen_class_cmp(@extschema@.idgen, @extschema@.idgen) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION @extschema@.idgen_class_cmp(@extschema@.idgen, @extschema@.idgen) IS
  'less, equal or greater, by class first';

CREATE OR REPLACE FUNCTION @extschema@.idgen_class_sortsupport(internal) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_class_sortsupport(internal) IS 'sort support';
