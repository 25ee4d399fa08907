import type { ClientContext, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { CallKind } from '../../../gate/call.ts';
import type { Vendor } from '../../discovery/vendor.ts';

/** A call in the vendor's own terms. An MCP tool is named `mcp__SERVER__TOOL`. */
export interface ToolUse {
  readonly name: string;
  /** Absent when the update's `rawInput` has it. */
  readonly input?: unknown;
}

/** How to read one vendor's calls. */
export interface Dialect {
  /** Reads only fields that the model cannot write, so that no call can pose as another. */
  identify?(update: ToolCallUpdate): ToolUse | undefined;
  /** By tool name, where the agent gives no kind or a misleading one. */
  readonly kinds?: Readonly<Record<string, CallKind>>;
  /** What runs its commands. A preset names it if the agent ignores the user's choice. */
  readonly shell?: string;
  readonly hook?: HookDialect;
}

/** For an agent whose gate is a hook of ours, and not its permission requests. */
export interface HookDialect {
  /** The file that the agent starts as a process for each call, if the hook is not loaded into it. */
  readonly program?: string;
  /** How long this call can wait before the agent would go on without an answer. */
  patienceSecs?(callId: string): number;
  /** What the agent puts before the names of Flotilla's tools, if not `mcp__flotilla__`. */
  readonly toolPrefix?: string;
  /** It reports a call as in progress before the hook has run. */
  readonly announcesEarly?: boolean;
  /** The hook tells of each call's end and of the tokens used, which the agent does in part only. */
  readonly follows?: boolean;
}

export interface EnvSources {
  /** The adapter's `node_modules`. Absent when the entry's `command` replaces the adapter. */
  readonly modules?: string;
  /** The entry's own `env`. */
  readonly given: Readonly<Record<string, string>>;
}

export interface Witnesses {
  readonly agent: ClientContext;
  readonly cwd: string;
  /** Whether our code inside the agent has reported in. */
  readonly heardFromInside: boolean;
}

/** What is particular to one vendor's agent. `scripts/pin-adapter.ts` makes its pins. */
export interface Preset extends Dialect {
  readonly title: string;
  readonly adapter: {
    readonly package: string;
    /** What to run, inside `node_modules`: a `.js` file or a native program. */
    readonly file: string;
    readonly args: readonly string[];
    /** A module of ours to load first. */
    readonly preload?: string;
  };
  /** The files and folders from which it takes a project's settings. */
  readonly settingsFiles: readonly Lowercase<string>[];
  /** The user's variables that it needs to find its own settings and login. Never a key. */
  readonly inherit: readonly RegExp[];
  /** Set last, since the gate may depend on them. */
  env(wiring: EnvSources): Record<string, string>;
  /** Sent as `_meta` whenever a conversation is opened or restored. */
  sessionMeta?(given: EnvSources['given'], cwd: string): Readonly<Record<string, unknown>>;
  /** It has no hook, yet a command or an edit that it never asked about means a lost gate. */
  readonly asksAboutAll?: boolean;
  /** Config options that apply unless the entry sets its own. */
  readonly options?: Readonly<Record<string, string>>;
  /** Asked once the conversation is open: why the gate is not live, or nothing if it is. */
  gateFault?(witnesses: Witnesses): Promise<string | undefined> | string | undefined;
  /** What the person should know even when the gate is live. */
  readonly gateNote?: string;
  /** Its model sees MCP tools only after searching for them. */
  readonly hidesTools?: boolean;
  /** Who pays, until the agent has said so itself. */
  readonly expectedPayer: string;
  /** What to do when the agent is not signed in. */
  readonly signIn: string;
  readonly discovery: Vendor;
}
