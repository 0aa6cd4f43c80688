import type { Scenario } from './scenario.ts';
import { compaction, fork, replacement } from './scenarios/history.ts';
import { modelRequests } from './scenarios/model-requests.ts';
import { cancel, image, reasoning, text } from './scenarios/replies.ts';
import { routes } from './scenarios/routes.ts';
import { bash, edit, read, search, write } from './scenarios/tools.ts';

export const allScenarios: readonly Scenario[] = [
  text,
  reasoning,
  read,
  edit,
  write,
  search,
  bash,
  image,
  cancel,
  compaction,
  fork,
  replacement,
  modelRequests,
  routes,
];
