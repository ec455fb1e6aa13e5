// The ids that a query compares a column with. A column's transformer would miss those of the query
// builder and of the relation loaders, so this goes by the SQL, in which TypeORM has quoted names.
import type { DataSource, ObjectLiteral } from 'typeorm';

import { respelled } from '../columns.js';
import { extend, IDGEN } from './extend.js';
import { mapIds } from './values.js';

/** The last id, in a session that no node has. */
const OF_NO_ROW = 'z'.repeat(15);

const NAME = String.raw`(?:"[^"]+"|\w+\b)`;
const TERM = String.raw`(?::(?:\.{3})?\w[\w.]*|${NAME}(?:\.${NAME})?)`;
const MORE = String.raw`\s*,\s*${TERM}`;
const LEFT = String.raw`(?<![\w:."]|\|\|\s*)(?:${TERM}|\(\s*${TERM}(?:${MORE})+\s*\))`;
const OPERATOR = String.raw`[=<>!@&]{1,2}|IS\s+(?:NOT\s+)?DISTINCT\s+FROM`
  + String.raw`|(?:NOT\s+)?(?:IN|I?LIKE)\b`;
const LIST = String.raw`(?:(?:ANY|ALL|ARRAY)?\s*[([]\s*)+${TERM}(?:${MORE})*`;
const COMPARISON = new RegExp(String.raw`(${LEFT})\s*(?:(${OPERATOR})\s*(${LIST}|${TERM})|`
  + String.raw`(?:NOT\s+)?(BETWEEN)\s+(${TERM}\s+AND\s+${TERM}))`, 'gi');
const TERMS = new RegExp(String.raw`(?!(?:ANY|ALL|ARRAY|AND)\b)(?<!\w)${TERM}`, 'gi');
const TABLE = new RegExp(
  String.raw`(?:(?<!DISTINCT\s+)\bFROM|\bJOIN|^UPDATE|,(?=\s*[\w".]+ "))\s+`
  + String.raw`(?:${NAME}\.)?(${NAME})(?=(?:\s+(?:AS\s+)?(${NAME}))?)`, 'gi');

const bare = (name = '') => name.replaceAll('"', '');

export function respellComparisons(dataSource: DataSource): void {
  extend(dataSource.driver, 'escapeQueryWithParameters', (escape, sql, given, ...others) => {
    const parameters: ObjectLiteral = { ...given };
    const isId = idColumnsIn(sql, dataSource);

    const changed = sql.replace(COMPARISON, (whole: string, ...found: unknown[]) => {
      const [left = '', sign, operand, between, bounds, at] = found as string[];
      const [operator, right] = [sign ?? between ?? '', operand ?? bounds ?? ''];
      const [lefts, rights] = [left.match(TERMS) ?? [], right.match(TERMS) ?? []];
      if (![...lefts, ...rights].some(isId)) return whole;
      const isSearch = /LIKE$/i.test(operator) && isId(left);
      const isAssignment = /^(?:UPDATE|INSERT)(?![^]*?\bWHERE\b)/.test(sql.slice(0, Number(at)));
      const forServer = (id: string) => {
        if (isSearch) return id.replaceAll('#', '0');
        const inPlace = /^(?:[<>]=?|BETWEEN)$/i.test(operator) ? null : OF_NO_ROW;
        return respelled(id, '#') ?? (isAssignment ? id : inPlace);
      };

      const respell = (side: string, opposite: string[]) => {
        let place = 0;
        return side.replace(TERMS, (term) => {
          const name = term.replace(/^:\.*/, '');
          const peer = opposite[lefts.length > 1 ? place++ : 0];
          if (name === term || !(name in parameters) || !peer || !isId(peer)) return term;
          // Under a new name, since a query may compare the same parameter with text too.
          const renamed = `idgen_${String(at)}_${name}`;
          parameters[renamed] = mapIds(parameters[name], forServer);
          return term.slice(0, -name.length) + renamed;
        });
      };
      const first = isSearch ? `replace(${left}::text, '#', '0')` : respell(left, rights);
      return first + whole.slice(left.length, -right.length) + respell(right, lefts);
    });
    return escape(changed, parameters, ...others);
  });
}

/** A column counts only if it holds ids in every table that the query could mean by its name. */
function idColumnsIn(sql: string, { entityMetadatas }: DataSource): (term: string) => boolean {
  const tables = [...sql.matchAll(TABLE)].map(([, name, alias]) => [bare(name), bare(alias)]);
  return (term) => {
    const [column = '', qualifier] = term.split(/(?<="|^\w+)\./).map(bare).reverse();
    const types = tables.filter((names) => qualifier === undefined || names.includes(qualifier))
      .flatMap(([name]): unknown[] => {
        const known = entityMetadatas.filter(({ tableName }) => tableName === name);
        if (known.length === 0) return ['unknown'];
        return known.flatMap((table) => table.findColumnWithDatabaseName(column)?.type ?? []);
      });
    return types.length > 0 && types.every((type) => type === IDGEN);
  };
}
