// Playwright cannot drive a stock Firefox, so these go through Puppeteer. They are skipped where none is installed.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import puppeteer, { type Browser } from 'puppeteer-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { installedFirefox } from '../../scripts/installed-browser.mjs';
import { startCollector, TOKEN } from '../kit/collector.ts';
import { conversation } from '../kit/conversation.ts';
import { removeScratch, scratch } from '../kit/product.ts';

const STEP = 'article[aria-label="Step 12"]';

describe.skipIf(!installedFirefox())('in Firefox', () => {
  let browser: Browser;
  let collector: Awaited<ReturnType<typeof startCollector>>;

  beforeAll(async () => {
    const talk = conversation('anthropic', { tools: ['read'] }).add('Read every file.');
    for (let step = 1; step <= 18; step++)
      talk.useTool('read', { step }, `File ${step}.\n`.repeat(20), { id: `call-${step}` });
    [browser, collector] = await Promise.all([
      puppeteer.launch({ browser: 'firefox', executablePath: installedFirefox(), timeout: 100_000 }),
      startCollector({ serve: true }),
    ]);
    await collector.import(talk.exchanges);
  });

  afterAll(async () => {
    await browser?.close();
    await collector?.close();
    removeScratch();
  });

  async function sharedFile() {
    const file = path.join(scratch(), 'run.html');
    writeFileSync(file, await (await collector.request('/api/runs/call-1/share')).text());
    return pathToFileURL(file).href;
  }

  test.each([
    ['the dashboard', async () => `${collector.dashboardUrl}/runs/call-1?token=${TOKEN}`],
    ['a shared file', sharedFile],
  ])('a reload and Back keep the place in %s', async (_, findAddress) => {
    const page = await browser.newPage();
    const errors: unknown[] = [];
    page.on('pageerror', (error) => errors.push(error));
    await page.goto(await findAddress());
    await page.locator(`${STEP} button[aria-expanded=false]`).click();
    const top = () => page.$eval(STEP, (step) => Math.round(step.getBoundingClientRect().top));
    const before = await top();

    async function expectPlace() {
      await page.waitForSelector(`${STEP} button[aria-expanded=true]`);
      await expect.poll(top).toBe(before);
    }
    await page.reload();
    await expectPlace();
    await page.$eval(`${STEP} h3 a`, (link) => link.click());
    await page.waitForSelector(STEP, { hidden: true });
    await page.evaluate(() => history.back());
    await expectPlace();
    expect(errors).toEqual([]);
  });
});
