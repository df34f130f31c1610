import { setImmediate as nextTurn } from 'node:timers/promises';
import { groupBy } from '../../catalog/group-by.ts';
import type { Call } from '../../schemas/call.ts';
import type { Launch } from '../../schemas/launch.ts';
import { asPlayback } from '../../schemas/playback.ts';
import type { Run, Step } from '../../schemas/run.ts';
import { promptCosts } from '../analysis/attribution/lifetime.ts';
import { listSetups } from '../analysis/layers/setups.ts';
import { historyOverhead, layerPeriodStart, layerTotals } from '../analysis/layers/totals.ts';
import type { LoggedStep, RunLog } from '../analysis/run/run-log.ts';
import { summariseRun } from '../analysis/totals/run-summary.ts';
import { toShownRun } from '../analysis/text-free/copies.ts';
import { stripCall } from '../analysis/text-free/strip.ts';
import { stepToolTotals, toolTotals } from '../analysis/totals/tool-totals.ts';
import { describeCall } from '../analysis/transcripts/twins.ts';
import { callFindingsRow, runFindingsRow } from '../store/findings.ts';
import { callKey, linkRow, type DerivedRows, type Generation } from '../store/generation.ts';
import { callRow, layerRow, runRow, type CallShares } from '../store/rows.ts';
import { encodeStep } from '../store/step-codec.ts';
import type { Analysis } from './exchange-analyser.ts';
import type { RunDirectory } from './run-directory.ts';

export interface StoredStep {
  step: Step;
  run: Run;
}

export interface Saved {
  runIds: string[];
  /** Of live calls only. */
  liveSteps: StoredStep[];
  /** Some of the calls were in the record already, from a transcript. */
  overlaps: boolean;
}

/** How long the analysis may keep the API waiting. */
const TURN_MS = 15;

/** A batch that can never be saved would hold up every later call, so a run whose totals fail goes without them. */
function summaryRow(run: RunLog): object {
  try {
    return runRow(run, summariseRun(run), toolTotals(run), listSetups(run));
  } catch {
    return runRow(run, summariseRun(run, []), [], []);
  }
}

/** Undefined for a request that is no step of a run, and when the sums fail, which must not block the batch. */
function findShares(run: RunLog | undefined, call: Call): CallShares | undefined {
  const step = run?.step(call.id);
  try {
    return (
      run &&
      step && {
        partCosts: promptCosts(run, step).parts,
        tools: stepToolTotals(run, step),
        historyOverhead: historyOverhead(run, step),
      }
    );
  } catch {
    return undefined;
  }
}

/** Only the periods in which these calls started have changed. A run that was played back is no spend. */
function buildLayerRows(run: RunLog | undefined, calls: { call: Call }[]): object[] {
  const periods = new Set(calls.map(({ call }) => layerPeriodStart(call)));
  try {
    return run && !calls.some(({ call }) => asPlayback(call.origin))
      ? [...periods].map((start) => layerRow(run, start, layerTotals(run, start)))
      : [];
  } catch {
    return [];
  }
}

class Pending {
  /** Rows are made last, because a later call may still correct an earlier one. */
  readonly calls = new Map<string, Pick<LoggedStep, 'call' | 'position' | 'findings'>>();
  readonly runs = new Map<string, RunLog>();
  readonly links: object[] = [];
  readonly steps = new Map<string, object>();
  readonly transcripts = new Map<string, object>();
  readonly textFree = new Map<string, { run: RunLog; step: LoggedStep }>();
  readonly proxied: Call[] = [];
  readonly liveSteps: StoredStep[] = [];
  readonly launches = new Map<string, Promise<Launch | undefined>>();
}

/** Analysed calls that wait to be stored as one generation's rows. */
export class DerivedBatch {
  #pending = new Pending();
  #turnEndsAt = 0;

  constructor(
    private readonly generation: Generation,
    private readonly runs: RunDirectory,
  ) {}

  get size(): number {
    return this.#pending.calls.size;
  }

  get isEmpty(): boolean {
    return this.size + this.#pending.transcripts.size === 0;
  }

  /** The new and changed steps of runs that keep no content, which are those runs' raw data. */
  get textFreeSteps(): { run: RunLog; step: LoggedStep }[] {
    return [...this.#pending.textFree.values()];
  }

  /** Read once for each batch. */
  launch(id: string): Promise<Launch | undefined> {
    const found = this.#pending.launches.get(id) ?? this.generation.launch(id);
    this.#pending.launches.set(id, found);
    return found;
  }

  /** `textPieces` has the stored pieces of the call's request, by their text. */
  add({ call, placed, keys, replaced }: Analysis, textPieces?: ReadonlyMap<string, string>): void {
    const pending = this.#pending;
    this.addKeys(call.runId, [callKey(call.id), ...keys]);
    // The row cannot be removed cheaply, so it becomes one that no view shows.
    if (replaced)
      pending.calls.set(replaced.id, { call: { ...replaced, role: 'other' }, position: 0, findings: () => [] });
    if (!placed)
      return void pending.calls.set(call.id, {
        call: call.content ? stripCall(call) : call,
        position: 0,
        findings: () => [],
      });
    const run = this.update(placed.run, [placed.step, ...placed.corrected]);
    const step = run.step(call.id) ?? placed.step;
    pending.steps.set(call.id, { run_id: run.id, call_id: call.id, ...encodeStep(run, step, textPieces) });
    if (call.origin !== 'transcript' && !call.transcriptCallId && !call.person && !call.content)
      pending.proxied.push(call);
    if (call.origin === 'live') pending.liveSteps.push({ step, run });
  }

  /** For steps whose calls or findings have changed. Returns the run as it is stored. */
  update(working: RunLog, changed: LoggedStep[]): RunLog {
    const pending = this.#pending;
    const run = toShownRun(working, changed);
    this.runs.changed(working);
    pending.runs.set(run.id, run);
    for (const step of run === working ? changed : changed.flatMap(({ call }) => run.step(call.id) ?? [])) {
      pending.calls.set(step.call.id, step);
      if (run !== working) pending.textFree.set(step.call.id, { run, step });
    }
    return run;
  }

  /** For a run that is not analysed again, only given its rows. */
  addStoredRun(working: RunLog): void {
    const run = this.update(working, []);
    for (const step of run.steps) {
      this.addKeys(run.id, [callKey(step.call.id)]);
      this.#pending.calls.set(step.call.id, step);
      this.#pending.steps.set(step.call.id, { run_id: run.id, call_id: step.call.id, ...encodeStep(run, step) });
    }
  }

  addKeys(runId: string, keys: string[]): void {
    for (const key of keys) this.#pending.links.push(linkRow(key, runId));
  }

  /** Notes that a transcript holds calls of a run: its own, or `copied` ones. */
  addTranscript(row: { transcript_id: string; session_id: string; run_id: string; copied: boolean }): void {
    this.#pending.transcripts.set(`${row.transcript_id} ${row.run_id} ${row.copied}`, row);
  }

  /** Yields to the event loop after `TURN_MS` of analysis, so that the API can answer. */
  async pause(): Promise<void> {
    if (performance.now() < this.#turnEndsAt) return;
    await nextTurn();
    this.#turnEndsAt = performance.now() + TURN_MS;
  }

  /** Empties the batch, and returns what writes it. Calls may be added while that runs. */
  take(): () => Promise<Saved> {
    const { calls, runs, links, steps, transcripts, proxied, liveSteps } = this.#pending;
    this.#pending = new Pending();
    const rows: DerivedRows = {
      links,
      transcript_runs: [...transcripts.values()],
      step_rows: [...steps.values()],
      layer_rows: [...groupBy(calls.values(), ({ call }) => call.runId)].flatMap(([id, own]) =>
        buildLayerRows(runs.get(id), own),
      ),
      run_rows: [...runs.values()].map(summaryRow),
      call_rows: [...calls.values()].map(({ call, position, findings }) =>
        callRow(call, position, findings(), findShares(runs.get(call.runId), call)),
      ),
      finding_rows: [
        ...[...calls.values()].map(({ call, findings }) => callFindingsRow(call, findings())),
        ...[...runs.values()].map(runFindingsRow),
      ],
    };
    return async () => {
      const overlaps = await this.#noteOverlaps(proxied);
      await this.generation.write(rows);
      this.runs.saved((id) => this.#pending.runs.has(id));
      return { runIds: [...runs.keys()], liveSteps, overlaps };
    };
  }

  async #noteOverlaps(proxied: Call[]): Promise<boolean> {
    const { overlaps } = this.generation;
    const answered = proxied.filter(({ status }) => status < 300);
    if (answered.length === 0 || !(await overlaps.has('transcript'))) return false;
    const twins = await overlaps.findTwins('transcript', answered.map(describeCall));
    const runIds = new Set(answered.flatMap(({ runId }, index) => (twins[index] ? [runId, twins[index].runId] : [])));
    if (runIds.size > 0) await overlaps.note([...runIds]);
    return runIds.size > 0;
  }
}
