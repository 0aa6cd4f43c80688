/** One figure: ours against a baseline taken in the same run. */
export interface Ratio {
  name: string;
  baselineName: string;
  ours: number;
  baseline: number;
  unit: 'ms' | 'MB' | 'KB';
  /** The most that `ours / baseline` should be. */
  target?: number;
}

/** The default export of a `*.bench.ts` file. */
export type Bench = () => Promise<Ratio[]>;

export function median(values: number[]): number {
  return values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export async function time(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Median times of two jobs. They alternate, after one warm-up each, so that a drift in load hits both. */
export async function compare(
  ours: () => unknown,
  baseline: () => unknown,
  rounds = 5,
): Promise<Pick<Ratio, 'ours' | 'baseline' | 'unit'>> {
  await ours();
  await baseline();
  const oursMs: number[] = [];
  const baselineMs: number[] = [];
  for (let round = 0; round < rounds; round++) {
    oursMs.push(await time(ours));
    baselineMs.push(await time(baseline));
  }
  return { ours: median(oursMs), baseline: median(baselineMs), unit: 'ms' };
}
