// Each line is a text in hex. Prints what that is as an id and as a class, or the SQLSTATE.
import { readFileSync } from 'node:fs';

import { formatId, parseId } from '../../clients/node/dist/esm/index.js';

function outcome(read) {
  try {
    return formatId(read());
  } catch (error) {
    return error.code;
  }
}

for (const line of readFileSync(0, 'ascii').split('\n').slice(0, -1)) {
  const text = Buffer.from(line, 'hex').toString();
  const asClass = outcome(() => ({ session: 0, counter: 0, class: text }));
  process.stdout.write(`${outcome(() => parseId(text))} ${asClass}\n`);
}
