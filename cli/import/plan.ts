import { realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { TRANSCRIPT_FORMATS } from '../../catalog/transcripts/index.ts';
import { describeReadError } from '../../collectors/sources/files/bytes.ts';
import { findTranscripts, listFiles, listPlaces } from '../../collectors/sources/transcripts/find.ts';
import { identifyFile } from '../../collectors/sources/transcripts/identify.ts';
import { UserError, errorMessage } from '../../schemas/user-error.ts';

const IN_A_FOLDER = { files: /\.(?:jsonl?|ndjson|har|db|aider\.chat\.history\.md)(?:\.gz)?$/i, depth: 12 };
const HARNESS_TITLES = new Intl.ListFormat('en-GB').format(TRANSCRIPT_FORMATS.map(({ title }) => title));

const WHAT_IMPORT_READS = `import reads the transcripts of ${HARNESS_TITLES}, exchange files and HAR files`;

/** Files sorted by who reads them: the collector opens transcripts, and this command uploads exchange files. */
export interface ImportPlan {
  transcripts: string[];
  exchanges: { path: string; size: number }[];
  problems: string[];
  /** Files in a folder that are of no known format. */
  otherFiles: number;
}

/** The files that were named, or with none, every transcript that this user's harnesses have. */
export async function planImport(names: string[]): Promise<ImportPlan> {
  const plan: ImportPlan = { transcripts: [], exchanges: [], problems: [], otherFiles: 0 };
  if (names.length === 0) plan.transcripts = (await findTranscripts(listPlaces())).map((file) => file.path);
  // Every name is checked first, so that a mistyped one imports nothing.
  const named = await Promise.all(
    names.map(async (name) => ({
      name,
      stats: await stat(name).catch((error: NodeJS.ErrnoException) => {
        throw new UserError(`cannot read ${name}: ${error.code === 'ENOENT' ? 'no such file' : errorMessage(error)}.`);
      }),
    })),
  );
  for (const { name, stats } of named) {
    if (stats.isDirectory()) await addFolder(plan, name);
    else if (stats.isFile()) await addFile(plan, { path: name, size: stats.size }, true);
    // A pipe can be read only once.
    else plan.exchanges.push({ path: name, size: 0 });
  }
  return plan;
}

async function addFolder(plan: ImportPlan, folder: string): Promise<void> {
  const countPlanned = (): number => plan.transcripts.length + plan.exchanges.length;
  const before = countPlanned();
  for (const file of await listFiles({ folder, ...IN_A_FOLDER })) await addFile(plan, file, false);
  if (countPlanned() === before) plan.problems.push(`${folder}: nothing to import here; ${WHAT_IMPORT_READS}`);
}

async function addFile(plan: ImportPlan, file: { path: string; size: number }, wasNamed: boolean): Promise<void> {
  try {
    const { kind } = await identifyFile(file.path);
    const isWantedDatabase = kind === 'database' && (wasNamed || /opencode/i.test(file.path));
    if (kind === 'exchanges' || (kind === 'unreadable' && wasNamed)) plan.exchanges.push(file);
    else if (kind === 'lines' || kind === 'document' || kind === 'text' || isWantedDatabase)
      // `/dev/stdin` means another file in the collector's process.
      plan.transcripts.push(file.path.startsWith('/dev/') ? await realpath(file.path) : path.resolve(file.path));
    else if (wasNamed) plan.problems.push(`${file.path}: not a known format; ${WHAT_IMPORT_READS}`);
    else plan.otherFiles++;
  } catch (error) {
    plan.problems.push(`${file.path}: ${describeReadError(error)}`);
  }
}
