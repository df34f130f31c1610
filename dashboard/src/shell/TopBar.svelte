<script lang="ts">
  import type { Snippet } from 'svelte';
  import logo from './logo.svg';
  import ThemeButton from './ThemeButton.svelte';

  const { children, controls }: { children: Snippet; controls: Snippet } = $props();
</script>

<header class="row">
  <a class="brand inline" href="/"><img src={logo} alt="" width="24" height="24" />harnesscope</a>
  {@render children()}
  <div class="inline">{@render controls()}<ThemeButton /></div>
</header>

<style>
  header {
    gap: 4px 24px;
    padding: 9px max(clamp(12px, 3vw, 32px), (100% - 1296px) / 2);
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }

  .brand {
    color: inherit;
    font-size: 15px;
    font-weight: 650;
    letter-spacing: -0.02em;
    text-decoration: none;
  }

  div {
    gap: 2px;
    margin-left: auto;
  }

  @media (min-width: 981px) {
    header {
      position: sticky;
      z-index: 5;
      top: 0;
    }
  }
</style>
