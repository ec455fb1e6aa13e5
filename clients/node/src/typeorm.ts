// The type idgen for TypeORM, which has no place for a type of one's own. So this extends the
// driver of one data source.
import type { ColumnType, DataSource } from 'typeorm';

import { type ColumnOptions, nextIdCall } from './columns.js';
import { checkFill } from './id.js';
import { respellComparisons } from './typeorm/comparisons.js';
import { IDGEN } from './typeorm/extend.js';
import { recognizeColumns } from './typeorm/schema.js';
import { respellValues } from './typeorm/values.js';

/** The options of a column of ids. With a class, the server makes them. */
export function idgen(idClass?: string): { type: ColumnType; default?: () => string } {
  if (idClass === undefined) return { type: IDGEN };
  // Without ::text, which TypeORM strips from the server's before it compares.
  const call = nextIdCall(idClass);
  return { type: IDGEN, default: () => call };
}

/** Teaches a data source the type, before it is initialized. */
export function withIdgen(dataSource: DataSource, { fill = '0' }: ColumnOptions = {}): DataSource {
  recognizeColumns(dataSource);
  respellValues(dataSource, checkFill(fill));
  respellComparisons(dataSource);
  return dataSource;
}
