import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { eventually } from './patience.ts';

/** Debian's nats-server, on a free port. */
export class Nats implements Disposable {
  /** Absent while it is down. */
  port?: number;
  #child?: ChildProcess;

  async start(): Promise<void> {
    const env = { PATH: `${process.env.PATH ?? ''}:/usr/sbin` };
    const child = spawn('nats-server', ['--addr', '127.0.0.1', '--port', '-1'], { env });
    this.#child = child;
    await once(child, 'spawn');
    let log = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => (log += text));
    const port = (): number => Number(/client connections on [\d.]+:(\d+)\n/.exec(log)?.[1]);
    this.port = await eventually('keeps working', () => `nats-server says: ${log}`, port);
  }

  kill(): void {
    this.port = undefined;
    this.#child?.kill('SIGKILL');
  }

  [Symbol.dispose](): void {
    this.kill();
  }
}
