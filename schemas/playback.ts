import { z } from 'zod';
import type { ResponseFacts } from './reading.ts';

/** How a call was answered on this machine, with no provider and no cost: from a recording, or by a stub. */
export const playbackSchema = z.enum(['replay', 'dry-run']);
export type Playback = z.infer<typeof playbackSchema>;

/** Every answer of a dry run. It also marks a harness's transcript as that of a dry run. */
export const STUB_TEXT = 'This is a harnesscope dry run. No model was called.';

export function asPlayback(origin: string | undefined): Playback | undefined {
  return playbackSchema.options.find((kind) => kind === origin);
}

/** Whether a call's cache figures mean something: the server reported them, or a replay worked them out. */
export function hasCacheFigures({ origin, response }: { origin: string; response: ResponseFacts }): boolean {
  return response.reportsCache || (origin === 'replay' && response.passes.length > 0);
}

/** The SQL condition that a call's row is from a replay or a dry run. */
export const IS_PLAYBACK = "origin IN ('replay', 'dry-run')";
