import { expect, test } from 'vitest';
import { expectAccessible, follow, openPage, settled } from '../kit/browser.ts';
import { conversation } from '../kit/conversation.ts';
import { useDashboard } from '../kit/dashboard.ts';
import { forgetfulAgent } from '../kit/forgetful.ts';

const ask = (person, text) => ({ ...conversation('anthropic').add(text).call(), id: `run-of-${person}`, person });
const dashboard = useDashboard(() => [ask(undefined, 'Plan the offsite')]);

async function addPerson(page, name) {
  await page.getByLabel('Name', { exact: true }).fill(name);
  await page.getByRole('button', { name: 'Add person' }).click();
  const token = await page.getByRole('dialog').locator('pre').first().innerText();
  await page.getByRole('button', { name: 'Close' }).click();
  return token;
}

async function logIn(token) {
  const page = await openPage(dashboard.browser, `${dashboard.collector.dashboardUrl}/runs`, {
    expectedErrors: /status of 40[14]/,
  });
  await page.getByLabel('Token').fill(token);
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.getByRole('heading', { name: 'Runs', exact: true }).waitFor();
  return page;
}

const listRuns = async (page) =>
  (await page.getByRole('list', { name: 'Runs' }).innerText()).match(/Plan the offsite|Fix the \w+/g).sort();

test('two members each see their own runs, and the owner sees all and is seen to', async () => {
  const owner = await dashboard.open('/people');
  const [ann, bob] = [await logIn(await addPerson(owner, 'ann')), await logIn(await addPerson(owner, 'bob'))];
  await ann.getByText('YOUR_PROXY_TOKEN').first().waitFor();
  await Promise.all([ann, bob].map((page) => page.getByText('Live', { exact: true }).waitFor()));
  await dashboard.collector.import([ask('ann', 'Fix the ledger'), ask('bob', 'Fix the invoices')]);
  expect([await listRuns(ann), await listRuns(bob)]).toEqual([['Fix the ledger'], ['Fix the invoices']]);

  const pages = await bob.getByRole('navigation', { name: 'Pages' }).getByRole('link').allInnerTexts();
  expect([pages.includes('bob'), pages.includes('Budgets')]).toEqual([true, false]);
  for (const name of pages) {
    await bob.getByRole('navigation', { name: 'Pages' }).getByRole('link', { name, exact: true }).click();
    await settled(bob);
    expect(await bob.locator('main').innerText(), name).not.toMatch(/\bann\b|Fix the ledger|offsite/);
  }
  await bob.goto(`${dashboard.collector.dashboardUrl}/runs/run-of-ann`);
  await bob.getByText('There is no run run-of-ann').waitFor();

  await owner.getByRole('link', { name: 'Runs', exact: true }).click();
  await expect.poll(() => listRuns(owner)).toEqual(['Fix the invoices', 'Fix the ledger', 'Plan the offsite']);
  await owner.getByLabel('Person', { exact: true }).selectOption('ann');
  await expect.poll(() => listRuns(owner)).toEqual(['Fix the ledger']);
  await owner.getByRole('link', { name: 'Fix the ledger' }).click();
  await owner.getByRole('heading', { name: 'Fix the ledger' }).waitFor();
  await ann.getByRole('link', { name: 'ann', exact: true }).click();
  await ann.getByText('The owner read a run of yours').waitFor();

  await owner.getByRole('link', { name: 'People', exact: true }).click();
  await settled(owner);
  await expectAccessible(owner);
  await owner.getByRole('row', { name: /^ann/ }).getByRole('button', { name: 'Remove' }).click();
  await owner.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await owner.getByRole('button', { name: 'Let back in' }).waitFor();
  await ann.getByRole('heading', { name: 'Log in' }).waitFor();

  await bob.getByRole('link', { name: 'bob', exact: true }).click();
  await bob.getByRole('button', { name: 'Log out' }).click();
  await bob.getByRole('heading', { name: 'Log in' }).waitFor();
}, 120_000);

test('a run with no content says what it cannot show, on pages that all work', async () => {
  const exchanges = forgetfulAgent('anthropic').exchanges.map((exchange) => ({ ...exchange, content: 'none' }));
  await dashboard.collector.import(exchanges);
  const { id } = exchanges[0];
  const page = await dashboard.open('/people');
  for (const route of [
    `/runs/${id}`,
    `/runs/${id}/map`,
    `/runs/${id}/tokens`,
    `/calls/${exchanges[5].id}`,
    `/calls/${exchanges[5].id}/changes`,
  ]) {
    const text = await (await follow(page, route)).locator('main').innerText();
    expect(text, route).toMatch(/but no text|raw bytes are not kept/);
    expect(text, route).not.toMatch(/osprey|invoices|text is the same/i);
  }
});
