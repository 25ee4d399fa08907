/** The bundle identifier on macOS, and what ties notifications to the shortcut on Windows. */
export const APP_ID = 'local.flotilla';
