import type { Git } from './git.ts';
import type { ChangedPath, FileChange, ThreadChanges } from './thread.ts';

const MAX_LISTED_FILES = 2000;
const MAX_FILE_KIB = 512;
const MAX_TOTAL_KIB = 8192;
const KIB = 1024;

const STATUSES: Partial<Record<string, ChangedPath['status']>> = {
  A: 'added',
  D: 'deleted',
  R: 'renamed',
};
/** The modes of a side that has no text: a missing file and a submodule. */
const NO_BLOB = /^:?(000000|160000)$/;

interface Difference {
  readonly file: ChangedPath;
  readonly counts: Pick<FileChange, 'added' | 'removed' | 'binary'>;
  readonly blobs: readonly [before: string | undefined, after: string | undefined];
}

/** How two trees differ, within the folder `prefix` if one is given. */
export async function differences(
  git: Git,
  from: string,
  to: string,
  prefix = '',
): Promise<Difference[]> {
  const format = ['-r', '-z', '--find-renames', '--raw', '--numstat'];
  const within = prefix === '' ? [] : ['--', `:(literal)${prefix}`];
  const fields = (await git.fields(['diff-tree', ...format, from, to, ...within])).values();
  const next = (): string => fields.next().value ?? '';

  // Git prints a raw record for every file, and then the counts in the same order.
  const records: Omit<Difference, 'counts'>[] = [];
  let field = next();
  for (; field.startsWith(':'); field = next()) {
    const [oldMode = '', newMode = '', oldBlob, newBlob, letters = ''] = field.split(' ');
    const status = STATUSES[letters.charAt(0)] ?? 'modified';
    const renamed = status === 'renamed' ? { renamedFrom: next() } : {};
    records.push({
      file: { path: next(), status, ...renamed },
      blobs: [
        NO_BLOB.test(oldMode) ? undefined : oldBlob,
        NO_BLOB.test(newMode) ? undefined : newBlob,
      ],
    });
  }
  return records.map((record) => {
    const [added, removed] = field.split('\t');
    if (record.file.status === 'renamed') {
      next();
      next();
    }
    field = next();
    const binary = added === '-';
    const [plus, minus] = binary ? [0, 0] : [Number(added), Number(removed)];
    return { ...record, counts: { added: plus, removed: minus, binary } };
  });
}

/** Adds the text of both sides, as far as the bounds allow. */
export async function withText(
  git: Git,
  all: readonly Difference[],
): Promise<Omit<ThreadChanges, 'unmerged'>> {
  const listed = all.slice(0, MAX_LISTED_FILES);
  const sizes = await sizesOf(git, listed.flatMap(textBlobs));
  let room = MAX_TOTAL_KIB * KIB;
  const tooLarge = new Map<Difference, string>();
  for (const difference of listed) {
    const sides = textBlobs(difference).map((blob) => sizes.get(blob) ?? 0);
    const bytes = sides.reduce((sum, size) => sum + size, 0);
    if (Math.max(...sides) > MAX_FILE_KIB * KIB) {
      tooLarge.set(difference, `Too large to show: the limit is ${MAX_FILE_KIB} KiB for a file.`);
    } else if (bytes > room) {
      tooLarge.set(difference, `Too large to show: the limit is ${MAX_TOTAL_KIB} KiB in all.`);
    } else {
      room -= bytes;
    }
  }

  const shown = listed.filter((difference) => !tooLarge.has(difference));
  const texts = await textsOf(git, shown.flatMap(textBlobs), sizes);
  const files = listed.map((difference): FileChange => {
    const { file, counts, blobs } = difference;
    if (counts.binary) return { ...file, ...counts };
    if (tooLarge.has(difference)) return { ...file, ...counts, tooLarge: tooLarge.get(difference) };
    const [before, after] = blobs.map((blob) => blob && texts.get(blob));
    return { ...file, ...counts, before, after };
  });
  return { files, fileCount: all.length };
}

function textBlobs({ blobs, counts }: Difference): string[] {
  return counts.binary ? [] : blobs.filter((blob) => blob !== undefined);
}

async function sizesOf(git: Git, blobs: readonly string[]): Promise<Map<string, number>> {
  const input = blobs.join('\n');
  const sizes = (await git.line(['cat-file', '--batch-check=%(objectsize)'], { input })).split(
    '\n',
  );
  return new Map(blobs.map((blob, place) => [blob, Number(sizes[place])]));
}

async function textsOf(
  git: Git,
  blobs: readonly string[],
  sizes: ReadonlyMap<string, number>,
): Promise<Map<string, string>> {
  const { output } = await git.run(['cat-file', '--batch'], { input: blobs.join('\n') });
  let end = -1;
  return new Map(
    blobs.map((blob) => {
      // Each comes as a header line, its bytes and a newline.
      const start = output.indexOf('\n', end + 1) + 1;
      end = start + (sizes.get(blob) ?? 0);
      return [blob, output.toString('utf8', start, end)];
    }),
  );
}
