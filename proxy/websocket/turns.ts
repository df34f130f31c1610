import { asObject, asText, parseJson } from '../../catalog/formats/common/json.ts';
import type { HeaderMap, Outcome } from '../../schemas/exchange.ts';
import { runCallHooks, type LocalAnswer } from '../hooks.ts';
import { Recording, type Opening } from '../journal/recording.ts';
import { STOPPED, type RelayContext } from '../relay/call.ts';

const ENDINGS = new Set(['response.completed', 'response.incomplete', 'response.failed', 'response.done', 'error']);
/** These start a response or carry its usage, so they get a turn even if none is open. */
const ALWAYS_RECORDED = new Set(['response.created', 'response.completed', 'response.incomplete']);
const NEWLINE = Buffer.from('\n');

interface Turn {
  recording: Recording;
  streamId?: string;
  hasFrames: boolean;
  cutOff(): void;
}

/** A client's socket, joined to an upstream's. */
export interface SocketPair {
  opening: Opening;
  responseHeaders: HeaderMap;
  closed: AbortSignal;
  toUpstream(frame: Buffer, isBinary: boolean): void;
  toClient(frame: Buffer, isBinary: boolean): void;
}

/** Sorts the frames of one WebSocket into turns, each of which is an exchange and passes the hooks. */
export class Turns {
  /** Sent and not yet answered, oldest first. */
  #open: Turn[] = [];
  /** The server may answer this by starting a response of its own accord. */
  #lastSteer?: Buffer;
  #answeredBefore = false;

  constructor(
    private readonly context: RelayContext,
    private readonly sockets: SocketPair,
  ) {}

  /** Returns a promise for a frame that starts a turn, which the hooks may hold back. */
  fromClient(frame: Buffer, isBinary: boolean): Promise<void> | void {
    const { type, streamId } = parseEvent(frame);
    if (type === 'response.steer') this.#lastSteer = frame;
    if (type !== 'response.create') return this.sockets.toUpstream(frame, isBinary);
    const turn = this.#begin(frame, streamId);
    const { opening, closed } = this.sockets;
    return runCallHooks(this.context.hooks, { ...opening, body: async () => frame }, closed).then(
      ({ answer, settle }) => {
        if (closed.aborted) this.#end(turn, 'unreachable', 'the connection closed before the turn was sent');
        if (settle) turn.recording.whenFinished(settle);
        if (turn.recording.finished) return;
        if (answer) return this.#answerLocally(turn, answer);
        this.#markSent(turn);
        this.sockets.toUpstream(frame, isBinary);
      },
    );
  }

  fromUpstream(frame: Buffer, isBinary: boolean): void {
    const { type, streamId } = parseEvent(frame);
    const turn = this.#findTurn(streamId) ?? (ALWAYS_RECORDED.has(type) ? this.#beginUnasked(streamId) : undefined);
    if (turn) this.#add(turn, frame);
    if (turn && ENDINGS.has(type)) this.#end(turn, 'complete');
    this.sockets.toClient(frame, isBinary);
  }

  endAll(outcome: Outcome, failure: string): void {
    for (const turn of this.#open) this.#end(turn, outcome, failure);
  }

  #begin(frame: Buffer, streamId: string | undefined): Turn {
    const recording = new Recording(this.context.journal, this.sockets.opening);
    recording.request.add(frame);
    // The handshake's headers, such as quota figures, are recorded with the first turn only.
    recording.startResponse(101, this.#answeredBefore ? {} : this.sockets.responseHeaders);
    this.#answeredBefore = true;
    const turn: Turn = {
      recording,
      streamId,
      hasFrames: false,
      cutOff: () => this.#end(turn, this.#open.includes(turn) ? 'upstream-reset' : 'unreachable', STOPPED),
    };
    this.context.inFlight.add(turn.cutOff);
    return turn;
  }

  #markSent(turn: Turn): void {
    turn.recording.endRequest();
    this.#open.push(turn);
  }

  /** A steered response has begun unasked. It cannot be refused any more, but it is recorded and counted. */
  #beginUnasked(streamId: string | undefined): Turn {
    const frame = this.#lastSteer ?? Buffer.alloc(0);
    this.#lastSteer = undefined;
    const turn = this.#begin(frame, streamId);
    const call = { ...this.sockets.opening, body: async () => frame };
    const settles = this.context.hooks.map((hook) => hook.onUnaskedCall?.(call));
    turn.recording.whenFinished((exchange) => settles.forEach((settle) => settle?.(exchange)));
    this.#markSent(turn);
    return turn;
  }

  /** A frame that names no stream belongs to the default one, or to the only turn there is. */
  #findTurn(streamId: string | undefined): Turn | undefined {
    const named = this.#open.find((turn) => turn.streamId === streamId);
    return named ?? (streamId === undefined && this.#open.length === 1 ? this.#open[0] : undefined);
  }

  #answerLocally(turn: Turn, answer: LocalAnswer): void {
    const frames = answer.status >= 400 ? [toErrorFrame(answer, turn.streamId)] : answer.chunks;
    for (const frame of frames) this.#add(turn, frame);
    this.#end(turn, answer.outcome, answer.failure);
    for (const frame of frames) this.sockets.toClient(frame, false);
  }

  #add(turn: Turn, frame: Buffer): void {
    if (turn.hasFrames) turn.recording.addResponse(NEWLINE);
    turn.recording.addResponse(frame);
    turn.hasFrames = true;
  }

  #end(turn: Turn, outcome: Outcome, failure?: string): void {
    this.#open = this.#open.filter((other) => other !== turn);
    this.context.inFlight.delete(turn.cutOff);
    turn.recording.finish(outcome, failure);
  }
}

/** An open socket has no status line, so an error's status and headers go inside its JSON. */
function toErrorFrame(
  { status, headers: { 'content-length': _, ...headers }, chunks }: LocalAnswer,
  streamId?: string,
): Buffer {
  const body = JSON.parse(Buffer.concat(chunks).toString()) as object;
  return Buffer.from(JSON.stringify({ ...body, type: 'error', status, headers, stream_id: streamId }));
}

function parseEvent(frame: Buffer): { type: string; streamId?: string } {
  const { type, stream_id: streamId } = asObject(parseJson(frame.toString()));
  return { type: asText(type), streamId: typeof streamId === 'string' ? streamId : undefined };
}
