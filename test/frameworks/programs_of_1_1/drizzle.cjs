// Written to the manual of 1.1.
const { eq, notInArray, sql } = require('drizzle-orm');
const { drizzle } = require('drizzle-orm/node-postgres');
const { pgTable, text } = require('drizzle-orm/pg-core');
const { idgen, idgenNext } = require('pg-idgen/drizzle');

const customer = pgTable('customer', {
  id: idgen().primaryKey().default(idgenNext('cus')),
  name: text(),
});

async function main() {
  const db = drizzle({ connection: {} });
  const ids = (await db.select().from(customer)).map(({ id }) => id);
  const byId = db.select().from(customer).where(eq(customer.id, sql.placeholder('id')));
  const prepared = (await byId.prepare('by_id').execute({ id: ids[0] })).length;
  const others = await db.$count(customer, notInArray(customer.id, ['favicon.ico']))
    .catch((error) => (error.cause ?? error).code);
  console.log(JSON.stringify({ ids, prepared, others }));
  await db.$client.end();
}
main();
