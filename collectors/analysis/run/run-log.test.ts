import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeSteps, encodeStep } from '../../store/step-codec.ts';
import { align } from '../alignment/align.ts';
import { RunLog } from './run-log.ts';

const block = (text: string, rest = {}) => ({
  key: text,
  spelling: text,
  text,
  part: 'history',
  kind: 'text',
  role: 'user',
  wireType: 'text',
  ...rest,
});
const toolCall = (name: string, callId?: string) =>
  block(`${name} ${callId}`, { kind: 'tool-call', role: 'assistant', tool: { name, callId } });
const result = (text: string, tool: object) => block(text, { kind: 'tool-result', role: 'tool', tool });

function append(run: RunLog, blocks, base = run.steps.at(-1), tokens = 1) {
  const occurrences = align(base?.prompt() ?? [], blocks, () => run.nextEntryId());
  const prompt = occurrences.map((each) => (each.tokens === tokens ? each : { ...each, tokens, measure: 'derived' }));
  return run.append({ call: { id: `call-${run.steps.length}` }, output: [block('answer')], base }, prompt);
}

const textsOf = (entries) => entries.map((entry) => entry.block.text);

test('every prompt comes back, in any order and after being stored', () => {
  const edit = fc.record({
    base: fc.nat(),
    at: fc.nat(),
    remove: fc.nat(3),
    add: fc.array(fc.constantFrom(...'abcdefg'), { maxLength: 3 }),
    tokens: fc.nat(1),
  });
  const property = fc.property(fc.array(edit, { minLength: 30, maxLength: 60 }), (edits) => {
    const [run, sent, rows] = [new RunLog('run', ''), [], []];
    for (const { base, at, remove, add, tokens } of edits) {
      const from = run.steps.at(-1 - (base % 3));
      const texts = textsOf(from?.prompt() ?? []);
      texts.splice(texts.length - (at % (texts.length + 1)), remove, ...add);
      const step = append(
        run,
        texts.map((text) => block(text)),
        from ?? null,
        tokens,
      );
      sent.push(texts);
      const row = encodeStep(run, step);
      rows.push({ call: step.call, prompt: JSON.stringify(row.prompt), texts: row.texts });
    }
    const restored = new RunLog('run', '');
    decodeSteps(
      restored,
      rows,
      rows.flatMap(({ texts }) => texts),
    );
    expect(run.steps.toReversed().map((step) => textsOf(step.prompt()))).toEqual(sent.toReversed());
    expect(restored.steps.map((step) => [step.prompt(), step.change])).toEqual(
      run.steps.map((step) => [step.prompt(), step.change]),
    );
    expect(rows.flatMap((row) => row.texts).sort()).toEqual([...new Set([...sent.flat(), 'answer'])].sort());
  });
  fc.assert(property, { seed: 7, numRuns: 25 });
});

test('a block that only moved is neither added nor removed', () => {
  const run = new RunLog('run', '');
  append(
    run,
    ['a', 'b', 'c', 'gone'].map((text) => block(text)),
  );
  const { change } = append(
    run,
    ['a', 'c', 'b', 'a'].map((text) => block(text)),
  );
  expect([change.commonPrefix, textsOf(change.added), textsOf(change.removed)]).toEqual([1, ['a'], ['gone']]);
});

test('a moved cache marker changes nothing, and a new spelling ends the common prefix', () => {
  const run = new RunLog('run', '');
  const first = append(run, [block('a'), block('b', { cacheMarker: { ttlSeconds: 300 } })]);
  expect(append(run, [block('a'), block('b')]).prompt()[1]).toBe(first.prompt()[1]);
  expect(append(run, [block('a'), block('b', { spelling: 'other' })]).change).toEqual({
    commonPrefix: 1,
    added: [],
    removed: [],
  });
});

test('a result is paired with its call by id, or else by name and order', () => {
  const answered = (blocks) =>
    append(new RunLog('run', ''), blocks)
      .prompt()
      .flatMap(({ answers }) => answers?.text ?? []);
  const byId = [
    toolCall('read', '1'),
    toolCall('read', '2'),
    result('x', { callId: '2' }),
    result('y', { callId: '1' }),
  ];
  expect(answered([...byId, result('orphan', { callId: '3' })])).toEqual(['read 2', 'read 1']);
  const byName = [toolCall('ls'), toolCall('cat'), result('x', { name: 'cat' }), result('y', { name: 'ls' })];
  expect(answered(byName)).toEqual(['cat undefined', 'ls undefined']);
});
