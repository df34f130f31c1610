import { afterAll, expect, test, vi } from 'vitest';
import { startCollector } from '../../test/kit/collector.ts';
import { conversation } from '../../test/kit/conversation.ts';
import { textPieceColumns } from '../../schemas/migrations/003-text-pieces.ts';
import { limitToPerson } from './person-limit.ts';
import { readOnlyQuery } from './read-only-query.ts';
import { searchRuns } from './text-search.ts';

const collector = await startCollector();
const { store, pipeline } = collector;
afterAll(collector.close);

const fileText = (name: string, n: number) => `${name} file ${n}: "合計"\t\\\n`.repeat(40);

/** Reads five files, each of which the next request holds. */
function readingRun(name: string, { person = undefined, text = fileText } = {}) {
  const agent = conversation('anthropic', { tools: ['read'] }).add(`Read ${name}.`);
  for (let n = 0; n < 5; n++) agent.useTool('read', { n }, text(name, n));
  agent.call('Done.');
  return agent.exchanges.map((exchange) => ({ ...exchange, person }));
}

async function countCopies(text: string) {
  const copies = await store.query(
    `SELECT 1 FROM pieces FINAL WHERE position(text, {text:String}) UNION ALL
     SELECT 1 FROM step_rows FINAL WHERE position(toString(texts), {text:String})`,
    { text },
  );
  return copies.length;
}

const readResults = async (runId: string) =>
  (await store.generation((await store.current()).number).loadRun(runId)).steps
    .at(-1)
    .prompt()
    .flatMap(({ block }) => (block.kind === 'tool-result' ? block.text : []));

test('a long result is stored once, and its run, the search and SQL have it, also after a rebuild', async () => {
  const exchanges = readingRun('otter');
  const [runId, files] = [exchanges[0].id, [0, 1, 2, 3, 4].map((n) => fileText('otter', n))];
  await collector.import(exchanges);
  for (const prepare of [async () => {}, () => pipeline.reanalyse()]) {
    await prepare();
    expect(await countCopies('otter file 3')).toBe(1);
    expect(await readResults(runId)).toEqual(files);
    expect((await searchRuns(store, {}, /OTTER file 3: "合計"\t/, undefined)).runIds).toEqual([runId]);
    const { rows } = await readOnlyQuery(store, `SELECT texts FROM steps WHERE call_id = '${exchanges[4].id}'`, '');
    expect(rows).toEqual([[[files[3], '{"n":4}']]]);
  }
});

test('a conversation that goes on after a restart stores none of its results again', async () => {
  const exchanges = readingRun('heron');
  await collector.import(exchanges.slice(0, -1));
  await pipeline.deleteRuns([]);
  await collector.import(exchanges.slice(-1));
  expect(await countCopies('heron file 3')).toBe(1);
});

test('a result with half a character is found too', async () => {
  const exchanges = readingRun('newt', { text: (name, n) => `${fileText(name, n)}\ud83d` });
  await collector.import(exchanges);
  expect((await searchRuns(store, {}, /newt file 3/, undefined)).runIds).toEqual([exchanges[0].id]);
});

test("a member reads their own long results, and nobody else's", async () => {
  const own = readingRun('stoat', { person: 'ann' });
  await collector.import([...own, ...readingRun('vole', { person: 'bob' })]);
  const search = async (pattern) => (await searchRuns(limitToPerson(store, 'ann'), {}, pattern, undefined)).runIds;
  expect([await search(/stoat file 3/), await search(/vole file 3/)]).toEqual([[own[0].id], []]);
  const sql = "SELECT splitByChar(':', arrayJoin(texts))[1] AS name FROM steps WHERE name LIKE '% file 3'";
  expect((await readOnlyQuery(store, sql, 'ann')).rows).toEqual([['stoat file 3']]);
});

/** The last request is cut one way, and after a failed write another way, since its tools then no longer repeat. */
async function storeWithFailure(name: string) {
  const agent = conversation('anthropic', { tools: ['read', 'edit'] }).add(`${name} begins. `.repeat(40));
  const [first, second] = [agent.call('One.'), agent.add('More.').call('Two.')];
  await collector.import([first]);
  const insert = store.database.insert.bind(store.database);
  const failing = vi.spyOn(store.database, 'insert').mockImplementation(async (table, rows) => {
    if (table === 'exchanges') throw new Error('No space left on device');
    await insert(table, rows);
  });
  await expect(collector.import([second])).rejects.toThrow('No space');
  failing.mockRestore();
  await collector.import([second]);
  return first.id;
}

test('deleting a run also deletes what a failed write had left of it', async () => {
  await pipeline.deleteRuns([await storeWithFailure('kestrel')]);
  expect(await countCopies('kestrel begins')).toBe(0);
});

test('the migration to format 3 has what failed writes left swept, and nothing else', async () => {
  const [runId, kept] = [await storeWithFailure('marten'), readingRun('shrew')];
  await collector.import(kept);
  await store.database.command("ALTER TABLE pieces UPDATE exchange_id = '' WHERE true");
  await pipeline.deleteRuns([runId]);
  expect(await countCopies('marten begins')).toBe(1);
  for (const statement of textPieceColumns) await store.database.command(statement);
  await pipeline.deleteRuns([]);
  expect(await countCopies('marten begins')).toBe(0);
  expect(await (await collector.request(`/api/calls/${kept[5].id}/request`)).text()).toBe(`${kept[5].request.body}`);
});
