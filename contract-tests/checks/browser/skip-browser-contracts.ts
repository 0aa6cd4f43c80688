import { toResult, type CheckResult } from '../check.ts';
import { allBrowserContracts } from './all-browser-contracts.ts';

export function skipBrowserContracts(host: string, reason: string): CheckResult[] {
  return allBrowserContracts.map((contract) => toResult(contract, host, { skipped: reason }, false));
}
