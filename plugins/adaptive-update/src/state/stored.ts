import { readFileSync } from 'node:fs';
import { causeOf, hasCode, UpdateError } from './cause.ts';
import { writeDurably } from './durable.ts';

const FORMAT = 1;

/** Reads a versioned JSON document. One that this release does not understand is reported and left as it is. */
export function readStored<Document>(path: string): Document | undefined {
  let document: Document & { format?: unknown };
  try {
    document = JSON.parse(readFileSync(path, 'utf8').trim()) as typeof document;
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw new UpdateError('state-unusable', `Cannot read ${path}: ${causeOf(error).message}. Repair or delete it.`);
  }
  if (document?.format !== FORMAT) {
    const found = `${path} has format ${JSON.stringify(document?.format)}, and this release reads format ${FORMAT}.`;
    throw new UpdateError('state-unusable', `${found} Install the release of the plugin that wrote it.`);
  }
  return document;
}

export function writeStored(path: string, document: object): void {
  writeDurably(path, `${JSON.stringify({ format: FORMAT, ...document }, null, 2)}\n`);
}
