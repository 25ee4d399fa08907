import { ipcRenderer } from 'electron';

const CONNECT = 'flotilla:connect';

// The page hands over one end of a message channel, and speaks the typed API on the other.
window.addEventListener('message', (event) => {
  if (event.source === window && event.data === CONNECT) {
    ipcRenderer.postMessage(CONNECT, null, [...event.ports]);
  }
});
