import type { Block } from '../../../schemas/block.ts';
import type { Hints } from '../../../schemas/reading.ts';
import type { UnthreadedCall } from './arrival.ts';
import { blockKeys, type Outline } from './outline.ts';

const SAMPLES = 8;
const SAMPLE_LENGTH = 32;
const END_BLOCKS = 4;

/** Whether at least half of `text` is somewhere in `others`, judged by evenly spaced samples. */
function mostlyIn(text: string, others: readonly Block[]): boolean {
  const stride = text.length / SAMPLES;
  const length = Math.min(SAMPLE_LENGTH, Math.ceil(stride * 2));
  let found = 0;
  for (let sample = 0; sample < SAMPLES; sample++) {
    const start = Math.min(Math.floor(sample * stride), text.length - length);
    const piece = text.slice(start, start + length);
    if (others.some((other) => other.text.includes(piece))) found++;
  }
  return found >= SAMPLES / 2;
}

function mainTextIn(blocks: readonly Block[], others: readonly Block[]): boolean {
  const longest = blocks.reduce((best, block) => (block.text.length > best.text.length ? block : best));
  return others.some(({ key }) => key === longest.key) || mostlyIn(longest.text, others);
}

/** The same system prompt, allowing for a clock, an edit or a file that was added or dropped. */
export function sameSystem(a: Outline, b: Outline): boolean {
  if (a.system.length === 0 || b.system.length === 0) return a.system.length === b.system.length;
  return mainTextIn(a.system, b.system) || mainTextIn(b.system, a.system);
}

function sameTools(a: Outline, b: Outline): boolean {
  if (a.tools.length === 0 || b.tools.length === 0) return a.tools.length === b.tools.length;
  const names = new Set(a.tools);
  return b.tools.filter((name) => names.has(name)).length * 2 >= Math.min(a.tools.length, b.tools.length);
}

export function sameAgent(a: Outline, b: Outline): boolean {
  return sameTools(a, b) && sameSystem(a, b);
}

/** Whether the request has real tools. A single forced tool is only a way to ask for structured output. */
export function canAct(outline: Outline, forcesTool: boolean | undefined): boolean {
  return outline.tools.length > (forcesTool ? 1 : 0);
}

export function acts({ outline, reading }: UnthreadedCall): boolean {
  return canAct(outline, reading.request.facts.forcesTool);
}

function countIn(blocks: readonly Block[], others: readonly Block[]): number {
  // Most often they stand there in the same order, which needs no set.
  const start = others.findLastIndex(({ key }) => key === blocks[0]?.key);
  if (start >= 0 && blocks.every(({ key }, offset) => key === others[start + offset]?.key)) return blocks.length;
  const keys = blockKeys(others);
  return blocks.filter(({ key }) => keys.has(key)).length;
}

export function holdsAll(others: readonly Block[], blocks: readonly Block[]): boolean {
  return blocks.length === 0 || countIn(blocks, others) === blocks.length;
}

function shareIn(blocks: readonly Block[], others: readonly Block[]): number {
  return countIn(blocks, others) / Math.max(1, blocks.length);
}

/** How much of an earlier prompt's two ends a request still has, from 0 to 1. */
export function shareKept(earlier: Outline, request: Outline): number {
  return (shareIn(earlier.opening, request.opening) + shareIn(earlier.ending, request.ending)) / 2;
}

export function holdsEnd(earlier: Outline, request: Outline): boolean {
  return shareIn(earlier.ending.slice(-END_BLOCKS), request.ending) === 1;
}

export function holdsStart(earlier: Outline, request: Outline): boolean {
  return shareIn(earlier.opening.slice(0, 1), request.opening) === 1;
}

/** Whether the request has nothing after the end of the earlier prompt. */
export function endsAlike(earlier: Outline, request: Outline): boolean {
  return shareIn(request.ending.slice(-END_BLOCKS), earlier.ending) === 1 && holdsEnd(earlier, request);
}

/** 1 when the ids name one speaker, -1 when they name two, and 0 when they do not say. */
export function idAgreement(a: Hints, b: Hints): number {
  if (a.agentId !== b.agentId) return -1;
  if (a.agentId) return 1;
  if (!a.sessionId || !b.sessionId) return 0;
  return a.sessionId === b.sessionId ? 1 : -1;
}
