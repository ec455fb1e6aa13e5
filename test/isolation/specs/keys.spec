# Keys come and go at commit, for connections that have used them too.

setup { SELECT idgen_create_key('old', '\x2B7E151628AED2A6ABF7158809CF4F3C'); }
teardown { DO $$ BEGIN PERFORM idgen_drop_key(name) FROM idgen_catalog.key; END $$; }

session a
setup { BEGIN; }
step a_drop { SELECT idgen_drop_key('old'); }
step a_create { SELECT idgen_create_key('new', 'sixteen letters!'); }
step a_commit { COMMIT; }

session b
step b_mask { SELECT idgen_mask_bigint(123456789, 'old', 10); }
step b_create_same { SELECT idgen_create_key('new', 'sixteen letters!'); }
step b_create_other { SELECT idgen_create_key('new', 'fedcba9876543210'); }

permutation b_mask a_drop b_mask a_commit b_mask
permutation a_create b_mask b_create_same a_commit
permutation a_create b_create_other a_commit
