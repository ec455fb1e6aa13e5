-- Only those to idgen are implicit, so "=" never compares an id as text.
CREATE CAST (text AS @extschema@.idgen)
  WITH FUNCTION @extschema@.idgen_from_text(text) AS IMPLICIT;
CREATE CAST (varchar AS @extschema@.idgen)
  WITH FUNCTION @extschema@.idgen_from_text(text) AS IMPLICIT;
CREATE CAST (bpchar AS @extschema@.idgen)
  WITH FUNCTION @extschema@.idgen_from_text(bpchar) AS IMPLICIT;
