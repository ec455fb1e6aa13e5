import { type SQL, sql } from 'drizzle-orm';
import { customType } from 'drizzle-orm/pg-core';

import { type ColumnOptions, fromServer, nextIdCall, respelled } from './columns.js';
import { checkFill, type Fill } from './id.js';

const columnWith = (fill: Fill) => customType<{ data: string; driverData: unknown }>({
  dataType: () => 'idgen',
  fromDriver: (text) => fromServer(text as string, fill) as string,
  toDriver(this: { notNull?: boolean } | undefined, text) {
    return respelled(text, '#') ?? inPlaceOf(text, this?.notNull);
  },
});

/** A column of type `idgen`. Its values are strings, and it takes any spelling. */
export function idgen(name?: string | ColumnOptions, options?: ColumnOptions) {
  const { fill = '0' } = (typeof name === 'object' ? name : options) ?? {};
  return columnWith(checkFill(fill))(typeof name === 'string' ? name : '');
}

/** A new id from the server, as a column's default or as a value. */
export function idgenNext(idClass: string): SQL<string> {
  // Spelled as the server prints it, or every push would find a change.
  return sql.raw(nextIdCall(idClass, '::text')) as SQL<string>;
}

// Text that is no id must match no row, as NULL does, and must not be stored. Drizzle does not tell
// a column which of the two it is about, so the server refuses the text if the statement could
// store a NULL in its place.
function inPlaceOf(text: string, notNull = false): SQL {
  const writes = sql.raw(notNull ? '(insert)' : '(insert|update|merge)');
  const choice = sql`(SELECT CASE WHEN current_query() ~* '[[:<:]]${writes}[[:space:]]'
    THEN ${text}::text END::idgen)`;
  // Arrays and placeholders take no SQL, and pass the text on.
  return Object.assign(choice, { toString: () => text, toPostgres: () => text });
}
