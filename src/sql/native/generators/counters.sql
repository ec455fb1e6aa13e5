CREATE OR REPLACE FUNCTION @extschema@.idgen_incr(seq regclass) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;

CREATE OR REPLACE FUNCTION @extschema@.idgen_segment(
    seq regclass,
    size bigint,
    OUT first bigint,
    OUT last bigint,
    OUT step bigint)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;

CREATE OR REPLACE FUNCTION @extschema@.idgen_incr_set(seq regclass, last bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;

CREATE OR REPLACE FUNCTION idgen_catalog.pass_value(seq regclass, last bigint) RETURNS bigint
  AS 'MODULE_PATHNAME', 'idgen_incr_set' LANGUAGE c VOLATILE;
