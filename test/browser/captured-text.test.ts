import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { openPage, settled } from '../kit/browser.ts';
import { assistant, conversation, reasoning, toolCall, toolResult } from '../kit/conversation.ts';
import { useDashboard } from '../kit/dashboard.ts';
import { removeScratch, scratch } from '../kit/product.ts';

const markup = (field: string) =>
  `"'></script><!--<script><img class=injected src=data:, onerror=alert(1)><b class=injected>${field}</b>`;
const RUN = 'a/b?c#d <b class=injected>';

function hostileRun() {
  const system = (clock: number) => `${'Follow the house style. '.repeat(400)}\n${markup(`system ${clock}`)}`;
  const talk = conversation('anthropic', {
    label: markup('label'),
    model: markup('model'),
    system: system(1),
    tools: [{ name: markup('tool'), description: markup('description') }],
    headers: { 'user-agent': markup('agent'), 'x-note': markup('header') },
  }).add(`${markup('prompt')} Never use it in prod.`);
  const call = toolCall(markup('tool'), { [markup('argument')]: markup('value') });
  talk.call([reasoning(markup('reasoning')), assistant(markup('answer')), call], { id: RUN });
  talk.add(toolResult(call, markup('result'), true)).set({ system: system(2) });
  talk.call(markup('answer'), { id: 'second', settings: { service_tier: markup('setting') } });
  const error = { type: 'api_error', message: markup('error') };
  talk.add('Again.').call('', { status: 500, response: { error } });
  return talk.exchanges;
}

const dashboard = useDashboard(hostileRun);
afterAll(removeScratch);

async function expectOnlyText(page: Page, fields: string[]) {
  await settled(page);
  const folded = page.locator('details:not([open]) > summary');
  while ((await folded.count()) > 0) await folded.first().click();
  await settled(page);
  // A fold builds its content a moment after the click.
  const text = () => page.locator('main').textContent();
  for (const field of fields) await expect.poll(text, { message: page.url() }).toContain(markup(field));
  expect(await page.locator('.injected').count(), page.url()).toBe(0);
}

const run = `/runs/${encodeURIComponent(RUN)}`;
const IN_STEPS = [
  'label',
  'prompt',
  'tool',
  'description',
  'system 1',
  'reasoning',
  'answer',
  'argument',
  'value',
  'result',
  'error',
  'model',
];

const FIELDS_BY_ROUTE: [string, string[]][] = [
  ['/', ['label', 'model']],
  ['/runs', ['label', 'prompt']],
  ['/tools', ['tool']],
  ['/costs', ['model']],
  [`/compare?a=run:${encodeURIComponent(RUN)}&b=run:${encodeURIComponent(RUN)}`, []],
  ['/search?q=injected', ['prompt']],
  [run, IN_STEPS],
  [`${run}/tokens`, ['tool']],
  [`${run}/map?q=injected`, ['prompt']],
  [`${run}/ledger`, []],
  ['/calls/second', ['system 2', 'result']],
  ['/calls/second/changes', ['description', 'result']],
  ['/calls/second/tokens', []],
  ['/calls/second/raw', ['header']],
];

test('markup stays text on every page', async () => {
  const page = await dashboard.open('/');
  for (const [route, fields] of FIELDS_BY_ROUTE) await expectOnlyText(await dashboard.visit(page, route), fields);
});

test('markup stays text in a shared file', async () => {
  const response = await dashboard.collector.request(`/api${run}/share`);
  expect(response.headers.get('content-type')).not.toContain('html');
  const file = path.join(scratch(), 'run.html');
  writeFileSync(file, await response.text());
  await expectOnlyText(await openPage(dashboard.browser, pathToFileURL(file).href, { offline: true }), IN_STEPS);
});
