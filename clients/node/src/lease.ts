// A leased session, and the counters that are left of it.
import type { Database } from './database.js';
import { COUNTERS_PER_SESSION } from './id.js';

export class Lease {
  readonly session: number;
  readonly #token: string;
  #nextCounter: number;

  private constructor(session: number, nextCounter: number, token: string) {
    this.session = session;
    this.#nextCounter = nextCounter;
    this.#token = token;
  }

  static async obtain(database: Database): Promise<Lease> {
    const columns = ['session', 'next_counter', 'token'];
    const row = await database.call({ invocation: 'idgen_lease()', columns });
    return new Lease(Number(row.session), Number(row.next_counter), String(row.token));
  }

  get countersLeft(): number {
    return COUNTERS_PER_SESSION - this.#nextCounter;
  }

  /** Takes the counters up to the next multiple of 36, and returns the first. */
  takeRun(): number {
    const first = this.#nextCounter;
    this.#nextCounter += 36 - (first % 36);
    return first;
  }

  /** Takes back the end of the last run. */
  putBack(count: number): void {
    this.#nextCounter -= count;
  }

  async release(database: Database): Promise<void> {
    const nextCounter = this.#nextCounter;
    this.#nextCounter = COUNTERS_PER_SESSION;
    await database.call({
      invocation: 'idgen_release($1::pg_catalog.uuid, $2::pg_catalog.int8)',
      columns: ['released'],
      parameters: [this.#token, String(nextCounter)],
    });
  }
}
