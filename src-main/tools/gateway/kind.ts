import { gainsItem } from '../../base/raises.ts';
import type { Kind } from '../../registry/kind.ts';
import { Gateway, type GatewayNeeds } from './gateway.ts';
import { serverSchema, UNIT, type ServerEntry } from './schema.ts';

export const mcpServerKind: Kind<ServerEntry, GatewayNeeds, Gateway> = {
  unit: UNIT,
  title: 'MCP servers',
  noun: 'MCP server',
  schema: serverSchema,
  runs: ['command', 'env', 'cwd', 'url', 'headers'],
  rights: {
    allowedTools: (before, after) => before !== undefined && (!after || gainsItem(before, after)),
    excludeTools: (before, after) => gainsItem(after, before),
    outsideAgents: gainsItem,
  },
  open: (parts) => new Gateway(parts),
};
