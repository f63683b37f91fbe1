import { contract } from "@/tests/adapters/lake/contract";
import { aDatabricksLake, describeWithSpark } from "@/tests/adapters/lake/contract-lakes";

describeWithSpark("The Databricks lake", () => contract(aDatabricksLake));
