import { messageOf } from './failure.ts';

/** Something that may fail, with the state that its place on the screen shows. */
export class Attempt {
  pending = $state(false);
  error = $state<string>();

  async run(work: () => Promise<unknown>): Promise<void> {
    this.pending = true;
    try {
      await work();
      this.error = undefined;
    } catch (error) {
      this.error = messageOf(error);
    } finally {
      this.pending = false;
    }
  }
}
