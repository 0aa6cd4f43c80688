import { testContracts } from 'dsh-plugin-kit/vitest';
import { Chat } from './test-support/chat.ts';

// Without a scenario the plugin would write nothing, and the checks on stored sessions would have nothing to judge.
testContracts({
  strict: true,
  async scenario(host) {
    const chat = await Chat.start(host, 2);
    await chat.call('editReply', { ...(await chat.find('A1')), text: 'edited' });
    await chat.resend('regenerate', await chat.find('A2'));
  },
});
