// test_node_orms.py runs this in a project that has TypeORM, on a database that has idgen.
const assert = require('node:assert/strict');
const { after, before, test } = require('node:test');

const { idgen, withIdgen } = require('pg-idgen/typeorm');
const { ArrayContains, DataSource, EntitySchema, In, LessThan, Like, Not } = require('typeorm');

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
      purchases: {
        type: 'one-to-many', target: 'purchase', inverseSide: 'customer', cascade: true,
      },
      liked: { type: 'many-to-many', target: 'purchase', joinTable: true },
    },
  });
  const purchase = new EntitySchema({
    name: 'purchase',
    columns: { id: { ...idgen('p'), primary: true } },
    relations: { customer: { type: 'many-to-one', target: 'customer', joinColumn: true } },
  });
  const event = new EntitySchema({
    name: 'event',
    columns: { id: { type: 'text', primary: true }, state: { type: 'text' },
      customer: { type: 'text' } },
  });
  const entities = [customer, purchase, event];
  return withIdgen(new DataSource({ type: 'postgres', entities }), options);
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
    for (const condition of ['c.id = :id', 'c.maker IN (:...ids)', 'made_by = ANY(:ids)',
      ':id = c.id', ':id = ANY(c.others)', 'c.id = ANY(ARRAY[:...ids]::idgen[])',
      'c.id IN (:bad , :id)', 'NOT (c.id NOT  IN (:id))', 'c.id IS NOT DISTINCT FROM :id',
      'c.id BETWEEN :id\n AND :id', '(c.name, c.id) >= (:name, :id)', 'c.id <= :id',
      'c.id = :id AND :name = c.name']) {
      const query = customers.createQueryBuilder('c')
        .where(condition, { id, ids: [id], bad: BAD, name: ID });
      assert.deepEqual(idsOf(await query.getMany()), found, condition);
    }
    assert.equal((await customers.update(id, { maker: ID })).affected, found.length);
  }
  assert.equal(await customers.countBy({ id: Not(BAD) }), 1);
  const both = customers.createQueryBuilder('c').where('c.id = :id AND c.name = :id', { id: ID });
  assert.equal(await both.getCount(), 1);
  assert.equal((await customers.delete([BAD])).affected, 0);
  assert.equal((await customers.delete({ id: LessThan(BAD) })).affected, 0);
});

test('a column of text is left alone, whatever else has its name', async () => {
  const events = source.getRepository('event');
  await events.insert({ id: 'one', state: 'new', customer: 'a' });
  const paid = { id: 'one', state: 'paid', customer: 'b' };
  await events.save({ ...paid });
  await events.update({ id: Not('one') }, { state: 'dead', customer: 'c' });
  assert.deepEqual(await events.find(), [paid]);
  const query = customers.createQueryBuilder('c')
    .where('EXISTS (SELECT FROM event WHERE id = :id)', { id: 'one' });
  assert.equal(await query.getCount(), 1);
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
  const update = customers.createQueryBuilder().update().set({ maker: () => ':text' });
  await assert.rejects(update.setParameter('text', BAD).execute(), { code: /22P02|23514/ });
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
