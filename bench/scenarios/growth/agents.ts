// One piece of work for each kind of agent, through each way in.
import { startAgent } from '../../../tests/a2a/agent-server.ts';
import { script, startScriptedModel, type Step } from '../../../tests/support/scripted-model.ts';
import { connectAgents } from '../../contestants/primary.ts';
import { TRANSCRIPT } from '../../page.ts';
import { NAMESPACE } from '../../peer.ts';
import { holding, numbered, poll, proseOf, type Feature, type Round } from './feature.ts';
import type { Fleet } from './fleet.ts';

interface Task {
  readonly agent: string;
  readonly prompt: string;
  /** The result must hold it. */
  readonly answer: string;
}

/** Waits for the agent, and gives a round through each way in but the window. */
async function handingOver(fleet: Fleet, { agent, prompt, answer }: Task): Promise<Round> {
  const { owner, address, api, mcp, cli, ended } = fleet;
  const target = { name: agent };
  const ask = await connectAgents(owner, address, { target });
  await poll(
    () => api('/lobby'),
    (lobby) => JSON.stringify(lobby).includes(`${NAMESPACE}/${agent}`),
  );
  const ways = {
    wire: () => ask(prompt),
    MCP: () => mcp('tools/call', { name: 'spawn_agent', arguments: { target, prompt } }),
    REST: async () => (await ended(await api('/delegations', { target, prompt }))).result,
    CLI: () => cli('run', agent, prompt),
  };
  return async (time) => {
    for (const [way, give] of Object.entries(ways)) await time(way, () => holding(answer, give()));
  };
}

function echoOf(kibibytes: number, agent: string): Task {
  const prompt = proseOf(kibibytes);
  return { agent, prompt, answer: prompt };
}

const dialIn: Feature = {
  title: (size) => `A delegation of ${size} KiB`,
  usual: 10,
  prepare: async (start, size) => handingOver(await start(), echoOf(size, 'worker')),
};

const a2a: Feature = {
  title: (size) => `A task of ${size} KiB for an A2A agent`,
  // The SDK's server takes no more than 100 kB.
  usual: 9,
  async prepare(start, size) {
    const fleet = await start();
    const { url } = await startAgent({}, (stop) => fleet.owner.defer(stop));
    const entry = { name: 'remote', namespace: NAMESPACE, url, trust: 'trusted' };
    await fleet.api('/a2a-endpoints', entry);
    return handingOver(fleet, echoOf(size, 'remote'));
  },
};

const model: Feature = {
  title: (size) => `A model agent's turn of ${size} tool calls`,
  usual: 2,
  async prepare(start, size) {
    const fleet = await start({ window: true });
    const { owner, api, show, press, fill, choose, sees, leave } = fleet;
    const baseUrl = `${owner.use(await startScriptedModel()).url}/v1`;
    await api('/agents', {
      name: 'planner',
      namespace: NAMESPACE,
      model: { provider: 'openai-compatible', id: 'scripted', baseUrl },
      approval: 'full',
    });
    const calls = Array<Step>(size).fill({ name: 'list_agents', input: {} });
    const task = { agent: 'planner', prompt: script(...calls, { say: 'Over.' }), answer: 'Over.' };
    const answer = { text: task.answer, within: TRANSCRIPT, anew: true };
    const handOver = await handingOver(fleet, task);
    return async (time) => {
      await leave();
      await handOver(time);
      await show('sessions', 'planner');
      await press('New session');
      await fill('Prompt', task.prompt);
      await choose('Mode', 'run');
      await time('window', () => Promise.all([sees(answer), press('Start')]));
    };
  },
};

const workflow: Feature = {
  title: (size) => `A workflow of ${size} items`,
  usual: 40,
  async prepare(start, size) {
    const each = { each: 'items', concurrency: 16 };
    const step = { id: 'echo', target: { name: 'worker' }, prompt: '{{item}}', ...each };
    const entry = { namespace: NAMESPACE, inputs: [{ name: 'items' }], steps: [step] };
    const fleet = await start({ entries: { 'workflows/each': entry }, window: true });
    const { show, leave, press, fill, runs } = fleet;
    const prompt = numbered('item', size).join('\n');
    const task = { agent: 'workflow:each', prompt, answer: `item${size - 1}` };
    const handOver = await handingOver(fleet, task);
    return async (time) => {
      await leave();
      await handOver(time);
      await show('wiring/workflows:each', '1 step completed');
      await press('Run each');
      await fill('items', prompt);
      await time('window', () => runs('Run'));
    };
  },
};

export const AGENTS: readonly Feature[] = [dialIn, a2a, model, workflow];
