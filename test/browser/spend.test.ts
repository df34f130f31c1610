import { expect, test } from 'vitest';
import { formatSignedUsd } from '../../catalog/format.ts';
import { expectAccessible, follow } from '../kit/browser.ts';
import { useDashboard } from '../kit/dashboard.ts';
import { FIRST_WEEK, fortnight, overlappingRuns, SECOND_WEEK } from '../kit/fortnight.ts';

const dashboard = useDashboard(fortnight);
const UTC = { timezoneId: 'UTC' };

test('Costs marks and names the upgrade and the new server, and one click splits the rise between them', async () => {
  const page = await dashboard.open('/costs', { ...UTC, expectedErrors: /400/ });
  const { changes } = await dashboard.collector.json('/api/changes');
  const named = page.getByRole('list', { name: 'Changes of set-up' }).getByRole('listitem');
  for (const [index, words] of ['MCP server tracker added', 'claude-code 2.0.9 → 2.1.0'].entries()) {
    expect(await named.nth(index).innerText()).toContain(words);
    expect(await named.nth(index).innerText()).toContain(`${formatSignedUsd(changes[index].costUsd)} since`);
  }
  expect(await page.locator('svg .mark').count()).toBe(2);
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Why spend moved' }).click();
  await page.getByText('The largest cause is more overhead').waitFor();
  expect(Object.fromEntries(new URL(page.url()).searchParams)).toEqual({ a: FIRST_WEEK, b: SECOND_WEEK });
  expect(await page.locator('main').innerText()).toMatch(/MCP server tracker[^]*System prompt/);
  await expectAccessible(page);

  await page.getByLabel('Last day of B').fill('2026-01-13');
  await page.getByText('A has 7 days and B has 2.').waitFor();
  await page.getByLabel('Last day of B').fill('2026-01-01');
  await page.getByText('ends before it begins').waitFor();
  expect(await page.getByText('The largest cause').count()).toBe(0);
});

test('a change leads to its diff, which a reload keeps open, and to the two versions', async () => {
  const page = await dashboard.open('/costs/changes', UTC);
  await page.getByText('Show the diff').last().click();
  await page.locator('ins').waitFor();
  await page.reload();
  expect(await page.locator('ins').innerText()).toContain('When you work on plans');
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Compare the versions' }).click();
  await page.getByText('B: claude-code 2.1.0').waitFor();
  await page
    .getByRole('link', { name: /Fix order/ })
    .first()
    .click();
  await page.getByRole('heading', { name: /Fix order/ }).waitFor();
});

test('a tool that was never called leads to the setting that turns its server off', async () => {
  const page = await dashboard.open('/tools', { colorScheme: 'dark' });
  await page.getByRole('link', { name: 'mcp__tracker__show' }).click();
  await page
    .getByRole('row', { name: /tracker.*used in 0 of 8 runs/ })
    .getByRole('button')
    .click();
  await page.reload();
  expect(await page.getByRole('dialog').locator('pre').innerText()).toBe('{"permissions":{"deny":["mcp__tracker"]}}');
  await page.keyboard.press('Escape');
  await expectAccessible(page);
});

test('the quota appears as calls come, and no page scrolls sideways on a phone', async () => {
  const page = await dashboard.open('/costs/quota', { viewport: { width: 390, height: 800 } });
  await page.getByText('No quota is known').waitFor();
  await dashboard.collector.import(overlappingRuns(Date.now()));
  await page.getByText('Claude five-hour quota: 62% used').waitFor();
  await page.getByText(/runs out about/).waitFor();
  await page.getByRole('row', { name: /35%/ }).waitFor();
  await expectAccessible(page);
  for (const path of [
    '/costs/quota',
    '/costs',
    '/costs/changes',
    '/costs/layers',
    `/compare?a=${FIRST_WEEK}&b=${SECOND_WEEK}`,
  ]) {
    await follow(page, path);
    expect(await page.evaluate('document.documentElement.scrollWidth'), path).toBe(390);
  }
});
