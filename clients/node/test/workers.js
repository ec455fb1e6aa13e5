// Usage: node workers.js threads|cluster
// Prints the ids of this program and of two workers, which all run the same code.
import cluster from 'node:cluster';
import { once } from 'node:events';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';

import { HighLowAllocator } from 'pg-idgen';

import { draw } from './support.js';

const drawn = draw(await HighLowAllocator.open({}), 100, 'cls');

if (!isMainThread) {
  parentPort.postMessage(drawn);
} else if (cluster.isWorker) {
  process.send(drawn, () => cluster.worker.disconnect());
} else {
  const start = () =>
    process.argv[2] === 'threads' ? new Worker(new URL(import.meta.url)) : cluster.fork();
  const messages = await Promise.all([start(), start()].map((worker) => once(worker, 'message')));
  console.log(JSON.stringify([drawn, ...messages.map(([ids]) => ids)]));
}
