import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { afterAll, expect, test, vi } from 'vitest';
import { runCommand } from '../kit/command.ts';
import { BIN, removeScratch, scratch, startProduct } from '../kit/product.ts';
import { question, send, startProvider } from '../kit/provider.ts';

/** The labels that the docs' examples name. */
const LABELS = ['before', 'after', 'lean', 'heavy', 'ci', 'shop', 'doomed'];
/** These do not end, or need the network or a real harness, so only their names and flags are checked. */
const NOT_RUN = /^harnesscope (serve|demo|mcp|tail|import(?= --serve)|run(?= --replay)|prices refresh)\b/;
/** Other tests run these in a process of their own. */
const SPAWNED_ELSEWHERE = /^harnesscope (show|setup|doctor|query|export|check|compare|share)\b/;

const root = new URL('../../', import.meta.url);
const pages = ['README.md', ...fs.readdirSync(new URL('docs', root)).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith('.md'))
  .map((page) => fs.readFileSync(new URL(page, root), 'utf8'));
const inBlocks = pages
  .flatMap((page) => page.match(/^```sh\n[^]*?^```/gm) ?? [])
  .flatMap((block) => block.replaceAll('\\\n', '').match(/^harnesscope .*/gm) ?? []);
const inText = pages.flatMap((page) => page.match(/(?<=`)harnesscope query "[^`]*/g) ?? []);
const commands = [...new Set([...inBlocks, ...inText].map((line) => line.replace(/ +[#|>] .*/, '')))];

const provider = await startProvider();
const product = await startProduct({ upstream: provider.url });
const home = scratch();
afterAll(async () => {
  await product.stop();
  provider.close();
  removeScratch();
});

for (const label of LABELS) await send(product.url(label), question('Never run migrations. LIMIT = 40'));
await product.settled();
const [[runId = ''], [doomedId = '']] = await Promise.all([product.callIds('shop'), product.callIds('doomed')]);
fs.mkdirSync(`${home}/.codex`);
fs.writeFileSync(`${home}/.codex/auth.json`, '{"auth_mode":"apikey"}');
for (const name of ['claude', 'codex', 'copilot', 'node', 'npm', 'python'])
  fs.writeFileSync(`${home}/${name}`, '#!/bin/sh\n', { mode: 0o700 });
fs.writeFileSync(`${home}/harnesscope`, `#!/bin/sh\nexec '${process.execPath}' '${BIN}' "$@"\n`, { mode: 0o700 });

/** The stand-ins come first, so that no real harness is started. */
const PATH = `${home}:/usr/bin:/bin`;

function shell(line: string) {
  const env = {
    PATH,
    HOME: home,
    HARNESSCOPE_DATA: product.dataDir,
    HARNESSCOPE_SYSTEM_ROOT: home,
  };
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    execFile('sh', ['-c', line], { cwd: home, env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    ).stdin?.end();
  });
}

async function inThisProcess(line: string) {
  const [, ...words] = execFileSync('sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' })
    .trimEnd()
    .split('\n');
  const folder = process.cwd();
  process.chdir(home);
  vi.stubEnv('PATH', PATH);
  return runCommand({ ...product, home }, ...words).finally(() => process.chdir(folder));
}

/** A command's first example gets a process of its own, and so does each that launches a harness. */
function runnerFor(command: string) {
  const nameOf = (line: string) => line.split(' ')[1];
  const first = commands.find((other) => nameOf(other) === nameOf(command) && !NOT_RUN.test(other));
  return (command === first && !SPAWNED_ELSEWHERE.test(command)) || nameOf(command) === 'run' ? shell : inThisProcess;
}

for (const file of ['calls.jsonl.gz', 'capture.har']) await inThisProcess(`harnesscope export ${file}`);

test('the docs show commands', () => {
  expect(commands).toContain('harnesscope query "DESCRIBE calls"');
});

test.each(commands)('%s', async (command) => {
  const [name] = NOT_RUN.exec(command) ?? [];
  if (name) {
    const { stdout } = await inThisProcess(`${name} --help`);
    for (const word of [name, ...(command.match(/--[\w-]+/g) ?? [])]) expect(stdout).toContain(word);
  } else {
    const line = command.replace(
      /\b(RUN_ID|0[\da-f]{5,})(?= |$)/,
      command.includes('delete RUN_ID') ? doomedId : runId,
    );
    const { code, stderr } = await runnerFor(command)(line);
    expect(code, stderr).toBe(0);
  }
});
