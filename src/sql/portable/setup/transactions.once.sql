-- nextval logs once in 32 values, and a commit waits for the disk only if its transaction has
-- logged something. A setval of this sequence always does.
CREATE SEQUENCE idgen_catalog.flush;
