// Runs every *.bench.ts, or those whose names hold one of the arguments, and prints a Markdown table.
import { readdirSync } from 'node:fs';
import type { Bench, Ratio } from './measure.ts';

function row({ name, baselineName, ours, baseline, unit, target }: Ratio): string {
  const amount = (value: number): string => `${Number(value.toPrecision(3))} ${unit}`;
  const ratio = ours / baseline;
  const goal = target === undefined ? '' : `${target}x${ratio > target ? ', missed' : ''}`;
  return `| ${name} | ${amount(ours)} | ${baselineName} | ${amount(baseline)} | ${Number(ratio.toPrecision(3))}x | ${goal} |`;
}

const filters = process.argv.slice(2);
const files = readdirSync(import.meta.dirname).filter(
  (file) => file.endsWith('.bench.ts') && (filters.length === 0 || filters.some((filter) => file.includes(filter))),
);

console.log('| Measured | Ours | Baseline | Its figure | Ratio | Target |\n|---|---|---|---|---|---|');
for (const file of files) {
  const { default: bench } = (await import(`./${file}`)) as { default: Bench };
  for (const ratio of await bench()) console.log(row(ratio));
}
