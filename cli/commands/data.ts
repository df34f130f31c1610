import type { Command } from 'commander';
import { plural } from '../../catalog/format.ts';
import { UserError } from '../../schemas/user-error.ts';
import { withApi, type Api } from '../connect.ts';
import { resolveDataDir, absolute } from '../data-dir.ts';
import { backUp, listOmittedConfigs } from '../data/backup.ts';
import { checkBackup, restore } from '../data/restore.ts';
import { addClientFlags, addDataFlags, type DataFlags } from '../flags.ts';
import { printable } from '../terminal.ts';

async function reanalyse(api: Api): Promise<void> {
  const { calls } = await api.reanalyse.post();
  console.log(`Analysed ${plural(calls, 'call')} from the stored bytes.`);
}

async function deleteRuns(api: Api, runIds: string[]): Promise<void> {
  // All are looked up first, so that one wrong id deletes nothing.
  for (const id of runIds) await api.runs(id).get();
  for (const id of new Set(runIds)) await api.runs(id).delete();
  console.log(`Deleted ${printable(runIds.join(', '))}.`);
}

async function deleteOutsideRuns(api: Api): Promise<void> {
  const { requests } = await api['outside-runs'].delete();
  console.log(`Deleted ${plural(requests, 'request')} that belonged to no run.`);
}

function writeBackup(file: string, flags: DataFlags): Promise<void> {
  const dataDir = resolveDataDir(flags);
  return withApi(flags, async (api, server) => {
    await backUp(api, dataDir, file);
    console.log(`Wrote ${printable(file)}. It holds every captured prompt, so keep it private.`);
    const omitted = listOmittedConfigs(dataDir, [server?.configFile, flags.config && absolute(flags.config)]);
    if (omitted.length > 0)
      console.log(printable(`It lacks the config in ${omitted.join(' and ')}; copy that yourself.`));
  });
}

async function restoreBackup(file: string, flags: DataFlags): Promise<void> {
  await checkBackup(file);
  await withApi(flags, async (api) => {
    const { kept, toEnter } = await restore(api, resolveDataDir(flags), file);
    if (kept.length > 0) console.log(`Kept the data folder's own ${kept.join(', ')}.`);
    for (const line of toEnter) console.log(printable(line));
    await reanalyse(api);
  });
}

export function addData(program: Command): void {
  addDataFlags(program.command('reanalyse').alias('reanalyze'))
    .description("derive every call again from its stored bytes, with today's prices and detectors")
    .action((flags: DataFlags) => withApi(flags, reanalyse));
  addClientFlags(program.command('delete'))
    .description('delete runs, and all stored content that no other run shares')
    .argument('[run...]', 'the whole id of each run')
    .option('--outside-runs', 'delete all that belongs to no run, such as token counts')
    .action((runIds: string[], flags: DataFlags & { outsideRuns?: boolean }) => {
      if (runIds.length === 0 && !flags.outsideRuns)
        throw new UserError('delete needs the id of a run, or --outside-runs.');
      return withApi(flags, async (api) => {
        if (runIds.length > 0) await deleteRuns(api, runIds);
        if (flags.outsideRuns) await deleteOutsideRuns(api);
      });
    });
  addDataFlags(program.command('backup'))
    .description('write all that is stored to one file; a server may keep running')
    .argument('<file>')
    .action(writeBackup);
  addDataFlags(program.command('restore'))
    .description('add the contents of a backup to what is stored')
    .argument('<file>')
    .action(restoreBackup);
}
