import { LRUCache } from 'lru-cache';
import { findTranscriptFormat } from '../../catalog/transcripts/index.ts';
import type { SubagentEvent, TranscriptChunk, TranscriptEvent, TranscriptReader } from '../../schemas/transcript.ts';
import { UserError } from '../../schemas/user-error.ts';
import { Conversation } from '../analysis/transcripts/conversation.ts';

/** More transcripts than harnesses write to at once. An evicted one is read again from its stored lines. */
const TRANSCRIPTS_KEPT_OPEN = 16;

interface OpenTranscript {
  reader: TranscriptReader;
  conversation: Conversation;
  /** As of the last line read, which is ahead of `conversation` until the events are applied. */
  sessionId: string;
}

/** A chunk's events, yet to be applied to its conversation. */
export interface ReadChunk {
  transcriptId: string;
  conversation: Conversation;
  events: { event: TranscriptEvent; sessionId: string }[];
  /** The session that the chunk ends in. A fork may open with lines of another. */
  sessionId: string;
  /** The time of calls that have none. */
  undatedAt: number;
  findSubagent(agentId: string): SubagentEvent | undefined;
}

function openTranscript({ id, format: name, path }: TranscriptChunk): OpenTranscript {
  const format = findTranscriptFormat(name);
  if (!format) throw new UserError(`this version cannot read transcripts of the format "${name}".`);
  return { reader: format.open(path), conversation: new Conversation(id, format), sessionId: id };
}

function readChunk(open: OpenTranscript, chunk: TranscriptChunk): Omit<ReadChunk, 'findSubagent'> {
  const events: ReadChunk['events'] = [];
  const collect = (read: () => TranscriptEvent[]): void => {
    try {
      for (const event of read()) {
        if (event.type === 'session') open.sessionId = event.sessionId ?? open.sessionId;
        events.push({ event, sessionId: open.sessionId });
      }
    } catch {
      // Like a line of an unknown kind, one that a reader fails on is kept and skipped.
    }
  };
  // Taken out of the chunk, which is held until it is saved, so that they are collected young.
  const records = chunk.records?.splice(0);
  chunk.lines.forEach((line, index) =>
    collect(() => open.reader.read(records?.[index] ?? JSON.parse(line.toString()))),
  );
  if (chunk.end) collect(() => open.reader.flush());
  const { conversation, sessionId } = open;
  return { transcriptId: chunk.id, conversation, events, sessionId, undatedAt: Math.round(chunk.modifiedAt ?? 0) };
}

/** Turns transcripts' lines into events, and remembers where it was in the recent ones. */
export class TranscriptReading {
  readonly #open = new LRUCache<string, OpenTranscript>({ max: TRANSCRIPTS_KEPT_OPEN });
  /** By agent id. A parent's file may be the one that names a subagent. */
  readonly #subagents = new LRUCache<string, SubagentEvent>({ max: 5000 });

  has(transcriptId: string): boolean {
    return this.#open.has(transcriptId);
  }

  forget(transcriptId: string): void {
    this.#open.delete(transcriptId);
  }

  read(chunk: TranscriptChunk): ReadChunk {
    const open = (chunk.restart ? undefined : this.#open.get(chunk.id)) ?? openTranscript(chunk);
    this.#open.set(chunk.id, open);
    const read = readChunk(open, chunk);
    for (const { event } of read.events) {
      if (event.type === 'subagent')
        this.#subagents.set(event.agentId, { ...this.#subagents.get(event.agentId), ...event });
    }
    return { ...read, findSubagent: (agentId) => this.#subagents.get(agentId) };
  }
}
