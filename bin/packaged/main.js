// The `flotilla` command of an installed app. The launchers beside this file run it on the app's
// own Electron, as Node.
delete process.env.ELECTRON_RUN_AS_NODE;
// Without this, commander takes the script's path for the first argument.
Object.assign(process, { defaultApp: true });

await import(new URL('../../out/main/cli.js', import.meta.url).href);
