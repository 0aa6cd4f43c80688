import { rmSync } from 'node:fs';
import { join, sep } from 'node:path';
import { resolvePlugin } from '../../sdk/tooling/resolve-plugin.ts';
import { writeWhole } from '../../sdk/tooling/write-whole.ts';
import { passesThrough } from '../checks/live/locate-finding.ts';
import { HostProcess } from '../harness/host-process.ts';
import { type HostSetup, profileDir } from '../harness/host-setup.ts';
import { changePlugins } from '../harness/plugin-command.ts';
import type { Resource } from '../harness/probe/protocol.ts';
import { TestHost } from '../harness/test-host.ts';
import type { ScriptedModel } from '../model/scripted-model.ts';
import { addToPage, announceClient, forgetModules } from './in-host.ts';
import type { Build, Difference } from './read-build.ts';
import { type Places, SourcePositions } from './source-positions.ts';

export interface DevHostParts {
  /** The plugin's folder. */
  dir: string;
  setup: HostSetup;
  /** The environment of the host itself. Installs keep that of `setup`, which has no real key. */
  env: Record<string, string>;
  model: ScriptedModel;
  preload: string[];
  port: number;
  pageScript: string;
  onExit(status: number | string): void;
}

/** A host that keeps its address and its conversations while the plugin in it is replaced. */
export class DevHost {
  readonly host: TestHost;
  /** For the code that the host has now. */
  positions: SourcePositions | undefined;
  readonly #parts: DevHostParts;
  #port: number;
  #name = '';
  #process: HostProcess | undefined;

  constructor(parts: DevHostParts) {
    this.#parts = parts;
    this.#port = parts.port;
    this.host = new TestHost(parts.setup, parts.model);
  }

  get places(): Places {
    const { dir, setup } = this.#parts;
    return { name: this.#name, installed: join(profileDir(setup, 'web'), 'node_modules', this.#name), source: dir };
  }

  /** Packs the plugin, adds it as a user would, and boots. */
  async install(build: Build): Promise<void> {
    const { dir, setup, env, preload, pageScript } = this.#parts;
    await this.stop();
    const args = ['--no-open', '--port', String(this.#port)];
    const process = new HostProcess({ ...setup, env }, this.host.journal, { profile: 'web', args, preload });
    try {
      const { name, tarball } = await resolvePlugin(dir, setup.home.root);
      // Also under the same name: pnpm would leave the files of a swap in place if it had seen this tarball before.
      await changePlugins(setup, 'remove', this.#name ? [this.#name] : []);
      this.#name = '';
      await changePlugins(setup, 'add', [tarball]);
      this.#name = name;
      this.positions = new SourcePositions(this.places, build);
    } catch (thrown) {
      await process.kill();
      throw thrown;
    }
    await this.host.start(process);
    this.#follow(process);
    await this.host.evaluate(addToPage, pageScript);
    // Without a workspace the composer is read-only, and making a session makes one.
    if ((await this.host.listSessions()).length === 0) await this.host.createSession();
  }

  /** Replaces the plugin in the running host. Stops, and returns them, if the old code has left things behind. */
  async swap(build: Build, difference: Difference): Promise<Resource[]> {
    const { name, installed } = this.places;
    if (difference.host) {
      await this.host.disable(name);
      const leaks = await this.#leaks();
      if (leaks.length > 0) return leaks;
    }
    for (const path of difference.paths) {
      const bytes = build.files.get(path);
      // By rename, because pnpm links these files to its store.
      if (bytes) writeWhole(join(installed, path), bytes);
      else rmSync(join(installed, path), { force: true });
    }
    this.positions = new SourcePositions(this.places, build);
    if (difference.host) {
      await this.host.evaluate(forgetModules, installed + sep);
      await this.host.enable(name);
    }
    if (difference.browser) await this.host.evaluate(announceClient, name);
    return [];
  }

  async stop(): Promise<void> {
    this.#process = undefined;
    await this.host.stop();
  }

  async #leaks(): Promise<Resource[]> {
    const left = async (): Promise<Resource[]> =>
      (await this.host.resources()).filter(({ site, expires }) => !expires && passesThrough(site, this.#name));
    if ((await left()).length === 0) return [];
    // A socket or a child that was told to end may need a moment.
    await this.host.settle();
    return left();
  }

  #follow(process: HostProcess): void {
    this.#process = process;
    this.#port = Number(new URL(this.host.url).port);
    void process.child.ended.then((status) => {
      if (this.#process === process) this.#parts.onExit(status);
    });
  }
}
