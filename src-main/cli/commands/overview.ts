import type { Command } from 'commander';
import type { DelegationRecord, Lobby, SessionView, Status } from '../../api/views.ts';
import { remark, report, reportList, type Format } from '../output.ts';
import { command } from '../program.ts';
import { get, type Items } from '../request.ts';
import { age, bare, short } from '../words.ts';

/** A live delegation, or a session that is open between turns. */
interface Process {
  readonly id: string;
  readonly session?: string;
  readonly parentId?: string;
  readonly depth: number;
  readonly agent: string;
  readonly from: string;
  readonly state: string;
  readonly createdAt: number;
  readonly prompt: string;
}

export function addOverviewCommands(program: Command): void {
  command(program, 'ps', 'list live work and open sessions', 'ps', 'ps --json').action(listWork);

  command(program, 'agents', 'list the agents that are here', 'agents').action(
    async (format: Format) => {
      const { roster } = await get<Lobby>('/lobby');
      reportList(
        format,
        { items: roster },
        {
          NAME: ({ id }) => bare(id),
          KIND: ({ kind }) => kind,
          LOAD: ({ active, capacity }) => `${active}/${capacity}`,
          GATE: ({ gate }) => gate,
          LABELS: ({ labels }) =>
            Object.entries(labels)
              .map((pair) => pair.join('='))
              .join(',') || undefined,
          DESCRIPTION: ({ description }) => description,
        },
        'No agents are here. `flotilla registry list agents` shows their files.',
      );
    },
  );

  command(program, 'status', 'show the fleet at a glance', 'status').action(
    async (format: Format) => {
      const status = await get<Status>('/status');
      report(format, status, describeStatus(status));
    },
  );
}

export function describeStatus(status: Status): string {
  const { version, listening, workspace, activity, liveWork, ungatedWork } = status;
  return [
    `Flotilla ${version} on port ${listening.port}, with the workspace ${workspace}`,
    `State: ${activity}. Live work: ${liveWork}.`,
    ...(status.pausedAll ? ['Pause all is on: new sessions start paused.'] : []),
    ...(ungatedWork > 0 ? [`Behind no gate, so it can only be cancelled: ${ungatedWork}.`] : []),
    ...status.warnings.map((warning) => `Warning: ${warning}`),
  ].join('\n');
}

async function listWork(format: Format): Promise<void> {
  const [{ delegations, liveCount }, sessions] = await Promise.all([
    get<Lobby>('/lobby'),
    get<Items<SessionView>>('/sessions'),
  ]);
  const list = { items: processesOf(delegations, sessions.items), liveCount };
  reportList(
    format,
    list,
    {
      ID: ({ id }) => short(id),
      AGENT: ({ agent, depth }) => (depth > 0 ? `${'  '.repeat(depth - 1)}└ ` : '') + bare(agent),
      STATE: ({ state }) => state,
      AGE: ({ createdAt }) => age(createdAt),
      PROMPT: ({ prompt }) => prompt,
    },
    'Nothing is running.',
  );
  const unlisted = liveCount - delegations.length;
  if (unlisted > 0) remark(`${unlisted} more are live: see \`flotilla history --status\`.`);
}

/** Each below its parent. */
function processesOf(live: readonly DelegationRecord[], sessions: SessionView[]): Process[] {
  const byTurn = new Map(sessions.map((session) => [session.delegation, session]));
  const ids = new Set<string | undefined>(live.map(({ id }) => id));
  const children = Map.groupBy(live, ({ parentId }) => (ids.has(parentId) ? parentId : undefined));
  const below = (parent: string | undefined, depth: number): Process[] =>
    (children.get(parent) ?? []).flatMap((work) => {
      const { id, session, parentId, to: agent, from, status, createdAt, prompt } = work;
      const state = byTurn.get(id)?.state ?? status;
      const own = { id, session, parentId, depth, agent, from, state, createdAt, prompt };
      return [own, ...below(id, depth + 1)];
    });

  const busy = new Set(live.map(({ session }) => session));
  const between = sessions
    .filter((session) => session.live && !busy.has(session.id))
    .map(({ id, namespace, agent, from, state, createdAt, title: prompt }) => ({
      ...{ id, session: id, depth: 0, agent: `${namespace}/${agent}` },
      ...{ from, state, createdAt, prompt },
    }));
  return [...below(undefined, 0), ...between];
}
