import type { Part } from '../../../../schemas/block.ts';
import type { FindingKind, PlacedFinding } from '../../../../schemas/finding.ts';
import type { CallSummary } from '../../../../schemas/views/runs.ts';
import { KINDS, PARTS } from '../../lib/words.ts';

/** A call with its place across the chart, which holds the model calls of every thread in order. */
export interface Column {
  at: number;
  call: CallSummary;
}

export interface Lane {
  name: string;
  threads: Column[][];
}

export interface Mark {
  at: number;
  kind: FindingKind;
  harmless?: boolean;
}

/** The horizontal position and width of the bars. */
export interface BarLayout {
  left(at: number): number;
  width: number;
}

const MOST_SUBAGENT_LANES = 6;

const laneEnd = (lane: Lane): number => lane.threads.at(-1)?.at(-1)?.at ?? -1;

/** Subagents share a lane unless they run at the same time. Side jobs all share one. */
export function assignLanes(columns: readonly Column[]): Lane[] {
  const threads = new Map<string, Column[]>();
  for (const column of columns.filter(({ call }) => call.role === 'subagent')) {
    threads.set(column.call.threadId, [...(threads.get(column.call.threadId) ?? []), column]);
  }
  const lanes: Lane[] = [];
  for (const thread of threads.values()) {
    const free = lanes.find((lane) => laneEnd(lane) < (thread[0]?.at ?? 0)) ?? lanes[MOST_SUBAGENT_LANES - 1];
    if (free) free.threads.push(thread);
    else lanes.push({ name: 'subagent', threads: [thread] });
  }
  const jobs = columns.filter(({ call }) => call.role === 'side').map((column) => [column]);
  return jobs.length > 0 ? [...lanes, { name: 'side job', threads: jobs }] : lanes;
}

/** A column has one mark for each kind of finding on it, stacked from the top row with the gravest first. */
export function markRows(columns: readonly Column[], findings: readonly PlacedFinding[]): Mark[][] {
  const found = new Set(findings.map(({ kind, callId }) => `${kind} ${callId}`));
  const harmful = new Set(findings.flatMap(({ kind, callId, harmless }) => (harmless ? [] : `${kind} ${callId}`)));
  const rows: Mark[][] = [];
  for (const { at, call } of columns) {
    const kinds = (Object.keys(KINDS) as FindingKind[]).filter((kind) => found.has(`${kind} ${call.id}`));
    kinds.forEach((kind, row) =>
      (rows[row] ??= []).push({ at, kind, ...(!harmful.has(`${kind} ${call.id}`) && { harmless: true }) }),
    );
  }
  return rows;
}

/** For each column of another thread, the main thread's latest call, which is drawn there faintly. */
export function waitingColumns(columns: readonly Column[]): Column[] {
  let latest: CallSummary | undefined;
  return columns.flatMap(({ at, call }) => {
    if (call.role === 'main') latest = call;
    return latest && latest !== call ? { at, call: latest } : [];
  });
}

/** Many bars as one SVG path, since thousands of elements would be slow. */
export function barsPath(
  columns: readonly Column[],
  bars: BarLayout,
  extent: (call: CallSummary) => [number, number],
): string {
  return columns
    .map(({ at, call }) => {
      const [top, bottom] = extent(call);
      return top < bottom
        ? `M${bars.left(at).toFixed(2)} ${top.toFixed(1)}h${bars.width}V${bottom.toFixed(1)}h${-bars.width}z`
        : '';
    })
    .join('');
}

/** The top and the bottom of a part in a call's stack. */
export function partExtent(call: CallSummary, part: Part, y: (tokens: number) => number): [number, number] {
  const base = PARTS.slice(0, PARTS.indexOf(part)).reduce((total, below) => total + call.parts[below], 0);
  return [y(base + call.parts[part]), y(base)];
}

export function costWithoutBreak({ costUsd, findings }: CallSummary): number {
  return Math.max(0, (costUsd ?? 0) - (findings.find(({ kind }) => kind === 'cache-break')?.costUsd ?? 0));
}

/** The items that lie at least `gap` apart, from the left. */
export function dropCrowded<T>(items: readonly T[], position: (item: T) => number, gap: number): T[] {
  let last = -Infinity;
  return items.filter((item) => {
    if (position(item) - last < gap) return false;
    last = position(item);
    return true;
  });
}
