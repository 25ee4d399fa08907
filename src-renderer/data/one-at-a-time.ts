/** Requests that arrive while `work` runs become one more run after it. `work` must not reject. */
export function oneAtATime(work: () => Promise<void>): () => void {
  let running = false;
  let wanted = false;

  async function drain(): Promise<void> {
    running = true;
    while (wanted) {
      wanted = false;
      await work();
    }
    running = false;
  }

  return () => {
    wanted = true;
    if (!running) void drain();
  };
}
