import { expect, test } from 'vitest';
import { expectAccessible } from '../kit/browser.ts';
import { contest } from '../kit/contest.ts';
import { useDashboard } from '../kit/dashboard.ts';

const dashboard = useDashboard(contest);

test('two labels are chosen, compared, judged and swapped', async () => {
  const page = await dashboard.open('/compare');
  await page.getByLabel('Run or label A').selectOption('label:lean');
  await page.getByLabel('Run or label B').selectOption('label:heavy');
  await page.getByText(/B \(heavy\) sends [\d,]+ more tokens of overhead/).waitFor();
  await page.getByText('That comes from tool definitions').waitFor();
  expect(new URL(page.url()).searchParams.get('b')).toBe('label:heavy');
  await page.getByText('2 layers changed').waitFor();

  for (const [index, verdict] of ['passed', 'failed'].entries()) {
    await page.getByLabel('Verdict').nth(index).selectOption(verdict);
    await page.getByRole('row', { name: new RegExp(`Pass rate.*1 of ${index + 1}`) }).waitFor();
  }
  await page.getByRole('row', { name: /pass\^2 0%/ }).waitFor();
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Swap A and B' }).click();
  await page.getByText(/A \(heavy\) sends/).waitFor();
});

test('on a phone in the dark, diffs and tool calls stay text and the page does not scroll sideways', async () => {
  const options = { viewport: { width: 390, height: 800 }, colorScheme: 'dark' } as const;
  const page = await dashboard.open('/compare?a=run:lean-0&b=run:heavy-0', options);
  await page.locator('summary', { hasText: 'System prompt' }).click();
  expect(await page.locator('ins').innerText()).toContain('Always <img src=x onerror=alert(1)>');
  expect(await page.locator('pre').innerText()).toContain('shell {"command":"<img src=x');
  expect(await page.locator('main img').count()).toBe(0);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390);
  await expectAccessible(page);
});

test('a side with no run is named', async () => {
  const page = await dashboard.open('/compare?a=label:lean&b=label:gone', { expectedErrors: /404/ });
  expect(await page.getByText('There is no run for').innerText()).toContain('label:gone');
});
