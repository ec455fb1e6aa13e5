-- The table of node numbers gets the native edition's columns. So far only the end of the sessions
-- told which number was the latest.
ALTER TABLE idgen_catalog.node
  ADD CHECK (node BETWEEN 0 AND 1023), ADD since timestamptz NOT NULL DEFAULT now();
UPDATE idgen_catalog.node SET since = 'epoch'
 WHERE (node + 1) * 1679616 <> (SELECT last_value FROM idgen_catalog.session_end);
