// Colours are the theme tokens of DSH, so the page follows light and dark.
export const css = `
.au-page,
.au-card {
  display: flex;
  flex-direction: column;
  gap: 12px;
  min-width: 0;
  color: var(--dsw-alias-label-primary);
  font-size: 14px;
  line-height: 22px;
}

.au-page :is(h2, h3, h4, p, ul, pre) {
  margin: 0;
}

.au-page h2 {
  display: flex;
  align-items: center;
  gap: 8px;
  font-size: 18px;
  font-weight: 600;
}

.au-page :is(h3, h4, summary) {
  font-size: 14px;
  font-weight: 500;
}

.au-page :is(pre, ul) {
  font: 12px/18px ui-monospace, SFMono-Regular, Menlo, Consolas, monospace;
  overflow-wrap: anywhere;
}

.au-page ul {
  padding: 4px 0 0 18px;
}

.au-quiet {
  color: var(--dsw-alias-label-tertiary);
  font-size: 13px;
}

.au-row {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 12px;
}

.au-capsule {
  display: inline-flex;
  align-items: center;
  gap: 8px;
  height: 36px;
  padding: 0 14px;
  border: 1px solid var(--dsw-alias-border-l2);
  border-radius: 18px;
  background: none;
  color: var(--dsw-alias-label-secondary);
  font: inherit;
  cursor: pointer;
}

.au-capsule::before {
  content: '';
  box-sizing: border-box;
  width: 10px;
  height: 10px;
  border: 1.5px solid;
  border-radius: 50%;
}

.au-capsule[aria-checked='true'] {
  border-color: currentColor;
  color: var(--dsw-alias-state-business-primary);
}

.au-capsule[aria-checked='true']::before {
  background: currentColor;
}

.au-card {
  gap: 8px;
  padding: 14px 16px;
  border: 1px solid var(--dsw-alias-border-l2);
  border-radius: 12px;
}

.au-card h3 {
  flex: 1;
  font-size: 15px;
}

.au-card progress {
  width: 100%;
  accent-color: var(--dsw-alias-state-business-primary);
}

.au-card summary {
  cursor: pointer;
}

.au-notice,
.au-diff {
  padding: 10px 12px;
  border-radius: 8px;
  background: var(--dsw-alias-bg-module-platform);
}

.au-notice strong {
  font-weight: 500;
}

.au-notice pre {
  max-height: 220px;
  overflow: auto;
  color: var(--dsw-alias-label-secondary);
  white-space: pre-wrap;
}

.au-page .au-diff {
  max-height: 320px;
  margin-top: 6px;
  overflow: auto;
}

.au-added,
.au-card[data-outcome='updated'] h3 {
  color: var(--dsw-alias-state-success-primary);
}

.au-removed,
.au-card:is([data-outcome='failed'], [data-outcome='rolled-back']) h3 {
  color: var(--dsw-alias-state-error-primary);
}
`;
