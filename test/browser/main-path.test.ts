import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DEMO_LABELS, DEMO_UPSTREAM, playDemo, startDemoProvider } from '../../cli/demo/index.ts';
import { expectAccessible, follow, launchBrowser, openPage, settled } from '../kit/browser.ts';
import { removeScratch, scratch, startProduct, type Product } from '../kit/product.ts';

// The tests of this file follow one visit, in order: the first fills the product, and the last ones change it.

const RULE = 'Never run migrations against prod.';
let browser: Browser;
let product: Product;
let provider: Awaited<ReturnType<typeof startDemoProvider>>;

beforeAll(async () => {
  provider = await startDemoProvider();
  [browser, product] = await Promise.all([
    launchBrowser(),
    startProduct({ args: ['--upstream', `${DEMO_UPSTREAM}=${provider.url}`] }),
  ]);
});

afterAll(async () => {
  await browser?.close();
  await product?.stop();
  provider?.close();
  removeScratch();
});

async function open(route: string, options?: Parameters<typeof openPage>[2]) {
  const url = new URL(route, product.dashboardUrl);
  url.searchParams.set('token', product.token);
  const page = await openPage(browser, url.href, options);
  await settled(page);
  return page;
}

async function wastefulRun() {
  const { runs } = await product.json<{ runs: { id: string }[] }>(`/api/runs?label=${DEMO_LABELS.wasteful}`);
  const run = await product.json<{ id: string; findings: { cause: string; callId: string }[] }>(
    `/api/runs/${runs[0]?.id}`,
  );
  return { id: run.id, callWith: (cause: string) => run.findings.find((finding) => finding.cause === cause)?.callId };
}

test('an empty run list says how to connect, and fills as calls arrive', async () => {
  const page = await open('/runs');
  await page.getByText(`${product.proxyUrl}/anthropic`).waitFor();
  await page.getByText('Live', { exact: true }).waitFor();
  await expectAccessible(page);

  await playDemo(product.proxyUrl, provider);
  await product.settled();
  const wasteful = page.getByRole('listitem').filter({ hasText: DEMO_LABELS.wasteful });
  await wasteful.getByText('compaction').first().waitFor();
  expect(await page.getByRole('list', { name: 'Runs' }).getByRole('listitem').count()).toBe(2);
});

test('two clicks lead from the run list to the dropped sentence, and a third copies it', async () => {
  const page = await open('/runs', { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.getByRole('listitem').filter({ hasText: DEMO_LABELS.wasteful }).getByRole('link').click();
  await page.getByRole('link', { name: /^Compaction at step \d+ dropped \d+ instructions/ }).click();

  const sentence = page.getByRole('list', { name: 'Lost sentences' }).getByText(RULE, { exact: true });
  await expect.poll(async () => (await sentence.boundingBox())?.y).toBeLessThan(900);
  await page.getByRole('button', { name: /^Copy \d+ lost instructions/ }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(`\n- ${RULE}`);
});

test('the overview leads with the costliest fix, which opens at its evidence', async () => {
  const page = await open('/');
  const first = page.locator('[data-item]').first();
  expect(await first.textContent()).toMatch(/clock in the system prompt/);
  await first.click();
  await page.locator('article.chosen ins').first().waitFor();
});

test("the overview's link to all runs keeps its filters", async () => {
  const page = await open('/?project=(none)');
  expect(await page.getByRole('link', { name: 'All runs' }).getAttribute('href')).toBe('/runs?project=%28none%29');
});

test.for(['/', '/runs'])('on %s, a filter for runs with no label that matches none says so', async (route) => {
  const page = await open(`${route}?label=(none)`);
  await page.getByText('No run matches').waitFor();
});

test('a call shows its cached boundary, its diff and its raw bytes', async () => {
  const callId = (await wastefulRun()).callWith('system-edited');
  const page = await open(`/calls/${callId}`);
  await page.getByLabel('Order').selectOption('sent');
  await page.getByText('Read from cache up to here').waitFor();

  await page.getByRole('link', { name: 'Changes' }).click();
  expect(await page.locator('del').first().textContent()).toBe('00');
  expect(await page.locator('ins').first().textContent()).toBe('05');

  await page.getByRole('link', { name: 'Raw' }).click();
  const sent = await (await product.api(`/api/calls/${callId}/request`)).text();
  expect(await page.getByRole('group', { name: 'Request body' }).textContent()).toBe(sent.slice(0, 30_000));
});

test('the keyboard alone filters the list, opens a run and walks its steps', async () => {
  const page = await open('/runs');
  const focused = () => page.evaluate(() => document.activeElement?.textContent);
  await page.keyboard.press('/');
  await page.keyboard.type('jk? nothing');
  await page.getByText('No run matches').waitFor();
  await page.reload();
  expect(await page.getByRole('searchbox').inputValue()).toBe('jk? nothing');
  await page.getByRole('searchbox').fill('');
  await page.keyboard.press('Escape');
  await page.locator('[data-item]').first().waitFor();

  for (const key of ['j', 'j', 'k', 'Enter']) await page.keyboard.press(key);
  await page.getByRole('link', { name: 'Step 3', exact: true }).waitFor();
  expect(page.url()).toContain((await wastefulRun()).id);
  for (const key of 'jjjk') await page.keyboard.press(key);
  expect(await focused()).toBe('Step 2');

  await page.keyboard.press('?');
  await page.getByRole('dialog', { name: 'Keyboard shortcuts' }).waitFor();
  await page.keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
});

test.for([
  { colorScheme: 'light', width: 1360 },
  { colorScheme: 'dark', width: 390 },
] as const)(
  'the pages pass axe and fit the screen: $colorScheme, $width px',
  { timeout: 300_000 },
  async ({ colorScheme, width }) => {
    const run = await wastefulRun();
    const call = `/calls/${run.callWith('system-edited')}`;
    const page = await open('/', { colorScheme, viewport: { width, height: 900 } });
    const ofRun = [`?call=${run.callWith('compaction')}`, '/tokens', '/map?q=prod', '/ledger'].map(
      (view) => `/runs/${run.id}${view}`,
    );
    const compared = Object.values(DEMO_LABELS).map((label) => `label:${label}`);
    const pages = ['/', '/runs', '/tools', '/costs', '/budgets', '/watches', '/people', '/search?q=prod'];
    for (const route of [
      ...pages,
      `/compare?a=${compared[0]}&b=${compared[1]}`,
      ...ofRun,
      call,
      `${call}/changes`,
      `${call}/tokens`,
      `${call}/raw`,
    ]) {
      await expectAccessible(await follow(page, route));
      expect(await page.evaluate(() => document.documentElement.scrollWidth), route).toBeLessThanOrEqual(width);
    }
  },
);

test('a shared file shows the run from disk, offline', async () => {
  const file = path.join(scratch(), 'run.html');
  const { id } = await wastefulRun();
  expect((await product.cli('share', id, '--out', file)).stdout).toContain('secrets masked');
  expect(readFileSync(file, 'utf8')).not.toContain(product.token);

  const page = await openPage(browser, pathToFileURL(file).href, { offline: true });
  await page.getByRole('img', { name: /^Sent to the model/ }).evaluate((image: HTMLImageElement) => image.decode());
  await page.getByRole('link', { name: /^Compaction at step/ }).click();
  await page.getByRole('list', { name: 'Lost sentences' }).getByText(RULE, { exact: true }).waitFor();
  await page.locator('article.chosen h3 a').click();
  await page.getByRole('link', { name: 'Changes' }).click();
  await page.reload();
  await page.getByRole('heading', { name: 'Removed' }).waitFor();
  await page.getByRole('link', { name: 'Back to the run' }).click();
  for (const tab of ['What you said', 'Context map', 'Tokens']) {
    await page.getByRole('link', { name: tab, exact: true }).click();
    await settled(page);
    expect(await page.getByRole('alert').count(), tab).toBe(0);
  }
  await page.getByRole('heading', { name: 'Costliest blocks' }).waitFor();
});

test('two ticked runs open their comparison', async () => {
  const page = await open('/runs');
  for (const box of await page.getByRole('checkbox').all()) await box.check();
  await page.getByRole('main').getByRole('link', { name: 'Compare' }).click();
  await page.waitForURL(/\/compare\?a=run.+&b=run/);
});

test('a run is judged, downloaded and deleted from its page', async () => {
  // The page may ask for the run once more in the moment after it has gone.
  const page = await open(`/runs/${(await wastefulRun()).id}`, { expectedErrors: /status of 404/ });
  await page.getByRole('button', { name: 'Verdict' }).click();
  await page.getByLabel('Did it do the job?').selectOption('failed');
  await page.getByLabel('Task', { exact: true }).fill('double-charge');
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByText(/^double-charge ·/).waitFor();

  await page.getByRole('button', { name: 'Share' }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Download HTML' }).click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('"verdict":"failed"');
  await page.keyboard.press('Escape');

  await page.getByRole('button', { name: 'Delete the run' }).click();
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await page.getByText('The run was deleted').waitFor();
  await settled(page);
  expect(await page.getByRole('list', { name: 'Runs' }).getByRole('listitem').count()).toBe(1);
});

test('without the token the page says how to log in, and takes one', async () => {
  const page = await openPage(browser, `${product.dashboardUrl}/runs`, { expectedErrors: /status of 401/ });
  await page.getByLabel('Token').fill('wrong');
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.getByText('This server does not know that token').waitFor();
  await page.getByLabel('Token').fill(product.token);
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.getByRole('list', { name: 'Runs' }).waitFor();
});

test('a page says when the server is away, and goes live again when it is back', async () => {
  const page = await open('/runs', { expectedErrors: /net::ERR_/ });
  await page.getByText('Live', { exact: true }).waitFor();
  await product.stop();
  await page.getByText('Reconnecting').waitFor();
  product = await startProduct({ dataDir: product.dataDir, args: ['--ui-port', new URL(product.dashboardUrl).port] });
  await page.getByText('Live', { exact: true }).waitFor();
});
