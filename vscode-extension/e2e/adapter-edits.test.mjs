// The debugger while the sources change, and the program is run again.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { inRun, is, RUNS, test } from "./adapter-cases.mjs";

function copyOf(run, name) {
  cpSync(join(RUNS, run), join(RUNS, name), { recursive: true });
  const path = join(RUNS, name, "main.c");
  return { path, original: readFileSync(path, "utf8") };
}

test("a source that was edited since is shown as it ran, and its breakpoints are carried there", async (t) => {
  const { path, original } = copyOf("seed-array-O0", "edited");
  writeFileSync(path, `\n\n${original.replace("    return product", "    product++;\n    return product")}`);
  const adapter = await inRun(t, "edited");
  const { source } = adapter.frames[0];
  is((await adapter.ask("source", { sourceReference: source.sourceReference })).content, original);
  const [carried, added] = await adapter.breakAt({ line: 11 }, { line: 14 });
  is(carried.line, 12);
  assert.match(added.message, /edited since the run/);
  is(await adapter.go("reverseContinue"), "breakpoint scale:10");
  await adapter.breakAt();
  await adapter.ask("setBreakpoints", { source, breakpoints: [{ line: 8 }] });
  is(await adapter.go("reverseContinue"), "breakpoint scale:8");
});

test("an edit that is not saved counts as one", async (t) => {
  const { path, original } = copyOf("seed-array-O0", "unsaved");
  const adapter = await inRun(t, "unsaved", { unsaved: { [path]: `\n${original}` } });
  assert.ok(adapter.frames[0].source.sourceReference);
  await adapter.breakAt({ line: 9 });
  is(await adapter.go("reverseContinue"), "breakpoint scale:8");
  await adapter.ask("dpucheck/unsaved", { unsaved: {} });
  await adapter.go("next");
  is(adapter.frames[0].source.path, path);
  await assert.rejects(adapter.ask("dpucheck/unsaved", { unsaved: [1] }), /a text for each path/);
});

test("a new run is announced, and Restart opens it without the old record", async (t) => {
  copyOf("seed-array-O0", "again");
  const settings = { trace: "run", record: (await inRun(t, "again", { stopOnEntry: true })).stop.record };
  const adapter = await inRun(t, "again", settings);
  const [{ id }] = await adapter.breakAt({ line: 8 });
  await adapter.go("continue");
  is(await adapter.go("restart", { arguments: settings }), "step main:16");
  assert.doesNotMatch(adapter.output, /run again/);

  const command = ["--oneshot", "--fail-on", "never", "--keep-traces", "run", "--", process.env.RECORDER, "O0/program.elf", "main.c"];
  execFileSync(process.env.DPUCHECK, command, { cwd: adapter.folder, stdio: "ignore" });
  await adapter.go("next", { granularity: "instruction" });
  assert.match(adapter.output, /run again.*Restart/);
  for (let round = 0; round < 2; round++) {
    is(await adapter.go("restart", { arguments: settings }), "breakpoint scale:8");
    assert.deepEqual(adapter.stop.hitBreakpointIds, [id]);
  }
});
