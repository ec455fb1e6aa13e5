// For tests that need a server. test/clients/test_node_client.py runs them on a throwaway one, with
// the templates of test/harness/client_databases.py.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

import pg from 'pg';

export const COUNTERS = 36 ** 6;

export async function connect(config) {
  if (!process.env.PGHOST) throw new Error('run these tests through scripts/test');
  const client = new pg.Client(config);
  await client.connect();
  return client;
}

async function rowsOf(config, text, values) {
  const client = await connect(config);
  try {
    return (await client.query({ text, values, rowMode: 'array' })).rows;
  } finally {
    await client.end();
  }
}

export async function makeDatabase(setup = '', template = 'with_idgen') {
  const config = { database: `test_${randomUUID()}` };
  await rowsOf({}, `CREATE DATABASE ${pg.escapeIdentifier(config.database)} TEMPLATE ${template}`);
  const rows = (text, values) => rowsOf(config, text, values);
  if (setup) await rows(setup);
  return { config, rows, value: async (text, values) => (await rows(text, values))[0][0] };
}

export async function until(condition) {
  const deadline = Date.now() + 60_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${condition}`);
    await sleep(10);
  }
}

export function draw(allocator, count, idClass) {
  return Array.from({ length: count }, () => allocator.next(idClass));
}
