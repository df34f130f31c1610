<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import Button from './Button.svelte';

  let { title, open = $bindable(), children }: { title: string; open: boolean; children: Snippet } = $props();

  /** The focus goes to the first field, or else to the dialog, where a typed space presses nothing. */
  function show(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    (dialog.querySelector<HTMLElement>('input, select') ?? dialog).focus();
    return () => {
      dialog.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }
</script>

{#if open}
  <dialog class="panel floating" {@attach show} tabindex="-1" aria-label={title} onclose={() => (open = false)}>
    <div class="stack">
      <div class="head inline">
        <h2>{title}</h2>
        <Button variant="quiet" icon={X} label="Close" onclick={() => (open = false)} />
      </div>
      {@render children()}
    </div>
  </dialog>
{/if}

<style>
  dialog {
    width: min(520px, 100vw - 24px);
    padding: 14px 20px 20px;
    border-radius: 14px;
    color: inherit;
  }

  dialog::backdrop {
    background: #0d0f1680;
  }

  .head {
    justify-content: space-between;
    margin: 0 -8px -6px 0;
  }
</style>
