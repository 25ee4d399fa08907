import { openapi } from '@orpc/openapi';
import { z } from 'zod';
import { Refusal } from '../base/refusal.ts';
import { PRESET_NAMES, PRESETS, type PresetName } from '../runtimes/acp/presets/index.ts';
import { agentSchema } from '../runtimes/agent-schema.ts';
import type { Trial } from '../runtimes/discovery/finding.ts';
import type { ApiParts } from './parts.ts';
import { byName, forOperator, found } from './procedure.ts';

const byPreset = z.object({ name: z.string().toLowerCase().pipe(z.enum(PRESET_NAMES)) });
/** Which agent's file is meant. By default, the one that is named after the preset. */
const byAgent = byPreset.extend({ agent: z.string().optional() });
const setUp = byAgent.extend({
  /** A key to store as a secret, or null to go back to the vendor's own login. */
  apiKey: z.string().trim().nullable().optional(),
  trustFolder: z.boolean().optional(),
});

type Entry = Readonly<Record<string, unknown>>;

export const presets = {
  list: forOperator
    .meta(openapi({ method: 'GET', path: '/presets', summary: 'The vendors that Flotilla knows' }))
    .handler(async ({ context }) => ({ items: await context.parts.acp.presets() })),

  discover: forOperator
    .meta(
      openapi({
        method: 'GET',
        path: '/discovery',
        summary: 'What each vendor has on this machine',
      }),
    )
    .handler(async ({ context }) => ({ items: await context.parts.discovery.findAll() })),

  install: forOperator
    .meta(
      openapi({
        method: 'POST',
        path: '/presets/{name}/install',
        summary: 'Install a pinned adapter',
      }),
    )
    .input(byName)
    .handler(async ({ context, input }) => {
      await context.parts.acp.install(input.name);
      return input;
    }),

  signIn: forOperator
    .meta(
      openapi({
        method: 'POST',
        path: '/presets/{name}/sign-in',
        summary: "Open the vendor's sign-in in a terminal",
      }),
    )
    .input(byPreset)
    .handler(async ({ context, input }) => {
      await context.parts.discovery.signIn(input.name);
      return input;
    }),

  test: forOperator
    .meta(
      openapi({
        method: 'POST',
        path: '/presets/{name}/test',
        summary: 'Start the agent and open a session, with no prompt',
      }),
    )
    .input(byAgent)
    .handler(({ context: { parts }, input: { name, agent }, signal }): Promise<Trial> => {
      const entry = agentRowOf(parts, name, agent ?? name)?.entry;
      const bare = agent === undefined ? agentSchema.parse({ name, preset: name }) : undefined;
      return parts.discovery.test(name, found(entry ?? bare, `agent ${agent ?? name}`), signal);
    }),

  setUp: forOperator
    .meta(
      openapi({
        method: 'POST',
        path: '/presets/{name}/set-up',
        summary: "Write an agent's file, or change its key and its trust",
      }),
    )
    .input(setUp)
    .handler(async ({ context: { parts }, input }) => {
      const { name: preset, agent: name = preset, apiKey, trustFolder } = input;
      const row = agentRowOf(parts, preset, name);
      if (row?.error) throw new Refusal('conflict', `Mend the agent's file first. ${row.error}`);
      const secret = `${name}-api-key`;
      let entry: Entry = row?.written ?? { name, preset };
      if (apiKey !== undefined)
        entry = withKey(entry, preset, apiKey === null ? undefined : secret);
      if (trustFolder !== undefined) entry = withTrust(entry, preset, trustFolder);
      if (typeof apiKey === 'string') await parts.secrets.set(secret, apiKey);
      const expect = row ? 'present' : 'absent';
      await parts.bus.command('command.agents.upsert', {
        name,
        entry,
        expect,
        revision: row?.revision,
      });
      return { name };
    }),
};

function agentRowOf(
  { agents }: ApiParts,
  preset: PresetName,
  name: string,
): ReturnType<ApiParts['agents']['row']> {
  const row = agents.row(name);
  if (!row?.entry || row.entry.preset === preset) return row;
  throw new Refusal(
    'conflict',
    `There is an agent ${name} that does not use the preset ${preset}.`,
  );
}

function withKey(entry: Entry, preset: PresetName, secret?: string): Entry {
  const { title, discovery } = PRESETS[preset];
  if (discovery.keyVariable === undefined) {
    throw new Refusal('invalid', `${title} keeps its keys itself. Give it one by signing in.`);
  }
  return withVariable(entry, discovery.keyVariable, secret && `\${secret:${secret}}`);
}

function withTrust(entry: Entry, preset: PresetName, wanted: boolean): Entry {
  const { title, discovery } = PRESETS[preset];
  if (!discovery.trust) throw new Refusal('invalid', `${title} has no folder trust to choose.`);
  return withVariable(entry, discovery.trust.variable, wanted ? 'true' : undefined);
}

/** With no value, takes the variable out of the entry's `env`. */
function withVariable(entry: Entry, name: string, value?: string): Entry {
  const env = { ...(entry.env as object | undefined), [name]: value };
  return { ...entry, env: Object.values(env).some((kept) => kept !== undefined) ? env : undefined };
}
