# A node number counts from commit on, in every connection, whatever its snapshot.

setup {
  CREATE VIEW nodes AS
  SELECT idgen_current_node() AS current, idgen_node(idgen_next('a')) AS high_low,
         (idgen_snowflake_parts(idgen_snowflake())).node AS snowflake;
}
teardown { DROP VIEW nodes; }

session a
setup { BEGIN; }
step a_set_3 { DO $$ BEGIN PERFORM idgen_set_node(3); END $$; }
step a_set_5 { DO $$ BEGIN PERFORM idgen_set_node(5); END $$; }
step a_draw { TABLE nodes; }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step b_draw { TABLE nodes; }
step b_commit { COMMIT; }

permutation b_draw a_set_3 b_draw a_rollback a_draw b_draw
permutation b_snapshot b_draw a_set_3 b_draw a_commit b_draw b_commit
permutation a_set_5 a_draw b_draw a_rollback a_draw b_draw
