"use client";

import type { ReactNode } from "react";
import { CommandForm } from "@/app/_ui/command-form";
import { useTyped } from "@/app/_ui/dialog";
import { Choice, Field } from "@/app/_ui/fields";
import type { Schedule, ScheduleName } from "@/lib/core/runs/schedule";

export function ScheduleForm({ name, saved }: { name: ScheduleName; saved: Schedule }): ReactNode {
  const [state, setState] = useTyped("state", saved.enabled ? "on" : "off");
  const [typedDay, setDay] = useTyped("day", String(saved.day ?? ""));
  const [time, setTime] = useTyped("time", saved.time);
  const enabled = state === "on";
  const day = saved.day === undefined ? undefined : Number(typedDay);
  return (
    <CommandForm
      command="setSchedule"
      input={{ schedule: name, day, time, enabled }}
      confirm="Save the schedule"
      done="The schedule is saved."
    >
      <Choice type="checkbox" checked={enabled} onChange={(checked) => setState(checked ? "on" : "off")}>
        Run every {day === undefined ? "day" : "month"} while the server is running
      </Choice>
      {day !== undefined && (
        <Field label="Day of the month">
          <input
            type="number"
            required
            min={1}
            max={28}
            className="field w-32"
            value={typedDay}
            onChange={({ target }) => setDay(target.value)}
          />
        </Field>
      )}
      <Field label="Time, in UTC">
        <input
          type="time"
          required
          className="field w-32"
          value={time}
          onChange={({ target }) => setTime(target.value)}
        />
      </Field>
    </CommandForm>
  );
}
