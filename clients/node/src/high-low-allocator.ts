import { type ClientOptions, Database } from './database.js';
import { checkFill, type Fill, formatClass, formatNumber } from './id.js';
import type { Lease } from './lease.js';
import { LeaseStock } from './lease-stock.js';
import type { Config } from './lender.js';

export interface HighLowOptions extends ClientOptions {
  /** `#` by default, as the server prints. */
  fill?: Fill;
}

const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyz';
const MOST_CLASSES_REMEMBERED = 4096;

/** Leases a session and counts through it. Connects only to lease and to release. */
export class HighLowAllocator {
  // Private fields are never cloned, so no worker can get a copy of the session.
  readonly #stock: LeaseStock;
  readonly #fill: Fill;
  readonly #printedClasses = new Map<string, string>();
  #closing: Promise<void> | undefined;

  // A run is up to 36 ids that differ only in the counter's last digit.
  #runLease: Lease | undefined;
  #runPrefix = '';
  #nextDigit = DIGITS.length;

  private constructor(stock: LeaseStock, fill: Fill) {
    this.#stock = stock;
    this.#fill = fill;
  }

  static async open(config: Config, options: HighLowOptions = {}): Promise<HighLowAllocator> {
    const fill = checkFill(options.fill ?? '#');
    return new HighLowAllocator(await LeaseStock.open(new Database(config, options)), fill);
  }

  /** A new id of this class. */
  next(idClass: string): string {
    const suffix = this.#printedClasses.get(idClass) ?? this.#printClass(idClass);
    if (this.#nextDigit === DIGITS.length) this.#startRun();
    const prefix = this.#runPrefix;
    // `+` would give a rope, which costs more to flatten at its first use than all of this.
    return String.fromCharCode(
      prefix.charCodeAt(0), prefix.charCodeAt(1), prefix.charCodeAt(2), prefix.charCodeAt(3),
      prefix.charCodeAt(4), prefix.charCodeAt(5), prefix.charCodeAt(6), prefix.charCodeAt(7),
      prefix.charCodeAt(8), prefix.charCodeAt(9), prefix.charCodeAt(10),
      DIGITS.charCodeAt(this.#nextDigit++),
      suffix.charCodeAt(0), suffix.charCodeAt(1), suffix.charCodeAt(2),
    );
  }

  /** Stops at once, then tries to give the rest of the session back. */
  close(): Promise<void> {
    this.#runLease?.putBack(DIGITS.length - this.#nextDigit);
    this.#nextDigit = DIGITS.length;
    return (this.#closing ??= this.#stock.close());
  }

  #startRun(): void {
    const lease = this.#stock.current();
    const counter = lease.takeRun();
    this.#runLease = lease;
    this.#runPrefix =
      formatNumber(lease.session, this.#fill) + formatNumber(counter, this.#fill).slice(0, -1);
    this.#nextDigit = counter % DIGITS.length;
  }

  #printClass(idClass: string): string {
    const printed = formatClass(idClass, this.#fill);
    if (this.#printedClasses.size === MOST_CLASSES_REMEMBERED) this.#printedClasses.clear();
    this.#printedClasses.set(idClass, printed);
    return printed;
  }
}
