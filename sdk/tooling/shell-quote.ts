/** Quotes one argument of a command that the user will paste: for PowerShell on Windows, else for a POSIX shell. */
export function shellQuote(argument: string, platform: NodeJS.Platform = process.platform): string {
  if (/^[\w./-]+$/.test(argument)) return argument;
  if (platform !== 'win32') return `'${argument.replaceAll("'", String.raw`'\''`)}'`;
  // Double quotes also suit cmd.exe, but PowerShell expands or ends them at these characters.
  if (!/[$`"“”„]/.test(argument)) return `"${argument}"`;
  return `'${argument.replaceAll(/['‘’‚‛]/g, '$&$&')}'`;
}
