import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { findBrowser } from './find-browser.ts';
import { launchBrowser } from './launch-browser.ts';
import { skipWithoutBrowser } from './skip-without-browser.ts';

let root = '';
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), '浏览器 test-'));
});
afterEach(() => {
  rmSync(root, { recursive: true });
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

function install(path: string) {
  const file = join(root, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, '');
  return file;
}

describe('findBrowser', () => {
  it('prefers Chromium to Edge anywhere on PATH', () => {
    install('first/microsoft-edge');
    const chromium = install('second/chromium');
    const PATH = ['missing', 'first', 'second'].map((folder) => join(root, folder)).join(delimiter);
    expect(findBrowser({ PATH }, 'linux')).toBe(chromium);
  });

  it('finds Edge on Windows', () => {
    const edge = install('Microsoft/Edge/Application/msedge.exe');
    expect(findBrowser({ 'PROGRAMFILES(X86)': root }, 'win32')).toBe(edge);
  });

  it("finds an app in a macOS user's folder", () => {
    install('Applications/Chromium.app/Contents/MacOS/Chromium');
    expect(findBrowser({ HOME: root }, 'darwin')).toMatch(/Chromium\.app/);
  });

  it('takes DSH_KIT_BROWSER as a path or a command, and refuses one that names nothing', () => {
    install('chromium');
    const brave = install('brave');
    expect(findBrowser({ PATH: root, DSH_KIT_BROWSER: brave })).toBe(brave);
    expect(findBrowser({ PATH: root, DSH_KIT_BROWSER: 'brave' })).toBe(brave);
    expect(() => findBrowser({ PATH: root, DSH_KIT_BROWSER: 'bravo' })).toThrow('DSH_KIT_BROWSER is "bravo"');
  });
});

describe.runIf(process.platform === 'linux')('on a machine with no browser', () => {
  beforeEach(() => {
    vi.stubEnv('PATH', root);
    vi.stubEnv('DSH_KIT_BROWSER', '');
    vi.stubEnv('DSH_KIT_REQUIRE_BROWSER', '');
  });

  it('tests are skipped, with a way to get one', () => {
    const warn = vi.spyOn(process, 'emitWarning').mockReturnValue();
    expect(skipWithoutBrowser()).toBe(true);
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('Install Chromium'));
  });

  it('tests fail where a browser is required', () => {
    vi.stubEnv('DSH_KIT_REQUIRE_BROWSER', '1');
    expect(skipWithoutBrowser).toThrow('no browser was found');
  });

  it('launching blames the environment', async () => {
    await expect(launchBrowser()).rejects.toMatchObject({ blame: 'environment' });
  });
});
