import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { HOT_LINES, PAGE } from "./protocol";

/** Shows where the last run's time went: beside the hot lines, and on a page. */
export class TimeView implements vscode.Disposable {
  private readonly mark = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
    overviewRulerColor: new vscode.ThemeColor("charts.orange"),
    overviewRulerLane: vscode.OverviewRulerLane.Left,
    after: { color: new vscode.ThemeColor("editorCodeLens.foreground"), margin: "0 0 0 3ch" },
  });
  private readonly subscriptions = vscode.Disposable.from(
    this.mark,
    vscode.commands.registerCommand("dpucheck.showTime", () => this.showPage()),
    vscode.window.onDidChangeVisibleTextEditors(() => this.markLines()),
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.markLines(document)),
    vscode.workspace.onDidChangeConfiguration(() => this.markLines()),
  );
  private panel: vscode.WebviewPanel | undefined;

  constructor(private readonly runningClient: () => LanguageClient | undefined) {}

  async refresh(): Promise<void> {
    await this.markLines();
    const page = this.panel ? await this.runningClient()?.sendRequest(PAGE) : null;
    if (this.panel && page) {
      this.panel.webview.html = page;
    }
  }

  private async markLines(only?: vscode.TextDocument): Promise<void> {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      if (document.uri.scheme !== "file" || (only && only !== document)) {
        continue;
      }
      const isWanted = vscode.workspace.getConfiguration("dpucheck", document).get<boolean>("markHotLines", true);
      const client = isWanted ? this.runningClient() : undefined;
      const lines = (await client?.sendRequest(HOT_LINES, { textDocument: { uri: document.uri.toString() } })) ?? [];
      editor.setDecorations(
        this.mark,
        lines
          .filter(({ line }) => line < document.lineCount)
          .map(({ line, text }) => ({
            range: new vscode.Range(document.lineAt(line).range.end, document.lineAt(line).range.end),
            renderOptions: { after: { contentText: text } },
          })),
      );
    }
  }

  private async showPage(): Promise<void> {
    const page = await this.runningClient()?.sendRequest(PAGE);
    if (!page) {
      void vscode.window.showInformationMessage("There is no run to show. Use dpucheck: Run on the Simulator first.");
      return;
    }
    if (!this.panel) {
      this.panel = vscode.window.createWebviewPanel("dpucheck.time", "Where the Time Goes", vscode.ViewColumn.Beside, {
        enableFindWidget: true,
        localResourceRoots: [],
      });
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    this.panel.webview.html = page;
    this.panel.reveal();
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.panel?.dispose();
  }
}
