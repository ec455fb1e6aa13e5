// The leases in hand. Since a draw cannot wait, the next is obtained long before it is needed.
import type { Database } from './database.js';
import { closedError, IdgenError, SqlState } from './error.js';
import { Lease } from './lease.js';

const RESERVE = 100_000_000;
const PAUSE_AFTER_FAILURE_MILLISECONDS = 1000;

export class LeaseStock {
  readonly #database: Database;
  /** Oldest first. Only `#renew` and `close` change it. */
  #leases: Lease[] = [];
  #renewal: Promise<void> | undefined;
  #failure: { error: unknown; retryAt: number } | undefined;
  #closed = false;

  private constructor(database: Database) {
    this.#database = database;
  }

  static async open(database: Database): Promise<LeaseStock> {
    const stock = new LeaseStock(database);
    await stock.#renew();
    if (stock.#leases.length === 0) throw stock.#failure?.error;
    return stock;
  }

  /** A lease that has counters left. */
  current(): Lease {
    if (this.#closed) throw closedError();
    const lease = this.#leases.find((one) => one.countersLeft > 0);
    if (this.#isLow() || lease !== this.#leases[0]) this.#renewInBackground();
    if (lease) return lease;
    if (this.#failure) throw this.#failure.error;
    throw new IdgenError(
      SqlState.insufficientResources,
      'the session is used up, and the next has not arrived: let the event loop run, and try again',
    );
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#database.stopRetrying();
    await this.#renewal;
    await this.#release(this.#leases.splice(0));
    this.#database.disconnect();
  }

  #isLow(): boolean {
    return this.#leases.reduce((sum, lease) => sum + lease.countersLeft, 0) < RESERVE;
  }

  #renewInBackground(): void {
    if (this.#renewal || (this.#failure && performance.now() < this.#failure.retryAt)) return;
    this.#renewal = this.#renew().finally(() => (this.#renewal = undefined));
  }

  async #renew(): Promise<void> {
    try {
      // A parked session may have only a few counters left.
      while (!this.#closed && this.#isLow()) this.#leases.push(await Lease.obtain(this.#database));
      this.#failure = undefined;
      const current = this.#leases.findIndex((lease) => lease.countersLeft > 0);
      await this.#release(this.#leases.splice(0, current));
    } catch (error) {
      this.#failure = { error, retryAt: performance.now() + PAUSE_AFTER_FAILURE_MILLISECONDS };
    }
    this.#database.disconnect();
  }

  async #release(leases: Lease[]): Promise<void> {
    try {
      for (const lease of leases) await lease.release(this.#database);
    } catch {
      // The rest of these sessions is skipped, as after a crash.
    }
  }
}
