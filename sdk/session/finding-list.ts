import type { SessionFinding } from '../contracts/rules/finding.ts';

/** One fault can repeat in every turn. Errors and warnings are counted apart, so that neither hides the other. */
const MAX_PER_RULE = 100;

/** The findings of one log, bounded in number. */
export class FindingList {
  omitted = 0;
  readonly #findings: SessionFinding[] = [];
  readonly #counts = new Map<string, number>();
  readonly #hostFormat: number;

  /** A host in `hostFormat` migrates the log as it opens it, so what those migrations refuse is an error. */
  constructor(hostFormat = 0) {
    this.#hostFormat = hostFormat;
  }

  add(findings: readonly SessionFinding[]): void {
    for (const finding of findings) {
      const severity = (finding.format ?? Infinity) <= this.#hostFormat ? 'error' : finding.severity;
      const key = `${finding.rule} ${severity} ${finding.refusedBy}`;
      const count = this.#counts.get(key) ?? 0;
      this.#counts.set(key, count + 1);
      if (count < MAX_PER_RULE) this.#findings.push({ ...finding, severity });
      else this.omitted += 1;
    }
  }

  /** Names the writer of an event that does not say so itself. */
  attribute(seq: number, plugin: string): void {
    for (const finding of this.#findings) if (finding.seq === seq) finding.plugin ??= plugin;
  }

  inLogOrder(): SessionFinding[] {
    const place = (finding: SessionFinding): number => finding.line ?? Number.MAX_SAFE_INTEGER;
    return this.#findings.toSorted((left, right) => place(left) - place(right));
  }
}
