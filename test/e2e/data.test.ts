import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { startClickHouseFront } from '../kit/clickhouse-front.ts';
import { startCollector } from '../kit/collector.ts';
import { runCommand } from '../kit/command.ts';
import { removeScratch, scratch, startProduct, until } from '../kit/product.ts';
import { question, send, startProvider } from '../kit/provider.ts';

const provider = await startProvider();
afterAll(() => {
  provider.close();
  removeScratch();
});

async function serving(options = {}) {
  const product = await startProduct({ upstream: provider.url, ...options });
  onTestFinished(async () => void (await product.stop()));
  return product;
}

test('a backup taken while serving restores elsewhere, whole, and only if it is whole', async () => {
  const product = await serving({ config: { prices: { own: { input: 1, output: 2 } } } });
  await send(product.url('kept'), question('Remember the heron'));
  await product.settled();
  const [id] = await product.callIds('kept');
  await product.api(`/api/runs/${id}/notes`, { method: 'PUT', body: '{"verdict":"passed"}' });
  const [file, dataDir] = [`${scratch()}/backup.gz`, scratch()];
  expect(await runCommand(product, 'backup', file)).toMatchObject({ code: 0 });
  const restore = (from: string) => runCommand({ dataDir }, 'restore', from);

  writeFileSync(`${file}.cut`, gzipSync(gunzipSync(readFileSync(file)).toString().replace('{"end":true}\n', '')));
  expect(await restore(`${file}.cut`)).toMatchObject({ code: 1, stderr: expect.stringContaining('it is cut short') });
  expect(await restore(`${file}.missing`)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^harnesscope: .*ENOENT.*\n$/),
  });
  await restore(file);
  expect(await restore(file)).toMatchObject({ code: 0, stdout: expect.stringContaining('Analysed 1 call ') });

  const restored = await startCollector({ dataDir });
  onTestFinished(restored.close);
  expect(await restored.json(`/api/runs/${id}`)).toEqual(await product.json(`/api/runs/${id}`));
  expect(await (await restored.request(`/api/calls/${id}/request`)).text()).toBe(question('Remember the heron'));
  expect(readFileSync(`${dataDir}/config.yaml`, 'utf8')).toBe(readFileSync(product.configFile, 'utf8'));
});

test('query and delete work with no server, and captured text stays text', async () => {
  const product = await serving();
  await send(product.url('gone'), question('Clear \u001b[2J the screen'));
  await product.stop();
  const listed = await product.cli('query', 'SELECT id, title FROM runs');
  expect(listed.stdout).toContain('Clear \ufffd[2J the screen');
  const { id } = JSON.parse((await runCommand(product, 'query', '--json', 'SELECT id FROM runs')).stdout);
  expect(await runCommand(product, 'delete', id, 'wrong')).toMatchObject({
    code: 1,
    stderr: 'harnesscope: There is no run wrong.\n',
  });
  expect(await runCommand(product, 'delete', id)).toMatchObject({ code: 0 });
  expect((await runCommand(product, 'query', '--json', 'SELECT count() AS left FROM pieces')).stdout).toBe(
    '{"left":0}\n',
  );
});

test('a backup leaves out passwords and webhooks, and restore names them', async () => {
  const config = {
    upstreams: { corp: 'http://me:SECRET@127.0.0.1:9' },
    alerts: [{ webhook: `${provider.url}/SECRET` }],
  };
  const [file, dataDir] = [`${scratch()}/backup.gz`, scratch()];
  writeFileSync(`${dataDir}/config.yaml`, JSON.stringify(config));
  await runCommand({ dataDir }, 'backup', file);
  expect(String(gunzipSync(readFileSync(file)))).not.toContain('SECRET');
  const { stdout } = await runCommand({ dataDir: scratch() }, 'restore', file);
  expect(stdout).toMatch(/Enter again .* upstreams\.corp\.\nEnter again .* webhook at 127/);
});

test('what belongs to no run goes with the run that it repeats, on request, or with age', async () => {
  const product = await serving();
  const launch = (id: string, startedAt: number) =>
    product.api(`/api/launches/${id}`, { method: 'PUT', body: JSON.stringify({ id, startedAt }) });
  const left = async () => {
    const backup = await (await product.api('/api/backup')).text();
    return [...new Set(backup.match(/heron|otter|old-launch|new-launch/g))].sort();
  };
  for (const text of ['A heron', 'An otter']) await send(product.url('a', '/v1/messages/count_tokens'), question(text));
  await send(product.url('a'), question('A heron'));
  await Promise.all([launch('old-launch', 1), launch('new-launch', Date.now()), product.settled()]);
  await runCommand(product, 'delete', ...(await product.callIds('a')));
  expect(await left()).toEqual(['new-launch', 'old-launch', 'otter']);
  writeFileSync(product.configFile, 'retention: { days: 1 }');
  await until('the old launch to age out', async () => String(await left()) === 'new-launch,otter');
  expect((await runCommand(product, 'delete', '--outside-runs')).stdout).toContain('Deleted 1 request ');
  expect(await left()).toEqual([]);
});

test('while ClickHouse is away traffic flows, and each call is stored once when it is back', async () => {
  const front = await startClickHouseFront();
  onTestFinished(front.close);
  const args = ['--clickhouse', front.newDatabaseUrl()];
  const [left, right] = [await serving({ args }), await serving({ args })];
  front.isAway = true;
  for (const [n, product] of [left, right, left].entries()) {
    expect((await send(product.url('team'), question(`Call ${n}`))).status).toBe(200);
  }
  await until('the outage to be told', () => left.output.stderr.includes('cannot store calls'));
  expect(await left.health()).toMatchObject({ pending: 2, dropped: 0 });
  front.isAway = false;
  await Promise.all([left.settled(), right.settled()]);
  expect(await right.callIds('team')).toHaveLength(3);
});
