/** Stored in each replacement, so that the browser half can tell this plugin's from those of others. */
export const LABEL = 'forget-round';
