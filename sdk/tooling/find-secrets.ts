/** A file that should not ship. It never holds the secret itself. */
export interface Secret {
  file: string;
  line?: number;
  /** Completes "<file> …", such as "is an environment file". */
  reason: string;
}

const BY_NAME: [RegExp, string][] = [
  [
    /(^|\/)\.env(?!.*\.(example|sample|template|dist|[cm]?[jt]s)$)(\.[^/]+|rc)?$|(?<!example|sample|template)\.env$/i,
    'is an environment file',
  ],
  [/(^|\/)(\.npmrc|\.netrc|\.git-credentials|\.credentials\.ya?ml)$/i, 'is a credentials file'],
  [/(^|\/)id_(rsa|dsa|ecdsa|ed25519)$|\.(key|p12|pfx|jks|keystore|ppk)$/i, 'is a key file'],
  [/\.log(\.\d+)?$/i, 'is a log'],
];

const BY_CONTENT: [RegExp, string][] = [
  // A body must follow the header, because libraries that parse keys hold the header alone.
  [/-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\[rn]){1,40}(?:[A-Za-z\d+/]{40}|Proc-Type:)/g, 'holds a private key'],
  [/\bsk-(?:[\da-f]{32}\b(?!-)|(?:proj|ant)-[\w-]{60})/g, 'holds a model API key'],
  [/\bgh[pousr]_[A-Za-z\d]{36}\b|\bgithub_pat_\w{82}\b/g, 'holds a GitHub token'],
  [/\bnpm_[A-Za-z\d]{36}\b/g, 'holds an npm token'],
  [/\bAKIA[A-Z2-7]{16}\b(?![+/=])/g, 'holds an AWS access key'],
];

/** Documentation writes keys as `sk-0000…`, `ghp_xxxx…` or `…EXAMPLE`. */
const PLACEHOLDER = /(\w)\1{7}|EXAMPLE|0123456789|1234567890/;

function findInContent(file: string, bytes: Uint8Array): Secret | undefined {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString('latin1');
  for (const [pattern, reason] of BY_CONTENT) {
    for (const match of text.matchAll(pattern)) {
      // The body of an OpenSSH key starts with a run of one letter, and is no placeholder.
      if (!match[0].startsWith('-----') && PLACEHOLDER.test(match[0])) continue;
      return { file, line: text.slice(0, match.index).split('\n').length, reason };
    }
  }
  return undefined;
}

/** Finds environment files, keys, tokens and logs among a package's files: at most one finding for each file. */
export function findSecrets(files: ReadonlyMap<string, Uint8Array>): Secret[] {
  return [...files].flatMap(([file, bytes]) => {
    const reason = BY_NAME.find(([pattern]) => pattern.test(file))?.[1];
    return reason === undefined ? (findInContent(file, bytes) ?? []) : { file, reason };
  });
}
