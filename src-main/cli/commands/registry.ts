import { parse } from 'node:path';
import type { Command } from 'commander';
import type { Item, KindView, FileText, TestResult } from '../../api/registry-views.ts';
import { Refusal } from '../../base/refusal.ts';
import { readText, STDIN } from '../input.ts';
import { report, reportList, type Format } from '../output.ts';
import { command } from '../program.ts';
import { get, post, request, route, unlessNotFound, type Items } from '../request.ts';
import { suggestion } from '../suggestion.ts';
import { indented } from '../words.ts';

/** Nothing here knows any one kind: the fleet says which there are. */
export function addRegistryCommands(program: Command): void {
  const registry = program
    .command('registry')
    .description("manage the workspace's entries: agents, schedules and the rest");

  command(
    registry,
    'list [kind]',
    'list the kinds, or the entries of one',
    'registry',
    'registry list schedules',
  ).action((kind: string | undefined, format: Format) =>
    kind === undefined ? listKinds(format) : listEntries(kind, format),
  );

  command(
    registry,
    'show <kind> <name>',
    "print an entry's file",
    'registry show agents reviewer',
  ).action(async (kind: string, name: string, format: Format) => {
    const path = await pathOf(kind, name);
    const [item, { text }] = await Promise.all([get<Item>(path), get<FileText>(`${path}/source`)]);
    report(format, item, text.trimEnd());
  });

  command(
    registry,
    'put <kind> <file>',
    'save a YAML file as an entry; - is stdin',
    'registry put agents reviewer.yaml',
    'registry put schedules - --name triage --replace < new.yaml',
  )
    .option('--name <name>', 'its name, if the file has none (default: that of the file)')
    .option('--replace', 'replace an entry of the same name')
    .action(put);

  command(
    registry,
    'test <kind> <name>',
    'really connect to an entry',
    'registry test mcp-servers github',
  ).action(test);

  command(
    registry,
    'approve <kind> <name>',
    'turn on a community entry as it stands',
    'registry approve mcp-servers github',
  ).action(async (kind: string, name: string, format: Format) => {
    showState(format, await post<Item>(`${await pathOf(kind, name)}/approve`));
  });

  for (const [verb, enabled] of [
    ['enable', undefined],
    ['disable', false],
  ] as const) {
    command(
      registry,
      `${verb} <kind> <name>`,
      `${verb} an entry`,
      `registry ${verb} schedules triage`,
    ).action(async (kind: string, name: string, format: Format) => {
      const path = await pathOf(kind, name);
      const { written, revision } = await soundItem(path);
      showState(format, await request<Item>('PUT', path, { ...written, enabled, revision }));
    });
  }

  command(
    registry,
    'remove <kind> <name>',
    "delete an entry's file",
    'registry remove agents reviewer',
  ).action(async (kind: string, name: string, format: Format) => {
    report(format, await request('DELETE', await pathOf(kind, name)), `Removed ${name}.`);
  });
}

/** The kind is checked first, since any other word would reach some other route. */
async function pathOf(kind: string, name?: string): Promise<string> {
  const units = (await get<Items<KindView>>('/registries')).items.map(({ unit }) => unit);
  if (units.includes(kind)) return name === undefined ? `/${kind}` : route`/${kind}/${name}`;
  const hint = (await suggestion(kind, units)) || ` There are ${units.join(', ')}.`;
  throw new Refusal('not-found', `There is no registry "${kind}".${hint}`);
}

/** An item holds the last good entry, which is not what a faulty file says. */
async function soundItem(path: string): Promise<Item> {
  const item = await get<Item>(path);
  if (item.error !== undefined) throw new Refusal('conflict', item.error);
  return item;
}

async function listKinds(format: Format): Promise<void> {
  const kinds = await get<Items<KindView>>('/registries');
  reportList(format, kinds, { KIND: ({ unit }) => unit, FOLDER: ({ folder }) => folder }, '');
}

async function listEntries(kind: string, format: Format): Promise<void> {
  reportList(
    format,
    await get<Items<Item>>(await pathOf(kind)),
    {
      NAME: ({ name }) => name,
      STATE: ({ state }) => state,
      'LAST RUN': ({ status }) => status.runs[0]?.status,
      PROBLEM: ({ error, status }) => error ?? status.lastError,
    },
    `There are no ${kind}. Add one with \`flotilla registry put ${kind} FILE\`.`,
  );
}

async function put(
  kind: string,
  file: string,
  options: Format & { name?: string; replace?: boolean },
): Promise<void> {
  const [all, text] = [await pathOf(kind), await readText(file)];
  const fallback = options.name ?? (file === STDIN ? '' : parse(file).name);
  const { entry } = await post<{ entry: { name: string } }>(`${all}/parse`, {
    name: fallback,
    text,
  });
  const path = all + route`/${entry.name}/source`;
  const earlier = await get<FileText>(path).catch(unlessNotFound);
  if (earlier && !options.replace) {
    throw new Refusal('conflict', `There is a ${entry.name} in ${kind} already. Add --replace.`);
  }
  showState(options, await request<Item>('PUT', path, { text, revision: earlier?.revision }));
}

async function test(kind: string, name: string, format: Format): Promise<void> {
  const all = await pathOf(kind);
  const { written } = await soundItem(all + route`/${name}`);
  const result = await post<TestResult>(`${all}/test`, { name, ...written });
  report(format, result, describeTest(result));
  if (!result.ok) process.exitCode = 1;
}

function describeTest(result: TestResult): string {
  if (!result.ok) return `Failed: ${result.error}`;
  return [
    `Passed in ${result.latencyMs} ms`,
    ...result.facts.map(({ label, value }) => `${label}: ${value}`),
    ...result.groups.flatMap(({ title, items }) => [
      `${title}:`,
      ...items.map(({ id }) => indented(id)),
    ]),
  ].join('\n');
}

function showState(format: Format, item: Item): void {
  report(format, item, `${item.name} is ${item.state}: ${item.error ?? item.file}`);
}
