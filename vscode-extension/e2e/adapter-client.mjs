// The debug adapter through Microsoft's test client, with words for what a user does.
import { spawn } from "node:child_process";
import { join } from "node:path";
import process from "node:process";
import { DebugClient } from "@vscode/debugadapter-testsupport";

export class Adapter {
  /** Starts the adapter in `folder`. It ends with the test. */
  static async start(test, folder) {
    const adapter = new Adapter(folder);
    test.after(() => adapter.process.kill("SIGKILL"));
    adapter.capabilities = await adapter.ask("initialize", { adapterID: "dpucheck" });
    return adapter;
  }

  static async launch(test, folder, settings) {
    const adapter = await Adapter.start(test, folder);
    await adapter.ask("launch", settings);
    await adapter.go("configurationDone");
    return adapter;
  }

  constructor(folder) {
    this.folder = folder;
    this.output = "";
    this.process = spawn(process.env.DPUCHECK, ["--dap"], { cwd: folder, stdio: ["pipe", "pipe", "inherit"] });
    this.client = new DebugClient("", "", "dpucheck");
    this.client.connect(this.process.stdout, this.process.stdin);
    this.client.on("output", ({ body }) => (this.output += body.output));
  }

  async ask(command, settings = {}) {
    return (await this.client.customRequest(command, settings)).body;
  }

  event(name) {
    return new Promise((resolve) => this.client.once(name, ({ body }) => resolve(body)));
  }

  /** Sends a request that ends in a stop, and returns that as "reason function:line". */
  async go(command, settings = {}) {
    const stopped = this.event("stopped");
    await this.ask(command, { threadId: this.stop?.threadId, ...settings });
    this.stop = await stopped;
    this.frames = (await this.ask("stackTrace", { threadId: this.stop.threadId })).stackFrames;
    return this.where;
  }

  get where() {
    return `${this.stop.reason} ${this.stack[0]}`;
  }

  get stack() {
    return this.frames.map(({ name, line }) => `${name}:${line}`);
  }

  async value(expression, depth = 0) {
    return (await this.ask("evaluate", { expression, frameId: this.frames[depth].id, context: "watch" })).result;
  }

  async variables(variablesReference, page = {}) {
    const { variables } = await this.ask("variables", { variablesReference, ...page });
    return Object.fromEntries(variables.map((variable) => [variable.name, variable]));
  }

  async scope(name, depth = 0) {
    const { scopes } = await this.ask("scopes", { frameId: this.frames[depth].id });
    return scopes.find((scope) => scope.name === name).variablesReference;
  }

  async breakAt(...breakpoints) {
    return (await this.ask("setBreakpoints", { source: { path: join(this.folder, "main.c") }, breakpoints })).breakpoints;
  }

  async watch(name, settings = {}) {
    const { dataId } = await this.ask("dataBreakpointInfo", { name, frameId: this.frames[0].id });
    return (await this.ask("setDataBreakpoints", { breakpoints: [{ dataId, ...settings }] })).breakpoints;
  }

  async threadNames() {
    return (await this.ask("threads")).threads.map(({ name }) => name);
  }
}
