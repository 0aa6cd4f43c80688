import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { KitError } from '../../../sdk/contracts/kit-error.ts';
import { checkSessions, type SessionReport } from '../../../sdk/session/index.ts';
import { type Evidence, findKnownHost, nearestKnownHost } from '../../hosts/known-hosts.ts';
import { analysePlugin } from '../static/analysis/analyse-plugin.ts';
import { type Compatibility, judgeCompatibility } from './compatibility.ts';
import { type InstalledProfile, profileNames, readProfile } from './installed-plugins.ts';

export interface ProfileDiagnosis {
  name: string;
  /** Each lists the one host version that was asked about. */
  plugins: Compatibility[];
  unreadable: InstalledProfile['unreadable'];
}

export interface Diagnosis {
  /** No plugin is known to break or to be refused, and no session to be refused. */
  ok: boolean;
  host: string;
  evidence: Evidence;
  dshHome: string;
  profiles: ProfileDiagnosis[];
  sessions: { checked: number; refused: Pick<SessionReport, 'path' | 'id' | 'format' | 'findings'>[] };
}

export interface DiagnosisOptions {
  dshHome: string;
  /** The version to upgrade to. */
  host: string;
  /** Defaults to every profile in the home. */
  profile?: string;
}

function isUsable({ hosts }: Compatibility): boolean {
  return hosts.every(({ status }) => status === 'passes' || status === 'unknown');
}

async function diagnoseProfile(name: string, { dshHome, host }: DiagnosisOptions): Promise<ProfileDiagnosis> {
  const { plugins, unreadable, exemptions } = readProfile(dshHome, name);
  const analyses = plugins.map((plugin) => analysePlugin(plugin));
  const results: Compatibility[] = [];
  for (const analysis of analyses) {
    const companions = analyses.filter((other) => other !== analysis);
    // Desktop and profiles of the user's own making are built on the web bundles.
    const profile = name === 'headless' ? name : 'web';
    const result = await judgeCompatibility({ ...analysis, companions }, { hosts: [host], profile });
    const isExempt = [exemptions[`${result.name}@${result.version}`]].flat().includes(host);
    for (const verdict of result.hosts) if (isExempt && verdict.status === 'refused') verdict.status = 'unknown';
    results.push({ ...result, ok: isUsable(result) });
  }
  return { name, plugins: results, unreadable };
}

async function diagnoseSessions({ dshHome, host }: DiagnosisOptions): Promise<Diagnosis['sessions']> {
  const folder = join(dshHome, 'sessions');
  const reports = existsSync(folder) ? await checkSessions(folder) : [];
  const { sessionFormat } = nearestKnownHost(host);
  const refused = reports.flatMap(({ path, id, format, findings }) => {
    const blocking = findings.filter(({ severity, refusedBy, format: refusedFrom }) =>
      refusedBy === 'upgrade' ? (refusedFrom ?? 0) <= sessionFormat : severity === 'error',
    );
    if (format !== null && format > sessionFormat) {
      const message = `The log is in format ${format}, and DSH ${host} reads up to format ${sessionFormat}.`;
      blocking.push({ rule: 'log/format', severity: 'error', refusedBy: 'host', message, fix: 'Use a newer host.' });
    }
    return blocking.length > 0 ? { path, id, format, findings: blocking } : [];
  });
  return { checked: reports.length, refused };
}

/** Answers "is it safe to upgrade?" for the plugins and sessions in a DSH home. It only reads. */
export async function diagnoseUpgrade(options: DiagnosisOptions): Promise<Diagnosis> {
  const { dshHome, host, profile } = options;
  const names = profileNames(dshHome);
  if (names.length === 0 && !existsSync(join(dshHome, 'sessions'))) {
    throw new KitError(
      'usage',
      `${dshHome} holds no DSH profiles or sessions.`,
      'Name your DSH home with --home or DSH_HOME.',
    );
  }
  if (profile !== undefined && !names.includes(profile)) {
    throw new KitError('usage', `${dshHome} has no profile "${profile}".`, `Name one of: ${names.join(', ')}.`);
  }
  const profiles: ProfileDiagnosis[] = [];
  for (const name of profile === undefined ? names : [profile]) profiles.push(await diagnoseProfile(name, options));
  const sessions = await diagnoseSessions(options);
  const pluginsAreUsable = profiles.every(
    ({ plugins, unreadable }) => unreadable.length === 0 && plugins.every(({ ok }) => ok),
  );
  const evidence = findKnownHost(host)?.evidence ?? 'from source';
  return { ok: pluginsAreUsable && sessions.refused.length === 0, host, evidence, dshHome, profiles, sessions };
}
