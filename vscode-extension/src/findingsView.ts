import * as vscode from "vscode";
import { type Row, rowsByRule } from "./findingsTree";
import type { Finding, Status } from "./protocol";
import { findingsPhrase } from "./status";

export class FindingsView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("dpucheck.findings", { treeDataProvider: this });
  private findings: Finding[] = [];
  private status: Status | undefined;
  private isFetching = false;
  private isOutdated = false;
  private hasGivenRows = false;

  constructor(private readonly fetch: () => Promise<Finding[]>) {}

  getTreeItem(row: Row): vscode.TreeItem {
    return Object.assign(new vscode.TreeItem(""), row);
  }

  getChildren(row?: Row): Row[] | undefined {
    this.hasGivenRows ||= row === undefined;
    return row === undefined ? rowsByRule(this.findings) : row.children;
  }

  show(status: Status): void {
    this.status = status;
    // Chooses the welcome text: see package.json.
    void vscode.commands.executeCommand("setContext", "dpucheck.state", status.state);
    void this.refresh();
  }

  /** Changes that come during a request share the next one. */
  async refresh(): Promise<void> {
    this.isOutdated = true;
    if (this.isFetching) {
      return;
    }
    this.isFetching = true;
    while (this.isOutdated) {
      this.isOutdated = false;
      // A server that fails to answer has stopped, which the status says.
      this.update(await this.fetch().catch(() => []));
    }
    this.isFetching = false;
  }

  private update(findings: Finding[]): void {
    const count = findings.length;
    this.view.badge = count > 0 ? { value: count, tooltip: findingsPhrase(count) } : undefined;
    const state = this.status?.state;
    this.view.message = state === "could-not-check" || state === "running" ? this.status?.message : undefined;
    if (JSON.stringify(findings) !== JSON.stringify(this.findings)) {
      this.findings = findings;
      this.withdrawRows();
    }
  }

  /** VS Code acts on this late, and then loses the children of any rows that it has only just asked for. */
  private withdrawRows(): void {
    if (this.hasGivenRows) {
      this.hasGivenRows = false;
      this.changed.fire();
    }
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}
