import type { LineComment } from '../../../src-main/api/review.ts';
import type { Line } from './lines.ts';

/** A thread's comments that are not sent yet. They are stored as they are typed. */
export class Drafts {
  all = $state<LineComment[]>([]);

  /** Made while a component starts, whose life it shares. */
  constructor(thread: string) {
    const key = `comments ${thread}`;
    this.all = JSON.parse(localStorage.getItem(key) ?? '[]') as LineComment[];
    $effect(() => {
      if (this.written.length > 0) localStorage.setItem(key, JSON.stringify(this.written));
      else localStorage.removeItem(key);
    });
  }

  get written(): LineComment[] {
    return this.all.filter(({ text }) => text.trim() !== '');
  }

  /** A comment is never shown under a line that has changed since it was written. */
  on(path: string, { side, line, quote }: Line): LineComment | undefined {
    return this.all.find(
      (one) => one.line === line && one.path === path && one.side === side && one.quote === quote,
    );
  }

  begin(path: string, on: Line): void {
    const { side, line, quote } = on;
    if (!this.on(path, on)) this.all.push({ path, side, line, quote, text: '' });
  }

  delete(comment: LineComment): void {
    this.all = this.all.filter((one) => one !== comment);
  }

  edit(comment: LineComment, text: string): void {
    comment.text = text;
  }
}
