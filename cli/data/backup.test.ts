import { realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { runCommand } from '../../test/kit/command.ts';
import { removeScratch, scratch, startProduct } from '../../test/kit/product.ts';

afterAll(removeScratch);

function writeConfig(folder: string) {
  writeFileSync(`${folder}/config.yaml`, 'statusLine: false');
  return realpathSync(`${folder}/config.yaml`);
}

async function linesAfterWrote(dataDir: string, ...flags: string[]) {
  const { code, stdout } = await runCommand({ dataDir }, 'backup', `${scratch()}/backup.gz`, ...flags);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^Wrote /)]);
  return stdout.trimEnd().split('\n').slice(1);
}

test('names the config that it leaves out, be it given to the server or to the command', async () => {
  const elsewhere = writeConfig(scratch());
  const notice = [`It lacks the config in ${elsewhere}; copy that yourself.`];
  const { dataDir, stop } = await startProduct({ args: ['--config', elsewhere] });
  expect(await linesAfterWrote(dataDir).finally(stop)).toEqual(notice);
  expect(await linesAfterWrote(dataDir, '--config', elsewhere)).toEqual(notice);

  const link = `${scratch()}/link.yaml`;
  symlinkSync(writeConfig(dataDir), link);
  expect(await linesAfterWrote(dataDir, '--config', link)).toEqual([]);
  expect(await linesAfterWrote(dataDir)).toEqual([]);
});
