import * as vscode from "vscode";
import type { Status } from "./protocol";

export const SHOW_OUTPUT = "dpucheck.showOutput";
const SHOW_FINDINGS = "dpucheck.findings.focus";

export function findingsPhrase(count: number): string {
  return count === 1 ? "1 finding" : `${String(count)} findings`;
}

function appearance({ state, findings, stale }: Status): { icon: string; text: string; command: string } {
  if (stale) {
    return { icon: "history", text: "out of date", command: SHOW_FINDINGS };
  }
  switch (state) {
    case "no-trace":
      return { icon: "circle-large-outline", text: "no trace", command: SHOW_FINDINGS };
    case "running":
      return {
        icon: "sync~spin",
        text: findings === 0 ? "running" : `running, ${findingsPhrase(findings)}`,
        command: SHOW_FINDINGS,
      };
    case "checking":
      return { icon: "sync~spin", text: "checking", command: SHOW_OUTPUT };
    case "clean":
      return { icon: "check", text: "clean", command: SHOW_FINDINGS };
    case "findings":
      return { icon: "bug", text: findingsPhrase(findings), command: SHOW_FINDINGS };
    case "could-not-check":
      return { icon: "warning", text: "could not check", command: SHOW_FINDINGS };
  }
}

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);

  constructor() {
    this.item.name = "dpucheck";
  }

  show(status: Status): void {
    const { icon, text, command } = appearance(status);
    this.item.text = `$(${icon}) dpucheck: ${text}${status.time ? `, ${status.time.text}` : ""}`;
    this.item.tooltip = status.message;
    this.item.command = command;
    this.item.backgroundColor =
      status.state === "could-not-check" && !status.stale
        ? new vscode.ThemeColor("statusBarItem.warningBackground")
        : undefined;
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}
