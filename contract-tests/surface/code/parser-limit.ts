// The native parser recurses, and ends the whole process when it runs out of stack. So a text that may nest that
// deep is first tried in a process that can be spared.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

/** Well under what an 8 MB stack takes of the costliest nesting. */
const SAFE_DEPTH = 3000;
const BRACKET_WEIGHT = 3;

/** Errs high: an open bracket counts, and so does each sign or space since the last comma or semicolon at its level. */
function mayNestDeeply(text: string): boolean {
  const outerDepths: number[] = [];
  let depth = 0;
  for (let offset = 0; offset < text.length && depth <= SAFE_DEPTH; offset++) {
    const character = text.charAt(offset);
    if ((character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z')) continue;
    if (character === '(' || character === '[' || character === '{') {
      outerDepths.push(depth + 1);
      depth += BRACKET_WEIGHT;
    } else if (character === ')' || character === ']' || character === '}') {
      depth = outerDepths.pop() ?? 0;
    } else if (character === ',' || (character === ';' && !/^\s*else/.test(text.slice(offset + 1, offset + 40)))) {
      depth = outerDepths.length === 0 ? 0 : (outerDepths.at(-1) ?? 0) + BRACKET_WEIGHT;
    } else {
      depth++;
    }
  }
  return depth > SAFE_DEPTH;
}

export function overflowsParser(text: string): boolean {
  if (!mayNestDeeply(text)) return false;
  const parser = pathToFileURL(createRequire(import.meta.url).resolve('oxc-parser')).href;
  const trial = `import(process.argv[1]).then(({ parseSync }) => void parseSync('trial.js', fs.readFileSync(0, 'utf8')))`;
  const { status } = spawnSync(process.execPath, ['-e', trial, parser], {
    input: text,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // 1 is an ordinary exception, which the real attempt will meet and report.
  return status !== 0 && status !== 1;
}
