CREATE TYPE @extschema@.idgen;
