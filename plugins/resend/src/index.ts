import { createDiagnostics, definePlugin, requeueAfterCrash, serveOperations } from 'dsh-plugin-kit/host';
import { PLUGIN } from './changes.ts';
import { createHandlers } from './host/handlers.ts';
import { isPredecessorEnabled } from './host/predecessor.ts';
import { resendApi } from './operations.ts';

export default definePlugin({
  name: PLUGIN,
  apply(ctx) {
    const diagnostics = createDiagnostics({ name: 'dsh-resend', env: 'DSH_RESEND_BREADCRUMB' });

    function standAside(): void {
      diagnostics.record('route-held');
      process.emitWarning(
        `${PLUGIN} is inactive: another plugin, most likely dsh-resend, holds ${resendApi.path}. ` +
          'Remove that plugin, then restart DSH.',
      );
    }

    requeueAfterCrash(ctx);
    if (isPredecessorEnabled(ctx)) standAside();
    else serveOperations(ctx, resendApi, createHandlers(ctx, diagnostics), { onConflict: standAside });
  },
});
