import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { settled } from '../kit/browser.ts';
import { TOKEN } from '../kit/collector.ts';
import { conversation } from '../kit/conversation.ts';
import { useDashboard } from '../kit/dashboard.ts';

function longRun(name: string, steps: number) {
  const talk = conversation('anthropic', { label: name, tools: ['read'] }).add(`Read every ${name} file.`);
  for (let step = 1; step <= steps; step++)
    talk.useTool('read', { step }, `File ${step}.\n`.repeat(20), { id: `${name}-${step}` });
  return talk.exchanges;
}

/** How often a page asks whether the server is there. */
const CHECK_MS = 5000;
const dashboard = useDashboard(() => [...longRun('long', 70), ...longRun('short', 2), ...longRun('spare', 2)]);
const focused = (page: Page) =>
  page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);
const step = (page: Page, number: number) => page.getByRole('article', { name: `Step ${number}`, exact: true });

test('a reload, and Back from a call, return to the same step with the same result open', async () => {
  const page = await dashboard.open('/runs/long-1');
  await step(page, 20).scrollIntoViewIfNeeded();
  await step(page, 25)
    .getByRole('button', { name: /^Show all/ })
    .click();
  await step(page, 25).getByRole('link', { name: 'Step 25' }).focus();
  const top = async () => Math.round((await step(page, 25).boundingBox())?.y ?? NaN);
  const before = await top();

  async function expectPlace() {
    await step(page, 25).getByRole('button', { name: 'Show less' }).waitFor();
    await expect.poll(top).toBe(before);
    await expect.poll(() => focused(page)).toBe('Step 25');
  }
  await page.reload();
  await expectPlace();
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { level: 1, name: 'Step 25' }).waitFor();
  await page.goBack();
  await expectPlace();
});

test('Back from Compare finds the runs still ticked', async () => {
  const page = await dashboard.open('/runs');
  await page.getByRole('checkbox').nth(0).check();
  await page.getByRole('checkbox').nth(1).check();
  await page.getByRole('main').getByRole('link', { name: 'Compare' }).click();
  await page.getByRole('heading', { level: 1, name: 'Compare' }).waitFor();
  await page.goBack();
  await page.getByText('Two runs picked').waitFor();
});

test('the focus stays on "Next call", goes on past the edge of the loaded steps, and returns from a dialog', async () => {
  const page = await dashboard.open('/calls/long-40');
  await page.getByRole('link', { name: 'Next call' }).press('Enter');
  await page.getByRole('heading', { level: 1, name: 'Step 41' }).waitFor();
  await expect.poll(() => focused(page)).toBe('Next call');

  await page.getByRole('link', { name: 'Back to the run' }).click();
  await expect.poll(() => focused(page)).toBe('Step 41');
  await page.keyboard.press('k');
  await expect.poll(() => focused(page)).toBe('Step 40');

  await page.getByRole('button', { name: 'Share' }).click();
  await page.keyboard.press('Space');
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();
  await expect.poll(async () => (await focused(page))?.trim()).toBe('Share');
});

test("logging in keeps the link's query, and a token that stops working leads back there", async () => {
  const page = await dashboard.open('/runs/long-1?call=long-30', { expectedErrors: /401/, hasClock: true });
  await page.context().clearCookies();
  await page.clock.fastForward(CHECK_MS);
  await page.getByLabel('Token').fill(TOKEN);
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.locator('article.chosen').waitFor();
  expect(new URL(page.url()).search).toBe('?call=long-30');
});

test('a run that is deleted elsewhere leaves the page and the label filter', async () => {
  const page = await dashboard.open('/runs');
  await page.getByRole('status').getByText('Live').waitFor();
  await page.getByRole('option', { name: 'spare' }).waitFor({ state: 'attached' });
  await page.getByText('Read every spare file.').waitFor();
  await dashboard.collector.json('/api/runs/spare-1', { method: 'DELETE' });
  await page.getByRole('option', { name: 'spare' }).waitFor({ state: 'detached' });
  await page.getByText('Read every spare file.').waitFor({ state: 'detached' });
});

test('a server that stops answering is not shown as live', async () => {
  const page = await dashboard.open('/runs', { expectedErrors: /net::/, hasClock: true });
  await page.getByRole('status').getByText('Live').waitFor();
  await page.route('**/api/health', (route) => route.abort());
  await page.clock.fastForward(CHECK_MS);
  await page.getByRole('status').getByText('Reconnecting').waitFor();
  await page.unroute('**/api/health');
  await page.clock.fastForward(CHECK_MS);
  await page.getByRole('status').getByText('Live').waitFor();
});

test('a download that fails says why', async () => {
  const page = await dashboard.open('/runs/short-1', { expectedErrors: /500/ });
  await settled(page);
  await page.route('**/share', (route) => route.fulfill({ status: 500, json: { error: 'The disk is full.' } }));
  await page.getByRole('button', { name: 'Share' }).click();
  await page.getByRole('button', { name: 'Download HTML' }).click();
  await page.getByText('The disk is full.').waitFor();
});
