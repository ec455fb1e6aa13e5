import { IdgenError, SqlState } from './error.js';

/** Stops waiting after that time. The work itself goes on. */
export async function within<T>(milliseconds: number, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      reject(new IdgenError(SqlState.connectionFailure, 'the database did not answer in time'));
    }, Math.max(milliseconds, 1));
  });
  try {
    return await Promise.race([work, expiry]);
  } finally {
    clearTimeout(timer);
  }
}

/** Whether the work succeeds in that time. */
export function succeedsWithin(milliseconds: number, work: Promise<unknown>): Promise<boolean> {
  return within(milliseconds, work).then(() => true, () => false);
}
