import { Refusal } from '../base/refusal.ts';
import { isInside } from '../gate/paths.ts';
import type { Terms } from '../history/views.ts';
import type { Brief, DelegationRecord, DelegationRequest, Target } from '../plane/delegation.ts';
import { namesAThread } from '../sessions/binding.ts';
import { expandFolder, prepareFolder } from '../sessions/folder.ts';
import type { SessionRecord } from '../sessions/view.ts';
import { OPERATOR, type ApiParts } from './parts.ts';
import { placeOf } from './targets.ts';

interface Changes {
  readonly prompt?: string;
  readonly target?: Target;
  readonly cwd?: string;
}

type Place = Pick<Terms, 'cwd' | 'thread' | 'parentThread'>;

/** Earlier work as a new tree of the operator's. The bounds that it had still hold. */
export async function requestAgain(
  parts: ApiParts,
  earlier: DelegationRecord,
  changes: Changes,
): Promise<DelegationRequest> {
  const { namespace, target, members } = placeOf(parts, changes.target ?? { name: earlier.to });
  const prompt = changes.prompt ?? promptOf(parts, earlier, namespace);
  const session = await parts.history.session(earlier.session ?? '');
  const { terms = {} } = (await parts.history.delegation(earlier.id)) ?? {};
  const isLocal = members.some((member) => parts.sessions.definitionOf(member));
  const place = changes.cwd === undefined ? placeHad(parts, terms, session) : { cwd: changes.cwd };
  const { confinement, ceiling } = session ?? terms;
  const brief = { ...(isLocal ? await prepared(parts, place) : {}), confinement, ceiling };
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

/** Where it worked, or else where it was to. A scratch folder is not used twice. */
function placeHad({ home }: ApiParts, terms: Terms, session?: SessionRecord): Place {
  const isScratch = (folder: string): boolean => isInside(home.scratch, folder);
  if (session?.thread !== undefined) {
    return isScratch(session.cwd) ? {} : { cwd: session.cwd, thread: session.thread };
  }
  const { cwd, thread, parentThread } = terms;
  if (!parentThread || isScratch(parentThread.folder)) return { cwd, thread };
  return { cwd: parentThread.folder, thread, parentThread };
}

async function prepared({ threads, home }: ApiParts, place: Place): Promise<Brief> {
  const cwd = place.cwd === undefined ? undefined : expandFolder(place.cwd);
  if (cwd !== undefined) await prepareFolder(cwd, home);
  const { thread = 'auto', parentThread } = place;
  const isGone = namesAThread(thread) && !(await threads.get(thread));
  return {
    cwd,
    thread: isGone && cwd !== undefined ? undefined : thread,
    parentThread: await threads.get(parentThread?.id ?? ''),
  };
}
