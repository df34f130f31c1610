import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';

const POOL_SIZE = `--v8-pool-size=${Math.min(4, availableParallelism() - 1)}`;
/** These can be given only at the start. Young objects get more room in `withRoomyHeap`; the main thread keeps a core. */
export const HEAP_LIMITS = ['--min-semi-space-size=4', '--max-semi-space-size=64', POOL_SIZE];

/** By default V8 lets a busy heap grow to four times what is in use, and collects its young objects on every core. */
export function keepCollectorHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=100 --no-parallel-scavenge');
}

/** For bulk work that a user waits for, in which collecting a small heap would take a quarter of the CPU time. */
export async function withRoomyHeap<Result>(work: () => Promise<Result>): Promise<Result> {
  setFlagsFromString('--semi-space-growth-factor=2 --heap-growing-percent=120 --parallel-scavenge');
  try {
    return await work();
  } finally {
    keepCollectorHeapSmall();
  }
}
