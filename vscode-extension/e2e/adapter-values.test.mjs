// Values that the executable does not spell out.
import assert from "node:assert/strict";
import { assertValues, inCase, inRun, is, test } from "./adapter-cases.mjs";

test("a pointer into a block or an array has the elements from there on", async (t) => {
  const adapter = await inRun(t, "clean-vector-add-O0", { stopOnEntry: true });
  await adapter.breakAt({ line: 37 });
  await adapter.go("continue");
  const { cache_a: cache } = await adapter.variables(await adapter.scope("Locals"));
  is(cache.indexedVariables, 32);
  const last = (await adapter.variables(cache.variablesReference))["[31]"];
  assert.deepEqual([last.evaluateName, last.value], ["cache_a[31]", await adapter.value("cache_a[31]")]);
  const three = `{${(await Promise.all([1, 2, 3].map((index) => adapter.value(`cache_a[${index}]`)))).join(", ")}}`;
  await assertValues(adapter, { "cache_a[1]@3": three, "cache_a + 1,3": three, "(*cache_a@32)[31]": last.value, "'@'": "64" });
  await assert.rejects(adapter.value("*cache_a@0"), /no array/);

  const other = await inCase(t, "seed-array", "O0");
  is((await other.ask("evaluate", { expression: "&factors[2]" })).indexedVariables, 3);
  is((await other.ask("evaluate", { expression: "&i", frameId: other.frames[0].id })).indexedVariables, undefined);
});

test("macros come from the headers as they ran, unless the build could have changed them", async (t) => {
  const adapter = await inRun(t, "headers");
  await assertValues(adapter, { "SUM * 2": "5", "SQUARE(SUM) + DEEP": "16", "(WORD)-1": "65535", "sizeof(T)": "4", "*(T *)factors": "2" });
  await assertValues(adapter, { "(i)-1*2": "3", "(T)-1": "-1", "(T)(2.5)": "2", "SQUARE(i)": "25" });
  await assert.rejects(adapter.value("BLOCK"), /`SHIFT` depends on how the program was built: it may be `8` \(inc\/deep.h:\d\)/);
  await assert.rejects(adapter.value("ENDLESS"), /no variable `ENDLESS`/);
});

test("barriers and semaphores say who waits", async (t) => {
  const adapter = await inCase(t, "deadlock-skipped-barrier", "O2");
  assert.match(await adapter.value("summed"), /^barrier for \d+; tasklets? \d.* waits?$/);
  const queue = await inCase(t, "clean-semaphore-queue", "O0", { stopOnEntry: true });
  is(await queue.value("full"), "semaphore at 0; nobody waits");
});

test("a register that a call has overwritten is not shown as the variable", async (t) => {
  is(await (await inCase(t, "seed-array", "O2")).value("product"), "<optimised out: a call has overwritten its register>");
});

test("a variable in a register is watched by its value", async (t) => {
  const adapter = await inCase(t, "clean-vector-add", "O2", { stopOnEntry: true });
  await adapter.breakAt({ line: 35, condition: "me() == 0" });
  await adapter.go("continue");
  await adapter.breakAt();
  is((await adapter.watch("at"))[0].verified, true);
  await adapter.go("continue");
  assert.deepEqual([adapter.stop.text, await adapter.value("at")], ["`at` changes in tasklet 0: 0 -> 512", "512"]);
  await adapter.go("reverseContinue");
  assert.deepEqual([adapter.stop.text, await adapter.value("at")], ["`at` changes in tasklet 0: 0 -> 512", "0"]);
});
