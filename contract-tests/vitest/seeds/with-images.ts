import type { PromptPart } from '../../harness/driver/host-driver.ts';
import type { TestSession } from '../../harness/test-session.ts';
import { playRound, type SeedContext } from './seed.ts';

// Squares of one colour, 32 pixels wide.
const RED =
  'iVBORw0KGgoAAAANSUhEUgAAACAAAAAgAQMAAABJtOi3AAAAA1BMVEXcKChLAffeAAAADElEQVR4nGNgGNwAAACgAAGwBmIYAAAAAElFTkSuQmCC';
const BLUE =
  'iVBORw0KGgoAAAANSUhEUgAAACAAAAAgAQMAAABJtOi3AAAAA1BMVEUoWtxeFQGjAAAADElEQVR4nGNgGNwAAACgAAGwBmIYAAAAAElFTkSuQmCC';

function image(name: string, data: string): PromptPart {
  return { type: 'image', mediaType: 'image/png', name, data };
}

/** A prompt with text and an image, and then one with two images and no text. */
export async function withImages({ host, allowImages }: SeedContext): Promise<TestSession> {
  await allowImages();
  const session = await host.createSession();
  await playRound(session, [image('red.png', RED), { type: 'text', text: 'Question 1' }], 'Answer 1');
  await playRound(session, [image('red.png', RED), image('blue.png', BLUE)], 'Answer 2');
  return session;
}
