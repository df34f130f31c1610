import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { runCommand } from '../kit/command.ts';
import {
  childrenOf,
  isRunning,
  removeScratch,
  scratch,
  startCommand,
  startProduct,
  TOKEN,
  until,
} from '../kit/product.ts';
import type { Product } from '../kit/product.ts';
import { answer, question, send, SSE, startProvider, type Provider } from '../kit/provider.ts';

let provider: Provider;
beforeAll(async () => void (provider = await startProvider()));
afterAll(() => {
  provider.close();
  removeScratch();
});

describe('a running server', () => {
  let product: Product;
  beforeAll(async () => {
    // Deeper than the longest path of a socket.
    product = await startProduct({ upstream: provider.url, dataDir: path.join(scratch(), 'deep '.repeat(30), 'data') });
  });
  afterAll(() => product.stop());

  it('prints how to connect, and a link that logs in', async () => {
    expect(product.output.stdout).toContain(`ANTHROPIC_BASE_URL=${product.proxyUrl}/anthropic`);
    expect((await send(`${product.dashboardUrl}/?token=${product.token}`)).headers['set-cookie']).toHaveLength(1);
    expect(fs.statSync(product.dataDir).mode & 0o077).toBe(0);
  });

  it.each([
    [
      'its folder',
      () => ['--data', product.dataDir],
      () => `in use by the harnesscope server with pid ${product.pid}.*--data`,
    ],
    ['its port', () => ['--port', new URL(product.proxyUrl).port], () => 'in use.* --port'],
    ['its UI port', () => ['--ui-port', new URL(product.dashboardUrl).port], () => 'in use.* --ui-port'],
    [
      'a folder that is a file',
      () => ['--data', path.resolve('package.json')],
      () => 'cannot use the data folder.*--data',
    ],
    ['a missing config', () => ['--config', 'nowhere.yaml'], () => '--config .*no such file'],
    ['an unknown flag', () => ['--prot', '1'], () => "unknown option '--prot'"],
  ])('ends a second one that asks for %s with one line', async (_, flags, line) => {
    const { code, stderr, stdout } = await startCommand(['serve', '--port', '0', '--ui-port', '0', ...flags()]).ended;
    expect([code, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(new RegExp(`^harnesscope: .*${line()}.*\n$`));
  });

  it('takes a new config in both processes, and keeps it through a wrong edit', async () => {
    const statuses = async () => [
      (await send(`${product.proxyUrl}/added/v1/models`)).status,
      (await send(`${product.dashboardUrl}/api/health`, undefined, { headers: { host: 'scope.example' } })).status,
    ];
    expect(await statuses()).toEqual([404, 403]);
    fs.writeFileSync(product.configFile, `upstreams: {added: "${provider.url}"}\nallowedHosts: [scope.example]`);
    await until('the config to apply', async () => (await statuses()).every((status) => status === 200));

    fs.writeFileSync(product.configFile, '\nupstream: {}');
    await until('the warning', () =>
      /kept the old config: .*line 2: upstream: no such setting/.test(product.output.stderr),
    );
    expect(await statuses()).toEqual([200, 200]);
  });
});

it('finishes and stores a call in flight on SIGTERM, and leaves no process or segment', async () => {
  const slow = await startProvider();
  onTestFinished(slow.close);
  const product = await startProduct({ upstream: slow.url });
  const collectors = childrenOf(product.pid);
  slow.handle = async (_, response) => {
    void product.stop();
    await until('the stop to begin', () => !fs.existsSync(path.join(product.dataDir, 'sockets', 'control')));
    response.writeHead(200, SSE).end(answer());
  };
  expect((await send(product.url('last'), question('hi'))).text).toBe(answer());
  expect(await product.stop()).toMatchObject({ code: 0, stderr: expect.not.stringContaining('harnesscope:') });
  expect(new Set(collectors.map(isRunning))).toEqual(new Set([false]));
  expect(fs.readdirSync(path.join(product.dataDir, 'journal')).filter((name) => !name.endsWith('.count'))).toEqual([]);

  expect((await runCommand(product, 'query', '--json', 'SELECT label FROM calls')).stdout).toBe('{"label":"last"}\n');
});

it('asks for a token in the base URL beyond loopback, which does not open the API', async () => {
  const product = await startProduct({ upstream: provider.url, args: ['--host', '0.0.0.0'] });
  onTestFinished(async () => void (await product.stop()));
  const { origin, pathname } = new URL(product.proxyUrl);
  expect((await send(product.url('team'), question('hi'))).status).toBe(200);
  expect((await send(`${origin}/mock/v1/messages`, question('hi'))).status).toBe(401);
  expect(pathname).not.toContain(TOKEN);
  expect(
    (await product.api('/api/runs', { headers: { authorization: `Bearer ${path.basename(pathname)}` } })).status,
  ).toBe(401);
});
