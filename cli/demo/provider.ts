import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '../../catalog/formats/common/json.ts';
import { toServerSentEvents } from '../../catalog/formats/stubs.ts';
import type { Content, Request } from './messages.ts';
import { createMeter, estimateTokens } from './meter.ts';

export interface DemoProvider {
  url: string;
  /** Sets what the model says to the next request. */
  willAnswer(content: Content[]): void;
  close(): void;
}

function blockEvents(block: Content, index: number): JsonObject[] {
  const [empty, delta] =
    block.type === 'tool_use'
      ? [
          { ...block, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
        ]
      : [
          { ...block, text: '' },
          { ...block, type: 'text_delta' },
        ];
  return [
    { type: 'content_block_start', index, content_block: empty },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

function answerEvents(content: Content[]): JsonObject[] {
  const delta = { stop_reason: content.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn' };
  const usage = { output_tokens: content.reduce((sum, block) => sum + estimateTokens(block), 0) };
  return [...content.flatMap(blockEvents), { type: 'message_delta', delta, usage }, { type: 'message_stop' }];
}

/** A stand-in for a model API on loopback. It reads from a script, taking `answerMs` over each answer. */
export async function startDemoProvider(answerMs = 0): Promise<DemoProvider> {
  const meter = createMeter();
  const script: Content[][] = [];
  const server = createServer(async (incoming, response) => {
    const answer = incoming.method === 'POST' ? script.shift() : undefined;
    if (!answer) return void response.writeHead(404).end('This is the demo provider. It only answers the demo agent.');
    try {
      const request = (await json(incoming)) as Request;
      const usage = { ...meter(request), output_tokens: 1 };
      const message = { id: `msg_${randomUUID()}`, role: 'assistant', model: request.model, content: [], usage };
      await sleep(answerMs / 2);
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.write(toServerSentEvents([{ type: 'message_start', message }]));
      await sleep(answerMs / 2);
      response.end(toServerSentEvents(answerEvents(answer)));
    } catch {
      response.destroy();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    willAnswer: (content) => void script.push(content),
    close: () => server.close().closeAllConnections(),
  };
}
