import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { formatId, parseId, tryParseId } from 'pg-idgen';

const vectors = JSON.parse(readFileSync(new URL('../../../docs/vectors.json', import.meta.url)));

function everyVector(kind, check) {
  assert.ok(vectors[kind].length > 0);
  for (const vector of vectors[kind]) test(`${kind}: ${vector.note}`, () => check(vector));
}

const withClass = (idClass) => formatId({ session: 1, counter: 0, class: idClass });

everyVector('ids', (vector) => {
  const { session, counter, node, text, url } = vector;
  assert.equal(formatId(vector), text);
  assert.equal(formatId(vector, '0'), url);
  assert.deepEqual(parseId(text), { session, counter, class: vector.class, node });
  assert.deepEqual(parseId(url), parseId(text));
});

everyVector('spellings', ({ input, text }) => assert.equal(formatId(parseId(input)), text));

everyVector('classes', (vector) => {
  assert.equal(withClass(vector.input).slice(12), vector.suffix);
  assert.equal(parseId(withClass(vector.input)).class, vector.class);
});

everyVector('bad_ids', ({ input }) => {
  assert.equal(tryParseId(input), null);
  assert.throws(() => parseId(input), { name: 'IdgenError', code: '22P02', transient: false });
});

everyVector('bad_classes', ({ input }) => assert.throws(() => withClass(input), { code: '22P02' }));

everyVector('bad_parts', (parts) => assert.throws(() => formatId(parts), { code: '22003' }));

test('a part that is no integer is refused, such as the string that node-postgres gives', () => {
  for (const session of ['40', 1.5, NaN, 40n, undefined]) {
    assert.throws(() => formatId({ session, counter: 0, class: 'cls' }), { code: '22003' });
  }
});

test('only strings are ids and classes', () => {
  for (const value of [undefined, null, 100001000000123, ['000001000000cls']]) {
    assert.equal(tryParseId(value), null);
  }
  assert.throws(() => withClass(123), { code: '22P02' });
});

test('there are two fills', () => {
  assert.throws(() => formatId(parseId('000001000000cls'), ' '), { code: '22023' });
});
