DO $$ BEGIN
  IF EXISTS (SELECT FROM pg_publication WHERE puballtables) THEN
    RAISE WARNING 'this update adds tables, which a publication FOR ALL TABLES will send'
      USING HINT = 'Update idgen on its subscribers too, or they will stop.';
  END IF;
END $$;

-- A pg_restore --disable-triggers may have left these off for subscriptions. Their locks also keep
-- connections with an earlier library from moving a mark until they can see the new tables.
ALTER TABLE idgen_catalog.key ENABLE ALWAYS TRIGGER announce;
ALTER TABLE idgen_catalog.node ENABLE ALWAYS TRIGGER announce;
ALTER TABLE idgen_catalog.session ENABLE ALWAYS TRIGGER announce, ENABLE ALWAYS TRIGGER discard_echo;
ALTER TABLE idgen_catalog.clock ENABLE ALWAYS TRIGGER announce;

-- They were for assignments only.
DROP CAST (text AS @extschema@.idgen);
DROP CAST (varchar AS @extschema@.idgen);
DROP CAST (bpchar AS @extschema@.idgen);
