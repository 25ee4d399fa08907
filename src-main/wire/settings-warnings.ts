import { nearest } from '../base/nearest.ts';
import { logicalId } from '../plane/identity.ts';
import { CLIENT_FRAME_BYTES } from './frames.ts';
import {
  agentTable,
  namespaceTable,
  settingAt,
  topTable,
  type SettingsDocument,
} from './settings-schema.ts';

const MIN_KEY_LENGTH = 16;
const MIN_KEY_VARIETY = 6;
const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u;
/** What an HTTP header carries unchanged. */
const SENDABLE_KEY = /^[ -~]*[!-~]$/;

/** Keys that are ignored. Takes the file as parsed, valid or not, since a typo may be the fault. */
export function unknownKeysIn(parsed: Record<string, unknown>): string[] {
  return [
    ...unknownKeys(parsed, topTable.shape, []),
    ...entriesOf(parsed.agents).flatMap(([, table], index) =>
      Array.isArray(parsed.agents) ? unknownKeys(table, agentTable.shape, ['agents', index]) : [],
    ),
    ...entriesOf(parsed.namespaces).flatMap(([name, table]) =>
      unknownKeys(table, namespaceTable.shape, ['namespaces', name]),
    ),
  ];
}

/** What is valid, but probably not meant. */
export function doubtsAbout(document: SettingsDocument): string[] {
  return [
    ...document.agents.flatMap(doubtsAboutAgent),
    ...strayTables(document),
    ...riskyLimits(document),
  ];
}

function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === 'object' && value !== null ? Object.entries(value) : [];
}

function unknownKeys(table: unknown, known: object, path: readonly PropertyKey[]): string[] {
  return entriesOf(table)
    .filter(([key]) => !Object.hasOwn(known, key))
    .map(([key]) => `${settingAt([...path, key])} is unknown and ignored${hintFor(key, known)}`);
}

function hintFor(key: string, known: object): string {
  if (Object.hasOwn(topTable.shape, key)) return '; it belongs above the first table';
  if (Object.hasOwn(namespaceTable.shape, key)) return '; it belongs in [namespaces.NAME]';
  const meant = nearest(key, Object.keys(known));
  return meant === undefined ? '' : `; did you mean ${meant}?`;
}

function doubtsAboutAgent(agent: SettingsDocument['agents'][number]): string[] {
  const { key, namespace, name } = agent;
  const id = JSON.stringify(logicalId(agent));
  const doubts: string[] = [];
  if (key.length < MIN_KEY_LENGTH || new Set(key).size < MIN_KEY_VARIETY) {
    doubts.push(`${id} has a weak key; use at least ${MIN_KEY_LENGTH} random characters`);
  }
  if (!SENDABLE_KEY.test(key)) {
    doubts.push(`${id} has a key that ends in a space or is not ASCII, so it may never match`);
  }
  if (!PLAIN_NAME.test(namespace) || !PLAIN_NAME.test(name)) {
    doubts.push(`${id} is an odd name; use up to 64 letters, digits, dots, dashes or underscores`);
  }
  return doubts;
}

/** A table under a misspelt name leaves the real namespace without its policy. */
function strayTables({ agents, namespaces }: SettingsDocument): string[] {
  const inhabited = new Set(agents.map(({ namespace }) => namespace));
  const uncovered = [...inhabited].filter((name) => !Object.hasOwn(namespaces, name));
  return Object.keys(namespaces).flatMap((name) => {
    const meant = inhabited.has(name) ? undefined : nearest(name, uncovered);
    return meant === undefined ? [] : [`namespaces.${name} has no agent; did you mean ${meant}?`];
  });
}

function riskyLimits(document: SettingsDocument): string[] {
  const risks: string[] = [];
  for (const key of ['max_prompt_bytes', 'max_result_bytes'] as const) {
    if (document[key] >= CLIENT_FRAME_BYTES) {
      risks.push(`${key} is out of reach over /cp: clients take ${CLIENT_FRAME_BYTES}-byte frames`);
    } else if (document[key] >= document.max_frame_bytes) {
      risks.push(`${key} is not below max_frame_bytes, so a sender that uses it is disconnected`);
    }
  }
  if (document.lease_expiry_secs < 2 * document.heartbeat_interval_secs) {
    risks.push('lease_expiry_secs is under two heartbeats, so one lost heartbeat ends an agent');
  }
  if (document.allow_insecure_bind) {
    risks.push('allow_insecure_bind lets `flotilla serve` take keys from the network without TLS');
  }
  return risks;
}
