// Under Node.js: run one job of the C++ compiler. It comes as JSON, and its product goes to standard output.
import { readFileSync } from "node:fs";
import * as tools from "@yowasp/clang";
import { runTool } from "../page/workers/tools.js";

const { command, files } = JSON.parse(readFileSync(0, "utf8"));
await tools.runLLVM(null, {}, { fetchProgress() {} });
const { works, crash, output, said } = runTool(tools, command, Object.entries(files));
if (works) process.stdout.write(output);
else {
  console.error(crash ?? said);
  process.exitCode = 1;
}
