// A borrowed connection, on which idgen's functions are called wherever they are installed.
import { IdgenError, SqlState } from './error.js';
import { SQL as GREETING } from './generated/greeting.js';
import type { Lender, Loan } from './lender.js';
import { within } from './time-limit.js';

export type Row = Record<string, string>;

// The application may have told node-postgres to round bigints to numbers, and its query_timeout
// would give a statement up without cancelling it.
const AS_TEXT = { types: { getTypeParser: () => String }, query_timeout: 2 ** 31 - 1 };

export class Connection {
  /** The answer to greeting.sql. */
  greeting = {} as Record<'schema' | 'call_ending' | 'find_call' | 'cancel_call', string>;
  /** False from a statement's start until it has succeeded. */
  sound = true;
  #cancelledCommit: IdgenError | undefined;
  // A commit whose wait for the standby is cut short succeeds, and a failover can undo it.
  readonly #listener = (cause: { routine?: string; message?: string }) => {
    if (cause.routine !== 'SyncRepWaitForLSN') return;
    this.#cancelledCommit = new IdgenError(SqlState.queryCanceled, cause.message ?? '', { cause });
  };

  private constructor(readonly loan: Loan) {
    // An error that nobody listens for would end the process. The query meets it too.
    loan.client.on('notice', this.#listener).on('error', this.#listener);
  }

  /** With the first statement, since a pooler takes logins for a server that is gone. */
  static async open(lender: Lender, deadline: number): Promise<Connection> {
    const lending = lender().catch((cause: unknown) => { throw driverError(cause, true); });
    try {
      const connection = new Connection(await within(deadline, lending));
      const [row = {}] = await within(deadline, connection.query(GREETING));
      if (row.sqlstate) throw new IdgenError(row.sqlstate, String(row.message));
      if (row.in_transaction === 'f') return Object.assign(connection, { greeting: row });
      throw new IdgenError(SqlState.activeTransaction, 'the client was lent in a transaction');
    } catch (error) {
      lending.then((loan) => { loan.giveBack(false); }, () => undefined);
      throw error;
    }
  }

  async query(text: string, values: string[] = []): Promise<Row[]> {
    this.sound = false;
    const { rows } = await this.loan.client.query<Row>({ text, values, ...AS_TEXT })
      .catch((cause: unknown) => { throw driverError(cause, false); });
    if (this.#cancelledCommit) throw this.#cancelledCommit;
    this.sound = true;
    return rows;
  }

  close(): void {
    if (this.sound) this.loan.client.off('notice', this.#listener).off('error', this.#listener);
    this.loan.giveBack(this.sound);
  }
}

function driverError(cause: unknown, atLogin: boolean): IdgenError {
  const { severity, code = '', message = '', detail, hint } = Object(cause) as Row;
  // For a login, poolers give other classes than these in an outage and for a mistake alike.
  let state: string = atLogin ? SqlState.cannotConnect : SqlState.connectionFailure;
  if (severity && (!atLogin || /^(22|28|3D|42)/.test(code))) state = code;
  if (!severity && /certificate|support SSL|SASL/.test(message)) state = SqlState.notAuthorized;
  return new IdgenError(state, [message || code, detail, hint].join('\n').trim(), { cause });
}
