// One connection, on which idgen's functions are called wherever they are installed.
import pg from 'pg';

import { cancelStatement } from './cancel.js';
import { connectError, statementError } from './driver-error.js';
import { IdgenError, SqlState } from './error.js';
import { succeedsWithin } from './time-limit.js';

export interface Call<Column extends string> {
  /** Such as `idgen_lease()`, without the schema. */
  invocation: string;
  columns: readonly Column[];
  parameters?: string[];
}

// The portable edition is no extension. There, only functions of the edition's owner count, since
// any role may give a function this name.
const FIND_SCHEMAS = `
  WITH extension AS (
    SELECT extnamespace FROM pg_catalog.pg_extension WHERE extname OPERATOR(pg_catalog.=) 'idgen')
  SELECT extnamespace::pg_catalog.regnamespace::pg_catalog.text AS schema FROM extension
  UNION
  SELECT pronamespace::pg_catalog.regnamespace::pg_catalog.text
  FROM pg_catalog.pg_proc, pg_catalog.pg_namespace
  WHERE NOT EXISTS (SELECT FROM extension) AND proname OPERATOR(pg_catalog.=) 'idgen_lease'
    AND nspname OPERATOR(pg_catalog.=) 'idgen_catalog'
    AND proowner OPERATOR(pg_catalog.=) nspowner`;

// The application may have told node-postgres to round bigints to numbers.
const UNPARSED = { getTypeParser: () => String };
// The application's query_timeout would give a statement up without cancelling it.
const NO_QUERY_TIMEOUT = { query_timeout: 2 ** 31 - 1 };
const CLOSING_MILLISECONDS = 1000;
const CANCEL_INTERVAL_MILLISECONDS = 100;

export class Connection {
  readonly #settings: pg.ClientConfig;
  readonly #client: pg.Client;
  #quotedSchema: string | undefined;
  #connected = false;
  #closed = false;
  #running: Promise<unknown> | undefined;
  #cancelledCommit: IdgenError | undefined;

  constructor(settings: pg.ClientConfig) {
    this.#settings = settings;
    try {
      this.#client = new pg.Client(settings);
    } catch (error) {
      throw connectError(error);
    }
    // An idle connection's error would end the process. The next call meets it anyway.
    this.#client.on('error', () => undefined);
    // A commit whose wait for the standby is cut short succeeds, and a failover can undo it.
    this.#client.on('notice', (cause) => {
      if (cause.routine !== 'SyncRepWaitForLSN') return;
      const message = String(cause.message);
      this.#cancelledCommit = new IdgenError(SqlState.queryCanceled, message, { cause });
    });
  }

  /** Connects first, if need be. Gives the function's row as text, once it is committed. */
  async call<Column extends string>(call: Call<Column>): Promise<Record<Column, string>> {
    this.#quotedSchema ??= await this.#connectAndFindSchema();
    const columns = call.columns.map(pg.escapeIdentifier);
    const [row] = await this.#query<Column>(
      `SELECT ${columns.map((column) => `${column}::pg_catalog.text`).join(', ')}` +
        ` FROM ${this.#quotedSchema}.${call.invocation} AS result(${columns.join(', ')})`,
      call.parameters,
    );
    if (this.#cancelledCommit) throw this.#cancelledCommit;
    return row as Record<Column, string>;
  }

  async close(): Promise<void> {
    this.#closed = true;
    const deadline = performance.now() + CLOSING_MILLISECONDS;
    // A backend that waits for a lock or a standby does not notice that its client has gone. A
    // cancel that overtakes the statement is lost, so it is repeated.
    while (this.#running && performance.now() < deadline) {
      const running = this.#running;
      await cancelStatement(this.#client, this.#settings.stream, deadline - performance.now());
      await succeedsWithin(CANCEL_INTERVAL_MILLISECONDS, running);
    }
    if (this.#connected) await succeedsWithin(deadline - performance.now(), this.#client.end());
    this.#client.connection.stream.destroy();
  }

  async #connectAndFindSchema(): Promise<string> {
    try {
      await this.#client.connect();
    } catch (error) {
      throw connectError(error);
    }
    this.#connected = true;
    // An idle connection must not keep the process alive.
    (this.#client as pg.Client & { unref(): void }).unref();

    const schemas = (await this.#query<'schema'>(FIND_SCHEMAS)).map((row) => row.schema);
    const database = pg.escapeIdentifier(this.#client.database ?? '');
    if (schemas[0] === undefined) {
      const message = `idgen is not installed in database ${database}`;
      throw new IdgenError(SqlState.undefinedObject, message);
    }
    if (schemas.length > 1) {
      const message = `database ${database} has idgen in several schemas: ${schemas.join(', ')}`;
      throw new IdgenError(SqlState.ambiguousFunction, message);
    }
    return schemas[0];
  }

  async #query<Column extends string>(text: string, values: string[] = []) {
    if (this.#closed) throw new IdgenError(SqlState.connectionFailure, 'the connection is closed');
    try {
      const query = { text, values, types: UNPARSED, ...NO_QUERY_TIMEOUT };
      const result = this.#client.query<Record<Column, string>>(query);
      this.#running = result;
      return (await result).rows;
    } catch (error) {
      throw statementError(error);
    } finally {
      this.#running = undefined;
    }
  }
}
