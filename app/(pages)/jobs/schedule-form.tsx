"use client";

import { useState, type ReactNode } from "react";
import { CommandForm } from "@/app/_ui/command-form";
import { Choice, Field } from "@/app/_ui/fields";
import type { Schedule, ScheduleName } from "@/lib/core/runs/schedule";

export function ScheduleForm({ name, saved }: { name: ScheduleName; saved: Schedule }): ReactNode {
  const [schedule, setSchedule] = useState(saved);
  const { day, time, enabled } = schedule;
  return (
    <CommandForm
      command="setSchedule"
      input={{ schedule: name, day, time, enabled }}
      confirm="Save the schedule"
      done="The schedule is saved."
    >
      <Choice type="checkbox" checked={enabled} onChange={(checked) => setSchedule({ ...schedule, enabled: checked })}>
        Run every {day === undefined ? "day" : "month"} while the server is up
      </Choice>
      {day !== undefined && (
        <Field label="Day of the month">
          <input
            type="number"
            required
            min={1}
            max={28}
            className="field w-32"
            value={day || ""}
            onChange={({ target }) => setSchedule({ ...schedule, day: Number(target.value) })}
          />
        </Field>
      )}
      <Field label="Time, in UTC">
        <input
          type="time"
          required
          className="field w-32"
          value={time}
          onChange={({ target }) => setSchedule({ ...schedule, time: target.value })}
        />
      </Field>
    </CommandForm>
  );
}
