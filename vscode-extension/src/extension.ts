import * as vscode from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import { createClient } from "./client";
import { SHOW_OUTPUT, type Status, StatusBar } from "./status";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel("dpucheck");
  const statusBar = new StatusBar();
  const showStopped = (): void => {
    const message = "The server is not running. See the dpucheck output, and the setting dpucheck.server.path.";
    statusBar.show({ state: "could-not-check", message, findings: 0 });
  };

  const start = async (): Promise<void> => {
    await deactivate();
    client = createClient(context, output);
    client.onNotification("dpucheck/status", (status: Status) => {
      statusBar.show(status);
      if (status.state !== "checking") {
        output.appendLine(status.message);
      }
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) {
        showStopped();
      }
    });
    await client.start();
  };

  // One start at a time: two clients would both register the server's commands.
  let starting = Promise.resolve();
  const restart = (): Promise<void> => (starting = starting.then(start).catch(showStopped));

  context.subscriptions.push(
    output,
    statusBar,
    vscode.commands.registerCommand("dpucheck.restart", restart),
    vscode.commands.registerCommand(SHOW_OUTPUT, () => {
      output.show();
    }),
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
