import assert from 'node:assert/strict';
import { test } from 'node:test';

import pg from 'pg';
import { HighLowAllocator, SegmentAllocator } from 'pg-idgen';

import { connect, draw, makeDatabase, until } from './support.js';

const FOR_EVER = { timeout: 2 ** 31 - 1 };
const STATE = 'SELECT state FROM idgen_sessions WHERE session = 1';
const WAITING = `SELECT count(*) FROM pg_stat_activity
  WHERE datname = current_database() AND wait_event_type = 'Lock'`;

async function withPool(t, settings = {}) {
  const db = await makeDatabase('CREATE SEQUENCE ticket');
  const pool = new pg.Pool({ ...db.config, max: 1, ...settings });
  t.after(() => pool.end());
  return { db, pool };
}

test('a pool gets its client back as it was, and stays open', async (t) => {
  const { db, pool } = await withPool(t);
  const backend = async () => (await pool.query('SELECT pg_backend_pid() AS pid')).rows[0].pid;
  const first = await backend();
  const ids = await HighLowAllocator.open(pool);
  const tickets = await SegmentAllocator.open(pool, 'ticket', 2);
  assert.deepEqual(await Promise.all(draw(tickets, 25)).then((all) => all.at(-1)), 25n);
  assert.equal(await db.value(STATE), 'leased');
  await Promise.all([ids.close(), tickets.close()]);
  assert.equal(await db.value(STATE), 'parked');
  assert.equal(await backend(), first);
  const client = await pool.connect();
  assert.equal(client.listenerCount('notice') + client.listenerCount('error'), 0);
  client.release();
});

test('a pool with nothing to lend times out, and loses no client', async (t) => {
  const { pool } = await withPool(t);
  const held = await pool.connect();
  await assert.rejects(HighLowAllocator.open(pool, { timeout: 100 }), { code: '08006' });
  held.release();
  const ids = await HighLowAllocator.open(pool);
  assert.equal(ids.next('cls'), '#####1#####0cls');
  await ids.close();
});

test('a client that is in a transaction is refused', async (t) => {
  const { db, pool } = await withPool(t);
  await pool.query('BEGIN');
  await assert.rejects(HighLowAllocator.open(pool, FOR_EVER), { code: '25001' });
  assert.deepEqual(await db.rows(STATE), [['frontier']]);
});

test('a call is cancelled through a pool of one that sets a role', async (t) => {
  const { db, pool } = await withPool(t, { options: '-c role=pg_monitor' });
  await db.rows('GRANT ALL ON ticket TO pg_monitor; GRANT USAGE ON SCHEMA public TO pg_monitor');
  const locker = await connect(db.config);
  t.after(() => locker.end());
  await locker.query('BEGIN; ALTER SEQUENCE ticket NO CYCLE');
  const opening = SegmentAllocator.open(pool, 'ticket', 1, { timeout: 2000 });
  await until(async () => (await db.value(WAITING)) === '1');
  await assert.rejects(opening, { code: '08006' });
  await until(async () => (await db.value(WAITING)) === '0');
});

test('a function is asked for each connection', async () => {
  const db = await makeDatabase();
  const users = [undefined, 'postgres', 'expired'];
  async function withToken() {
    const user = users.shift();
    if (!user) throw new Error('no token yet');
    return connect({ ...db.config, user });
  }
  assert.equal((await HighLowAllocator.open(withToken)).next('cls'), '#####1#####0cls');
  await assert.rejects(HighLowAllocator.open(withToken, FOR_EVER), { code: '28000' });
});

test('a function may lend from a pool', async (t) => {
  const { pool } = await withPool(t);
  await (await HighLowAllocator.open(() => pool.connect())).close();
  assert.equal(pool.idleCount, 1);
});
