// The host as a thread, and the way from DPU to DPU. The run is that of tests/data/hosts/vectors.c.
import assert from "node:assert/strict";
import { join } from "node:path";
import { inRun, is, test } from "./adapter-cases.mjs";

const HOST = 100;
const open = (t, more) => inRun(t, "vectors", { stopOnEntry: true, ...more });
const call = (name, number, line) => `${name}, call ${number} of 33:${line}`;

async function breakInHost(adapter, ...breakpoints) {
  return (await adapter.ask("setBreakpoints", { source: { path: join(adapter.folder, "host.c") }, breakpoints })).breakpoints;
}

test("the host is a thread that steps through its calls", async (t) => {
  const adapter = await open(t);
  assert.ok((await adapter.threadNames()).includes("host"));
  is(await adapter.go("stepBack", { threadId: HOST }), `step ${call("dpu_launch", 17, 30)}`);
  await adapter.go("stepBack");
  assert.deepEqual(adapter.stack, [call("dpu_push_xfer", 16, 14), "main:29"]);
  is(await adapter.value("*(__mram_ptr int *)(DPU_MRAM_HEAP_POINTER + 8)"), "2");
  await adapter.go("next");
  is(await adapter.go("next"), `step ${call("dpu_push_xfer", 18, 14)}`);
  await adapter.go("stepBack");
  is(await adapter.go("stepIn"), "step main:24");
  assert.deepEqual([adapter.stop.dpu, adapter.stop.launch, adapter.stop.description], ["0000-00", 1, "DPU 0000-00, launch 1"]);
});

test("a breakpoint on a call of the host's stops there, in both directions and between the DPU's", async (t) => {
  const adapter = await open(t);
  const [, moved, counted, none, conditional] = await breakInHost(
    adapter, { line: 31 }, { line: 32 }, { line: 36, hitCondition: "3" }, { line: 7 }, { line: 30, condition: "i" });
  assert.deepEqual([moved.line, counted.verified, none.verified, conditional.verified], [33, true, false, false]);
  await adapter.breakAt({ line: 30, condition: "me() == 0" });
  const stops = ["main:30", call("dpu_push_xfer", 18, 14), call("dpu_push_xfer", 19, 14), "main:30", call("dpu_copy_from", 23, 36)];
  const expected = stops.map((stop) => `breakpoint ${stop}`);
  for (const stop of expected) {
    is(await adapter.go("continue"), stop);
  }
  is(adapter.stop.launch, 2);
  for (const stop of expected.reverse().slice(1)) {
    is(await adapter.go("reverseContinue"), stop);
  }
  await adapter.ask("setFunctionBreakpoints", { breakpoints: [{ name: "dpu_load" }] });
  is(await adapter.go("reverseContinue"), `function breakpoint ${call("dpu_load", 2, 23)}`);
});

test("another DPU opens at the same call, with the breakpoints", async (t) => {
  const adapter = await open(t);
  const { dpus } = await adapter.ask("dpucheck/dpus");
  assert.deepEqual([dpus.length, dpus[0].isOpen, dpus[7].dpu, dpus[7].number, dpus[7].findings], [12, true, "0000-07", 7, 0]);
  assert.match(dpus[7].time, /^[\d.]+ [µm]s$/);
  await breakInHost(adapter, { line: 31 });
  await adapter.breakAt({ line: 20, hitCondition: "146" });
  await adapter.go("continue");
  is(await adapter.go("dpucheck/switch", { dpu: "0000-07" }), `step ${call("dpu_push_xfer", 18, 14)}`);
  is(adapter.stop.dpu, "0000-07");
  is(await adapter.value("*(__mram_ptr int *)(DPU_MRAM_HEAP_POINTER + 604)"), "10511051");
  is(await adapter.go("continue"), "breakpoint add:20");
  is(adapter.stop.launch, 2);
  await assert.rejects(adapter.ask("dpucheck/switch", { dpu: "0001-00" }), /no DPU `0001-00`; it has 0000-00 to 0000-11/);
  is((await open(t, { dpu: "0000-03" })).stop.dpu, "0000-03");
});

test("each step of an answer about the host's buffer leads to its DPU and moment", async (t) => {
  const adapter = await open(t);
  const { steps } = await adapter.ask("dpucheck/why", { name: "host.c:36@all+1820" });
  const { record, dpu } = steps.findLast(({ kind }) => kind === "store");
  is(await adapter.go("dpucheck/goTo", { record, dpu }), "step add:20");
  assert.deepEqual([adapter.stop.dpu, adapter.stop.launch, await adapter.value("from[i]")], ["0000-04", 1, "605"]);
  const { result } = await adapter.ask("evaluate", { expression: "why host.c:31+4328", context: "repl" });
  assert.match(result, /from DPU 0000-07/);
});
