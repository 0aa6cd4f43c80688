import { KitError } from '../../sdk/contracts/kit-error.ts';

const EVIDENCE_LINES = 30;

/** The host process ended, or did not do something in time. It booted with no plugin, so the plugin is blamed. */
export class HostFailure extends KitError {
  override readonly name: string = 'HostFailure';
  /** `left out`: the host started, but without a plugin, as hosts from 0.1.7 do. `refused`: it let no client in. */
  readonly kind: 'exited' | 'timeout' | 'left out' | 'refused';
  /** One sentence, without the output. */
  readonly summary: string;
  /** What the process printed. */
  readonly output: string;

  constructor(kind: HostFailure['kind'], summary: string, output: string) {
    const tail = output.trim().split('\n').slice(-EVIDENCE_LINES).join('\n');
    super('plugin', `${summary}\n${tail}`.trim(), 'Run "dsh-kit test" on the plugin to find the cause.');
    this.kind = kind;
    this.summary = summary;
    this.output = output;
  }
}

/** The host answered a call with an error. */
export class HostRefusal extends Error {
  override readonly name: string = 'HostRefusal';
}
