import parse from 'semver/functions/parse.js';

/**
 * The semver range that covers the versions that work. `points` is sorted, and what holds at one holds up to the next.
 * The last holds to the end of its minor version, which `-0` keeps the next one's prereleases out of.
 */
export function rangeOf(points: readonly string[], works: (version: string) => boolean): string | null {
  const last = parse(points.at(-1));
  const ends = [...points.slice(1), `${last?.major}.${(last?.minor ?? 0) + 1}.0-0`];
  const spans: { from: string; to: string | undefined }[] = [];
  for (const [index, from] of points.entries()) {
    if (!works(from)) continue;
    const open = spans.at(-1);
    if (open?.to === from) open.to = ends[index];
    else spans.push({ from, to: ends[index] });
  }
  return spans.map(({ from, to }) => `>=${from} <${to}`).join(' || ') || null;
}
