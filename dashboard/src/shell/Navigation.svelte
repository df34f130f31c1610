<script lang="ts">
  import Bell from '@lucide/svelte/icons/bell';
  import Keyboard from '@lucide/svelte/icons/keyboard';
  import Users from '@lucide/svelte/icons/users';
  import Badge from '../kit/Badge.svelte';
  import Button from '../kit/Button.svelte';
  import { live } from '../lib/live.svelte.ts';
  import { router } from '../lib/router.svelte.ts';
  import { viewer } from '../lib/viewer.svelte.ts';
  import TopBar from './TopBar.svelte';
  import NewAlerts from './NewAlerts.svelte';

  const { showHelp }: { showHelp: () => void } = $props();

  const links = $derived([
    ['/', 'Overview'],
    ['/runs', 'Runs'],
    ['/search', 'Search'],
    ['/tools', 'Tools'],
    ['/compare', 'Compare'],
    ['/costs', 'Costs'],
    ...(viewer.person ? [] : [['/budgets', 'Budgets']]),
    ['/watches', 'Watches'],
    ...(viewer.isTeam ? [['/people', viewer.person || 'People']] : []),
  ]);
  const STATUS = {
    connecting: { name: 'Connecting', tone: 'neutral' },
    live: { name: 'Live', tone: 'good' },
    reconnecting: { name: 'Reconnecting', tone: 'warn' },
  } as const;

  const section = $derived(`/${router.path.split('/')[1]}`.replace('/calls', '/runs'));
  let permission = $state(globalThis.Notification?.permission);
</script>

<TopBar>
  <nav aria-label="Pages">
    {#each links as [href, name] (href)}
      <a {href} aria-current={href === section ? 'page' : undefined}>{name}</a>
    {/each}
  </nav>
  {#snippet controls()}
    {#if viewer.isOwner}<NewAlerts />{/if}
    <span role="status"><Badge tone={STATUS[live.status].tone} dot>{STATUS[live.status].name}</Badge></span>
    {#if permission === 'default'}
      <Button
        variant="quiet"
        icon={Bell}
        label="Notify me of alerts"
        onclick={async () => (permission = await Notification.requestPermission())}
      />
    {/if}
    <span class="wide-only">
      <Button variant="quiet" icon={Keyboard} label="Keyboard shortcuts" onclick={showHelp} />
    </span>
    {#if viewer.isOwner && !viewer.isTeam}
      <span class="wide-only"><Button variant="quiet" icon={Users} label="Add people" href="/people" /></span>
    {/if}
  {/snippet}
</TopBar>

<style>
  nav {
    display: flex;
    gap: 2px;
    overflow-x: auto;
  }

  nav a {
    padding: 5px 11px;
    border-radius: var(--radius-small);
    color: var(--muted);
    font-weight: 500;
    text-decoration: none;
    outline-offset: -2px;
  }

  nav a:hover,
  nav a[aria-current] {
    color: var(--text);
  }

  nav a[aria-current] {
    background: var(--sunken);
  }

  [role='status'] {
    margin-right: 6px;
  }

  @media (max-width: 980px) {
    nav {
      order: 1;
      width: 100%;
    }
  }

  @media (max-width: 680px) {
    nav {
      display: grid;
      grid-template-columns: repeat(4, 1fr);
      text-align: center;
    }

    nav a {
      padding-inline: 0;
    }
  }
</style>
