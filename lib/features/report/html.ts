/** Markup that is safe to put in a page as it is. */
export class Html {
  constructor(readonly text: string) {}
}

type Part = Html | string | number | null | undefined | false | readonly Part[];

function render(part: Part): string {
  if (part instanceof Html) return part.text;
  if (Array.isArray(part)) return part.map(render).join("");
  if (part === null || part === undefined || part === false) return "";
  return String(part).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** Whatever is put in is text, unless it was itself made by this. */
export const markup = (strings: TemplateStringsArray, ...parts: Part[]): Html =>
  new Html(strings.map((string, i) => string + render(parts[i])).join(""));

export function table(caption: string, columns: readonly string[], rows: readonly (readonly Part[])[]): Html {
  const row = ([first, ...cells]: readonly Part[]): Html =>
    markup`<tr><th scope="row">${first}</th>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`;
  const head = columns.map((title) => markup`<th scope="col">${title}</th>`);
  return markup`<table aria-label="${caption}"><thead><tr>${head}</tr></thead><tbody>${rows.map(row)}</tbody></table>\n`;
}

export const list = (items: readonly Part[]): Html => markup`<ul>${items.map((item) => markup`<li>${item}</li>`)}</ul>`;
