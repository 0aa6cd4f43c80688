// Compiled against the declarations of the installed host. Members that only newer hosts have are left out.
import type { Context } from '@deepseek-ai/cordis';
import type { Agent, AgentRegistry } from '@deepseek-ai/dsh-agent';
import type { AttachmentStore } from '@deepseek-ai/dsh-attachment';
import type { LlmRuntime } from '@deepseek-ai/dsh-llm';
import type * as DshSession from '@deepseek-ai/dsh-session';
import type { SessionPersistence } from '@deepseek-ai/dsh-session-persistence';
import type { TokenMeter } from '@deepseek-ai/dsh-token-meter';
import { addMessage, replaceContext, requeueAfterCrash } from 'dsh-plugin-kit/host';
import type { HostAgent, HostSession, Services, StoredSession } from '../../replacement/host-types.ts';
import type { SessionPackage } from '../../replacement/host-validators.ts';

declare const ctx: Context;
declare const session: DshSession.Session;
declare const agent: Agent;
declare const sessionPackage: typeof DshSession;
declare const meter: TokenMeter;
declare const llm: LlmRuntime;
declare const attachments: AttachmentStore;
declare const persistence: SessionPersistence;

session satisfies Omit<HostSession, 'append'>;
agent satisfies Pick<HostAgent, 'status' | 'cancel' | 'whenIdle' | 'runMaintenance'>;
sessionPackage satisfies Omit<SessionPackage, 'Session'>;
meter.measure(session) satisfies ReturnType<Services['tokenMeter']['measure']>;
llm satisfies Services['llm'];
attachments satisfies Pick<Services['attachments'], 'readImage'>;
persistence.inspect(session.id) satisfies Promise<StoredSession>;

// The host brands its ids and closes its unions, so these agree in their names only.
type Has<Theirs, Ours> = keyof Ours extends keyof Theirs ? true : false;
true satisfies Has<Agent, HostAgent>;
true satisfies Has<Agent['inbox'], HostAgent['inbox']>;
true satisfies Has<AgentRegistry, Services['agents']>;
true satisfies Has<DshSession.SessionStore, Services['sessions']>;

requeueAfterCrash(ctx);
const plan = { from: 'm', label: 'l', content: 'c' };
void replaceContext(ctx, { sessionId: 's', plugin: 'p', plan: () => plan }).then(({ id }) => id);

const replacing = replaceContext(ctx, { sessionId: 's', plugin: 'p', plan: (): typeof plan | undefined => plan });
// @ts-expect-error a plan that may find nothing gives no replacement to read
void replacing.then(({ id }) => id);
// @ts-expect-error a plan cannot wait, or the session could change under it
void replaceContext(ctx, { sessionId: 's', plugin: 'p', plan: () => Promise.resolve(plan) });
// @ts-expect-error messages are named by id, since seqs do not survive a migration
void replaceContext(ctx, { sessionId: 's', plugin: 'p', plan: () => ({ ...plan, from: 7 }) });
// @ts-expect-error the SDK chooses the source
void addMessage(ctx, { sessionId: 's', plugin: 'p', content: 'c', source: { kind: 'mine' } });
// @ts-expect-error fails only if the host's declarations were really found
session.seq satisfies string;
