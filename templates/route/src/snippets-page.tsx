import { ActionButton, Button, createClient, defineStrings, useStrings, useStyles } from 'dsh-plugin-kit/client';
import { type ReactNode, useEffect, useState } from 'react';
// Only the type, which keeps the schemas out of the browser.
import type { api } from './api.ts';

const client = createClient<typeof api>({ path: '/api/plugins/__ID__', version: 1 });

const strings = defineStrings({
  en: { draft: 'New snippet', save: 'Save', copy: 'Copy', remove: 'Remove', empty: 'No snippets yet.' },
  zh: { draft: '新的提示词', save: '保存', copy: '复制', remove: '删除', empty: '还没有提示词。' },
});

// The variables are the host's, so the page follows its theme.
const CSS = `
.plugin-__ID__ { display: grid; gap: 12px; justify-items: start; font-size: 14px; color: var(--dsw-alias-label-primary) }
.plugin-__ID__ :is(textarea, ul) { box-sizing: border-box; width: 100%; margin: 0; padding: 0 }
.plugin-__ID__ textarea { padding: 8px 12px; border: 1px solid var(--dsw-alias-border-l2); border-radius: 12px;
  background: none; color: inherit; font: inherit; resize: vertical }
.plugin-__ID__ li { display: flex; align-items: center; padding: 8px 0; border-top: 1px solid var(--dsw-alias-border-l2) }
.plugin-__ID__ li > p { flex: 1; margin: 0; white-space: pre-wrap; overflow-wrap: anywhere }
.plugin-__ID__ [role='alert'] { color: var(--dsw-alias-state-error-primary) }`;

export function SnippetsPage(): ReactNode {
  useStyles(CSS);
  const words = useStrings(strings);
  const [snippets, setSnippets] = useState<string[]>();
  const [draft, setDraft] = useState('');
  const [problem, setProblem] = useState<string>();

  async function show(answer: Promise<string[]>): Promise<boolean> {
    try {
      setSnippets(await answer);
      setProblem(undefined);
      return true;
    } catch (error) {
      setProblem((error as Error).message);
      return false;
    }
  }

  async function save(): Promise<void> {
    if (await show(client.call('add', { text: draft }))) setDraft('');
  }

  useEffect(() => void show(client.call('list')), []);

  return (
    <div className="plugin-__ID__">
      <textarea
        aria-label={words.draft}
        placeholder={words.draft}
        rows={3}
        value={draft}
        onChange={(event) => setDraft(event.target.value)}
      />
      <Button variant="primary" disabled={draft.trim() === ''} onClick={() => void save()}>
        {words.save}
      </Button>
      {problem && <div role="alert">{problem}</div>}
      {snippets?.length === 0 && <div>{words.empty}</div>}
      <ul>
        {snippets?.map((text) => (
          <li key={text}>
            <p>{text}</p>
            <ActionButton label={words.copy} icon="Copy" onClick={() => navigator.clipboard.writeText(text)} />
            <ActionButton label={words.remove} icon="Trash" onClick={() => show(client.call('remove', { text }))} />
          </li>
        ))}
      </ul>
    </div>
  );
}
