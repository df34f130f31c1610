import { join } from 'node:path';
import { REMOTE_DATA_JSON_URL } from '@pydantic/genai-prices';
import { fetch } from 'undici';
import { plural } from '../../catalog/format.ts';
import { GENERATED_ON } from '../../catalog/prices/generated.ts';
import { MODELS_DEV_URL, readModelsDev } from '../../catalog/prices/models-dev.ts';
import { providersSchema, refreshedSchema, type Refreshed } from '../../catalog/prices/refreshed.ts';
import { dispatcherFor } from '../../collectors/outputs/alerts/dispatcher.ts';
import { readWhole } from '../../collectors/sources/files/bytes.ts';
import { replaceFile } from '../../proxy/budgets/files.ts';
import { readRefreshed } from '../../proxy/budgets/price-list.ts';
import { errorMessage, UserError } from '../../schemas/user-error.ts';
import { warn } from '../server/banner.ts';
import { prepareDataFolder } from '../server/data-folder.ts';

const TIMEOUT_MS = 60_000;
/** The larger list is about 7 MB. */
const LARGEST_MB = 64;

async function download(url: URL): Promise<unknown> {
  const dispatcher = dispatcherFor(url);
  try {
    const response = await fetch(url, { dispatcher, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (!response.ok) throw new Error(`it answered ${response.status}`);
    const bytes = response.body ? await readWhole(response.body, LARGEST_MB) : Buffer.alloc(0);
    if (!bytes) throw new Error(`it sent more than ${LARGEST_MB} MB`);
    return JSON.parse(new TextDecoder().decode(bytes));
  } finally {
    await dispatcher.destroy();
  }
}

function describeFailure(error: unknown): string {
  if (error instanceof SyntaxError) return 'it did not send JSON';
  return errorMessage(error instanceof Error ? (error.cause ?? error) : error);
}

function parseUrl(flag: string, text: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new UserError(`${flag}: expected an http:// or https:// URL with no user name or password.`);
}

/** What one download adds to `prices.json`, and how many models that is. */
type Update = Pick<Refreshed, 'providers' | 'supplement'> & { models: number };

function readLibraryList(list: unknown): Update {
  const providers = providersSchema.safeParse(list).data;
  if (!providers) throw new Error('it did not send a genai-prices list');
  return { providers, models: providers.reduce((sum, provider) => sum + provider.models.length, 0) };
}

function readSupplementList(list: unknown): Update {
  const supplement = readModelsDev(list);
  const models = Object.keys(supplement).length;
  if (models === 0) throw new Error('it did not send a models.dev list');
  return { supplement, models };
}

export interface Mirrors {
  url?: string;
  modelsDevUrl?: string;
}

/** With a mirror named, no other host is asked. A list that is not downloaded stays as it was. */
export async function refreshPrices(dataDir: string, mirrors: Mirrors): Promise<void> {
  const named = mirrors.url !== undefined || mirrors.modelsDevUrl !== undefined;
  const { url, modelsDevUrl } = named ? mirrors : { url: REMOTE_DATA_JSON_URL, modelsDevUrl: MODELS_DEV_URL };
  const sources = [
    ...(url === undefined ? [] : [{ from: parseUrl('--url', url), read: readLibraryList }]),
    ...(modelsDevUrl === undefined
      ? []
      : [{ from: parseUrl('--models-dev-url', modelsDevUrl), read: readSupplementList }]),
  ];
  const file = join(dataDir, 'prices.json');
  const failures: string[] = [];
  for (const { from, read } of sources) {
    const update = await download(from)
      .then(read)
      .catch(
        (error: unknown) => void failures.push(`cannot refresh prices from ${from.host}: ${describeFailure(error)}.`),
      );
    if (!update) continue;
    const { models, ...lists } = update;
    const earlier = refreshedSchema.safeParse(readRefreshed(file)).data;
    const refreshed: Refreshed = { ...earlier, ...lists, fetchedAt: new Date().toISOString(), builtIn: GENERATED_ON };
    prepareDataFolder(dataDir);
    replaceFile(file, JSON.stringify(refreshed));
    console.log(`Saved the prices of ${plural(models, 'model')} from ${from.host} to ${file}.`);
  }
  if (failures.length === sources.length) throw new UserError(`${failures.join(' ')} The prices in use are unchanged.`);
  for (const failure of failures) warn(`${failure} That list is unchanged.`);
  console.log('New calls use them at once. To price past calls again: harnesscope reanalyse');
}
