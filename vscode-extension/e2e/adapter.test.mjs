import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertValues, CORPUS, inCase, inRun, is, RUNS, test, walk } from "./adapter-cases.mjs";
import { Adapter } from "./adapter-client.mjs";

test("from a finding back to earlier rounds of its loop", async (t) => {
  const adapter = await inCase(t, "seed-array", "O0");
  is(adapter.where, "exception scale:11");
  assert.deepEqual(adapter.stack, ["scale:11", "main:16"]);
  await assertValues(adapter, { i: "5", product: "6930" });
  const info = await adapter.ask("exceptionInfo", { threadId: 1 });
  assert.deepEqual([info.exceptionId, info.description], ["out-of-bounds", "read of `factors[5]`, one element past the end"]);

  await adapter.breakAt({ line: 11, condition: "i == 2" });
  is(await adapter.go("reverseContinue"), "breakpoint scale:11");
  is(await adapter.value("product"), "18");
  await adapter.watch("i");
  is(await adapter.go("reverseContinue"), "data breakpoint scale:10");
  is(adapter.stop.text, "`i` is written by tasklet 0 at main.c:10: 1 -> 2");
  is(await adapter.value("i"), "1");
});

test("a data breakpoint stops after the write going forward, if its condition holds, while the frame lives", async (t) => {
  const adapter = await inCase(t, "seed-array", "O0", { stopOnEntry: true });
  await adapter.ask("setExceptionBreakpoints", { filters: [] });
  await adapter.go("stepIn");
  await adapter.watch("product", { condition: "product > 100" });
  await adapter.go("continue");
  is(await adapter.value("product"), "630");
  await adapter.go("continue");
  is(await adapter.value("product"), "6930");
  is(await adapter.go("continue"), "end of the run the end of the run:16");
  assert.ok("factors" in (await adapter.variables(await adapter.scope("Globals"))));
  for (const step of ["next", "stepIn", "stepOut"]) {
    is(await adapter.go(step), "end of the run the end of the run:16");
  }
  const terminated = adapter.event("terminated");
  await adapter.ask("continue", { threadId: adapter.stop.threadId });
  await terminated;
});

test("steps go by lines, in, over, out and back", async (t) => {
  const adapter = await inCase(t, "null-lookup-result", "O0", { stopOnEntry: true });
  is(adapter.where, "entry main:26");
  is(await walk(adapter, "next", "stepIn", "next", "stepOut", "next"), "main:27 find:19 find:20 main:27 main:28");
  is(await walk(adapter, "stepBack", "stepBack", "stepBack", "reverseContinue"), "main:27 main:26 main:26 main:26");
  const { record } = adapter.stop;
  await adapter.go("next", { granularity: "instruction" });
  await adapter.go("stepBack", { granularity: "instruction" });
  is(adapter.stop.record, record);
});

test("inlined calls are frames of their own", async (t) => {
  const adapter = await inCase(t, "oob-inline-header", "O2");
  assert.deepEqual(adapter.stack, ["ring_push:21", "main:18"]);
  is(adapter.frames[0].source.name, "ring.h");
  await adapter.go("stepOut");
  is(adapter.frames.length, 1);
  await adapter.ask("setFunctionBreakpoints", { breakpoints: [{ name: "ring_push" }] });
  assert.match(await adapter.go("reverseContinue"), /ring_push/);
});

test("breakpoints that cannot be set say why, and one on a blank line moves on", async (t) => {
  const adapter = await inCase(t, "seed-array", "O0");
  const answers = await adapter.breakAt({ line: 9 }, { line: 1 }, { line: 11, condition: "i ==" }, { line: 12, condition: "nothing" });
  assert.deepEqual(answers.map(({ verified, line }) => verified && line), [10, false, false, 12]);
  assert.match(answers[1].message, /no code/);
  await adapter.breakAt({ line: 12, condition: "nothing" });
  is(await adapter.go("continue"), "breakpoint scale:12");
  assert.match(adapter.stop.text, /cannot be judged.*nothing/);
});

test("the sources are found from any working folder", async (t) => {
  const adapter = await Adapter.launch(t, "/", { trace: join(CORPUS, "cases/seed-array/O0/trace-0000-00") });
  is(adapter.frames[0].source.path, join(CORPUS, "cases/seed-array/main.c"));
});

test("settings may come before launch", async (t) => {
  const adapter = await Adapter.start(t, join(CORPUS, "cases/seed-array"));
  await adapter.breakAt({ line: 8 });
  await adapter.ask("configurationDone");
  const changed = adapter.event("breakpoint");
  is(await adapter.go("launch", { trace: "O0" }), "breakpoint scale:8");
  assert.deepEqual((await changed).breakpoint, { id: 1, line: 8, verified: true });
});

for (const build of ["O0", "O2"]) {
  test(`every kind of value, at ${build}`, async (t) => {
    const adapter = await inRun(t, `clean-every-type-${build}`, { stopOnEntry: true });
    await adapter.breakAt({ line: 52, condition: "me() == 1" });
    is(await adapter.go("continue"), "breakpoint weigh:52");
    await assertValues(adapter, {
      "head->grid": "{{1, 2, 3}, {4, 5, -6}}",
      "head->tint": "BLUE",
      "head->next->tint == GREEN": "1",
      "head->bits": "{low = 4, delta = -3, high = 70000}",
      "head->bytes[1] + head->word % 16": "3",
      "at->live": "true",
      cache: "{10, 20, 30, 40, 50, 60, 70, 80}",
      "stored[7]": "80",
      carried: "-21474836481",
      ratio: "1.5",
      "scale * 2": "-0.5",
      title: '0x18 "every type"',
      "sizeof(node)": "32",
      "(uint8_t)-1 >> 4": "15",
    });
    await assert.rejects(adapter.value("seed = 1"), /change|effect/);
    await assert.rejects(adapter.value("seed / 0"), /zero/);
    await assert.rejects(adapter.value("1 << 40"), /undefined/);
    await assert.rejects(adapter.value("sizeof(int[4])"), /array/);

    const globals = await adapter.variables(await adapter.scope("Globals"));
    is((await adapter.variables(globals.head.variablesReference)).tint.evaluateName, "head->tint");
    const page = await adapter.variables(globals.stored.variablesReference, { filter: "indexed", start: 6, count: 5 });
    assert.deepEqual(Object.keys(page), ["[6]", "[7]"]);
    const { data } = await adapter.ask("readMemory", { memoryReference: globals.stored.memoryReference, offset: 4, count: 5 });
    assert.deepEqual([...Buffer.from(data, "base64")], [20, 0, 0, 0, 30]);
    assert.ok("r22" in (await adapter.variables(await adapter.scope("Registers"))));
  });
}

test("what is undefined, optimised out or not in the trace says so", async (t) => {
  const adapter = await Adapter.launch(t, join(CORPUS, "hard/clean-every-type"), { trace: "O2", stopOnEntry: true });
  await adapter.ask("setFunctionBreakpoints", { breakpoints: [{ name: "weigh" }] });
  is(await adapter.go("continue"), "function breakpoint weigh:49");
  await assertValues(adapter, { "cache[0]": "<undefined: never written>", values: "<optimised out>", "stored[0]": "<unknown>" });
  const undefinedSum = await inCase(t, "uninit-gemv-accumulator", "O0");
  assert.match(await undefinedSum.value("acc[0]"), /^<undefined: computed from the block from main.c:17, read at main.c:22/);
});

test("a function's parameters are there when it is entered, and so are its caller's locals", async (t) => {
  const adapter = await inRun(t, "clean-every-type-O0", { stopOnEntry: true });
  await adapter.ask("setFunctionBreakpoints", { breakpoints: [{ name: "weigh" }] });
  is(await adapter.go("continue"), "function breakpoint weigh:49");
  await assertValues(adapter, { values: "0x0 in MRAM <stored[0]>", "values[2]": "30" });
  is(await adapter.value("start", 1), await adapter.value("carried"));
});

test("threads say what they wait for", async (t) => {
  const adapter = await inCase(t, "deadlock-lock-order", "O0");
  while (adapter.stop.reason === "exception" && adapter.stop.description !== "deadlock") {
    await adapter.go("continue");
  }
  is(adapter.stack[0], "main:29");
  assert.deepEqual(await adapter.threadNames(), [
    "tasklet 0: second_account (waiting for mutex)",
    "tasklet 1: first_account (waiting for mutex)",
  ]);
  await assertValues(adapter, {
    first_account: "mutex first_account, held by tasklet 0 since main.c:27; tasklet 1 waits",
    start: "barrier for 2; nobody waits",
  });
  is(await adapter.value("me() == 0 ? source : target"), (await adapter.variables(await adapter.scope("Globals"))).first_account.value);
});

test("the other side of a race is one request away, and back", async (t) => {
  const adapter = await inCase(t, "race-missing-barrier", "O2");
  assert.deepEqual([adapter.where, adapter.stop.threadId, adapter.stop.hasOtherSide], ["exception main:21", 2, true]);
  is(await adapter.go("dpucheck/otherSide"), "exception main:25");
  is(adapter.stop.threadId, 1);
  is(await adapter.go("dpucheck/otherSide"), "exception main:21");
});

test("a race that needs another schedule is in that schedule's trace", async (t) => {
  const seed = readdirSync(join(RUNS, "race-hidden-by-ticket-lock-O2/run")).find((name) => name.startsWith("seed"));
  is((await inRun(t, "race-hidden-by-ticket-lock-O2", { trace: `run/${seed}` })).stop.description, "data-race");
});

test("every finding of the corpus stops on its line", async (t) => {
  for (const name of readdirSync(join(CORPUS, "cases")).filter((one) => !/^clean|one-dpu|header|files/.test(one))) {
    const lines = readFileSync(join(CORPUS, "cases", name, "main.c"), "utf8").split("\n");
    const adapter = await inCase(t, name, ".");
    assert.match(lines[adapter.frames[0].line - 1] ?? "", /\/\/ (expect|allow)/, name);
    await adapter.ask("disconnect");
  }
});

test("the host's copies stop a data breakpoint, on the host's line", async (t) => {
  const adapter = await inRun(t, "clean-every-type-O2", { stopOnEntry: true });
  await adapter.watch("seed");
  await adapter.go("reverseContinue");
  is(adapter.stop.text, "`seed` is written by the host: 0 -> 5");
  is(adapter.frames[0].source.name, "record.c");
});

test("why a local has its value", async (t) => {
  const adapter = await inCase(t, "seed-array", "O0");
  const { steps } = await adapter.ask("dpucheck/why", { name: "product", variablesReference: await adapter.scope("Locals") });
  assert.deepEqual([steps[0].line, steps[0].value, steps[0].times], [11, "6930", 5]);
  const { result } = await adapter.ask("evaluate", { expression: "why i", frameId: adapter.frames[0].id, context: "repl" });
  assert.match(result, /^i = 5, from #1\n\n#1 main.c:10: tasklet 0 stored i = 5/);
  is(await adapter.value("product"), "6930");
});

test("each step of an answer leads to its line and its moment", async (t) => {
  const adapter = await inRun(t, "clean-vector-add-O2");
  const answered = adapter.event("dpucheck/answered");
  const { result } = await adapter.ask("evaluate", { expression: "why DPU_MRAM_HEAP_POINTER+760", context: "repl" });
  assert.match(result, /^DPU_MRAM_HEAP_POINTER\+760 = 230, from #1\n\n#1 \.\/dpu\/main\.c:38: /);
  for (const { record, line, tasklet } of (await answered).steps) {
    await adapter.go("dpucheck/goTo", { record });
    assert.deepEqual([adapter.frames[0].line, adapter.stop.threadId], [line, tasklet === null ? 100 : tasklet + 1]);
  }
  await assert.rejects(adapter.ask("dpucheck/goTo", { record: 1e9 }), /only \d+ records/);
});

test("a long search can be paused", async (t) => {
  const adapter = await inRun(t, "clean-vector-add-O0", { stopOnEntry: true });
  await adapter.breakAt({ line: 20, condition: "i > 1000" });
  const stopped = adapter.event("stopped");
  await adapter.ask("continue", { threadId: 1 });
  const { threads } = await adapter.ask("threads");
  await adapter.ask("pause", { threadId: threads[0].id });
  is((await stopped).reason, "pause");
});

test("bad arguments and damaged traces get a message, and the adapter lives on", async (t) => {
  const folder = join(RUNS, "damaged");
  cpSync(join(CORPUS, "cases/seed-array"), folder, { recursive: true });
  const trace = readFileSync(join(folder, "O0/trace-0000-00"));
  writeFileSync(join(folder, "O0/cut"), trace.subarray(0, trace.length - 1000));
  writeFileSync(join(folder, "O0/junk"), Buffer.alloc(500, 0x77));
  const adapter = await Adapter.start(t, folder);
  for (const [settings, message] of [
    [{}, /needs `trace`/],
    [{ trace: 5 }, /must be a path/],
    [{ trace: "missing" }, /missing/],
    [{ trace: "O0/junk" }, /O0\/junk/],
    [{ trace: "O0", record: -1 }, /`record`/],
    [{ trace: "O0", record: 1e9 }, /only \d+ records/],
  ]) {
    await assert.rejects(adapter.ask("launch", settings), message);
  }
  await assert.rejects(adapter.ask("next", { threadId: 1 }), /send `launch` first/);
  await adapter.ask("launch", { trace: "O0/cut" });
  assert.match(await adapter.go("configurationDone"), /^end of the run/);
  assert.match(adapter.output, /O0\/cut: .*(ends|stops)/);
  await assert.rejects(adapter.ask("variables", { variablesReference: 99 }), /gone/);
  await assert.rejects(adapter.ask("stackTrace", { threadId: "x" }), /wrong type/);
  await assert.rejects(adapter.ask("setVariable"), /not supported/);
  assert.match(await adapter.go("stepBack"), /^step scale/);
});
