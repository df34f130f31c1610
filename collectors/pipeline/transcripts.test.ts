import { mkdirSync, writeFileSync } from 'node:fs';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import type { TranscriptChunk } from '../../schemas/transcript.ts';
import { startCollector } from '../../test/kit/collector.ts';
import { conversation } from '../../test/kit/conversation.ts';
import { removeScratch, scratch } from '../../test/kit/product.ts';
import { ClaudeSession } from '../../test/kit/transcripts.ts';

afterAll(removeScratch);

async function start(config = {}) {
  const dataDir = scratch();
  const folder = `${dataDir}/.claude/projects/shop`;
  mkdirSync(folder, { recursive: true });
  const record = {
    collector: await startCollector({ dataDir, config }),
    async read(...sessions: ClaudeSession[]) {
      for (const { id, text } of sessions) writeFileSync(`${folder}/${id}.jsonl`, text);
      return record.collector.send('POST', '/api/transcripts/import', {});
    },
    async restart() {
      await record.collector.close();
      record.collector = await startCollector({ dataDir, config });
    },
    /** The origins of each run's calls. */
    async origins() {
      const sql = 'SELECT groupArray(origin) AS origins FROM (SELECT * FROM calls ORDER BY ended_at) GROUP BY run_id';
      const rows = await record.collector.store.query<{ origins: string[] }>(`${sql} ORDER BY min(ended_at)`);
      expect((await record.collector.json('/api/runs')).runs).toHaveLength(rows.length);
      return rows.map(({ origins }) => origins.join(' '));
    },
  };
  onTestFinished(() => record.collector.close());
  return record;
}

/** One session, as the proxy and the harness each record it. */
function seenByBoth() {
  const session = new ClaudeSession('both', {}, Date.UTC(2026, 0, 5, 9));
  const wire = conversation('anthropic', { system: 'You are a coding agent.' });
  const turn = () => {
    const n = wire.exchanges.length;
    const usage = { input: 3, cacheRead: 20_000 + 100 * n, cacheWrite: 100, output: 20 };
    const [prompt, answer] = [`Look at part ${n} of the ledger.`, `Part ${n} of the ledger is sound.`];
    session.user(prompt).answer(answer, { id: `msg_wire-${n}` });
    return wire.add(prompt).call(answer, { id: `wire-${n}`, usage });
  };
  return { session, turn };
}

test("the proxy's record takes a transcript's place, with its links and notes, also through a rebuild", async () => {
  const { collector, read, origins } = await start();
  const { session, turn } = seenByBoth();
  const [first, second] = [turn(), turn(), turn()];
  const { newestRunId: oldId } = await read(session);
  const oldCallId = (await collector.json(`/api/runs/${oldId}`)).calls[1].id;
  await collector.store.userData.put('run-notes', oldId, { verdict: 'failed' });
  await collector.import([first]);
  await collector.import([second]);
  for (const rebuilt of [false, true]) {
    if (rebuilt) await collector.pipeline.reanalyse();
    expect(await origins()).toEqual(['import import transcript']);
    expect(await collector.json(`/api/runs/${oldId}`)).toMatchObject({
      id: 'wire-0',
      verdict: 'failed',
      project: 'shop',
    });
    expect((await collector.json(`/api/calls/${oldCallId}`)).id).toBe('wire-1');
  }
});

test('an answer written down just before the proxy has it is replaced without deleting rows', async () => {
  const { collector, read, origins } = await start();
  const { session, turn } = seenByBoth();
  await collector.import([turn()]);
  const late = turn();
  await read(session);
  const writtenId = (await collector.json('/api/runs/wire-0')).calls[1].id;
  const command = vi.spyOn(collector.store.database, 'command');
  await collector.import([late, turn()]);
  await read(session);
  expect(command).not.toHaveBeenCalled();
  expect(await origins()).toEqual(['import import import']);
  expect(await collector.json('/api/runs/wire-0')).toMatchObject({ steps: 3, usage: { output: 60 } });
  expect((await collector.json(`/api/calls/${writtenId}`)).id).toBe('wire-1');
});

test('a merge that is cut short is finished later', async () => {
  const record = await start();
  const { session, turn } = seenByBoth();
  const [first] = [turn(), turn()];
  await record.read(session);
  vi.spyOn(console, 'error').mockImplementationOnce(() => {});
  vi.spyOn(record.collector.store.exchanges, 'read').mockImplementationOnce(() => undefined.rows);
  await record.collector.import([first]);
  expect(await record.origins()).toEqual([]);
  await record.restart();
  expect(await record.origins()).toEqual(['import transcript']);
});

test('a session that was resumed through the proxy keeps its earlier calls as a run of their own', async () => {
  const { collector, read, origins } = await start();
  const { session, turn } = seenByBoth();
  turn();
  await collector.import([turn()]);
  await read(session);
  expect(await origins()).toEqual(['transcript', 'import']);
  await collector.pipeline.reanalyse();
  expect(await origins()).toEqual(['transcript', 'import']);
});

test('an answer that grows after it was read stays one call, across restarts', async () => {
  const record = await start();
  const session = new ClaudeSession('grows').user('Count the orders.');
  const usage = { cache_read_input_tokens: 20_000 };
  const { newestRunId } = await record.read(session.answer('First half.', { id: 'msg_a', usage }));
  await record.restart();
  await record.read(session.answer('Second half.', { id: 'msg_a', usage: { ...usage, output_tokens: 70 } }));
  await record.read(session.turn('And the refunds?'));
  await record.restart();
  expect(await record.origins()).toEqual(['transcript transcript']);
  const [first, second] = (await record.collector.pipeline.run(newestRunId)).steps;
  expect(first.call.usage.output).toBe(70);
  expect(
    second
      .prompt()
      .slice(1)
      .map(({ block }) => block.text),
  ).toEqual(['Count the orders.', 'First half.', 'Second half.', 'And the refunds?']);
});

test.each(['links', 'step_rows', 'call_rows', 'transcript_chunks'])(
  'when writing %s fails, the next import loses and doubles nothing',
  async (failing) => {
    const { collector, read, origins } = await start();
    const session = new ClaudeSession('unlucky').turn('One.');
    await read(session);
    const { database } = collector.store;
    const insert = database.insert.bind(database);
    const spy = vi
      .spyOn(database, 'insert')
      .mockImplementation((table, rows) =>
        table === failing && rows.length > 0 ? Promise.reject(new Error('Broken')) : insert(table, rows),
      );
    await expect(read(session.turn('Two.'))).rejects.toThrow();
    spy.mockRestore();
    await read(session);
    expect(await origins()).toEqual(['transcript transcript']);
    await collector.pipeline.reanalyse();
    expect(await origins()).toEqual(['transcript transcript']);
  },
);

test.each(['call_rows', 'transcript_chunks'])(
  'when writing %s fails behind the analysis of a long transcript, the next import loses and doubles nothing',
  async (failing) => {
    const { collector, read, origins } = await start();
    const session = new ClaudeSession('long');
    for (let turn = 0; turn < 14; turn++) session.turn(`${turn} ${'0123456789'.repeat(100_000)}`);
    const { database } = collector.store;
    const insert = database.insert.bind(database);
    let writes = 0;
    vi.spyOn(database, 'insert').mockImplementation((table, rows) =>
      table === failing && rows.length > 0 && ++writes === 1
        ? Promise.reject(new Error('Broken'))
        : insert(table, rows),
    );
    await expect(read(session)).rejects.toThrow();
    expect(await collector.pipeline.transcriptCursors()).toEqual(new Map());
    await read(session);
    expect(writes).toBeGreaterThan(2);
    const whole = [Array(14).fill('transcript').join(' ')];
    expect(await origins()).toEqual(whole);
    await collector.pipeline.reanalyse();
    expect(await origins()).toEqual(whole);
  },
);

/** Each line as a batch of its own, so that the one before is never saved yet. */
async function* lineByLine(sessions: ClaudeSession[], between?: () => void): AsyncGenerator<TranscriptChunk[]> {
  for (const { id, lines } of sessions) {
    for (const [at, line] of lines.entries()) {
      const place = { cursor: `${at}`, after: at > 0 ? `${at - 1}` : undefined, end: at === lines.length - 1 };
      yield [{ id, format: 'claude-code', path: `/${id}.jsonl`, lines: [Buffer.from(JSON.stringify(line))], ...place }];
      between?.();
    }
  }
}

test('a batch knows the runs and calls of the one before, which is not saved yet', async () => {
  const { collector, origins } = await start();
  const session = new ClaudeSession('long').turn('One.').turn('Two.').turn('Three.');
  const fork = new ClaudeSession('fork');
  fork.lines.push({ ...session.lines.at(-1), sessionId: 'fork' });
  let calls = 0;
  await collector.pipeline.importTranscripts(lineByLine([session, fork]), (taken) => (calls += taken.calls));
  expect([calls, await origins()]).toEqual([3, ['transcript transcript transcript']]);
});

test('an import lets another writer in between its batches', async () => {
  const { collector, origins } = await start();
  const session = new ClaudeSession('long').turn('One.').turn('Two.').turn('Three.');
  let saved = 0;
  let savedBeforeOther: Promise<number> | undefined;
  const batches = lineByLine([session], () => (savedBeforeOther ??= collector.pipeline.caughtUp().then(() => saved)));
  await collector.pipeline.importTranscripts(batches, () => saved++);
  expect([await savedBeforeOther, saved]).toEqual([2, 6]);
  expect(await origins()).toEqual(['transcript transcript transcript']);
});

test("a fork's copies count once", async () => {
  const { read, origins } = await start();
  const original = new ClaudeSession('original').turn('One.').turn('Two.');
  const fork = new ClaudeSession('fork');
  fork.lines.push(...original.lines.map((line) => ({ ...line, sessionId: 'fork' })));
  await read(original);
  await read(fork.turn('Three.'));
  expect(await origins()).toEqual(['transcript transcript', 'transcript']);
});

test('a deleted run takes its lines with it, and does not come back when its transcript grows', async () => {
  const { collector, read, origins } = await start();
  const session = new ClaudeSession('deleted').turn('Keep this private.');
  await collector.send('DELETE', `/api/runs/${(await read(session)).newestRunId}`);
  expect(await read(session.turn('More.'))).toMatchObject({ calls: 0, deleted: 1 });
  await collector.pipeline.reanalyse();
  expect(await origins()).toEqual([]);
  expect(await collector.store.query('SELECT 1 FROM transcript_chunks')).toEqual([]);
});

test("with maskSecrets, a key in a transcript's line is stored nowhere", async () => {
  const { collector, read } = await start({ maskSecrets: true });
  const key = `sk-ant-api03-${'Ab1x'.repeat(20)}`;
  await read(new ClaudeSession('masked').turn(`Use ${key} here`));
  const stored = await collector.store.query(
    'SELECT lines FROM transcript_chunks UNION ALL SELECT toString(texts) FROM steps',
  );
  expect(stored.map(({ lines }) => [lines.includes('Use [masked] here'), lines.includes(key)])).toEqual([
    [true, false],
    [true, false],
  ]);
});

test('a count of the output alone is kept, and a compaction that hides what it kept is marked', async () => {
  const { collector } = await start();
  const events = [
    ['session.start', { sessionId: 'counted', selectedModel: 'gpt-5' }],
    ['user.message', { content: 'Hello.' }],
    ['assistant.message', { messageId: 'a', content: 'Hi.', outputTokens: 777 }],
    ['session.compaction_complete', { summaryContent: 'They said hello.' }],
    ['assistant.message', { messageId: 'b', content: 'Still here.', outputTokens: 5 }],
  ];
  const file = `${scratch()}/events.jsonl`;
  writeFileSync(file, events.map(([type, data], id) => `${JSON.stringify({ type, data, id: `${id}` })}\n`).join(''));
  const { newestRunId } = await collector.send('POST', '/api/transcripts/import', { files: [file] });
  const calls = (await collector.pipeline.run(newestRunId)).steps
    .map(({ call }) => call)
    .filter(({ role }) => role === 'main');
  expect(calls.map(({ usage, lacks }) => [usage.output, lacks.includes('kept-messages')])).toEqual([
    [777, false],
    [5, true],
  ]);
});
