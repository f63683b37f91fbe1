export { StackTable as Stack } from "./stack-table";
