import { PROBE_SETTINGS_VARIABLE, type ProbeMessage, type ProbeSettings } from './protocol.ts';

export const settings = JSON.parse(process.env[PROBE_SETTINGS_VARIABLE] ?? '') as ProbeSettings;

const sendToKit = process.send?.bind(process);

// The host and its plugins must see the process that a user would start, and must not pass the probe to a worker.
Reflect.deleteProperty(process.env, PROBE_SETTINGS_VARIABLE);
Reflect.deleteProperty(process, 'send');
process.execArgv = process.execArgv.filter((argument) => !argument.startsWith('--import='));

export function send(message: ProbeMessage): void {
  // With a callback, a closed channel is not an 'error' event on the process.
  sendToKit?.(message, undefined, undefined, () => undefined);
}
