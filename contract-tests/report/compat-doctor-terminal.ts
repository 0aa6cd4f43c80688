import type { Compatibility } from '../checks/compat/compatibility.ts';
import type { Diagnosis, ProfileDiagnosis } from '../checks/compat/diagnose-upgrade.ts';
import { problemLines, STATUS_TEXT, terminalText } from './compat-terminal.ts';

const SESSIONS_SHOWN = 20;

function pluginLines({ name, version, hosts, problems }: Compatibility): string[] {
  return hosts.flatMap(({ status, unknown }) => [
    `  ${name} ${version}: ${STATUS_TEXT[status]}`,
    ...problems.flatMap((problem) => problemLines(problem, '    ')),
    ...unknown.map((sentence) => `    ${sentence}`),
  ]);
}

function profileLines({ name, plugins, unreadable }: ProfileDiagnosis): string[] {
  const lines = [
    ...plugins.flatMap(pluginLines),
    ...unreadable.map((plugin) => `  ${plugin.name}: cannot be read. ${plugin.reason}`),
  ];
  return [`Profile ${name}`, ...(lines.length > 0 ? lines : ['  No plugins.']), ''];
}

function sessionLines({ checked, refused }: Diagnosis['sessions']): string[] {
  const shown = refused.slice(0, SESSIONS_SHOWN).flatMap(({ path, findings: [first, ...others] }) => {
    const writer = first?.plugin ? ` Written by ${first.plugin}.` : '';
    const more = others.length > 0 ? ` (${others.length} more)` : '';
    return [`  ${path}`, `    ${first?.message}${writer}${more}`];
  });
  const hidden = refused.length - SESSIONS_SHOWN;
  return [
    `Sessions: ${checked} checked, ${refused.length} would not open or continue`,
    ...shown,
    ...(hidden > 0 ? [`  And ${hidden} more, which --json lists.`] : []),
    ...(refused.length > 0 ? ['  For details, run: dsh-kit session check <path>'] : []),
    '',
  ];
}

function conclusion({ ok, host, evidence }: Diagnosis): string {
  if (!ok)
    return `Not safe to upgrade to DSH ${host}: update or remove these plugins, and back up these sessions, first.`;
  const caveat =
    evidence === 'recorded' ? '' : ' That version was read, not run, and the list of its changes is not complete.';
  return `Nothing is known to break on DSH ${host}.${caveat}`;
}

export function renderDiagnosis(diagnosis: Diagnosis): string {
  return terminalText([
    `${diagnosis.dshHome} against DSH ${diagnosis.host} (${diagnosis.evidence})`,
    '',
    ...diagnosis.profiles.flatMap(profileLines),
    ...sessionLines(diagnosis.sessions),
    conclusion(diagnosis),
  ]);
}
