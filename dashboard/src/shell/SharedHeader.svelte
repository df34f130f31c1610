<script lang="ts">
  import type { SharedRun } from '../../../schemas/views/share.ts';
  import Badge from '../kit/Badge.svelte';
  import { plural } from '../lib/format.ts';
  import TopBar from './TopBar.svelte';

  const { run }: { run: SharedRun } = $props();
</script>

<TopBar>
  <span class="muted wide-only">A shared run</span>
  {#snippet controls()}
    <Badge tone={run.maskedSecrets > 0 ? 'warn' : 'neutral'} title="Only secrets of known shapes are found.">
      {plural(run.maskedSecrets, 'secret')} masked
    </Badge>
  {/snippet}
</TopBar>
