// The ids that entities hold, and those that are written.
import { isDeepStrictEqual } from 'node:util';

import type { DataSource, EntityMetadata, ObjectLiteral } from 'typeorm';

import { fromServer, respelled } from '../columns.js';
import { type Fill, formatId, parseId } from '../id.js';
import { extend, IDGEN } from './extend.js';

export function mapIds(value: unknown, change: (id: string) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapIds(item, change));
  return value === null || value === undefined || typeof value === 'function'
    ? value
    : change(value as string);
}

export function respellValues(dataSource: DataSource, fill: Fill): void {
  extend(dataSource.driver, 'preparePersistentValue', (prepare, value, column) => {
    const prepared: unknown = prepare(value, column);
    return column.type === IDGEN ? mapIds(prepared, (id) => formatId(parseId(id))) : prepared;
  });

  extend(dataSource.driver, 'prepareHydratedValue', (prepare, value, column): unknown => {
    if (column.type !== IDGEN) return prepare(value, column);
    return prepare(mapIds(value, (id) => fromServer(id, fill)), column);
  });

  const builder = dataSource as unknown as { buildMetadatas(): Promise<void> };
  extend(builder, 'buildMetadatas', async (build) => {
    await build();
    for (const column of dataSource.entityMetadatas.flatMap(({ columns }) => columns)) {
      if (column.type === IDGEN) keepOneSpelling(column, fill);
    }
  });
}

const objectOf = (value: unknown) => Object(value) as ObjectLiteral;

// TypeORM compares the text of keys, to tell an update from an insert and to match relations. So
// an entity's id is respelled whenever TypeORM reads it.
function keepOneSpelling(column: EntityMetadata['columns'][number], fill: Fill): void {
  const spelled = (value: unknown) => mapIds(value, (id) => respelled(id, fill) ?? id);
  const path = column.embeddedMetadata?.parentPropertyNames ?? [];
  const respell = (entity: ObjectLiteral) => {
    const holder = path.reduce((outer, name) => objectOf(outer[name]), objectOf(entity));
    const given: unknown = holder[column.propertyName];
    const held = spelled(given);
    if (!isDeepStrictEqual(held, given)) Reflect.set(holder, column.propertyName, held);
    return entity;
  };

  extend(column, 'getEntityValue', (read, entity, ...others): unknown =>
    read(respell(entity), ...others));
  extend(column, 'getEntityValueMap', (read, entity, ...others) =>
    read(respell(entity), ...others));
  extend(column, 'compareEntityValue', (equals, entity, raw): unknown =>
    equals(entity, spelled(raw)));
}
