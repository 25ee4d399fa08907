import { z } from 'zod';
import { isLoopback, withoutBrackets } from '../base/loopback.ts';
import { logicalId, ROLES } from '../plane/identity.ts';

const MAX_U32 = 2 ** 32 - 1;
const MAX_PORT = 65_535;
const MAX_EXCERPT_BYTES = 65_536;
const KIB = 1024;
const MIB = KIB * KIB;

/** TOML integers arrive as bigints, which is what tells `15` from `15.0`. */
function integer(least: number, most = Infinity): z.ZodType<number> {
  return z
    .bigint('must be a whole number, without quotes')
    .transform(Number)
    .refine((value) => value >= least, `must be at least ${least}`)
    .refine((value) => value <= most, `must be at most ${most}`);
}

const flag = z.boolean('must be true or false, without quotes');
const text = z.string({
  error: ({ input }) => (input === undefined ? 'is missing' : 'must be text in quotes'),
});

const address = text
  .regex(/^.+:\d+$/, 'must be HOST:PORT, such as "127.0.0.1:9800"')
  .transform((value) => {
    const colon = value.lastIndexOf(':');
    return { host: withoutBrackets(value.slice(0, colon)), port: Number(value.slice(colon + 1)) };
  })
  .refine(({ port }) => port <= MAX_PORT, `must have a port of at most ${MAX_PORT}`);

export const agentTable = z.object({
  key: text.refine((key) => key.trim() !== '', 'must not be blank'),
  namespace: text,
  name: text,
  type: z.enum(ROLES, `must be one of ${ROLES.join(', ')}`),
  max_delegated_sessions_cap: integer(0, MAX_U32).optional(),
});

export const namespaceTable = z.object(
  {
    max_depth: integer(0, MAX_U32).optional(),
    allow_worker_initiation: flag.optional(),
    require_parent: flag.optional(),
    metadata_only: flag.optional(),
    max_inflight_delegations: integer(1).optional(),
  },
  'must be a table, written [namespaces.NAME]',
);

export const topTable = z.object({
  listen: address.prefault('127.0.0.1:9800'),
  allow_insecure_bind: flag.default(false),
  heartbeat_interval_secs: integer(0).default(15),
  lease_expiry_secs: integer(0).default(45),
  register_timeout_secs: integer(1).default(10),
  write_timeout_secs: integer(1).default(30),
  shutdown_drain_secs: integer(1).default(5),
  max_deadline_secs: integer(0).default(1800),
  max_frame_bytes: integer(0).default(MIB),
  max_prompt_bytes: integer(0).default(256 * KIB),
  max_result_bytes: integer(0).default(256 * KIB),
  max_outbound_queue_bytes: integer(0).default(16 * MIB),
  max_connections_per_identity: integer(1, MAX_U32).default(8),
  max_inflight_delegations: integer(1).default(4096),
  max_queued_delegations: integer(0).default(1000),
  default_max_delegated_sessions_cap: integer(1, MAX_U32).default(16),
  max_event_excerpt_bytes: integer(1, MAX_EXCERPT_BYTES).default(4 * KIB),
  max_observers_per_namespace: integer(1).default(16),
  history_max_days: integer(1).default(365),
  history_max_mib: integer(1).default(4096),
  agents: z.array(agentTable, 'must be tables, each written [[agents]]').default([]),
  namespaces: z
    .record(z.string(), namespaceTable, 'must be tables, each written [namespaces.NAME]')
    .default({}),
});

/** A `cp.toml` under its own key names, with the defaults filled in. */
export type SettingsDocument = z.output<typeof topTable>;

/** The rules that span several keys. An entry is named by its position, never by its key. */
export function contradictionsIn(document: SettingsDocument): string[] {
  const found: string[] = [];
  if (!document.allow_insecure_bind && !isLoopback(document.listen.host)) {
    found.push('listen is not a loopback address; without TLS, that needs allow_insecure_bind');
  }
  for (const [larger, smaller] of [
    ['lease_expiry_secs', 'heartbeat_interval_secs'],
    ['max_outbound_queue_bytes', 'max_frame_bytes'],
  ] as const) {
    if (document[larger] > document[smaller]) continue;
    found.push(`${larger} (${document[larger]}) must exceed ${smaller} (${document[smaller]})`);
  }
  const { agents } = document;
  const keys = agents.map(({ key }) => key);
  const names = agents.map(({ namespace, name }) => JSON.stringify([namespace, name]));
  for (const [index, agent] of agents.entries()) {
    const entry = `[[agents]] entry ${index + 1} (${logicalId(agent)})`;
    if (keys.indexOf(agent.key) < index) found.push(`${entry} has a duplicate key`);
    if (names.indexOf(names[index] ?? '') < index) found.push(`${entry} is a duplicate identity`);
  }
  return found;
}

/** Names a place in the file as its author would. */
export function settingAt(path: readonly PropertyKey[]): string {
  const [table, entry, ...rest] = path;
  return table === 'agents' && typeof entry === 'number'
    ? [...rest.map(String), `[[agents]] entry ${entry + 1}`].join(' in ')
    : path.map(String).join('.');
}
