import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { describeWith, shared } from "@/tests/support/outside";
import { comparable, headlines } from "./checks/comparable";
import { exchangeNamed, openReplayer } from "./checks/replay";
import { scenes } from "./checks/scenes";

describeWith(["shared"], "the stand-in answers as the real servers did", () => {
  test("every recorded exchange has a scene", () => {
    const files = readdirSync(shared("microdata/exchanges")).filter((name) => name.endsWith(".json"));
    expect(Object.keys(scenes).sort()).toEqual(files.map((name) => name.replace(".json", "")).sort());
  });

  test.for(Object.keys(scenes))("%s", async (name) => {
    const replayer = await openReplayer();
    for (const step of scenes[name]) await (typeof step === "string" ? replayer.replay(step) : step(replayer));

    const reply = await replayer.replay(name);

    const { status, contentType, json, text } = exchangeNamed(name).response;
    if (text) expect(headlines(reply.text)).toEqual(headlines(text));
    else expect(comparable(reply.json)).toEqual(comparable(json));
    expect(reply).toMatchObject({ status, contentType });
  });
});
