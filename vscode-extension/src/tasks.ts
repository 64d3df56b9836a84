import * as vscode from "vscode";
import { chooseFolder } from "./folders";
import { HostCommands } from "./hostCommands";
import { checkKeptTraces, KEPT_TRACES } from "./keptTraces";
import { serverPath } from "./serverPath";

const TYPE = "dpucheck";
const NAME = "Run on the simulator";
const COULD_NOT_CHECK = 2;

function isStringList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

/** Runs the host program under the checker. The server then finds the kept traces as it finds any others. */
class SimulatorTasks implements vscode.TaskProvider {
  private readonly hosts: HostCommands;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.hosts = new HostCommands(context.workspaceState);
  }

  provideTasks(): vscode.Task[] {
    return (vscode.workspace.workspaceFolders ?? []).flatMap(
      (folder) => this.create({ type: TYPE, host: this.hosts.remembered(folder) }, folder, NAME) ?? [],
    );
  }

  resolveTask({ definition, scope, name }: vscode.Task): vscode.Task | undefined {
    return this.create(definition, scope ?? vscode.TaskScope.Workspace, name);
  }

  async run(): Promise<void> {
    const folder = await chooseTrustedFolder();
    if (folder === undefined) {
      return;
    }
    const host = this.hosts.remembered(folder) ?? (await this.hosts.ask(folder));
    const task = this.create({ type: TYPE, host }, folder, NAME);
    if (task !== undefined) {
      await vscode.tasks.executeTask(task);
    }
  }

  async changeHost(): Promise<void> {
    const folder = await chooseTrustedFolder();
    if (folder !== undefined) {
      await this.hosts.ask(folder);
    }
  }

  private create(
    definition: vscode.TaskDefinition,
    scope: vscode.WorkspaceFolder | vscode.TaskScope,
    name: string,
  ): vscode.Task | undefined {
    const host: unknown = definition.host;
    const checkerArgs: unknown = definition.checkerArgs ?? [];
    if (!vscode.workspace.isTrusted || typeof host !== "string" || !isStringList(checkerArgs)) {
      return undefined;
    }
    // Only the user's own command reaches a shell. The folder is the task's default working folder, and in no argument.
    const args = ["--oneshot", "--keep-traces", KEPT_TRACES, ...checkerArgs, "--", "/bin/sh", "-c", host];
    const execution = new vscode.ProcessExecution(serverPath(this.context), args);
    // No problem matcher: the server reports the findings.
    const task = new vscode.Task(definition, scope, name, TYPE, execution, []);
    task.detail = host;
    task.group = vscode.TaskGroup.Test;
    task.presentationOptions = { clear: true, echo: false, showReuseMessage: false };
    return task;
  }
}

async function chooseTrustedFolder(): Promise<vscode.WorkspaceFolder | undefined> {
  if (!vscode.workspace.isTrusted) {
    void vscode.window.showErrorMessage("dpucheck runs programs only in a trusted workspace. See Manage Workspace Trust.");
    return undefined;
  }
  return chooseFolder();
}

async function showResult({ execution: { task }, exitCode }: vscode.TaskProcessEndEvent): Promise<void> {
  if (task.definition.type !== TYPE) {
    return;
  }
  // A host that fails may leave the previous traces in place, and their result must not pass for this run's.
  if (exitCode === COULD_NOT_CHECK) {
    void vscode.window.showWarningMessage(
      "The run could not be checked: see the terminal. The findings may be incomplete, or from an earlier run.",
    );
  }
  if (typeof task.scope === "object") {
    await checkKeptTraces(task.scope);
  }
}

function publishTrust(): void {
  void vscode.commands.executeCommand("setContext", "dpucheck.untrusted", !vscode.workspace.isTrusted);
}

export function registerTasks(context: vscode.ExtensionContext): vscode.Disposable {
  const tasks = new SimulatorTasks(context);
  publishTrust();
  return vscode.Disposable.from(
    vscode.workspace.onDidGrantWorkspaceTrust(publishTrust),
    vscode.tasks.onDidEndTaskProcess(showResult),
    vscode.tasks.registerTaskProvider(TYPE, tasks),
    vscode.commands.registerCommand("dpucheck.run", () => tasks.run()),
    vscode.commands.registerCommand("dpucheck.changeHost", () => tasks.changeHost()),
  );
}
