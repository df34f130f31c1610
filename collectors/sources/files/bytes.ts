import { createReadStream } from 'node:fs';
import { Readable, pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { errorMessage } from '../../../schemas/user-error.ts';

const CHUNK_BYTES = 2 ** 18;
const HEAD_BYTES = 256;

interface FileContent {
  /** The first few bytes, which `chunks` gives too. */
  head: Buffer;
  chunks: AsyncGenerator<Buffer>;
  gzipped: boolean;
}

/** A file's content, unpacked if it is gzipped. `onBytes` is told how many bytes were read from the disk. */
export async function openContent(file: string, onBytes?: (count: number) => void): Promise<FileContent> {
  const raw = await peek(readBytes(file, undefined, onBytes));
  const gzipped = raw.head[0] === 0x1f && raw.head[1] === 0x8b;
  return { ...(gzipped ? await peek(gunzip(raw.chunks)) : raw), gzipped };
}

export async function* readBytes(
  file: string,
  start?: number,
  onBytes?: (count: number) => void,
): AsyncGenerator<Buffer> {
  for await (const chunk of createReadStream(file, { start, highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>) {
    onBytes?.(chunk.length);
    yield chunk;
  }
}

export async function* skipBytes(chunks: AsyncIterable<Buffer>, count: number): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    if (chunk.length > count) yield chunk.subarray(count);
    count = Math.max(0, count - chunk.length);
  }
}

/** Undefined if there is more than the limit. */
export async function readWhole(chunks: AsyncIterable<Uint8Array>, mostMb: number): Promise<Buffer | undefined> {
  const held: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    length += chunk.length;
    if (length > mostMb * 2 ** 20) return undefined;
    held.push(chunk);
  }
  return Buffer.concat(held);
}

export function describeReadError(error: unknown): string {
  const damaged = error instanceof Error && 'code' in error && String(error.code).startsWith('Z_');
  return damaged ? `its gzip data is cut or damaged (${error.message})` : errorMessage(error);
}

/** Looks at the start without a second read, which a pipe would not allow. */
async function peek(source: AsyncGenerator<Buffer>): Promise<Omit<FileContent, 'gzipped'>> {
  const first = await source.next();
  const start = first.done ? Buffer.alloc(0) : first.value;
  async function* chunks(): AsyncGenerator<Buffer> {
    try {
      yield start;
      yield* source;
    } finally {
      await source.return(undefined);
    }
  }
  return { head: start.subarray(0, HEAD_BYTES), chunks: chunks() };
}

async function* gunzip(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  // A failure reaches the reader through the last stream.
  yield* pipeline(Readable.from(chunks, { objectMode: false }), createGunzip(), () => undefined);
}
