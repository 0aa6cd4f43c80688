// The one table of journal steps. The journal names a step before it runs, and every step can be run again.

export type StepName =
  | 'pin'
  | 'preflight'
  | 'trial-merge'
  | 'candidate'
  | 'adapt'
  | 'install'
  | 'build'
  | 'repair'
  | 'rebuild'
  | 'seal'
  | 'precopy'
  | 'drain'
  | 'stop'
  | 'snapshot'
  | 'recheck'
  | 'switch'
  | 'launch'
  | 'verify'
  | 'watch'
  | 'commit'
  | 'halt'
  | 'restore-data'
  | 'restore-release'
  | 'relaunch'
  | 'cleanup'
  | 'done';

/** `prepare` leaves the live product alone and can be cancelled. Users are held back in `cutover` and `rollback`. */
export type Phase = 'prepare' | 'cutover' | 'rollback' | 'finish';

export interface Step {
  phase: Phase;
  next: StepName;
  onFailure: StepName;
  /** Where the next start of DSH goes on after every process died. Unsynced build output is never trusted. */
  afterPowerCut: StepName;
}

function step(phase: Phase, next: StepName, onFailure: StepName, afterPowerCut: StepName): Step {
  return { phase, next, onFailure, afterPowerCut };
}

// prettier-ignore
export const STEPS: Record<StepName, Step> = {
  //                      phase       next               onFailure          afterPowerCut
  'pin':             step('prepare',  'preflight',       'cleanup',         'cleanup'),
  'preflight':       step('prepare',  'trial-merge',     'cleanup',         'cleanup'),
  'trial-merge':     step('prepare',  'candidate',       'cleanup',         'cleanup'),
  'candidate':       step('prepare',  'adapt',           'cleanup',         'cleanup'),
  'adapt':           step('prepare',  'install',         'cleanup',         'cleanup'),
  'install':         step('prepare',  'build',           'cleanup',         'cleanup'),
  'build':           step('prepare',  'seal',            'cleanup',         'cleanup'),
  'repair':          step('prepare',  'rebuild',         'cleanup',         'cleanup'),
  'rebuild':         step('prepare',  'seal',            'cleanup',         'cleanup'),
  'seal':            step('prepare',  'precopy',         'cleanup',         'cleanup'),
  'precopy':         step('prepare',  'drain',           'cleanup',         'cleanup'),
  'drain':           step('prepare',  'stop',            'cleanup',         'cleanup'),

  'stop':            step('cutover',  'snapshot',        'relaunch',        'relaunch'),
  'snapshot':        step('cutover',  'recheck',         'relaunch',        'relaunch'),
  'recheck':         step('cutover',  'switch',          'relaunch',        'relaunch'),
  'switch':          step('cutover',  'launch',          'restore-release', 'halt'),
  'launch':          step('cutover',  'verify',          'halt',            'halt'),
  'verify':          step('cutover',  'watch',           'halt',            'halt'),
  'watch':           step('cutover',  'commit',          'halt',            'halt'),

  'halt':            step('rollback', 'restore-data',    'halt',            'halt'),
  'restore-data':    step('rollback', 'restore-release', 'restore-release', 'halt'),
  'restore-release': step('rollback', 'relaunch',        'restore-release', 'restore-release'),

  'commit':          step('finish',   'cleanup',         'cleanup',         'commit'),
  'relaunch':        step('finish',   'cleanup',         'cleanup',         'relaunch'),
  'cleanup':         step('finish',   'done',            'done',            'cleanup'),
  'done':            step('finish',   'done',            'done',            'done'),
};

/** In `stop`, DSH closes by itself at the moment it finds that it is still idle. */
export function holdsUsersBack(name: StepName): boolean {
  return name !== 'stop' && ['cutover', 'rollback'].includes(STEPS[name].phase);
}
