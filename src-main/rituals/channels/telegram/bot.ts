import type { Api } from 'grammy';
import type { InlineKeyboardButton, Update } from 'grammy/types';
import { sleep } from '../../../base/clock.ts';
import { Refusal } from '../../../base/refusal.ts';
import type { ChannelParts } from '../source.ts';

export const MAX_TEXT_CHARS = 4096;
const POLL_SECS = 50;
const REQUEST_TIMEOUT_SECS = POLL_SECS + 15;
const MAX_ANSWER_BYTES = 16 * 1024 * 1024;
const SEND_TRIES = 6;
const MAX_BACKOFF_SECS = 60;
const HINTS: Readonly<Record<number, string>> = {
  401: 'Check the token.',
  404: 'Check the token.',
  409: 'Another program reads this bot, or it has a webhook.',
};

interface Place {
  readonly chat: number;
  /** In a chat with topics. Without one a message goes to the general topic. */
  readonly topic?: number;
}

type Signal = Parameters<Api['getMe']>[0];

/** Made of the code and the description alone: the library's errors hold the URL, and so the token. */
export class BotError extends Refusal {
  /** Absent if Telegram did not answer. */
  readonly code?: number;
  readonly retryAfterSecs?: number;

  constructor(message: string, code?: number, retryAfterSecs?: number) {
    super('unreachable', message);
    this.code = code;
    this.retryAfterSecs = retryAfterSecs;
  }
}

/** The few calls of the Bot API that a channel makes. All of them end when `closed` aborts. */
export class Bot {
  readonly #parts: ChannelParts;
  readonly #token: string;
  readonly #apiRoot?: string;
  readonly #closed: AbortSignal;
  #api?: Api;

  constructor(
    parts: ChannelParts,
    token: string,
    apiRoot: string | undefined,
    closed: AbortSignal,
  ) {
    this.#parts = parts;
    this.#token = token;
    this.#apiRoot = apiRoot?.replace(/\/+$/, '');
    this.#closed = closed;
  }

  async username(): Promise<string> {
    const me = await this.#call((api, signal) => api.getMe(signal));
    return me.username ?? me.first_name;
  }

  /** Asking with an offset tells Telegram that the updates before it are dealt with. */
  updates(offset?: number): Promise<Update[]> {
    const allowed = ['message', 'callback_query'] as const;
    return this.#call((api, signal) =>
      api.getUpdates({ offset, timeout: POLL_SECS, allowed_updates: allowed }, signal),
    );
  }

  /** As plain text. The buttons go on the last piece, so they never show without the rest. */
  async send(
    { chat, topic }: Place,
    text: string,
    buttons: InlineKeyboardButton[] = [],
  ): Promise<void> {
    const pieces = piecesOf(text);
    for (const [index, piece] of pieces.entries()) {
      const last = index === pieces.length - 1;
      const options = {
        message_thread_id: topic,
        // A preview would have Telegram fetch any address that an agent was talked into writing.
        link_preview_options: { is_disabled: true },
        reply_markup: last && buttons.length > 0 ? { inline_keyboard: [buttons] } : undefined,
      };
      await this.#insist((api, signal) => api.sendMessage(chat, piece, options, signal));
    }
  }

  /** Stops the button's spinner. Telegram refuses that for an old press, which does no harm. */
  async acknowledge(press: string): Promise<void> {
    await this.#call((api, signal) => api.answerCallbackQuery(press, {}, signal)).catch(
      () => false,
    );
  }

  /** Waits as long as Telegram asked, or else longer with each failure. */
  backOff(error: unknown, failures: number): Promise<void> {
    const asked = error instanceof BotError ? error.retryAfterSecs : undefined;
    const secs = asked ?? Math.min(2 ** (failures - 1), MAX_BACKOFF_SECS);
    return sleep(this.#parts.clock, secs * 1000, this.#closed);
  }

  async #insist(request: (api: Api, signal: Signal) => Promise<unknown>): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        await this.#call(request);
        return;
      } catch (error) {
        const { code = 500 } = error as BotError;
        if ((code < 500 && code !== 429) || tries === SEND_TRIES || this.#closed.aborted)
          throw error;
        await this.backOff(error, tries);
      }
    }
  }

  async #call<Result>(request: (api: Api, signal: Signal) => Promise<Result>): Promise<Result> {
    const grammy = await import('grammy');
    const options = {
      apiRoot: this.#apiRoot,
      timeoutSeconds: REQUEST_TIMEOUT_SECS,
      baseFetchConfig: { size: MAX_ANSWER_BYTES },
    };
    this.#api ??= new grammy.Api(this.#token, options);
    try {
      return await request(this.#api, this.#closed as Signal);
    } catch (error) {
      if (error instanceof grammy.GrammyError) {
        const { error_code: code, description, parameters } = error;
        const said = `Telegram answered ${code}: ${description}. ${HINTS[code] ?? ''}`.trim();
        throw new BotError(this.#parts.mask.text(said), code, parameters.retry_after);
      }
      const { code = 'no usable answer', type } =
        (error as { error?: { code?: string; type?: string } }).error ?? {};
      if (type === 'max-size') {
        throw new BotError(`Telegram sent more than the limit of ${MAX_ANSWER_BYTES} bytes.`);
      }
      throw new BotError(`Telegram cannot be reached (${code}).`);
    }
  }
}

/** Cuts at a line's end where one is near, and never inside a character. Telegram refuses blanks. */
function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  let rest = text.toWellFormed();
  while (rest.length > MAX_TEXT_CHARS) {
    const most = rest.slice(0, MAX_TEXT_CHARS);
    const lineEnd = most.lastIndexOf('\n') + 1;
    const whole = most.isWellFormed() ? MAX_TEXT_CHARS : MAX_TEXT_CHARS - 1;
    const cut = lineEnd > MAX_TEXT_CHARS / 2 ? lineEnd : whole;
    pieces.push(rest.slice(0, cut));
    rest = rest.slice(cut);
  }
  return [...pieces, rest].filter((piece) => piece.trim() !== '');
}
