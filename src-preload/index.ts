import { ipcRenderer } from 'electron';

const CONNECT = 'flotilla:connect';
const OPEN_LINK = 'flotilla:open-link';

// The page hands over one end of a message channel, and speaks the typed API on the other.
window.addEventListener('message', (event) => {
  if (event.source === window && event.data === CONNECT) {
    ipcRenderer.postMessage(CONNECT, null, [...event.ports]);
  }
});

// Only the person's own click leaves the app: no script in the page can forge one.
window.addEventListener('click', (event) => {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  if (!link?.protocol.startsWith('http')) return;
  event.preventDefault();
  if (event.isTrusted) ipcRenderer.send(OPEN_LINK, link.href);
});
