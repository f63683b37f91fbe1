
import { Fragment, useState, type ReactNode } from "react";
import { screens } from "./screens";

const keys = [
  ["Ctrl K", "Search"],
  ["/", "Filter the list"],
  ["j k", "Next and previous row"],
  ["Enter", "Open the row"],
  ["x", "Select the row"],
  ["1", "Accept: approve the item shown"],
  ["2", "Correct its classification, or override its slot"],
  ["3", "Return it with a reason"],
  ["a", "Assign it"],
  ["c", "Comment"],
  ["Ctrl Enter", "Confirm a dialog, except for publishing"],
  ["Esc", "Close"],
  ["F2", "In the metadata grid: edit the cell, as Enter does. Alt Enter breaks a line"],
  ["Ctrl D", "Fill down. Copy, cut, paste, undo and redo work as in Excel"],
  ["Ctrl S", "Review and save the metadata"],
  ...screens.map(({ letter, title }) => [`g ${letter}`, `Go to ${title}`]),
];

export function KeyList(): ReactNode {
  const [on, setOn] = useState(areOn);
  function toggle(checked: boolean): void {
    document.documentElement.dataset.shortcuts = checked ? "on" : "off";
    localStorage.setItem(STORED, checked ? "on" : "off");
    setOn(checked);
  }
  return (
    <>
      <dl className="grid grid-cols-[auto_1fr] gap-x-6 gap-y-1 text-sm">
        {keys.map(([combination = "", meaning]) => (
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
      <label className="flex items-center gap-2 border-t pt-4 text-sm">
        <input type="checkbox" checked={on} onChange={(event) => toggle(event.target.checked)} /> Use single-key
        shortcuts
      </label>
    </>
  );
}
