// Makes one request of the system's keychain. See `askKeytar` for why it is a process of its own.
import { messageOf } from '../base/refusal.ts';
import type { Credential, KeytarReply, KeytarRequest } from './keytar.ts';

const PROBE_ACCOUNT = 'probe';

async function perform(service: string, request: KeytarRequest): Promise<Credential[]> {
  const { default: keytar } = await import('keytar');
  if (request.action === 'set') {
    await keytar.setPassword(service, request.account, request.value);
    return [];
  }
  // Only a write reliably prompts or fails: a locked keyring can read and delete as if empty.
  await keytar.setPassword(service, PROBE_ACCOUNT, PROBE_ACCOUNT);
  await keytar.deletePassword(service, PROBE_ACCOUNT);
  if (request.action === 'list') return keytar.findCredentials(service);
  await keytar.deletePassword(service, request.account);
  return [];
}

process.once('message', ([service, request]: [string, KeytarRequest]) => {
  void perform(service, request)
    .then(
      (credentials): KeytarReply => ({ credentials }),
      (error: unknown): KeytarReply => ({ failure: messageOf(error) }),
    )
    .then((reply) => process.send?.(reply));
});

// Flotilla has quit. An ordinary exit would wait for a call that hangs.
process.once('disconnect', () => process.kill(process.pid, 'SIGKILL'));
