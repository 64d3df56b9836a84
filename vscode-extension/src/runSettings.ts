import * as vscode from "vscode";

function settingsOf(scope: vscode.WorkspaceFolder | undefined): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("dpucheck.run", scope);
}

/** The flags that the settings stand for, less those that the task gives itself. */
export function flagsOfSettings(scope: vscode.WorkspaceFolder | undefined, own: string[]): string[] {
  const settings = settingsOf(scope);
  const values = {
    "--timeout": settings.get<number>("timeout", 0),
    "--max-instructions": settings.get<number>("maxInstructions", 0),
    "--simulator": settings.get<string>("simulator", "auto"),
    "--ignore-host-status": settings.get<boolean>("ignoreHostStatus", false),
  };
  return Object.entries(values)
    .filter(([flag, value]) => Boolean(value) && value !== "auto" && !own.some((word) => word.split("=")[0] === flag))
    .map(([flag, value]) => (value === true ? flag : `${flag}=${String(value)}`));
}

export function scheduleCount(scope: vscode.WorkspaceFolder): number {
  return settingsOf(scope).get<number>("schedules", 10);
}
