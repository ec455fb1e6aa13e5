# A gapless series is held until commit. Other series, and readers, do not wait.
# A step cannot hold a brace, so formats have escapes.

setup { SELECT idgen_gapless('x'), idgen_gapless('y'); }
teardown { DO $$ BEGIN PERFORM idgen_gapless_drop(s) FROM unnest(ARRAY['x', 'y', 'new']) s; END $$; }

session a
setup { BEGIN; SET LOCAL deadlock_timeout = '100s'; }
step a_x { SELECT idgen_gapless('x'); }
step a_y { SELECT idgen_gapless('y'); }
step a_new { SELECT idgen_gapless('new'); }
step a_earlier_year { SELECT idgen_gapless('new', E'\x7BYYYY\x7D-\x7B0\x7D', at => '2023-06-01'); }
step a_set { SELECT idgen_gapless_set('x', 50); }
step a_drop { SELECT idgen_gapless_drop('x'); }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
setup { SET deadlock_timeout = '10ms'; }
step b_begin { BEGIN; }
step b_snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM idgen_gapless_series; }
step b_x { SELECT idgen_gapless('x'); }
step b_y { SELECT idgen_gapless('y'); }
step b_new { SELECT idgen_gapless('new'); }
step b_new_yearly { SELECT idgen_gapless('new', E'\x7BYYYY\x7D-\x7B0\x7D', at => '2024-06-01'); }
step b_drop { SELECT idgen_gapless_drop('x'); }
step b_drop_new { SELECT idgen_gapless_drop('new'); }
step b_look { SELECT series, last FROM idgen_gapless_series ORDER BY 1; }
step b_rollback { ROLLBACK; }

permutation a_x b_y b_new b_look b_x a_commit
permutation a_x b_x a_rollback
permutation a_set b_x a_commit
permutation a_drop b_x a_commit
permutation a_x b_drop a_commit b_x

# Two first uses of a series
permutation a_new b_x b_new a_commit
permutation a_new b_new a_rollback
permutation a_new b_new_yearly a_commit

# An old snapshot must not give an old number
permutation b_snapshot a_x a_commit b_x b_rollback b_x
permutation b_snapshot a_new a_commit b_new b_rollback b_new

# Nor may it drop a series and leave a period of it behind
permutation b_new_yearly b_snapshot a_earlier_year a_commit b_drop_new b_rollback

# Opposite orders end in an ordinary deadlock, and the retry leaves no hole
permutation b_begin a_x b_y a_y(b_x) b_x(*) b_rollback a_commit b_y b_x
