"use client";

import { Keyboard } from "lucide-react";
import { useEffect, useEffectEvent, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { Dialog } from "@/app/_ui/dialog";
import { useNextPage } from "@/app/_ui/next-page";
import type { Role } from "@/lib/core/roles";
import { areSingleKeysOn, KeyList, setSingleKeys } from "./key-list";
import { screensFor } from "./screens";

const SEQUENCE_MS = 1500;

const control = (key: string): HTMLElement | null => document.querySelector(`[data-shortcut="${CSS.escape(key)}"]`);

/** A shortcut only ever works a control that is on the page, marked with `data-shortcut`. */
function press(key: string): boolean {
  const element = control(key);
  element?.focus();
  if (element?.matches("button, a")) element.click();
  return element !== null;
}

/** Rows are marked with `data-row`. In a list beside a pane, moving to a row also shows it. */
function moveRow(by: 1 | -1): boolean {
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row]")];
  const focused = rows.findIndex((row) => row.contains(document.activeElement));
  const from = focused >= 0 ? focused : rows.findIndex((row) => row.querySelector("[aria-current]"));
  const row = rows[from + by];
  const link = row?.querySelector("a");
  link?.focus();
  if (row?.dataset.row === "shows") link?.click();
  return rows.length > 0;
}

function selectRow(): boolean {
  const row = document.activeElement?.closest("[data-row]") ?? document.querySelector("[data-row]:has([aria-current])");
  const box = row?.querySelector<HTMLElement>("input[type=checkbox]");
  box?.click();
  return Boolean(box);
}

export function Shortcuts({ role }: { role: Role }): ReactNode {
  const nextPage = useNextPage();
  const open = useEffectEvent((href: string) => nextPage.open(href));
  const pressWhenShown = useEffectEvent((key: string) => nextPage.whenShown(() => press(key)));
  const openRow = useEffectEvent(
    (row: Element) =>
      (nextPage.awaited === row.getAttribute("href") || row.matches("[aria-current]")) &&
      nextPage.whenShown(() => press("Enter")),
  );

  useEffect(() => {
    setSingleKeys(areSingleKeysOn());
    let pressedG = 0;

    function handle({ key, target, ctrlKey, metaKey, altKey, repeat, defaultPrevented }: KeyboardEvent): boolean {
      if (document.querySelector("[role=dialog]")) return false;
      if ((ctrlKey || metaKey) && key === "k") return press("search");
      if ((ctrlKey || metaKey) && key === "s") {
        // Leaving a cell keeps what was being typed in it, which may be what there is to save.
        if (target instanceof HTMLTextAreaElement) flushSync(() => target.blur());
        return press("Ctrl S");
      }
      if (defaultPrevented || (target instanceof Element && target.closest("[data-editable]"))) return false;
      const isTyping = target instanceof Element && target.matches("textarea, select, input:not([type=checkbox])");
      if (key === "Escape" && isTyping && target instanceof HTMLElement) target.blur();
      if (ctrlKey || metaKey || altKey || isTyping) return false;
      if (key === "Escape") return press(key);
      if (!areSingleKeysOn()) return false;

      const screen = Date.now() - pressedG < SEQUENCE_MS && screensFor(role).find(({ letter }) => letter === key);
      pressedG = key === "g" ? Date.now() : 0;
      if (screen) open(screen.href);
      if (screen) return true;
      if (key === "j" || key === "k") return moveRow(key === "j" ? 1 : -1);
      // A key that is held down would go on to the next item, and the next.
      if (repeat) return false;
      if (key === "x") return selectRow();
      if (key === "Enter") return target instanceof Element && target.matches("[data-row=shows] a") && openRow(target);
      return /^[\da-z]$/.test(key) ? pressWhenShown(key) : press(key);
    }

    const listener = (event: KeyboardEvent): void => void (handle(event) && event.preventDefault());
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, [role]);

  const trigger = (
    <button data-shortcut="?" className="rail-item">
      <Keyboard size={16} aria-hidden className="text-muted" /> Shortcuts
    </button>
  );
  return (
    <Dialog title="Keyboard shortcuts" trigger={trigger}>
      <KeyList role={role} />
    </Dialog>
  );
}
