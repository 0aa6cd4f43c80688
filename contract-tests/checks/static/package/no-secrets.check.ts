import { findSecrets } from '../../../../sdk/tooling/find-secrets.ts';
import { finding, type StaticCheck } from '../static-check.ts';

export default {
  id: 'package/no-secrets',
  title: 'No secret is packed',
  explanation: `Whatever is in the tarball goes to everyone who installs it. This looks for environment files, credentials,
private keys, logs and well-known forms of token. The finding never repeats the secret. A log is a warning.`,
  aboutPublishing: true,
  run: ({ files }) =>
    findSecrets(files).map(({ file, line, reason }) =>
      finding(
        reason === 'is a log' ? 'warning' : 'error',
        { file, line },
        {
          message: `${file} ${reason}.`,
          impact: 'Everyone who gets the package can read it.',
          fix: 'Leave it out with `files` in package.json. Revoke a key that has been shared.',
        },
      ),
    ),
} satisfies StaticCheck;
