type Folder<Value> = ReadonlyMap<string, Value>;

const topFolderOf = (path: string): string => path.slice(0, path.indexOf("/") + 1);

/**
 * Values by path, and never changed. A successor shares every top folder that it leaves alone, so a commit to one
 * country of a stack does not copy the others' files.
 */
export class PathMap<Value> {
  constructor(readonly folders: ReadonlyMap<string, Folder<Value>> = new Map()) {}

  get size(): number {
    return [...this.folders.values()].reduce((sum, { size }) => sum + size, 0);
  }

  has(path: string): boolean {
    return this.folders.get(topFolderOf(path))?.has(path) ?? false;
  }

  values(): Value[] {
    return [...this.folders.values()].flatMap((folder) => [...folder.values()]);
  }

  /** Applies the changes in order. A path with no value is taken out. */
  with(changes: readonly (readonly [path: string, value: Value | undefined])[]): PathMap<Value> {
    const changed = new Map<string, Map<string, Value>>();
    for (const [path, value] of changes) {
      const name = topFolderOf(path);
      const folder = changed.get(name) ?? new Map(this.folders.get(name));
      changed.set(name, folder);
      if (value === undefined) folder.delete(path);
      else folder.set(path, value);
    }
    return new PathMap(new Map([...this.folders, ...changed]));
  }
}
