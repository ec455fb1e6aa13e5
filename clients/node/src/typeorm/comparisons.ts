// The ids that a query compares a column with. A column's transformer would miss those of the query
// builder and of the relation loaders, so this goes by the SQL, in which TypeORM has quoted names.
import type { DataSource, ObjectLiteral } from 'typeorm';

import { OF_NO_ROW, respelled } from '../columns.js';
import { extend, IDGEN } from './extend.js';
import { mapIds } from './values.js';

const COLUMN = String.raw`(?:(?<alias>"[^"]+"|\w+)\.)?(?<column>"[^"]+"|\b\w+)`;
const OPERATOR = String.raw`(?:[=<>!]{1,2}|@>|<@|&&|(?:NOT )?(?:IN|BETWEEN|(?<like>I?LIKE)))`;
const PARAMETERS = String.raw`(?:\s*(?:ANY|ALL)?[\s(]*):[\w.]+(?:(?:, *| AND ):[\w.]+)*`;
const COMPARISON = new RegExp(
  String.raw`(?<!:)(?<left>${COLUMN})\s*(?<right>${OPERATOR}${PARAMETERS})`, 'gi');
const TABLE = /(?:\bFROM|\bJOIN|\bUPDATE|,)\s+(?:"[^"]+"\.)?"([^"]+)"(?: "([^"]+)")?/gi;

type Comparison = Record<'left' | 'right' | 'column', string> & { alias?: string; like?: string };

export function respellComparisons(dataSource: DataSource): void {
  extend(dataSource.driver, 'escapeQueryWithParameters', (escape, sql, given, ...others) => {
    const parameters: ObjectLiteral = { ...given };
    const tables = [...sql.matchAll(TABLE)];
    const isId = (alias: string | undefined, name: string) => tables.some(([, table, as]) =>
      (alias === undefined || alias === (as ?? table)) && hasIds(dataSource, table, name));

    const changed = sql.replace(COMPARISON, (whole, ...found: unknown[]) => {
      const { left, right, alias, column, like } = found.at(-1) as Comparison;
      if (!isId(alias?.replaceAll('"', ''), column.replaceAll('"', ''))) return whole;
      // Under new names, since a query may compare the same parameter with text too.
      const operand = right.replace(/(?<=:|:\.{3})\w[\w.]*/g, (name) => {
        if (!(name in parameters)) return name;
        const renamed = `idgen_${like ? 'pattern' : 'id'}_${name}`;
        parameters[renamed] = mapIds(parameters[name], (id) =>
          (like ? id.replaceAll('#', '0') : respelled(id, '#') ?? OF_NO_ROW));
        return renamed;
      });
      return like ? `replace(${left}::text, '#', '0') ${operand}` : `${left} ${operand}`;
    });
    return escape(changed, parameters, ...others);
  });
}

function hasIds(dataSource: DataSource, table: string | undefined, name: string): boolean {
  return dataSource.entityMetadatas.some((metadata) => metadata.tableName === table
    && metadata.findColumnWithDatabaseName(name)?.type === IDGEN);
}
