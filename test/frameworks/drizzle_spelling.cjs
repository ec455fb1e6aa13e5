// test_node_orms.py runs this in a project that has Drizzle, on a database that has idgen.
const assert = require('node:assert/strict');
const { after, before, test } = require('node:test');

const { between, eq, inArray, lte, ne, sql } = require('drizzle-orm');
const { drizzle } = require('drizzle-orm/node-postgres');
const { pgTable } = require('drizzle-orm/pg-core');
const { idgen } = require('pg-idgen/drizzle');

const [ID, PRINTED, BAD] = ['00000z000000cus', '#####z#####0cus', 'favicon.ico'];
const part = pgTable('part', {
  id: idgen().primaryKey(),
  maker: idgen('made_by'),
  printed: idgen({ fill: '#' }),
  others: idgen().array(),
});
const ROW = { id: ID, maker: ID, printed: PRINTED, others: [ID, ID] };
const db = drizzle({ connection: {} });
const where = (condition) => db.select().from(part).where(condition);

before(async () => {
  await db.execute(sql`CREATE TABLE part (id idgen PRIMARY KEY, made_by idgen, printed idgen,
                                          others idgen[])`);
  await db.insert(part).values({ id: PRINTED, maker: ID.toUpperCase(), printed: ID,
    others: [ID, PRINTED] });
});
after(() => db.$client.end());

test('any spelling finds the row', async () => {
  const prepared = where(eq(part.id, sql.param(sql.placeholder('id'), part.id))).prepare('find');
  for (const id of [ID, PRINTED]) {
    assert.deepEqual(await where(eq(part.maker, id)), [ROW]);
    assert.deepEqual(await prepared.execute({ id }), [ROW]);
  }
});

test('text that is no id matches no row', async () => {
  for (const column of [part.id, part.maker]) {
    assert.deepEqual(await where(inArray(column, [BAD, ID])), [ROW]);
    for (const none of [...[eq, ne, lte].map((is) => is(column, BAD)), between(column, ID, BAD)]) {
      const found = db.$with('found').as(where(none));
      assert.deepEqual(await db.with(found).select().from(found), []);
      assert.deepEqual(await db.delete(part).where(none).returning(), []);
    }
  }
  const update = db.update(part).set({ maker: null }).where(eq(part.id, BAD));
  assert.deepEqual(await update.returning(), []);
  const { rows } = await db.execute(sql`EXPLAIN ${where(eq(part.id, BAD)).getSQL()}`);
  assert.match(JSON.stringify(rows), /Index Cond/);
});

test('text that is no id is not stored', async () => {
  const other = '00000z000001cus';
  for (const values of [{ id: BAD }, { id: other, maker: BAD }, { id: other, others: [BAD] }]) {
    const refused = (error) => /^(22P02|23514|23502)$/.test(error.cause.code);
    await assert.rejects(db.insert(part).values(values), refused);
    await assert.rejects(db.update(part).set(values), refused);
  }
  assert.deepEqual(await where(), [ROW]);
});
