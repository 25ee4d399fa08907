import { a2aEndpoints } from './runtimes/a2a/endpoints.ts';
import { agentKind } from './runtimes/agent-kind.ts';

/** Every registry, in the order in which the Console shows them. */
export const KINDS = [agentKind, a2aEndpoints];
