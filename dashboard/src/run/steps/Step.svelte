<script lang="ts">
  import GitBranch from '@lucide/svelte/icons/git-branch';
  import type { StepView } from '../../../../schemas/views/calls.ts';
  import type { CallSummary, RunDetail } from '../../../../schemas/views/runs.ts';
  import CallNotices from '../../call/CallNotices.svelte';
  import FindingCard from '../../findings/FindingCard.svelte';
  import Badge from '../../kit/Badge.svelte';
  import Tokens from '../../kit/Tokens.svelte';
  import { formatCost, plural, formatDuration, formatPercent, formatUsd } from '../../lib/format.ts';
  import { callLink, runLink } from '../../lib/links.ts';
  import { router } from '../../lib/router.svelte.ts';
  import { cachedShare } from '../../lib/usage.ts';
  import { threadTitle } from '../threads.ts';
  import Messages from './Messages.svelte';

  const { run, call, view, chosen }: { run: RunDetail; call: CallSummary; view: StepView; chosen: boolean } = $props();

  let link: HTMLAnchorElement | undefined = $state();
  const findings = $derived(run.findings.filter(({ callId }) => callId === call.id));
  const started = $derived(
    run.threads
      .filter(({ startedBy }) => startedBy?.callId === call.id)
      .sort((a, b) => (a.position ?? 0) - (b.position ?? 0)),
  );
  // Derived, so that the effect below runs when the choice changes and not on every live update.
  const isChosen = $derived(chosen);

  $effect(() => {
    // Following a link to the step that is already chosen brings it into view again.
    if (!isChosen || !router.visit) return;
    // The arrow keys go on moving through the list of threads.
    if (!document.activeElement?.matches('select')) link?.focus({ preventScroll: true });
    link?.closest('article')?.scrollIntoView();
  });
</script>

<article class={['stack ruled', { chosen }]} aria-label="Step {call.step}">
  <div class="row">
    <h3><a bind:this={link} href={callLink(call.id)} title="Open this call" data-item>Step {call.step}</a></h3>
    {#if call.error}<Badge tone="bad">failed</Badge>{/if}
    {#if call.relation !== 'first' && call.relation !== 'continues'}<Badge>{call.relation}</Badge>{/if}
    <span class="figures muted small">
      {#if call.role === 'other'}
        {call.method} {call.path}
      {:else}
        <span><Tokens value={call.contextTokens} measure={call.usageSource} /> in context</span>
        {#if call.usage.cacheRead + call.usage.cacheWrite > 0}<span>
            {formatPercent(cachedShare(call.usage))} cached
          </span>{/if}
        <span class="wide-only">{formatDuration(call.endedAt - call.startedAt)}</span>
        <span class="cost">{formatUsd(call.costUsd)}</span>
      {/if}
    </span>
  </div>
  {#if findings.length > 0}
    <div class="stack tight findings">
      {#each findings as finding, index (index)}<FindingCard {finding} runId={run.id} />{/each}
    </div>
  {/if}
  {#if view.removedCount > 0}
    <p class="aside row small">
      <a href={callLink(call.id, 'changes')}>{plural(view.removedCount, 'block')} left the prompt or changed</a>
    </p>
  {/if}
  <Messages blocks={view.added} runId={run.id} callId={call.id} />
  <Messages blocks={view.output} runId={run.id} callId={call.id} />
  <CallNotices {call} />
  {#each started as thread (thread.id)}
    <p class="aside row small">
      <GitBranch size={14} />
      <a href={runLink(run.id, { call: thread.id })}>{threadTitle(thread)}</a>
      <span class="muted">{plural(thread.calls, 'call')}, {formatCost(thread)}</span>
    </p>
  {/each}
</article>

<style>
  article {
    gap: 2px;
    padding: 10px 16px 12px;
    scroll-margin-top: calc(var(--top-bar) + var(--steps-bar) - 1px);
  }

  .chosen,
  article:has(h3 a:focus-visible) {
    box-shadow: inset 3px 0 var(--accent);
  }

  h3 {
    white-space: nowrap;
  }

  h3 a:focus-visible {
    text-decoration: underline 2px;
  }

  h3 a {
    outline: none;
    scroll-margin-block: calc(var(--top-bar) + var(--steps-bar) + 12px) 40vh;
  }

  .figures {
    display: flex;
    gap: 12px;
    margin-left: auto;
    font-variant-numeric: tabular-nums;
    overflow-wrap: anywhere;
  }

  .cost {
    color: var(--text);
    font-weight: 550;
  }

  .findings {
    margin: 4px 0 6px;
  }

  .aside {
    gap: 0 7px;
    padding: 3px 0 3px 21px;
  }
</style>
