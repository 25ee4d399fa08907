export interface NamespacePolicy {
  readonly maxDepth: number;
  readonly allowWorkerInitiation: boolean;
  /** A worker that is serving work must name it as the parent of what it delegates. */
  readonly requireParent: boolean;
  /** What agents wrote stays out of events and history. */
  readonly metadataOnly: boolean;
  /** Without it, the namespace may use what the other namespaces' reserve leaves. */
  readonly maxInflight?: number;
}

/** The bounds that the router keeps. It reads them afresh for each request. */
export interface Policy {
  readonly maxPromptBytes: number;
  readonly maxResultBytes: number;
  readonly maxReasonBytes: number;
  readonly maxDeadlineSecs: number;
  readonly maxInflight: number;
  readonly maxQueued: number;
  namespace(name: string): NamespacePolicy;
}
