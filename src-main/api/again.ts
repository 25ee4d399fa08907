import { Refusal } from '../base/refusal.ts';
import { isInside } from '../gate/paths.ts';
import type { Brief, DelegationRecord, DelegationRequest, Target } from '../plane/delegation.ts';
import { expandFolder, prepareFolder } from '../sessions/folder.ts';
import type { SessionRecord } from '../sessions/view.ts';
import { OPERATOR, type ApiParts } from './parts.ts';
import { placeOf } from './targets.ts';

interface Changes {
  readonly prompt?: string;
  readonly target?: Target;
  readonly cwd?: string;
}

/** Earlier work as a new tree of the operator's. Work that was confined stays so. */
export async function requestAgain(
  parts: ApiParts,
  earlier: DelegationRecord,
  changes: Changes,
): Promise<DelegationRequest> {
  const { namespace, target, members } = placeOf(parts, changes.target ?? { name: earlier.to });
  const prompt = changes.prompt ?? promptOf(parts, earlier, namespace);
  const session = await parts.history.session(earlier.session ?? '');
  const isLocal = members.some((member) => parts.sessions.definitionOf(member));
  const folder = isLocal ? await folderOf(parts, session, changes.cwd) : {};
  const { confinement } = session ?? (await parts.history.delegation(earlier.id)) ?? {};
  const brief = { ...folder, confinement };
  return { initiator: OPERATOR, namespace, target, prompt, brief };
}

function promptOf({ policy }: ApiParts, earlier: DelegationRecord, namespace: string): string {
  const isPrivate = (name: string): boolean => policy().namespace(name).metadataOnly;
  if (earlier.prompt === '') {
    throw new Refusal('conflict', 'Its prompt was not stored. Give a prompt.');
  }
  if (isPrivate(earlier.namespace) && !isPrivate(namespace)) {
    throw new Refusal('conflict', `Its prompt is private, and ${namespace} is not. Give a prompt.`);
  }
  return earlier.prompt;
}

async function folderOf(
  { threads, home }: ApiParts,
  session: SessionRecord | undefined,
  typed: string | undefined,
): Promise<Brief> {
  // Work that was given no folder had a scratch one, and gets a fresh one.
  if (typed === undefined && (!session || isInside(home.scratch, session.cwd))) return {};
  const cwd = expandFolder(typed ?? session?.cwd ?? '');
  await prepareFolder(cwd, home);
  const thread = typed === undefined ? await threads.get(session?.thread ?? '') : undefined;
  return { cwd, thread: thread?.id };
}
