import { TaskState, type Part, type StreamResponse, type TaskStatus } from '@a2a-js/sdk';
import { requireShallow } from '../../base/nesting.ts';
import type { Report } from '../../plane/delegation.ts';

export type TaskEvent = NonNullable<StreamResponse['payload']>;

const ENDINGS: Partial<Record<TaskState, Report>> = {
  [TaskState.TASK_STATE_COMPLETED]: { status: 'completed' },
  [TaskState.TASK_STATE_FAILED]: { status: 'failed', error: 'The agent failed.' },
  [TaskState.TASK_STATE_REJECTED]: { status: 'failed', error: 'The agent rejected the task.' },
  [TaskState.TASK_STATE_CANCELED]: { status: 'cancelled', error: 'The agent cancelled the task.' },
};
/** Signing in happens elsewhere; the person replies once they have. */
const WAITS_FOR_THE_PERSON = new Set([
  TaskState.TASK_STATE_INPUT_REQUIRED,
  TaskState.TASK_STATE_AUTH_REQUIRED,
]);

/** What is known of one remote task, from streamed events and polled snapshots alike. */
export class TaskProgress {
  /** Absent until the agent has named the task. */
  task?: { readonly taskId: string; readonly contextId: string };
  #status?: TaskStatus;
  #artifacts = new Map<string, string>();
  /** The status that was last replied to, which snapshots repeat until the agent moves on. */
  #answered?: string;

  /** Defined once the task has ended. */
  get report(): Report | undefined {
    const ending = this.#status && ENDINGS[this.#status.state];
    if (!ending) return undefined;
    const output = [...this.#artifacts.values()].join('\n\n');
    if (ending.status === 'completed') return { ...ending, result: output || this.#words };
    const error = `${ending.error ?? ''} ${this.#words}`.trim();
    return { ...ending, error, result: output || undefined };
  }

  /** Defined while the task waits for a reply. */
  get question(): string | undefined {
    if (!this.#status || !WAITS_FOR_THE_PERSON.has(this.#status.state)) return undefined;
    return JSON.stringify(this.#status) === this.#answered ? undefined : this.#words;
  }

  get wantsSignIn(): boolean {
    return this.#status?.state === TaskState.TASK_STATE_AUTH_REQUIRED;
  }

  /** The agent has nothing more to say for now. */
  get settled(): boolean {
    return this.report !== undefined || this.question !== undefined;
  }

  get #words(): string {
    return textOf(this.#status?.message?.parts ?? []);
  }

  markAnswered(): void {
    this.#answered = JSON.stringify(this.#status);
  }

  take({ $case, value }: TaskEvent): void {
    requireShallow(value, "The agent's answer");
    switch ($case) {
      case 'message':
        this.#status = { state: TaskState.TASK_STATE_COMPLETED, message: value, timestamp: '' };
        return;
      case 'task':
        this.task = { taskId: value.id, contextId: value.contextId };
        this.#status = value.status;
        this.#artifacts = new Map(value.artifacts.map((it) => [it.artifactId, textOf(it.parts)]));
        return;
      case 'statusUpdate':
        this.task = { taskId: value.taskId, contextId: value.contextId };
        this.#status = value.status;
        this.#answered = undefined;
        return;
      case 'artifactUpdate': {
        this.task = { taskId: value.taskId, contextId: value.contextId };
        const { artifactId = '', parts = [] } = value.artifact ?? {};
        const before = value.append ? (this.#artifacts.get(artifactId) ?? '') : '';
        this.#artifacts.set(artifactId, before + textOf(parts));
      }
    }
  }
}

/** Text parts are chunks of one text. Anything else gets a line of its own. */
function textOf(parts: readonly Part[]): string {
  return parts
    .map((part, index) => {
      if (part.content?.$case === 'text') return part.content.value;
      return `${index > 0 ? '\n' : ''}${describe(part)}${index < parts.length - 1 ? '\n' : ''}`;
    })
    .join('');
}

function describe({ content, filename, mediaType }: Part): string {
  if (content?.$case === 'data') return JSON.stringify(content.value);
  const place = content?.$case === 'url' ? content.value : 'sent inline, and not kept';
  return `[File ${filename || mediaType}: ${place}]`;
}
