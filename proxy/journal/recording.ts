import { merge } from '../../catalog/merge.ts';
import { CredentialValues } from '../../catalog/credential-values.ts';
import {
  detectLogin,
  responseWithoutCredentials,
  separateCredentials,
  urlWithoutCredentials,
} from '../../catalog/credentials.ts';
import type { Exchange, HeaderMap, Outcome } from '../../schemas/exchange.ts';
import { FRAME, type Ending, type RequestHead, type ResponseHead } from '../../schemas/journal.ts';
import { Capture } from './capture.ts';
import { timeOrderedId } from './id.ts';
import type { Segment, Span } from './segment.ts';
import type { JournalWriter } from './writer.ts';

/** A request goes to disk while the model thinks. An answer that comes sooner is passed on first. */
const REQUEST_DELAY_MS = 50;
/** A short answer, such as a login's, is searched for credentials whole. A longer one goes to disk in batches. */
const SHORT_ANSWER_BYTES = 16 * 1024;
const BATCH_BYTES = 2 * 1024;
const NEWLINE = 0x0a;
const NO_CREDENTIALS = new CredentialValues([]);

/** What is known when a request begins. It still holds the credentials. */
export interface Opening extends Omit<RequestHead, 'id' | 'startedAt' | 'login'> {
  /** The header that the proxy makes of a user and password in the upstream's URL. */
  addedLogin?: string;
}

/** Writes one exchange to the journal as it happens. No method throws: recording never fails a call. */
export class Recording {
  readonly request = new Capture();

  readonly #response = new Capture();
  readonly #startedAt = Date.now();
  #madeHead?: RequestHead;
  #responseHead: ResponseHead = { status: 0, headers: {} };
  #segment?: Segment;
  readonly #spans = { request: [] as Span[], response: [] as Span[] };
  #timer?: NodeJS.Timeout;
  #requestEnded = false;
  /** The request's body held a credential, which the answer may echo. */
  #mayEcho = false;
  #credentials = NO_CREDENTIALS;
  #writeError?: unknown;
  #ending?: Ending;
  #listener?: (exchange: Exchange) => void;

  constructor(
    private readonly journal: JournalWriter,
    private readonly opening: Opening,
  ) {}

  /** Made when it is first needed, which is after the request has been sent on. */
  get #head(): RequestHead {
    const startedAt = this.#startedAt;
    return (this.#madeHead ??= merge(this.opening, { addedLogin: undefined, id: timeOrderedId(startedAt), startedAt }));
  }

  get finished(): boolean {
    return this.#ending !== undefined;
  }

  /**
   * `listener` hears of the ending before the client does, and can read the bodies only while it runs.
   * If the client has already left, it hears at once of a call that went nowhere.
   */
  whenFinished(listener: (exchange: Exchange) => void): void {
    this.#listener = listener;
    if (this.#ending) listener(this.#exchange({ ...this.#ending, outcome: 'unreachable' }));
  }

  endRequest(): void {
    this.#requestEnded = true;
    if (!this.finished) this.#timer = setTimeout(() => this.#write(() => this.#writeRequest()), REQUEST_DELAY_MS);
  }

  startResponse(status: number, headers: HeaderMap): void {
    this.#responseHead = { status, headers };
  }

  addResponse(chunk: Buffer): void {
    if (this.finished) return;
    this.#responseHead.firstByteMs ??= Date.now() - this.#startedAt;
    this.#response.add(chunk);
    if (this.#segment && this.#response.held >= BATCH_BYTES && this.#canEndBatch(chunk)) {
      this.#write(() => this.#writeResponse(false));
    }
  }

  /** A batch is searched for credentials by itself, so it must be readable alone and must not end inside one. */
  #canEndBatch(chunk: Buffer): boolean {
    const { status, headers } = this.#responseHead;
    if (this.#mayEcho || status >= 400 || this.#response.seen < SHORT_ANSWER_BYTES) return false;
    if (this.#credentials.isEmpty || this.opening.transport === 'websocket') return true;
    return !headers['content-encoding'] && chunk.at(-1) === NEWLINE;
  }

  /** Only the first ending counts. */
  finish(outcome: Outcome, failure?: string): void {
    if (this.finished) return;
    clearTimeout(this.#timer);
    const ending: Ending = { endedAt: Date.now(), outcome, failure: failure && this.#hideInFailure(failure) };
    this.#ending = ending;
    this.#listener?.(this.#exchange(ending));
    this.#write(() => {
      const segment = this.#writeRequest();
      this.#writeResponse(true);
      const responseCutFrom = this.#response.isCut ? this.#response.seen : undefined;
      segment.appendJson(FRAME.ending, { responseCutFrom, ...ending } satisfies Ending);
      this.journal.finish(segment);
    });
    if (this.#writeError) this.journal.drop(this.#segment, this.#writeError);
  }

  /** Hides the credentials of the headers and URL in an error's text. A connection error cannot quote the body. */
  #hideInFailure(failure: string): string {
    const head = { ...this.opening.request, body: Buffer.alloc(0) };
    return separateCredentials(head, this.opening.addedLogin).credentials.hideInText(failure);
  }

  #write(step: () => void): void {
    try {
      if (this.#writeError) return;
      step();
      this.#segment?.flush();
    } catch (error) {
      this.#writeError = error;
    }
  }

  #writeRequest(): Segment {
    if (this.#segment) return this.#segment;
    const segment = (this.#segment = this.journal.open(this.#head.id, this.opening.content === 'none'));
    const sent = merge(this.opening.request, { body: this.request.borrow(), cutFrom: this.#requestCutFrom() });
    const separated = separateCredentials(sent, this.opening.addedLogin);
    const { body, ...request } = separated.request;
    const head = merge(this.#head, {
      upstream: urlWithoutCredentials(this.#head.upstream),
      login: detectLogin(sent),
      request,
    });
    segment.appendJson(FRAME.requestHead, head);
    this.#spans.request.push(segment.append(FRAME.requestBody, body));
    this.#madeHead = head;
    this.#credentials = separated.credentials;
    this.#mayEcho = body !== sent.body;
    this.request.release();
    return segment;
  }

  #requestCutFrom(): number | undefined {
    const declared = this.#requestEnded ? 0 : Number(this.opening.request.headers['content-length']) || 0;
    const length = Math.max(declared, this.request.seen);
    return length > this.request.held ? length : undefined;
  }

  #writeResponse(isLast: boolean): void {
    const segment = this.#writeRequest();
    let body = this.#response.bytes();
    const isFirst = this.#spans.response.length === 0;
    const isWhole = isFirst && isLast;
    if (isFirst) {
      const searched = merge(this.#responseHead, { body: isWhole ? body : Buffer.alloc(0) });
      const { body: safeBody, ...head } = responseWithoutCredentials(searched, this.#credentials);
      segment.appendJson(FRAME.responseHead, head);
      this.#responseHead = head;
      if (isWhole) body = safeBody;
    }
    if (!isWhole) body = this.#credentials.hideInBody(body, false);
    this.#spans.response.push(segment.append(FRAME.responseBody, body));
    this.#response.release();
  }

  /** Bodies are read back from the disk only if they are asked for. */
  #exchange(ending: Ending): Exchange {
    const { firstByteMs, ...response } = this.#responseHead;
    const withBody = <Head>(head: Head, spans: Span[], rest: Capture): Head & { body: Buffer } => {
      const read = (): Buffer =>
        Buffer.concat([...spans.flatMap((span) => this.#segment?.read(span) ?? []), rest.bytes()]);
      return {
        get body() {
          return read();
        },
        ...head,
      };
    };
    return {
      firstByteMs,
      ...this.#head,
      ...ending,
      request: withBody(this.#head.request, this.#spans.request, this.request),
      response: withBody(response, this.#spans.response, this.#response),
    };
  }
}
