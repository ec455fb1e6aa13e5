// Checks the connection settings, so that a mistake is not retried as if it were an outage.
import pg from 'pg';
import { parse } from 'pg-connection-string';

import { checkInteger, IdgenError, shown, SqlState } from './error.js';

/** A URL or node-postgres's settings. For a failover, a list with one for each server. */
export type Config = string | pg.ClientConfig | readonly (string | pg.ClientConfig)[];

const URL_START = /^(postgres(ql)?:\/\/|pg:\/\/|socket:|\/)/;
const SSL_MODES = [
  'disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full', 'no-verify',
];
const DEFAULTS: pg.ClientConfig = {
  fallback_application_name: 'idgen_client',
  keepAlive: true,
  keepAliveInitialDelayMillis: 5000,
};

export type Servers = [pg.ClientConfig, ...pg.ClientConfig[]];

export function checkedServers(config: Config): Servers {
  try {
    const [first, ...others] = [config].flat().map(checkedServer);
    if (!first) throw new Error('the list of servers is empty');
    return [first, ...others];
  } catch (cause) {
    const message = `invalid connection settings: ${(cause as Error).message}`;
    throw new IdgenError(SqlState.invalidParameter, message, { cause });
  }
}

function checkedServer(server: unknown): pg.ClientConfig {
  // node-postgres would take these for no settings at all, and lease from another database.
  if (server === '' || server === null || !['string', 'object'].includes(typeof server)) {
    throw new Error(`${shown(server)} is neither a URL nor an object; {} uses the PG* variables`);
  }
  const given: pg.ClientConfig =
    typeof server === 'string' ? { connectionString: server } : (server as object);
  if ('query' in given) throw new Error('give the settings, not a pool or a client');

  if (given.port !== undefined) checkPort(given.port);
  if (given.connectionString) checkUrl(given.connectionString);
  // A pool's options hide the password from a spread.
  const settings = { ...DEFAULTS, ...given, password: given.password };
  const { host, port } = new pg.Client({ ...settings, stream: undefined });
  checkPort(port);
  if (!host.startsWith('/') && host.includes(',')) {
    throw new Error(`host ${shown(host)} names several servers; give a list of settings`);
  }
  return settings;
}

function checkUrl(url: string): void {
  if (!URL_START.test(url)) throw new Error('a connection string must start with postgres://');
  const { port, sslmode } = parse(url);
  if (port) checkPort(port);
  if (typeof sslmode === 'string' && !SSL_MODES.includes(sslmode)) {
    throw new Error(`sslmode ${shown(sslmode)} is none of ${SSL_MODES.join(', ')}`);
  }
}

function checkPort(port: number | string): void {
  checkInteger('port', (Number(port) || port) as number, 1, 65535);
}
