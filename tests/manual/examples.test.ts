import { execFile } from 'node:child_process';
import { mkdir, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readAdminFile } from '../../src-main/base/admin-file.ts';
import { KINDS } from '../../src-main/kinds.ts';
import { readEntry } from '../../src-main/registry/entry-file.ts';
import { parseSettings } from '../../src-main/wire/settings-parser.ts';
import { GATED } from '../channels/channel-fleet.ts';
import { BIN, serve, type Served } from '../cli/cli.ts';
import { temporaryProject } from '../e2e/project.ts';
import { blocksIn, SHELL_LINES, SPANS } from './pages.ts';

const ADDRESS = 'http://127.0.0.1:9800';
const DOCUMENT = '/api/openapi.json';
const STRICT_CURL = `curl() { command curl --fail-with-body --noproxy '*' "$@"; }`;
const SECRET = 'a-secret-for-the-webhook';
/** The entries that the shell examples use. They contact nothing outside. */
const USED = { workflows: 'cross-review', schedules: 'triage', channels: 'ci' };
/** These never end, or download; `references.test.ts` checks their words. */
const NOT_RUN = /flotilla (serve|worker|install|logs -f|api events)/;

const ENTRIES = blocksIn('yaml').map(({ page, text }) => {
  const [, file, unit] = /^# workspace\/(([\w-]+)\/\S+)/.exec(text) ?? [];
  return { page, text, file, unit: unit ?? /^# .*\.schemas\/([\w-]+)\.json/.exec(text)?.[1] };
});

test.for(ENTRIES)('$page: an entry of $unit is valid', ({ text, unit }) => {
  const kind = KINDS.find((each) => each.unit === unit);
  expect(kind, 'its first line must name a file in a registry').toBeDefined();
  const reading = readEntry<unknown>(text, 'example', kind!.schema);
  expect(reading, JSON.stringify(reading)).toHaveProperty('entry');
});

test.for(blocksIn('toml'))('$page: cp.toml is valid', ({ text }) => {
  expect(parseSettings(text, {}).warnings).toEqual([]);
});

describe('against a real fleet', () => {
  const project = temporaryProject({ 'cp.toml': '', 'build.log': 'failed', 'token.txt': SECRET });
  let fleet: Served;
  let key: string | undefined;

  /** Fails unless the line succeeds. */
  async function shell(line: string, input = '') {
    expect(line.replaceAll(ADDRESS, ''), 'it may call only the fleet').not.toContain('://');
    const script = `${STRICT_CURL}\n${line.replaceAll(ADDRESS, fleet.url)}`;
    const PATH = [fleet.root, dirname(process.execPath), process.env.PATH].join(delimiter);
    const env = { ...process.env, ...fleet.env, PATH, SECRET, FLOTILLA_ADMIN_KEY: key };
    const running = promisify(execFile)('sh', ['-c', script], { cwd: project.root, env });
    running.child.stdin?.on('error', () => undefined).end(input);
    return running;
  }

  beforeAll(async () => {
    const agent = { ...GATED, cwd: project.root };
    fleet = await serve({ coder: agent, reviewer: { ...agent, labels: { skill: 'review' } } });
    ({ key } = await readAdminFile(fleet.home));
    await mkdir(join(homedir(), 'code/app'), { recursive: true });
    await symlink(BIN, join(fleet.root, 'flotilla'));
    await shell('flotilla secrets set ci-hook', SECRET);
    for (const [unit, name] of Object.entries(USED)) {
      const { text } = ENTRIES.find(({ file }) => file === `${unit}/${name}.yaml`)!;
      await shell(`flotilla registry put ${unit} - --name ${name}`, text);
    }
  });

  afterAll(async () => {
    await fleet.stop();
    project[Symbol.dispose]();
  });

  const lines = SHELL_LINES.filter(
    ({ text }) => /(^|\| |exec )(flotilla|curl) /.test(text) && !NOT_RUN.test(text),
  );

  test.for(lines)('$page: $text', async ({ text }) => {
    await expect(shell(text)).resolves.toBeDefined();
  });

  test('each route that is named is in the OpenAPI document', async () => {
    const response = await fetch(`${fleet.url}${DOCUMENT}`, {
      headers: { authorization: `Bearer ${key}` },
    });
    const { paths } = (await response.json()) as { paths: Record<string, object> };
    const served = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map(
        (method) => new RegExp(`^${method} /api${path.replace(/\{\w+\}/g, '[^/]+')}$`, 'i'),
      ),
    );
    const named = SPANS.flatMap(({ page, text }) => {
      const [route] = /^[A-Z]+ \/api\/[^?\s]+/.exec(text.replace('REGISTRY', 'agents')) ?? [];
      return route && route !== `GET ${DOCUMENT}` ? [{ page, route }] : [];
    });
    expect(named).not.toEqual([]);
    expect(named.filter(({ route }) => !served.some((each) => each.test(route)))).toEqual([]);
  });
});
