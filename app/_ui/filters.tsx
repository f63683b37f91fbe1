"use client";

import { useState, type ReactNode } from "react";
import { hrefOf } from "./href";
import { DownloadLink } from "./link";
import { useAddress } from "./use-address";

/** Filters on the left, and on the right the export of what they match. */
export function FilterBar({ exportAs, children }: { exportAs?: string; children: ReactNode }): ReactNode {
  const { params } = useAddress();
  return (
    <div className="flex shrink-0 flex-wrap items-center gap-2 border-b px-6 py-2">
      {children}
      {exportAs && (
        <div className="ml-auto">
          <DownloadLink href={hrefOf(`/export/${exportAs}`, Object.fromEntries(params))}>Export CSV</DownloadLink>
        </div>
      )}
    </div>
  );
}

/** `first` gives it the "/" key. */
type Filter = { name: string; label: string; first?: boolean };
/** A new filter starts again at the first page, with nothing open. */
const RESET = { page: null, item: null };

export function SelectFilter({
  name,
  label,
  first,
  any,
  options,
  wide,
}: Filter & { any: string; wide?: boolean; options: [value: string, label: string][] }): ReactNode {
  const { params, go } = useAddress();
  return (
    <select
      aria-label={label}
      data-shortcut={first ? "/" : undefined}
      className={wide ? "field" : "field max-w-44 truncate"}
      value={params.get(name) ?? ""}
      onChange={(event) => go({ ...RESET, [name]: event.target.value })}
    >
      <option value="">{any}</option>
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

type TextProps = Filter & { type?: "text" | "date"; width?: string; adds?: boolean; suggestions?: string[] };

/** Applied by Enter, or on leaving the field. With `adds`, what is typed joins the words already in the address. */
export function TextFilter({
  name,
  label,
  type = "text",
  width = "w-56",
  first,
  adds,
  suggestions,
}: TextProps): ReactNode {
  const { params, go } = useAddress();
  const applied = params.get(name) ?? "";
  const [typed, setTyped] = useState({ over: applied, text: adds ? "" : applied });
  // The address wins whenever it changes, as after Back or Clear filters.
  if (typed.over !== applied) setTyped({ over: applied, text: adds ? "" : applied });
  const wanted = (adds ? `${applied} ${typed.text}` : typed.text).trim();
  const apply = (): void => void (wanted !== applied && go({ ...RESET, [name]: wanted }));

  return (
    <label className="flex items-center gap-1.5 text-sm text-muted">
      <span className={type === "date" ? undefined : "sr-only"}>{label}</span>
      <input
        type={type}
        placeholder={label}
        list={suggestions && `${name}-suggestions`}
        data-shortcut={first ? "/" : undefined}
        className={`field ${width}`}
        value={typed.text}
        onChange={(event) => setTyped({ over: applied, text: event.target.value })}
        onBlur={apply}
        onKeyDown={(event) => event.key === "Enter" && apply()}
      />
      {suggestions && (
        <datalist id={`${name}-suggestions`}>
          {suggestions.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
    </label>
  );
}

export const CountryFilter = ({ countries }: { countries: { code: string; name: string }[] }): ReactNode => (
  <SelectFilter
    name="country"
    label="Country"
    any="All countries"
    options={countries.map(({ code, name }) => [code, name])}
  />
);
