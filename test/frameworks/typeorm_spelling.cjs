// test_node_orms.py runs this in a project that has TypeORM, on a database that has idgen.
const assert = require('node:assert/strict');
const { after, before, test } = require('node:test');

const { idgen, withIdgen } = require('pg-idgen/typeorm');
const { ArrayContains, DataSource, EntitySchema, In, Like, Not } = require('typeorm');

const [ID, PRINTED, BAD] = ['00000z000000cus', '#####z#####0cus', 'favicon.ico'];

function sourceWith(columns, options) {
  const customer = new EntitySchema({
    name: 'customer',
    columns: {
      id: { ...idgen('cus'), primary: true },
      name: { type: 'text', nullable: true },
      maker: { ...idgen(), name: 'made_by', nullable: true },
      others: { ...idgen(), array: true, nullable: true },
      ...columns,
    },
    relations: {
      purchases: { type: 'one-to-many', target: 'purchase', inverseSide: 'customer', cascade: true },
      liked: { type: 'many-to-many', target: 'purchase', joinTable: true },
    },
  });
  const purchase = new EntitySchema({
    name: 'purchase',
    columns: { id: { ...idgen('p'), primary: true } },
    relations: { customer: { type: 'many-to-one', target: 'customer', joinColumn: true } },
  });
  return withIdgen(new DataSource({ type: 'postgres', entities: [customer, purchase] }), options);
}

const source = sourceWith();
const customers = source.getRepository('customer');
const idsOf = (rows) => rows.map((row) => row.id).sort();
const BOUGHT = ['00000100000000p', '00000100000100p'];

before(async () => {
  await source.initialize();
  await source.synchronize();
  await customers.save({ id: PRINTED, name: ID, maker: ID, others: [PRINTED, null],
    purchases: [{}, {}] });
});
after(() => source.destroy());

test('a second save in another spelling is an update', async () => {
  assert.equal((await customers.save({ id: PRINTED, maker: PRINTED })).id, ID);
  assert.deepEqual(await customers.find(), [{ id: ID, name: ID, maker: ID, others: [ID, null] }]);
});

test('any spelling finds the row, and what is no id finds none', async () => {
  for (const [id, found] of [[ID, [ID]], [PRINTED, [ID]], [BAD, []]]) {
    for (const where of [{ id }, { maker: In([BAD, id]) }, { others: ArrayContains([id]) },
      { id: Like(`%${id.slice(3)}`) }, { purchases: { customer: { id } } }]) {
      assert.deepEqual(idsOf(await customers.find({ where, take: 5 })), found);
    }
    for (const condition of ['c.id = :id', 'c.maker IN (:...ids)', 'made_by = ANY(:ids)']) {
      const query = customers.createQueryBuilder('c').where(condition, { id, ids: [id] });
      assert.deepEqual(idsOf(await query.getMany()), found);
    }
    assert.equal((await customers.update(id, { maker: ID })).affected, found.length);
  }
  assert.equal(await customers.countBy({ id: Not(BAD) }), 1);
  const both = customers.createQueryBuilder('c').where('c.id = :id AND c.name = :id', { id: ID });
  assert.equal(await both.getCount(), 1);
  assert.equal((await customers.delete(BAD)).affected, 0);
});

test('relations are saved and loaded in every way', async () => {
  const liked = customers.createQueryBuilder().relation('liked').of(ID);
  await customers.save({ id: ID, liked: [{ id: BOUGHT[0] }] });
  await customers.save({ id: ID, liked: BOUGHT.map((id) => ({ id })) });
  for (const relationLoadStrategy of ['join', 'query']) {
    const relations = { purchases: true, liked: true };
    const [found] = await customers.find({ relations, relationLoadStrategy });
    assert.deepEqual([idsOf(found.purchases), idsOf(found.liked)], [BOUGHT, BOUGHT]);
  }
  const [{ purchases }] = await customers.find({ loadRelationIds: true });
  assert.deepEqual(purchases.sort(), BOUGHT);
  await liked.remove(BOUGHT[0]);
  assert.deepEqual(idsOf(await liked.loadMany()), [BOUGHT[1]]);
  await customers.save({ id: ID, liked: [] });
  assert.deepEqual(await liked.loadMany(), []);
});

test('text that is no id is not stored', async () => {
  for (const values of [{ id: BAD }, { maker: BAD }, { others: [BAD] }]) {
    await assert.rejects(customers.insert(values), { code: '22P02' });
    await assert.rejects(customers.update(ID, values), { code: '22P02' });
  }
});

test('another fill, and no change of type', async (t) => {
  const open = async (...settings) => {
    const other = await sourceWith(...settings).initialize();
    t.after(() => other.destroy());
    return other;
  };
  const same = await open({}, { fill: '#' });
  assert.deepEqual(idsOf(await same.getRepository('customer').find()), [PRINTED]);
  assert.deepEqual((await same.driver.createSchemaBuilder().log()).upQueries, []);
  for (const columns of [{ maker: { type: 'varchar', name: 'made_by' } }, { name: idgen() }]) {
    await assert.rejects((await open(columns)).synchronize(), { code: '42804' });
  }
  assert.equal(await customers.countBy({ maker: ID, name: ID }), 1);
});
