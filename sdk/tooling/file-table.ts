export function formatSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999_950 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1_000_000).toFixed(1)} MB`;
}

/** One line for each file, with its size. A name cannot bring control characters to the terminal. */
export function fileTable(files: { path: string; size: number }[]): string {
  return files
    .map(({ path, size }) => `${formatSize(size).padStart(10)}  ${path.replaceAll(/\p{Cc}/gu, '\uFFFD')}\n`)
    .join('');
}
