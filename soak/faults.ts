import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { scriptedAgentCommand } from '../tests/support/agents/index.ts';
import type { Dice } from './dice.ts';
import { isDiskFull, type Disk } from './disk.ts';
import { ADMIN_KEY } from './machine.ts';
import { eventually } from './patience.ts';
import { signal } from './processes.ts';
import { MARKING_SERVER } from './workspace.ts';
import type { Peers, World } from './world.ts';

/** Over max_deadline_secs, so that a deadline from the other side of a jump is refused. */
const SHORTEST_JUMP_MS = 3_600_000;
const LONGEST_JUMP_MS = 48 * SHORTEST_JUMP_MS;
const HANG_UP_MS = 30;
const AGENT = scriptedAgentCommand.join(' ');

export interface FaultParts {
  readonly world: World;
  readonly peers: Peers;
  readonly dice: Dice;
  /** Resolves when the fault has lasted long enough. */
  readonly lasted: () => Promise<void>;
}

/** Strikes, and mends what it can. Resolves to false if it found nothing to strike. */
export type Fault = (parts: FaultParts) => boolean | Promise<boolean>;
type Faults = Readonly<Record<string, Fault>>;

const restart =
  (which: 'machine' | 'farMachine', name: 'SIGTERM' | 'SIGKILL'): Fault =>
  async ({ world }) => {
    await world[which].stop(name);
    await world[which].start();
    return true;
  };

const killNats: Fault = async ({ world: { network }, lasted }) => {
  await network.nats.kill();
  await lasted();
  await network.nats.start();
  return true;
};

const stallCable =
  (which: 'natsCable' | 'wireCable'): Fault =>
  async ({ world, lasted }) => {
    using _stall = world.network[which].stall();
    await lasted();
    return true;
  };

function victim({ world, dice }: FaultParts, program: string): number | undefined {
  return dice.pick(world.machine.processes().filter(({ command }) => command.includes(program)))
    ?.pid;
}

const kill =
  (program: string): Fault =>
  (parts) => {
    const pid = victim(parts, program);
    return pid !== undefined && signal(pid, 'SIGKILL');
  };

const freeze =
  (program: string): Fault =>
  async (parts) => {
    const pid = victim(parts, program);
    if (pid === undefined || !signal(pid, 'SIGSTOP')) return false;
    await parts.lasted();
    signal(pid, 'SIGCONT');
    return true;
  };

const killPeer: Fault = ({ peers, dice }) => {
  const socket = dice.pick(peers.all).line?.client.socket;
  socket?.terminate();
  return socket !== undefined;
};

const stallPeer: Fault = async ({ peers, dice, lasted }) => {
  const socket = dice.pick(peers.all).line?.client.socket;
  if (!socket) return false;
  socket.pause();
  await lasted();
  socket.resume();
  return true;
};

const hangUp: Fault = async ({ world, lasted }) => {
  using _again = setInterval(() => world.services.hangUp(), HANG_UP_MS);
  await lasted();
  return true;
};

/** One never reads its stream of changes, and one never finishes its body. */
const stallRequests: Fault = async ({ world, lasted }) => {
  const { host, hostname, port } = new URL((await world.machine.life()).url);
  const headers = `HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer ${ADMIN_KEY}\r\n`;
  const sockets = [
    `GET /api/changes ${headers}\r\n`,
    `POST /api/delegations ${headers}Content-Length: 100\r\n\r\n{`,
  ].map((request) => {
    const socket = connect(Number(port), hostname).on('error', () => undefined);
    socket.pause().write(request);
    return socket;
  });
  await lasted();
  for (const socket of sockets) socket.destroy();
  return true;
};

/** Without a text, the file is deleted. It is then put back as it was. */
const rewrite =
  (change: (text: string, dice: Dice) => string | undefined): Fault =>
  async ({ world, dice, lasted }) => {
    const [path = '', text = ''] = dice.pick(Object.entries(world.machine.files)) ?? [];
    const file = join(world.machine.home.workspace, path);
    const changed = change(text, dice);
    if (changed === undefined) rmSync(file, { force: true });
    else save(file, changed);
    await lasted();
    await eventually(
      'keeps working',
      () => 'The disk is still full',
      () => save(file, text),
    );
    return true;
  };

/** As a plain editor does, which leaves the file empty on a full disk. */
function save(file: string, text: string): boolean {
  try {
    writeFileSync(file, text);
    return true;
  } catch (error) {
    if (isDiskFull(error)) return false;
    throw error;
  }
}

const jump =
  (direction: 1 | -1): Fault =>
  async ({ world: { machine }, dice, lasted }) => {
    machine.shiftClock(
      direction * (SHORTEST_JUMP_MS + dice.below(LONGEST_JUMP_MS - SHORTEST_JUMP_MS)),
    );
    await lasted();
    machine.shiftClock(0);
    return true;
  };

const fill =
  (disk: Disk): Fault =>
  async ({ lasted }) => {
    await using _full = await disk.fill();
    await lasted();
    return true;
  };

/** Unlike a full disk, this also fails the writes that reuse room in the database's log. */
const refuseWrites: Fault = async ({ world: { machine }, lasted }) => {
  const limit = (pid: number, bytes: string): void =>
    void spawnSync('prlimit', ['--pid', String(pid), `--fsize=${bytes}:`]);
  limit((await machine.life()).pid, '0');
  await lasted();
  // What it started meanwhile has the limit too.
  for (const { pid } of machine.processes()) limit(pid, 'unlimited');
  return true;
};

/** The faults of one list come one at a time, and those of different lists overlap. */
export function faultLists({ disk }: World, restarts: boolean): Faults[] {
  const processes: Faults = {
    ...(restarts && {
      'Flotilla is killed': restart('machine', 'SIGKILL'),
      'Flotilla is stopped': restart('machine', 'SIGTERM'),
    }),
    'Flotilla freezes': freeze('bin/flotilla.js'),
    'an agent is killed': kill(AGENT),
    'an agent freezes': freeze(AGENT),
    'an MCP server is killed': kill(MARKING_SERVER),
    'an MCP server freezes': freeze(MARKING_SERVER),
  };
  const network: Faults = {
    ...(restarts && { 'the linked Flotilla is killed': restart('farMachine', 'SIGKILL') }),
    'NATS is killed': killNats,
    'the way to NATS stalls': stallCable('natsCable'),
    'the client library stalls': stallCable('wireCable'),
    'a dial-in agent is cut off': killPeer,
    'a dial-in agent stalls': stallPeer,
    'the model and the A2A agent hang up': hangUp,
    'HTTP requests stall': stallRequests,
  };
  const machine: Faults = {
    'a file changes': rewrite((text) => `\uFEFF# Edited\n${text}`.replaceAll('\n', '\r\n')),
    'a file is cut short': rewrite((text, dice) => text.slice(0, dice.below(text.length))),
    'a file is deleted': rewrite(() => undefined),
    'the clock jumps ahead': jump(1),
    'the clock jumps back': jump(-1),
    'writes are refused': refuseWrites,
    ...(disk && { 'the disk fills': fill(disk) }),
  };
  return [processes, network, machine];
}
