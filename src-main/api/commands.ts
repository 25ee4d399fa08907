export interface Command {
  readonly label: string;
  readonly menu: 'File' | 'Go' | 'Session' | 'Fleet';
  /** As Electron spells an accelerator. */
  readonly keys?: string;
  /** The screen that it shows. */
  readonly route?: string;
  /** The page carries it out, and so says when it applies. */
  readonly inPage?: true;
}

/** The one list behind the palette, the application menu, the tray and the keys. */
export const COMMANDS = {
  newSession: { label: 'New session…', menu: 'File', keys: 'CmdOrCtrl+N', inPage: true },
  options: { label: 'Options…', menu: 'File', keys: 'CmdOrCtrl+,', inPage: true },
  quit: { label: 'Quit', menu: 'File', keys: 'CmdOrCtrl+Q' },

  palette: { label: 'Find a command…', menu: 'Go', keys: 'CmdOrCtrl+K', inPage: true },
  lobby: { label: 'Lobby', menu: 'Go', keys: 'CmdOrCtrl+1', route: '/lobby' },
  sessions: { label: 'Sessions', menu: 'Go', keys: 'CmdOrCtrl+2', route: '/sessions' },
  inbox: { label: 'Inbox', menu: 'Go', keys: 'CmdOrCtrl+3', route: '/inbox' },
  history: { label: 'History', menu: 'Go', keys: 'CmdOrCtrl+4', route: '/history' },
  wiring: { label: 'Wiring', menu: 'Go', keys: 'CmdOrCtrl+5', route: '/wiring' },
  agents: { label: 'Agents', menu: 'Go', keys: 'CmdOrCtrl+6', route: '/agents' },
  keys: { label: 'Keys', menu: 'Go', keys: 'CmdOrCtrl+7', route: '/keys' },
  console: { label: 'Console', menu: 'Go', keys: 'CmdOrCtrl+8', route: '/console' },
  worktrees: { label: 'Worktrees', menu: 'Go', route: '/sessions/worktrees' },
  breakpoints: { label: 'Breakpoints', menu: 'Go', route: '/sessions/breakpoints' },

  // The keys are those of most debuggers.
  step: { label: 'Step', menu: 'Session', keys: 'F10', inPage: true },
  stepOver: { label: 'Step over', menu: 'Session', keys: 'Shift+F10', inPage: true },
  pause: { label: 'Pause', menu: 'Session', keys: 'F6', inPage: true },
  resume: { label: 'Resume', menu: 'Session', keys: 'F5', inPage: true },
  cancel: { label: 'Cancel', menu: 'Session', keys: 'Shift+F5', inPage: true },

  pauseAll: { label: 'Pause all', menu: 'Fleet', keys: 'CmdOrCtrl+Alt+Shift+P' },
  resumeAll: { label: 'Resume all', menu: 'Fleet' },
  cancelAll: { label: 'Cancel all…', menu: 'Fleet' },
} as const satisfies Record<string, Command>;

export type CommandId = keyof typeof COMMANDS;
export type ListedCommand = Command & { readonly id: CommandId };

export const COMMAND_IDS = Object.keys(COMMANDS) as CommandId[];
export const COMMAND_LIST = COMMAND_IDS.map((id): ListedCommand => ({ id, ...COMMANDS[id] }));
