import { isBlock } from '../../contracts/blocks.ts';
import type { ContentBlock, FileBlock, ImageBlock } from '../../contracts/schemas/content.ts';
import { askHost } from './ask-host.ts';
import { ContextError } from './context-error.ts';
import { type HostSession, service, type SessionContext } from './host-types.ts';
import { currentModel } from './session-access.ts';

export type Attachment = ImageBlock | FileBlock;

export function attachmentsOf(content: readonly ContentBlock[]): Attachment[] {
  return content.filter((block) => isBlock(block, 'image') || isBlock(block, 'file'));
}

/** An attachment that is gone, or that the model cannot take, would fail the next turn and every one after it. */
export async function checkAttachments(
  ctx: SessionContext,
  session: HostSession,
  attachments: readonly Attachment[],
  signal: AbortSignal | undefined,
): Promise<void> {
  if (attachments.length === 0) return;
  const checks = attachments.map((block) => assertStored(ctx, block));
  if (attachments.some((block) => block.type === 'image')) checks.push(assertTakesImages(ctx, session));
  await askHost('check the attachments', Promise.all(checks), signal);
}

async function assertStored(ctx: SessionContext, { type, attachment }: Attachment): Promise<void> {
  const store = service(ctx, 'attachments');
  try {
    if (type === 'image') await store.readImage(attachment);
    // The first chunk shows that the file is there. Files have no size limit, so the rest stays unread.
    else for await (const _chunk of store.readFileStream(attachment)) break;
  } catch (cause) {
    const name = JSON.stringify(attachment.name ?? attachment.attachmentId);
    const reason = `The attached ${type} ${name} can no longer be read. Attach it to a new message.`;
    throw new ContextError('attachment-missing', reason, { cause });
  }
}

async function assertTakesImages(ctx: SessionContext, session: HostSession): Promise<void> {
  const { provider, model } = await currentModel(ctx, session);
  const { inputModalities } = await service(ctx, 'llm').resolveModelInfo(provider, model);
  // Like the host, this lets a model pass that does not say what it takes.
  if (inputModalities !== undefined && !inputModalities.includes('image')) {
    throw new ContextError('images-unsupported', `The model ${model} does not take images. Select one that does.`);
  }
}
