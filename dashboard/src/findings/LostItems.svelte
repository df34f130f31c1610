<!-- @component A finding's lost sentences, each beside the nearest passage that is left. Minor ones are folded into counts. -->
<script lang="ts">
  import type { Finding } from '../../../schemas/finding.ts';
  import Badge from '../kit/Badge.svelte';
  import Button from '../kit/Button.svelte';
  import CopyButton from '../kit/CopyButton.svelte';
  import { plural } from '../lib/format.ts';
  import { runLink } from '../lib/links.ts';
  import { shared } from '../lib/shared.ts';
  import { countByCategory, formatReminder, lostInstructions } from './wording.ts';

  const { finding, runId }: { finding: Finding; runId: string } = $props();

  const FIRST_FEW = 5;
  let all = $state(false);
  const items = $derived(finding.lostItems ?? []);
  const instructions = $derived(lostInstructions(finding));
  // When messages were lost, only the user's instructions show at first. A cleared tool result has none, so its lines do.
  const first = $derived((finding.keptItems ? items.filter(({ standing }) => standing) : items).slice(0, FIRST_FEW));
  const shown = $derived(all ? items : first);
  const compared = $derived(shown.some(({ closest }) => closest));
</script>

{#if shown.length > 0}
  <div class="lost">
    <div class={['pair heads muted small', { compared }]} aria-hidden="true">
      <span>No longer in the prompt</span>
      {#if compared}<span>Closest passage that is left</span>{/if}
    </div>
    <ol class="bare" aria-label="Lost sentences">
      {#each shown as { text, category, closest, missing }, index (index)}
        <li class={['pair ruled', { compared }]}>
          <p class="item">
            <span><Badge tone={category === 'instruction' ? 'bad' : 'neutral'}>{category}</Badge></span>
            {#if shared || category === 'other'}
              <span class={category}>{text}</span>
            {:else}
              <a class={category} href={runLink(runId, { q: text }, 'map')} title="Show it on the context map">
                {text}
              </a>
            {/if}
          </p>
          {#if compared}
            <p class="closest muted small">
              {#if closest}<q>{closest}</q>{:else}Nothing like it.{/if}
              {#if missing}<span class="missing">Without: <mark>{missing}</mark></span>{/if}
            </p>
          {/if}
        </li>
      {/each}
    </ol>
  </div>
{/if}
{#if instructions.length > 0 || items.length > first.length}
  <div class="row">
    {#if instructions.length > 0}
      <CopyButton text={formatReminder(instructions)}>
        Copy {plural(instructions.length, 'lost instruction')}
      </CopyButton>
    {/if}
    {#if items.length > first.length}
      <Button variant="quiet" onclick={() => (all = !all)}>
        {all ? 'Show fewer' : `Also gone: ${countByCategory(items.slice(first.length))}`}
      </Button>
    {/if}
  </div>
{/if}

<style>
  .lost {
    container-type: inline-size;
  }

  .pair {
    display: grid;
    align-items: baseline;
    gap: 2px 20px;
    padding: 6px 0;
  }

  .item {
    display: grid;
    grid-template-columns: 86px minmax(0, 1fr);
    align-items: baseline;
  }

  .item a:not(:hover) {
    color: inherit;
    text-decoration: none;
  }

  .instruction {
    font-weight: 550;
  }

  .missing {
    display: block;
  }

  @container (width >= 520px) {
    .compared {
      grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
    }
  }

  @container (width < 520px) {
    .heads span + span {
      display: none;
    }

    .closest {
      padding-left: 86px;
    }

    .closest:has(q)::before {
      content: 'Closest left: ';
    }
  }
</style>
