// Reads lines such as "idgen 1000", makes that many ids, and prints the seconds that each took.
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';

import { HighLowAllocator, SegmentAllocator } from 'pg-idgen';

const ids = await HighLowAllocator.open({});
const tickets = await SegmentAllocator.open({}, 'ticket', 100_000);
// Kept, so that the compiler cannot leave out the making of a string.
const kept = new Array(256).fill('');
let checksum = 0;

// Reading a character makes V8 flatten a string that it holds in pieces, as any use does. Each
// contender has its own loop, so that none is compiled for another's strings.
const loops = {
  idgen(count) {
    for (let n = 0; n < count; n++) checksum ^= (kept[n & 255] = ids.next('cls')).charCodeAt(11);
  },
  async segments(count) {
    for (let n = 0; n < count; n++) kept[n & 255] = await tickets.next();
  },
  uuid(count) {
    for (let n = 0; n < count; n++) checksum ^= (kept[n & 255] = randomUUID()).charCodeAt(11);
  },
  'unread-uuid'(count) {
    for (let n = 0; n < count; n++) kept[n & 255] = randomUUID();
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [contender, count] = line.split(' ');
  const start = performance.now();
  await loops[contender](Number(count));
  console.log((performance.now() - start) / 1000 / count, checksum);
}
await Promise.all([ids.close(), tickets.close()]);
