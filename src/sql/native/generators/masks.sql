CREATE OR REPLACE FUNCTION @extschema@.idgen_mask(id @extschema@.idgen, key text) RETURNS text
  AS 'MODULE_PATHNAME', 'guarded_idgen_mask' LANGUAGE c STABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_unmask(masked text, key text) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME', 'guarded_idgen_unmask' LANGUAGE c STABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_mask_bigint(
    id bigint,
    key text,
    digits integer DEFAULT NULL,
    tweak text DEFAULT '') RETURNS bigint
  AS 'MODULE_PATHNAME', 'guarded_idgen_mask_bigint' LANGUAGE c STABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_unmask_bigint(
    masked bigint,
    key text,
    digits integer DEFAULT NULL,
    tweak text DEFAULT '') RETURNS bigint
  AS 'MODULE_PATHNAME', 'guarded_idgen_unmask_bigint' LANGUAGE c STABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_mask_code(
    id bigint,
    key text,
    length integer DEFAULT 13,
    prefix text DEFAULT '') RETURNS text
  AS 'MODULE_PATHNAME', 'guarded_idgen_mask_code' LANGUAGE c STABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_unmask_code(
    code text,
    key text,
    length integer DEFAULT 13,
    prefix text DEFAULT '') RETURNS bigint
  AS 'MODULE_PATHNAME', 'guarded_idgen_unmask_code' LANGUAGE c STABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_mask_uuid(id uuid, key text) RETURNS uuid
  AS 'MODULE_PATHNAME', 'guarded_idgen_mask_uuid' LANGUAGE c STABLE PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_unmask_uuid(id uuid, key text) RETURNS uuid
  AS 'MODULE_PATHNAME', 'guarded_idgen_unmask_uuid' LANGUAGE c STABLE PARALLEL SAFE;
