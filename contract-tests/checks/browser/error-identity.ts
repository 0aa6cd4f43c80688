const ERROR_LINE = /\b\w*Error: .*/;

/** What stays the same when one error is logged by React, by the host and by the SDK, or on another run. */
export function errorIdentity(text: string): string {
  const [line = ''] = text.split('\n', 1);
  return (ERROR_LINE.exec(line)?.[0] ?? line).replaceAll(/[\da-f]{8}[\da-f-]*|\d+/g, '#');
}
