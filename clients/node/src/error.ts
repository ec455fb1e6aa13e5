import { inspect } from 'node:util';

export const SqlState = {
  cannotConnect: '08001',
  connectionFailure: '08006',
  outOfRange: '22003',
  sequenceExhausted: '2200H',
  invalidParameter: '22023',
  invalidText: '22P02',
  activeTransaction: '25001',
  notAuthorized: '28000',
  datatypeMismatch: '42804',
  insufficientResources: '53000',
  wrongState: '55000',
  queryCanceled: '57014',
} as const;

const TRANSIENT_PREFIXES = [
  '08', // no connection
  '25006', // read only: a standby, perhaps about to be promoted
  '40', // deadlock or serialization failure
  '53', // out of connections, memory or disk
  '55P03', // lock timeout
  '57', // cancelled or shutting down
];

export class IdgenError extends Error {
  override readonly name = 'IdgenError';
  /** The SQLSTATE. */
  readonly code: string;
  /** Whether it may pass by itself, as an outage does. */
  readonly transient: boolean;

  constructor(code: string, message: string, options?: { cause: unknown }) {
    super(message, options);
    this.code = code;
    this.transient = TRANSIENT_PREFIXES.some((prefix) => code.startsWith(prefix));
  }
}

export function closedError(): IdgenError {
  return new IdgenError(SqlState.wrongState, 'the allocator is closed');
}

export function timeoutError(): IdgenError {
  return new IdgenError(SqlState.connectionFailure, 'the database did not answer in time');
}

export function shown(value: unknown): string {
  return inspect(value, { depth: 0, maxStringLength: 60 });
}

export function checkInteger(
  what: string,
  value: number,
  least: number,
  most: number,
  code: string = SqlState.invalidParameter,
): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new IdgenError(code, `${what} ${shown(value)} is not an integer from ${least} to ${most}`);
}
