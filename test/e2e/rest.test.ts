import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it, type TestContext } from 'vitest';
import { childrenOf, removeScratch, scratch, startProduct, until } from '../kit/product.ts';
import { question, send, startProvider, type Provider } from '../kit/provider.ts';
import { ClaudeSession } from '../kit/transcripts.ts';

const REST_AFTER_MS = 300;

let provider: Provider;
beforeAll(async () => void (provider = await startProvider()));
afterAll(() => {
  provider.close();
  removeScratch();
});

async function start({ onTestFinished }: TestContext, config: object, env?: Record<string, string>) {
  const restAfterSeconds = REST_AFTER_MS / 1000;
  const product = await startProduct({ upstream: provider.url, config: { restAfterSeconds, ...config }, env });
  onTestFinished(async () => void (await product.stop()));
  const isResting = () => childrenOf(product.pid).length === 0;
  return { ...product, isResting, rested: () => until('the collector to rest', isResting) };
}

it.concurrent(
  'rests through polls, wakes for a call, and stays for an open page or an alert that is due',
  async (context) => {
    const webhook = await startProvider((_, response) =>
      response.writeHead(webhook.received.length > 1 ? 200 : 503).end(),
    );
    context.onTestFinished(webhook.close);
    const budgets = [{ name: 'two', limit: { calls: 2 }, alertAt: [1] }];
    const product = await start(context, { budgets, alerts: [{ webhook: webhook.url }] });
    const outputTokens = async () =>
      /usage_output_tokens\S* (\d+)/.exec(await (await product.api('/api/metrics')).text())?.[1];

    await send(product.url('day'), question('first'));
    await product.settled();
    expect(await outputTokens()).toBe('5');
    await product.rested();
    expect([await product.health(), await outputTokens()]).toMatchObject([{ pending: 0 }, '5']);
    expect(product.isResting()).toBe(true);

    await send(product.url('day'), question('second'));
    await until('the alert to be sent again', () => webhook.received.length === 2);
    expect(await outputTokens()).toBe('10');
    await product.rested();
    expect((await send(`${product.dashboardUrl}/api/metrics`)).status).toBe(401);

    const page = await product.api('/api/events');
    await sleep(5 * REST_AFTER_MS);
    expect(product.isResting()).toBe(false);
    await page.body?.cancel();
    await product.rested();
    expect(product.output.stderr).toBe('');
  },
);

it.concurrent('wakes for a followed transcript', async (context) => {
  const home = scratch();
  const product = await start(context, { followTranscripts: true }, { HOME: home });
  await product.rested();
  const folder = path.join(home, '.claude/projects/shop');
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 's.jsonl'), new ClaudeSession('s').turn('Awake?').turn('Sure?').text);
  await until('the collector to wake', () => !product.isResting());
  await until('the run', async () => (await product.json<{ runs: [] }>('/api/runs')).runs.length > 0);
});
