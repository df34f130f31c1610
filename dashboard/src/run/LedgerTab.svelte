<!-- @component What the user said that still binds, and what became of each statement at every compaction or drop. -->
<script lang="ts">
  import type { LedgerEntry } from '../../../schemas/views/ledger.ts';
  import { formatReminder } from '../findings/wording.ts';
  import Badge from '../kit/Badge.svelte';
  import Button from '../kit/Button.svelte';
  import Card from '../kit/Card.svelte';
  import CopyButton from '../kit/CopyButton.svelte';
  import Empty from '../kit/Empty.svelte';
  import Loaded from '../kit/Loaded.svelte';
  import { api } from '../lib/api.ts';
  import { plural } from '../lib/format.ts';
  import { runLink } from '../lib/links.ts';
  import { Resource } from '../lib/resource.svelte.ts';
  import { router } from '../lib/router.svelte.ts';
  import type { Tone } from '../lib/words.ts';

  const { runId }: { runId: string } = $props();

  const FATES: Record<LedgerEntry['fate'], { name: string; tone: Tone }> = {
    present: { name: 'in the prompt', tone: 'good' },
    quoted: { name: 'quoted', tone: 'good' },
    reworded: { name: 'reworded', tone: 'accent' },
    unknown: { name: 'cannot be told', tone: 'neutral' },
    retracted: { name: 'taken back', tone: 'neutral' },
    'not-found': { name: 'not found', tone: 'bad' },
  };
  const ledger = new Resource(() => api.runs(runId).ledger.get());
  const withRemarks = $derived(router.get('remarks') === 'all');
  const isLost = ({ standing, fate }: LedgerEntry): boolean => standing && fate === 'not-found';
</script>

<Loaded resource={ledger}>
  {#snippet children({ statements })}
    {const lost = $derived(statements.filter(isLost))}
    {const remarks = $derived(statements.filter(({ standing }) => !standing).length)}
    {const shown = $derived([...lost, ...statements.filter((each) => !isLost(each) && (each.standing || withRemarks))])}
    <Card title="What you said" subtitle="Your rules, decisions and facts, and whether the model still has each." flush>
      {#snippet actions()}
        {#if lost.length > 0}
          <CopyButton text={formatReminder(lost.map(({ text }) => text))}>
            Copy {plural(lost.length, 'lost instruction')}
          </CopyButton>
        {/if}
      {/snippet}
      {#if shown.length === 0}
        <Empty title="Nothing that you typed reads as a lasting instruction" />
      {/if}
      <ol class="bare" aria-label="Statements">
        {#each shown as { text, standing, callId, step, fate, losses }, index (index)}
          {const last = $derived(losses.at(-1))}
          <li class="ruled">
            <span><Badge tone={standing ? FATES[fate].tone : 'neutral'}>{FATES[fate].name}</Badge></span>
            <div class="stack tight">
              <p class={{ standing }}>{text}</p>
              {#if last?.closest && last.fate === fate}
                <p class="muted small">
                  {fate === 'reworded' ? 'Now:' : 'Closest left:'} <q>{last.closest}</q>
                  {#if last.missing}Without: <mark>{last.missing}</mark>{/if}
                </p>
              {/if}
              <p class="steps row small">
                <a href={runLink(runId, { call: callId })} data-item>{standing ? 'Said' : 'Remarked'} at step {step}</a>
                {#each losses as loss (loss.callId)}
                  <a href={runLink(runId, { call: loss.callId })}>{FATES[loss.fate].name} at step {loss.step}</a>
                {/each}
              </p>
            </div>
          </li>
        {/each}
      </ol>
      {#if remarks > 0}
        <div class="more">
          <Button variant="quiet" onclick={() => router.set({ remarks: withRemarks ? '' : 'all' })}>
            {withRemarks ? 'Hide' : 'Show'}
            {plural(remarks, 'other remark')} that may still matter
          </Button>
        </div>
      {/if}
    </Card>
  {/snippet}
</Loaded>

<style>
  li {
    display: grid;
    grid-template-columns: 112px minmax(0, 1fr);
    align-items: baseline;
    padding: 10px 16px;
  }

  .steps {
    gap: 0 14px;
  }

  .standing {
    font-weight: 550;
  }
</style>
