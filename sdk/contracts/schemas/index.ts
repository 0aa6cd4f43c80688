export * from './content.ts';
export * from './event.ts';
export * from './header.ts';
export * from './message.ts';
export * from './tool-view.ts';
