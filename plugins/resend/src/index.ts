import { createDiagnostics, definePlugin, requeueAfterCrash, serveOperations } from 'dsh-plugin-kit/host';
import { PLUGIN } from './changes.ts';
import { createHandlers } from './host/handlers.ts';
import { resendApi } from './operations.ts';

export default definePlugin({
  name: PLUGIN,
  apply(ctx) {
    const diagnostics = createDiagnostics({ name: 'dsh-resend', env: 'DSH_RESEND_BREADCRUMB' });
    requeueAfterCrash(ctx);
    serveOperations(ctx, resendApi, createHandlers(ctx, diagnostics), {
      onConflict(error) {
        diagnostics.record('route-held');
        process.emitWarning(`${PLUGIN} is inactive, most likely because dsh-resend is installed. ${error.message}`);
      },
    });
  },
});
