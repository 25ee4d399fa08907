import { Peer } from '../peer.ts';

const peer = await Peer.dial(process.argv[2] ?? '', 'worker');
peer.onFrame(({ id, method, params }) => {
  if (method !== 'cp/delegate') return;
  const { delegation_id, admission, prompt: result } = params;
  peer.reply(id);
  peer.request('cp/delegate_result', { delegation_id, admission, status: 'completed', result });
});
console.log('registered');
