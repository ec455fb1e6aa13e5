// As draw.cpp, with the Node client, in two tasks and without end.
// Usage: draw.mjs CONFIG_AS_JSON high-low|leases|segment:SEQ TIMEOUT_MS
import { writeSync } from 'node:fs';

import { HighLowAllocator, SegmentAllocator } from '../../clients/node/dist/esm/index.js';

const SEGMENT_SIZE = 100;

async function drawing(config, generator, options) {
  if (generator === 'leases') {
    return async () => {
      const leased = await HighLowAllocator.open(config, options);
      const id = leased.next('cls');
      await leased.close();
      return id;
    };
  }
  if (generator === 'high-low') {
    const ids = await HighLowAllocator.open(config, options);
    return () => ids.next('cls');
  }
  const sequence = generator.replace(/^segment:/, '');
  const values = await SegmentAllocator.open(config, sequence, SEGMENT_SIZE, options);
  return () => values.next();
}

async function drawAndPrint(draw) {
  for (;;) {
    try {
      writeSync(1, `${await draw()}\n`);
    } catch (error) {
      console.error(error);
      if (!error.transient) process.exit(1);
    }
  }
}

const [config, generator, timeout] = process.argv.slice(2);
const shared = await drawing(JSON.parse(config), generator, { timeout: Number(timeout) });
await Promise.all([drawAndPrint(shared), drawAndPrint(shared)]);
