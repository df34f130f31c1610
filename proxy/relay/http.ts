import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { memoise } from '../../catalog/memoise.ts';
import { merge } from '../../catalog/merge.ts';
import type { Outcome } from '../../schemas/exchange.ts';
import { errorAnswer, send } from '../answers.ts';
import { whyUnreachable } from '../failures.ts';
import type { Target } from '../directory.ts';
import { runCallHooks, type LocalAnswer, type Verdict } from '../hooks.ts';
import { Recording } from '../journal/recording.ts';
import { describeOpening, STOPPED, upstreamHeaders, type RelayContext } from './call.ts';
import { Download } from './download.ts';
import { KeyMask } from './key-mask.ts';
import { Upload } from './upload.ts';

/** One signal serves all the calls of a connection, since making one is slow. */
const whenClosed = memoise((socket: Socket): AbortSignal => {
  const closed = new AbortController();
  socket.once('close', () => closed.abort());
  return closed.signal;
});

/** Relays one request and its response, and records them however they end. */
export function relayHttp(
  context: RelayContext,
  target: Target,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  const opening = describeOpening(request, target, 'http');
  const recording = new Recording(context.journal, opening);
  const upload = new Upload(request, recording);
  let download: Download | undefined;

  /** A provider bills only a request that it got whole, so any other is recorded as not having reached it. */
  function finishEarly(outcome: Outcome, failure: string): void {
    const wasSent = response.headersSent || (download?.connected && request.complete);
    recording.finish(wasSent ? outcome : 'unreachable', failure);
  }

  function cutOff(): void {
    finishEarly('upstream-reset', STOPPED);
    response.destroy();
  }

  function onClose(): void {
    context.inFlight.delete(cutOff);
    if (!response.writableFinished) finishEarly('client-aborted', 'the client closed the connection');
  }

  /** Waits for the request, so that the call is recorded whole although it went nowhere. */
  async function answerLocally(answer: LocalAnswer): Promise<void> {
    upload.stream?.destroy();
    await upload.arrived;
    recording.startResponse(answer.status, answer.headers);
    for (const chunk of answer.chunks) recording.addResponse(chunk);
    recording.finish(answer.outcome, answer.failure);
    send(response, answer);
  }

  function unreachable(error: unknown): void {
    const failure = whyUnreachable(target, error);
    void answerLocally({ ...errorAnswer(target.rest, 502, failure), outcome: 'unreachable', failure });
  }

  function proceed({ answer, settle }: Verdict): void {
    if (settle) recording.whenFinished(settle);
    if (answer) return void answerLocally(answer);
    if (recording.finished) return;
    // Not before the hooks have passed it: a request in the journal at a crash is taken to have been sent.
    void upload.arrived.then(() => request.complete && recording.endRequest());
    const { origin, path } = target;
    const headers = upstreamHeaders(request, target);
    const options = { origin, path, method: opening.request.method, headers, body: upload.stream };
    download = new Download(response, recording, unreachable, target.heldHeaders && new KeyMask(target.heldHeaders));
    try {
      context.dispatchers.for(origin, target.isHttp2).dispatch(options, download);
    } catch (error) {
      unreachable(error);
    }
  }

  context.inFlight.add(cutOff);
  response.sendDate = false;
  response.on('close', onClose);
  const body = (): Promise<Buffer> => upload.arrived.then(() => recording.request.bytes());
  void runCallHooks(context.hooks, merge(opening, { body }), whenClosed(request.socket)).then(proceed);
}
