import { channelKind } from './rituals/channels/kind.ts';
import { scheduleKind } from './rituals/schedules/kind.ts';
import { workflowKind } from './rituals/workflows/kind.ts';
import { a2aEndpoints } from './runtimes/a2a/endpoints.ts';
import { agentKind } from './runtimes/agent-kind.ts';
import { linkKind } from './runtimes/link/kind.ts';
import { mcpServers } from './tools/gateway/gateway.ts';

/** Every registry, in the order in which the Console shows them. */
export const KINDS = [
  agentKind,
  a2aEndpoints,
  mcpServers,
  workflowKind,
  scheduleKind,
  channelKind,
  linkKind,
];
