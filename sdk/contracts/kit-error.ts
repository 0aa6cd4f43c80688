/**
 * Whose fault a {@link KitError} is. The CLI exits 1 for `plugin` and 2 for the others.
 *
 * @example
 * const isAuthorsToFix = (blame: Blame) => blame === 'plugin';
 */
export type Blame = 'plugin' | 'usage' | 'environment' | 'host';

/**
 * A failure that the user can act on: it names the cause and the fix, and is printed without a stack.
 *
 * @example
 * throw new KitError('usage', `${path} does not exist.`, 'Name a plugin folder or a .tgz file.');
 */
export class KitError extends Error {
  override readonly name: string = 'KitError';
  readonly blame: Blame;
  readonly fix: string;

  constructor(blame: Blame, message: string, fix: string, options?: ErrorOptions) {
    super(message, options);
    this.blame = blame;
    this.fix = fix;
  }
}
