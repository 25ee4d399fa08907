// Arguments: the server's address, and how many observers to connect. The first never reads.
import { Peer } from '../peer.ts';

const [address = '', count = '1'] = process.argv.slice(2);
for (let number = 0; number < Number(count); number++) {
  const peer = await Peer.dial(address, 'observer');
  if (number === 0) peer.stopReading();
  else peer.discardFrames();
}
console.log('registered');
