// tests/debug/test_adapter.py starts the adapter's tests, with the corpus in CORPUS and runs of the built-in simulator in RUNS.
import assert from "node:assert/strict";
import { join } from "node:path";
import process from "node:process";
import runner from "node:test";
import { Adapter } from "./adapter-client.mjs";

export const { CORPUS, RUNS } = process.env;
export const inCase = (t, name, trace, more) => Adapter.launch(t, join(CORPUS, "cases", name), { trace, ...more });
export const inRun = (t, name, more) => Adapter.launch(t, join(RUNS, name), { trace: "run", ...more });
export const test = (name, body) => runner(name, { timeout: 120_000 }, body);
export const is = assert.strictEqual;

export async function walk(adapter, ...commands) {
  const places = [];
  for (const command of commands) {
    await adapter.go(command);
    places.push(adapter.stack[0]);
  }
  return places.join(" ");
}

export async function assertValues(adapter, expected) {
  for (const [expression, value] of Object.entries(expected)) {
    is(await adapter.value(expression), value, expression);
  }
}
