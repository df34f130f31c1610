<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title?: string;
    subtitle?: string;
    /** The content reaches the edges, as a table does. */
    flush?: boolean;
    actions?: Snippet;
    children: Snippet;
  }

  const { title, subtitle, flush = false, actions, children }: Props = $props();
</script>

<section class={['panel', { flush }]}>
  {#if title}
    <div class="head row">
      <div class="titles">
        <h2>{title}</h2>
        {#if subtitle}<p class="muted small">{subtitle}</p>{/if}
      </div>
      {#if actions}<div class="row">{@render actions()}</div>{/if}
    </div>
  {/if}
  <div class="body">{@render children()}</div>
</section>

<style>
  section {
    min-width: 0;
  }

  .head {
    gap: 8px 16px;
    padding: 14px 16px 0;
  }

  .titles {
    flex: 1 1 200px;
    min-width: 0;
  }

  .body {
    padding: 14px 16px 16px;
  }

  .flush {
    overflow: clip;
  }

  .flush > .head {
    padding-bottom: 10px;
  }

  .flush > .body {
    padding: 0;
  }
</style>
