import type { Ritual } from '../../src-main/api/wiring.ts';
import { consoleHref, fileNameOf } from '../console/address.ts';
import { hrefOf } from '../data/route.ts';

type Named = Pick<Ritual, 'unit' | 'name'>;

export const NOUNS = { schedules: 'schedule', channels: 'channel', workflows: 'workflow' } as const;

/** Unique among all rituals, and safe in an address. */
export function idOf({ unit, name }: Named): string {
  return `${unit}:${encodeURIComponent(name)}`;
}

export function historyHref(ritual: Named): string {
  return hrefOf('wiring', idOf(ritual));
}

export function formHref(ritual: Ritual): string {
  return consoleHref(ritual.unit, fileNameOf(ritual));
}

/** The workflow that is on the roster under this name, if it is one. */
export function workflowNamed(agent: string): string | undefined {
  return /^workflow:(.+)/.exec(agent)?.[1];
}
