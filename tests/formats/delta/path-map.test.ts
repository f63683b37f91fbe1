import fc from "fast-check";
import { expect, test } from "vitest";
import { PathMap } from "@/lib/formats/delta/path-map";

const PATHS = ["a", "b", "x/a", "x/y/a", "xx/a", "y/a", "/a"];
const change = fc.tuple(fc.constantFrom(...PATHS), fc.option(fc.nat(), { freq: 3, nil: undefined }));

test("it holds what a plain map would, and no later change alters an earlier one", () => {
  const property = fc.property(fc.array(fc.array(change)), (commits) => {
    const history = [[new PathMap(), new Map()]];
    for (const changes of commits) {
      const [map, before] = history.at(-1);
      const plain = new Map(before);
      for (const [path, value] of changes) {
        if (value === undefined) plain.delete(path);
        else plain.set(path, value);
      }
      history.push([map.with(changes), plain]);
    }
    for (const [map, plain] of history) {
      expect([map.size, map.values().sort()]).toEqual([plain.size, [...plain.values()].sort()]);
      expect(PATHS.filter((path) => map.has(path))).toEqual(PATHS.filter((path) => plain.has(path)));
    }
  });
  fc.assert(property, { seed: 1 });
});

test("a folder that a change leaves alone is shared, not copied", () => {
  const before = new PathMap().with(PATHS.map((path) => [path, 1]));
  expect(before.with([["x/b", 2]]).folders.get("y/")).toBe(before.folders.get("y/"));
  expect(before.folders.get("y/").size).toBe(1);
});
