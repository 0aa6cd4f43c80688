import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run, say } from './child.js';
import { dshKit, projectPath } from './paths.js';

/** npm runs a script from the project's root, and keeps in INIT_CWD where the user typed the command. */
function usersFolder() {
  const { npm_lifecycle_event: script, INIT_CWD } = process.env;
  return script === 'start' && INIT_CWD ? INIT_CWD : process.cwd();
}

function test(args) {
  return run([...dshKit, 'test', ...args], { cwd: usersFolder() });
}

async function testScaffold(options) {
  const scratch = mkdtempSync(join(tmpdir(), 'dsh-kit-start-'));
  try {
    const plugin = join(scratch, 'hello-tool');
    const out = join(scratch, 'packed');
    say('Scaffolding, packing and testing a tool plugin in a temporary folder.');
    await run([...dshKit, 'create', plugin, '--template', 'tool', '--yes'], { cwd: scratch, chatter: true });
    await run([...dshKit, 'pack', plugin, '--out', out], { cwd: scratch, chatter: true });
    const tarball = readdirSync(out).find((name) => name.endsWith('.tgz'));
    await test([join(out, tarball), ...options]);
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Of the options of `dsh-kit test`, all but a few switches do. */
function takesValue(arg = '') {
  return /^--[^=]+$/.test(arg) && !/^--(json|strict|no-.+)$/.test(arg);
}

function namesPlugin(args) {
  return args.some((arg, index) => !arg.startsWith('-') && !takesValue(args[index - 1]));
}

/** Tests the plugin that `args` name. With none, a new scaffold; with no options either, then the resend plugin. */
export async function start(args) {
  if (namesPlugin(args) || args.includes('--help') || args.includes('-h')) return test(args);
  await testScaffold(args);

  const resend = projectPath('plugins/resend');
  if (args.length > 0 || !existsSync(join(resend, 'package.json'))) return;
  say('Testing the resend plugin.');
  await test([resend]);
}
