# Sessions are shown counted from the one that the setup leased.

setup {
  DO $$ BEGIN PERFORM idgen_advance(session) FROM idgen_sessions WHERE state = 'frontier'; END $$;
  CREATE TABLE held AS SELECT * FROM idgen_lease();
  CREATE VIEW next_lease AS
  SELECT l.session - held.session AS session, l.next_counter FROM held, idgen_lease() l;
}
teardown { DROP VIEW next_lease; DROP TABLE held; }

session a
setup { BEGIN; }
step a_release { SELECT idgen_release(token, 7) FROM held; }
step a_lease { TABLE next_lease; }
step a_next { SELECT idgen_session(idgen_next('a')) - session AS session FROM held; }
step a_advance { SELECT idgen_advance(session + 10) - session AS frontier FROM held; }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM held; }
step b_release { SELECT idgen_release(token, 9) FROM held; }
step b_lease { TABLE next_lease; }
step b_next { SELECT idgen_session(idgen_next('a')) - session AS session FROM held; }
step b_commit { COMMIT; }

# Of two releases, one parks the session
permutation a_release b_release a_commit b_lease b_lease
permutation a_release b_release a_rollback b_lease b_lease

# A parking counts from commit, and a lease does not wait for it
permutation a_release b_lease a_commit b_lease
permutation a_release a_lease a_rollback b_release b_lease

# A claim counts at once and for good
permutation b_release a_lease b_lease a_rollback b_lease
permutation b_release b_snapshot a_lease a_commit b_lease b_commit

# An open transaction that has moved the frontier holds up nobody
permutation a_next a_lease b_next b_lease a_advance b_next b_lease a_rollback b_next

# A session that was retired while it was out is not parked
permutation a_advance a_commit b_release b_lease
