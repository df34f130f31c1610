import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { InstructionReport } from '../../schemas/launch.ts';
import type { RunList } from '../../schemas/views/runs.ts';
import { runCommand } from '../kit/command.ts';
import { isRunning, type Product, removeScratch, scratch, startCommand, startProduct, until } from '../kit/product.ts';
import { POST, type Provider, question, startProvider } from '../kit/provider.ts';

/** Follows its arguments in order: a request to send, a file to wait for, or a code to exit with. */
const HARNESS = `
import fs from 'node:fs';
${POST}
for (const order of process.argv.slice(2)) {
  if (order.startsWith('{')) {
    const { status, text } = await post(process.env.ANTHROPIC_BASE_URL, order);
    console.log(status === 200 ? 'answered' : text);
  } else if (order.startsWith('/')) {
    console.log('waiting');
    while (!fs.existsSync(order)) await new Promise((resolve) => setTimeout(resolve, 20));
  } else process.exit(Number(order));
}`;

let gateway: Provider;
let harness: string;

function run(data: string, flags: string[], orders: string[], wrapper?: string[]) {
  const words = ['run', '--data', data, '--port', '0', '--ui-port', '0', ...flags, '--', process.execPath, harness];
  return startCommand([...words, ...orders], { env: { ANTHROPIC_BASE_URL: `${gateway.url}/llm` }, wrapper });
}

beforeAll(async () => {
  gateway = await startProvider();
  harness = path.join(scratch(), 'harness.mjs');
  fs.writeFileSync(harness, HARNESS);
});

afterAll(() => {
  gateway.close();
  removeScratch();
});

describe('with a server running', () => {
  let product: Product;
  const runsOf = async (label: string) => (await product.json<RunList>(`/api/runs?label=${label}`)).runs;
  beforeAll(async () => void (product = await startProduct()));
  afterAll(() => product.stop());

  test("run reaches the user's gateway, keeps the output and exit code, and sums up", async () => {
    const { code, stdout, stderr } = await run(product.dataDir, ['--label', 'plain'], [question('Hello'), '3']).ended;
    const [recorded] = await runsOf('plain');
    expect({ code, stdout }).toEqual({ code: 3, stdout: 'answered\n' });
    expect(gateway.received.at(-1)).toMatchObject({ url: '/llm/v1/messages', body: Buffer.from(question('Hello')) });
    expect(stderr).toMatch(/1 step, 20 tokens in.*, 5 out, \$0\.0001/);
    expect(stderr).toContain(`${product.dashboardUrl}/runs/${recorded?.id}\n`);
    expect(stderr).not.toContain(product.token);
  });

  test('a launch that resumes a conversation sums up that run', async () => {
    const messages = ['Plan the move', 'Done.', 'Now do it'].map((content, n) => ({
      role: n === 1 ? 'assistant' : 'user',
      content,
    }));
    await run(product.dataDir, [], [question('Plan the move')]).ended;
    expect((await run(product.dataDir, [], [question('', { messages })]).ended).stderr).toContain('2 steps');
  });

  test.each([
    ['echo checked', 'passed'],
    ['exit 1', 'failed'],
  ])('--verify "%s" marks the run %s', async (check, verdict) => {
    const ended = await run(
      product.dataDir,
      ['--label', verdict, '--task', 'greet', '--verify', check],
      [question('Hi')],
    ).ended;
    expect(ended).toMatchObject({ code: 0, stdout: 'answered\n' });
    expect(await runsOf(verdict)).toMatchObject([{ task: 'greet', verdict }]);
  });

  test('--budget refuses the call after it is spent, for that launch alone', async () => {
    const { stdout } = await run(product.dataDir, ['--budget', '0.0001'], [question('One'), question('Two')]).ended;
    expect(stdout).toMatch(/^answered\n.*budget/is);
    expect((await run(product.dataDir, [], [question('Three')]).ended).stdout).toBe('answered\n');
  });

  test('instruction files are compared with the disk', async () => {
    const project = scratch();
    const text = 'Keep every amount in whole cents, and never in floats.\nRun the tests before you finish the work.\n';
    fs.writeFileSync(path.join(project, 'AGENTS.md'), `${text}Never rename the yearly report.\n`);
    const inProject = ['sh', '-c', 'cd "$0" && exec "$@"', project];
    await run(product.dataDir, ['--label', 'cut'], [question('Go', { system: text })], inProject).ended;
    const [recorded] = await runsOf('cut');
    const report = await product.json<InstructionReport>(`/api/runs/${recorded?.id}/instructions`);
    expect(report.files).toMatchObject([{ state: 'cut', cutAtLine: 3 }]);
  });

  test('a signal reaches the harness, and run dies of it too', async () => {
    const { child, output, ended } = run(product.dataDir, [], [path.join(scratch(), 'never')]);
    await until('the harness to wait', () => output.stdout.includes('waiting'));
    child.kill('SIGTERM');
    expect((await ended).stderr).toContain('no model call arrived. The command ended with code 143');
    expect(child.signalCode).toBe('SIGTERM');
  });

  test('standard input reaches the harness', async () => {
    const { child, ended } = startCommand(['run', '--data', product.dataDir, 'cat']);
    child.stdin.end('typed');
    expect(await ended).toMatchObject({
      code: 0,
      stdout: 'typed',
      stderr: expect.stringContaining('it ignores ANTHROPIC_BASE_URL'),
    });
  });

  test("setup prints the running proxy's address", async () => {
    const { stdout } = await product.cli('setup', 'Codex', '--label', "Bo's");
    expect(stdout).toContain(`openai_base_url = "${product.proxyUrl}/r/Bo%27s/openai/v1"`);
  });
});

test('launches share a server, which outlasts the first of them and stops after the last', async () => {
  const [data, go] = [path.join(scratch(), 'data'), path.join(scratch(), 'go')];
  const [first, second] = [run(data, [], [question('First')]), run(data, [], [go, question('Second')])];
  await until('the second harness to wait', () => second.output.stdout.includes('waiting'));
  const [, runId = ''] = /harnesscope show (\S+)/.exec((await first.ended).stderr) ?? [];
  const pid = Number(/pid (\d+)/.exec((await startCommand(['doctor', '--data', data]).ended).stdout)?.[1]);
  expect(isRunning(pid)).toBe(true);
  fs.writeFileSync(go, '');
  expect(await second.ended).toMatchObject({ code: 0, stdout: 'waiting\nanswered\n' });
  await until('the server to stop', () => !isRunning(pid));
  expect(await startCommand(['show', runId, '--data', data]).ended).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('First'),
  });
});

test.each([
  [['run'], 'run needs a command'],
  [['run', '--budget', 'lots', '--', 'true'], '--budget lots: expected an amount'],
  [['run', '--harness', 'clod', '--', 'true'], 'no harness is named "clod"'],
])('%j ends with one line', async (words, message) => {
  const { code, stderr } = await runCommand({ dataDir: scratch() }, ...words);
  expect([code, stderr.trimEnd().split('\n')]).toEqual([1, [expect.stringContaining(message)]]);
});

test('a harness that is not there ends with one line, and the code that a shell gives', async () => {
  const { code, stderr } = await startCommand(['run', '--', 'no-such-harness']).ended;
  expect([code, stderr.trimEnd().split('\n')]).toEqual([
    127,
    [expect.stringContaining('"no-such-harness" is not a program')],
  ]);
});

test('doctor warns of settings that point at a stopped proxy, and writes nothing', async () => {
  const [bin, home] = [scratch(), scratch()];
  fs.writeFileSync(path.join(bin, 'goose'), '', { mode: 0o755 });
  const env = {
    PATH: bin,
    HOME: home,
    ANTHROPIC_HOST: 'http://127.0.0.1:4180/anthropic',
    OPENAI_BASE_URL: 'https://me:pw@gateway.example/v1',
  };
  const { code, stdout } = await startCommand(['doctor'], { env }).ended;
  expect(stdout).toMatch(
    /^goose: .*\n {2}Its own settings point at the proxy, which is not running.*\n.*https:\/\/gateway\.example/m,
  );
  expect(stdout).not.toContain('pw@');
  expect([code, fs.readdirSync(home)]).toEqual([0, []]);
});
