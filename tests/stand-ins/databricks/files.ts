import {
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { randomUUID } from "node:crypto";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";

const PAGE_SIZE = 3;

const refusal = (status, error_code, message) => ({ status, json: { error_code, message } });
const notFound = refusal(404, "NOT_FOUND", "The file or directory being accessed is not found.");

/** The Files API over a folder, in which each volume is `Volumes/CATALOG/SCHEMA/VOLUME`. */
export async function answerFiles(root, request, url, grants) {
  const [kind, ...parts] = url.pathname.split("/").slice(4).map(decodeURIComponent);
  if (parts.some((part) => ["", ".", ".."].includes(part))) return refusal(400, "BAD_REQUEST", "Invalid path.");
  const volume = parts.slice(1, 4).join(".");
  if (!existsSync(join(root, ...parts.slice(0, 4))))
    return refusal(404, "NOT_FOUND", `Volume '${volume}' does not exist.`);
  const needed = request.method === "GET" ? "READ VOLUME" : "WRITE VOLUME";
  if (grants.lacking.includes(needed)) {
    return refusal(403, "PERMISSION_DENIED", `User does not have ${needed} on Volume '${volume}'.`);
  }

  const path = join(root, ...parts);
  const found = statSync(path, { throwIfNoEntry: false });
  const action = `${request.method} ${kind}`;
  if (action === "PUT files") {
    if (request.headers["content-type"] !== "application/octet-stream")
      return refusal(400, "BAD_REQUEST", "Not bytes.");
    if (found && url.searchParams.get("overwrite") !== "true")
      return refusal(409, "ALREADY_EXISTS", "The file exists.");
    // As in cloud storage, a file appears whole or not at all.
    const arriving = join(root, randomUUID());
    await pipeline(request, createWriteStream(arriving));
    mkdirSync(dirname(path), { recursive: true });
    renameSync(arriving, path);
    return { status: 204 };
  }
  if (!found || found.isDirectory() !== (kind === "directories")) return notFound;

  if (action === "GET files") return { status: 200, stream: createReadStream(path) };
  if (action === "GET directories") return { status: 200, json: page(path, url.searchParams.get("page_token") ?? "") };
  if (action === "DELETE files") rmSync(path);
  else if (readdirSync(path).length === 0) rmdirSync(path);
  else return refusal(400, "BAD_REQUEST", "The directory is not empty.");
  return { status: 204 };
}

function page(dir, after) {
  const left = readdirSync(dir)
    .sort()
    .filter((name) => name > after);
  const contents = left.slice(0, PAGE_SIZE).map((name) => {
    const entry = statSync(join(dir, name));
    const about = entry.isFile() && { file_size: entry.size, last_modified: Math.floor(entry.mtimeMs) };
    return { name, is_directory: entry.isDirectory(), ...about };
  });
  return {
    ...(contents.length > 0 && { contents }),
    ...(left.length > PAGE_SIZE && { next_page_token: contents.at(-1).name }),
  };
}
