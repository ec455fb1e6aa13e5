// What the ORMs' columns have in common.
import { type Fill, formatId, parseClass, tryParseId } from './id.js';

export interface ColumnOptions {
  /** Of the values that the application sees. `0` by default, so that an id can stand in a URL. */
  fill?: Fill;
}

/** The portable edition reads only the fill `#`. */
export function respelled(text: unknown, fill: Fill): string | undefined {
  const id = tryParseId(text);
  return id ? formatId(id, fill) : undefined;
}

/** An id, or an array: node-postgres gives one of a type that it does not know as text. */
export function fromServer(text: string, fill: Fill): unknown {
  const filled = text.replaceAll('#', fill);
  if (!filled.endsWith('}')) return filled;
  const quoted = filled.replace(/^.*=/, '')
    .replace(/[^{},]+/g, (item) => (item === 'NULL' ? 'null' : `"${item}"`));
  return JSON.parse(quoted.replaceAll('{', '[').replaceAll('}', ']'));
}

/** A class has no quote. */
export function nextIdCall(idClass: string, cast = ''): string {
  return `idgen_next('${parseClass(idClass)}'${cast})`;
}
