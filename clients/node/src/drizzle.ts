import { type SQL, sql } from 'drizzle-orm';
import { customType } from 'drizzle-orm/pg-core';

import { formatId, parseClass, tryParseId } from './id.js';

/** A column of type `idgen`, whose values are strings. */
export const idgen = customType<{ data: string }>({
  dataType: () => 'idgen',
  // The portable edition reads only the printed form. What is no id is left to the server.
  toDriver(text) {
    const id = tryParseId(text);
    return id ? formatId(id) : text;
  },
});

/** A new id from the server, as a column's default or as a value. */
export function idgenNext(idClass: string): SQL<string> {
  // Spelled as the server prints it, or every push would find a change. A class has no quote.
  return sql.raw(`idgen_next('${parseClass(idClass)}'::text)`) as SQL<string>;
}
