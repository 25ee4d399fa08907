import { channelKind } from './rituals/channels/kind.ts';
import { scheduleKind } from './rituals/schedules/kind.ts';
import { workflowKind } from './rituals/workflows/kind.ts';
import { endpointKind } from './runtimes/a2a/kind.ts';
import { agentKind } from './runtimes/agent-kind.ts';
import { linkKind } from './runtimes/link/kind.ts';
import { mcpServerKind } from './tools/gateway/kind.ts';

/** Every registry, in the order in which the Console shows them. */
export const KINDS = [
  agentKind,
  endpointKind,
  mcpServerKind,
  workflowKind,
  scheduleKind,
  channelKind,
  linkKind,
];
