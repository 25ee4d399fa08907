import { isRecord, jsonIn } from '../../base/json.ts';
import { Refusal } from '../../base/refusal.ts';
import { inputValue, type Inputs } from '../job.ts';
import { listInputOf } from './faults.ts';
import type { Step, Workflow } from './schema.ts';

const MAX_ITEMS = 500;
/** Of all steps together, since a run's record is read whole. */
const MAX_ITEMS_IN_ALL = 2000;

/** Fills in the defaults, and names every fault at once. */
export function checkInputs(
  { name, inputs, steps }: Workflow,
  given: Readonly<Record<string, unknown>>,
): Inputs {
  const values = new Map<string, Inputs[string]>();
  const faults = Object.keys(given)
    .filter((key) => !inputs.some((input) => input.name === key))
    .map((key) => `"${key}" is not one of its inputs`);
  for (const input of inputs) {
    const value = Object.hasOwn(given, input.name) ? given[input.name] : input.default;
    const { data } = inputValue.safeParse(value);
    if (data !== undefined) values.set(input.name, data);
    else
      faults.push(
        `"${input.name}" ${value === undefined ? 'is required' : 'must be text or a list'}`,
      );
  }
  const checked = Object.fromEntries(values);
  let total = 0;
  for (const step of steps) {
    const { length } = stepItemsOf(step, checked);
    if (length > MAX_ITEMS) faults.push(`"${step.id}" has over ${MAX_ITEMS} items`);
    else total += length;
  }
  if (total > MAX_ITEMS_IN_ALL) faults.push(`its steps have over ${MAX_ITEMS_IN_ALL} items in all`);
  if (faults.length > 0) throw new Refusal('invalid', `Workflow ${name}: ${faults.join('; ')}.`);
  return checked;
}

/** A run's prompt is its inputs as a JSON object, or plain text for its first input. */
export function inputsIn(workflow: Workflow, prompt: string): Inputs {
  const first = workflow.inputs[0];
  const given = jsonIn(prompt);
  if (isRecord(given)) return checkInputs(workflow, given);
  return checkInputs(workflow, first ? { [first.name]: prompt } : {});
}

/** One item, with no text, for a step that runs once. A list given as text has an item a line. */
export function stepItemsOf(step: Step, inputs: Inputs): readonly string[] {
  const list = listInputOf(step);
  if (list === undefined) return [''];
  const value = inputs[list] ?? [];
  if (typeof value !== 'string') return value;
  return value
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}
