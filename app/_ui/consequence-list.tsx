import type { ReactNode } from "react";
import type { Consequences, Movement } from "@/lib/application/preview";
import { counted, listed } from "@/lib/base/format";
import { stacks, stackTitles } from "@/lib/core/surveys/stacks";
import { Folded, SHOWN_AT_ONCE } from "./folded";
import { Callout } from "./status";

function Moves({ sign, verb, moves }: { sign: string; verb: string; moves: Movement[] }): ReactNode {
  const rows = moves.reduce((sum, move) => sum + move.rows, 0);
  const lines = moves.map((move) => `${sign} ${move.name} ${verb}s, ${counted(move.rows, "row")}`);
  return (
    <Folded summary={`${sign} ${counted(moves.length, "version")} ${verb}, ${counted(rows, "row")}`} lines={lines} />
  );
}

const briefly = (names: string[], noun: string): string =>
  names.length > SHOWN_AT_ONCE ? counted(names.length, noun) : listed(names);

export function ConsequenceList({
  consequences,
  movesNoRows,
}: {
  consequences: Consequences;
  movesNoRows?: boolean;
}): ReactNode {
  const { restricted, lapsing, exposed, waiting } = consequences;
  return (
    <>
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1.5">
        {(movesNoRows ? [] : stacks).map((stack) => {
          const { entering, leaving } = consequences.stacks[stack];
          return (
            <Row key={stack} label={stackTitles[stack]}>
              <Moves sign="+" verb="enter" moves={entering} />
              <Moves sign="−" verb="leave" moves={leaving} />
              {entering.length + leaving.length === 0 && "No change"}
            </Row>
          );
        })}
        <Row label="Sign-offs">
          {lapsing.length === 0 && "No change"}
          <Folded
            summary={`${lapsing.length} will no longer be valid`}
            lines={lapsing.map((name) => `The sign-off of ${name} will no longer be valid`)}
          />
        </Row>
        {waiting.length > 0 && <Row label="Then">{briefly(waiting, "slot")} will wait for a stacking decision</Row>}
      </dl>
      {restricted.length > 0 && (
        <Callout tone="attention">
          This restricts {briefly(restricted, "survey")}. Every approved version counts as Confidential at once, and its
          rows are purged from the Official Use stack and that table&apos;s history.
        </Callout>
      )}
      {exposed.length > 0 && (
        <Callout tone="failed">Already sent, and must then be withdrawn: {listed(exposed)}.</Callout>
      )}
    </>
  );
}

const Row = ({ label, children }: { label: string; children: ReactNode }): ReactNode => (
  <>
    <dt className="text-muted">{label}</dt>
    <dd className="min-w-0">{children}</dd>
  </>
);
