import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import type { SessionState } from '../../src-main/sessions/view.ts';
import { startTestFleet } from '../support/fleet.ts';

export const FULL = { approval: 'full' };

export const tool = (name: string, input: object = {}) => `tool ${name} ${JSON.stringify(input)}`;
export const onChild = (name: string, input: object = {}) =>
  tool(name, { handle: '$HANDLE', ...input });
export const spawn = (name: string, prompt: string, more: object = {}) =>
  tool('spawn_agent', { target: { name }, prompt, ...more });

/** A fleet with a `boss`, and the means to run it and to follow its children. */
export async function family(agents: Record<string, object>, settings?: string) {
  const fleet = await startTestFleet({ agents, settings });
  const { sessions, delegations, inbox } = fleet.operator;
  const sessionsOf = async (agent: string) =>
    (await sessions.list()).items.filter((session) => session.agent === agent);

  return {
    ...fleet,
    sessions,
    sessionsOf,
    files: () =>
      readdirSync(fleet.cwd)
        .filter((name) => name !== '.git')
        .sort(),
    run: async (steps: string[], request: object = {}) =>
      (await sessions.start({ agent: 'boss', prompt: steps.join('\n'), ...request })).id,
    /** The agent's newest session, once that is in the state. */
    child: async (agent: string, state: SessionState) => {
      await expect.poll(async () => (await sessionsOf(agent))[0]?.state).toBe(state);
      return (await sessionsOf(agent))[0]!;
    },
    answerOf: async (id: string) => {
      const { delegation = '' } = await fleet.reaches(id, 'completed');
      return (await delegations.get({ id: delegation })).result ?? '';
    },
    nextQuestion: async () => {
      await expect.poll(async () => (await inbox.list()).items).not.toEqual([]);
      return (await inbox.list()).items[0]!;
    },
  };
}
