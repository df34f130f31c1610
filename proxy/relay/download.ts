import type { ServerResponse } from 'node:http';
import type { Dispatcher } from 'undici';
import { describeFailure } from '../failures.ts';
import { endToEnd, toHeaderMap, headerPairs, type RawHeaders } from '../headers.ts';
import type { Recording } from '../journal/recording.ts';
import type { KeyMask } from './key-mask.ts';

type Controller = Dispatcher.DispatchController;

/** Passes an upstream's answer to the client as it comes, but for its last byte, which waits for the journal. */
export class Download implements Dispatcher.DispatchHandler {
  /** Set once the request has a connection to the upstream. */
  connected = false;
  #controller?: Controller;
  /** Bytes still to come, if the answer stated its length. */
  #remaining = Infinity;
  #lastByte?: Buffer;
  #headIsWaiting = false;

  constructor(
    private readonly response: ServerResponse,
    private readonly recording: Recording,
    private readonly unreachable: (error: Error) => void,
    /** Set for a call that was sent with a held key. */
    private readonly mask?: KeyMask,
  ) {
    response.on('drain', () => this.#controller?.resume()).on('close', () => this.#mirrorAbort());
  }

  onRequestStart(controller: Controller): void {
    this.connected = true;
    this.#controller = controller;
    if (this.response.destroyed) this.#mirrorAbort();
  }

  onResponseStart(controller: Controller, status: number, _: unknown, statusMessage?: string): void {
    if (status < 200) return;
    const raw = endToEnd(this.#decodeHeaders(controller.rawHeaders));
    const headers = toHeaderMap(raw);
    if (this.mask && (headers['content-encoding'] ?? 'identity') !== 'identity') {
      this.#controller = undefined;
      return controller.abort(
        new Error('it compressed an answer unasked, which could hide the key that the proxy holds'),
      );
    }
    this.recording.startResponse(status, headers);
    this.#remaining = Number(headers['content-length'] ?? Infinity);
    this.response.writeHead(status, this.mask ? undefined : statusMessage?.replace(/[^ -~]/g, ''), raw);
    this.#headIsWaiting = true;
    // If some of the body came with the head, they leave in one packet.
    process.nextTick(() => this.#headIsWaiting && this.response.flushHeaders());
  }

  onResponseData(controller: Controller, received: Buffer): void {
    this.#remaining -= received.length;
    const chunk = this.mask?.pass(received, this.#remaining === 0) ?? received;
    if (chunk.length === 0) return;
    if (this.#remaining === 0) this.#lastByte = chunk.subarray(-1);
    const hasRoom = this.response.write(this.#lastByte ? chunk.subarray(0, -1) : chunk);
    // Node holds what is written until the end of this tick, and the first bytes should not wait for that.
    if (this.#headIsWaiting) this.response.socket?.uncork();
    this.#headIsWaiting = false;
    if (!hasRoom && !this.#lastByte) controller.pause();
    this.recording.addResponse(chunk);
  }

  onResponseEnd(controller: Controller): void {
    this.#headIsWaiting = false;
    this.#controller = undefined;
    const rest = this.mask?.flush();
    if (rest?.length) {
      this.recording.addResponse(rest);
      this.#lastByte = rest;
    }
    const trailers = headerPairs(this.#decodeHeaders(controller.rawTrailers));
    // Node sends what was written at the end of this tick, and that must not wait for the disk.
    process.nextTick(() => {
      this.recording.finish('complete');
      if (trailers.length > 0) this.response.addTrailers(trailers);
      this.response.end(this.#lastByte);
    });
  }

  onResponseError(_: Controller, error: Error): void {
    if (this.recording.finished) return;
    if (!this.#controller) return this.unreachable(error);
    this.recording.finish('upstream-reset', `the upstream broke off: ${describeFailure(error)}`);
    if (this.#headIsWaiting) this.response.flushHeaders();
    // What came before the break is delivered, and then the connection ends with the answer unfinished.
    if (this.response.socket) this.response.socket.destroySoon();
    else this.response.destroy();
  }

  #mirrorAbort(): void {
    this.#controller?.abort(new Error('the client left'));
  }

  #decodeHeaders(raw: unknown): RawHeaders {
    const parts = Array.isArray(raw) ? raw.map((part: Buffer | string) => part.toString('latin1')) : [];
    return this.mask ? parts.map(this.mask.inText) : parts;
  }
}
