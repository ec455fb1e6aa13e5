-- The table of node numbers gets the native edition's columns. So far only the end of the sessions
-- told which number was the latest.
ALTER TABLE idgen_catalog.node ADD CHECK (node BETWEEN 0 AND 1023), ADD since timestamptz;
UPDATE idgen_catalog.node SET since = CASE (node + 1) * 1679616
  WHEN (SELECT last_value FROM idgen_catalog.session_end) THEN now() ELSE 'epoch' END;
ALTER TABLE idgen_catalog.node ALTER since SET NOT NULL, ALTER since SET DEFAULT now();
