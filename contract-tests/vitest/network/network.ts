import type { RequestHandler } from 'msw';
import { errorMessage } from '../../../sdk/contracts/error-message.ts';

/**
 * The outside world, as a plugin in the host sees it.
 *
 * @example
 * network.use(http.get('https://api.example.com/rates', () => HttpResponse.error()));
 */
export interface Network {
  /** What the host has sent to anywhere but loopback since the last test ended. */
  readonly requests: readonly Request[];
  /** Adds handlers for this test, ahead of the earlier ones. */
  use(...handlers: RequestHandler[]): void;
}

/** Answers a host's outside calls from msw handlers, and notes those that it could not answer. */
export class MockNetwork implements Network {
  requests: Request[] = [];
  #handlers: RequestHandler[] = [];
  #problems: string[] = [];

  use(...handlers: RequestHandler[]): void {
    this.#handlers.unshift(...handlers);
  }

  /** Goes back to these handlers. One that answers only once will do so again. */
  resetHandlers(handlers: RequestHandler[]): void {
    for (const handler of handlers) handler.isUsed = false;
    this.#handlers = [...handlers];
  }

  /** Forgets the requests so far, and says what was wrong with them. */
  takeProblems(): string[] {
    this.requests = [];
    return this.#problems.splice(0);
  }

  async answer(request: Request): Promise<Response> {
    const call = `${request.method} ${request.url}`;
    this.requests.push(request.clone());
    const { getResponse } = await import('msw/utils/get-response');
    try {
      const response = await getResponse(this.#handlers, request);
      if (response && !response.headers.has('x-msw-intention')) return response;
      this.#problems.push(`No handler answers ${call}. Add one to "handlers", or with network.use().`);
    } catch (thrown) {
      // msw lets a handler answer by throwing a response.
      if (thrown instanceof Response) return thrown;
      this.#problems.push(`The handler for ${call} threw: ${errorMessage(thrown)}`);
    }
    return Response.error();
  }
}
