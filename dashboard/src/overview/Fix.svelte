<!-- @component One repeated fault, with what fixing it would save. -->
<script lang="ts">
  import type { RepeatedFinding } from '../../../schemas/views/overview.ts';
  import MuteButton from '../findings/MuteButton.svelte';
  import Remedy from '../findings/Remedy.svelte';
  import FindingBadge from '../kit/FindingBadge.svelte';
  import { capitalise, formatCount, formatPercent, formatTokens, formatUsd, plural } from '../lib/format.ts';
  import { runLink } from '../lib/links.ts';
  import { runsLink } from '../lib/range.ts';

  const { finding, spentUsd }: { finding: RepeatedFinding; spentUsd: number } = $props();
  const { kind, cause, costUsd, tokens } = $derived(finding);
</script>

<li class="linked ruled">
  <p class="saving">
    {#if costUsd > 0}
      <strong class="number">{formatUsd(costUsd)}</strong>
      <span class="muted small">{formatPercent(costUsd / spentUsd)} of spend</span>
    {:else if tokens > 0 && kind !== 'context-loss'}
      <strong class="number">{formatTokens(tokens)}</strong>
      <span class="muted small">tokens</span>
    {:else}
      <strong class="number">{formatCount(finding.count)}</strong>
      <span class="muted small">{finding.count === 1 ? 'time' : 'times'}</span>
    {/if}
  </p>
  <div class="about">
    <a class="cover" href={runLink(finding.runId, { call: finding.callId })} data-item>
      {capitalise(finding.signature)}
    </a>
    <div class="row muted small">
      <FindingBadge {kind} {cause} />
      {finding.count > finding.runs ? plural(finding.count, 'time') : ''} in
      <a class="all" href={runsLink({ signature: finding.signature })}>{plural(finding.runs, 'run')}</a>
      <MuteButton {finding} />
    </div>
    <p class="two-lines small">{finding.count > 1 ? 'The worst: ' : ''}{finding.message}</p>
    <Remedy text={finding.remedy} />
  </div>
</li>

<style>
  li {
    display: flex;
    gap: 16px;
    padding: 13px 16px;
  }

  .saving {
    display: grid;
    flex: 0 0 92px;
    align-content: start;
  }

  strong {
    font-size: 20px;
    letter-spacing: -0.02em;
    line-height: 1.2;
  }

  .about {
    display: grid;
    gap: 5px;
    min-width: 0;
  }

  .all {
    position: relative;
    z-index: 1;
  }

  @media (max-width: 480px) {
    li {
      flex-direction: column;
      gap: 2px;
    }

    .saving {
      display: flex;
      flex: none;
      align-items: baseline;
      gap: 8px;
    }
  }
</style>
