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

/** Most code in a test runs too briefly to repay the optimising compiler. Node 22 renamed the flag that holds it back. */
const V8_FLAGS = [
  '--min-semi-space-size=32',
  '--max-semi-space-size=64',
  '--no-parallel-scavenge',
  '--always-sparkplug',
  ...(process.versions.node.startsWith('20.') ? ['--interrupt-budget=800000'] : []),
];

/** Makes glibc keep the large buffers that each query takes and frees, in place of asking the kernel again. */
const KEEP_FREED_MEMORY = {
  MALLOC_MMAP_THRESHOLD_: String(32 * 2 ** 20),
  MALLOC_TRIM_THRESHOLD_: String(512 * 2 ** 20),
  MALLOC_TOP_PAD_: String(16 * 2 ** 20),
};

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
    execArgv: V8_FLAGS,
    env: KEEP_FREED_MEMORY,
    // Generous, so that a busy machine fails nothing. No test measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    // Loading the analysis anew for each file would take longer than the tests themselves.
    isolate: false,
  },
}));
