// The limit: the same frames between one primary and one worker, with no checks and no records.
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { KEYS, NAMESPACE, Peer } from '../peer.ts';

const from = `${NAMESPACE}/primary`;
const peers: { primary?: Peer; worker?: Peer } = {};
let admission = 0;

const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }, () => {
  console.log(`127.0.0.1:${(server.address() as AddressInfo).port}`);
});
server.on('connection', (webSocket, { socket, headers }) => {
  const peer = new Peer(webSocket, socket);
  peers[headers.authorization?.endsWith(KEYS.worker) ? 'worker' : 'primary'] = peer;
  peer.onFrame(({ id, method, params }) => {
    if (method === 'cp/delegate') {
      const { delegation_id, prompt, deadline } = params;
      const reference = { delegation_id, admission: ++admission };
      peers.worker?.request(method, { ...reference, prompt, deadline, from, chain: [from] });
      peer.reply(id, { ...reference, assigned_to: `${NAMESPACE}/worker` });
    } else if (method !== undefined) {
      if (method === 'cp/delegate_result') peers.primary?.request(method, params);
      peer.reply(id);
    }
  });
});
