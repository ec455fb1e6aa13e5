// What synchronize and migration:generate see of a column of ids.
import type { DataSource, QueryRunner, Table } from 'typeorm';

import { IdgenError, SqlState } from '../error.js';
import { extend, IDGEN } from './extend.js';

// TypeORM takes the portable edition's domain for the text that it is made of.
const ID_COLUMNS = `SELECT table_schema, table_name, column_name FROM information_schema.columns
  WHERE domain_name = 'idgen' OR udt_name IN ('idgen', '_idgen')`;

type Loader = QueryRunner & { loadTables(names?: string[]): Promise<Table[]> };

export function recognizeColumns({ driver }: DataSource): void {
  driver.supportedDataTypes.push(IDGEN);

  extend(driver, 'createQueryRunner', (create, mode) => {
    const runner = create(mode) as Loader;
    extend(runner, 'loadTables', async (load, names) => {
      const tables = await load(names);
      const rows = await runner.query(ID_COLUMNS) as Record<string, string>[];
      const found = new Set(rows.map((row) => JSON.stringify(Object.values(row))));
      for (const table of tables) {
        const { schema, tableName } = driver.parseTableName(table);
        for (const column of table.columns) {
          if (!found.has(JSON.stringify([schema, tableName, column.name]))) continue;
          Object.assign(column, { type: IDGEN, collation: undefined });
        }
      }
      return tables;
    });
    return runner;
  });

  // To change a column's type, TypeORM drops the column with its values.
  extend(driver, 'findChangedColumns', (find, stored, declared) => {
    for (const { databaseName, entityMetadata, type } of declared) {
      const column = stored.find(({ name }) => name === databaseName);
      if (!column || (column.type === IDGEN) === (type === IDGEN)) continue;
      const problem = type === IDGEN
        ? `is of type ${column.type}: first run ALTER TABLE, with TYPE idgen`
        : 'is of type idgen: declare it with idgen()';
      const name = `${entityMetadata.tableName}.${databaseName}`;
      throw new IdgenError(SqlState.datatypeMismatch, `column ${name} ${problem}`);
    }
    return find(stored, declared);
  });
}
