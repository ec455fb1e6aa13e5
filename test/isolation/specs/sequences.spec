# Drawing from a sequence blocks what nextval blocks, and nothing more.
# A step cannot hold a brace, so formats have escapes.

setup { CREATE SEQUENCE counter; CREATE SEQUENCE serial; }
teardown { DROP SEQUENCE IF EXISTS counter, serial; }

session a
step a_warm { SELECT max(idgen_incr('counter')) FROM generate_series(1, 1000); }
step a_begin { BEGIN; }
step a_savepoint { SAVEPOINT s; }
step a_undo { ROLLBACK TO s; }
step a_incr { SELECT idgen_incr('counter'); }
step a_goes_on { SELECT idgen_incr('counter') > 1000 AS goes_on; }
step a_serial { SELECT idgen_serial('serial', E'S\x7B00\x7D'); }
step a_rollback { ROLLBACK; }

session b
step b_begin { BEGIN; }
step b_incr { SELECT idgen_incr('counter'); }
step b_segment { SELECT * FROM idgen_segment('counter', 5); }
step b_serial { SELECT idgen_serial('serial', E'S\x7B00\x7D'); }
step b_setval { SELECT setval('counter', 1000000); }
step b_restart { ALTER SEQUENCE counter RESTART 7; }
step b_cycle { ALTER SEQUENCE counter CYCLE; }
step b_commit { COMMIT; }
step b_rollback { ROLLBACK; }

permutation a_begin a_incr a_serial b_incr b_segment b_serial a_incr a_rollback b_incr b_serial
permutation a_warm a_begin a_incr b_setval a_incr a_rollback

# The lock is taken for a draw from memory too, and outlasts a savepoint
permutation a_warm a_begin a_savepoint a_incr a_undo b_restart a_incr a_rollback a_incr

permutation a_warm b_begin b_restart a_incr b_commit
permutation a_warm b_begin b_restart b_incr a_goes_on b_rollback
permutation a_warm b_begin b_cycle a_incr b_commit
