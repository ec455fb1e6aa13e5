import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { test } from 'node:test';

import pg from 'pg';
import { HighLowAllocator, SegmentAllocator } from 'pg-idgen';

import { makeDatabase } from './support.js';

// Whatever is retried under this timeout outlasts the test.
const FOR_EVER = { timeout: 2 ** 31 - 1 };

async function firstId(config, options) {
  const ids = await HighLowAllocator.open(config, options);
  const id = ids.next('cls');
  await ids.close();
  return id;
}

async function listen(t, onConnection) {
  const server = createServer((socket) => onConnection(socket.on('error', () => {}).resume()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return { host: '127.0.0.1', port: server.address().port };
}

test('a server that accepts and never answers leaves time for the next', async (t) => {
  const db = await makeDatabase();
  const silent = await listen(t, () => {});
  assert.equal(await firstId([silent, db.config], { timeout: 4000 }), '#####1#####0cls');
  for (let timeout = 1; timeout <= 30; timeout++) {
    await assert.rejects(firstId(silent, { timeout }), { code: '08006', transient: true });
  }
});

test('a server that hangs up is tried again until the timeout', async (t) => {
  let attempts = 0;
  const rude = await listen(t, (socket) => socket.end(() => attempts++));
  await assert.rejects(firstId(rude, { timeout: 1000 }), { code: '08001', transient: true });
  assert.ok(attempts > 1);
});

test('bad settings are refused at once, and the password is not shown', async (t) => {
  const { host, port } = await listen(t, () => {});
  const url = `postgres://ada:secret@${host}:${port}/shop`;
  for (const [config, message] of [
    [`${url}?sslmode=bogus`, /sslmode 'bogus'/],
    [`${url}?port=abc`, /port NaN/],
    [`${url}?sslrootcert=/no/such/file`, /no such file/],
    [url.replace(`:${port}`, ':abc'), /Invalid URL/],
    [{ port: 'abc' }, /port NaN/],
    [{ port: NaN }, /port NaN/],
    [{ port: 70000 }, /port 70000/],
    [{ host: `${host},${host}`, port }, /give a list/],
    ['dbname=shop password=secret', /must start with postgres:/],
    [undefined, /give a pool, a function/],
    ['', /give a pool, a function/],
    [[], /empty/],
    [new pg.Client(), /give a pool, a function/],
  ]) {
    await assert.rejects(firstId(config, FOR_EVER), (error) => {
      assert.equal(error.code, '22023');
      assert.match(error.message, message);
      return !error.message.includes('secret');
    });
  }
  for (const options of [{ timeout: 0 }, { timeout: Infinity }, { fill: '_' }]) {
    await assert.rejects(firstId(url, options), { code: '22023' });
  }
});

test("the server's refusals are not retried", async () => {
  const db = await makeDatabase('CREATE ROLE no_rights LOGIN');
  for (const [settings, code] of [
    [{ database: 'nothing' }, '3D000'],
    [{ user: 'nobody' }, '28000'],
    [{ ssl: true }, '28000'],
    [{ options: '-c bogus=1' }, '42704'],
    [{ user: 'no_rights' }, '42501'],
    [(await makeDatabase('', 'template0')).config, '42704'],
  ]) {
    const config = { ...db.config, ...settings };
    await assert.rejects(firstId(config, FOR_EVER), { code, transient: false });
  }
});

test('idgen is found in a schema with any name, off the search path', async () => {
  const db = await makeDatabase(`
    CREATE SEQUENCE "Our ids; x"."Ticket";
    CREATE FUNCTION public.idgen_lease() RETURNS int RETURN 0;
    ALTER FUNCTION public.idgen_lease OWNER TO pg_monitor`, 'with_idgen_off_path');
  assert.equal(await firstId(db.config), '#####1#####0cls');
  assert.equal(await firstId(db.config), '#####1#####1cls');
  const tickets = await SegmentAllocator.open(db.config, '"Our ids; x"."Ticket"', 5);
  assert.equal(await tickets.next(), 1n);
  await tickets.close();
});

test('the portable edition is found by its owner, whoever owns the database', async () => {
  const db = await makeDatabase(`
    CREATE SCHEMA other;
    CREATE FUNCTION other.idgen_lease() RETURNS int RETURN 1`, 'with_portable_idgen');
  assert.equal(await firstId(db.config), '#####1#####0cls');
  const owner = await db.value('SELECT idgen_catalog.owner()');
  await db.rows(`ALTER FUNCTION other.idgen_lease OWNER TO ${owner}`);
  await assert.rejects(firstId(db.config), { code: '42725' });
  await db.rows('DROP FUNCTION other.idgen_lease; ALTER FUNCTION idgen_lease OWNER TO pg_monitor');
  await assert.rejects(firstId(db.config), { code: '42704' });
});
