export { findBrowser } from './find-browser.ts';
export { launchBrowser } from './launch-browser.ts';
export { type HostPage, openPage, type PageHost, type PageOptions } from './open-page.ts';
export { skipWithoutBrowser } from './skip-without-browser.ts';
