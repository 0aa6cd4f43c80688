import { writeBehind } from '../write-behind.ts';
import { defineLiveContract } from '../live-contract.ts';

export default defineLiveContract({
  id: 'model/requests-valid',
  title: 'Every model request is valid',
  explanation: `The host checks neither that each tool call on the surface has its result, nor that a message has content. A
provider does, and answers 400. The scripted model refuses an empty user message, an unanswered tool call, a result with no
call, and a tool name with characters other than letters, digits, \`_\` and \`-\`.`,
  stage: 'ended',
  check({ host }) {
    if (host.model.requests.length === 0) return { skipped: 'No request reached the scripted model.' };
    const refused = host.model.requests.find(({ refusal }) => refusal !== undefined);
    if (!refused) return [];
    return [
      {
        severity: 'error',
        message: `The model was sent a request that a provider refuses: ${refused.refusal}.`,
        impact: 'The turn fails, and so does every later one whose request has the same fault.',
        fix: 'Keep each tool call with its result, give every message text, and name tools with letters, digits, "_" and "-".',
        trace: writeBehind(host, refused.sessionId ?? '', ''),
      },
    ];
  },
});
