interface ImportMeta {
  /** The default exports of the matching files, by path. Vitest and scripts/import-glob.ts expand it. */
  glob<Default>(pattern: string, options: { eager: true; import: 'default' }): Record<string, Default>;
}
