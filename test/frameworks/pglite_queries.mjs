// Opens the PGlite in the folder "data", runs the queries of the second argument, and prints the
// rows of each. The first argument says how to end: "close", or "kill" for no shutdown at all.
import { writeSync } from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import { pgcrypto } from '@electric-sql/pglite/contrib/pgcrypto';

const [ending, queries] = process.argv.slice(2);
const db = await PGlite.create('data', { extensions: { pgcrypto } });
const results = [];
for (const query of JSON.parse(queries)) {
  results.push((await db.exec(query, { rowMode: 'array' })).at(-1).rows);
}
const exactly = (_, value) => (typeof value === 'bigint' ? `${value}` : value);
writeSync(1, JSON.stringify(results, exactly));
if (ending === 'kill') process.kill(process.pid, 'SIGKILL');
await db.close();
