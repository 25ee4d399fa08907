// Loaded into Electron ahead of the app. It changes nothing; it lets a test read what the real
// tray was given, since X11 shows a menu only as pixels.
const { Tray } = module.require('electron') as typeof import('electron');

const shown = { icon: '', menus: [] as Electron.Menu[] };
Object.assign(globalThis, { shownInTray: shown });

Tray.prototype.setImage = new Proxy(Reflect.get(Tray.prototype, 'setImage'), {
  apply(original, tray, [icon]: [string]) {
    Reflect.apply(original, tray, [icon]);
    shown.icon = icon;
  },
});
Tray.prototype.setContextMenu = new Proxy(Reflect.get(Tray.prototype, 'setContextMenu'), {
  apply(original, tray, [menu]: [Electron.Menu]) {
    Reflect.apply(original, tray, [menu]);
    shown.menus.push(menu);
  },
});
