// What the npm packages make of the UUIDs and texts that come as JSON on standard input.
import { readFileSync } from 'node:fs';
import { TypeID, typeid } from 'typeid-js';
import { decodeTime, ulid, ulidToUUID, uuidToULID } from 'ulid';

function orNull(read) {
  try {
    return read();
  } catch {
    return null;
  }
}

// toUUID refuses the bits of no version, which the specification admits.
const hex = (id) => Buffer.from(id.toUUIDBytes()).toString('hex');

const { pairs, texts, times } = JSON.parse(readFileSync(0, 'utf8'));
console.log(
  JSON.stringify({
    printed: pairs.map(([id, prefix]) => [TypeID.fromUUID(prefix, id).toString(), uuidToULID(id)]),
    typeids: texts.map((text) => orNull(() => hex(TypeID.fromString(text)))),
    ulids: texts.map((text) => orNull(() => [ulidToUUID(text), decodeTime(text)])),
    made: times.map((time) => [typeid('user').toString(), ulid(time)]),
  }),
);
