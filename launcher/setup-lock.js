import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { say, stopIfInterrupted } from './child.js';
import { toolchainPath } from './paths.js';

const lock = toolchainPath('setup.lock');
const heartbeatMs = 1000;
/** A lock that has not been touched for this long was left by a killed launcher. */
const staleMs = 10_000;

function tryLock() {
  const touched = statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
  if (touched !== undefined && Date.now() - touched > staleMs) rmSync(lock, { force: true });
  try {
    writeFileSync(lock, '', { flag: 'wx' });
    return true;
  } catch (error) {
    if (error.code === 'EEXIST') return false;
    throw error;
  }
}

/** Keeps `npm start` and `npm test`, begun together on a fresh clone, from installing over each other. */
export async function withSetupLock(work) {
  mkdirSync(toolchainPath(), { recursive: true });
  for (let tries = 0; !tryLock(); tries++) {
    if (tries === 1) say('Waiting for another launcher to finish setting up.');
    await delay(200);
    stopIfInterrupted();
  }
  const heartbeat = setInterval(() => writeFileSync(lock, String(Date.now())), heartbeatMs);
  try {
    await work();
  } finally {
    clearInterval(heartbeat);
    rmSync(lock, { force: true });
  }
}
