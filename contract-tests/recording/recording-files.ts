import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as Type from 'typebox';
import { Check } from 'typebox/schema';
import { errorMessage } from '../../sdk/contracts/error-message.ts';
import { fieldsOf, quote } from '../../sdk/contracts/json.ts';
import { KitError } from '../../sdk/contracts/kit-error.ts';
import { writeWhole } from '../../sdk/tooling/write-whole.ts';
import type { Recording, ScenarioRecord } from './recording.ts';

const FORMAT_VERSION = 1;
const INDEX = 'wire/index.json';
const SURFACE = 'surface.json';
const RESTORE = 'Restore it from version control, or make it again with "dsh-kit fixtures record".';

const IndexSchema = Type.Object({
  version: Type.String(),
  evidence: Type.Enum(['recorded', 'from source']),
  sessionFormat: Type.Integer({ minimum: 0 }),
  sources: Type.Optional(Type.Array(Type.String())),
  /** Only the parts listed here count, so recording again never has to delete a file. */
  scenarios: Type.Record(Type.String(), Type.Array(Type.Enum(['log', 'views', 'requests', 'facts'])), {
    propertyNames: { pattern: '^[a-z-]+$' },
  }),
});

/** A log has the name that a host would give it, so that `session check` and `session show` find it. */
export function partFile(scenario: string, part: string, sessionFormat: number): string {
  const logName = sessionFormat === 0 ? 'session.jsonl' : `session.v${sessionFormat}.jsonl`;
  return `wire/${scenario}/${part === 'log' ? logName : `${part}.json`}`;
}

function asJson(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

/** The text of each file, by its path under the version's folder. The index comes last. */
function recordingFiles({ scenarios, surface, ...about }: Recording): Map<string, string> {
  const files = new Map<string, string>();
  for (const [scenario, { log, ...parts }] of Object.entries(scenarios)) {
    const fileOf = (part: string): string => partFile(scenario, part, about.sessionFormat);
    if (log) files.set(fileOf('log'), log.map((row) => `${JSON.stringify(row)}\n`).join(''));
    for (const [part, value] of Object.entries(parts)) files.set(fileOf(part), asJson(value));
  }
  if (surface) files.set(SURFACE, asJson(surface));
  const listed = Object.entries(scenarios).map(([scenario, parts]) => [scenario, Object.keys(parts)] as const);
  return files.set(INDEX, asJson({ formatVersion: FORMAT_VERSION, ...about, scenarios: Object.fromEntries(listed) }));
}

/** Gives the paths that it wrote, relative to the folder. */
export function writeRecording(folder: string, recording: Recording): string[] {
  const files = recordingFiles(recording);
  for (const [file, text] of files) writeWhole(join(folder, file), text);
  return [...files.keys()];
}

export function hasRecording(folder: string): boolean {
  return existsSync(join(folder, INDEX));
}

function readJson(path: string): unknown {
  try {
    const text = new TextDecoder().decode(readFileSync(path));
    if (!path.endsWith('.jsonl')) return JSON.parse(text);
    const lines = text.split('\n').filter((line) => line.trim() !== '');
    return lines.map((line): unknown => JSON.parse(line));
  } catch (cause) {
    throw new KitError('usage', `${path} cannot be read: ${errorMessage(cause)}`, RESTORE, { cause });
  }
}

function readIndex(path: string): Type.Static<typeof IndexSchema> {
  const { formatVersion, ...index } = fieldsOf(readJson(path));
  if (formatVersion !== FORMAT_VERSION) {
    const message = `${path} has formatVersion ${quote(formatVersion)}, and this kit reads ${FORMAT_VERSION}.`;
    throw new KitError('usage', message, 'Update dsh-plugin-kit.');
  }
  if (!Check(IndexSchema, index)) throw new KitError('usage', `${path} is not an index of fixtures.`, RESTORE);
  return index;
}

export function readRecording(folder: string): Recording {
  const index = readIndex(join(folder, INDEX));
  const readScenario = (scenario: string, parts: string[]): ScenarioRecord =>
    Object.fromEntries(
      parts.map((part) => [part, readJson(join(folder, partFile(scenario, part, index.sessionFormat)))]),
    );
  const scenarios = Object.entries(index.scenarios).map(([name, parts]) => [name, readScenario(name, parts)] as const);
  return {
    ...index,
    scenarios: Object.fromEntries(scenarios),
    ...(index.evidence === 'recorded' && { surface: readJson(join(folder, SURFACE)) }),
  };
}
