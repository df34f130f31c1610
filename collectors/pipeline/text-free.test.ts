import { afterEach, expect, test, vi } from 'vitest';
import { readExchange } from '../../catalog/formats/index.ts';
import { startCollector } from '../../test/kit/collector.ts';
import { conversation, FORMATS } from '../../test/kit/conversation.ts';
import { forgetfulAgent, RULE, SUMMARY } from '../../test/kit/forgetful.ts';
import { applyRetention } from './retention.ts';

const TEXT = /osprey|invoices|careful|\.sql|select 1/i;
let collector;

afterEach(async () => {
  vi.restoreAllMocks();
  await collector.close();
});

function record(format, label) {
  const agent = forgetfulAgent(format, { label, settings: { stop: ['Osprey'], prompt_cache_key: 'Osprey' } });
  agent
    .set({ system: 'You are a careful coding agent. It is 12:00 at Osprey.' })
    .add('Go on with the invoices.')
    .call('Done.');
  agent.add('And then?').call('', { status: 400, response: { error: { message: 'Osprey is too long' } } });
  return agent.exchanges.map((exchange, n) => ({ ...exchange, id: `${label}-${n}` }));
}

async function readFigures(label) {
  const { calls, findingGroups, tools } = await collector.json(`/api/runs/${label}-0`);
  return {
    calls: calls.map(({ role, step, parts, usage, costUsd, findings }) => [
      role,
      step,
      parts,
      usage,
      costUsd,
      findings.map(({ cause, tokens }) => [cause, tokens]),
    ]),
    findings: findingGroups.map(({ cause, count, lostStanding }) => [cause, count, lostStanding]),
    tools,
  };
}

/** Every row of every table, and the pages of a run. */
async function readEverything(id) {
  const tables = await collector.store.query(
    "SELECT name FROM system.tables WHERE database = currentDatabase() AND engine != 'View'",
  );
  const rows = await Promise.all(tables.map(({ name }) => collector.store.query(`SELECT * FROM ${name}`)));
  const routes = ['', '/map', '/tokens', '/ledger', '/lost', `/steps?calls=${id}`].map(
    (page) => `/api/runs/${id}${page}`,
  );
  return JSON.stringify([rows, await Promise.all(routes.map((route) => collector.json(route)))]);
}

test.each(FORMATS)(
  '%s: a label with no content keeps the same figures and causes, through a rebuild and a restore',
  async (format) => {
    collector = await startCollector({ config: { labels: { Quiet: { content: 'none' } } } });
    const exchanges = record(format, 'quiet');
    await collector.import(exchanges);
    const stored = await readEverything('quiet-0');
    expect(stored).not.toMatch(TEXT);
    for (const { key, spelling } of readExchange(exchanges[3]).request.blocks)
      expect([stored.includes(key), stored.includes(spelling)]).toEqual([false, false]);

    const backup = (await (await collector.request('/api/backup')).text())
      .trim()
      .split('\n')
      .slice(0, -1)
      .map(JSON.parse);
    await collector.import(exchanges.map((exchange, n) => ({ ...exchange, id: `full-${n}`, label: 'full' })));
    const figures = await readFigures('full');
    expect(figures.findings).toContainEqual(['compaction', 1, 1]);
    expect(await readFigures('quiet')).toEqual(figures);

    await collector.pipeline.deleteRuns(['quiet-0']);
    await collector.pipeline.reanalyse();
    expect((await collector.json('/api/runs?label=quiet')).runs).toEqual([]);
    await collector.send('POST', '/api/restore', backup);
    await collector.pipeline.reanalyse();
    expect(await readFigures('quiet')).toEqual(figures);
  },
);

async function importWithRestart(exchanges, at) {
  collector = await startCollector({ config: { content: 'none' } });
  await collector.import(exchanges.slice(0, at));
  await collector.pipeline.reanalyse();
  await collector.import(exchanges.slice(at));
  const { calls, findings } = await collector.json(`/api/runs/${exchanges[0].id}`);
  expect(calls).toHaveLength(exchanges.length);
  expect(await readEverything(exchanges[0].id)).not.toMatch(TEXT);
  return findings.find(({ cause }) => cause === 'compaction');
}

test('a run whose text has left memory gets it back from the next call', async () => {
  expect(await importWithRestart(record('anthropic', 'quiet'), 3)).toMatchObject({ lostStanding: 1 });
});

test('a compaction of text that has left memory is not called harmless', async () => {
  const headers = { 'user-agent': 'claude-cli/2.1.0', 'x-claude-code-session-id': 'one' };
  const agent = conversation('anthropic', { system: 'Be careful.', headers }).add(RULE);
  for (const n of [1, 2]) agent.useTool('read', { n }, 'select 1;\n'.repeat(300));
  agent
    .set({ history: [], headers: { ...headers, 'x-claude-code-context-compacted': '1' } })
    .add(SUMMARY)
    .call();
  const { harmless, message } = await importWithRestart(agent.exchanges, 2);
  expect([harmless, message]).toEqual([undefined, expect.stringContaining('cannot be told')]);
});

test('what needs the text says that there is none', async () => {
  collector = await startCollector({ config: { content: 'none', watches: [{ name: 'Rule', text: 'migrations' }] } });
  await collector.import(record('anthropic', 'quiet'));
  for (const page of ['find?q=invoices', 'recall?q=invoices', 'watches'])
    expect(await (await collector.request(`/api/runs/quiet-0/${page}`)).text()).toContain('but no text');
  expect((await collector.json('/api/watches')).watches[0].runs).toEqual([]);
  const batches = (async function* () {
    yield [];
  })();
  await expect(collector.pipeline.importTranscripts(batches, () => {})).rejects.toThrow('content: none');
});

test('retention deletes the text and keeps the figures and notes, also if it is cut short', async () => {
  vi.spyOn(console, 'error').mockImplementation(() => undefined);
  collector = await startCollector();
  await collector.send('PUT', '/api/launches/one', {
    id: 'one',
    startedAt: 1,
    instructionFiles: [{ path: 'a', text: 'Osprey' }],
  });
  await collector.import(record('anthropic', 'old').map((exchange) => ({ ...exchange, launchId: 'one' })));
  await collector.send('PUT', '/api/runs/old-0/notes', { verdict: 'passed' });
  const figures = await readFigures('old');
  expect(await applyRetention(collector, { contentDays: 100_000 })).toBe(0);

  vi.spyOn(collector.store.textFreeCalls, 'loadRun').mockRejectedValueOnce(new Error('killed'));
  await expect(applyRetention(collector, { contentDays: 0.001 })).rejects.toThrow('killed');
  await applyRetention(collector, {});
  expect(await readEverything('old-0')).not.toMatch(TEXT);
  expect(await readFigures('old')).toEqual(figures);
  await collector.pipeline.reanalyse();
  expect(await collector.json('/api/runs/old-0')).toMatchObject({ verdict: 'passed', content: 'none', callCount: 9 });
});
