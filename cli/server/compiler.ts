import { setFlagsFromString } from 'node:v8';

/** By major version of Node, since V8 renames these, and complains of a flag that it does not know. Node 24 needs none. */
const OPTIMISE_LATER: Record<string, string> = {
  20: '--interrupt-budget=400000',
  22: '--invocation-count-for-turbofan=20000',
};

/**
 * A call runs through hundreds of small functions a few times each, and optimising them costs more than it saves. This
 * gives all of them quick code, and the best, with less inlining, only to those that stay busy. docs/performance.md has
 * the gain. Call it once the modules are loaded, which it would slow.
 */
export function tuneCompiler(): void {
  const flags = OPTIMISE_LATER[parseInt(process.versions.node)];
  if (flags) setFlagsFromString(`--always-sparkplug --max-inlined-bytecode-size-cumulative=200 ${flags}`);
}
