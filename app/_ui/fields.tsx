import type { ReactNode } from "react";

export const Choices = ({ legend, children }: { legend: string; children: ReactNode }): ReactNode => (
  <fieldset className="flex min-w-0 flex-col">
    <legend className="mb-1 text-sm font-semibold">{legend}</legend>
    {children}
  </fieldset>
);

type Props = {
  type: "radio" | "checkbox";
  name?: string;
  checked: boolean;
  onChange(checked: boolean): void;
  children: ReactNode;
};

export const Choice = ({ onChange, children, ...input }: Props): ReactNode => (
  <label className="flex min-h-7 items-center gap-2 text-sm">
    <input {...input} onChange={(event) => onChange(event.target.checked)} />
    {children}
  </label>
);

export const Field = ({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode => (
  <label className="flex flex-col gap-1 text-sm font-semibold">
    <span>{label}</span>
    {children}
  </label>
);
