// Calls idgen's functions through an outage: reconnects, goes round the servers, and times out.
import { setTimeout as sleep } from 'node:timers/promises';

import { Connection, type Row } from './connection.js';
import { checkInteger, IdgenError, timeoutError } from './error.js';
import { type Config, type Lender, lendersOf } from './lender.js';
import { within } from './time-limit.js';

export interface ClientOptions {
  /** How many milliseconds to wait for the database, reconnecting meanwhile. 10,000 by default. */
  timeout?: number;
}

interface Call {
  /** Such as `idgen_lease()`, without the schema. */
  invocation: string;
  columns: string[];
  parameters?: string[];
}

/** Serves one call at a time. */
export class Database {
  readonly timeout: number;
  /** Why the call under way is being retried. */
  outage: IdgenError | undefined;
  /** The one to try comes first. */
  readonly #lenders: Lender[];
  readonly #closing = new AbortController();
  #connection: Connection | undefined;

  constructor(config: Config, { timeout = 10_000 }: ClientOptions) {
    this.timeout = checkInteger('timeout', timeout, 1, 2 ** 31 - 1);
    this.#lenders = lendersOf(config, timeout);
  }

  /** From now on a call tries each server once, and is not patient. */
  stopRetrying(): void {
    this.#closing.abort();
  }

  /** `patiently` waits on until another connection finds that the call is not running. */
  async call(call: Call, patiently = false): Promise<Row> {
    const deadline = performance.now() + this.timeout;
    this.outage = undefined;
    // The first retry comes at once: mostly an idle connection had been closed.
    for (let pause = 0; ; pause = Math.min(Math.max(2 * pause, 10), 500)) {
      for (const lender of [...this.#lenders]) {
        try {
          return await this.#attempt(lender, call, deadline, patiently);
        } catch (error) {
          if (!(error instanceof IdgenError && error.transient)) throw error;
          // A last attempt that the deadline cut short says less than the one before it.
          if (error.cause) this.outage = error;
        }
        this.#lenders.push(...this.#lenders.splice(0, 1));
        if (performance.now() >= deadline) break;
      }
      const over = this.#closing.signal.aborted || performance.now() + pause >= deadline;
      if (over) throw this.outage ?? timeoutError();
      await sleep(pause);
    }
  }

  disconnect(): void {
    this.#connection?.close();
    this.#connection = undefined;
  }

  async #attempt(lender: Lender, call: Call, deadline: number, patiently: boolean) {
    // A server that never answers must leave time for the others.
    const share = this.timeout / this.#lenders.length;
    const endOfShare = Math.min(performance.now() + share, deadline);
    this.#connection ??= await Connection.open(lender, endOfShare);
    const { schema, call_ending, find_call, cancel_call } = this.#connection.greeting;
    // As text, they are the same in the binary protocol.
    const columns = call.columns.map((name) => `${name}::pg_catalog.text`).join();
    const answer = this.#connection.query(`SELECT ${columns} FROM ${schema}.${call.invocation}
      AS result(${call.columns.join()}) ${call_ending}`, call.parameters);
    const end = answer.then(() => true, () => true);
    let ended = await within(deadline, end).catch(() => false);
    for (const { signal } = this.#closing; patiently && !ended && !signal.aborted; ) {
      if ((await ask(this.#lenders, find_call, share))?.length === 0) break;
      const pause = sleep(share, false, { ref: false, signal }).catch(() => false);
      ended = await Promise.race([end, pause]);
    }
    if (!this.#connection.sound || this.#connection.loan.pooled) this.disconnect();
    if (ended) return (await answer)[0] as Row;
    await ask([lender], cancel_call, 1000);
    throw timeoutError();
  }
}

/** About a call, on another connection, of the first server that answers. */
async function ask(lenders: Lender[], sql: string, share: number) {
  for (const lender of lenders) {
    const deadline = performance.now() + share;
    const rows = await Connection.open(lender, deadline).then((other) =>
      within(deadline, other.query(sql)).finally(() => { other.close(); }),
    ).catch(() => undefined);
    if (rows) return rows;
  }
  return undefined;
}
