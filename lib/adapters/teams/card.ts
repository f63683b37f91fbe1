import { counted, excerpt } from "@/lib/base/format";

/** Teams takes about 28 KB, and may count them in UTF-8 or in UTF-16. */
const MAX_BYTES = 26_000;
const MAX_ITEMS_A_SECTION = 10;

export type CardItem = { title: string; detail: string; url: string | null };
export type CardSection = { heading: string; isUrgent: boolean; items: CardItem[] };
export type Card = { title: string; sections: CardSection[]; inboxUrl: string | null };

const opening = (url: string): object => ({ type: "Action.OpenUrl", title: "Open in GLD Curator", url });

/** A TextBlock reads Markdown, so a folder's name could become a link. A TextRun shows its text as it is. */
const line = (text: string, style: object = {}, spacing = "Default"): object => ({
  type: "RichTextBlock",
  spacing,
  inlines: [{ type: "TextRun", text, ...style }],
});

function blocksOf({ heading, isUrgent, items }: CardSection, most: number): object[] {
  return [
    line(heading, { weight: "Bolder", color: isUrgent ? "Attention" : "Default" }, "Medium"),
    ...items
      .slice(0, most)
      .flatMap(({ title, detail, url }) => [
        line(excerpt(title), url ? { selectAction: opening(url) } : {}, "Small"),
        ...(detail ? [line(excerpt(detail, 240), { isSubtle: true }, "None")] : []),
      ]),
    ...(most > 0 && items.length > most ? [line(`And ${counted(items.length - most, "more", "more")}.`)] : []),
  ];
}

/** The body of a Workflows webhook call. Sections name fewer items until it fits. */
export function messageOf({ title, sections, inboxUrl }: Card): string {
  for (let most = MAX_ITEMS_A_SECTION; ; most--) {
    const content = {
      type: "AdaptiveCard",
      version: "1.4",
      msteams: { width: "Full" },
      body: [line(title, { size: "Medium", weight: "Bolder" }), ...sections.flatMap((one) => blocksOf(one, most))],
      actions: inboxUrl ? [opening(inboxUrl)] : [],
    };
    const attachment = { contentType: "application/vnd.microsoft.card.adaptive", contentUrl: null, content };
    const message = JSON.stringify({ type: "message", attachments: [attachment] });
    if (most === 0 || Math.max(Buffer.byteLength(message), 2 * message.length) <= MAX_BYTES) return message;
  }
}
