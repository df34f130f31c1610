import type { Run, Step } from '../../../schemas/run.ts';

/** The run's one instance of a class. It may be dropped at any time, so it holds only what the steps can give again. */
export function runState<State>(run: Run, Kind: new () => State): State {
  if (!run.state.has(Kind)) run.state.set(Kind, new Kind());
  return run.state.get(Kind) as State;
}

class Totals extends Map<object, { total: unknown; added: number }> {}

/** A total over a run's first `count` steps that is kept up as the run grows, so asking costs only the new steps. */
export function runningTotal<Total extends { add(step: Step, run: Run): void }>(
  run: Run,
  Kind: new () => Total,
  count = run.steps.length,
): Total {
  const totals = runState(run, Totals);
  const kept = totals.get(Kind) ?? { total: new Kind(), added: 0 };
  totals.set(Kind, kept);
  const total = kept.total as Total;
  while (kept.added < count) {
    const step = run.steps[kept.added];
    if (!step) break;
    kept.added++;
    total.add(step, run);
  }
  return total;
}
