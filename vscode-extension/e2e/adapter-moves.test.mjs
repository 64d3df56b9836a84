// Steps and breakpoints, above all in optimised code.
import assert from "node:assert/strict";
import { join } from "node:path";
import { CORPUS, inCase, inRun, is, test, walk } from "./adapter-cases.mjs";
import { Adapter } from "./adapter-client.mjs";

const atEntry = { stopOnEntry: true };
const breakIn = (adapter, ...breakpoints) => adapter.ask("setFunctionBreakpoints", { breakpoints });

async function countStops(adapter, command) {
  let count = 0;
  while ((await adapter.go(command)).includes("breakpoint")) {
    count++;
  }
  return count;
}

for (const [folder, name, calls] of [
  ["cases/clean-vector-add", "add", 5],
  ["hard/clean-fixed-oob-member-queue", "push", 10],
  ["hard/clean-mram-own-half-word", "store", 12],
]) {
  test(`the inlined ${name} is entered once for each call, in both directions`, async (t) => {
    const adapter = await Adapter.launch(t, join(CORPUS, folder), { trace: "O2", ...atEntry });
    await breakIn(adapter, { name });
    assert.deepEqual([await countStops(adapter, "continue"), await countStops(adapter, "reverseContinue")], [calls, calls]);
  });
}

test("the loop of an inlined call is stepped over, back over and out of", async (t) => {
  const adapter = await inCase(t, "clean-vector-add", "O2", atEntry);
  await adapter.breakAt({ line: 37, condition: "me() == 1" });
  is(await countStops(adapter, "continue"), 1);
  is(await adapter.go("reverseContinue"), "breakpoint main:37");
  await adapter.breakAt();
  is(await walk(adapter, "next", "stepBack", "stepBack", "next"), "main:38 main:37 main:36 main:37");
  while (adapter.frames.length === 1) {
    await adapter.go("stepIn");
  }
  is(await walk(adapter, "stepOut"), "main:38");
});

test("hits are numbered from the start of the run, whichever way they are reached", async (t) => {
  const adapter = await inCase(t, "seed-array", "O0");
  await adapter.ask("setExceptionBreakpoints", { filters: [] });
  const rounds = async (command) => {
    const seen = [];
    while ((await adapter.go(command)).includes("breakpoint")) {
      seen.push(await adapter.value("i"));
    }
    return seen.join(" ");
  };
  await adapter.breakAt({ line: 11, hitCondition: "3" });
  is(await rounds("reverseContinue"), "2");
  await adapter.breakAt({ line: 11, hitCondition: "% 2" });
  is(await rounds("continue"), "1 3 5");
  await adapter.breakAt({ line: 11, hitCondition: ">= 2", condition: "i > 2" });
  is(await rounds("reverseContinue"), "5 4");
  assert.match((await adapter.breakAt({ line: 11, hitCondition: "often" }))[0].message, /no hit count/);

  await adapter.go("stepIn");
  await adapter.watch("product", { hitCondition: "3" });
  await adapter.go("continue");
  assert.match(adapter.stop.text, /6 -> 18$/);
});

test("a log point prints and does not stop", async (t) => {
  const adapter = await inCase(t, "seed-array", "O0", atEntry);
  await adapter.breakAt({ line: 11, logMessage: "{i}: {product} {nothing}", hitCondition: "<= 2" });
  adapter.output = "";
  is(await adapter.go("continue"), "exception scale:11");
  assert.match(adapter.output, /^0: 3 <there is no variable `nothing` here>\n1: 6 <.*>\nread of/);
});

test("instructions are shown, stepped through and stopped at", async (t) => {
  const adapter = await inCase(t, "seed-array", "O2", atEntry);
  await adapter.go("stepIn");
  const here = () => adapter.frames[0].instructionPointerReference;
  const { instructions } = await adapter.ask("disassemble", { memoryReference: here(), instructionOffset: -50, instructionCount: 60 });
  assert.deepEqual([instructions.length, instructions[0].presentationHint], [60, "invalid"]);
  assert.deepEqual([instructions[50].address, instructions[50].line], [here(), 11]);
  const call = instructions.slice(50).find(({ instruction }) => instruction.startsWith("call r23"));
  await adapter.ask("setInstructionBreakpoints", { breakpoints: [{ instructionReference: call.address }] });
  is(await adapter.go("continue"), "instruction breakpoint scale:11");
  const step = { granularity: "instruction" };
  await adapter.go("next", step);
  is(Number(here()), Number(call.address) + 8);
  await adapter.go("stepBack", step);
  await adapter.go("stepIn", step);
  assert.deepEqual([adapter.frames[0].name, `call r23, ${here()}`], ["__mulsi3", call.instruction]);
  is(await adapter.go("stepOut", step), "step scale:11");
});

test("printf appears as the run passes it, although the host reads no log", async (t) => {
  const adapter = await inRun(t, "printing");
  const printed = () => adapter.output.match(/^\d(?=!$)/gm) ?? [];
  assert.deepEqual(printed(), ["1", "2", "3"]);
  await breakIn(adapter, { name: "__close_print_sequence" });
  await adapter.go("reverseContinue");
  await adapter.go("reverseContinue");
  adapter.output = "";
  await adapter.go("continue");
  assert.deepEqual(printed(), ["2"]);
});
