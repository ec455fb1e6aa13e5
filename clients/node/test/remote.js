// Lets a test in another language work the allocators. Each line of input is a JSON array, the
// name of a command and its arguments, and is answered by a line with a value or an error.
import { createInterface } from 'node:readline';

import { HighLowAllocator, SegmentAllocator } from 'pg-idgen';

import { draw } from './support.js';

const allocators = [];
const commands = {
  highLow: async (...settings) => allocators.push(await HighLowAllocator.open(...settings)) - 1,
  segments: async (...settings) => allocators.push(await SegmentAllocator.open(...settings)) - 1,
  draw: async (number, count) =>
    (await Promise.all(draw(allocators[number], count, 'cls'))).map(String),
  close: (number) => allocators[number].close(),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [command, ...parameters] = JSON.parse(line);
  const answer = await commands[command](...parameters).then(
    (value) => ({ value }),
    (error) => ({ error: `${error.code}: ${error.message}` }),
  );
  console.log(JSON.stringify(answer));
}
