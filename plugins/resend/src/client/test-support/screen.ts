import type { TestHost } from 'dsh-plugin-kit/testing';
import { expect, type OpenPage } from 'dsh-plugin-kit/vitest';
import type { Locator, Page } from 'playwright-core';
import { Chat } from '../../test-support/chat.ts';

export const eventually = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 30_000 });

export const button = (within: Page | Locator, name: string) => within.getByRole('button', { name, exact: true });

export const isFocused = (control: Locator) => control.evaluate((element) => element === document.activeElement);

/** A conversation, open in the browser. */
export class Screen {
  readonly page: Page;
  readonly chat: Chat;

  constructor(page: Page, chat: Chat) {
    this.page = page;
    this.chat = chat;
  }

  /** Opens a new conversation in which Q1 was answered with A1, and so on. */
  static async start(host: TestHost, openPage: OpenPage, rounds: number): Promise<Screen> {
    const chat = await Chat.start(host, rounds);
    return new Screen(await openPage(chat.session), chat);
  }

  rows(kind: string): Locator {
    return this.page.locator(`[data-chat-flow-kind=${kind}]:visible`);
  }

  prompt(text: string): Locator {
    return this.rows('user').filter({ hasText: text });
  }

  /** The buttons under a reply, counted among those on show. */
  replyButtons(index: number): Locator {
    return this.rows('turn-tail').nth(index);
  }

  /** Waits until the chat shows just these prompts and replies, each by its first line. */
  expectShown(...texts: string[]): Promise<void> {
    const messages = this.rows('user').or(this.rows('steering')).or(this.rows('assistant-step'));
    return eventually(async () => {
      const shown = await messages.allInnerTexts();
      return shown.map((text) => text.trim().split('\n')[0]).filter(Boolean);
    }).toEqual(texts);
  }

  /** Does something that starts a turn, answers it with `answer`, and gives the request that the model got. */
  async requestAfter(action: () => Promise<unknown>, answer: string): Promise<string[]> {
    this.chat.session.script({ text: answer });
    await action();
    await this.chat.session.waitForTurn();
    return this.chat.lastRequest;
  }

  expectAlert(text: string): Promise<void> {
    return this.page.getByRole('alert').filter({ hasText: text }).first().waitFor();
  }
}
