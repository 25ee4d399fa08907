/** One stand-in for every vendor's model. The prompt carries the script, so it keeps no state. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { APIS, type Reply } from './scripted-model-apis.ts';
import { namesIn, useFor, type Action, type Offer } from './scripted-model-tools.ts';

/** A list of actions is one reply with parallel calls. The last three kinds end the turn. */
export type Step =
  | Action
  | Action[]
  | { say: string }
  /** Says the matches of this pattern in what the model has been sent. */
  | { recall: string }
  | { status: number; error: object };

interface Message {
  role?: string;
  type?: string;
  content?: string | { text?: string }[] | null;
  parts?: { text?: string }[];
  tools?: Offer[];
}

interface Request {
  model?: string;
  stream?: boolean;
  text?: { format?: object };
  tools?: Offer[];
  messages?: Message[];
  input?: Message[];
  contents?: Message[];
}

const SCRIPT = /SCRIPT\[([\w-]+)\]/;
/** A call's id tells which step made it, so the conversation itself shows how far the script is. */
const STEP_OR_REPEAT = /call_step(\d+)_|Make the same call again/g;

/** A prompt that makes the model give these replies in turn, and then say "Done." */
export function script(...steps: Step[]) {
  return `SCRIPT[${Buffer.from(JSON.stringify(steps)).toString('base64url')}]`;
}

function scriptIn({ role, type, content, parts }: Message) {
  // How Codex gives a subagent its task.
  if (type === 'agent_message') return SCRIPT.exec(JSON.stringify(content))?.[1];
  const text =
    typeof content === 'string' ? content : (content ?? parts)?.map(({ text }) => text).join();
  return role === 'user' ? SCRIPT.exec(text ?? '')?.[1] : undefined;
}

/** `$handle` and `$thread` stand for the last that a delegation tool has answered with. */
function filledIn(step: Step, conversation: string) {
  const lastOf = (field: string) =>
    [...conversation.matchAll(new RegExp(`"${field}\\\\*":\\\\*"([\\w-]+)`, 'g'))].at(-1)?.[1] ??
    '';
  return JSON.parse(
    JSON.stringify(step).replace(/\$(handle|thread)\b/g, (_, field: string) => lastOf(field)),
  ) as Step;
}

function replyTo(request: Request): Reply | Extract<Step, { status: number }> {
  const messages = request.messages ?? request.input ?? request.contents ?? [];
  const offered = namesIn([request, ...messages].flatMap(({ tools = [] }) => tools));
  const start = messages.findLastIndex(scriptIn);
  // A request without tools, or with a format for its answer, is on the side, such as one for a title.
  if (start < 0 || offered.length === 0 || request.text?.format)
    return { calls: [], text: 'Done.' };
  const steps = JSON.parse(
    Buffer.from(scriptIn(messages[start]!)!, 'base64url').toString(),
  ) as Step[];
  let next = 0;
  for (const [, made] of JSON.stringify(messages.slice(start + 1)).matchAll(STEP_OR_REPEAT)) {
    next = made === undefined ? next - 1 : Number(made) + 1;
  }
  const step = filledIn(steps[next] ?? { say: 'Done.' }, JSON.stringify(messages));
  if ('status' in step) return step;
  if ('say' in step) return { calls: [], text: step.say };
  if ('recall' in step) {
    const found = JSON.stringify(messages).match(new RegExp(step.recall, 'g'));
    return { calls: [], text: `I recall ${[...new Set(found)].join(', ')}.` };
  }
  const id = () => `call_step${next}_${randomUUID().slice(0, 8)}`;
  return {
    calls: [step].flat().map((action) => ({ id: id(), ...useFor(action, offered) })),
    text: '',
  };
}

async function serve(request: IncomingMessage, response: ServerResponse) {
  const [path = ''] = request.url!.split('?');
  const api = Object.entries(APIS).find(([ending]) => path.endsWith(ending))?.[1];
  const send = (status: number, body: unknown) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  if (!api || request.method !== 'POST') return send(404, {});
  const body = (await json(request)) as Request;
  if (!body.stream && !path.includes(':stream')) return send(200, api.whole);
  const reply = replyTo(body);
  if ('status' in reply) return send(reply.status, { error: reply.error });
  response.setHeader('content-type', 'text/event-stream');
  for (const event of api.events(reply, body.model)) {
    response.write(
      `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
    );
  }
  return response.end();
}

export async function startScriptedModel() {
  const server = createServer((request, response) => {
    serve(request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    server,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
