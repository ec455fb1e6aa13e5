-- With the strategy numbers of PostgreSQL's own GiST classes, which 18 can translate.
CREATE OPERATOR CLASS @extschema@.idgen_ops DEFAULT FOR TYPE @extschema@.idgen USING gist AS
  OPERATOR 18 @extschema@.=,
  OPERATOR 19 @extschema@.<>,
  OPERATOR 20 @extschema@.<,
  OPERATOR 21 @extschema@.<=,
  OPERATOR 22 @extschema@.>,
  OPERATOR 23 @extschema@.>=,
  FUNCTION 1 @extschema@.idgen_gist_consistent(internal, @extschema@.idgen, smallint, oid, internal),
  FUNCTION 2 @extschema@.idgen_gist_union(internal, internal),
  FUNCTION 3 @extschema@.idgen_gist_compress(internal),
  FUNCTION 5 @extschema@.idgen_gist_penalty(internal, internal, internal),
  FUNCTION 6 @extschema@.idgen_gist_picksplit(internal, internal),
  FUNCTION 7 @extschema@.idgen_gist_same(bytea, bytea, internal),
  FUNCTION 9 @extschema@.idgen_gist_fetch(internal),
  FUNCTION 11 @extschema@.idgen_gist_sortsupport(internal),
  STORAGE bytea;
