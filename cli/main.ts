#!/usr/bin/env node
import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { Command } from 'commander';
import { UserError } from '../schemas/user-error.ts';
import { printable } from './terminal.ts';

/** These run again and again, or stay all day, so they do without all that the other commands load. */
async function loadCommands(name = ''): Promise<((program: Command) => void)[]> {
  if (name === 'status') return [(await import('./commands/status.ts')).addStatus];
  if (name === 'hook') return [(await import('./commands/hook.ts')).addHook];
  if (name === 'import') return [(await import('./commands/import.ts')).addImport];
  if (name === 'serve') {
    (await import('./server/proxy-heap.ts')).keepProxyHeapSmall();
    return [(await import('./commands/serve.ts')).addServe];
  }
  return (await import('./commands/index.ts')).COMMANDS;
}

// This file runs from dist/cli.
const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };

const program = new Command('harnesscope')
  .version(version)
  .description('See what your model saw: where the tokens went, what broke the cache, and what context was lost.')
  .enablePositionalOptions()
  .configureOutput({
    outputError: (text, write) =>
      write(
        `harnesscope: ${text
          .replace(/^error: /, '')
          .trim()
          .replaceAll('\n', ' ')} (see --help)\n`,
      ),
  });
for (const add of await loadCommands(process.argv[2])) add(program);
// Optimising undici's WebAssembly parser takes longer than most commands, and Node would wait for it before it exits.
setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  console.error(`harnesscope: ${printable(error.message)}`);
  process.exit(1);
}
