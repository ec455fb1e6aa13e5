import { type ClientOptions, Database } from './database.js';
import { closedError, timeoutError } from './error.js';
import { type Segment, SegmentSource } from './segment-source.js';
import type { Config } from './lender.js';

interface Waiter {
  /** How many fetches had begun before it came. */
  fetchesBefore: number;
  timer: NodeJS.Timeout;
  resolve(value: bigint): void;
  reject(error: unknown): void;
}

const SEGMENTS_IN_HAND = 2;

/** Hands out a sequence's values from one segment while it fetches the next. */
export class SegmentAllocator {
  readonly #database: Database;
  readonly #source: SegmentSource;
  readonly #segments: Segment[];
  /** Empty while there is a segment in hand. */
  readonly #waiters = new Set<Waiter>();
  #fetches = 0;
  #fetching = false;
  #lastFetch = Promise.resolve();
  #closing: Promise<void> | undefined;

  private constructor(database: Database, source: SegmentSource, first: Segment) {
    this.#database = database;
    this.#source = source;
    this.#segments = [first];
    this.#fetchInBackground();
  }

  /** `sequence` is a name as SQL would write it. */
  static async open(
    config: Config,
    sequence: string,
    size: number,
    options: ClientOptions = {},
  ): Promise<SegmentAllocator> {
    const database = new Database(config, options);
    const source = new SegmentSource(database, sequence, size);
    return new SegmentAllocator(database, source, await source.fetch(false));
  }

  /** Calls get their values in the order in which they were made. */
  async next(): Promise<bigint> {
    if (this.#closing) throw closedError();
    const value = this.#take();
    if (value !== undefined) return value;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#dismiss(waiter).reject(this.#database.outage ?? timeoutError());
      }, this.#database.timeout);
      const waiter = { fetchesBefore: this.#fetches, timer, resolve, reject };
      this.#waiters.add(waiter);
      this.#fetchInBackground();
    });
  }

  /** Skips the values in hand, and ends the connection. */
  close(): Promise<void> {
    this.#database.stopRetrying();
    this.#rejectWaiters(Infinity, closedError());
    return (this.#closing ??= this.#lastFetch.then(() => { this.#database.disconnect(); }));
  }

  #take(): bigint | undefined {
    const segment = this.#segments[0];
    if (!segment) return undefined;
    const value = segment.first;
    segment.first += segment.step;
    if (value === segment.last) {
      this.#segments.shift();
      this.#fetchInBackground();
    }
    return value;
  }

  #fetchInBackground(): void {
    if (this.#fetching) return;
    this.#fetching = true;
    this.#lastFetch = this.#fetchUntilStocked();
  }

  async #fetchUntilStocked(): Promise<void> {
    while (!this.#closing && this.#segments.length < SEGMENTS_IN_HAND) {
      // Those who come later are owed an attempt of their own: the cause may have been mended.
      const number = ++this.#fetches;
      try {
        this.#segments.push(await this.#source.fetch(true));
        this.#serveWaiters();
      } catch (error) {
        this.#rejectWaiters(number, error);
        if (this.#waiters.size === 0) break;
      }
    }
    this.#fetching = false;
  }

  #serveWaiters(): void {
    for (const waiter of this.#waiters) {
      const value = this.#take();
      if (value === undefined) break;
      this.#dismiss(waiter).resolve(value);
    }
  }

  #rejectWaiters(beforeFetch: number, error: unknown): void {
    for (const waiter of this.#waiters) {
      if (waiter.fetchesBefore < beforeFetch) this.#dismiss(waiter).reject(error);
    }
  }

  #dismiss(waiter: Waiter): Waiter {
    clearTimeout(waiter.timer);
    this.#waiters.delete(waiter);
    return waiter;
  }
}
