import { posix } from "node:path";
import { Refusal } from "./reply";
import type { SentFile } from "./site";

export const NADA_TYPES = "jpg gif png zip doc docx pdf sav dta txt xls xlsx ppt csv rar do r".split(" ");
/** Some of the types that the Editor takes and NADA then refuses. */
export const EDITOR_TYPES = [...NADA_TYPES, ..."xml xsl pptx jpeg tif tiff tgz shp dbf kml geojson gpkg".split(" ")];

export const extensionOf = (name: string) => posix.extname(name).slice(1).toLowerCase();
export const stemOf = (name: string) => posix.parse(name).name;
export const base64 = (text: string) => Buffer.from(text).toString("base64");

/** The name that a file is kept under: every dot but the last becomes an underscore. */
export const storedName = (name: string) => stemOf(name).replaceAll(".", "_") + posix.extname(name);

export function humanSize(bytes: number) {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(2))} ${["B", "KB", "MB", "GB"][power]}`;
}

/** Puts a form's file into a folder, over any of that name. `word` is how this site wraps the reason for a refusal. */
export function receive(
  file: SentFile | undefined,
  folder: { files: Map<string, Buffer>; path: string; types: string[] },
  word: (reason: string) => string,
) {
  const refusal = (reason: string) => new Refusal(word(reason));
  if (!file) throw refusal("You did not select a file to upload.");
  if (file.isTooLarge)
    throw refusal("The uploaded file exceeds the maximum allowed size in your PHP configuration file.");
  if (!folder.types.includes(extensionOf(file.name))) {
    throw refusal("The filetype you are attempting to upload is not allowed.");
  }

  const name = storedName(file.name);
  folder.files.set(name, file.bytes);
  return {
    file_name: name,
    file_type: extensionOf(name) === "zip" ? "application/zip" : "application/octet-stream",
    file_path: `${folder.path}/`,
    full_path: `${folder.path}/${name}`,
    raw_name: stemOf(name),
    orig_name: name,
    client_name: name,
    file_ext: posix.extname(name),
    file_size: Number((file.bytes.length / 1024).toFixed(2)),
    is_image: false,
    image_width: null,
    image_height: null,
    image_type: "",
    image_size_str: "",
  };
}
