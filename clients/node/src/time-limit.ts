import { timeoutError } from './error.js';

/** Stops waiting at that time of performance.now(). The work itself goes on. */
export async function within<T>(deadline: number, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<never>((_, reject) => {
    const left = Math.max(deadline - performance.now(), 1);
    timer = setTimeout(() => { reject(timeoutError()); }, left);
  });
  return Promise.race([work, expiry]).finally(() => { clearTimeout(timer); });
}
