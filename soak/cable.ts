import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** A fixed address for a server that takes a new port at each start. It can stall, too. */
export class Cable implements Disposable {
  readonly #farPort: () => number | undefined;
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer((near) => this.#carry(near));
  #stalled = false;

  /** `farPort` gives nothing while the server is down. */
  static async lay(farPort: () => number | undefined): Promise<Cable> {
    const cable = new Cable(farPort);
    await once(cable.#server.listen(0, '127.0.0.1'), 'listening');
    return cable;
  }

  private constructor(farPort: () => number | undefined) {
    this.#farPort = farPort;
  }

  get address(): string {
    return `127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** No byte passes, and neither end is told, until the result is disposed of. */
  stall(): Disposable {
    this.#stalled = true;
    for (const socket of this.#sockets) socket.pause();
    return {
      [Symbol.dispose]: (): void => {
        this.#stalled = false;
        for (const socket of this.#sockets) socket.resume();
      },
    };
  }

  [Symbol.dispose](): void {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #carry(near: Socket): void {
    const port = this.#farPort();
    if (port === undefined) return void near.destroy();
    const far = connect(port, '127.0.0.1');
    this.#forward(near, far);
    this.#forward(far, near);
  }

  #forward(from: Socket, to: Socket): void {
    this.#sockets.add(from.setNoDelay());
    from.on('data', (data) => to.write(data)).on('error', () => undefined);
    from.on('close', () => {
      this.#sockets.delete(from);
      to.destroySoon();
    });
    if (this.#stalled) from.pause();
  }
}
