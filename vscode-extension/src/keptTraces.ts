import { existsSync } from "node:fs";
import * as vscode from "vscode";

/** Where the task leaves its traces, relative to its workspace folder. */
export const KEPT_TRACES = ".dpucheck/traces";

/** The server would not look there by itself when the config lists other `traces`. */
export async function checkKeptTraces(folder: vscode.WorkspaceFolder): Promise<void> {
  const traces = vscode.Uri.joinPath(folder.uri, KEPT_TRACES);
  if (existsSync(traces.fsPath)) {
    await vscode.commands.executeCommand("dpucheck.checkTrace", traces);
  }
}
