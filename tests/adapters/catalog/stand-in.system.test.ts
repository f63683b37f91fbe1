import { afterAll, beforeAll, describe } from "vitest";
import { startMicrodataStandIn } from "@/tests/stand-ins/microdata";
import { editorContract } from "./editor-contract";
import { killContract } from "./kills";

let standIn;
beforeAll(async () => void (standIn = await startMicrodataStandIn({ editorLimits: { chunk: 500 } })));
afterAll(() => standIn.close());

const has = { nadaKey: true, otherKey: true, time: false };
describe("contract", () => editorContract(() => standIn, has));
describe("kills", () => killContract(() => standIn, has));
