// Features that grow with how much the fleet has.
import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SessionView } from '../../../src-main/api/views.ts';
import { scriptedAgentCommand as command } from '../../../tests/support/agents/index.ts';
import { connectAgents } from '../../contestants/primary.ts';
import { programCommand, type Entries } from '../../entries.ts';
import { NAMESPACE, Peer } from '../../peer.ts';
import { holding, numbered, poll, type Feature, type Items } from './feature.ts';

function entriesOf(prefix: string, count: number, entry: object): Entries {
  return Object.fromEntries(numbered(prefix, count).map((place) => [place, entry]));
}

const roster: Feature = {
  title: (size) => `A roster of ${size}`,
  usual: 50,
  async prepare(start, size) {
    const { owner, address, api, mcp, cli, show, leave } = await start({ window: true });
    await connectAgents(owner, address, { workers: size });
    const peer = await Peer.dial(address, 'primary');
    let answer = Promise.withResolvers<unknown>();
    peer.onFrame((frame) => {
      if (JSON.stringify(frame).includes('"agents"')) answer.resolve(frame);
    });
    const overWire = (): Promise<unknown> => {
      answer = Promise.withResolvers();
      peer.request('cp/list_agents', {});
      return answer.promise;
    };
    const last = `"seat":"${size - 1}"`;
    return async (time) => {
      await leave();
      await time('wire', () => holding(last, overWire()));
      await time('MCP', () => holding(last, mcp('tools/call', { name: 'list_agents' })));
      await time('REST', () => holding(last, api('/lobby')));
      await time('CLI', () => holding(`seat=${size - 1}`, cli('agents')));
      await time('window', () => show('lobby', 'echo'));
    };
  },
};

const registry: Feature = {
  title: (size) => `A registry of ${size}`,
  usual: 50,
  async prepare(start, size) {
    const entries = entriesOf('agents/agent', size, { command });
    const { folder, api, cli, show, leave } = await start({ entries, window: true });
    const file = join(folder, 'typed.yaml');
    let added = 0;
    return async (time) => {
      await leave();
      await time('list, REST', () => holding(`agent${size - 1}`, api('/agents')));
      await time('one write, REST', () => api('/agents', { name: `new${++added}`, command }));
      await writeFile(file, JSON.stringify({ name: `typed${added}`, command }));
      await time('one write, CLI', () => cli('registry', 'put', 'agents', file));
      await time('list, window', () => show('console/agents', 'agent0'));
    };
  },
};

const schedules: Feature = {
  title: (size) => `${size} schedules`,
  usual: 20,
  async prepare(start, size) {
    const entry = { schedule: '0 2 1 1 *', target: { name: 'worker' }, prompt: 'Look.' };
    const entries = entriesOf('schedules/yearly', size, { ...entry, deliver: 'none' });
    const { owner, address, api, cli, show, leave, runs } = await start({ entries, window: true });
    await connectAgents(owner, address);
    const last = `yearly${size - 1}`;
    const completed = ({ id }: { id: string }): Promise<unknown> =>
      poll(
        () => api<{ status: string }>(`/runs/${id}`),
        ({ status }) => status === 'completed',
      );
    return async (time) => {
      await leave();
      await time('list, REST', () => holding(last, api('/schedules')));
      await time('list, CLI', () => holding(last, cli('registry', 'list', 'schedules')));
      await time('run one, REST', async () => completed(await api('/schedules/yearly0/run', {})));
      await time('run one, CLI', async () =>
        completed(JSON.parse(await cli('api', 'rituals.runSchedule', 'yearly0')) as { id: string }),
      );
      await time('list, window', () => show('wiring', 'yearly0'));
      await show('wiring/schedules:yearly0', 'Completed');
      await time('run one, window', () => runs('Run now: yearly0'));
    };
  },
};

const waiting: Feature = {
  title: (size) => `${size} sessions that wait`,
  usual: 4,
  async prepare(start, size) {
    const entries = { 'agents/asker': { command, maxSessions: size + 1 } };
    const { api, cli, ended, show, leave } = await start({ entries, window: true });
    const begin = (prompt: string): Promise<SessionView> =>
      api('/sessions', { agent: 'asker', prompt });
    for (const name of numbered('note', size)) await begin(`write ${name} text`);
    await poll(
      () => api<Items>('/inbox'),
      ({ items }) => items.length === size,
    );
    const last = `note${size - 1}`;
    return async (time) => {
      await leave();
      await time('list, REST', () => holding(last, api('/sessions')));
      await time('Inbox, REST', () => holding(last, api('/inbox')));
      await time('Inbox, CLI', () => holding(last, cli('inbox')));
      await time('one more from start to end, REST', async () => {
        const { delegation = '' } = await begin('say Done.');
        await holding('"completed"', ended({ id: delegation }));
      });
      await time('list, window', () => show('sessions', last));
      await leave();
      await time('Inbox, window', () => show('inbox', `Write ${last}`));
    };
  },
};

const gateway: Feature = {
  title: (size) => `A gateway with ${size} tools`,
  usual: 50,
  async prepare(start, size) {
    const server = { command: programCommand('many-tools', String(size)), trust: 'trusted' };
    const entries = { 'mcp-servers/many': { ...server, outsideAgents: [`${NAMESPACE}/primary`] } };
    const { mcp } = await start({ entries });
    const last = `tool${size - 1}`;
    const search = { name: 'search_tools', arguments: { query: last } };
    await mcp('tools/call', { name: `many__${last}` });
    return async (time) => {
      await time('list, MCP', () => holding('search_tools', mcp('tools/list')));
      await time('search, MCP', () => holding(`many__${last}`, mcp('tools/call', search)));
      await time('call, MCP', () => holding('Done.', mcp('tools/call', { name: `many__${last}` })));
    };
  },
};

const keys: Feature = {
  title: (size) => `${size} keys and ${size} secrets`,
  usual: 10,
  async prepare(start, size) {
    const { api, cli, show } = await start({ window: true });
    const store = (name: string): Promise<unknown> =>
      api(`/secrets/${name}`, { value: randomUUID() }, 'PUT');
    for (const name of numbered('holder', size)) {
      await api('/keys', { name, type: 'worker' });
      await store(name);
    }
    const last = `holder${size - 1}`;
    return async (time) => {
      await show('inbox', 'Inbox');
      await time('list, REST', () => holding(last, api('/keys')));
      await time('list, CLI', () => holding(last, cli('keys', 'list')));
      await time('rotate a key, REST', () => api(`/keys/local/${last}/rotate`, {}));
      await time('rotate a key, CLI', () => cli('keys', 'rotate', last));
      await time('store a secret, REST', () => store(last));
      await time('list, window', () => show('keys', `\${secret:${last}}`));
    };
  },
};

const history: Feature = {
  title: (size) => `A search of ${size} runs`,
  usual: 200,
  async prepare(start, size) {
    const { owner, address, api, cli, show, sees, search, leave } = await start({ window: true });
    const ask = await connectAgents(owner, address);
    for (const prompt of ['Feed the zebra.', ...numbered('Task ', size - 1)]) await ask(prompt);
    const found = { text: 'Feed the zebra.' };
    return async (time) => {
      await leave();
      await time('REST', () => holding(found.text, api('/delegations?q=zebra')));
      await time('CLI', () => holding(found.text, cli('history', 'zebra')));
      await show('history', 'run');
      await search('');
      await sees({ text: `Task ${size - 2}` });
      await time('window', () => Promise.all([sees(found), search('zebra')]));
    };
  },
};

export const LISTS: readonly Feature[] = [
  roster,
  registry,
  schedules,
  waiting,
  gateway,
  keys,
  history,
];
