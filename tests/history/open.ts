import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { History, type DelegationQuery } from '../../src-main/history/history.ts';
import { temporaryFolder } from '../support/folder.ts';
import { baseParts } from '../support/stores.ts';
import { announcer } from './records.ts';

/** A real history, whose time and limits the test can change. */
export async function open(existing?: string) {
  const folder = existing ?? (await temporaryFolder());
  const parts = baseParts();
  const file = join(folder, 'history.db');
  const privateNamespaces = new Set(['private']);
  const isPrivate = (namespace: string) => privateNamespaces.has(namespace);
  const world = { now: 2000, maxAgeMs: 1e15, maxBytes: 1e15 };
  const clock = { ...parts.clock, now: () => world.now };
  const history = await History.open({ ...parts, clock, file, isPrivate, limits: () => world });
  const close = () => history[Symbol.asyncDispose]();
  onTestFinished(close);
  const prompts = async (query: Partial<DelegationQuery> = {}) =>
    (await history.delegations({ limit: 10, ...query })).map(({ prompt }) => prompt);
  const tidy = async () => {
    while (await history.tidy());
  };
  return {
    ...{ ...parts, history, folder, file, close, prompts, privateNamespaces, world, tidy },
    ...{ work: announcer(parts.bus), hidden: announcer(parts.bus, 'private') },
  };
}
