import type {
  ClientContext,
  InitializeResponse,
  McpServer,
  SetSessionConfigOptionRequest,
} from '@agentclientprotocol/sdk';
import { Refusal } from '../../base/refusal.ts';
import type { Launch, Introduction } from '../../sessions/driver.ts';
import { readAnswer, type ConfigOption } from './answers.ts';

const PROTOCOL_VERSION = 1;
const CLIENT_INFO = { name: 'flotilla', version: '1' };

interface OpenSession {
  readonly sessionId: string;
  readonly configOptions?: readonly ConfigOption[];
}

export interface Conversation {
  readonly id: string;
  readonly restorable: boolean;
  readonly introduction: Introduction;
}

export interface Opening {
  readonly launch: Launch;
  readonly meta?: Readonly<Record<string, unknown>>;
  readonly options: Readonly<Record<string, string>>;
}

/** Shakes hands, opens or restores a conversation, and applies the options. */
export async function openConversation(
  agent: ClientContext,
  { launch, meta, options }: Opening,
): Promise<Conversation> {
  // No file or terminal capability: agents that are offered them do not reliably use them.
  const greeting: InitializeResponse = await agent.request('initialize', {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: {},
    clientInfo: CLIENT_INFO,
  });
  const { protocolVersion } = readAnswer('initialize', greeting);
  const { agentCapabilities, agentInfo } = greeting;
  if (protocolVersion !== PROTOCOL_VERSION) {
    throw new Refusal(
      'invalid',
      `The agent speaks ACP version ${protocolVersion}; Flotilla speaks ${PROTOCOL_VERSION}.`,
    );
  }
  const canResume = Boolean(agentCapabilities?.sessionCapabilities?.resume);
  const restorable = canResume || agentCapabilities?.loadSession === true;
  const speaksHttp = agentCapabilities?.mcpCapabilities?.http === true;
  const mcpServers = launch.tools && speaksHttp ? [flotillaServer(launch.tools)] : [];
  // The gate travels in `_meta`, and an agent that is restored without it runs ungated.
  const setup = { cwd: launch.cwd, mcpServers, _meta: meta };
  const sessionId = launch.conversation;
  let session: OpenSession;
  if (sessionId === undefined) {
    session = readAnswer('session/new', await agent.request('session/new', setup));
  } else if (restorable) {
    const method = canResume ? 'session/resume' : 'session/load';
    session = {
      ...readAnswer(method, await agent.request(method, { ...setup, sessionId })),
      sessionId,
    };
  } else {
    throw new Refusal('invalid', 'The agent cannot restore an earlier conversation.');
  }
  await applyOptions(agent, session, options);
  const { promptCapabilities: takes, mcpCapabilities: mcp } = agentCapabilities ?? {};
  const able = {
    'restores sessions': restorable,
    'takes images': takes?.image,
    'takes audio': takes?.audio,
    'takes embedded files': takes?.embeddedContext,
    'MCP over HTTP': mcp?.http,
  };
  const introduction = {
    version: agentInfo?.version,
    capabilities: Object.entries(able).flatMap(([words, can]) => (can ? [words] : [])),
    options: (session.configOptions ?? []).map((option) => ({
      id: option.id,
      values: valuesOf(option),
    })),
  };
  return { id: session.sessionId, restorable, introduction };
}

function flotillaServer({ url, token }: NonNullable<Launch['tools']>): McpServer {
  const headers = [{ name: 'Authorization', value: `Bearer ${token}` }];
  return { type: 'http', name: 'flotilla', url, headers };
}

async function applyOptions(
  agent: ClientContext,
  { sessionId, configOptions }: OpenSession,
  options: Opening['options'],
): Promise<void> {
  // One choice can change what else is on offer, as a model does its effort levels.
  let offered = configOptions ?? [];
  for (const [configId, value] of Object.entries(options)) {
    const option = offered.find(({ id }) => id === configId);
    if (!option) {
      const known = offered.map(({ id }) => id).join(', ') || 'none';
      throw new Refusal('invalid', `The agent has no option "${configId}". It has: ${known}.`);
    }
    const request: SetSessionConfigOptionRequest = {
      sessionId,
      configId,
      ...choose(option, value),
    };
    if (request.value === option.currentValue) continue;
    const answer = await agent.request('session/set_config_option', request);
    offered = readAnswer('session/set_config_option', answer).configOptions;
  }
}

function valuesOf(option: ConfigOption): string[] {
  if (option.type === 'boolean') return ['true', 'false'];
  const choices = option.options.flatMap((item) => ('options' in item ? item.options : [item]));
  return choices.map(({ value }) => value);
}

function choose(
  option: ConfigOption,
  wanted: string,
): { value: string } | { type: 'boolean'; value: boolean } {
  const values = valuesOf(option);
  const value = values.find((candidate) => candidate.toLowerCase() === wanted.toLowerCase());
  if (value === undefined) {
    throw new Refusal(
      'invalid',
      `The option "${option.id}" cannot be "${wanted}". Choose from: ${values.join(', ')}.`,
    );
  }
  return option.type === 'boolean' ? { type: 'boolean', value: value === 'true' } : { value };
}
