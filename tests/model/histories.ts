import fc from "fast-check";

// A step names no version. `pick` chooses among whatever it could apply to by then, and `option` among its forms. So nearly
// every step does something, and a history still makes sense when shrinking has taken steps out.

const WEIGHTS = {
  takeIn: 4,
  arrive: 3,
  replaceFile: 2,
  changeReadme: 5,
  vanish: 1,
  copy: 2,
  approve: 6,
  approveClean: 2,
  restrict: 3,
  endRestriction: 2,
  withhold: 1,
  stopWithholding: 2,
  stack: 4,
  override: 1,
  draft: 1,
  signOff: 1,
  publish: 6,
  withdraw: 1,
  backUp: 2,
  restore: 2,
  confirmRestore: 3,
};
/** The last is three acts in one, which chance seldom lines up. It has histories of its own. */
export type Kind = keyof typeof WEIGHTS | "publishOverChange";
const KINDS = Object.keys(WEIGHTS) as Kind[];

/** What can happen while a job is running. */
const INTERRUPTIONS: Kind[] = ["restrict", "withhold", "changeReadme", "approve", "stack", "withdraw"];

export type Act = { kind: Kind; pick: number; option: number };

/** `order` chooses each next job among those that wait. `event` comes just before or after their `call`th call to a port. */
export type Trouble = { order: number; call: number; when: "before" | "after"; event: "failure" | Act };

/** With `isUnseen`, no sync follows a change of the library. */
export type Step = Act & { isUnseen: boolean; jobs: "finish" | "wait" | Trouble };

const choice = fc.nat(59);
const kindOf = (kinds: Kind[]) => fc.constantFrom(...kinds.flatMap((kind) => Array(WEIGHTS[kind] ?? 1).fill(kind)));

const trouble: fc.Arbitrary<Trouble> = fc.record({
  order: fc.nat(5),
  call: fc.nat(7),
  when: fc.constantFrom("before", "after"),
  event: fc.oneof(fc.constant("failure"), fc.record({ kind: kindOf(INTERRUPTIONS), pick: choice, option: choice })),
});

const stepOf = (kinds: Kind[]): fc.Arbitrary<Step> =>
  fc.record({
    kind: kindOf(kinds),
    pick: choice,
    option: choice,
    isUnseen: fc.constantFrom(false, false, true),
    jobs: fc.oneof({ withCrossShrink: true }, fc.constant("finish"), fc.constant("wait"), trouble),
  });

const stepsOf = (kinds: Kind[], maxLength: number) => fc.array(stepOf(kinds), { maxLength, size: "max" });

/** Most begin with something in the stacks. The two halves make a very short history rare, and yet it can shrink to nothing. */
export const histories = (mostSteps = 40, kinds = KINDS): fc.Arbitrary<Step[]> =>
  fc
    .tuple(stepsOf(["takeIn"], 3), stepsOf(kinds, mostSteps / 2), stepsOf(kinds, mostSteps / 2))
    .map((parts) => parts.flat());

/** Something is signed off, a README changes, and it is published before any sync. */
export const lastMinuteChanges = histories(2, ["publishOverChange"]);
