import { Menu, type MenuItemConstructorOptions } from 'electron';
import { COMMAND_LIST, type Command, type CommandId } from '../api/commands.ts';

/** The commands and the standard items, without the default menu's links and developer tools. */
export function appMenu(choose: (id: CommandId) => void): Electron.Menu {
  const commandsOf = (name: Command['menu']): MenuItemConstructorOptions => ({
    label: name,
    submenu: COMMAND_LIST.filter(({ menu }) => menu === name).map(({ id, label, keys }) => ({
      id,
      label,
      accelerator: keys,
      // The page takes the keys, as it knows when a dialog is in the way.
      registerAccelerator: false,
      click: () => choose(id),
    })),
  });
  const application: MenuItemConstructorOptions[] =
    process.platform === 'darwin' ? [{ role: 'appMenu' }] : [];
  return Menu.buildFromTemplate([
    ...application,
    commandsOf('File'),
    { role: 'editMenu' },
    {
      label: 'View',
      submenu: [
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
      ],
    },
    commandsOf('Go'),
    commandsOf('Session'),
    commandsOf('Fleet'),
    { role: 'windowMenu' },
  ]);
}
