// Arguments: the server's address, and how many echo workers to connect.
import { Peer } from '../peer.ts';

const [address = '', count = '1'] = process.argv.slice(2);
for (let number = 0; number < Number(count); number++) {
  const peer = await Peer.dial(address, 'worker', { skill: 'echo', seat: String(number) });
  peer.onFrame(({ id, method, params }) => {
    if (method !== 'cp/delegate') return;
    const { delegation_id, admission, prompt: result } = params;
    peer.reply(id);
    peer.request('cp/delegate_result', { delegation_id, admission, status: 'completed', result });
  });
}
console.log('registered');
