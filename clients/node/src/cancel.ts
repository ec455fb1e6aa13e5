// Cancels a client's statement. node-postgres has the parts for this, but no call and no types.
import { once } from 'node:events';

import pg from 'pg';

import { succeedsWithin } from './time-limit.js';

interface BackendKey {
  processID: number;
  secretKey: number;
}

interface CancelChannel extends pg.Connection {
  connect(portOrPath: number | string, host?: string): void;
  cancel(processID: number, secretKey: number): void;
}

export async function cancelStatement(
  client: pg.Client,
  stream: pg.ClientConfig['stream'],
  milliseconds: number,
): Promise<void> {
  const { host, port, processID, secretKey } = client as pg.Client & BackendKey;
  const channel = new pg.Connection({ stream }) as CancelChannel;
  channel.on('error', () => undefined);
  channel.once('connect', () => {
    channel.cancel(processID, secretKey);
  });
  if (host.startsWith('/')) channel.connect(`${host}/.s.PGSQL.${port}`);
  else channel.connect(port, host);
  await succeedsWithin(milliseconds, once(channel, 'end'));
  channel.stream.destroy();
}
