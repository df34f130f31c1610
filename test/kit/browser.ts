import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type axe from 'axe-core';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { installedBrowser } from '../../scripts/installed-browser.mjs';

const OWN_ADDRESS = /^(file:|data:|blob:|https?:\/\/(127\.0\.0\.1|localhost)[:/])/;

const AXE_SOURCE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
/** Leaves out the rules whose findings are never serious, some of which are slow. */
const SERIOUS_VIOLATIONS = `axe
  .run({
    resultTypes: ['violations'],
    rules: Object.fromEntries(
      axe._audit.rules.flatMap(({ id, impact }) => (/minor|moderate/.test(impact) ? [[id, { enabled: false }]] : [])),
    ),
  })
  .then(({ violations }) => violations)`;

/** A test's page is too short-lived to repay an emulated GPU, an optimising compiler, threads for V8 or a spare process. */
const LEAN_FLAGS = [
  '--disable-gpu',
  '--disable-software-rasterizer',
  '--renderer-process-limit=1',
  '--js-flags=--no-opt --no-maglev --single-threaded --min-semi-space-size=32',
];
/** Playwright's routes could do the same, but they turn off the caches of files and of compiled code. */
const LOOPBACK_ONLY = [
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

export const launchBrowser = (args = LEAN_FLAGS): Promise<Browser> =>
  chromium.launch({ executablePath: installedBrowser(), args: [...args, ...LOOPBACK_ONLY] });

interface PageOptions extends BrowserContextOptions {
  /** Console errors that the test brings about on purpose, such as the line a browser logs for a 400. */
  expectedErrors?: RegExp;
  /** Lets the test skip a wait with `page.clock`. */
  hasClock?: boolean;
}

/** A page for one test, which then fails on any console error, uncaught exception, dialog or outside request. */
export async function openPage(browser: Browser, url: string, options: PageOptions = {}): Promise<Page> {
  const { expectedErrors, hasClock, ...contextOptions } = options;
  const context = await browser.newContext({
    viewport: { width: 1360, height: 900 },
    reducedMotion: 'reduce',
    ...contextOptions,
  });
  const page = await context.newPage();
  const faults: string[] = [];

  page.on('pageerror', (error) => faults.push(`uncaught: ${error.stack}`));
  page.on('console', (message) => {
    if (message.type() !== 'error' || expectedErrors?.test(message.text())) return;
    faults.push(`console: ${message.text()} (${message.location().url})`);
  });
  page.on('dialog', (dialog) => {
    faults.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  context.on('request', (request) => {
    if (!OWN_ADDRESS.test(request.url())) faults.push(`outside request: ${request.url()}`);
  });
  onTestFinished(async () => {
    const seen = [...faults];
    await context.close();
    expect(seen).toEqual([]);
  });

  if (hasClock) await page.clock.install();
  await page.goto(url);
  return page;
}

/** Resolves once the page has its heading, or has failed, and nothing on it is loading. */
export async function settled(page: Page): Promise<void> {
  const loading = page.locator('[aria-busy=true], [role=progressbar][aria-label=Loading]');
  await page.locator('body', { has: page.locator('h1:visible, main [role=alert]:visible'), hasNot: loading }).waitFor();
}

/** Follows a link to `route` within the dashboard, which takes a fraction of the work of loading that address. */
export async function follow(page: Page, route: string): Promise<Page> {
  await page.evaluate((href) => {
    const link = document.body.appendChild(Object.assign(document.createElement('a'), { href }));
    link.click();
    link.remove();
  }, route);
  await settled(page);
  return page;
}

/** Fails on anything that axe calls serious or critical. */
export async function expectAccessible(page: Page): Promise<void> {
  if (await page.evaluate('!window.axe')) await page.evaluate(AXE_SOURCE);
  const violations = await page.evaluate<axe.Result[]>(SERIOUS_VIOLATIONS);
  const serious = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  expect(serious, page.url()).toEqual([]);
}
