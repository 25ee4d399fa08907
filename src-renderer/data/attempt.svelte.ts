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
      this.error = error instanceof Error ? error.message : String(error);
    } finally {
      this.pending = false;
    }
  }
}
