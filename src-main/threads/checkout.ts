import { lstat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Refusal } from '../base/refusal.ts';
import type { Git } from './git.ts';

const NO_CHECKOUT = /not a git repository|must be run in a work tree/;

/** A repository's main working folder, or one of its worktrees. */
export interface Checkout {
  /** Runs in its top folder. */
  readonly git: Git;
  /** The git folder that all checkouts of the repository share. */
  readonly repository: string;
  readonly index: string;
  /** The way from the top to the folder that was asked about: empty, or ending in a slash. */
  readonly prefix: string;
}

/** None when git is not installed, or does not track the folder: it is outside, or ignored. */
export async function findCheckout(git: Git): Promise<Checkout | undefined> {
  const questions = ['--show-toplevel', '--git-common-dir', '--git-path', 'index', '--show-prefix'];
  const answers = await git
    .line(['rev-parse', '--path-format=absolute', ...questions])
    .catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      if (error.kind === 'not-found' || NO_CHECKOUT.test(error.message)) return undefined;
      throw error;
    });
  if (answers === undefined) return undefined;
  const [root = '', repository = '', index = '', prefix = ''] = answers.split('\n');
  if (prefix !== '') {
    const { declined } = await git.run(['check-ignore', '--quiet', '.'], { mayDecline: true });
    if (!declined) return undefined;
  }
  return { git: git.at(resolve(root)), repository: resolve(repository), index, prefix };
}

/** Never the checkout of some folder further up, which git would find if this one's is gone. */
export async function requireCheckout(git: Git, repository: string): Promise<Checkout> {
  const checkout = await findCheckout(git);
  if (checkout?.prefix === '' && checkout.repository === repository) return checkout;
  throw new Refusal('conflict', `${git.folder} is no longer a checkout of ${repository}.`);
}

/** True of a broken link too. */
export function exists(path: string): Promise<boolean> {
  return lstat(path).then(
    () => true,
    () => false,
  );
}
