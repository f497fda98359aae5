import { commandWithReason } from "../views/tasks.ts";

export default commandWithReason("block", {
  summary: "Mark a task as waiting for something",
  example: `T-06 --reason "no sample data yet"`,
});
