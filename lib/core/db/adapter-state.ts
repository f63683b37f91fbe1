import type { AdapterState } from "@/lib/core/adapter-state";
import type { Tx } from "./client";

export const openAdapterState = (db: Tx, owner: string): AdapterState => ({
  async read(key) {
    const note = await db.note.findUnique({ where: { owner_key: { owner, key } } });
    return note && (JSON.parse(note.value) as unknown);
  },
  async write(key, content) {
    if (content === null) return void (await db.note.deleteMany({ where: { owner, key } }));
    const value = JSON.stringify(content);
    const where = { owner_key: { owner, key } };
    await db.note.upsert({ where, create: { owner, key, value }, update: { value }, select: { key: true } });
  },
});
