import type { Home } from '../base/home.ts';
import type { Approval, Call } from './call.ts';
import { namesOwnFiles } from './off-limits.ts';
import { isInside } from './paths.ts';

export type Ruling =
  { readonly decision: 'allow' | 'ask' } | { readonly decision: 'deny'; readonly note: string };

export interface Rights {
  readonly approval: Approval;
  readonly cwd: string;
  readonly home: Home;
}

/** What a session's rights say of a call, before any pause. */
export function rule(call: Call, { approval, cwd, home }: Rights): Ruling {
  if (namesOwnFiles(call, cwd, home)) {
    return { decision: 'deny', note: "Flotilla's own files are off limits to agents." };
  }
  const staysInside = call.paths.length > 0 && call.paths.every((path) => isInside(cwd, path));
  switch (approval) {
    case 'full':
      return { decision: 'allow' };
    case 'edits':
      return { decision: ['read', 'edit'].includes(call.kind) && staysInside ? 'allow' : 'ask' };
    case 'ask':
      return { decision: 'ask' };
    case 'read-only':
      if (call.kind === 'read') return { decision: staysInside ? 'allow' : 'ask' };
      return { decision: 'deny', note: 'This session is read-only.' };
  }
}
