import { Fragment, useState, type ReactNode } from "react";
import { Choice } from "@/app/_ui/fields";
import { Section } from "@/app/_ui/layout";
import type { Role } from "@/lib/core/roles";
import { screensFor } from "./screens";

const keys = [
  ["Ctrl K", "Search"],
  ["/", "Filter the list"],
  ["j k", "Next and previous row"],
  ["Enter", "Open the row"],
  ["x", "Select the row"],
  ["1", "Approve the item shown"],
  ["2", "Reclassify it, or override its slot"],
  ["3", "Return it with a reason"],
  ["a", "Assign it"],
  ["c", "Comment"],
  ["Ctrl Enter", "Confirm a dialog, except for publishing"],
  ["Esc", "Close"],
];
const gridKeys = [
  ["F2", "Edit the cell, as Enter does"],
  ["Alt Enter", "Start a new line in the cell"],
  ["Ctrl D", "Fill down. Copy, paste and undo work as in Excel"],
  ["Ctrl S", "Review and save"],
];

const Keys = ({ title, list }: { title: string; list: string[][] }): ReactNode => (
  <Section title={title}>
    <dl className="grid grid-cols-[4.5rem_1fr] gap-x-3 gap-y-1 text-sm">
      {list.map(([combination = "", meaning]) => (
        <Fragment key={combination}>
          <dt className="flex items-center gap-1">
            {combination.split(" ").map((key) => (
              <kbd key={key} className="key">
                {key}
              </kbd>
            ))}
          </dt>
          <dd>{meaning}</dd>
        </Fragment>
      ))}
    </dl>
  </Section>
);

export function KeyList({ role }: { role: Role }): ReactNode {
  const [on, setOn] = useState(areSingleKeysOn);
  return (
    <>
      <Choice type="checkbox" checked={on} onChange={(checked) => (setSingleKeys(checked), setOn(checked))}>
        Use single-key shortcuts
      </Choice>
      <div className="grid gap-x-6 gap-y-4 border-t pt-4 sm:grid-cols-[1fr_auto]">
        <Keys title="Lists and dialogs" list={keys} />
        <Keys title="Go to" list={screensFor(role).map(({ letter, title }) => [`g ${letter}`, title])} />
        <Keys title="The metadata grid" list={gridKeys} />
      </div>
    </>
  );
}

const STORED = "single-key-shortcuts";

export const areSingleKeysOn = (): boolean => localStorage.getItem(STORED) !== "off";

/** The mark on the document hides the keys' hints. */
export function setSingleKeys(on: boolean): void {
  localStorage.setItem(STORED, on ? "on" : "off");
  document.documentElement.dataset.shortcuts = on ? "on" : "off";
}
