import { expect, test } from 'vitest';
import { follow } from '../kit/browser.ts';
import { conversation } from '../kit/conversation.ts';
import { useDashboard } from '../kit/dashboard.ts';

const LOG = Array.from({ length: 9000 }, (_, line) => `line ${line}\t  ok`).join('\n');

function longRun() {
  const talk = conversation('anthropic', { label: 'long', tools: ['read'] }).add('Read every file.');
  for (let step = 1; step <= 120; step++)
    talk.useTool('read', { step }, step === 1 ? LOG : `File ${step}.`, { id: `long-${step}` });
  return talk.exchanges;
}

function failedInsideStream() {
  const exchange = conversation('anthropic', { stream: true }).add('Say hello.').call('Hello.', { id: 'cut' });
  const [start] = exchange.response.body.toString().split('\n\n');
  const error = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded, try later' } };
  exchange.response.body = Buffer.from(`${start}\n\nevent: error\ndata: ${JSON.stringify(error)}\n\n`);
  return exchange;
}

const unpriced = () =>
  conversation('chat', { model: 'home-made-7b', label: 'local' }).add('Count to three.').call('1 2 3', { id: 'local' });

const dashboard = useDashboard(() => [...longRun(), failedInsideStream(), unpriced()]);

test('a long run builds only the steps near the reader, and more as they scroll', async () => {
  const page = await dashboard.open('/runs/long-1?call=long-70');
  await page.locator('article.chosen').waitFor();
  expect(await page.evaluate(() => document.activeElement?.textContent)).toBe('Step 70');
  expect(await page.locator('article').count()).toBeLessThanOrEqual(40);

  await page.getByRole('article', { name: 'Step 80', exact: true }).scrollIntoViewIfNeeded();
  await page.getByRole('article', { name: 'Step 100', exact: true }).waitFor();
  await page.getByRole('button', { name: 'Show earlier steps' }).click();
  await page.getByRole('article', { name: 'Step 41', exact: true }).waitFor();
});

test('a long result is fetched only when opened, and its pages join to exactly what the model got', async () => {
  const page = await dashboard.open('/runs/long-1');
  const step = page.getByRole('article', { name: 'Step 2', exact: true });
  await step.waitFor();
  const fetched = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  expect(fetched.filter((url) => url.includes('/blocks/'))).toEqual([]);

  await step.getByRole('button', { name: /^Show all/ }).click();
  const [text, next] = [step.getByRole('group', { name: 'Result' }), step.getByRole('button', { name: 'Next page' })];
  let shown = await text.textContent();
  while (await next.isEnabled()) shown += await next.click().then(() => text.textContent());
  expect(shown).toBe(LOG);
});

test("an error inside a 200 stream shows as a failure, in the provider's words", async () => {
  const page = await dashboard.open('/runs/cut');
  await page.getByRole('link', { name: '1 call failed.' }).waitFor();
  expect(await page.getByRole('article').textContent()).toMatch(/Failed inside a 200 answer\..*Overloaded, try later/s);
});

test('a model with no price is never shown as free', async () => {
  const page = await dashboard.open('/calls/local');
  for (const route of ['/?label=local', '/runs?label=local', '/runs/local', '/runs/local/tokens', '/calls/local']) {
    const text = await (await follow(page, route)).locator('main').innerText();
    expect(text, route).toContain('unpriced');
    expect(text, route).not.toContain('$0');
  }
});

test("a range starts at the viewer's midnight", async () => {
  const page = await dashboard.open('/runs', { timezoneId: 'Asia/Kolkata' });
  const [request] = await Promise.all([page.waitForRequest(/from=/), page.getByLabel('Time range').selectOption('7d')]);
  expect(new Date(Number(new URL(request.url()).searchParams.get('from'))).toISOString()).toContain('T18:30:00.000Z');
});

test('exchanges that could not be recorded are counted on the page', async () => {
  const page = await dashboard.open('/runs');
  await page.route('**/api/health', (route) => route.fulfill({ json: { pending: 0, dropped: 3 } }));
  await page.reload();
  await page.getByText(/3 exchanges .* could not be recorded/).waitFor();
});

test('more tabs than a host has connections all stay live, also once the first has closed', async () => {
  const first = await dashboard.open('/tools');
  let last = first;
  for (let opened = 0; opened < 6; opened++) {
    last = await first.context().newPage();
    await last.goto(first.url());
    await last.getByText('Live', { exact: true }).waitFor();
  }
  await first.close();
  await expect
    .poll(async () => {
      dashboard.collector.events.emit('live', { type: 'alert', title: 'Over budget', message: 'By a cent.' });
      return last.getByText('Over budget').count();
    })
    .toBeGreaterThan(0);
});

test('the chosen theme outlasts a reload', async () => {
  const page = await dashboard.open('/runs', { colorScheme: 'dark' });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const dark = await background();
  await page.getByRole('button', { name: /Switch to light/ }).click();
  await page.reload();
  expect(await background()).not.toBe(dark);
});

test('a run that does not exist says so', async () => {
  const page = await dashboard.open('/runs/nothing', { expectedErrors: /status of 404/ });
  expect(await page.getByRole('alert').textContent()).toContain('There is no run nothing.');
});
