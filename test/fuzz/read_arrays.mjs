// Reads a JSON list of arrays of ids, as the server prints them, and prints what an ORM gets.
import { readFileSync } from 'node:fs';

import { fromServer } from '../../clients/node/dist/esm/columns.js';

const texts = JSON.parse(readFileSync(0, 'ascii'));
process.stdout.write(JSON.stringify(texts.map((text) => fromServer(text, '#'))));
