// Opens a home's keys and answers one JSON line, [command, ...args], with another.
import { createInterface } from 'node:readline';
import { Bus } from '../../src-main/base/bus.ts';
import { systemClock } from '../../src-main/base/clock.ts';
import { homeAt } from '../../src-main/base/home.ts';
import { Mask } from '../../src-main/base/mask.ts';
import { messageOf } from '../../src-main/base/refusal.ts';
import { Identities } from '../../src-main/keys/identities.ts';
import { Keychain } from '../../src-main/keys/keychain.ts';
import { Secrets } from '../../src-main/keys/secrets.ts';

const keychain = await Keychain.open(homeAt(process.argv[2] ?? ''));
const parts = { keychain, bus: new Bus(console.error), clock: systemClock, mask: new Mask() };
const identities = Identities.open(parts);
const secrets = Secrets.open(parts);

const commands = {
  status: () => keychain.status,
  create: (name: string) => identities.create({ namespace: 'local', name, type: 'worker' }),
  rotate: (name: string) => identities.rotate('local', name),
  revoke: (name: string) => identities.revoke('local', name),
  whose: (key: string) => identities.authenticate(key)?.name,
  set: (name: string, value: string) => secrets.set(name, value),
  expand: (text: string) => secrets.expand(text, {}),
  mask: (text: string) => parts.mask.text(text),
};
export type Command = keyof typeof commands;

for await (const line of createInterface(process.stdin)) {
  const [command, first, second] = JSON.parse(line) as [Command, string, string];
  const reply = await Promise.try<unknown, [string, string]>(commands[command], first, second).then(
    (value) => ({ value }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
  process.stdout.write(`${JSON.stringify(reply)}\n`);
}
