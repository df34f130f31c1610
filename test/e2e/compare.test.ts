import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startCollector } from '../kit/collector.ts';
import { runCommand } from '../kit/command.ts';
import { contest } from '../kit/contest.ts';
import { removeScratch, scratch, startProduct, type Product } from '../kit/product.ts';

let product: Product;

beforeAll(async () => {
  const dataDir = scratch();
  const collector = await startCollector({ dataDir });
  await collector.import(contest()).finally(collector.close);
  product = await startProduct({ dataDir });
  for (const [id, verdict] of Object.entries({ 'lean-0': 'passed', 'lean-1': 'passed', 'lean-2': 'failed' })) {
    const body = JSON.stringify({ verdict, task: id === 'lean-2' ? 'hard' : 'easy' });
    await product.api(`/api/runs/${id}/notes`, { method: 'PUT', body });
  }
});

afterAll(async () => {
  await product.stop();
  removeScratch();
});

test('compare reports two labels, with captured text made harmless', async () => {
  const { code, stdout } = await runCommand(product, 'compare', 'lean', 'heavy', '--diff');
  expect(code).toBe(0);
  expect(stdout).toMatch(/B \(heavy\) sends [\d,]+ more tokens of overhead/);
  expect(stdout).toContain('2 layers changed (system prompt and tools)');
  expect(stdout).toMatch(/pass rate +67% \(2 of 3\)/);
  expect(stdout).toContain('+ Always <img');
  expect(stdout).not.toContain('\u001b');
});

test('compare takes runs by id or as "last", and prints JSON', async () => {
  const { a, b } = JSON.parse((await runCommand(product, 'compare', 'lean-1', 'last', '--json')).stdout);
  expect([a.kind, a.name, b.runs.length]).toEqual(['run', 'lean-1', 1]);
});

test('the JSON of compare escapes controls that a terminal would obey', async () => {
  const task = 'a\u009b31m\u202eb';
  await product.api('/api/runs/heavy-0/notes', { method: 'PUT', body: JSON.stringify({ task }) });
  const { stdout } = await runCommand(product, 'compare', 'lean-0', 'heavy-0', '--json');
  expect(stdout).not.toMatch(/[\u009b\u202e]/);
  expect(JSON.parse(stdout).b.runs[0].task).toBe(task);
});

test('check exits by its limits, for the runs that were chosen', async () => {
  const passing = await runCommand(
    product,
    'check',
    'lean',
    '--max-steps',
    '2',
    '--task',
    'easy',
    '--min-pass-rate',
    '100%',
  );
  expect(passing).toMatchObject({ code: 0, stdout: expect.stringMatching(/^lean: 2 runs.*Passed\.\n$/s) });
  const failing = await product.cli('check', 'heavy', '--max-steps', '2', '--last', '1');
  expect(failing).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/FAIL +steps +highest 3, limit 2\s+run heavy-2/),
  });
});

test('check fails when no run matches', async () => {
  const { code, stdout } = await runCommand(product, 'check', 'missing', '--max-steps', '2', '--json');
  expect([code, JSON.parse(stdout).results[0].rule]).toEqual([1, 'runs']);
});

test('a saved report is a baseline, also with a byte-order mark and CRLF', async () => {
  const file = path.join(scratch(), 'baseline.json');
  writeFileSync(
    file,
    `\ufeff${(await runCommand(product, 'check', 'lean', '--json')).stdout.replaceAll('\n', '\r\n')}`,
  );
  expect((await runCommand(product, 'check', 'lean', '--baseline-file', file)).code).toBe(0);
  const fromFile = await runCommand(product, 'check', 'heavy', '--baseline-file', file);
  expect(fromFile).toMatchObject({ code: 1, stdout: expect.stringMatching(/FAIL +fixed overhead/) });
  expect((await runCommand(product, 'check', 'heavy', '--baseline', 'lean')).stdout).toBe(fromFile.stdout);
});

test.each([
  [['compare', 'lean', 'missing'], 'no run for "missing"'],
  [['compare', 'run:lean', 'heavy'], 'several runs'],
  [['check', 'lean'], 'nothing to check'],
  [['check', 'lean', '--max-cost', 'cheap'], '--max-cost'],
  [['check', 'lean', '--forbid', 'bugs'], '"bugs" is no finding'],
  [['check', 'lean', '--baseline', 'missing'], '--baseline "missing" matches no run'],
  [['check', 'lean', '--baseline-file', 'missing.json'], 'missing.json cannot be read'],
])('%j ends with one clear line', async (words, message) => {
  const { code, stderr } = await runCommand(product, ...words);
  expect([code, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining(message)]]);
});
