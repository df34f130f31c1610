<script lang="ts">
  import GitCompareArrows from '@lucide/svelte/icons/git-compare-arrows';
  import Button from '../kit/Button.svelte';
  import { pageLink } from '../lib/links.ts';

  const { picked, onclear }: { picked: string[]; onclear: () => void } = $props();
  const [a, b] = $derived(picked.map((id) => `run:${id}`));
</script>

<div class="row panel floating">
  <span role="status">{b ? 'Two runs picked' : 'Pick one more'}</span>
  <Button variant="quiet" onclick={onclear}>Clear</Button>
  <Button variant="primary" icon={GitCompareArrows} disabled={!b} href={pageLink('/compare', { a, b })}>Compare</Button>
</div>

<style>
  div {
    position: sticky;
    z-index: 2;
    bottom: 16px;
    justify-self: center;
    padding: 8px 8px 8px 16px;
    border-color: var(--border-strong);
  }
</style>
