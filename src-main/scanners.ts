import { readdir } from 'node:fs/promises';
import type { z } from 'zod';
import type { Scanners } from './cli/validate.ts';
import type { Named } from './registry/entry-file.ts';

/** The schemas of `KINDS`, without the code that runs their entries. */
const SCHEMAS: Record<string, () => Promise<z.ZodType<Named>>> = {
  agents: async () => (await import('./runtimes/agent-schema.ts')).agentSchema,
  'a2a-endpoints': async () => (await import('./runtimes/a2a/schema.ts')).endpointSchema,
  'mcp-servers': async () => (await import('./tools/gateway/schema.ts')).serverSchema,
  workflows: async () => (await import('./rituals/workflows/schema.ts')).workflowSchema,
  schedules: async () => (await import('./rituals/schedules/schema.ts')).scheduleSchema,
  channels: async () => (await import('./rituals/channels/schema.ts')).channelSchema,
  links: async () => (await import('./runtimes/link/schema.ts')).linkSchema,
};

/** For `flotilla validate`. An empty folder loads nothing. */
export const SCANNERS: Scanners = new Map(
  Object.entries(SCHEMAS).map(([unit, load]) => [
    unit,
    async (path) => {
      if ((await readdir(path)).length === 0) return [];
      const [{ EntryFolder }, schema] = await Promise.all([import('./registry/folder.ts'), load()]);
      return new EntryFolder(path, schema).scan();
    },
  ]),
);
