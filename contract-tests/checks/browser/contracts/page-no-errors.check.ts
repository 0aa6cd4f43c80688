import type { LiveFinding } from '../../live/live-contract.ts';
import { backedBy, cutShort, type BrowserContext, type BrowserContract } from '../browser-contract.ts';
import { errorIdentity } from '../error-identity.ts';
import type { PageError } from '../visit.ts';

const MAX_FINDINGS = 10;
/** How the host and the SDK word a fault that one of their error boundaries caught. */
const CONTAINED = /^(slot entry|chain selector) crashed in|^.+ failed to render: /;
const OFFLINE = /^TypeError: Failed to fetch/;

const SETTINGS_GONE: LiveFinding = {
  severity: 'error',
  message: 'Settings opens with no plugin, but not with it.',
  impact: 'No setting can be reached.',
  fix: 'Look for a style that hides the dialog, or a slot entry that replaces its button.',
};

/** `reports` are the ways in which one error was heard. */
function describe(reports: PageError[], { frames }: BrowserContext): Omit<LiveFinding, 'evidence'> {
  const during = `while the page was ${reports[0]?.during}`;
  // React itself logs whatever any boundary catches, the plugin's own included.
  const isLoggedByReact = ({ text, loggedAt }: PageError): boolean =>
    loggedAt !== undefined && !frames.isIn(loggedAt) && frames.isIn(text);
  if (reports.some((report) => CONTAINED.test(report.text) || isLoggedByReact(report))) {
    const impact = 'That part of the UI is missing, and only the console says why.';
    return { severity: 'error', message: `A component threw ${during}.`, impact, fix: 'Fix the error shown.' };
  }
  const uncaught = reports.find(({ loggedAt }) => loggedAt === undefined);
  if (!uncaught) {
    const fix = 'Fix the cause. If the condition is expected, log it with console.warn.';
    return { severity: 'warning', message: `An error was logged ${during}.`, impact: 'Something may not work.', fix };
  }
  return {
    // The test's browser reaches nothing but the host.
    severity: OFFLINE.test(uncaught.text) ? 'warning' : 'error',
    message: `An error went uncaught ${during}.`,
    impact: 'The rest of that code never runs.',
    fix: 'Fix the error shown, or catch it.',
  };
}

function errorFindings(context: BrowserContext): LiveFinding[] {
  const { visit, baseline, frames, companions } = context;
  const explained = new Set([...baseline.errors, ...(visit.client?.failures ?? []).map(errorIdentity)]);
  const byIdentity = new Map<string, PageError[]>();
  for (const error of visit.errors) {
    const identity = errorIdentity(error.text);
    const trace = `${error.text}\n${error.loggedAt}`;
    const isCompanions = !frames.isIn(trace) && companions.some((other) => other.frames.isIn(trace));
    if (isCompanions || explained.has(identity)) continue;
    const reports = byIdentity.get(identity) ?? [];
    reports.push(error);
    byIdentity.set(identity, reports);
  }
  const findings = Array.from(byIdentity.values(), (reports): LiveFinding => {
    const fullest = reports.find(({ text }) => CONTAINED.test(text)) ?? reports[0];
    const { evidence, trace } = backedBy(fullest?.text ?? '', frames);
    return {
      ...describe(reports, context),
      evidence,
      trace: `${trace}\n${frames.asInstalled(fullest?.loggedAt ?? '')}`,
    };
  });
  // Errors sort before warnings, so that none is cut in favour of one.
  return findings.toSorted((left, right) => left.severity.localeCompare(right.severity)).slice(0, MAX_FINDINGS);
}

export default {
  id: 'page/no-errors',
  title: 'The page has no errors in the chat, its views or Settings',
  explanation: `The kit shows a streaming reply, the chat with every card open, each view, a new session, the session in which the plugin's
tools were called, and each page and tab of Settings. An uncaught error is an error. So is a component that throws, although
the host and the SDK each catch that in an error boundary. A plain \`console.error\` is a warning. An error that the host has
with no plugin is no finding.`,
  check(context) {
    const { visit, baseline } = context;
    if (visit.startFailure !== undefined) return cutShort(visit);
    const findings = errorFindings(context);
    if (visit.interruption === undefined) {
      return baseline.opensSettings && !visit.sawSettings ? [...findings, SETTINGS_GONE] : findings;
    }
    const fix = 'Look for an endless loop, a render that never settles, or a change of location.';
    return [...findings, { severity: 'error', message: visit.interruption, impact: 'The tab is unusable.', fix }];
  },
} satisfies BrowserContract;
