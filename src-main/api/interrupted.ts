import { Refusal } from '../base/refusal.ts';
import { excerpt, truncate } from '../base/truncate.ts';
import type { DelegationRecord } from '../plane/delegation.ts';
import { logicalId } from '../plane/identity.ts';
import type { LocalAgent } from '../sessions/agent.ts';
import { CARRY_ON } from '../sessions/machine.ts';
import type { Session } from '../sessions/session.ts';
import type { SessionRecord, SessionView } from '../sessions/view.ts';
import { OPERATOR, type ApiParts } from './parts.ts';
import { localAgent } from './targets.ts';

const SESSIONS_CONSIDERED = 200;
const TURNS_CONSIDERED = 1000;

export function pastView(record: SessionRecord): SessionView {
  const atRest = { queue: [], held: [], background: [], stillRunning: [] };
  return { ...record, ...atRest, live: false, pauseRequested: false, stalled: false };
}

/** Puts each session that the last run left unfinished in the Inbox, and keeps it meanwhile. */
export async function offerInterrupted(parts: ApiParts): Promise<void> {
  const { history, questions, bus, clock } = parts;
  const interrupted = await history.sessions({ state: 'interrupted', limit: SESSIONS_CONSIDERED });
  const offered = interrupted.filter((record) => standsAlone(parts, record));
  history.spareOnly(new Set(offered.map(({ id }) => id)));
  for (const record of offered) {
    const { id, agent, title } = record;
    questions.ask(
      {
        kind: 'interrupted',
        title: `${agent} was interrupted when Flotilla stopped`,
        detail: title,
        choices: { allow: 'Resume', deny: 'Dismiss' },
        session: id,
        agent,
      },
      async ({ decision }) => {
        if (decision === 'allow') await revive(parts, record);
        else
          bus.emit(
            'session.changed',
            pastView({ ...record, state: 'cancelled', endedAt: clock.now() }),
          );
      },
    );
  }
}

/** Its unfinished turns run again, in order; the one that was cut off carries on where it can. */
export async function revive(parts: ApiParts, record: SessionRecord): Promise<Session> {
  const { history, sessions, questions } = parts;
  const { id, namespace, agent, conversation } = record;
  if (record.guest) throw new Refusal('conflict', `${agent} runs elsewhere. Delegate to it again.`);
  const definition = localAgent(parts, { name: agent }, namespace);
  const turns = await history.delegations({ session: id, limit: TURNS_CONSIDERED });
  const unfinished = turns
    .filter(({ status }) => status === 'interrupted')
    .filter((turn) => turn.id >= (record.delegation ?? ''))
    .reverse();
  if (unfinished.some(({ prompt }) => prompt === '')) {
    throw new Refusal('conflict', 'Its prompt was not stored, as its namespace is metadata_only.');
  }
  const prompts = await Promise.all(
    unfinished.map(async (turn) =>
      turn.startedAt === undefined || conversation === undefined
        ? turn.prompt
        : carryOn(parts, turn),
    ),
  );
  if (prompts.length === 0 && record.mode === 'run') prompts.push(CARRY_ON);
  const lastSeq = await history.lastSeq(id);
  const session = await sessions.revive(definition, { ...record, lastSeq }, OPERATOR, prompts);
  questions.withdraw((question) => question.session === id && question.kind === 'interrupted');
  return session;
}

/** Its handles did not outlive the restart, so it is told here how its children's work ended. */
async function carryOn(
  { history, policy }: ApiParts,
  { id, rootId }: DelegationRecord,
): Promise<string> {
  const tree = await history.delegations({ rootId, limit: TURNS_CONSIDERED });
  const children = tree.filter(({ parentId }) => parentId === id).reverse();
  const { maxPromptBytes } = policy();
  const outcomes = await Promise.all(
    children.map(async ({ to, prompt, status, result = '', error, session = '' }) => {
      const { cwd: folder, branch } = (await history.session(session)) ?? {};
      const shown = truncate(result, Math.floor(maxPromptBytes / 2 / children.length));
      const outcome = JSON.stringify({
        task: excerpt(prompt),
        status,
        result: shown,
        error,
        folder,
        branch,
      });
      return `Work that you gave to ${to} before the restart: ${outcome}`;
    }),
  );
  return truncate([CARRY_ON, ...outcomes].join('\n\n'), maxPromptBytes);
}

/** Not so if its agent is gone, as the demo's is, or if it is a step, which its workflow redoes. */
function standsAlone(
  { roster, sessions }: ApiParts,
  { namespace, agent, from, guest }: SessionRecord,
): boolean {
  const definitionOf = (id: string): LocalAgent | undefined => {
    const member = roster
      .members(namespace)
      .find((other) => other.id === id && other.kind === 'local');
    return member && sessions.definitionOf(member);
  };
  return (
    !guest &&
    definitionOf(logicalId({ namespace, name: agent })) !== undefined &&
    !definitionOf(from)?.orchestrates
  );
}
