/** The pieces of each line. There are none for a language that is not known. */
export type Colours = readonly (readonly { content: string; color?: string }[])[];

export interface ColoursRequest {
  readonly path: string;
  readonly text: string;
}

/** Colours code on a thread of its own, so that a long file never stalls the window. */
export class Colourist implements Disposable {
  readonly #worker = new Worker(new URL('./colours.worker.ts', import.meta.url), {
    type: 'module',
  });

  colour(request: ColoursRequest): Promise<Colours> {
    const { port1, port2 } = new MessageChannel();
    this.#worker.postMessage(request, [port2]);
    return new Promise((resolve) => {
      port1.onmessage = ({ data }: MessageEvent<Colours>): void => {
        port1.close();
        resolve(data);
      };
    });
  }

  [Symbol.dispose](): void {
    this.#worker.terminate();
  }
}
