// The host's module loader provides this package. It is not on npm, and its exports differ by host: see host-seam.ts.
declare module '@deepseek-ai/dsh-client-ui-primitives';
