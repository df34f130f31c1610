import type { Block } from './block.ts';
import type { Hints, ResponseFacts } from './reading.ts';

/** What a transcript says about its conversation. A later event adds to an earlier one, and may repeat it. */
export interface SessionEvent {
  type: 'session';
  /** Shared by a main conversation and its subagents, and equal to `Hints.sessionId` where the wire has one. */
  sessionId?: string;
  /** The working folder's path. */
  folder?: string;
  harnessVersion?: string;
}

/** Names the conversation that an event belongs to. One file can hold several, and the main one has no `agentId`. */
export interface InThread {
  /** Equal to `Hints.agentId` where the wire has one. */
  agentId?: string;
}

/** What is known of a subagent. */
export interface SubagentEvent {
  type: 'subagent';
  agentId: string;
  name?: string;
  parentAgentId?: string;
  /** The tool call that started it. A parent's file may be the one that says so. */
  toolCallId?: string;
}

/** Blocks that join the end of the context. */
export interface AppendEvent extends InThread {
  type: 'append';
  blocks: Block[];
}

/** One model call. Its prompt is the context so far, and its blocks then join the context, unless it has a `job`. */
export interface AnswerEvent extends InThread {
  type: 'answer';
  /** The same in every file that holds this answer, as a fork's copy does, and different for any other answer. */
  key: string;
  /** The provider's `request-id` header. `facts.id` is set only where it is the provider's own id of the answer. */
  requestId?: string;
  /** The name of a built-in vendor, such as `anthropic`, where the transcript tells. */
  vendor?: string;
  /** Milliseconds since 1970. Unset where the transcript keeps no times. */
  startedAt?: number;
  endedAt?: number;
  /** `passes` is empty where the transcript has no usage. */
  facts: ResponseFacts;
  /** Set where the transcript counts the output alone. */
  outputTokens?: number;
  blocks: Block[];
  /** A side job, which reads the context and adds nothing to it. */
  job?: Hints['job'];
  /** The thread's last answer went on after `flush`: `facts` replace the earlier ones, and `blocks` are the further ones. */
  amends?: boolean;
}

/** The context is cut back to its first `keep` blocks, and `blocks` follow them. Blocks that stay are the same objects. */
export interface RewriteEvent extends InThread {
  type: 'rewrite';
  /** `clearing` empties old tool results. `rewind` returns to an earlier point, or to another branch. `system-prompt` swaps that alone. */
  reason: 'compaction' | 'clearing' | 'rewind' | 'system-prompt';
  keep: number;
  blocks: Block[];
  /** Of a compaction: the block that holds the summary. Its text is empty when the summary is encrypted. */
  summary?: Block;
  /** Of a compaction: the harness kept messages that the transcript does not name or does not hold. */
  keptUnknown?: boolean;
}

export type TranscriptEvent = SessionEvent | SubagentEvent | AppendEvent | AnswerEvent | RewriteEvent;

/** Reads one transcript. It does no I/O, and the same records always give the same events. */
export interface TranscriptReader {
  /** Takes the next line, parsed. A record of an unknown kind or shape gives nothing. */
  read(record: unknown): TranscriptEvent[];
  /** Gives what was held back because an answer can span lines. Reading may go on afterwards. */
  flush(): TranscriptEvent[];
}

/** The next lines of a transcript, exactly as its harness wrote them. */
export interface TranscriptChunk {
  /** The same for every chunk of a transcript, wherever its file is. */
  id: string;
  /** The name of its reader. */
  format: string;
  path: string;
  /** When the file last changed. It dates the calls of a transcript that keeps no times. */
  modifiedAt?: number;
  /** In UTF-8. */
  lines: Buffer[];
  /** The same lines, parsed, if that has been done already. */
  records?: unknown[];
  /** Where to go on reading. It is stored with the lines, and only their source knows what it means. */
  cursor: string;
  /** The cursor that these lines follow. */
  after?: string;
  /** The file was rewritten, and these are its first lines. */
  restart?: boolean;
  /** The file has no more lines for now. */
  end: boolean;
}

/** What came of a chunk. */
export interface TakenChunk {
  chunk: TranscriptChunk;
  runIds: string[];
  /** Calls that were new to the record. */
  calls: number;
  /** Its run was deleted, so nothing was kept. */
  skipped: boolean;
  /** Where to go on reading. A transcript with no answer yet is not kept, and has none. */
  cursor: string | undefined;
}
