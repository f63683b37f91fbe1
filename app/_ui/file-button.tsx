import { useRef, type ReactNode } from "react";

type Props = { accept: string; disabled: boolean; onChoose(file: File): void; children: ReactNode };

export function FileButton({ accept, disabled, onChoose, children }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button className="button" disabled={disabled} onClick={() => input.current?.click()}>
        {children}
      </button>
      <input
        ref={input}
        hidden
        type="file"
        accept={accept}
        onChange={({ target }) => {
          if (target.files?.[0]) onChoose(target.files[0]);
          // So that the same file, corrected, can be chosen again.
          target.value = "";
        }}
      />
    </>
  );
}
