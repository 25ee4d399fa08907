import type { Status } from '../api/views.ts';
import type { Finding, FoundProgram } from '../runtimes/discovery/finding.ts';
import type { PortCheck } from './port-check.ts';

const LABEL_WIDTH = 12;

export type KeychainCheck = Status['keychain'];

export interface Checkup {
  readonly home: string;
  readonly node: FoundProgram;
  readonly git?: FoundProgram;
  readonly keychain: KeychainCheck;
  readonly port: PortCheck;
  readonly agents: readonly Finding[];
}

export function describe({ home, node, git, keychain, port, agents }: Checkup): string {
  const machine = section('This machine', {
    Home: home,
    Node: describeProgram(node),
    git: git ? describeProgram(git) : 'Not on your PATH. Worktrees need it.',
    Keychain: keychain.available
      ? 'Available'
      : `None, so keys last until Flotilla quits. ${keychain.reason ?? ''}`,
    Port: describePort(port),
  });
  return [machine, ...agents.map(describeAgent)].join('\n\n');
}

function describeAgent(finding: Finding): string {
  const { name, title, programName, program, adapter, login, strayKeys, signIn } = finding;
  const mayNeedLogin = login.kind === 'none' || login.kind === 'unknown';
  return section(title, {
    'Your copy': program ? describeProgram(program) : `No ${programName} on your PATH`,
    "Flotilla's": adapter.installed
      ? `Installed (${adapter.version})`
      : `Not installed (${adapter.version}). Run: flotilla install ${name}`,
    Login: login.kind,
    'Who pays': login.payer,
    'Sign in': mayNeedLogin ? signIn.command : undefined,
    Ignored:
      strayKeys.length > 0
        ? `${strayKeys.join(', ')}: in your environment, but passed on only if an agent's file names it`
        : undefined,
  });
}

function describeProgram({ path, version = 'version unknown' }: FoundProgram): string {
  return `${path} (${version})`;
}

function describePort(port: PortCheck): string {
  if (port.state === 'unknown') return `Unknown. ${port.reason}`;
  const states = {
    flotilla: 'Flotilla is listening on it',
    free: 'free',
    taken: 'in use. Choose another with --port, or with `listen` in cp.toml.',
  };
  return `${port.number}: ${states[port.state]}`;
}

function section(title: string, facts: Record<string, string | undefined>): string {
  const lines = Object.entries(facts).flatMap(([label, fact]) =>
    fact === undefined ? [] : `  ${label.padEnd(LABEL_WIDTH)}${fact.replaceAll('\n', ' ')}`,
  );
  return [title, ...lines].join('\n');
}
