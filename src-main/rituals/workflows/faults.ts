import { placeholdersIn } from '../template.ts';
import type { Step } from './schema.ts';

interface Outline {
  readonly inputs: readonly { readonly name: string }[];
  readonly steps: readonly Step[];
}

/** Everything that is wrong with a workflow, so that one edit can fix it all. */
export function faultsOf({ inputs, steps }: Outline): string[] {
  const names = inputs.map(({ name }) => name);
  const byId = new Map(steps.map((step) => [step.id, step]));
  return [
    ...repeatsIn(names).map((name) => `two inputs are named "${name}"`),
    ...repeatsIn(steps.map(({ id }) => id)).map((id) => `two steps are named "${id}"`),
    ...steps.flatMap((step) =>
      [...new Set(stepFaults(step, names, byId))].map((fault) => `step "${step.id}" ${fault}`),
    ),
  ];
}

/** `each` may also be written as `inputs.NAME` or `{{inputs.NAME}}`. */
export function listInputOf({ each }: Pick<Step, 'each'>): string | undefined {
  return each && (placeholdersIn(each)[0] ?? each).replace(/^inputs\./, '');
}

export function stepNamedIn(placeholder: string): string | undefined {
  return /^steps\.(.+)\.output$/.exec(placeholder)?.[1];
}

function* stepFaults(
  step: Step,
  inputs: readonly string[],
  byId: ReadonlyMap<string, Step>,
): Generator<string> {
  const needed = allNeeds(step, byId);
  const list = listInputOf(step);
  for (const id of step.needs) if (!byId.has(id)) yield `needs "${id}", which is no step`;
  if (needed.has(step.id)) yield 'is in a cycle of needs';
  if (list !== undefined && !inputs.includes(list))
    yield `runs for each of "${list}", which is no input`;

  if (step.thread !== undefined && step.thread !== 'new') {
    const owner = byId.get(step.thread);
    if (!owner || !needed.has(owner.id))
      yield `shares the thread of "${step.thread}", which it does not need`;
    else if (owner.each !== undefined && listInputOf(owner) !== list) {
      yield `shares the threads of "${owner.id}", so it must run for each of the same list`;
    }
    if (step.cwd !== undefined) yield "has both a cwd and another step's thread";
  }

  for (const placeholder of placeholdersIn(`${step.prompt}\n${step.cwd ?? ''}`)) {
    const source = stepNamedIn(placeholder);
    if (source !== undefined) {
      if (!needed.has(source)) yield `uses the output of "${source}", which it does not need`;
    } else if (placeholder.startsWith('inputs.')) {
      if (!inputs.includes(placeholder.slice('inputs.'.length)))
        yield `uses {{${placeholder}}}, an unknown input`;
    } else if (placeholder !== 'item' || list === undefined) {
      yield `uses {{${placeholder}}}, which means nothing here`;
    }
  }
  if (placeholdersIn(step.cwd ?? '').some(stepNamedIn))
    yield "takes its cwd from an agent's output";
}

function allNeeds(step: Step, byId: ReadonlyMap<string, Step>): Set<string> {
  const needed = new Set(step.needs);
  for (const id of needed) for (const further of byId.get(id)?.needs ?? []) needed.add(further);
  return needed;
}

function repeatsIn(names: readonly string[]): string[] {
  return [...new Set(names.filter((name, index) => names.indexOf(name) !== index))];
}
