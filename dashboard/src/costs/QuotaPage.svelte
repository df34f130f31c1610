<script lang="ts">
  import { NO_QUOTA, QUOTA_METHOD } from '../../../catalog/wording/quota.ts';
  import Card from '../kit/Card.svelte';
  import Empty from '../kit/Empty.svelte';
  import Loaded from '../kit/Loaded.svelte';
  import PageHeader from '../kit/PageHeader.svelte';
  import { api } from '../lib/api.ts';
  import { Resource } from '../lib/resource.svelte.ts';
  import { router } from '../lib/router.svelte.ts';
  import CostsTabs from './CostsTabs.svelte';
  import QuotaCard from './QuotaCard.svelte';

  const report = new Resource(() => api.quota.get({ person: router.optional('person') }));
</script>

<PageHeader title="Quota" subtitle="Which runs used a subscription's current windows." />
<CostsTabs />
<Loaded resource={report}>
  {#snippet children({ windows })}
    {#each windows as quota, index (index)}
      <QuotaCard {quota} />
    {:else}
      <Card><Empty title="No quota is known">{NO_QUOTA}</Empty></Card>
    {/each}
    {#if windows.length > 0}<p class="muted small">{QUOTA_METHOD} Costs are what the API would charge.</p>{/if}
  {/snippet}
</Loaded>
