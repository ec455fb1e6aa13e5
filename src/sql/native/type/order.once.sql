CREATE OPERATOR @extschema@.= (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_eq,
  COMMUTATOR = OPERATOR(@extschema@.=), NEGATOR = OPERATOR(@extschema@.<>),
  RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
CREATE OPERATOR @extschema@.<> (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_ne,
  COMMUTATOR = OPERATOR(@extschema@.<>), NEGATOR = OPERATOR(@extschema@.=),
  RESTRICT = neqsel, JOIN = neqjoinsel);
CREATE OPERATOR @extschema@.< (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_lt,
  COMMUTATOR = OPERATOR(@extschema@.>), NEGATOR = OPERATOR(@extschema@.>=),
  RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
CREATE OPERATOR @extschema@.<= (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_le,
  COMMUTATOR = OPERATOR(@extschema@.>=), NEGATOR = OPERATOR(@extschema@.>),
  RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
CREATE OPERATOR @extschema@.> (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_gt,
  COMMUTATOR = OPERATOR(@extschema@.<), NEGATOR = OPERATOR(@extschema@.<=),
  RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
CREATE OPERATOR @extschema@.>= (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_ge,
  COMMUTATOR = OPERATOR(@extschema@.<=), NEGATOR = OPERATOR(@extschema@.<),
  RESTRICT = scalargesel, JOIN = scalargejoinsel);

CREATE OPERATOR CLASS @extschema@.idgen_ops DEFAULT FOR TYPE @extschema@.idgen USING btree AS
  OPERATOR 1 @extschema@.<,
  OPERATOR 2 @extschema@.<=,
  OPERATOR 3 @extschema@.=,
  OPERATOR 4 @extschema@.>=,
  OPERATOR 5 @extschema@.>,
  FUNCTION 1 @extschema@.idgen_cmp(@extschema@.idgen, @extschema@.idgen),
  FUNCTION 2 @extschema@.idgen_sortsupport(internal),
  FUNCTION 4 btequalimage(oid);

CREATE OPERATOR CLASS @extschema@.idgen_ops DEFAULT FOR TYPE @extschema@.idgen USING hash AS
  OPERATOR 1 @extschema@.=,
  FUNCTION 1 @extschema@.idgen_hash(@extschema@.idgen),
  FUNCTION 2 @extschema@.idgen_hash_extended(@extschema@.idgen, bigint);

CREATE OPERATOR CLASS @extschema@.idgen_minmax_ops DEFAULT FOR TYPE @extschema@.idgen USING brin AS
  OPERATOR 1 @extschema@.<,
  OPERATOR 2 @extschema@.<=,
  OPERATOR 3 @extschema@.=,
  OPERATOR 4 @extschema@.>=,
  OPERATOR 5 @extschema@.>,
  FUNCTION 1 brin_minmax_opcinfo(internal),
  FUNCTION 2 brin_minmax_add_value(internal, internal, internal, internal),
  FUNCTION 3 brin_minmax_consistent(internal, internal, internal),
  FUNCTION 4 brin_minmax_union(internal, internal, internal);

CREATE AGGREGATE @extschema@.min(@extschema@.idgen) (
  SFUNC = @extschema@.idgen_smaller, COMBINEFUNC = @extschema@.idgen_smaller,
  STYPE = @extschema@.idgen, SORTOP = OPERATOR(@extschema@.<), PARALLEL = SAFE);
COMMENT ON AGGREGATE @extschema@.min(@extschema@.idgen) IS 'the lowest id';

CREATE AGGREGATE @extschema@.max(@extschema@.idgen) (
  SFUNC = @extschema@.idgen_larger, COMBINEFUNC = @extschema@.idgen_larger,
  STYPE = @extschema@.idgen, SORTOP = OPERATOR(@extschema@.>), PARALLEL = SAFE);
COMMENT ON AGGREGATE @extschema@.max(@extschema@.idgen) IS 'the highest id';
