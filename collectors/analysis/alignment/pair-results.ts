import type { Block } from '../../../schemas/block.ts';
import type { Occurrence } from '../../../schemas/run.ts';

/** The start of the model's last turn before `position`, which is where a result's call nearly always is. */
function turnStart(prompt: readonly Occurrence[], position: number): number {
  let start = position;
  while (start > 0 && prompt[start - 1]?.block.role !== 'assistant') start--;
  while (start > 0 && prompt[start - 1]?.block.role === 'assistant') start--;
  return start;
}

/** Follows the calls from `start` on, and tells each result its call: by id, or else by name and order. */
function pairFrom(prompt: readonly Occurrence[], start: number, results: ReadonlySet<Occurrence>): void {
  const byId = new Map<string, Block>();
  let open: Block[] = [];
  let answering = false;
  for (const occurrence of prompt.slice(start)) {
    const { block } = occurrence;
    if (block.kind === 'tool-call') {
      if (answering) open = [];
      answering = false;
      open.push(block);
      if (block.tool?.callId) byId.set(block.tool.callId, block);
    } else if (block.kind === 'tool-result') {
      answering = true;
      const { callId, name } = block.tool ?? {};
      const byOrder = (call: Block): boolean => !(callId && call.tool?.callId) && (!name || call.tool?.name === name);
      const call = (callId ? byId.get(callId) : undefined) ?? open.find(byOrder);
      open = open.filter((other) => other !== call);
      if (call && results.has(occurrence)) occurrence.answers = call;
    }
  }
}

/** Sets `answers` on the tool results among the `fresh` positions of a prompt. */
export function pairResults(prompt: readonly Occurrence[], fresh: readonly number[]): void {
  const positions = fresh.filter((position) => prompt[position]?.block.kind === 'tool-result');
  if (positions[0] === undefined) return;
  const results = new Set(positions.map((position) => prompt[position] as Occurrence));
  pairFrom(prompt, turnStart(prompt, positions[0]), results);
  if ([...results].some((result) => !result.answers)) pairFrom(prompt, 0, results);
}
