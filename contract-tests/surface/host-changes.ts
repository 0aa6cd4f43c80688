import { before012 } from './changes/before-0.1.2.ts';
import { to012 } from './changes/to-0.1.2.ts';
import { to015 } from './changes/to-0.1.5.ts';
import { to017 } from './changes/to-0.1.7.ts';
import { to021 } from './changes/to-0.2.1.ts';
import { to023 } from './changes/to-0.2.3.ts';
import type { HostChange } from './host-change.ts';

/**
 * What changed between host versions, from source. It is a selection of some 300 upgrade guides, so a name that is
 * not here may have changed all the same. Of two entries for one name, the later release comes later.
 */
export const hostChanges: readonly HostChange[] = [...before012, ...to012, ...to015, ...to017, ...to021, ...to023];
