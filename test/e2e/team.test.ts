import fs from 'node:fs';
import path from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { startClickHouseFront } from '../kit/clickhouse-front.ts';
import { runCommand } from '../kit/command.ts';
import { childrenOf, removeScratch, scratch, startCommand, startProduct, until } from '../kit/product.ts';
import { question, send, startProvider } from '../kit/provider.ts';
import { answerDime, PRICES, spendDime, WIRES } from '../kit/spending.ts';
import { makeIdentity } from '../kit/tls.ts';

const provider = await startProvider(answerDime);
afterAll(() => {
  provider.close();
  removeScratch();
});

async function serve(options) {
  const product = await startProduct({ upstream: provider.url, ...options });
  onTestFinished(async () => void (await product.stop()));
  return product;
}

const addPerson = async (product, name) =>
  (await product.api('/api/people', { method: 'POST', body: JSON.stringify({ name }) })).json();

/** Prints its keys, and then the status of each of three calls. */
const HARNESS = `
console.log(process.env.ANTHROPIC_API_KEY, process.env.TEAM_KEY);
for (const n of [1, 2, 3]) {
  const body = JSON.stringify({ ...${JSON.stringify(WIRES.anthropic.ask(''))}, messages: [{ role: 'user', content: 'Heron ' + n }] });
  const response = await fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', { method: 'POST', body });
  console.log(response.status, (await response.text()).length > 0);
}`;
const COMMAND = ['--', process.execPath, '--input-type=module', '-e', HARNESS];
const HELD = {
  prices: PRICES,
  upstreams: { anthropic: { url: provider.url, headers: { 'x-api-key': { env: 'TEAM_KEY' } } } },
};

test('a laptop runs through a server with TLS and a held key, and has only its own token', async () => {
  const folder = scratch();
  const { file } = makeIdentity(folder);
  const product = await serve({
    config: HELD,
    env: { TEAM_KEY: 'the-real-key' },
    args: ['--tls-cert', file, '--tls-key', path.join(folder, 'key.pem')],
  });
  const { apiToken } = await addPerson(product, 'ann');
  const env = {
    HARNESSCOPE_SERVER: `https://localhost:${new URL(product.dashboardUrl).port}`,
    HARNESSCOPE_TOKEN: apiToken,
    NODE_EXTRA_CA_CERTS: file,
    ANTHROPIC_API_KEY: 'her-own-key',
  };
  const wrapper = ['/bin/sh', '-c', 'echo "Never touch the ledger." > AGENTS.md; exec "$@"', 'sh'];
  const flags = ['--label', 'shop', '--task', 'fix', '--budget', '0.2', '--verify', 'true'];
  const { stdout, stderr } = await startCommand(['run', ...flags, ...COMMAND], { env, wrapper }).ended;
  expect(stdout, stderr).toBe('held-by-harnesscope undefined\n200 true\n200 true\n402 true\n');
  expect(stderr).toContain(`${env.HARNESSCOPE_SERVER}/runs/`);
  expect(provider.received.at(-1).headers['x-api-key']).toBe('the-real-key');

  const { runs } = await product.json('/api/runs');
  expect(runs[0]).toMatchObject({ person: 'ann', label: 'shop', task: 'fix', verdict: 'passed' });
  expect((await product.json(`/api/runs/${runs[0].id}/instructions`)).files).toMatchObject([
    { path: expect.stringContaining('AGENTS.md') },
  ]);
  expect((await startCommand(['show'], { env }).ended).stdout).toContain('Heron');

  const local = await product.cli('run', ...COMMAND);
  expect(local.stdout, local.stderr).toBe('held-by-harnesscope undefined\n200 true\n200 true\n200 true\n');
  expect(
    (await startCommand(['run', ...COMMAND], { env: { ...env, ANTHROPIC_BASE_URL: 'http://127.0.0.1:1' } }).ended)
      .stderr,
  ).toContain("not one of the server's upstreams");
});

test('a missing key stops the start with its name', async () => {
  await expect(startProduct({ config: HELD })).rejects.toThrow('TEAM_KEY, which is not set');
});

test('a launch with no content leaves no text on disk, and is stored once after kill -9', async () => {
  const first = await startProduct({ upstream: provider.url });
  const { proxyToken, apiToken } = await addPerson(first, 'ann');
  const asAnn = { method: 'PUT', headers: { authorization: `Bearer ${apiToken}` } };
  const launch = {
    id: 'one',
    startedAt: Date.now(),
    content: 'none',
    instructionFiles: [{ path: 'AGENTS.md', text: 'Heron' }],
  };
  for (const route of ['', '/route'])
    expect((await first.api(`/api/launches/one${route}`, { ...asAnn, body: JSON.stringify(launch) })).status).toBe(204);
  const call = (product) =>
    send(`${product.proxyUrl}/t/${proxyToken}/l/one/mock/v1/messages`, question('Heron'), {
      headers: { 'x-folder': 'Heron' },
    });
  for (const pid of childrenOf(first.pid)) process.kill(pid, 'SIGSTOP');
  await call(first);
  const journal = path.join(first.dataDir, 'journal');
  expect(fs.readdirSync(journal).filter((name) => name.endsWith('.v1'))).toHaveLength(1);
  expect(fs.readdirSync(journal).filter((name) => fs.readFileSync(path.join(journal, name)).includes('Heron'))).toEqual(
    [],
  );
  for (const pid of childrenOf(first.pid)) process.kill(pid, 'SIGKILL');
  await first.stop('SIGKILL');

  const second = await startProduct({ upstream: provider.url, dataDir: first.dataDir });
  expect((await call(second)).status).toBe(200);
  await second.settled();
  const calls = await runCommand(
    second,
    'query',
    '--json',
    'SELECT person, content, count() AS calls FROM calls GROUP BY ALL',
  );
  expect(JSON.parse(calls.stdout)).toEqual({ person: 'ann', content: 'none', calls: 2 });
  expect(await (await second.api('/api/backup')).text()).not.toContain('Heron');
  await second.stop();
  expect(fs.readdirSync(journal)).not.toContain('seal.key');
});

test('three proxies on one database share people, budgets and spend, and go on blocking without it', async () => {
  const front = await startClickHouseFront();
  const args = ['--clickhouse', front.newDatabaseUrl()];
  const proxies = [];
  onTestFinished(async () => {
    await Promise.all(proxies.map((product) => product.stop()));
    front.close();
  });
  while (proxies.length < 3)
    proxies.push(await startProduct({ upstream: provider.url, args, config: { prices: PRICES } }));
  const [first, second, third] = proxies;
  const { proxyToken } = await addPerson(first, 'ann');
  const spend = async ({ proxyUrl }) =>
    (await spendDime({ url: (_, rest) => `${proxyUrl}/t/${proxyToken}/mock${rest}` }, '')).status;
  const spentAt = async (product) => (await product.json('/api/budgets')).budgets[0]?.balances[0]?.spent;
  await until('the third proxy to know her', async () => (await spend(third)) === 200);
  await third.settled();
  await second.api('/api/budgets', {
    method: 'PUT',
    body: JSON.stringify({ name: 'each', per: 'person', limit: { usd: 1 }, action: 'block' }),
  });
  await until('every proxy to have the budget', async () => (await Promise.all(proxies.map(spentAt))).every(Boolean));

  // What a proxy admits before it hears of the others' calls is the overshoot, so each round is one call at each.
  let admitted = 1;
  const knowsAll = async (product) => Math.round((await spentAt(product)) * 10) === admitted;
  for (let round = 0; round < 5; round++) {
    admitted += (await Promise.all(proxies.map(spend))).filter((status) => status === 200).length;
    await until('every proxy to know the spend', async () => (await Promise.all(proxies.map(knowsAll))).every(Boolean));
  }
  expect(admitted).toBeGreaterThanOrEqual(10);
  expect(admitted).toBeLessThanOrEqual(10 + proxies.length);

  front.isAway = true;
  expect(await Promise.all(proxies.map(spend))).toEqual([402, 402, 402]);
  await until('the outage to be told', () => first.output.stderr.includes('cannot share spend'));
  front.isAway = false;
  await first.api('/api/people/ann', { method: 'DELETE' });
  await until('the third proxy to turn her away', async () => (await spend(third)) === 401);
}, 240_000);
