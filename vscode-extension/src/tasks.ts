import { statSync } from "node:fs";
import * as vscode from "vscode";
import { chooseFolder } from "./folders";
import { HostCommands } from "./hostCommands";
import { flagsOfSettings, scheduleCount } from "./runSettings";
import { serverPath } from "./serverPath";

const TYPE = "dpucheck";
const NAME = "Run on the simulator";
const COULD_NOT_CHECK = 2;
const LATE_NOTICE_MS = 3000;
/** Relative to the workspace folder. The server always looks there. */
const KEPT_TRACES = ".dpucheck/traces";

/** VS Code knows the shell only once a terminal has been opened. */
function userShell(): string {
  return vscode.env.shell || (process.env.SHELL ?? "/bin/sh");
}

function isStringList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

/** Runs the host program under the checker. The server follows the record that the run keeps. */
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

  async run(underOtherSchedules: boolean): Promise<void> {
    const folder = await chooseTrustedFolder();
    if (folder === undefined) {
      return;
    }
    const host = this.hosts.remembered(folder) ?? (await this.hosts.ask(folder));
    const task = underOtherSchedules
      ? this.create({ type: TYPE, host, checkerArgs: [`--schedules=${String(scheduleCount(folder))}`] }, folder, "Run under other schedules")
      : this.create({ type: TYPE, host }, folder, NAME);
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
    const flags = [...flagsOfSettings(typeof scope === "object" ? scope : undefined, checkerArgs), ...checkerArgs];
    const args = ["--oneshot", "--keep-traces", KEPT_TRACES, ...flags, "--", userShell(), "-c", host];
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

function recordStamp({ scope }: vscode.Task): number | undefined {
  const record = typeof scope === "object" ? vscode.Uri.joinPath(scope.uri, KEPT_TRACES, "run.json") : undefined;
  return record && statSync(record.fsPath, { throwIfNoEntry: false })?.mtimeMs;
}

/** A run that could not even start leaves the record of the one before, which must not pass for its own. */
function noticeUnrecordedRuns(onRunEnd: (isRecorded: boolean) => void): vscode.Disposable {
  const earlier = new WeakMap<vscode.TaskExecution, { stamp: number | undefined }>();
  return vscode.Disposable.from(
    vscode.tasks.onDidStartTask(({ execution }) => {
      const stamp = recordStamp(execution.task);
      // A short run has written its record before VS Code says that it has started.
      if (stamp === undefined || Date.now() - stamp > LATE_NOTICE_MS) {
        earlier.set(execution, { stamp });
      }
    }),
    vscode.tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
      const { task } = execution;
      if (task.definition.type === TYPE) {
        const before = earlier.get(execution);
        onRunEnd(exitCode !== COULD_NOT_CHECK || before === undefined || before.stamp !== recordStamp(task));
      }
    }),
  );
}

function publishTrust(): void {
  void vscode.commands.executeCommand("setContext", "dpucheck.untrusted", !vscode.workspace.isTrusted);
}

export function registerTasks(
  context: vscode.ExtensionContext,
  onRunEnd: (isRecorded: boolean) => void,
): vscode.Disposable {
  const tasks = new SimulatorTasks(context);
  publishTrust();
  return vscode.Disposable.from(
    vscode.workspace.onDidGrantWorkspaceTrust(publishTrust),
    noticeUnrecordedRuns(onRunEnd),
    vscode.tasks.registerTaskProvider(TYPE, tasks),
    vscode.commands.registerCommand("dpucheck.run", () => tasks.run(false)),
    vscode.commands.registerCommand("dpucheck.runSchedules", () => tasks.run(true)),
    vscode.commands.registerCommand("dpucheck.changeHost", () => tasks.changeHost()),
  );
}
