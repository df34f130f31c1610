import { groupBy } from '../../../catalog/group-by.ts';
import { memoise } from '../../../catalog/memoise.ts';
import type { Block } from '../../../schemas/block.ts';
import type { Occurrence } from '../../../schemas/run.ts';
import { pairResults } from './pair-results.ts';

const withoutMarker = memoise(({ cacheMarker, ...rest }: Block): Block => rest);
const unmarked = (block: Block): Block => (block.cacheMarker ? withoutMarker(block) : block);

function isSentAlike(a: Block, b: Block): boolean {
  return (
    a.spelling === b.spelling &&
    a.bareString === b.bareString &&
    a.fields === b.fields &&
    a.opensMessage === b.opensMessage &&
    a.opaqueLength === b.opaqueLength &&
    a.tool?.deferred === b.tool?.deferred
  );
}

/** Reuses the earlier occurrence if the block is sent exactly as before, and otherwise copies it under the same id. */
function carry(earlier: Occurrence, block: Block): Occurrence {
  if (earlier.block === block || isSentAlike(earlier.block, block)) return earlier;
  return { ...earlier, block: unmarked(block) };
}

/**
 * Matches a prompt's blocks with those of the previous prompt. What has no match there gets a new id.
 * The first `unchanged` blocks are known to be as they were, and are not looked at.
 */
export function align(
  previous: readonly Occurrence[],
  blocks: readonly Block[],
  nextId: () => number,
  unchanged = 0,
): Occurrence[] {
  const aligned = previous.slice(0, unchanged);
  for (const block of blocks.slice(unchanged)) {
    const earlier = previous[aligned.length];
    if (!earlier || (earlier.block !== block && earlier.block.key !== block.key)) break;
    aligned.push(carry(earlier, block));
  }
  // The earliest last, so that repeats of one text are matched in order.
  const unmatched = groupBy(previous.slice(aligned.length).reverse(), ({ block }) => block.key);
  const fresh: number[] = [];
  for (const block of blocks.slice(aligned.length)) {
    const earlier = unmatched.get(block.key)?.pop();
    if (!earlier) fresh.push(aligned.length);
    aligned.push(earlier ? carry(earlier, block) : { id: nextId(), block: unmarked(block) });
  }
  pairResults(aligned, fresh);
  return aligned;
}
