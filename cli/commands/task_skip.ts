import { commandWithReason } from "../views/tasks.ts";

export default commandWithReason("skip", {
  summary: "Drop a task for good",
  example: `T-07 --reason "English is enough"`,
});
