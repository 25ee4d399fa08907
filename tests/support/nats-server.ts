import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { until } from './until.ts';

const PATIENCE = { timeout: 60_000, interval: 5 };

/** Debian's nats-server on loopback. Each start takes a free port. */
export class NatsServer implements Disposable {
  readonly #folder = mkdtempDisposableSync(join(tmpdir(), 'flotilla-nats-'));
  readonly #file = join(this.#folder.path, 'nats.conf');
  #child?: ChildProcess;
  #closed?: Promise<unknown>;
  #log = '';

  get isUp(): boolean {
    return this.#child !== undefined && this.#log.includes('Server is ready');
  }

  get port(): number {
    return Number(/client connections on [\d.]+:(\d+)/.exec(this.#log)?.[1]);
  }

  get url(): string {
    return `nats://127.0.0.1:${this.port}`;
  }

  /** Present if the configuration has a `websocket` block. */
  get webSocketUrl(): string | undefined {
    return /ws:\/\/[\d.]+:\d+/.exec(this.#log)?.[0];
  }

  async start(config = ''): Promise<this> {
    writeFileSync(this.#file, config);
    const env = { PATH: `${process.env.PATH}:/usr/sbin` };
    const child = spawn('nats-server', ['-c', this.#file, '-a', '127.0.0.1', '-p', '-1'], { env });
    this.#child = child;
    this.#closed = new Promise((resolve) => child.once('close', resolve));
    this.#log = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => (this.#log += text));
    await once(child, 'spawn');
    await until(() => Promise.resolve(this.isUp || child.stderr.closed), PATIENCE);
    if (child.stderr.closed) throw new Error(`nats-server ended early:\n${this.#log}`);
    return this;
  }

  reload(config: string): void {
    writeFileSync(this.#file, config);
    this.#child?.kill('SIGHUP');
  }

  async kill(): Promise<void> {
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
    await this.#closed;
  }

  [Symbol.dispose](): void {
    void this.kill();
    this.#folder.remove();
  }
}
