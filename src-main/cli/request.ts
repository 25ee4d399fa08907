import { readAdminFile } from '../base/admin-file.ts';
import { homeFrom } from '../base/home.ts';
import { Refusal } from '../base/refusal.ts';
import { printable } from './printable.ts';

/** Calls the REST API of the fleet that runs for this `FLOTILLA_HOME`. */
export async function request<Answer>(
  method: 'GET' | 'POST',
  path: string,
  signal?: AbortSignal,
): Promise<Answer> {
  const home = homeFrom(process.env);
  const { url, key = process.env.FLOTILLA_ADMIN_KEY ?? '' } = await readAdminFile(home);
  const headers = { authorization: `Bearer ${key}` };
  const response = await fetch(`${url}/api${path}`, { method, headers, signal }).catch(() => {
    throw new Refusal('unavailable', `No Flotilla is running for ${home.root}.`);
  });
  const body = await response.json();
  if (response.ok) return body as Answer;
  throw new Refusal('unavailable', printable((body as { message: string }).message));
}
