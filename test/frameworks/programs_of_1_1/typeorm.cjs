// Written to the manual of 1.1, which had a declaration for each edition.
const { DataSource, EntitySchema } = require('typeorm');

const idColumn = {
  ...(process.env.EDITION === 'native' ? { type: 'idgen' } : { type: 'text', collation: 'C' }),
  default: () => "idgen_next('cus')",
};
const Customer = new EntitySchema({
  name: 'customer',
  columns: { id: { ...idColumn, primary: true }, name: { type: 'varchar' } },
});
const dataSource = new DataSource({ type: 'postgres', entities: [Customer] });
dataSource.driver.supportedDataTypes.push('idgen');

async function main() {
  await dataSource.initialize();
  const { upQueries: changes } = await dataSource.driver.createSchemaBuilder().log();
  const ids = (await dataSource.manager.find(Customer)).map(({ id }) => id);
  console.log(JSON.stringify({ ids, changes }));
  await dataSource.destroy();
}
main();
