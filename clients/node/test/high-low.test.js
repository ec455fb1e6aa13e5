import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

import { HighLowAllocator, parseId } from 'pg-idgen';

import { Database } from '../dist/esm/database.js';
import { LeaseStock } from '../dist/esm/lease-stock.js';
import { COUNTERS, draw, makeDatabase, until } from './support.js';

const RESERVE = 100_000_000;

const park = (db, counter) =>
  db.rows('SELECT idgen_release(token, $1) FROM idgen_lease()', [counter]);

const sessions = (db, state) =>
  db.rows('SELECT session::int, next_counter::float8 FROM idgen_sessions WHERE state = $1',
    [state]);

async function drawAndClose(db, count, idClass, options) {
  const ids = await HighLowAllocator.open(db.config, options);
  const drawn = draw(ids, count, idClass);
  await ids.close();
  return drawn;
}

test("ids are the server's own, with either fill and across every carry", async () => {
  const db = await makeDatabase();
  // A session above 36 prints otherwise in decimal, and this one does not fit 31 bits.
  const session = 2 ** 31 + 5;
  await db.rows('SELECT idgen_advance($1)', [session]);
  for (const edge of [40, 36 ** 2, 36 ** 3, 36 ** 4, 36 ** 5, 2 ** 30, 2 ** 31]) {
    if (edge > 40) await park(db, edge - 40);
    const [fill, print] = edge % 36 === 0 ? ['0', 'idgen_url'] : ['#', 'concat'];
    assert.deepEqual(
      await drawAndClose(db, 80, 'AB', { fill }),
      await db.value(
        `SELECT array_agg(${print}(idgen_make($1, n, 'ab')) ORDER BY n)
         FROM generate_series($2::bigint - 40, $2 + 39) n`, [session, edge]));
  }
});

test('the next holder goes on exactly where the last stopped', async () => {
  const db = await makeDatabase();
  const drawn = [];
  for (const count of [0, 1, 35, 0, 36, 37, 1300]) {
    drawn.push(...(await drawAndClose(db, count, 'a')));
  }
  assert.deepEqual(drawn, await db.value(
    "SELECT array_agg(idgen_make(1, n, 'a')::text ORDER BY n) FROM generate_series(0, 1408) n"));
});

test('classes share the counter, and a bad one uses none', async () => {
  const ids = await HighLowAllocator.open((await makeDatabase()).config);
  assert.equal(ids.next('cus'), '#####1#####0cus');
  for (const bad of ['user', '', undefined, 7]) {
    assert.throws(() => ids.next(bad), { code: '22P02' });
  }
  for (let number = 1; number <= 5000; number++) {
    const id = parseId(ids.next(number.toString(36)));
    assert.deepEqual([id.counter, id.class], [number, number.toString(36)]);
  }
  await ids.close();
});

test('closing stops the allocator at once, and may be repeated', async () => {
  const db = await makeDatabase();
  const ids = await HighLowAllocator.open(db.config);
  draw(ids, 40, 'cls');
  const closing = [ids.close(), ids.close()];
  assert.throws(() => ids.next('cls'), { code: '55000' });
  await Promise.all(closing);
  await ids.close();
  assert.deepEqual(await sessions(db, 'parked'), [[1, 40]]);
});

test('sessions that are nearly used up are passed through without a wait', async () => {
  const db = await makeDatabase();
  await db.rows(`
    WITH leases AS MATERIALIZED (SELECT (idgen_lease()).token, n FROM generate_series(1, 2) n)
    SELECT idgen_release(token, $1::bigint - n) FROM (SELECT * FROM leases ORDER BY n) sorted`,
  [COUNTERS]);
  const ids = await HighLowAllocator.open(db.config);
  assert.deepEqual(draw(ids, 5, 'cls'), [
    '#####1zzzzzzcls', '#####2zzzzzycls', '#####2zzzzzzcls', '#####3#####0cls', '#####3#####1cls',
  ]);
  await ids.close();
  assert.deepEqual(await sessions(db, 'leased'), []);
  assert.deepEqual(await sessions(db, 'parked'), [[3, 2]]);
});

test('the next session is leased ahead of need, and given back unused', async () => {
  const db = await makeDatabase();
  const start = COUNTERS - RESERVE - 10;
  await park(db, start);
  const ids = await HighLowAllocator.open(db.config);
  assert.equal((await sessions(db, 'leased')).length, 1);
  draw(ids, 100, 'cls');
  await until(async () => (await sessions(db, 'leased')).length === 2);
  await ids.close();
  assert.deepEqual(await sessions(db, 'parked'), [[1, start + 100], [2, 0]]);
});

test('a failed renewal shows only when the ids run out, and is tried again', async () => {
  const db = await makeDatabase();
  await park(db, COUNTERS - 2);
  const owner = await db.value(
    "SELECT proowner::regrole FROM pg_proc WHERE proname = 'idgen_lease'");
  await db.rows(`
    CREATE SEQUENCE one_lease MINVALUE 0 MAXVALUE 1 START 1;
    ALTER FUNCTION idgen_lease RENAME TO real_lease;
    CREATE FUNCTION idgen_lease(OUT session bigint, OUT next_counter bigint, OUT token uuid)
      LANGUAGE sql AS $$ SELECT nextval('one_lease'); SELECT * FROM real_lease() $$;
    ALTER FUNCTION idgen_lease OWNER TO ${owner}`);
  const ids = await HighLowAllocator.open(db.config);
  assert.deepEqual(draw(ids, 2, 'cls'), ['#####1zzzzzycls', '#####1zzzzzzcls']);
  assert.throws(() => ids.next('cls'), { code: '2200H' });

  await db.rows('ALTER SEQUENCE one_lease NO MAXVALUE');
  let id;
  await until(() => {
    try {
      return (id = ids.next('cls'));
    } catch (error) {
      assert.equal(error.code, '2200H');
    }
  });
  assert.equal(id, '#####2#####0cls');
  await ids.close();
});

test('a loop that never yields is stopped at the end of its session', async () => {
  const db = await makeDatabase();
  await park(db, COUNTERS - RESERVE);
  // By runs, since printing so many ids takes seconds.
  const stock = await LeaseStock.open(new Database(db.config, {}));
  let lastRun;
  assert.throws(() => {
    for (let count = 0; count < RESERVE; count++) lastRun = stock.current().takeRun();
  }, { code: '53000', transient: true });
  assert.equal(lastRun, COUNTERS - 36);
  // The used-up session is released after the next has arrived.
  await until(async () => String(await sessions(db, 'leased')) === '2,0');
  assert.equal(stock.current().session, 2);
  await stock.close();
});

for (const kind of ['threads', 'cluster']) {
  test(`workers (${kind}) each get their own session`, async () => {
    const db = await makeDatabase();
    const { stdout } = await promisify(execFile)(
      process.execPath, [fileURLToPath(new URL('workers.js', import.meta.url)), kind],
      { env: { ...process.env, PGDATABASE: db.config.database } });
    const drawn = JSON.parse(stdout);
    assert.deepEqual(drawn.map((ids) => parseId(ids[0]).session).sort(), [1, 2, 3]);
    assert.equal(new Set(drawn.flat()).size, 300);
  });
}

test('a clone, as sent to a worker, carries nothing of the session', async () => {
  const ids = await HighLowAllocator.open((await makeDatabase()).config);
  assert.deepEqual(structuredClone(ids), {});
  await ids.close();
});
