/** Replaces each `__TOKEN__` that has a value. The form is valid in TypeScript, JSON and YAML alike. */
export function fillTokens(text: string, values: Record<string, string>): string {
  return text.replaceAll(/__([A-Z]+(?:_[A-Z]+)*)__/g, (token, name: string) => values[name] ?? token);
}

/** Keeps the lines between `#if flag` and `#end` only where the flag is set. Sections may nest. */
export function selectSections(text: string, flags: Record<string, boolean>): string {
  const open: boolean[] = [];
  const kept: string[] = [];
  for (const line of text.split('\n')) {
    const [directive, flag = ''] = line.trim().split(' ');
    if (directive === '#if') open.push(flags[flag] === true);
    else if (directive === '#end') open.pop();
    else if (open.every(Boolean)) kept.push(line);
  }
  return kept.join('\n');
}
