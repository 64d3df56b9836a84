import * as vscode from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import { createClient } from "./client";
import { registerDebugging } from "./debugging";
import { FindingsView } from "./findingsView";
import { type Finding, FINDINGS, STATUS, type Status } from "./protocol";
import { SHOW_OUTPUT, StatusBar } from "./status";
import { registerTasks } from "./tasks";
import { TimeView } from "./time";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel("dpucheck");
  const statusBar = new StatusBar();
  const fetchFindings = async (): Promise<Finding[]> => (client?.isRunning() ? client.sendRequest(FINDINGS) : []);
  const findings = new FindingsView(fetchFindings);
  const time = new TimeView(() => (client?.isRunning() ? client : undefined));

  let serverStatus: Status | undefined;
  let hadFalseStart = false;
  const show = (status: Status, isStopped = false): void => {
    statusBar.show(status);
    findings.show(status);
    void vscode.commands.executeCommand("setContext", "dpucheck.stopped", isStopped);
    if (status.state !== "checking" && status.state !== "running") {
      output.appendLine(status.message);
      void time.refresh();
    }
  };
  const showStopped = (): void => {
    const message = "The server is not running. Check the setting dpucheck.server.path, then run Restart the Server.";
    show({ state: "could-not-check", message, findings: 0 }, true);
  };

  // The server cannot know of a run that never reached its folder, as one with a mistaken option.
  const showServerStatus = (): void => {
    hadFalseStart &&= serverStatus?.state !== "running";
    if (hadFalseStart) {
      const message = "The last run could not start: see the terminal. Any findings are from an earlier run.";
      show({ state: "could-not-check", message, findings: serverStatus?.findings ?? 0 });
    } else if (serverStatus !== undefined) {
      show(serverStatus);
    }
  };
  const onRunEnd = (isRecorded: boolean): void => {
    hadFalseStart = !isRecorded;
    if (client?.isRunning()) {
      showServerStatus();
    }
  };

  const start = async (): Promise<void> => {
    await deactivate();
    const started = createClient(context, output);
    client = started;
    started.onNotification(STATUS, (status) => {
      // A server that was replaced may still be speaking.
      if (client === started) {
        serverStatus = status;
        showServerStatus();
      }
    });
    started.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped && client === started) {
        showStopped();
      }
    });
    await started.start();
  };

  // One start at a time: two clients would both register the server's commands.
  let starting = Promise.resolve();
  const restart = (): Promise<void> => (starting = starting.then(start).catch(showStopped));

  context.subscriptions.push(
    output,
    statusBar,
    findings,
    time,
    registerTasks(context, onRunEnd),
    registerDebugging(context, fetchFindings),
    vscode.commands.registerCommand("dpucheck.restart", restart),
    vscode.commands.registerCommand(SHOW_OUTPUT, () => {
      output.show();
    }),
    // Edits move findings without a change of status.
    vscode.languages.onDidChangeDiagnostics(() => findings.refresh()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("dpucheck.server.path")) {
        await restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) {
    await running.dispose();
  }
}
