import { format } from 'node:util';
import { Command, CommanderError } from 'commander';
import { vi } from 'vitest';
import { COMMANDS } from '../../cli/commands/index.ts';
import { UserError } from '../../schemas/user-error.ts';
import { scratch } from './product.ts';

const KEPT_VARIABLES = ['PATH', 'TMPDIR', 'TZ'];

/**
 * Runs a command in this process, on a data folder or its server, with an empty home and none of the user's settings. It
 * takes a twentieth of the time of a spawned one, so use it for arguments and wording. Only one may run at a time.
 */
export async function runCommand(
  { dataDir, home = scratch() }: { dataDir: string; home?: string },
  ...words: string[]
) {
  const output = { stdout: '', stderr: '' };
  const spies = (['stdout', 'stderr'] as const).flatMap((name) => [
    vi.spyOn(process[name], 'write').mockImplementation((text) => Boolean((output[name] += text))),
    vi
      .spyOn(console, name === 'stdout' ? 'log' : 'error')
      .mockImplementation((...values) => void (output[name] += `${format(...values)}\n`)),
  ]);
  for (const name of Object.keys(process.env)) if (!KEPT_VARIABLES.includes(name)) vi.stubEnv(name, undefined);
  for (const name of ['HOME', 'HARNESSCOPE_SYSTEM_ROOT']) vi.stubEnv(name, home);
  vi.stubEnv('HARNESSCOPE_DATA', dataDir);
  const program = new Command('harnesscope').enablePositionalOptions().exitOverride();
  for (const add of COMMANDS) add(program);
  try {
    await program.parseAsync(words, { from: 'user' });
    return { code: Number(process.exitCode ?? 0), ...output };
  } catch (error) {
    if (error instanceof UserError) output.stderr += `harnesscope: ${error.message}\n`;
    else if (!(error instanceof CommanderError)) throw error;
    return { code: 1, ...output };
  } finally {
    process.exitCode = undefined;
    vi.unstubAllEnvs();
    for (const spy of spies) spy.mockRestore();
  }
}
