// Where connections come from: the application's pool, its function, or settings.
import pg from 'pg';

import { checkInteger, IdgenError, shown, SqlState } from './error.js';

type Source = pg.Pool | (() => Promise<pg.Client | pg.PoolClient>) | string | pg.ClientConfig;

/** A pool, a function that connects, a URL or settings. For a failover, a list of them. */
export type Config = Source | readonly Source[];

export interface Loan {
  client: pg.ClientBase;
  /** A pool's client is given back after each call. */
  pooled: boolean;
  giveBack(sound: boolean): void;
}

export type Lender = () => Promise<Loan>;

const DEFAULTS = {
  fallback_application_name: 'idgen_client', keepAlive: true, keepAliveInitialDelayMillis: 5000,
};

/** One for each server. */
export function lendersOf(config: Config, timeout: number): Lender[] {
  const sources = [config].flat();
  try {
    if (sources.length === 0) throw new Error('the list of servers is empty');
    return sources.map((source) => lenderOf(source, timeout / sources.length));
  } catch (cause) {
    const message = `invalid connection settings: ${(cause as Error).message}`;
    throw new IdgenError(SqlState.invalidParameter, message, { cause });
  }
}

function lenderOf(source: Source, share: number): Lender {
  let connect = source as () => Promise<pg.Client | pg.PoolClient>;
  if ('idleCount' in Object(source)) connect = () => (source as pg.Pool).connect();
  else if (typeof source !== 'function') connect = connectorTo(source, share);
  return async () => {
    const client = await connect();
    if ('release' in client) {
      return { client, pooled: true, giveBack: (sound) => { client.release(!sound); } };
    }
    // An idle connection must neither end the process by an error, nor keep it alive.
    (client.on('error', () => undefined) as { unref?(): void }).unref?.();
    return { client, pooled: false, giveBack: () => void client.end() };
  };
}

// node-postgres takes some mistakes for no setting at all, and would lease from another database.
function connectorTo(source: unknown, share: number): () => Promise<pg.Client> {
  if (!source || !['string', 'object'].includes(typeof source) || 'query' in Object(source)) {
    throw new Error('give a pool, a function, a URL or settings; {} uses the PG* variables');
  }
  const given: pg.ClientConfig = typeof source === 'string' ? { connectionString: source } : source;
  const url = given.connectionString ?? '/';
  if (!/^(\w+:|\/|$)/.test(url)) throw new Error('a connection string must start with postgres://');
  const mode = /[?&]sslmode=(?!(disable|allow|prefer|require|verify-(ca|full)|no-verify)\b)(\w*)/;
  if (mode.test(url)) throw new Error(`there is no sslmode ${shown(mode.exec(url)?.[3])}`);
  // A pool's options hide the password from a spread.
  const { password } = given;
  // This only closes the socket. It comes after the call's own timeout, whose error is to win.
  const connectionTimeoutMillis = Math.min(Math.ceil(share) + 100, 2 ** 31 - 1);
  const settings = { ...DEFAULTS, ...given, password, connectionTimeoutMillis };
  const { host, port } = new pg.Client({ ...settings, stream: undefined });
  const ports: unknown[] = [given.port ?? port, port];
  for (const one of ports) checkInteger('port', Number(one), 1, 65535);
  if (/^[^/].*,/.test(host)) throw new Error(`host ${shown(host)} is several; give a list`);
  return async () => {
    const client = new pg.Client(settings);
    await client.connect();
    return client;
  };
}
