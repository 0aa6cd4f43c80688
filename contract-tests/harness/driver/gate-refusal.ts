// The wording is from packages/boot/app-boot/src/{plugin-compatibility,compatibility-preflight,profile}.ts@eb0a43c.

/** `peerDependencies` became `requirements` when `engines.dsh` came to count. */
const INCOMPATIBLE = /Plugin (\S+) is incompatible with dsh (\S+): (?:requirements|peerDependencies) (\{.*?\})\./;
/** The host's own bundles are no plugin's fault. */
const LEFT_OUT = /^dsh: (?:skipping profile bundle (?!"@deepseek-ai\/)|disabling profile plugin ).*/m;

export const GATE_FIX = 'If the plugin works on this version, widen that range. "dsh-kit compat" suggests one.';

/** Says what the version gate refused, if the output of an install or a boot holds its refusal. */
export function describeGateRefusal(output: string): string | undefined {
  const [, plugin, host, requirements] = INCOMPATIBLE.exec(output) ?? [];
  return plugin && `The version gate of DSH ${host} refuses ${plugin}, which asks for ${requirements}.`;
}

/**
 * From 0.1.7 a boot goes on without a bundle that the gate refuses or whose patch it cannot read, and turns off a
 * refused row as if the plugin had shipped it so. One line of output is the only sign.
 */
export function describeLeftOut(bootOutput: string): string | undefined {
  const line = LEFT_OUT.exec(bootOutput)?.[0];
  return line && (describeGateRefusal(line) ?? `The host left a plugin out: ${line.replace('dsh: ', '')}`);
}
