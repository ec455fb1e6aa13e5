import { type ClientOptions, Database } from './database.js';
import { closedError } from './error.js';
import { type Segment, SegmentSource } from './segment-source.js';
import type { Config } from './servers.js';

interface Waiter {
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
  readonly #waiters: Waiter[] = [];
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
    return new SegmentAllocator(database, source, await source.fetch());
  }

  /** Calls get their values in the order in which they were made. */
  async next(): Promise<bigint> {
    if (this.#closing) throw closedError();
    const value = this.#take();
    if (value !== undefined) return value;
    return new Promise((resolve, reject) => {
      this.#waiters.push({ resolve, reject });
      this.#fetchInBackground();
    });
  }

  /** Skips the values in hand, and ends the connection. */
  close(): Promise<void> {
    this.#database.stopRetrying();
    this.#rejectWaiters(this.#waiters.length, closedError());
    return (this.#closing ??= this.#lastFetch.then(() => this.#database.disconnect()));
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
      const waitingBefore = this.#waiters.length;
      try {
        this.#segments.push(await this.#source.fetch());
        this.#serveWaiters();
      } catch (error) {
        this.#rejectWaiters(waitingBefore, error);
        if (this.#waiters.length === 0) break;
      }
    }
    this.#fetching = false;
  }

  #serveWaiters(): void {
    let served = 0;
    for (const waiter of this.#waiters) {
      const value = this.#take();
      if (value === undefined) break;
      waiter.resolve(value);
      served++;
    }
    this.#waiters.splice(0, served);
  }

  #rejectWaiters(count: number, error: unknown): void {
    for (const waiter of this.#waiters.splice(0, count)) waiter.reject(error);
  }
}
