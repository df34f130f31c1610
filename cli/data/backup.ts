import { existsSync, readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import type { BackupLine } from '../../schemas/backup.ts';
import { FORMAT_VERSION } from '../../schemas/migrations/index.ts';
import { errorMessage, UserError } from '../../schemas/user-error.ts';
import type { Api } from '../connect.ts';
import { writeWholeFile } from '../files/write-file.ts';
import { withoutConfigSecrets } from './config-secrets.ts';

/** The files of the data folder that a backup holds besides the store. The API token is not among them. */
export const SETTINGS_FILES = ['config.yaml', 'budgets.json', 'ledger.jsonl', 'prices.json'];

async function* backupBytes(api: Api, dataDir: string): AsyncGenerator<string | Uint8Array> {
  const files = SETTINGS_FILES.filter((file) => existsSync(path.join(dataDir, file)));
  const head: BackupLine[] = [
    { harnesscopeBackup: FORMAT_VERSION },
    ...files.map((file) => {
      const text = readFileSync(path.join(dataDir, file), 'utf8');
      return file === 'config.yaml' ? { file, ...withoutConfigSecrets(text) } : { file, text };
    }),
  ];
  for (const line of head) yield `${JSON.stringify(line)}\n`;
  yield* (await api.backup.get().response()).body ?? [];
}

export async function backUp(api: Api, dataDir: string, file: string): Promise<void> {
  await writeWholeFile(file, backupBytes(api, dataDir), { gzip: true }).catch((error: unknown) => {
    throw new UserError(`could not write the backup ${file}: ${errorMessage(error)}`);
  });
}

/** Of these config files, those that a backup does not hold, since they are not the data folder's `config.yaml`. */
export function listOmittedConfigs(dataDir: string, files: (string | undefined)[]): string[] {
  const resolve = (file: string): string => (existsSync(file) ? realpathSync(file) : file);
  const held = resolve(path.join(dataDir, 'config.yaml'));
  return [...new Set(files.flatMap((file) => (file ? resolve(file) : [])))].filter((file) => file !== held);
}
