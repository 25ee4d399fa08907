import type { Listening } from '../api/views.ts';
import { removeAdminFile, writeAdminFile } from '../base/admin-file.ts';
import type { Bus } from '../base/bus.ts';
import type { Home } from '../base/home.ts';
import { isLoopback } from '../base/loopback.ts';
import type { HttpServer } from './server.ts';

const LOOPBACK = '127.0.0.1';

interface ListenerParts {
  readonly home: Home;
  readonly bus: Bus;
  readonly server: HttpServer;
  /** The host in `listen`. */
  readonly host: string;
  readonly allowRemote: boolean;
  /** The admin key, if it was made at this start and so must be left for the CLI. */
  readonly madeKey?: string;
}

/** Where the fleet listens, and the file that tells the CLI so. */
export class Listener implements AsyncDisposable {
  listening: Listening = { ok: false, port: 0, error: 'not listening yet' };
  readonly warnings: readonly string[];
  readonly #parts: ListenerParts;
  readonly #host: string;

  constructor(parts: ListenerParts) {
    const allowed = parts.allowRemote || isLoopback(parts.host);
    this.#parts = parts;
    this.#host = allowed ? parts.host : LOOPBACK;
    this.warnings = allowed
      ? []
      : [
          `The app listens on ${LOOPBACK} only. To listen on ${parts.host}, run \`flotilla serve\`.`,
        ];
  }

  urlOf(path: string): string | undefined {
    return this.listening.ok ? this.listening.url + path : undefined;
  }

  async listen(port: number): Promise<Listening> {
    const { server, home, bus, madeKey } = this.#parts;
    const listening = await server.listen(this.#host, port);
    this.listening = listening;
    if (listening.ok) await writeAdminFile(home, { url: listening.url, key: madeKey });
    bus.emit('server.changed', undefined);
    return listening;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await removeAdminFile(this.#parts.home);
  }
}
