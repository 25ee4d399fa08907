/// <reference lib="esnext.disposable" preserve="true" />

/** Flotilla's additions to the protocol. A server without them is spoken to plainly. */
export type Extension = 'checkpoint' | 'progress';

export type Labels = Readonly<Record<string, string>>;
export type Target = { readonly name: string } | { readonly labels: Labels };
export type Status = 'completed' | 'failed' | 'timeout' | 'cancelled' | 'target_disconnected';

export interface JoinOptions {
  /** Default: `FLOTILLA_URL`, or else `ws://127.0.0.1:9800/cp`. */
  readonly url?: string;
  /** Default: `FLOTILLA_KEY`. */
  readonly key?: string;
  /** The name that the key was made for. Default: `FLOTILLA_NAME`. */
  readonly name?: string;
  /** Default: `FLOTILLA_NAMESPACE`, or else `local`. */
  readonly namespace?: string;
  readonly labels?: Labels;
  readonly extensions?: readonly Extension[];
  /** Lets the key travel unencrypted to another machine. */
  readonly allowInsecure?: boolean;
  /** Leaves the fleet, or gives up joining it. */
  readonly signal?: AbortSignal;
  /** Hears why there is no connection. Default: a line on stderr. */
  readonly onRetry?: (cause: Error, waitMs: number) => void;
}

export interface WorkerOptions extends JoinOptions {
  /** How many tasks it takes at once. Default: 1. The server may grant fewer. */
  readonly capacity?: number;
}

export interface DelegateOptions {
  /** Default: 300, or for a task's child all the time that the task has left. */
  readonly timeoutSecs?: number;
  /** Cancels the work. */
  readonly signal?: AbortSignal;
  /** Needs the extension `progress` at both ends. */
  readonly onProgress?: (text: string) => void;
}

export interface Outcome {
  readonly status: Status;
  readonly result?: string;
  readonly error?: string;
}

/** Work that another agent has accepted. */
export interface Delegation {
  readonly id: string;
  /** `namespace/name` */
  readonly assignedTo: string;
  /** Never rejects. Work belongs to its connection, so the loss of that gives `cancelled`. */
  readonly outcome: Promise<Outcome>;
  /** Gives the outcome, which is another than `cancelled` if the work had ended already. */
  cancel(reason?: string): Promise<Outcome>;
}

export interface Task {
  readonly id: string;
  readonly prompt: string;
  /** The initiator, as `namespace/name`. */
  readonly from: string;
  /** The initiators from the root of the tree down to this task's. */
  readonly chain: readonly string[];
  readonly deadline: Date;
  /** Aborts when nobody waits any more: at a cancel, the deadline, or a lost connection. */
  readonly signal: AbortSignal;
  /**
   * Says what comes next, and waits while the person has the task paused. Rejects if they deny
   * it, or the task is over. Needs the extension `checkpoint`.
   */
  checkpoint(label: string): Promise<void>;
  /** Adds to the task's transcript, and tells the initiator. Needs the extension `progress`. */
  progress(text: string): void;
  /** Hands out a child of this task, which is cancelled when `signal` aborts. */
  delegate(target: Target, prompt: string, options?: DelegateOptions): Promise<Delegation>;
}

/** What it returns is the result. What it throws fails the task, with the error's message. */
export type Work = (task: Task) => string | Promise<string>;

export interface RosterEntry {
  readonly name: string;
  readonly type: 'primary' | 'worker' | 'observer';
  readonly instanceId: string;
  readonly labels: Labels;
  readonly active: number;
  readonly capacity: number;
}

/** A place in the fleet. While it is reconnecting, its requests reject. */
export interface Agent extends AsyncDisposable {
  /** Resolves once it has left. Rejects if the server no longer accepts it, as after a revoked key. */
  readonly closed: Promise<void>;
  /** Resolves when the work is accepted, and rejects with a `FleetError` if it is refused. */
  delegate(target: Target, prompt: string, options?: DelegateOptions): Promise<Delegation>;
  /** The agents of its namespace, itself included. */
  list(): Promise<RosterEntry[]>;
  /** Leaves the fleet, which ends the work that it serves or has handed out. */
  close(): Promise<void>;
}
