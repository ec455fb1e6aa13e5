// The text of an id: session, counter and class in base 36.
import { checkInteger, IdgenError, shown, SqlState } from './error.js';

export const COUNTERS_PER_SESSION = 36 ** 6;
const SESSION_COUNT = 36 ** 6;
const SESSIONS_PER_NODE = 36 ** 4;

/** The server prints `#`. With `0` an id can stand in a URL. */
export type Fill = '#' | '0';

export interface IdParts {
  session: number;
  counter: number;
  class: string;
}

export interface ParsedId extends IdParts {
  node: number;
}

// Only ASCII's white space, as on the server. String.trim takes more.
const ID = /^[ \t-\r]*([#\w]{6})([#\w]{6})([#\w]{3})[ \t-\r]*$/;
const CLASS = /^[ \t-\r]*([#\w]{1,3})[ \t-\r]*$/;
const FIELD = /^(?:#*[0-9a-z]+|[0-9a-z]+#+)$/i;

function readFields(pattern: RegExp, text: unknown): number[] {
  const fields = (typeof text === 'string' && pattern.exec(text)?.slice(1)) || [];
  if (!fields.every((field) => FIELD.test(field))) return [];
  return fields.map((field) => parseInt(field.replaceAll('#', ''), 36));
}

/** The parts of an id in any spelling that the server takes, or null if the text is none. */
export function tryParseId(text: unknown): ParsedId | null {
  const [session, counter, classNumber] = readFields(ID, text);
  if (session === undefined || counter === undefined || classNumber === undefined) return null;
  const node = Math.floor(session / SESSIONS_PER_NODE);
  return { session, counter, class: classNumber.toString(36), node };
}

/** As `tryParseId`, but throws if the text is no id. */
export function parseId(text: string): ParsedId {
  const id = tryParseId(text);
  if (id) return id;
  throw new IdgenError(
    SqlState.invalidText,
    `invalid id ${shown(text)}: an id is 6, 6 and 3 base-36 digits, each part filled with # or 0`,
  );
}

export function formatId(parts: IdParts, fill: Fill = '#'): string {
  const { session, counter } = parts;
  checkInteger('session', session, 0, SESSION_COUNT - 1, SqlState.outOfRange);
  checkInteger('counter', counter, 0, COUNTERS_PER_SESSION - 1, SqlState.outOfRange);
  checkFill(fill);
  return formatNumber(session, fill) + formatNumber(counter, fill) + formatClass(parts.class, fill);
}

export function formatNumber(number: number, fill: Fill): string {
  return number.toString(36).padStart(6, fill);
}

export function formatClass(idClass: string, fill: Fill): string {
  return parseClass(idClass).padStart(3, fill);
}

/** The class in lower case and without fill. */
export function parseClass(text: string): string {
  const [number] = readFields(CLASS, text);
  if (number !== undefined) return number.toString(36);
  throw new IdgenError(
    SqlState.invalidText,
    `invalid class ${shown(text)}: a class is a string of 1 to 3 base-36 digits`,
  );
}

export function checkFill(fill: unknown): Fill {
  if (fill === '#' || fill === '0') return fill;
  throw new IdgenError(SqlState.invalidParameter, `fill ${shown(fill)} is neither '#' nor '0'`);
}
