// The ways into the debugger, and what it must be told of the editor.
import * as vscode from "vscode";
import { registerDpus } from "./dpus";
import type { Row } from "./findingsTree";
import { chooseFolder } from "./folders";
import type { Finding } from "./protocol";
import { serverPath } from "./serverPath";
import { registerWhy } from "./why";

const TYPE = "dpucheck";
const TRACES = "trace-????-??{,.zst,.xz,.gz,.bz2}";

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
  const kept = await find(`.dpucheck/traces/${TRACES}`);
  // Switch DPU leads from one trace of a folder to the others.
  const folders = (kept.length > 0 ? kept : await find(`**/${TRACES}`)).map((uri) => vscode.Uri.joinPath(uri, ".."));
  const traces = [...new Map(folders.map((uri) => [uri.path, uri])).values()];
  if (traces.length === 0) {
    void vscode.window.showErrorMessage("dpucheck: there is no trace yet. Use Run on the Simulator first.");
    return;
  }
  const choices = traces
    .map((uri) => ({ label: vscode.workspace.asRelativePath(uri, false), uri }))
    .sort((a, b) => a.label.split("/").length - b.label.split("/").length || a.label.localeCompare(b.label));
  const chosen = choices.length > 1 ? await vscode.window.showQuickPick(choices, { title: "Which run?" }) : choices[0];
  if (chosen) {
    const start = { trace: chosen.uri.fsPath, stopOnEntry: true };
    await vscode.debug.startDebugging(folder, { type: TYPE, request: "launch", name: "The last run", ...start });
  }
}

/** The debugger reads files, so it would take the lines of these for those that ran. */
function unsavedTexts(): Record<string, string> {
  const documents = vscode.workspace.textDocuments.filter(
    ({ isDirty, uri, languageId }) => isDirty && uri.scheme === "file" && ["c", "cpp"].includes(languageId),
  );
  return Object.fromEntries(documents.map((document) => [document.uri.fsPath, document.getText()]));
}

/** F5 without a launch.json gives an empty configuration. */
function completed(configuration: Partial<vscode.DebugConfiguration>): vscode.DebugConfiguration {
  const lastRun = { trace: "${workspaceFolder}/.dpucheck/traces", stopOnEntry: true };
  const name = "Debug the last run";
  return { type: TYPE, request: "launch", name, ...(configuration.request ? {} : lastRun), ...configuration };
}

/** Tells the debuggers of edits, and makes them look whether their run is still the last. */
function keepSessionsInformed(): vscode.Disposable {
  const sessions = new Set<vscode.DebugSession>();
  const inform = () => {
    for (const session of sessions) {
      session.customRequest("dpucheck/unsaved", { unsaved: unsavedTexts() }).then(undefined, () => undefined);
    }
  };
  const records = vscode.workspace.createFileSystemWatcher("**/run.json");
  return vscode.Disposable.from(
    records,
    records.onDidChange(inform),
    records.onDidCreate(inform),
    vscode.debug.onDidStartDebugSession((session) => session.type === TYPE && sessions.add(session)),
    vscode.debug.onDidTerminateDebugSession((session) => sessions.delete(session)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme === "file") {
        inform();
      }
    }),
    vscode.workspace.onDidCloseTextDocument(inform),
  );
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
    vscode.debug.registerDebugConfigurationProvider(TYPE, {
      resolveDebugConfiguration: (_, configuration) => completed(configuration),
      resolveDebugConfigurationWithSubstitutedVariables: (_, configuration) => ({ ...configuration, unsaved: unsavedTexts() }),
    }),
    keepSessionsInformed(),
    registerWhy(TYPE, debugLastRun),
    registerDpus(TYPE),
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
    vscode.commands.registerCommand("dpucheck.otherSide", () =>
      vscode.debug.activeDebugSession?.customRequest("dpucheck/otherSide"),
    ),
  );
}
