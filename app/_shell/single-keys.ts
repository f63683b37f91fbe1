const STORED = "single-key-shortcuts";

export const areSingleKeysOn = (): boolean => localStorage.getItem(STORED) !== "off";

/** The mark on the document hides the keys' hints. */
export function setSingleKeys(on: boolean): void {
  localStorage.setItem(STORED, on ? "on" : "off");
  document.documentElement.dataset.shortcuts = on ? "on" : "off";
}
