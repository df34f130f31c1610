import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { startCollector } from '../../test/kit/collector.ts';
import { Base64 } from './json-rows.ts';

/** What means something to JSON or to SQL. */
const SIGNS = [...'\'"\\\n\r\t\0,;:{}[]é😀', '\n\n', '\\u0041', '/*', '--'];
const text = fc.string({ unit: fc.constantFrom(...SIGNS), maxLength: 6 });

test('any text is stored exactly: as a string, inside an object and as base64', async () => {
  const collector = await startCollector();
  onTestFinished(collector.close);
  const { database } = collector.store;
  const texts = fc.sample(text, { seed: 1, numRuns: 500 });
  const toObject = (each: string) => ({ [`${each}\ud83d`]: [each, -1] });
  await database.insert(
    'transcript_chunks',
    texts.map((each, number) => ({
      number,
      path: each,
      cursor: toObject(each),
      lines_base64: new Base64([Buffer.from(each)]),
    })),
  );
  expect(await database.query('SELECT path, cursor, lines FROM transcript_chunks ORDER BY number')).toEqual(
    texts.map((each) => ({ path: each, cursor: JSON.stringify(toObject(each)), lines: each })),
  );
});
