import { createHash, generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { findSecrets } from './find-secrets.ts';

const find = (file: string, contents = '') => findSecrets(new Map([[file, Buffer.from(contents)]]));
const hex = (length: number) => createHash('sha256').update('seed').digest('hex').slice(0, length);
const pem = String(generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }));

test.each(['.env', 'a/.env.production', '.envrc', 'prod.env', 'id_rsa', 'tls/server.key', 'a.p12', 'debug.log.1'])(
  'refuses the file %s',
  (file) => expect(find(file)).toHaveLength(1),
);

test.each(['.env.example', 'env.js', 'id_rsa.pub', 'ca.pem', 'lib/log.js', 'changelog.md', 'logs/index.js'])(
  'allows the file %s',
  (file) => expect(find(file)).toEqual([]),
);

test.each([
  ['a private key', pem],
  ['a private key', JSON.stringify(pem)],
  ['a model API key', `key = 'sk-${hex(32)}'`],
  ['a GitHub token', `ghp_${hex(36)}`],
  ['an npm token', `npm_${hex(36)}`],
])('finds %s and gives its line', (kind, secret) => {
  expect(find('a.js', `\n\n${secret}`)).toEqual([{ file: 'a.js', line: 3, reason: `holds ${kind}` }]);
});

test('allows placeholders, and code that only looks for a key', () => {
  const source = `sk-${'0'.repeat(32)} ghp_${'x'.repeat(36)} task-${hex(32)} if (a === '-----BEGIN PRIVATE KEY-----')`;
  expect(find('a.js', source)).toEqual([]);
});
