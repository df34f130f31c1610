<!-- @component A text of any length, exactly, a page at a time. -->
<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import ChevronsRight from '@lucide/svelte/icons/chevrons-right';
  import { textPattern } from '../../../catalog/text-pattern.ts';
  import Button from '../kit/Button.svelte';
  import CopyButton from '../kit/CopyButton.svelte';
  import { plural } from '../lib/format.ts';
  import { PAGE_LENGTH, pageCount, slicePage } from './paging.ts';

  interface Props {
    text: string;
    label: string;
    /** A text to open at, and mark. */
    find?: string;
  }

  const { text, label, find }: Props = $props();

  const pattern = $derived(find ? textPattern(find) : undefined);
  let wanted = $derived(Math.floor((pattern?.exec(text)?.index ?? 0) / PAGE_LENGTH));
  const last = $derived(pageCount(text) - 1);
  const page = $derived(Math.min(wanted, last));
  const shown = $derived(slicePage(text, page));
  const match = $derived(pattern?.exec(shown));
</script>

<div class="frame">
  {#key page}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls must be reachable by keyboard) -->
    <pre role="group" aria-label={label} tabindex="0">{#if match}{shown.slice(0, match.index)}<mark
          {@attach (mark) => mark.scrollIntoView({ block: 'nearest' })}>{match[0]}</mark
        >{shown.slice(match.index + match[0].length)}{:else}{shown}{/if}</pre>
  {/key}
  <div class="row ruled muted small">
    <span class="length">{plural(text.length, 'character')}</span>
    {#if last > 0}
      <Button
        variant="quiet"
        icon={ChevronLeft}
        label="Previous page"
        disabled={page === 0}
        onclick={() => (wanted = page - 1)}
      />
      <span class="number">Page {page + 1} of {last + 1}</span>
      <Button
        variant="quiet"
        icon={ChevronRight}
        label="Next page"
        disabled={page === last}
        onclick={() => (wanted = page + 1)}
      />
      <Button
        variant="quiet"
        icon={ChevronsRight}
        label="Last page"
        disabled={page === last}
        onclick={() => (wanted = last)}
      />
    {/if}
    <CopyButton variant="quiet" label="Copy the text" {text} />
  </div>
</div>

<style>
  .frame {
    position: relative;
    border-radius: var(--radius-small);
    background: var(--sunken);
  }

  pre {
    max-height: 62vh;
    padding: 8px 12px;
    overflow: auto;
  }

  .row {
    gap: 0 4px;
    padding: 0 4px 0 12px;
  }

  .length {
    margin-right: auto;
  }
</style>
