import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { DelegationRecord, Lobby, SessionView } from '../../api/views.ts';
import { Refusal } from '../../base/refusal.ts';
import { attend, type AttendOptions } from '../attend.ts';
import { pairIn, textFrom } from '../input.ts';
import { delegationOf, findWork, newestTurnOf, sessionOf } from '../lookup.ts';
import { command } from '../program.ts';
import { get, post, route } from '../request.ts';
import { suggestion } from '../suggestion.ts';
import { bare, short } from '../words.ts';

const WORKFLOW = 'workflow:';
const DETACH = ['-d, --detach', "print the work's id and return at once"] as const;
const ABOUT_RUN = `
The agent is a name from \`flotilla agents\`, labels such as skill=review, or workflow:NAME.
With no prompt it is read from stdin; a last word of - adds stdin to the words before it.
The agent's answer goes to stdout, and all else to stderr. Ctrl-C cancels the work.

Exit code: 0 completed, 1 failed or refused, 3 agent lost, 124 timed out, 130 cancelled.`;

interface RunOptions extends AttendOptions {
  readonly cwd?: string;
  readonly thread?: string;
  readonly paused?: boolean;
  readonly keep?: boolean;
  readonly input?: readonly string[];
}

export function addRunCommands(program: Command): void {
  command(
    program,
    'run <agent> [prompt...]',
    'give work to an agent, and stream it',
    'run coder "Fix the failing test" --cwd . --thread new',
    'run reviewer < prompt.md',
    'run skill=review "Review this:" - < change.diff',
    'run workflow:cross-review --input task="Add a cache"',
  )
    .option('-C, --cwd <folder>', "work here, in place of the agent's own folder")
    .option('--thread <thread>', '"new" for a git worktree of its own, or a thread\'s id')
    .option('--paused', 'hold its first call')
    .option('--keep', 'keep the session open for `flotilla prompt`')
    .option('-i, --input <name=value>', "a workflow's input; repeat for each", collect)
    .option(...DETACH)
    .addHelpText('after', ABOUT_RUN)
    .action(async (agent: string, words: string[], options: RunOptions) => {
      const byInputs = agent.startsWith(WORKFLOW) && words.length === 0;
      if (options.input && !byInputs) {
        throw new Refusal('invalid', '--input is for workflow:NAME, in place of a prompt.');
      }
      const prompt = byInputs ? undefined : await textFrom(words);
      const start = (): Promise<string> =>
        prompt === undefined ? startWorkflow(agent, options) : startAgent(agent, prompt, options);
      await attend(() => start().catch((error: unknown) => suggestAgent(agent, error)), options);
    });

  command(
    program,
    'prompt <id> [prompt...]',
    'give an open session another turn, and stream it',
    'prompt mjx3k2a100007 "Now add a test"',
  )
    .option(...DETACH)
    .action(async (id: string, words: string[], options: AttendOptions) => {
      const path = route`/sessions/${sessionOf(await findWork(id))}/prompt`;
      const prompt = await textFrom(words);
      await attend(async () => newestTurnOf(await post<SessionView>(path, { prompt })), options);
    });

  command(program, 'again <id>', 'start earlier work afresh, and stream it', 'again mjx3k2a100007')
    .option(...DETACH)
    .action(async (id: string, options: AttendOptions) => {
      const path = route`/delegations/${await delegationOf(await findWork(id))}/again`;
      await attend(async () => (await post<DelegationRecord>(path)).id, options);
    });
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

async function startAgent(agent: string, prompt: string, options: RunOptions): Promise<string> {
  const { cwd, thread, paused, keep } = options;
  if ((cwd ?? thread ?? keep) === undefined) {
    const labels = agent.includes('=') && Object.fromEntries(agent.split(',').map(pairIn));
    const target = labels ? { labels } : { name: agent };
    return (await post<DelegationRecord>('/delegations', { target, prompt, paused })).id;
  }
  const session = await post<SessionView>('/sessions', {
    ...{ agent, prompt, paused },
    cwd: cwd && resolve(cwd),
    thread: thread && (await wholeThreadId(thread)),
    mode: keep ? 'session' : 'run',
  });
  return newestTurnOf(session);
}

/** `flotilla threads` shows ids cut short. */
async function wholeThreadId(typed: string): Promise<string> {
  const { items } = await get<{ items: { id: string }[] }>('/threads');
  return items.find(({ id }) => short(id) === typed)?.id ?? typed;
}

async function startWorkflow(agent: string, options: RunOptions): Promise<string> {
  const { cwd, thread, keep, paused, input = [] } = options;
  if ((cwd ?? thread ?? keep) !== undefined) {
    throw new Refusal('invalid', 'A workflow takes no --cwd, --thread or --keep: its steps do.');
  }
  // An input that is given several times is a list.
  const given = Map.groupBy(input.map(pairIn), ([name]) => name).entries();
  const inputs = given.map(([name, pairs]) => {
    const values = pairs.map(([, value]) => value);
    return [name, values.length > 1 ? values : values[0]] as const;
  });
  const path = route`/workflows/${agent.slice(WORKFLOW.length)}/run`;
  return (await post<DelegationRecord>(path, { inputs: Object.fromEntries(inputs), paused })).id;
}

async function suggestAgent(typed: string, error: unknown): Promise<never> {
  if (!(error instanceof Refusal) || error.kind !== 'not-found') throw error;
  const names = (await get<Lobby>('/lobby')).roster.map(({ id }) => bare(id));
  const hint = names.includes(typed) ? '' : await suggestion(typed, names);
  throw new Refusal(error.kind, error.message + hint);
}
