import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { startAgent } from '../a2a/agent-server.ts';
import { scriptedAgentCommand } from '../support/agents/index.ts';
import { launchApp, type LaunchedApp } from '../support/desktop.ts';
import { expectText, screenOf } from './screen.ts';

const EVERYTHING = join(
  import.meta.dirname,
  '../../node_modules/@modelcontextprotocol/server-everything/dist/index.js',
);

let app: LaunchedApp;
let page: Page;
const pageErrors: string[] = [];

beforeAll(async () => {
  app = await launchApp();
  page = app.page;
  page.on('pageerror', (error) => pageErrors.push(error.message));
});
afterAll(() => app[Symbol.asyncDispose]());
afterEach(() => expect(pageErrors.splice(0)).toEqual([]));

const { button, link, region, dialog, open, expectAccessible } = screenOf(() => page);
const byRole = (role: Parameters<Page['getByRole']>[0]) => (name: string, within?: Locator) =>
  (within ?? page).getByRole(role, { name, exact: true });
const textbox = byRole('textbox');
const select = byRole('combobox');
const checkbox = byRole('checkbox');
const group = byRole('group');
const entryLink = byRole('link');
const row = (name: string) => page.getByRole('listitem').filter({ has: entryLink(name) });

async function offeredBy(input: Locator) {
  const list = await input.getAttribute('list');
  const options = await page.locator(`datalist[id="${list ?? ''}"] option`).all();
  return Promise.all(options.map((option) => option.getAttribute('value')));
}

const pathOf = (file: string) => join(app.home.workspace, file);
const read = (file: string) => readFileSync(pathOf(file), 'utf8');
const write = (file: string, text: string) => writeFileSync(pathOf(file), text);
const COMMAND = `command: ${JSON.stringify(scriptedAgentCommand)}\n`;
const saved = (file: string) => parse(read(file)) as unknown;

async function openTab(title: string) {
  await open('Console');
  await link('Registries', title).click();
}

async function typeCommand([program = '', ...args]: string[]) {
  await button('Add to Command').click();
  await page.keyboard.insertText(program);
  for (const arg of args) {
    await page.keyboard.press('Enter');
    await page.keyboard.insertText(arg);
  }
}

async function save(name: string) {
  await button('Save').click();
  await row(name).waitFor();
}

describe('an MCP server', () => {
  it('is approved, tested and given the tools that were found, all before it is saved', async () => {
    await openTab('MCP servers');
    await expectAccessible();
    await button('New MCP server').click();
    await textbox('Name').fill('everything');
    await typeCommand([process.execPath, EVERYTHING]);
    await checkbox('filesystem').check();
    await expectText(region('Approval'), `${process.execPath} ${EVERYTHING}`);
    await expectText(region('Approval'), 'filesystem declared by the entry, not enforced');

    await button('Test').click();
    await expectText(page.getByRole('alert'), 'until you approve it');
    await button('Approve').click();
    await expectText(region('Approval'), 'Approved');
    await button('Test').click();
    await expectText(region('Test result'), 'get-sum');
    await checkbox('echo', group('Allowed tools')).check();
    await expectAccessible();
    expect(existsSync(pathOf('mcp-servers/everything.yaml'))).toBe(false);

    await save('everything');
    expect(saved('mcp-servers/everything.yaml')).toEqual({
      name: 'everything',
      command: [process.execPath, EVERYTHING],
      grants: ['filesystem'],
      allowedTools: ['echo'],
    });
    expect(await app.api('/mcp-servers/everything')).toMatchObject({ state: 'live' });
  });

  it('needs approval again once what it runs has changed', async () => {
    await entryLink('everything').click();
    await expectText(region('Approval'), 'Approved');
    await button('Add to Environment').click();
    await textbox('Environment 1 name').fill('MODE');
    await textbox('Environment 1 value').fill('loud');
    await expectText(region('Approval'), 'Needs your approval');
    await save('everything');
    await expectText(row('everything'), 'Needs approval');

    await button('Review everything').click();
    await expectText(region('Approval'), 'MODE: loud');
    await button('Approve').click();
    await button('Close').click();
    await button('Test everything').click();
    await expectText(dialog(), 'Test passed');
    await button('Close').click();
  });
});

describe('an A2A agent', () => {
  it('is contacted only after approval, with a secret that stays out of its file', async () => {
    const remote = await startAgent();
    await openTab('A2A agents');
    await button('New A2A agent').click();
    await textbox('Name').fill('researcher');
    await textbox('URL').fill('ftp://127.0.0.1');
    await button('Save').click();
    await expectText(page.getByRole('alert'), 'must be an http or https address');
    expect(await textbox('URL').getAttribute('aria-invalid')).toBe('true');
    await expectAccessible();

    await textbox('URL').fill(remote.url);
    await button('Add to Auth').click();
    await button('New secret').first().click();
    await textbox('Name', dialog()).fill('RESEARCH');
    await dialog().getByLabel('Value').fill('open-sesame-1234');
    await button('Save secret').click();
    await expectText(region('Approval'), 'needs the secrets grant');
    await checkbox('secrets').check();
    expect(remote.requests).toEqual([]);
    await button('Approve').click();
    await expectText(region('Approval'), 'Approved');
    await button('Test').click();
    await expectText(region('Test result'), 'Can summarise');
    expect(remote.requests.at(-1)?.headers.authorization).toBe('Bearer open-sesame-1234');

    await save('researcher');
    expect(saved('a2a-endpoints/researcher.yaml')).toEqual({
      name: 'researcher',
      url: remote.url,
      auth: { bearer: '${secret:RESEARCH}' },
      grants: ['secrets'],
    });
    await expect.poll(() => row('researcher').innerText()).toMatch(/Reachable · \d/);
    await app.api('/delegations', { target: { name: 'researcher' }, prompt: 'fail' });
    await row('researcher').getByRole('img', { name: 'Run: Failed' }).waitFor();
    remote.stop();
    await app.api('/delegations', { target: { name: 'researcher' }, prompt: 'anyone there?' });
    await expectText(row('researcher'), 'Unreachable');
    await expectText(row('researcher'), 'ECONNREFUSED');
    await expectAccessible();
  });

  it('is disabled, enabled, and deleted only when that is confirmed', async () => {
    const file = 'a2a-endpoints/researcher.yaml';
    const before = read(file);
    await button('Disable researcher').click();
    await expectText(row('researcher'), 'Disabled');
    expect(read(file)).toBe(`${before}enabled: false\n`);
    await button('Enable researcher').click();
    await expect.poll(() => read(file)).toBe(before);

    await button('Delete researcher').click();
    await button('Cancel').click();
    expect(read(file)).toBe(before);
    await button('Delete researcher').click();
    await button('Delete', dialog()).click();
    await expect.poll(() => existsSync(pathOf(file))).toBe(false);
    await link('Registries', 'Changes').click();
    await expectText(page.getByRole('listitem').first(), 'You removed the A2A agent researcher');
    await expectAccessible();
  });
});

describe('a local agent', () => {
  const FILE = 'agents/reviewer.yaml';

  it('opens from the Agents screen, and picks from registries and from its own options', async () => {
    write('agents/spare.yaml', COMMAND);
    write(FILE, `# Reads every diff.\r\n${COMMAND.trim()}\r\napproval: ask # for now\r\n`);
    await open('Agents');
    await entryLink('Edit reviewer in the Console').click();
    await checkbox('everything', group('MCP servers')).check();
    await select('Fallback').selectOption('spare');
    await button('Test').click();
    await button('Set model').click();
    await expect.poll(() => offeredBy(select('Options 1 value'))).toEqual(['small', 'large']);
    await select('Options 1 value').fill('large');
    await button('More settings').click();
    const calls = byRole('spinbutton')('Calls');
    await calls.fill('-1');
    await button('More settings').click();
    await button('Save').click();
    await expectText(group('Limits').getByRole('alert'), 'Too small');
    await expectAccessible();
    await calls.fill('7');

    await save('reviewer');
    expect(read(FILE)).toMatch(/^# Reads every diff\.\r\n.*approval: ask # for now\r\n/s);
    expect(saved(FILE)).toEqual({
      command: scriptedAgentCommand,
      approval: 'ask',
      mcpServers: ['everything'],
      fallback: 'spare',
      options: { model: 'large' },
      limits: { calls: 7 },
    });
  });

  it('keeps what is typed between the form, YAML and other screens', async () => {
    await button('New local agent').click();
    await textbox('Description').fill('Unfinished');
    await button('YAML').click();
    const text = await textbox('YAML').inputValue();
    expect(text).toContain('description: Unfinished');
    await textbox('YAML').fill(`${text}# Mine.\nlabels: {team: web\n`);
    await button('Form').click();
    await expectText(page.getByRole('alert'), 'not valid YAML');
    await textbox('YAML').fill(`${text}# Mine.\nlabels: {team: web}\n`);
    await button('Form').click();
    expect(await textbox('Labels 1 value').inputValue()).toBe('web');

    await open('Lobby');
    await open('Console');
    await button('Finish the new local agent').click();
    await typeCommand(['some-program']);
    await textbox('Name').fill('spare');
    await button('Save').click();
    await expectText(page.getByRole('alert'), '"spare" is taken');
    await textbox('Name').fill('writer');
    await save('writer');
    expect(read('agents/writer.yaml')).toContain(
      'description: Unfinished\n# Mine.\nlabels: {team: web}',
    );
  });

  it.each([
    ['Form', () => textbox('Description').fill('Mine')],
    ['YAML', () => textbox('YAML').fill(`${COMMAND}cwd: /tmp\ndescription: Mine\n`)],
  ])('merges a draft in %s with a file that changed meanwhile', async (mode, edit) => {
    const [name, file] = [`raced-${mode}`, `agents/raced-${mode}.yaml`];
    write(file, `${COMMAND}cwd: /tmp\n`);
    await entryLink(name).click();
    await textbox('Description').waitFor();
    await button(mode).click();
    await edit();
    const theirs = `maxSessions: 9 # Theirs.\n${COMMAND}cwd: /tmp\n`;
    write(file, theirs);
    await button('Save').click();
    await expectText(page.getByRole('alert'), 'nothing was saved');
    expect(read(file)).toBe(theirs);

    await button('Reload and keep my edits').click();
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await save(name);
    expect(read(file)).toContain('maxSessions: 9 # Theirs.');
    expect(saved(file)).toMatchObject({ description: 'Mine' });
  });

  it('reads as unreachable when its program is missing', async () => {
    await app.api('/delegations', { target: { name: 'writer' }, prompt: 'hello' });
    await expectText(row('writer'), '"some-program" is not on your PATH');
    await expectText(row('writer'), 'Unreachable');
  });

  it('opens a broken file as YAML, with the cursor on its error', async () => {
    write('agents/spare.yaml', `# Kept.\n${COMMAND}aproval: ask\n`);
    await expectText(row('spare'), 'spare.yaml, line 3: unknown key "aproval"');
    await entryLink('spare').click();
    await expectText(page.getByRole('alert'), 'did you mean "approval"');
    await expectText(region('Recent changes'), 'A file edit added');
    await expectAccessible();
    await page.keyboard.press('ArrowRight');
    await page.keyboard.type('p');
    await save('spare');
    expect(read('agents/spare.yaml')).toBe(`# Kept.\n${COMMAND}approval: ask\n`);
  });

  it('shows the version in force, not an edit that waits for consent', async () => {
    const { id } = await app.api<{ id: string }>('/sessions', { agent: 'spare', prompt: 'hang' });
    await expect.poll(() => app.api(`/sessions/${id}`)).toMatchObject({ state: 'running' });
    write('agents/spare.yaml', 'command: [something-else]\n');
    await expectText(row('spare'), 'Needs consent');
    await entryLink('spare').click();
    expect(await textbox('Command 1').inputValue()).toBe(scriptedAgentCommand[0]);
    await button('YAML').click();
    expect(await textbox('YAML').inputValue()).toContain('something-else');
    await button('Close').click();
    await app.api(`/sessions/${id}/cancel`, {});
  });
});

describe('a kind that the window knows only by its schema', () => {
  it('edits a list of objects, with a refusal on the field inside it', async () => {
    await openTab('Workflows');
    await button('New workflow').click();
    await textbox('Name').fill('relay');
    for (const [index, id] of ['second', 'not an id'].entries()) {
      await button('Add to Steps').click();
      const step = group(`Steps ${index + 1}`);
      await textbox('ID', step).fill(id);
      await select('Name', step).fill('writer');
      await textbox('Prompt', step).fill(`Part\n${index}`);
    }
    await expect.poll(() => offeredBy(select('Name').first())).toContain('writer');
    await button('Save').click();
    await expectText(group('Steps 2').getByRole('alert'), 'use up to 64 letters');
    await page.keyboard.press('Control+A');
    await page.keyboard.type('first');
    await button('Move Steps 2 up').click();
    await expectAccessible();
    await save('relay');
    const target = { name: 'writer' };
    expect(saved('workflows/relay.yaml')).toEqual({
      name: 'relay',
      steps: [
        { id: 'first', target, prompt: 'Part\n1' },
        { id: 'second', target, prompt: 'Part\n0' },
      ],
    });
  });
});

describe('a long list', () => {
  it('draws only the rows in view of 500, and finds any of them', async () => {
    for (let index = 0; index < 500; index++)
      write(`mcp-servers/bulk-${index}.yaml`, stringify({ command: ['none'], enabled: false }));
    await openTab('MCP servers');
    await expectText(page.getByRole('status'), '501 MCP servers');
    expect(await page.getByRole('listitem').count()).toBeLessThan(60);
    await page.getByRole('searchbox').fill('BULK-499');
    await expectText(row('bulk-499'), 'Disabled');
  });
});
