// The two-turn conversation that the checklist looks for on the page.

export const PROMPTS = ['Work out the total, then update the greeting.', 'Thanks. Anything else?'] as const;
export const REPLIES = ['The total is ready and the greeting is updated.', 'Nothing else is needed.'] as const;
/** A closed fold shows only the first line. */
export const REASONING = ['The shell can do the sum.', 'After that, the file needs a new name in it.'] as const;

export const FILE = { path: 'greeting.txt', text: 'Hello, Ada.\n' };
export const SHELL_OUTPUT = '6170';

export const CALLS = {
  shell: {
    id: 'call_checklist_shell',
    name: process.platform === 'win32' ? 'pwsh' : 'bash',
    // Both shells read this alike, and the answer is nowhere in the command.
    arguments: { command: 'echo $((1234 * 5))', description: 'Work out the total' },
  },
  read: { id: 'call_checklist_read', name: 'read', arguments: { file_path: FILE.path } },
  edit: {
    id: 'call_checklist_edit',
    name: 'edit',
    arguments: { file_path: FILE.path, old_string: 'Ada', new_string: 'Grace' },
  },
};

/** One for each call, and one for each reply. */
export const STEPS = Object.keys(CALLS).length + REPLIES.length;
