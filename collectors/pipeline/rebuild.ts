import { runNotesSchema } from '../../schemas/views/runs.ts';
import { isTranscriptCallId } from '../analysis/transcripts/conversation.ts';
import { ANALYSIS_VERSION } from '../analysis/version.ts';
import { tick } from '../store/database.ts';
import { arrivedBefore, notYetDerived } from '../store/exchanges.ts';
import type { Generation } from '../store/generation.ts';
import type { Store } from '../store/store.ts';
import { Recorder, type RecorderNeeds } from './recorder.ts';
import type { WriteQueue } from './write-queue.ts';

/** How late another collector's exchange may be written, or its clock be wrong, and still be caught up with. */
const LATE_MICROSECONDS = 3600e6;

/** A run takes a new id when the proxy's record of its first call arrives, and its notes must follow. */
async function moveNotes({ userData }: Store, generation: Generation): Promise<void> {
  const notes = await userData.list('run-notes', runNotesSchema);
  for (const [oldId, newId] of await generation.runIdsByCall([...notes.keys()].filter(isTranscriptCallId))) {
    if (oldId === newId) continue;
    await userData.put('run-notes', newId, { ...notes.get(oldId), ...notes.get(newId) });
    await userData.remove('run-notes', oldId);
  }
}

/**
 * Derives everything again from the stored bytes, into a generation that no one sees until it is whole. Live calls go
 * on being stored meanwhile. Exchanges go before transcripts, since the proxy's record of a call is the fuller one.
 */
export async function rebuildAll(needs: RecorderNeeds, queue: WriteQueue, signal: AbortSignal): Promise<number> {
  const { store } = needs;
  const begunAt = await queue.run(async (recorder) => {
    await recorder.save();
    await store.dropOtherGenerations();
    return tick();
  });
  const generation = store.generation((await store.current()).number + 1);
  const recorder = new Recorder({ ...needs, saved: (batch) => needs.rebuilt?.(batch) }, generation);
  let calls = await recorder.replayExchanges(store.exchanges.read({ where: arrivedBefore(begunAt) }), signal);
  calls += await recorder.transcripts.replay(await store.transcripts.ids(), signal);
  const textFreeAt = tick();
  calls += await recorder.replayTextFree(await store.textFreeCalls.runIds(), signal);
  await queue.runUpkeep(async () => {
    const late = notYetDerived(generation.number, 'arrival', begunAt - LATE_MICROSECONDS);
    calls += await recorder.replayExchanges(store.exchanges.read({ where: late }));
    const grownSince = begunAt - (store.database.engine.shared ? LATE_MICROSECONDS : 0);
    calls += await recorder.transcripts.replay(await store.transcripts.ids({ grownSince }));
    await recorder.replayTextFree(
      await store.textFreeCalls.runIds(store.database.engine.shared ? grownSince : textFreeAt),
    );
    await store.textFreeCalls.copyLinks(generation.number - 1, generation.number);
    await store.makeCurrent(generation.number, ANALYSIS_VERSION);
    await store.dropOtherGenerations();
    await moveNotes(store, generation);
  });
  return calls;
}

/**
 * Derives again the runs in which the proxy's record of a call came after a transcript's, so that it counts once.
 * The list of that work stays in the store until it is done, so a crash only means doing it again.
 */
export async function rebuildOverlaps(needs: RecorderNeeds, queue: WriteQueue): Promise<boolean> {
  const { store } = needs;
  const current = async (): Promise<Generation> => store.generation((await store.current()).number);
  if ((await (await current()).overlaps.list()).size === 0) return false;
  await queue.runUpkeep(async () => {
    const generation = await current();
    const { keys, runIds, transcriptIds, since } = await generation.overlaps.plan();
    if (keys.length === 0) return;
    await generation.deleteRuns(runIds);
    const recorder = new Recorder({ ...needs, saved: (batch) => needs.rebuilt?.(batch) }, generation);
    await recorder.replayExchanges(
      store.exchanges.read({ where: notYetDerived(generation.number, 'ended_at', since) }),
    );
    await recorder.transcripts.replay(transcriptIds);
    await moveNotes(store, generation);
    await generation.overlaps.finish(keys);
  });
  return true;
}
