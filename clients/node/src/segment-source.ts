// Fetches a sequence's segments, and shorter ones near its end.
import type { Database } from './database.js';
import { checkInteger, IdgenError, shown, SqlState } from './error.js';

export interface Segment {
  first: bigint;
  last: bigint;
  step: bigint;
}

const LARGEST_SEGMENT = 1_000_000_000;

export class SegmentSource {
  readonly #database: Database;
  readonly #sequence: string;
  readonly #fullSize: number;
  #size: number;

  constructor(database: Database, sequence: string, size: number) {
    if (typeof sequence !== 'string' || sequence.includes('\0')) {
      throw new IdgenError(SqlState.invalidParameter, `${shown(sequence)} is no sequence's name`);
    }
    this.#database = database;
    this.#sequence = sequence;
    this.#size = this.#fullSize = checkInteger('segment size', size, 1, LARGEST_SEGMENT);
  }

  /** A request that is given up skips its segment, so a patient one is not. */
  async fetch(patiently: boolean): Promise<Segment> {
    for (;;) {
      try {
        const row = await this.#database.call({
          invocation: 'idgen_segment($1::pg_catalog.regclass, $2::pg_catalog.int8)',
          columns: ['first', 'last', 'step'],
          parameters: [this.#sequence, String(this.#size)],
        }, patiently);
        const [first, last, step] = Object.values(row).map(BigInt) as [bigint, bigint, bigint];
        this.#size = Math.min(2 * this.#size, this.#fullSize);
        return { first, last, step };
      } catch (error) {
        const tooLong = error instanceof IdgenError && error.code === SqlState.sequenceExhausted;
        if (!tooLong || this.#size === 1) throw error;
        this.#size = Math.floor(this.#size / 2);
      }
    }
  }
}
