/** Values by key, in the order that they came. A key goes with its last value. */
export class Groups<Key, Value> {
  readonly #byKey = new Map<Key, Set<Value>>();

  get byKey(): ReadonlyMap<Key, ReadonlySet<Value>> {
    return this.#byKey;
  }

  of(key: Key): Value[] {
    return [...(this.#byKey.get(key) ?? [])];
  }

  add(key: Key, value: Value): void {
    this.#byKey.getOrInsertComputed(key, () => new Set()).add(value);
  }

  delete(key: Key, value: Value): void {
    const group = this.#byKey.get(key);
    if (group?.delete(value) && group.size === 0) this.#byKey.delete(key);
  }
}
