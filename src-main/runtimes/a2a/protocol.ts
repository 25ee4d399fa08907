// All that needs the SDK. It is loaded on first use, so a fleet with no endpoint never pays for it.
export { connect, knock } from './connection.ts';
export { RemoteTask } from './task.ts';
