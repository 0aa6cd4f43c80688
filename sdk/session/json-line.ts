import { errorMessage } from '../contracts/error-message.ts';

/** The value of a line, or `undefined` if it is not JSON. */
export function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** The parser's own words on a line that is not JSON, which name the position. */
export function syntaxProblem(line: string): string | undefined {
  try {
    JSON.parse(line);
    return undefined;
  } catch (thrown) {
    return errorMessage(thrown);
  }
}
