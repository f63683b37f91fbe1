import { describe } from "vitest";
import { contract } from "./contract";
import { aLocalLake } from "./contract-lakes";

describe("The local lake", () => contract(aLocalLake));
