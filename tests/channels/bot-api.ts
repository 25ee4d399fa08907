/** A stand-in for Telegram's Bot API on loopback, with the documented limits and errors. */
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const TOKEN = '123456:stand-in-token-abcdef';

interface Button {
  text: string;
  callback_data: string;
}
interface Params {
  offset?: number;
  chat_id: number;
  text: string;
  parse_mode?: string;
  reply_markup?: { inline_keyboard: Button[][] };
}
interface Reply {
  ok: boolean;
  error_code?: number;
  [field: string]: unknown;
}

const ok = (result: unknown): Reply => ({ ok: true, result });
export const failure = (code: number, description: string, parameters?: object): Reply => ({
  ok: false,
  error_code: code,
  description,
  parameters,
});
export const CONFLICT = failure(409, 'Conflict: terminated by other getUpdates request');

/** Outside a test, `atEnd` is handed the means to stop it. */
export async function startBotApi(atEnd: (stop: () => void) => void = onTestFinished) {
  const sent: (Params & { buttons: Button[] })[] = [];
  /** Replies given in place of the real ones, by method. */
  const faults = { getUpdates: [] as Reply[], sendMessage: [] as Reply[] };
  let unconfirmed: { update_id: number }[] = [];
  let nextId = 500;
  let floodUntil = 0;
  let waiting: ((reply: Reply) => void) | undefined;

  function getUpdates({ offset = 0 }: Params) {
    waiting?.(CONFLICT);
    unconfirmed = unconfirmed.filter((update) => update.update_id >= offset);
    const fault = faults.getUpdates.shift();
    if (fault ?? unconfirmed.length > 0) return fault ?? ok(unconfirmed.slice(0, 100));
    return new Promise<Reply>((resolve) => (waiting = resolve));
  }

  function sendMessage(params: Params) {
    const buttons = params.reply_markup?.inline_keyboard.flat() ?? [];
    if (Date.now() < floodUntil) return failure(403, 'Forbidden: retry_after was ignored');
    const fault = faults.sendMessage.shift();
    const { retry_after: secs = 0 } = (fault?.parameters ?? {}) as { retry_after?: number };
    floodUntil = Date.now() + secs * 990;
    if (fault) return fault;
    if (params.text.trim() === '') return failure(400, 'Bad Request: message text is empty');
    if (params.text.length > 4096) return failure(400, 'Bad Request: message is too long');
    if (!params.text.isWellFormed())
      return failure(400, 'Bad Request: strings must be encoded in UTF-8');
    if (buttons.some((button) => Buffer.byteLength(button.callback_data) > 64)) {
      return failure(400, 'Bad Request: BUTTON_DATA_INVALID');
    }
    return ok({ message_id: sent.push({ ...params, buttons }) });
  }

  async function answer(request: IncomingMessage) {
    const [, bot, method] = request.url!.split('/');
    const params = (await json(request)) as Params;
    if (bot !== `bot${TOKEN}`) return failure(401, 'Unauthorized');
    if (method === 'getMe') return ok({ id: 123456, is_bot: true, username: 'flotilla_bot' });
    if (method === 'getUpdates') return getUpdates(params);
    if (method === 'sendMessage') return sendMessage(params);
    return method === 'answerCallbackQuery' ? ok(true) : failure(404, 'Not Found');
  }

  const server = createServer((request, response) => {
    answer(request).then(
      (reply) => response.writeHead(reply.error_code ?? 200).end(JSON.stringify(reply)),
      () => response.destroy(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  atEnd(close);

  function push(update: object) {
    unconfirmed.push({ update_id: nextId++, ...update });
    waiting?.(ok([...unconfirmed]));
  }
  const person = { id: 7, is_bot: false, first_name: 'Ada' };
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    sent,
    faults,
    close,
    texts: (chat: number) => sent.filter((each) => each.chat_id === chat).map(({ text }) => text),
    write: (id: number, text: string, more: object = {}) =>
      push({
        message: { message_id: nextId, chat: { id, type: 'private' }, from: person, text, ...more },
      }),
    press: (id: number, data: string) =>
      push({ callback_query: { id: `${nextId}`, from: person, message: { chat: { id } }, data } }),
  };
}
