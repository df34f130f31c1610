import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { RunList } from '../../schemas/views/runs.ts';
import { runCommand } from '../kit/command.ts';
import { removeScratch, scratch, startProduct, type Product } from '../kit/product.ts';
import { answer, MODEL, POST, SSE, startProvider, type Provider } from '../kit/provider.ts';
import { ClaudeSession } from '../kit/transcripts.ts';

/** Takes a session id, a number of turns and a number of rules. Prints what its transcript would hold. */
const HARNESS = `${POST}
  const [session, turns, rules] = process.argv.slice(2);
  const messages = [];
  for (let turn = 1; turn <= turns; turn++) {
    messages.push({ role: 'user', content: 'Question ' + turn });
    const system = 'Check each voucher against the journal. '.repeat(rules);
    const response = await post(
      process.env.ANTHROPIC_BASE_URL,
      JSON.stringify({ model: '${MODEL}', max_tokens: 99, stream: true, system, messages }),
      { 'x-api-key': process.env.ANTHROPIC_API_KEY ?? 'made-up-key', 'x-session-id': session },
    );
    const text = /"text_delta","text":"([^"]*)/.exec(response.text)?.[1];
    messages.push({ role: 'assistant', content: text ?? 'none' });
    console.log(JSON.stringify({ status: response.status, text, at: Date.now(), hasKey: !!process.env.ANTHROPIC_API_KEY }));
  }`;

let provider: Provider;
let product: Product;
let folder: string;
let reached = 0;
let recorded: Awaited<ReturnType<typeof run>>;

async function run(flags: string[], session: string, turns = 2, rules = 100) {
  const harness = [process.execPath, path.join(folder, 'harness.mjs'), session, String(turns), String(rules)];
  const ended = await product.cli('run', '--label', session, ...flags, '--', ...harness);
  return {
    ...ended,
    session,
    answers: ended.stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
  };
}

const spend = async () => (await product.json<{ costUsd: number }>('/api/costs')).costUsd;

beforeAll(async () => {
  folder = scratch();
  fs.writeFileSync(path.join(folder, 'harness.mjs'), HARNESS);
  provider = await startProvider((_, response) => {
    const events = answer(`Answer ${++reached}.`, { input: 800 + reached });
    response.writeHead(200, SSE).end(events.replace(/"id":"[^"]*"/, `"id":"msg_${reached}"`));
  });
  // The recording spends this budget.
  const config = {
    upstreams: { anthropic: provider.url },
    budgets: [{ name: 'two', limit: { calls: 2 }, action: 'block' }],
  };
  product = await startProduct({ config });
  recorded = await run([], 'recorded');
});

afterAll(async () => {
  await product.stop();
  provider.server.close();
  removeScratch();
});

test('a replay needs no key, provider or budget, and neither it nor its transcript is spend', async () => {
  const before = await spend();
  const replayed = await run(['--replay', 'last'], 'same');
  expect(replayed.answers).toMatchObject([{ text: 'Answer 1.', hasKey: true }, { text: 'Answer 2.' }]);
  expect([replayed.code, reached]).toEqual([0, 2]);
  expect(replayed.stderr).toMatch(/played 2 of the recording's 2 answers.*tokens sent +1,603 +1,603/s);

  const transcripts = scratch();
  for (const { session, answers } of [replayed, recorded]) {
    const written = new ClaudeSession(session);
    for (const [index, { text, at }] of answers.entries()) {
      const usage = {
        input_tokens: 801 + index,
        cache_read_input_tokens: 0,
        cache_creation_input_tokens: 0,
        output_tokens: 5,
      };
      written.user(`Question ${index + 1}`).answer(text, { id: `msg_${index + 1}`, usage });
      for (const line of written.lines.slice(-2)) line.timestamp = new Date(at).toISOString();
    }
    fs.writeFileSync(path.join(transcripts, `${session}.jsonl`), written.text);
  }
  expect((await runCommand(product, 'import', transcripts)).code).toBe(0);
  const { runs } = await product.json<RunList>('/api/runs');
  expect(runs.map(({ label, playback, callCount }) => [label, playback, callCount])).toEqual([
    ['same', 'replay', 2],
    ['recorded', undefined, 2],
  ]);
  expect(await spend()).toBe(before);

  // Where the recording is known only from its transcript, that still counts, and the replay's still does not.
  const [file, dataDir] = [path.join(folder, 'replay.jsonl'), scratch()];
  await runCommand(product, 'export', file, '--label', 'same');
  await runCommand({ dataDir }, 'import', file, transcripts);
  const { stdout } = await runCommand({ dataDir }, 'query', 'SELECT session_id, count() FROM calls GROUP BY ALL');
  expect(
    stdout
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(/\s+/)),
  ).toEqual([['recorded', '2']]);
});

test('run fails when the recording runs out, though the command does not', async () => {
  const { code, answers, stderr } = await run(['--replay', 'last'], 'longer', 3);
  expect([code, answers.map(({ status }) => status), reached]).toEqual([1, [200, 200, 400], 2]);
  expect(stderr).toContain(
    'the replay failed: the recording has no answer for the request after step 2 of the main thread',
  );
});

test('a dry run shows a pull request what it added', async () => {
  const [baseline, summary] = [path.join(folder, 'baseline.json'), path.join(folder, 'summary.md')];
  await run(['--dry-run'], 'main', 1);
  fs.writeFileSync(baseline, (await runCommand(product, 'check', 'main', '--json')).stdout);
  await run(['--dry-run'], 'branch', 1, 1000);
  fs.writeFileSync(summary, 'Earlier step\n\n');
  const { code } = await runCommand(product, 'check', 'branch', '--baseline-file', baseline, '--markdown', summary);
  expect([code, reached]).toEqual([1, 2]);
  expect(fs.readFileSync(summary, 'utf8')).toMatch(
    /^Earlier step.*\*\*FAIL\*\* \| fixed overhead.*`System prompt` \|.*\| \+[5-9],\d{3} \|/s,
  );
});

test('nothing is started without a sound recording', async () => {
  const file = path.join(folder, 'notes.jsonl');
  fs.writeFileSync(file, '{"upstream": 1}\n');
  for (const [name, message] of [
    [file, /notes.jsonl, line 1: upstream/],
    ['missing.jsonl', /no such file, and no run/],
  ] as const) {
    expect(await run(['--replay', name], 'none')).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  }
});
