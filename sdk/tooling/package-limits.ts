import { KitError } from '../contracts/kit-error.ts';

const MAX_MEBIBYTES = 256;
const MAX_ENTRIES = 20_000;

/** The most that a package may hold once unpacked. It is read into memory. */
export const MAX_PACKAGE_BYTES: number = MAX_MEBIBYTES * 1024 * 1024;

const FIX = 'List only what the plugin needs at run time under "files" in its package.json.';

export function packageTooLarge(label: string): KitError {
  return new KitError('usage', `${label} is larger than the limit of ${MAX_MEBIBYTES} MiB unpacked.`, FIX);
}

/** Returns a function to call with the size of each entry before reading it. It throws past a limit. */
export function limitPackage(label: string): (entrySize: number) => void {
  let entries = 0;
  let bytes = 0;
  return (entrySize) => {
    entries += 1;
    bytes += entrySize;
    if (bytes > MAX_PACKAGE_BYTES) throw packageTooLarge(label);
    if (entries > MAX_ENTRIES) {
      throw new KitError('usage', `${label} has more than the limit of ${MAX_ENTRIES} entries.`, FIX);
    }
  };
}
