import { expect, test } from 'vitest';
import { Base64, encodeRows } from './json-rows.ts';

test.each([
  ['a lone surrogate', 'a\ud83d', 'a\ufffd'],
  ['a lone surrogate after backslashes', '\\\\\\\udc00', '\\\\\\\ufffd'],
  ['the escape of one, as text', '\\ud83d', '\\ud83d'],
  ['wide characters and line breaks', 'é\n😀', 'é\n😀'],
])('encodes %s', (_, text, stored) => {
  const line = `${JSON.stringify({ text: stored })}\n`;
  expect(encodeRows([{ text }, { text }]).toString()).toBe(line + line);
});

test('encodes bytes as `JSON.stringify` does', () => {
  const row = { id: 'a', bytes: new Base64([Buffer.from('"é'), Buffer.from('\\\n')]) };
  const line = '{"id":"a","bytes":"IsOpXAo="}\n';
  expect(encodeRows([row, row]).toString()).toBe(line + line);
  expect(`${JSON.stringify(row)}\n`).toBe(line);
});
