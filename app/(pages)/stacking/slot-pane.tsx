import { X } from "lucide-react";
import type { ReactNode } from "react";
import { SlotActions } from "@/app/_review/slot-actions";
import { SlotSummary } from "@/app/_review/slot-summary";
import { IfRole } from "@/app/_ui/if-role";
import { Actions } from "@/app/_ui/layout";
import { Link } from "@/app/_ui/link";
import type { Actor } from "@/lib/core/roles";
import type { LoadedSlot } from "@/lib/features/stacking/load-years";

type Props = { slot: LoadedSlot; actor: Actor; closeHref: string };

export const SlotPane = ({ slot, actor, closeHref }: Props): ReactNode => (
  <section
    aria-label={`Slot ${slot.id}`}
    className="flex shrink-0 flex-col gap-4 overflow-y-auto p-5 max-lg:border-t lg:w-md lg:border-l"
  >
    <div className="flex items-center justify-between">
      <h2 className="font-mono font-semibold">{slot.id}</h2>
      <Link href={closeHref} scroll={false} aria-label="Close the slot" data-shortcut="Escape" className="icon-button">
        <X size={16} aria-hidden />
      </Link>
    </div>
    <Actions>
      <IfRole actor={actor} role="analyst" to="decide on a slot">
        <SlotActions slot={slot} />
      </IfRole>
    </Actions>
    <SlotSummary slot={slot} />
  </section>
);
