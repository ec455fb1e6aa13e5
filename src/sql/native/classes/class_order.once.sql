CREATE OPERATOR @extschema@.~<~ (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_class_lt,
  COMMUTATOR = OPERATOR(@extschema@.~>~), NEGATOR = OPERATOR(@extschema@.~>=~),
  RESTRICT = scalarltsel, JOIN = scalarltjoinsel);
CREATE OPERATOR @extschema@.~<=~ (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_class_le,
  COMMUTATOR = OPERATOR(@extschema@.~>=~), NEGATOR = OPERATOR(@extschema@.~>~),
  RESTRICT = scalarlesel, JOIN = scalarlejoinsel);
CREATE OPERATOR @extschema@.~>~ (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_class_gt,
  COMMUTATOR = OPERATOR(@extschema@.~<~), NEGATOR = OPERATOR(@extschema@.~<=~),
  RESTRICT = scalargtsel, JOIN = scalargtjoinsel);
CREATE OPERATOR @extschema@.~>=~ (
  LEFTARG = @extschema@.idgen, RIGHTARG = @extschema@.idgen, FUNCTION = @extschema@.idgen_class_ge,
  COMMUTATOR = OPERATOR(@extschema@.~<=~), NEGATOR = OPERATOR(@extschema@.~<~),
  RESTRICT = scalargesel, JOIN = scalargejoinsel);

CREATE OPERATOR CLASS @extschema@.idgen_class_ops FOR TYPE @extschema@.idgen USING btree AS
  OPERATOR 1 @extschema@.~<~,
  OPERATOR 2 @extschema@.~<=~,
  OPERATOR 3 @extschema@.=,
  OPERATOR 4 @extschema@.~>=~,
  OPERATOR 5 @extschema@.~>~,
  FUNCTION 1 @extschema@.idgen_class_cmp(@extschema@.idgen, @extschema@.idgen),
  FUNCTION 2 @extschema@.idgen_class_sortsupport(internal),
  FUNCTION 4 btequalimage(oid);
COMMENT ON OPERATOR CLASS @extschema@.idgen_class_ops USING btree IS 'partitions by class';
