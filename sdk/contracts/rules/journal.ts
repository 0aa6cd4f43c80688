/** Makes changes that can be taken back, so that a trial costs as much as its own changes and never a copy. */
export class Journal {
  #undo: (() => void)[] | undefined;

  assign<Target extends object, Key extends keyof Target>(target: Target, key: Key, value: Target[Key]): void {
    const before = target[key];
    this.#undo?.push(() => (target[key] = before));
    target[key] = value;
  }

  /** Sets an entry. `undefined` deletes it. */
  set<Key, Value>(map: Map<Key, Value>, key: Key, value: Value | undefined): void {
    if (this.#undo) {
      const before = map.get(key);
      this.#undo.push(() => put(map, key, before));
    }
    put(map, key, value);
  }

  push<Item>(list: Item[], item: Item): void {
    this.#undo?.push(() => list.pop());
    list.push(item);
  }

  /** Returns the removed items. */
  splice<Item>(list: Item[], start: number, count: number, items: Item[]): Item[] {
    const removed = list.splice(start, count, ...items);
    this.#undo?.push(() => list.splice(start, items.length, ...removed));
    return removed;
  }

  /** Runs `work`, then takes back its changes. */
  trial<Result>(work: () => Result): Result {
    const undo: (() => void)[] = [];
    this.#undo = undo;
    try {
      return work();
    } finally {
      this.#undo = undefined;
      for (const step of undo.reverse()) step();
    }
  }
}

function put<Key, Value>(map: Map<Key, Value>, key: Key, value: Value | undefined): void {
  if (value === undefined) map.delete(key);
  else map.set(key, value);
}
