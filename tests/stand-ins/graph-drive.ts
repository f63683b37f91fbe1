import { closeSync, openSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** Bit by bit, as Microsoft describes it, and so unlike the product's. */
export function slowQuickXorHash(bytes: Uint8Array) {
  const state = Buffer.alloc(20);
  for (let index = 0; index < bytes.length; index++) {
    for (let bit = 0; bit < 8; bit++) {
      const at = (index * 11 + bit) % 160;
      state[at >> 3] ^= ((bytes[index] >> bit) & 1) << (at & 7);
    }
  }
  state.writeBigUInt64LE(state.readBigUInt64LE(12) ^ BigInt(bytes.length), 12);
  return state.toString("base64");
}

/**
 * A document library that follows a local folder, so that tests change it as they would change any library.
 * An item's id is its inode, which like SharePoint's ids survives renaming, moving and overwriting.
 */
export function driveOver(dir: string) {
  const items = new Map();
  const handles = [];
  let changes = 0;

  function put(id, { parentId, name, content = null, ...rest }) {
    const old = items.get(id);
    const isSameContent = old && (content === null || content.equals(old.content));
    if (isSameContent && !old.deleted && old.parentId === parentId && old.name === name) return;
    const changedAt = ++changes;
    const hash = isSameContent ? old.hash : content?.length ? slowQuickXorHash(content) : undefined;
    const modifiedAt = isSameContent && old.name === name ? old.modifiedAt : changedAt;
    items.set(id, { id, parentId, name, content, hash, changedAt, modifiedAt, ...rest });
  }

  function scan() {
    const seen = new Set();
    (function visit(path, name, parentId) {
      const stats = statSync(path);
      const id = `01ITEM${stats.ino}`;
      // An inode that is held open is never given to another file.
      if (!items.has(id)) handles.push(openSync(path, "r"));
      seen.add(id);
      put(id, { parentId, name, path, content: stats.isFile() ? readFileSync(path) : null });
      if (stats.isDirectory()) for (const child of readdirSync(path)) visit(join(path, child), child, id);
    })(dir, "root", null);

    for (const item of items.values()) {
      if (item.path && !item.deleted && !seen.has(item.id))
        Object.assign(item, { deleted: true, changedAt: ++changes });
    }
  }

  const living = () => [...items.values()].filter((item) => !item.deleted);
  const childrenOf = (parent) => living().filter((item) => item.parentId === parent?.id);
  const find = (path) =>
    path
      .split("/")
      .filter(Boolean)
      .reduce(
        (parent, name) => childrenOf(parent).find((child) => child.name.toLowerCase() === name.toLowerCase()),
        living().find((item) => item.parentId === null),
      );

  return {
    scan,
    /** Adds an item that has no file behind it. */
    put,
    childrenOf,
    find,
    get: (id) => (items.get(id)?.deleted ? undefined : items.get(id)),
    now: () => changes,

    /** Each changed item's latest state, with the folders above it. Children come before their parents. */
    changedSince(since, { withDeletions }) {
      const changed = new Set(
        [...items.values()].filter((item) => item.changedAt > since && (withDeletions || !item.deleted)),
      );
      for (const { parentId } of changed)
        if (parentId && !items.get(parentId).deleted) changed.add(items.get(parentId));
      return [...changed].reverse();
    },
    close: () => handles.splice(0).forEach((handle) => closeSync(handle)),
  };
}

/** An item as Graph sends it. */
export function toDriveItem(
  { id, parentId, name, content, hash, deleted, changedAt, modifiedAt },
  { withHash = true } = {},
) {
  const parentReference = { driveType: "documentLibrary", ...(parentId && { id: parentId }) };
  if (deleted) return { id, parentReference, deleted: { state: "deleted" }, [content ? "file" : "folder"]: {} };
  return {
    id,
    name,
    parentReference,
    eTag: `"{${id}},${changedAt}"`,
    lastModifiedDateTime: new Date(Date.UTC(2025, 0, 1, 0, 0, modifiedAt)).toISOString().replace(".000", ""),
    size: content?.length ?? 0,
    ...(parentId === null && { root: {} }),
    ...(content
      ? { file: { mimeType: "application/octet-stream", ...(hash && withHash && { hashes: { quickXorHash: hash } }) } }
      : name.endsWith(" Notebook")
        ? { package: { type: "oneNote" } }
        : { folder: {} }),
  };
}
