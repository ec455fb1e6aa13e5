// Gives each error of node-postgres a SQLSTATE.
import pg from 'pg';

import { IdgenError, SqlState } from './error.js';

const NETWORK_CODE = /^E(?!RR_)[A-Z]+$|^EAI_/;
const LOST_WITHOUT_CODE = /^Connection terminated|^timeout expired/;

export function connectError(cause: unknown): IdgenError {
  const { code = '', message } = cause as NodeJS.ErrnoException;
  const outage = NETWORK_CODE.test(code) || LOST_WITHOUT_CODE.test(message);
  // What remains is a missing password, or a disagreement over TLS.
  return translated(cause, outage ? SqlState.cannotConnect : SqlState.invalidAuthorization);
}

export function statementError(cause: unknown): IdgenError {
  return translated(cause, SqlState.connectionFailure);
}

function translated(cause: unknown, stateIfNone: string): IdgenError {
  if (cause instanceof pg.DatabaseError) {
    const message = [cause.message, cause.detail, cause.hint].filter(Boolean).join('\n');
    return new IdgenError(cause.code ?? stateIfNone, message, { cause });
  }
  // A host with several addresses fails with a code and no message.
  const { code, message } = cause as NodeJS.ErrnoException;
  return new IdgenError(stateIfNone, message || String(code), { cause });
}
