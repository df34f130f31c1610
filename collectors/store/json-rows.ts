import { sumBy } from '../../catalog/group-by.ts';

/** `JSON.stringify` escapes nothing else as `\ud…`. After a backslash that is itself escaped, it is only text. */
const LONE_SURROGATE = /\\ud(?<=(?:^|[^\\])(?:\\\\)*\\ud)/;

/** Bytes as a value in a row. `encodeRows` need not search them for characters to escape. */
export class Base64 {
  constructor(private readonly parts: readonly Buffer[]) {}

  toJSON(): string {
    return Buffer.concat(this.parts).toString('base64');
  }
}

/** One lone surrogate would fail a whole insert. */
export function wellFormedJson(row: unknown): string {
  const text = JSON.stringify(row);
  if (!LONE_SURROGATE.test(text)) return text;
  return JSON.stringify(row, (_, value: unknown) => (typeof value === 'string' ? value.toWellFormed() : value));
}

function splitRow(row: object): string[] {
  for (const name in row) {
    const value: unknown = row[name as keyof object];
    if (value instanceof Base64)
      return [wellFormedJson({ ...row, [name]: undefined }).slice(0, -1), `,"${name}":"`, value.toJSON(), '"}\n'];
  }
  return [wellFormedJson(row), '\n'];
}

/** As `JSONEachRow`. The rows are never joined into one string, which a single wide character would double in size. */
export function encodeRows(rows: readonly object[]): Buffer {
  const parts = rows.flatMap(splitRow);
  const bytes = Buffer.allocUnsafe(sumBy(parts, (part) => Buffer.byteLength(part)));
  let end = 0;
  for (const part of parts) end += bytes.write(part, end);
  return bytes;
}
