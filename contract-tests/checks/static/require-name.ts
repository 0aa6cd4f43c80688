import { closest, distance } from 'fastest-levenshtein';
import type { HostApi } from '../../surface/host-api.ts';
import { type ApiKind, type HostChange, releaseName } from '../../surface/host-change.ts';
import type { Severity } from '../check.ts';
import type { Place } from './analysis/place.ts';
import { finding, type Observation, type PlacedFinding } from './static-check.ts';

/** A name that the plugin takes from the host. */
export interface Need {
  kind: ApiKind;
  name: string;
  /** How messages name it, such as "the event `agent/created`". */
  label: string;
  place: () => Place;
  /** What happens when it is missing. */
  impact: string;
  /** What to do when nothing better is known. */
  fix: string;
  severity?: Severity;
  /** Whether the code copes without it, given the names that tell the hosts apart. */
  copes?: (probes: string[]) => boolean;
}

const MAX_TYPO_DISTANCE = 2;

function lastPart(name: string): string {
  return name.slice(name.lastIndexOf('#') + 1);
}

/** The known name that this one misspells, if any. */
export function likelyMeant(name: string, known: readonly string[] | undefined): string | undefined {
  if (!known?.length) return undefined;
  const nearest = closest(name, [...known]);
  const allowed = Math.min(MAX_TYPO_DISTANCE, Math.floor(lastPart(name).length / 4));
  return distance(name, nearest) <= allowed ? lastPart(nearest) : undefined;
}

function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function changeFinding({ label, impact, place, severity = 'error' }: Need, change: HostChange): PlacedFinding {
  const release = releaseName(change.since);
  const message = {
    removed: `DSH ${release} and later lack ${label}.`,
    added: `DSH before ${release} lacks ${label}.`,
    seen: `This host lacks ${label}, which DSH ${release} has.`,
    changed: `From DSH ${release}, ${label} fails.`,
    risk: `From DSH ${release}, ${label} may not work.`,
  }[change.effect];
  return finding(change.effect === 'risk' ? 'warning' : severity, place(), {
    message,
    impact,
    fix: change.replacement,
    evidence: `${change.summary}\nFrom source: ${change.source}`,
  });
}

/** What is wrong, or unknown, about needing a name on this host. */
export function requireName(host: HostApi, need: Need): Observation[] {
  const { status, change } = host.find(need.kind, need.name);
  const hasChanged = change?.effect === 'changed' || change?.effect === 'risk';
  if (status === 'present' && !hasChanged) return [];
  if (need.copes?.(change?.probes ?? [])) return [];
  if (change && status !== 'unknown') return [changeFinding(need, change)];
  const meant = likelyMeant(need.name, host.siblings(need.kind, need.name));
  if (status === 'unknown' && (change || !meant)) return [{ unknown: need.label }];
  const isCertain = status === 'absent';
  return [
    finding(isCertain ? (need.severity ?? 'error') : 'warning', need.place(), {
      message: isCertain ? `The host lacks ${need.label}.` : sentence(`${need.label} looks misspelt.`),
      impact: need.impact,
      fix: meant ? `Did you mean \`${meant}\`?` : need.fix,
    }),
  ];
}
