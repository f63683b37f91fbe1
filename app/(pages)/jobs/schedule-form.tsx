"use client";

import { useState, type ReactNode } from "react";
import { Choice } from "@/app/_ui/choices";
import { CommandForm } from "@/app/_ui/command-form";
import type { DailySchedule } from "@/lib/db/schedule";

export function ScheduleForm(current: DailySchedule): ReactNode {
  const [{ time, enabled }, setSchedule] = useState(current);
  return (
    <CommandForm
      command="setDailySchedule"
      input={{ time, enabled }}
      confirm="Save the schedule"
      done="The schedule is saved."
    >
      <Choice type="checkbox" checked={enabled} onChange={(checked) => setSchedule({ time, enabled: checked })}>
        Run every day while the server is up
      </Choice>
      <label className="flex items-center gap-2 text-sm">
        Time, in UTC
        <input
          type="time"
          required
          className="field"
          value={time}
          onChange={(event) => setSchedule({ time: event.target.value, enabled })}
        />
      </label>
    </CommandForm>
  );
}
