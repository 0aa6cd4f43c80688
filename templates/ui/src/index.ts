import { definePlugin } from 'dsh-plugin-kit/host';

// DSH serves a browser half only while its host half is running.
export default definePlugin({ name: '__NAME__', apply() {} });
