import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';

import pg from 'pg';
import { SegmentAllocator } from 'pg-idgen';

import { connect, draw, makeDatabase, until } from './support.js';

const withSequence = (options = '') => makeDatabase(`CREATE SEQUENCE ticket ${options}`);

const take = (tickets, count) => Promise.all(draw(tickets, count));

const BACKENDS = `FROM pg_stat_activity
  WHERE datname = current_database() AND application_name = 'idgen_client'`;

const untilDisconnected = (db) => until(() => db.value(`SELECT count(*) = 0 ${BACKENDS}`));

test('calls that are made at once get the values in order', async () => {
  const tickets = await SegmentAllocator.open((await withSequence()).config, 'ticket', 7);
  const expected = Array.from({ length: 1000 }, (_, n) => BigInt(n + 1));
  assert.deepEqual(await take(tickets, 1000), expected);
  await tickets.close();
});

test('allocators and the server share a sequence', async () => {
  const db = await withSequence();
  const all = await Promise.all(
    [1, 3, 50].map((size) => SegmentAllocator.open(db.config, 'ticket', size)));
  const drawn = await Promise.all([
    ...all.map((tickets) => take(tickets, 200)),
    db.value("SELECT array_agg(idgen_incr('ticket')) FROM generate_series(1, 200)"),
  ]);
  assert.equal(new Set(drawn.flat().map(String)).size, 800);
  await Promise.all(all.map((tickets) => tickets.close()));
});

test('the last values are used, exactly, even if the application rounds bigints', async (t) => {
  const original = pg.types.getTypeParser(pg.types.builtins.INT8);
  pg.types.setTypeParser(pg.types.builtins.INT8, Number);
  t.after(() => pg.types.setTypeParser(pg.types.builtins.INT8, original));
  const top = 2n ** 63n - 1n;
  const db = await withSequence(`START ${top - 8n} INCREMENT 2`);
  const tickets = await SegmentAllocator.open({ ...db.config, binary: true }, 'ticket', 1000);
  assert.deepEqual(await take(tickets, 5), [8n, 6n, 4n, 2n, 0n].map((below) => top - below));
  await assert.rejects(tickets.next(), { code: '2200H', transient: false });
  await tickets.close();
});

test('a refusal that has been mended is not reported', async () => {
  const db = await withSequence('MAXVALUE 3');
  const tickets = await SegmentAllocator.open(db.config, 'ticket', 2);
  assert.deepEqual(await take(tickets, 3), [1n, 2n, 3n]);
  await assert.rejects(tickets.next(), { code: '2200H' });
  await db.rows('ALTER SEQUENCE ticket NO MAXVALUE');
  assert.ok((await tickets.next()) > 3n);
  await tickets.close();
});

test('values in hand outlast a lock, and the fetch waits for it', async () => {
  const db = await withSequence();
  const tickets = await SegmentAllocator.open(db.config, 'ticket', 2, { timeout: 2000 });
  assert.deepEqual(await take(tickets, 3), [1n, 2n, 3n]);
  const locker = await connect(db.config);
  await locker.query('BEGIN; ALTER SEQUENCE ticket CACHE 1');
  assert.equal(await tickets.next(), 4n);
  // The segment after that may have come before the lock.
  await assert.rejects(take(tickets, 3), { code: '08006', transient: true });
  const waiting = () => db.rows(`SELECT pid, query_start ${BACKENDS} AND wait_event_type = 'Lock'`);
  const request = await waiting();
  await assert.rejects(tickets.next(), { code: '08006' });
  assert.equal(request.length, 1);
  assert.deepEqual(await waiting(), request);

  await locker.query('ROLLBACK');
  assert.ok((await tickets.next()) > 4n);
  await locker.query('BEGIN; ALTER SEQUENCE ticket CACHE 1');
  await assert.rejects(take(tickets, 5), { code: '08006' });
  await tickets.close();
  await untilDisconnected(db);
  await locker.end();
});

test('a connection that is cut is replaced', async () => {
  const db = await withSequence();
  const tickets = await SegmentAllocator.open(db.config, 'ticket', 2);
  assert.equal(await db.value(`SELECT pg_terminate_backend(pid, 60000) ${BACKENDS}`), true);
  assert.equal(new Set(await take(tickets, 20)).size, 20);
  await tickets.close();
});

test('closing refuses waiting and later calls, and ends the connection', async () => {
  const db = await withSequence();
  const tickets = await SegmentAllocator.open(db.config, 'ticket', 1);
  const calls = Promise.allSettled(draw(tickets, 3));
  await tickets.close();
  const outcomes = (await calls).map((call) => call.value ?? call.reason.code);
  assert.deepEqual(outcomes, [1n, '55000', '55000']);
  await assert.rejects(tickets.next(), { code: '55000' });
  await untilDisconnected(db);
});

test('an allocator that is left open lets the program end, but not too early', async () => {
  const { config } = await withSequence();
  const program = `require('pg-idgen').SegmentAllocator.open(${JSON.stringify(config)}, 'ticket', 1)
    .then(async (tickets) => { for (let n = 0; n < 5; n++) console.log(await tickets.next()); })`;
  const { stdout } = await promisify(execFile)(process.execPath, ['-e', program],
    { cwd: new URL('.', import.meta.url), timeout: 60_000 });
  assert.equal(stdout, '1n\n2n\n3n\n4n\n5n\n');
});

test('bad arguments are refused', async () => {
  const { config } = await withSequence();
  for (const size of [0, -1, 1.5, 1e9 + 1, '10', undefined]) {
    await assert.rejects(SegmentAllocator.open(config, 'ticket', size), { code: '22023' });
  }
  await assert.rejects(SegmentAllocator.open(config, undefined, 1), { code: '22023' });
  await assert.rejects(SegmentAllocator.open(config, 'nothing', 1), { code: '42P01' });
});
