/** The first test of a worker waits for a pack and a boot, and on a new machine for the host's download. */
export const TEST_TIMEOUT_MS = 300_000;
