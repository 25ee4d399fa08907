import type { Identity } from '../plane/identity.ts';

export const PRIMARY: Identity = { namespace: 'demo', name: 'coordinator', type: 'primary' };

export const LABELS = { demo: 'scripted' };

export const CHANGES = {
  file: 'changes.txt',
  text: 'Add a dark theme\nStart twice as fast\nFix the export of empty lists\n',
};

/** What one of the demo's local agents does: read one file, then write another. */
export interface Part {
  readonly name: string;
  readonly description: string;
  /** What the primary asks of it. */
  readonly prompt: string;
  readonly reads: string;
  readonly writes: string;
  readonly compose: (source: string) => string;
  readonly lines: Record<'beforeRead' | 'beforeWrite' | 'atEnd', string>;
}

const NOTES = 'release-notes.md';
const REVIEW = 'review.md';

/** In the order in which the primary delegates to them. */
export const PARTS: readonly Part[] = [
  {
    name: 'writer',
    description: 'Scripted demo agent, no model: drafts release notes',
    prompt: `Draft release notes from ${CHANGES.file}.`,
    reads: CHANGES.file,
    writes: NOTES,
    compose: (changes) => `# Release notes\n\n${changes.trim().replace(/^/gm, '- ')}\n`,
    lines: {
      beforeRead: 'I follow a script, but my calls are real. First I need the list of changes.',
      beforeWrite: `Here is my draft. ${NOTES} does not exist until you let this call through.`,
      atEnd: `The draft is in ${NOTES}. The coordinator now hands it to the reviewer.`,
    },
  },
  {
    name: 'reviewer',
    description: 'Scripted demo agent, no model: reviews release notes',
    prompt: `Review ${NOTES}.`,
    reads: NOTES,
    writes: REVIEW,
    compose: (notes) => {
      const items = notes.split(/\r?\n/).filter((line) => line.startsWith('- '));
      const ticked = items.map((item) => item.replace('- ', '- [x] '));
      return `# Review\n\nEntries checked: ${items.length}\n\n${ticked.join('\n')}\n`;
    },
    lines: {
      beforeRead: 'I am the second scripted agent. Let me read what the writer left.',
      beforeWrite: 'I have ticked off each entry, and will write that down.',
      atEnd: `The review is in ${REVIEW}. That ends the demo; your own agents are held in the same way.`,
    },
  },
];
