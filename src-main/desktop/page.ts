import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app, protocol, session, shell, type IpcMainEvent } from 'electron';
import { lookup as mediaTypeOf } from 'mrmime';
import { packageRoot } from '../base/programs.ts';
import { reportFailure } from './dialogs.ts';

const SCHEME = 'app';
const PAGE_ORIGIN = `${SCHEME}://flotilla`;
export const PAGE_URL = `${PAGE_ORIGIN}/index.html`;

const PAGE_FILES = join(packageRoot, 'out', 'renderer');

/** The page shows what agents wrote, so it may run only our scripts and may reach nothing. */
const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "style-src-attr 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** For the Copy buttons. The page can never read the clipboard. */
const ONLY_PERMISSION = 'clipboard-sanitized-write';

const OPEN_LINK = 'flotilla:open-link';
const WEB_PROTOCOLS = new Set(['http:', 'https:']);
const CANNOT_OPEN = 'The link could not be opened';

export function isFromOurPage({ sender, senderFrame }: IpcMainEvent): boolean {
  return senderFrame === sender.mainFrame && senderFrame.origin === PAGE_ORIGIN;
}

/** Must be called before Electron is ready. */
export function confinePages(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-frame-navigate', (navigation) => {
      navigation.preventDefault();
    });
    contents.on('will-attach-webview', (attachment) => {
      attachment.preventDefault();
    });
    contents.ipc.on(OPEN_LINK, (event, address: unknown) => {
      const url = URL.parse(String(address));
      if (!isFromOurPage(event) || !url || !WEB_PROTOCOLS.has(url.protocol)) return;
      shell.openExternal(url.href).catch((error: unknown) => reportFailure(CANNOT_OPEN, error));
    });
  });
}

export function servePage(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionCheckHandler((_page, permission) => permission === ONLY_PERMISSION);
  defaultSession.setPermissionRequestHandler((_page, permission, answer) => {
    answer(permission === ONLY_PERMISSION);
  });
  // An export. Left alone, the dialog would have the file's blob: address for a title.
  defaultSession.on('will-download', (_event, item) => {
    item.setSaveDialogOptions({ title: 'Export' });
  });
  // Chromium would fetch a dictionary for each language.
  defaultSession.setSpellCheckerLanguages([]);

  protocol.handle(SCHEME, async (request) => {
    // A parsed path has no `..` left in it, unless one is escaped or follows a backslash.
    const { pathname } = new URL(request.url);
    if (!request.url.startsWith(`${PAGE_ORIGIN}/`) || /[%\\]/.test(pathname)) {
      return new Response(null, { status: 404 });
    }
    const headers = {
      'content-type': mediaTypeOf(pathname) ?? 'application/octet-stream',
      'content-security-policy': CONTENT_POLICY,
    };
    return new Response(await readFile(join(PAGE_FILES, pathname)), { headers });
  });
}
