/** How the router treats one initiator's work. */
export interface Rules {
  /** When every match is full: wait in the queue, or be refused. */
  readonly waits: boolean;
  /** A match that could never serve the work: pass it over, or choose it and be refused. */
  readonly skipsIneligible: boolean;
}

/** The wire contract's rules, which suit programs that retry. */
export const WIRE_RULES: Rules = { waits: false, skipsIneligible: false };

/** For people and models, who would rather wait than try again. */
export const PATIENT_RULES: Rules = { waits: true, skipsIneligible: true };
