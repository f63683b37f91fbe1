// A small language for choosing rows. It only describes them: ../profile finds them, a whole row group at a time.

/** A variable by its dictionary name, or a number read from its text, such as the first digit of a code. */
export type Operand = string | { variable: string; read: (text: string) => number };

/** `needs` names the variables without which the choice means nothing. No `test` is ever given a missing value. */
export type Rows = { needs: readonly string[] } & (
  | { kind: "filled"; variable: string }
  | { kind: "range"; variable: string; min: number; max: number }
  | { kind: "number"; variable: string; test: (value: number) => boolean }
  | { kind: "text"; variable: string; test: (value: string) => boolean }
  | { kind: "start"; variable: string; first: string; test: (value: string) => boolean }
  | { kind: "pair"; left: Operand; right: Operand; test: (left: number, right: number) => boolean }
  | { kind: "all" | "any"; parts: readonly Rows[] }
  | { kind: "not"; part: Rows }
);

function needsOf(parts: readonly Rows[]): string[] {
  const needs: string[] = [];
  for (const part of parts) needs.push(...part.needs);
  return needs;
}

export const variableOf = (operand: Operand): string => (typeof operand === "string" ? operand : operand.variable);

export const all = (...parts: Rows[]): Rows => ({ kind: "all", parts, needs: needsOf(parts) });
export const any = (...parts: Rows[]): Rows => ({ kind: "any", parts, needs: needsOf(parts) });
export const not = (part: Rows): Rows => ({ kind: "not", part, needs: part.needs });

/** Like `not`, but a file that lacks the variables has no such exception. */
export const unless = (part: Rows): Rows => ({ kind: "not", part, needs: [] });

export const everyone = all();

export const filled = (variable: string): Rows => ({ kind: "filled", variable, needs: [variable] });
export const missing = (variable: string): Rows => not(filled(variable));

export function number(variable: string, test: (value: number) => boolean): Rows {
  return { kind: "number", variable, test, needs: [variable] };
}

export function text(variable: string, test: (value: string) => boolean): Rows {
  return { kind: "text", variable, test, needs: [variable] };
}

/** Tests only texts that are blank or start with one of the `first` signs, without their spaces. So it is cheap even for identifiers. */
export function startingWith(variable: string, first: string, test: (value: string) => boolean): Rows {
  return { kind: "start", variable, first, test, needs: [variable] };
}

export function pair(left: Operand, right: Operand, test: (left: number, right: number) => boolean): Rows {
  return { kind: "pair", left, right, test, needs: [variableOf(left), variableOf(right)] };
}

/** Rows in which the operand is a number. */
export const readable = (operand: Operand): Rows =>
  typeof operand === "string"
    ? between(operand, -Infinity, Infinity)
    : text(operand.variable, (value) => !Number.isNaN(operand.read(value)));

export const is = (variable: string, ...codes: number[]): Rows => number(variable, (value) => codes.includes(value));

/** Unlike `number`, it is cheap even for weights and amounts, whose values nearly all differ. */
export function between(variable: string, min: number, max: number): Rows {
  return { kind: "range", variable, min, max, needs: [variable] };
}

export const positive = (variable: string): Rows => between(variable, Number.MIN_VALUE, Infinity);
export const negative = (variable: string): Rows => between(variable, -Infinity, -Number.MIN_VALUE);

export const matches = (variable: string, pattern: RegExp): Rows => text(variable, (value) => pattern.test(value));
