// The ways into the debugger, and its two commands that the protocol lacks.
import * as vscode from "vscode";
import type { Row } from "./findingsTree";
import { chooseFolder } from "./folders";
import type { Finding } from "./protocol";
import { serverPath } from "./serverPath";

const TYPE = "dpucheck";
const TRACES = "trace-????-??{,.zst,.xz,.gz,.bz2}";

/** What the menu of a row in the Variables view passes. */
interface VariableRow {
  container: { variablesReference: number };
  variable: { name: string };
}

async function debugFinding({ finding }: Row): Promise<void> {
  if (finding?.debug) {
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(finding.location.uri));
    await vscode.debug.startDebugging(folder, { type: TYPE, request: "launch", name: finding.rule, ...finding.debug });
  }
}

async function debugLastRun(): Promise<void> {
  const folder = await chooseFolder();
  if (folder === undefined) {
    return;
  }
  const find = (glob: string) => vscode.workspace.findFiles(new vscode.RelativePattern(folder, glob), null);
  const kept = await find(`.dpucheck/traces/**/${TRACES}`);
  const traces = kept.length > 0 ? kept : await find(`**/${TRACES}`);
  if (traces.length === 0) {
    void vscode.window.showErrorMessage("dpucheck: there is no trace yet. Use Run on the Simulator first.");
    return;
  }
  const choices = traces
    .map((uri) => ({ label: vscode.workspace.asRelativePath(uri, false), uri }))
    .sort((a, b) => a.label.split("/").length - b.label.split("/").length || a.label.localeCompare(b.label));
  const chosen = choices.length > 1 ? await vscode.window.showQuickPick(choices, { title: "Which DPU?" }) : choices[0];
  if (chosen) {
    const start = { trace: chosen.uri.fsPath, stopOnEntry: true };
    await vscode.debug.startDebugging(folder, { type: TYPE, request: "launch", name: "The last run", ...start });
  }
}

async function askWhy(row?: VariableRow): Promise<void> {
  const session = vscode.debug.activeDebugSession;
  const name = row?.variable.name ?? (await vscode.window.showInputBox({ title: "A global, such as sums[3]" }));
  if (session && name) {
    const question = { name, variablesReference: row?.container.variablesReference ?? 0 };
    const answer = (await session.customRequest("dpucheck/why", question)) as { text: string };
    vscode.debug.activeDebugConsole.appendLine(answer.text);
    await vscode.commands.executeCommand("workbench.panel.repl.view.focus");
  }
}

function actionsAt(findings: Finding[], document: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] {
  return findings
    .filter(({ debug, location }) => {
      const { start, end } = location.range;
      const place = new vscode.Range(start.line, start.character, end.line, end.character);
      return debug && vscode.Uri.parse(location.uri).fsPath === document.uri.fsPath && place.intersection(range);
    })
    .map((finding, _, all) => {
      const title = `Debug this finding${all.length > 1 ? ` (${finding.rule})` : ""}`;
      const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
      action.command = { title, command: "dpucheck.debugFinding", arguments: [{ finding }] };
      return action;
    });
}

function raceTracker(): vscode.DebugAdapterTracker {
  const show = (isAtRace: boolean) => void vscode.commands.executeCommand("setContext", "dpucheck.atRace", isAtRace);
  return {
    onDidSendMessage: (message: { event?: string; body?: { hasOtherSide?: boolean } }) => {
      if (message.event === "stopped") {
        show(message.body?.hasOtherSide === true);
      }
    },
    onWillStopSession: () => {
      show(false);
    },
  };
}

export function registerDebugging(
  context: vscode.ExtensionContext,
  fetchFindings: () => Promise<Finding[]>,
): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.debug.registerDebugAdapterDescriptorFactory(TYPE, {
      createDebugAdapterDescriptor: ({ workspaceFolder }) =>
        new vscode.DebugAdapterExecutable(serverPath(context), ["--dap"], { cwd: workspaceFolder?.uri.fsPath }),
    }),
    vscode.debug.registerDebugAdapterTrackerFactory(TYPE, { createDebugAdapterTracker: raceTracker }),
    vscode.languages.registerCodeActionsProvider(
      { scheme: "file" },
      {
        provideCodeActions: async (document, range, { diagnostics }) =>
          diagnostics.some(({ source }) => source === "dpucheck") ? actionsAt(await fetchFindings(), document, range) : [],
      },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
    vscode.commands.registerCommand("dpucheck.debugFinding", debugFinding),
    vscode.commands.registerCommand("dpucheck.debugLastRun", debugLastRun),
    vscode.commands.registerCommand("dpucheck.why", askWhy),
    vscode.commands.registerCommand("dpucheck.otherSide", () =>
      vscode.debug.activeDebugSession?.customRequest("dpucheck/otherSide"),
    ),
  );
}
