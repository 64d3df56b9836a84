import * as vscode from "vscode";

/** The folder that a command is about: the only one, else that of the active file, else the user's choice. */
export async function chooseFolder(): Promise<vscode.WorkspaceFolder | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    void vscode.window.showErrorMessage("dpucheck: open your project's folder first.");
  }
  if (folders.length <= 1) {
    return folders[0];
  }
  const active = vscode.window.activeTextEditor?.document.uri;
  return (active && vscode.workspace.getWorkspaceFolder(active)) ?? (await vscode.window.showWorkspaceFolderPick());
}
