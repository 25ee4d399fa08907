// The least that an Electron app can be: one window of Flotilla's size, with one button.
import { app, BrowserWindow, Menu } from 'electron';

Menu.setApplicationMenu(null);
void app.whenReady().then(async () => {
  const window = new BrowserWindow({ width: 1240, height: 800 });
  await window.loadURL('data:text/html,<button>Start the demo</button>');
});
