import type { ColumnType } from 'typeorm';

export const IDGEN = 'idgen' as ColumnType;

type Method<Owner, Name extends keyof Owner> =
  Owner[Name] extends (...values: infer Values) => infer Result
    ? (usual: (...values: Values) => Result, ...values: Values) => Result
    : never;

/** Replaces a method of one object. The new one gets the old as its first argument. */
export function extend<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  method: Method<Owner, Name>,
): void {
  const usual = (owner[name] as (...values: unknown[]) => unknown).bind(owner);
  Object.assign(owner, { [name]: (...values: unknown[]) => method(usual, ...values) });
}
