import { startCollector } from '../kit/collector.ts';
import { scratch, startProduct } from '../kit/product.ts';
import { elapsedMs, median, report } from './measure.ts';
import { agentCalls, exchangeOf } from './traffic.ts';

const [STEPS, COPIES, COPIES_AT_ONCE] = [50, 20_000, 500];
/** The copies fill the 30 days before the original. */
const SPACING_MS = Math.round((30 * 24 * 3600_000) / COPIES);

const own = (column: string) => `concat(leftPad(toString(number), 6, '0'), '-', ${column}) AS ${column}`;
const earlier = (column: string) => `toInt64(${column} - (${COPIES} - number) * ${SPACING_MS}) AS ${column}`;
/** Pieces that lie together in the original do so in each copy. */
const rehashed = (hash: string) =>
  `reinterpretAsUUID(bitXor(reinterpretAsUInt128(${hash}), reinterpretAsUInt128(sipHash128(number))))`;
const label = "concat('team-', toString(number % 20)) AS label";
const COLUMNS = {
  pieces: [`${rehashed('hash')} AS hash`],
  exchanges: [own('id'), earlier('ended_at'), label],
  links: ['sipHash64(key, number) AS key', own('run_id')],
  step_rows: [
    own('run_id'),
    own('call_id'),
    `mapApply((place, hash) -> (place, ${rehashed('hash')}), text_pieces) AS text_pieces`,
  ],
  call_rows: [own('run_id'), own('id'), earlier('started_at'), earlier('ended_at'), label, "'live' AS origin"],
  run_rows: [own('id'), earlier('opened_at'), earlier('ended_at'), label],
};

const CONFIG = {
  budgets: [
    { name: 'team', per: 'label', window: 'month', limit: { usd: 1e6 }, action: 'alert' },
    { name: 'task', per: 'run', window: 'total', limit: { usd: 1e3 }, action: 'alert' },
  ],
  watches: [{ name: 'task', text: 'make the queue drain' }],
};

/** Analysing a million calls would take an hour, so the rows of one real run are copied under new keys. */
async function multiply(dataDir: string) {
  const collector = await startCollector({ dataDir });
  const { database } = collector.store;
  for (const [table, columns] of Object.entries(COLUMNS)) {
    await database.command(`CREATE TABLE original ENGINE = Memory AS SELECT * FROM ${table} FINAL`);
    for (let first = 0; first < COPIES; first += COPIES_AT_ONCE) {
      await database.command(
        `INSERT INTO ${table} SELECT original.* REPLACE (${columns}) FROM numbers(${first}, ${COPIES_AT_ONCE}) AS copies, original`,
      );
    }
    await database.command('DROP TABLE original');
    while ((await database.query('SELECT 1 FROM system.merges')).length > 0) await database.query('SELECT sleep(2)');
  }
  await collector.close();
}

async function timePages(dataDir: string, runId: string, callId: string) {
  let product;
  const times = {
    'start-up': await elapsedMs(async () => (product = await startProduct({ dataDir, config: CONFIG }))),
  };
  const from = Date.now() - 30 * 24 * 3600_000;
  const routes = {
    runs: '/api/runs',
    'runs of a label': '/api/runs?label=team-3&q=queue',
    filters: '/api/facets',
    overview: `/api/overview?from=${from}`,
    tools: `/api/tools?from=${from}`,
    costs: `/api/costs?from=${from}&by=model&timeZone=Europe/Paris`,
    'costs by part': `/api/costs?from=${from}&by=part&timeZone=Europe/Paris`,
    budgets: '/api/budgets',
    'burn-down': '/api/budgets/history?name=team&scope=team-3',
    'search, nothing found': '/api/find?q=never+said',
    watches: '/api/watches',
    run: `/api/runs/${runId}`,
    'context map': `/api/runs/${runId}/map`,
    call: `/api/calls/${callId}`,
    'raw request': `/api/calls/${callId}/request`,
  };
  for (const [name, route] of Object.entries(routes)) {
    const each = [];
    for (let n = 0; n < 5; n++) each.push(await elapsedMs(() => product.json(route)));
    times[name] = median(each);
  }
  const conditions = {
    "SQL, a run's texts": `run_id = '${runId}'`,
    'SQL, every text': "arrayExists(text -> text LIKE '%never said%', texts)",
  };
  for (const [name, condition] of Object.entries(conditions)) {
    const body = JSON.stringify({ sql: `SELECT texts FROM steps WHERE ${condition}` });
    times[name] = await elapsedMs(() => product.json('/api/query', { method: 'POST', body }));
  }
  await product.stop();
  return times;
}

/** Start-up and each page's query with a million calls stored, beside the same with one run. */
export async function largeStore() {
  const dataDir = scratch();
  const exchanges = [...agentCalls(0, STEPS)].map(exchangeOf);
  const collector = await startCollector({ dataDir });
  await collector.import(exchanges);
  await collector.close();
  const ids = [exchanges[0].id, exchanges[STEPS - 1].id] as const;
  const small = await timePages(dataDir, ...ids);
  await multiply(dataDir);
  const large = await timePages(dataDir, ...ids);
  const rows = Object.keys(small).map((name) => [
    name,
    { 'ms, 50 calls': small[name], 'ms, 1M calls': large[name], ratio: large[name] / small[name] },
  ]);
  report('A large store', Object.fromEntries(rows));
}
