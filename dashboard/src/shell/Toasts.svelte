<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import Button from '../kit/Button.svelte';
  import { dismiss, toasts } from '../lib/toasts.svelte.ts';
</script>

<section class="stack tight" aria-label="Notifications" aria-live="polite">
  {#each toasts.shown as { id, title, message, tone, undo } (id)}
    <div class="toast panel floating" data-tone={tone} role={tone === 'good' ? undefined : 'alert'}>
      <p>
        <strong>{title}</strong>
        {#if message}<span class="muted">{message}</span>{/if}
      </p>
      {#if undo}<Button onclick={() => (dismiss(id), undo())}>Undo</Button>{/if}
      <Button variant="quiet" icon={X} label="Dismiss" onclick={() => dismiss(id)} />
    </div>
  {/each}
</section>

<style>
  section {
    position: fixed;
    z-index: 10;
    right: 16px;
    bottom: 16px;
    width: min(400px, 100vw - 32px);
  }

  .toast {
    display: flex;
    align-items: start;
    padding: 8px 8px 8px 14px;
    border-left: 3px solid var(--tone);
  }

  p {
    display: grid;
    flex: 1;
    padding: 5px 0;
  }
</style>
