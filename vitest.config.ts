import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const SOURCES = ['schemas', 'catalog', 'proxy', 'collectors', 'dashboard', 'cli'];
/** What shows that a test opens a store or starts a process. */
const IS_SLOW =
  /\b(startCollector|storeSuite|openStore|startProduct|startCommand|bundleScript|BIN)\b|node:child_process/;

const testsIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.test.ts'))
    .map((name) => `${folder}/${name}`);

const unitTests = SOURCES.flatMap(testsIn);
const quickTests = unitTests.filter((file) => !IS_SLOW.test(readFileSync(file, 'utf8')));

/** The quick files keep every core busy while the last slow ones end. */
class QuickLast extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number =>
      Number(quickTests.some((file) => moduleId.endsWith(`/${file}`)));
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

// Modes and not projects, since each project would compile and load the product again.
export default defineConfig(({ mode }) => ({
  test: {
    include: mode === 'quick' ? quickTests : [...unitTests, ...testsIn('test')],
    globalSetup: mode === 'quick' ? [] : ['test/kit/global-setup.ts'],
    sequence: { sequencer: QuickLast },
    // One more than there are cores, since a test of real processes often waits.
    maxWorkers: availableParallelism() + (mode === 'quick' ? 0 : 1),
    // Generous, so that a busy machine fails nothing. No test measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    // Loading the analysis anew for each file would take longer than the tests themselves.
    isolate: false,
  },
}));
