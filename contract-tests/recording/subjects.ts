import { SURFACE_ROLES } from '../../sdk/contracts/current-event.ts';
import { fieldsOf, itemsOf } from '../../sdk/contracts/json.ts';
import type { ScenarioRecord } from './recording.ts';

/** One value on the wire, and the kind of thing that it is. Values of one subject share a shape. */
export interface Sample {
  subject: string;
  value: unknown;
  /** Plugins make such values themselves, so a change can break a writer. */
  isWritten: boolean;
}

const WRITTEN_EVENTS = new Set([...SURFACE_ROLES.keys(), 'compaction/prune']);

function logSamples([header, ...events]: readonly unknown[]): Sample[] {
  const toolNames = new Map<unknown, unknown>();
  const samples = events.flatMap((event): Sample[] => {
    const { type, ...envelope } = fieldsOf(event);
    const { meta, ...data } = fieldsOf(envelope.data);
    if (type === 'tool/call') toolNames.set(data.callId, data.name);
    const sample = { subject: `event ${String(type)}`, value: envelope, isWritten: WRITTEN_EVENTS.has(String(type)) };
    if (type !== 'tool/result') return [sample];
    // Each tool has a meta of its own, and one shape for them all would call every field optional.
    const tool = String(toolNames.get(fieldsOf(fieldsOf(data.message).source).callId));
    const ofTool = { subject: `result of ${tool}`, value: meta === undefined ? {} : { meta }, isWritten: false };
    return [{ ...sample, value: { ...envelope, data } }, ofTool];
  });
  const { type: _type, ...fields } = fieldsOf(header);
  return [{ subject: 'session header', value: fields, isWritten: false }, ...samples];
}

function viewSample(entry: unknown): Sample {
  const { for: moment, view } = fieldsOf(entry);
  return { subject: `${String(moment)} view`, value: view, isWritten: true };
}

export function samplesOf({ log, views, requests }: ScenarioRecord): Sample[] {
  return [
    ...(log ? logSamples(log) : []),
    ...itemsOf(views).map(viewSample),
    ...itemsOf(requests).map((value) => ({ subject: 'model request', value, isWritten: false })),
  ];
}
