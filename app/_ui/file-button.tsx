import { useRef, type ReactNode } from "react";
import type { Answer } from "@/app/_server/answer";
import { formatBytes } from "@/lib/base/format";
import { reach } from "./use-answer";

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

type Options = { maxBytes: number; ifTooLarge: string };

/** A file over the limit is refused here, since the server would only drop the request. */
export async function upload<Value>(
  file: File,
  read: (form: FormData) => Promise<Answer<Value>>,
  { maxBytes, ifTooLarge }: Options,
): Promise<Answer<Value>> {
  if (file.size > maxBytes)
    return { ok: false, message: `${file.name} is larger than ${formatBytes(maxBytes)}. ${ifTooLarge}` };
  const form = new FormData();
  form.set("file", file);
  return reach(read(form));
}
