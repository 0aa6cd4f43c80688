import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Reply } from 'dsh-plugin-kit/testing';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { builtCommit, type Journal } from '../state/journal.ts';
import { statePaths, workPaths } from '../state/paths.ts';
import { CORE } from './product-source.ts';
import { Product, type ProductOptions, type Running } from './product.ts';
import { readFiles } from './repository.ts';
import { createTemplate, type Template } from './template.ts';

export const NOT_LINUX = process.platform !== 'linux';

/** Call inside `describe`. Products end with their test, also when it times out. */
export function useProducts() {
  let template: Template;
  beforeAll(async () => {
    template = await createTemplate();
  });
  afterAll(() => template?.host.close());

  async function create(options?: ProductOptions): Promise<Product> {
    const product = await Product.create(template, options);
    onTestFinished(async ({ task }) => {
      if (task.result?.state === 'fail') process.stderr.write(product.logs());
      await product[Symbol.asyncDispose]();
    });
    return product;
  }

  async function start(options?: ProductOptions): Promise<Product> {
    const product = await create(options);
    await product.start();
    return product;
  }

  return { create, start };
}

/** The replies with which the agent reads a file and writes it anew. */
export function rewrite(file: string, content: string): Reply[] {
  return [
    { toolCalls: [{ name: 'read', arguments: { file_path: file } }] },
    { toolCalls: [{ name: 'write', arguments: { file_path: file, content } }] },
  ];
}

export interface Before {
  head: string;
  files: Record<string, string>;
  conversations: Record<string, string>;
  running: Running;
}

export async function observe(product: Product): Promise<Before> {
  const conversations = product.conversations();
  expect(Object.keys(conversations)).not.toHaveLength(0);
  const { checkout } = product;
  return { head: checkout.head, files: readFiles(checkout.path), conversations, running: await product.running() };
}

function list(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

export function expectTidy(product: Product, journal: Journal): void {
  const work = workPaths(product.stateDir, journal);
  expect(journal.warnings).toEqual([]);
  expect(product.checkout.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(existsSync(work.scratch)).toBe(false);
  expect(list(work.builds).length).toBeLessThanOrEqual(1);
  expect(list(statePaths(product.stateDir).snapshots).length).toBeLessThanOrEqual(1);
}

async function expectServing(product: Product, before: Before): Promise<void> {
  expect(product.conversations()).toEqual(before.conversations);
  expect(product.checkout.git('status', '--porcelain')).toBe('');
  // A POST, which would wait for good if users were still held back.
  expect(await product.history()).toContain('Remember the number 42.');
  expectTidy(product, product.journal!);
}

/** The same commit, sources, dependencies and build output, byte for byte, and that build running. */
export async function expectWhollyOld(product: Product, before: Before): Promise<void> {
  expect(product.checkout.head).toBe(before.head);
  expect(readFiles(product.checkout.path)).toEqual(before.files);
  await expectServing(product, before);
  expect(await product.running()).toMatchObject({ version: before.running.version, build: before.running.build });
}

/** Wholly old, and never restarted. */
export async function expectUntouched(product: Product, before: Before): Promise<void> {
  await expectWhollyOld(product, before);
  expect((await product.running()).pid).toBe(before.running.pid);
}

export async function expectWhollyNew(product: Product, before: Before): Promise<void> {
  const { checkout, upstream, journal } = product;
  expect(journal?.cause).toBeUndefined();
  expect(journal?.outcome).toBe('updated');
  expect(checkout.head).toBe(builtCommit(journal!));
  for (const parent of [before.head, upstream.head]) checkout.git('merge-base', '--is-ancestor', parent, 'HEAD');
  await expectServing(product, before);

  const running = await product.running();
  const build = JSON.parse(checkout.read('apps/cli/lib/build.json'));
  expect(upstream.read(CORE)).toContain(`version = ${running.version};`);
  expect(running).toMatchObject({ build: build.id, builtAtWorks: true });
  expect(build.builtAt).toBe(workPaths(product.stateDir, journal!).candidate);
  const installId = join('node_modules', 'install-id');
  expect(readFiles(checkout.path)[installId]).not.toBe(before.files[installId]);
}
