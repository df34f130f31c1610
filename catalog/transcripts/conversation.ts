import type { Block } from '../../schemas/block.ts';
import type { AnswerEvent, RewriteEvent, TranscriptEvent } from '../../schemas/transcript.ts';

export type Answer = Omit<AnswerEvent, 'type' | 'agentId'>;

/** The context as it once was. It costs nothing to take, since a list of blocks is only ever added to. */
export interface Checkpoint {
  list: readonly Block[];
  length: number;
}

/** Tracks one thread's context, and writes an event for each change to it. */
export class Conversation {
  private list: Block[] = [];

  constructor(
    private readonly events: TranscriptEvent[],
    public agentId?: string,
  ) {}

  get blocks(): readonly Block[] {
    return this.list;
  }

  append(blocks: readonly Block[]): void {
    if (blocks.length === 0) return;
    for (const block of blocks) this.list.push(block);
    this.events.push({ type: 'append', agentId: this.agentId, blocks: [...blocks] });
  }

  answer(answer: Answer): void {
    if (!answer.job) for (const block of answer.blocks) this.list.push(block);
    this.events.push({ type: 'answer', agentId: this.agentId, ...answer });
  }

  checkpoint(): Checkpoint {
    return { list: this.list, length: this.list.length };
  }

  rewind({ list, length }: Checkpoint): void {
    if (list !== this.list || length !== list.length) this.rewrite('rewind', list.slice(0, length));
  }

  /** `blocks` are the whole new context, with the summary among them. */
  compact(blocks: Block[], summary: Block, keptUnknown = false): void {
    this.rewrite('compaction', blocks, { summary, ...(keptUnknown && { keptUnknown }) });
  }

  /** Swaps the results of these tool calls, and drops the images and documents that came with them. */
  clearResults(replacements: ReadonlyMap<string, Block[]>): void {
    const blocks = this.list.flatMap((block) => {
      const replacement = block.part === 'results' && replacements.get(block.tool?.callId ?? '');
      if (!replacement) return [block];
      return block.kind === 'tool-result' ? replacement : [];
    });
    this.rewrite('clearing', blocks);
  }

  /** Swaps each copy of a block in the context for the block itself, which knows what was typed. */
  findOriginals(copies: Block[]): Block[] {
    const originals = new Map(this.list.map((block) => [block.key, block]));
    return copies.map((copy) => {
      const original = originals.get(copy.key);
      originals.delete(copy.key);
      return original && original.tool?.callId === copy.tool?.callId ? original : copy;
    });
  }

  rewrite(reason: RewriteEvent['reason'], blocks: Block[], facts: Partial<RewriteEvent> = {}): void {
    let keep = 0;
    while (keep < blocks.length && blocks[keep] === this.list[keep]) keep++;
    if (keep === blocks.length && keep === this.list.length) return;
    this.list = [...blocks];
    this.events.push({ type: 'rewrite', agentId: this.agentId, reason, keep, blocks: blocks.slice(keep), ...facts });
  }
}

/** Forgets what was set before the compaction before last, so that memory follows the context and not the file. */
export class RecentMap<Value> {
  private current = new Map<string, Value>();
  private previous = new Map<string, Value>();

  get(key: string): Value | undefined {
    return this.current.get(key) ?? this.previous.get(key);
  }

  set(key: string, value: Value): void {
    this.current.set(key, value);
  }

  age(): void {
    this.previous = this.current;
    this.current = new Map();
  }
}
