import { readFileSync } from 'node:fs';
import { Check } from 'typebox/schema';
import { expect, test } from 'vitest';
import { kitPath } from '../tooling/kit-paths.ts';
import { messageOf, toCurrentEvent } from './current-event.ts';
import * as schemas from './schemas/index.ts';
import { LogBuilder } from './test-support/log-builder.ts';

function currentEvents(format: number) {
  const log = new LogBuilder(format).round({ tool: { name: 'read', arguments: {}, text: 'content' } });
  log.replace(log.messageSeqs());
  return log.events.map((event) => toCurrentEvent(event as any, format));
}

test.each([0, 1, 2, 3, 4])('format %i reads in the terms of format 4', (format) => {
  const events = currentEvents(format);
  expect(events.filter((event) => !Check(schemas.SessionEventSchema, event))).toEqual([]);
  expect(Check(schemas.AuditEventSchema, events.at(-2))).toBe(true);
  expect(Check(schemas.CarrierEventSchema, events.at(-1))).toBe(true);

  const messages = events.flatMap((event) => messageOf(event) ?? []);
  expect(messages.filter((message) => !Check(schemas.MessageSchema, message))).toEqual([]);
  const kinds = messages.map(({ role, source }) => `${role} ${source.kind}`);
  const conversation = ['user user', 'assistant model', 'tool tool', 'assistant model', 'user plugin:tidy'];
  expect(kinds).toEqual(format < 3 ? conversation : ['system system-prompt', ...conversation]);
  expect(messages.at(-3)).toMatchObject({ content: [{ type: 'text', text: 'content' }], isError: false });
});

test('a format 3 log reads as the same log in format 4', () => {
  // Only the price differs, by the wrapper around the tool result.
  expect(currentEvents(3).toSpliced(-2, 1)).toEqual(currentEvents(4).toSpliced(-2, 1));
});

test.each([0, 2])('the header of format %i fits one schema', (format) => {
  const { header } = new LogBuilder(format);
  const fits = [Check(schemas.LegacySessionHeaderSchema, header), Check(schemas.SessionHeaderSchema, header)];
  expect(fits).toEqual([format === 0, format === 2]);
});

test('the shipped JSON Schema stays open to new blocks and sources, but not to broken known ones', () => {
  const schema = JSON.parse(readFileSync(kitPath('dist/schemas/message.json'), 'utf8'));
  const message = { id: 'm', role: 'user', content: [{ type: 'chart' }], source: { kind: 'plugin:x', extra: 1 } };
  expect(Check(schema, message)).toBe(true);
  expect(Check(schema, { ...message, content: [{ type: 'text' }] })).toBe(false);
  expect(Check(schema, { ...message, source: { kind: 'plugin', plugin: 'x' } })).toBe(false);
});
