// Calls idgen's functions through an outage: reconnects, goes round the servers, and times out.
import { setTimeout as sleep } from 'node:timers/promises';

import { type Call, Connection } from './connection.js';
import { checkInteger, IdgenError } from './error.js';
import { checkedServers, type Config, type Servers } from './servers.js';
import { within } from './time-limit.js';

export interface ClientOptions {
  /** How many milliseconds to wait for the database, reconnecting meanwhile. 10,000 by default. */
  timeout?: number;
}

const LONGEST_TIMER = 2 ** 31 - 1;
const SHORTEST_PAUSE = 10;
const LONGEST_PAUSE = 500;

/** Serves one call at a time. */
export class Database {
  /** The one to try comes first. */
  readonly #servers: Servers;
  readonly #timeout: number;
  #connection: Connection | undefined;
  #retrying = true;

  constructor(config: Config, { timeout = 10_000 }: ClientOptions) {
    this.#servers = checkedServers(config);
    this.#timeout = checkInteger('timeout', timeout, 1, LONGEST_TIMER);
  }

  /** From now on a call tries each server once. */
  stopRetrying(): void {
    this.#retrying = false;
  }

  async call<Column extends string>(call: Call<Column>): Promise<Record<Column, string>> {
    const deadline = performance.now() + this.#timeout;
    // A server that never answers must leave time for the others.
    const share = this.#timeout / this.#servers.length;
    let outage: IdgenError | undefined;
    let pause = 0;
    for (let attempts = 1; ; attempts++) {
      try {
        this.#connection ??= new Connection(this.#servers[0]);
        const time = Math.min(share, deadline - performance.now());
        return await within(time, this.#connection.call(call));
      } catch (error) {
        // The next attempt may have to reach another server, or find idgen in another schema.
        await this.disconnect();
        if (!(error instanceof IdgenError && error.transient)) throw error;
        // A last attempt that the deadline cut short says less than the one before it.
        if (!outage || error.cause) outage = error;
      }
      this.#servers.push(...this.#servers.splice(0, 1));
      const roundEnded = attempts % this.#servers.length === 0;
      if (performance.now() + (roundEnded ? pause : 0) >= deadline) throw outage;
      if (!roundEnded) continue;
      if (!this.#retrying) throw outage;
      // The first retry comes at once: mostly an idle connection had been closed.
      await sleep(pause);
      pause = Math.min(Math.max(2 * pause, SHORTEST_PAUSE), LONGEST_PAUSE);
    }
  }

  async disconnect(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    await connection?.close();
  }
}
