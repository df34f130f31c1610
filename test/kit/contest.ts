import { AGENT, agent } from './threads.ts';

export const MARKUP = '<img src=x onerror=alert(1)>\u001b[31m';

/** Three runs each of the labels `lean` and `heavy`, whose ids are `lean-0` and so on. */
export function contest() {
  const exchanges = [];
  const tracker = { name: `tracker${MARKUP}`, description: 'Searches the tracker for tickets. '.repeat(200) };
  const setups = {
    lean: AGENT,
    heavy: { system: `${AGENT.system}\nAlways ${MARKUP}`, tools: [...AGENT.tools, tracker] },
  };
  for (const [label, setup] of Object.entries(setups)) {
    for (let n = 0; n < 3; n++) {
      const main = agent('anthropic', 0, { label, ...setup });
      main.useTool('read', { path: 'total.ts' }, `attempt ${n}`, { id: `${label}-${n}`, afterSeconds: n * 3600 });
      if (label === 'heavy') main.useTool('shell', { command: MARKUP }, 'not found');
      main.call('Fixed.');
      exchanges.push(...main.exchanges);
    }
  }
  return exchanges;
}
