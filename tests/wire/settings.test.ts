import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { parseSettings } from '../../src-main/wire/settings-parser.ts';

const KEY = 'k3y-that-must-stay-secret';
const agent = (key = KEY, name = 'w', type = 'worker') =>
  `[[agents]]\nkey = "${key}"\nnamespace = "n"\nname = "${name}"\ntype = "${type}"\n`;

function asData(text: string, env: NodeJS.ProcessEnv = {}) {
  const { settings, warnings } = parseSettings(text, env);
  const policy = { ...settings.policy, namespace: settings.policy.namespace('team') };
  return { ...settings, policy, warnings };
}

test('cp.toml.example states the defaults, and its commented lines are valid', async () => {
  const example = await readFile('cp.toml.example', 'utf8');
  expect(asData(example)).toEqual(asData(''));
  const uncommented = example.replace(/^# (?=\[\[|\w+ = )/gm, '');
  const { identities, warnings } = asData(uncommented, {
    PLANNER_KEY: KEY,
    BUILDER_KEY: `${KEY}2`,
  });
  expect(identities).toMatchObject([{ name: 'planner' }, { name: 'builder', capacityCap: 4 }]);
  expect(warnings).toEqual([]);
});

test('a table for `local` overrides only what it names', () => {
  const { policy } = parseSettings('[namespaces.local]\nmetadata_only = true', {}).settings;
  expect(policy.namespace('local')).toEqual({
    maxDepth: 3,
    allowWorkerInitiation: true,
    requireParent: true,
    metadataOnly: true,
  });
  expect(policy.namespace('constructor')).toMatchObject({ maxDepth: 1, requireParent: false });
});

test('variables are expanded once, anywhere, before parsing', () => {
  const text = `lease_expiry_secs = \${LEASE}\n${agent('${KEY}')}# \${`;
  const settings = asData(text, { LEASE: '99', KEY: '$&${LEASE}' });
  expect(settings).toMatchObject({ leaseExpirySecs: 99, identities: [{ key: '$&${LEASE}' }] });
});

test.each([
  ['localhost:1', 'localhost'],
  ['127.9.9.9:1', '127.9.9.9'],
  ['[::1]:1', '::1'],
])('%s is loopback', (listen, host) => {
  expect(asData(`listen = "${listen}"`).listen).toEqual({ host, port: 1 });
});

test.each([
  ['listen = "0.0.0.0:9800"', 'allow_insecure_bind'],
  ['listen = "127.0.0.1.example:9800"', 'allow_insecure_bind'],
  ['listen = "9800"', 'HOST:PORT'],
  ['listen = "localhost:70000"', '65535'],
  ['lease_expiry_secs = 15', 'must exceed heartbeat_interval_secs'],
  ['max_outbound_queue_bytes = 1048576', 'must exceed max_frame_bytes'],
  ['max_event_excerpt_bytes = 65537', 'max_event_excerpt_bytes must be at most 65536'],
  ['register_timeout_secs = 0', 'register_timeout_secs must be at least 1'],
  ['max_prompt_bytes = -1', 'max_prompt_bytes must be at least 0'],
  ['max_prompt_bytes = 1.0', 'max_prompt_bytes must be a whole number'],
  ['[namespaces.n]\nmetadata_only = "true"', 'namespaces.n.metadata_only must be true or false'],
  [agent().replace('[[agents]]', '[agents]'), 'each written [[agents]]'],
  [agent().replace('name =', 'nmae ='), 'did you mean name?'],
  [agent(KEY, 'w', 'Worker'), 'type in [[agents]] entry 1 must be one of'],
  [agent() + agent(KEY, 'x'), 'entry 2 (n/x) has a duplicate key'],
  [agent() + agent('other'), 'entry 2 (n/w) is a duplicate identity'],
  [agent('${UNSET}'), '${UNSET} is not set'],
  [agent('${QUOTED}'), '${QUOTED} holds a quote'],
  [agent(`${KEY}" oops`), 'line 2'],
])('refuses %j, naming the cause and no key', (text, cause) => {
  const load = () => parseSettings(text, { QUOTED: `${KEY}"x` });
  expect(load).toThrow(cause);
  expect(load).not.toThrow(KEY);
});

test.each([
  ['[namespaces.n]\nmetadata_onyl = true', 'did you mean metadata_only?'],
  ['MAX_DEADLINE_SECS = 5', 'did you mean max_deadline_secs?'],
  ['[namespace.n]\nmax_depth = 2', 'did you mean namespaces?'],
  ['metadata_only = true', 'belongs in [namespaces.NAME]'],
  [`${agent()}max_deadline_secs = 5`, 'belongs above the first table'],
  [`${agent()}[namespaces.N]`, 'namespaces.N has no agent; did you mean n?'],
  [agent('short'), 'weak key'],
  [agent(`${KEY} `), 'may never match'],
  [agent(KEY, 'a/b'), 'odd name'],
  ['max_result_bytes = 2000000', 'clients take 1048576-byte frames'],
  ['max_frame_bytes = 300000\nmax_prompt_bytes = 300000', 'not below max_frame_bytes'],
  ['lease_expiry_secs = 16', 'under two heartbeats'],
  ['listen = "0.0.0.0:1"\nallow_insecure_bind = true', 'without TLS'],
])('loads %j with a warning', (text, warning) => {
  expect(asData(text).warnings).toEqual([expect.stringContaining(warning)]);
});

test('a code fence that was pasted along is named', () => {
  expect(() => parseSettings('```toml\nmax_deadline_secs = 60\n```', {})).toThrow('remove the ```');
});
