import { stripVTControlCharacters } from 'node:util';
import pc from 'picocolors';
import type { DevEvent } from '../dev/dev-event.ts';
import { printable } from './printable.ts';

const LEVEL_COLORS = { error: pc.red, warn: pc.yellow, info: pc.dim, debug: pc.dim };
const HALVES = { host: 'the host half', browser: 'the browser half', both: 'both halves' };

function plain(text: string): string {
  return printable(stripVTControlCharacters(text)).trimEnd();
}

function welcome({ url, host, plugin, workspace }: Extract<DevEvent, { type: 'started' }>, realModel: boolean): string {
  const model = realModel
    ? 'your own. Each turn is charged to your key.'
    : 'scripted. Send a tool name and JSON arguments to have it make that call.';
  return [
    `${plain(plugin)} is running on DSH ${host}: ${pc.cyan(url)}`,
    `  Model:     ${model}`,
    `  Workspace: ${workspace}`,
    'Save a file to reload. Ctrl-C stops the host, and removes its workspace and conversations.',
  ].join('\n');
}

export function createDevRenderer(realModel: boolean): (event: DevEvent) => string {
  let hasStarted = false;
  return (event) => {
    switch (event.type) {
      case 'started':
        if (hasStarted) return `${pc.green('Restarted')} at ${pc.cyan(event.url)}`;
        hasStarted = true;
        return welcome(event, realModel);
      case 'restarting':
        return `${pc.yellow('Restarting the host:')} ${plain(event.reason)}`;
      case 'reloaded':
        return `${pc.green('Reloaded')} ${HALVES[event.half]} in ${event.ms} ms.`;
      case 'failed':
        return `${pc.red('Failed:')} ${plain(event.text)}\n${pc.dim('Save to try again.')}`;
      case 'log': {
        const label = event.level === 'info' ? event.from : `${event.from} ${event.level}`;
        return plain(event.text).replaceAll(/^/gm, `${LEVEL_COLORS[event.level](`[${label}]`)} `);
      }
    }
  };
}
