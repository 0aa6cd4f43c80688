import { html } from './html-template.ts';

export const STYLES = html`<style>
  :root {
    color-scheme: light dark;
    --muted: light-dark(#59636e, #9aa4b0);
    --line: light-dark(#d8dee4, #39414b);
    --panel: light-dark(#f6f8fa, #1b2027);
  }
  body {
    font:
      15px/1.5 system-ui,
      sans-serif;
    max-width: 72rem;
    margin: 2rem auto;
    padding: 0 1rem;
    overflow-wrap: anywhere;
  }
  h2 {
    margin-top: 2.5rem;
    border-bottom: 1px solid var(--line);
  }
  h4 {
    margin: 0;
  }
  p {
    margin: 0.4rem 0;
  }
  a {
    color: inherit;
  }
  table {
    border-collapse: collapse;
    width: 100%;
  }
  th,
  td {
    border-bottom: 1px solid var(--line);
    padding: 0.4rem 0.6rem;
    text-align: left;
    vertical-align: top;
  }
  th,
  .status {
    overflow-wrap: normal;
    white-space: nowrap;
  }
  code,
  pre {
    font:
      12px/1.5 ui-monospace,
      monospace;
  }
  pre {
    background: var(--panel);
    margin: 0.3rem 0;
    padding: 0.4rem 0.6rem;
    white-space: pre-wrap;
  }
  summary {
    cursor: pointer;
    margin: 1rem 0 0.4rem;
  }
  article {
    border-left: 3px solid var(--line);
    margin: 1rem 0;
    padding-left: 1rem;
  }
  .muted,
  figcaption {
    color: var(--muted);
  }
  .status {
    font-weight: 600;
  }
  .passed {
    color: light-dark(#1a7f37, #4ac26b);
  }
  .failed,
  .error {
    color: light-dark(#cf222e, #ff7b72);
  }
  .warned,
  .warning {
    color: light-dark(#9a6700, #e3b341);
  }
  .skipped {
    color: var(--muted);
  }
  .checklist td:nth-child(2) {
    width: 32%;
  }
  .checklist td:first-child {
    white-space: nowrap;
  }
  .shots {
    display: grid;
    gap: 1rem;
    grid-template-columns: repeat(auto-fill, minmax(min(30rem, 100%), 1fr));
  }
  figure {
    margin: 0;
  }
  img {
    border: 1px solid var(--line);
    max-width: 100%;
  }
</style>`;
