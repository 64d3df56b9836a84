import * as path from "node:path";
import * as vscode from "vscode";

/** In an untrusted workspace VS Code leaves out the workspace's value of the setting: see package.json. */
export function serverPath(context: vscode.ExtensionContext): string {
  const configured = vscode.workspace.getConfiguration("dpucheck").get<string>("server.path", "");
  if (configured === "") {
    return context.asAbsolutePath(path.join("server", "dpucheck-lsp"));
  }
  const folder = vscode.workspace.workspaceFolders?.[0];
  const isInWorkspace = folder !== undefined && vscode.workspace.isTrusted && configured.includes(path.sep);
  return isInWorkspace ? path.resolve(folder.uri.fsPath, configured) : configured;
}
