/** The demo's dial-in primary: an ordinary `/cp` client that hands each part its work in turn. */
import { joinAsPrimary } from '../../src-client/index.ts';
import { messageOf } from '../base/refusal.ts';
import { LABELS, PARTS, PRIMARY } from './script.ts';

const [url, deadlineSecs] = process.argv.slice(2);

function quit(cause: unknown): never {
  console.error(messageOf(cause));
  process.exit(1);
}

async function play(): Promise<void> {
  const agent = await joinAsPrimary({ ...PRIMARY, url, labels: LABELS, onRetry: quit });
  for (const { name, prompt } of PARTS) {
    const { outcome } = await agent.delegate({ name }, prompt, {
      timeoutSecs: Number(deadlineSecs),
    });
    // Flotilla waits for this line before it calls the demo started.
    console.log('delegated');
    if ((await outcome).status !== 'completed') return;
  }
}

process.stdin.on('end', () => process.exit(0)).resume();
play().catch(quit);
