import { expect, test } from 'vitest';
import { expectAccessible, settled } from '../kit/browser.ts';
import { useDashboard } from '../kit/dashboard.ts';
import { forgetfulAgent, RULE, SUMMARY } from '../kit/forgetful.ts';

const MARKUP = '<img src=x onerror=alert(1)>';
const { exchanges } = forgetfulAgent('anthropic', { system: `You are careful. ${MARKUP}` });
const dashboard = useDashboard(() => exchanges);
const SEEN = 'Seen in steps 1–4, lost at 5 by compaction.';

test('a dropped sentence is two clicks from the run list, and a search finds it again', async () => {
  const page = await dashboard.open('/runs');
  await page.getByRole('link', { name: /Move the invoices/ }).click();
  await page.getByRole('link', { name: /Compaction at step 5/ }).click();
  await page.getByRole('list', { name: 'Lost sentences' }).getByText(RULE).waitFor();

  await page.getByRole('link', { name: 'Search', exact: true }).click();
  await page.getByLabel('Text in any prompt').fill('osprey database');
  await page.getByText(SEEN).waitFor();
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Show the block' }).click();
  const sides = page.locator('section', { hasText: 'This block' }).locator('pre');
  await expect.poll(() => sides.allTextContents()).toEqual([expect.stringContaining(RULE), SUMMARY]);
  await expectAccessible(page);
});

test('pointing at a ribbon tells its life, and a click opens it', async () => {
  const page = await dashboard.open(`/runs/${exchanges[0].id}/map`);
  const canvas = page.locator('canvas');
  const { width, height } = await canvas.boundingBox();
  const position = { x: width * 0.6, y: height * 0.8 };
  await canvas.hover({ position });
  await page.getByText('Entered at step 2, and left at step 5 by compaction.').waitFor();
  await canvas.click({ position });
  await page.getByText('-- file 1').waitFor();
  expect(page.url()).toMatch(/block=\d+/);
});

test('a watch is made, reports on past runs, and is deleted; its text stays text', async () => {
  const page = await dashboard.open('/watches');
  await page.getByRole('button', { name: 'New watch' }).click();
  await page.getByLabel('Name').fill(MARKUP);
  await page.getByLabel('The words').fill(MARKUP);
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByText('1 run: 1 kept it.').waitFor();
  await expectAccessible(page);
  await page.getByRole('link', { name: /Move the invoices/ }).click();
  await settled(page);
  expect(await page.locator('mark').textContent()).toBe(MARKUP);
  await page.goBack();
  await page.getByRole('button', { name: `Delete ${MARKUP}` }).click();
  await page.getByText('No watches yet').waitFor();
});
