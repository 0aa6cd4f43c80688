export { isBlock, textOf } from './blocks.ts';
export { type Blame, KitError } from './kit-error.ts';
export * from './schemas/index.ts';
