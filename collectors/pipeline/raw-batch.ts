import type { TranscriptChunk } from '../../schemas/transcript.ts';
import type { Piece } from '../store/bodies/piece.ts';
import { keepWhole, Splitter, type SplitBody } from '../store/bodies/splitter.ts';
import { exchangeRow, type ExchangeRow, type StoredExchange } from '../store/exchanges.ts';
import type { Store } from '../store/store.ts';
import { chunkRow, type ChunkRow } from '../store/transcripts.ts';

/** Exchanges and transcripts' lines that wait to be stored as they are. */
export class RawBatch {
  bytes = 0;
  readonly #splitter = new Splitter();
  #pieces: Piece[] = [];
  #exchanges: ExchangeRow[] = [];
  #chunks: ChunkRow[] = [];

  get isEmpty(): boolean {
    return this.#exchanges.length + this.#chunks.length === 0;
  }

  /** Splitting the request into pieces also parses it. One marked `unread` is kept in one piece. */
  addExchange(stored: StoredExchange): SplitBody {
    const { id, request, response } = stored.exchange;
    const split = stored.unread ? keepWhole(request.body) : this.#splitter.split(request.body);
    this.#exchanges.push(exchangeRow(stored, split.root));
    this.bytes += response.body.length;
    for (const piece of split.newPieces) {
      if (piece.hash === split.root) piece.exchange_id = id;
      this.#pieces.push(piece);
      this.bytes += piece.text.length;
    }
    return split;
  }

  addChunk(chunk: TranscriptChunk, number: number): void {
    this.#chunks.push(chunkRow(chunk, number));
  }

  /**
   * Call it before writing their calls. The journal repeats an exchange until its call is stored, so a crash is safe.
   */
  async writeExchanges(store: Store): Promise<void> {
    const [pieces, exchanges] = [this.#pieces, this.#exchanges];
    [this.#pieces, this.#exchanges, this.bytes] = [[], [], 0];
    await store.exchanges.write(pieces, exchanges);
  }

  /** Write these after their calls. A transcript's lines are read again until they are stored, so a crash is safe. */
  takeChunks(): ChunkRow[] {
    return this.#chunks.splice(0);
  }
}
