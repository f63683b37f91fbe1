"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { createContext, use, useState, type KeyboardEvent, type ReactElement, type ReactNode } from "react";
import { z } from "zod";
import { dropSecondClick } from "./drop-second-click";
import { KeyHint } from "./key-hint";
import { useUnsaved } from "./unsaved";

const typedTexts = z.record(z.string(), z.string());
type Opened = { typed: Record<string, string>; keep(typed: Record<string, string>): void; close(): void };
const OpenDialog = createContext<Opened>({ typed: {}, keep() {}, close() {} });

/** Closes the dialog and forgets what was typed in it, for when that is saved or cancelled. */
export const useCloseDialog = (): (() => void) => use(OpenDialog).close;

/** The text of a dialog's field. If the dialog goes in any other way, such as by Escape or Back, it opens with this again. */
export function useTyped(field: string, initial = ""): [string, (text: string) => void] {
  const { typed, keep } = use(OpenDialog);
  const [text, setText] = useState(typed[field] ?? initial);
  return [text, (next) => (setText(next), keep({ ...typed, [field]: next }))];
}

function Opening({ title, onClose, children }: { title: string; onClose(): void; children: ReactNode }): ReactNode {
  // Some titles, such as a check's, are the same for every version.
  const [name] = useState(() => `${title} at ${location.pathname}${location.search}`);
  const [typed, keep] = useUnsaved("sessionStorage", name, typedTexts);
  return <OpenDialog value={{ typed: typed ?? {}, keep, close: () => (keep(null), onClose()) }}>{children}</OpenDialog>;
}

export type Opener = { label: string; primary?: boolean; small?: boolean; shortcut?: string };

export const buttonClass = ({ primary, small }: Opener): string =>
  clsx("button", primary && "button-primary", small && "button-small");

type Props = {
  title: string;
  children: ReactNode;
  open?: boolean;
  onOpenChange?(open: boolean): void;
  /** Lets the page follow other people's work meanwhile. Only for a dialog that no such change can take away. */
  live?: boolean;
} & ({ opener: Opener } | { trigger: ReactElement });

function confirmByKey(event: KeyboardEvent): void {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.currentTarget.querySelector<HTMLFormElement>("form:not([data-deliberate])")?.requestSubmit();
}

/** Its content exists only while it is open, so each opening starts from what the page shows at that moment. */
export function Dialog({ title, children, live, ...props }: Props): ReactNode {
  const own = useState(false);
  const [open, setOpen] = props.onOpenChange ? [props.open, props.onOpenChange] : own;
  return (
    <Radix.Root open={open} onOpenChange={setOpen}>
      {"trigger" in props ? (
        <Radix.Trigger asChild>{props.trigger}</Radix.Trigger>
      ) : (
        <Radix.Trigger className={buttonClass(props.opener)} data-shortcut={props.opener.shortcut}>
          {props.opener.label}
          <KeyHint shortcut={props.opener.shortcut} />
        </Radix.Trigger>
      )}
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 overflow-y-auto bg-ink/30 px-4 py-[7vh]">
          <Radix.Content
            aria-describedby={undefined}
            data-live={live}
            onKeyDown={confirmByKey}
            onClickCapture={dropSecondClick}
            // An accidental click should not cost someone the reason that they were writing.
            onInteractOutside={(event) => event.preventDefault()}
            className="relative mx-auto flex max-w-2xl flex-col gap-4 rounded-lg border bg-white p-5 shadow-xl outline-none"
          >
            <Radix.Title className="pr-8 font-semibold wrap-anywhere">{title}</Radix.Title>
            <Opening title={title} onClose={() => setOpen(false)}>
              {children}
            </Opening>
            <Radix.Close aria-label="Close" className="absolute top-4 right-4 icon-button">
              <X size={16} aria-hidden />
            </Radix.Close>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** The foot of a dialog's form. */
export function DialogButtons({ disabled, children }: { disabled?: boolean; children: ReactNode }): ReactNode {
  const close = useCloseDialog();
  return (
    <div className="flex justify-end gap-2">
      <button type="button" className="button" onClick={close}>
        Cancel
      </button>
      <button className="button button-primary" disabled={disabled}>
        {children}
      </button>
    </div>
  );
}
