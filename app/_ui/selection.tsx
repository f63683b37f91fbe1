"use client";

import type { RowSelectionState } from "@tanstack/react-table";
import { createContext, use, useState, type Dispatch, type ReactNode, type SetStateAction } from "react";

type Selection = [RowSelectionState, Dispatch<SetStateAction<RowSelectionState>>];
const Selected = createContext<Selection>([{}, () => {}]);

/** Shares a list's ticked rows with the buttons above it. Only rows that are still in the list count. */
export function SelectionProvider({ ids, children }: { ids: string[]; children: ReactNode }): ReactNode {
  const [ticked, setTicked] = useState<RowSelectionState>({});
  const visible = Object.fromEntries(ids.filter((id) => ticked[id]).map((id) => [id, true as const]));
  return <Selected value={[visible, setTicked]}>{children}</Selected>;
}

export const useSelection = (): Selection => use(Selected);

export const useSelectedIds = (): string[] => Object.keys(useSelection()[0]);
