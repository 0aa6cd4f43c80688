import type { LogEntry } from '../harness/probe/protocol.ts';
import type { OnDevEvent } from './dev-event.ts';
import type { DevHost } from './dev-host.ts';

/** The address is announced by `dev` itself, and Node's hint is about a flag that the author cannot pass. */
const ROUTINE_LINE = /^(dsh web: |\(Use `node --trace-|Node\.js v\d|\s*$)/;
/** A browser that closes a tab. */
const HANG_UP = /^Error: read ECONNRESET/;
/** The SDK and Cordis both log a failed start, one right after the other. */
const REPEAT_MS = 100;

function forwardPrinted(devHost: DevHost, onEvent: OnDevEvent): void {
  let unfinished = '';
  devHost.host.journal.on('output', (chunk) => {
    const lines = (unfinished + chunk).split(/\r?\n/);
    unfinished = lines.pop() ?? '';
    const text = devHost.positions?.inHostText(lines.filter((line) => !ROUTINE_LINE.test(line)).join('\n'));
    if (text) onEvent({ type: 'log', from: 'host', level: 'info', text });
  });
}

async function describeEntry({ positions }: DevHost, { name, text, site }: LogEntry): Promise<string> {
  const origin = site && (await positions?.ofSite(site));
  return `${origin || name}: ${positions?.inHostText(text) ?? text}`;
}

function forwardLogged(devHost: DevHost, onEvent: OnDevEvent): void {
  let lastError = { text: '', at: 0 };
  let inOrder = Promise.resolve();
  devHost.host.journal.on('log', (entry) => {
    const { level, text, byPlugin } = entry;
    if (!byPlugin && (level === 'info' || level === 'debug' || HANG_UP.test(text))) return;
    if (level === 'error') {
      const isRepeat = text === lastError.text && performance.now() - lastError.at < REPEAT_MS;
      lastError = { text, at: performance.now() };
      if (isRepeat) return;
    }
    const described = describeEntry(devHost, entry);
    inOrder = inOrder.then(async () => onEvent({ type: 'log', from: 'host', level, text: await described }));
  });
}

/** Passes on what the host prints, what plugins log, and the host's own warnings, which are mostly about plugins. */
export function forwardOutput(devHost: DevHost, onEvent: OnDevEvent): void {
  forwardPrinted(devHost, onEvent);
  forwardLogged(devHost, onEvent);
}
