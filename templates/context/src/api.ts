import { defineOperations } from 'dsh-plugin-kit/contracts';
import * as Type from 'typebox';

export const api = defineOperations({
  path: '/api/plugins/__ID__',
  version: 1,
  operations: {
    forget: { input: Type.Object({ sessionId: Type.String(), messageId: Type.String() }) },
  },
});
