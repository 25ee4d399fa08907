/**
 * Takes every figure once in each round, starting with a different one each time, so that a change
 * in the machine's load falls on all alike. A first round is the warm-up, and is dropped.
 */
export async function inTurns<Name extends string, Figure>(
  rounds: number,
  takers: Readonly<Record<Name, () => Promise<Figure>>>,
): Promise<Record<Name, Figure[]>> {
  const turns = (Object.keys(takers) as Name[]).map((name) => [name, [] as Figure[]] as const);
  for (let round = 0; round <= Math.ceil(rounds); round++) {
    const first = round % turns.length;
    for (const [name, figures] of [...turns.slice(first), ...turns.slice(0, first)]) {
      const figure = await takers[name]();
      if (round > 0) figures.push(figure);
    }
  }
  return Object.fromEntries(turns) as Record<Name, Figure[]>;
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
