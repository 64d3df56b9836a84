import * as path from "node:path";
import * as vscode from "vscode";
import { LanguageClient, type Middleware, RevealOutputChannelOn, TransportKind } from "vscode-languageclient/node";

/** In an untrusted workspace VS Code leaves out the workspace's value of the setting: see package.json. */
function serverPath(context: vscode.ExtensionContext): string {
  const configured = vscode.workspace.getConfiguration("dpucheck").get<string>("server.path", "");
  if (configured === "") {
    return context.asAbsolutePath(path.join("server", "dpucheck-lsp"));
  }
  const folder = vscode.workspace.workspaceFolders?.[0];
  const isInWorkspace = folder !== undefined && vscode.workspace.isTrusted && configured.includes(path.sep);
  return isInWorkspace ? path.resolve(folder.uri.fsPath, configured) : configured;
}

async function chooseTrace(): Promise<vscode.Uri | undefined> {
  const chosen = await vscode.window.showOpenDialog({
    title: "Check a simulator trace",
    openLabel: "Check",
    defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
  });
  return chosen?.[0];
}

/** The client registers the server's commands itself. One of them needs an argument from the user. */
const executeCommand: Middleware["executeCommand"] = async (command, args: unknown[], next) => {
  if (command !== "dpucheck.checkTrace") {
    return (await next(command, [])) as unknown;
  }
  const trace = args[0] instanceof vscode.Uri || typeof args[0] === "string" ? args[0] : await chooseTrace();
  return trace === undefined ? undefined : ((await next(command, [trace.toString()])) as unknown);
};

/** Offers diagnostics under its own name and no C language features, so other C extensions are undisturbed. */
export function createClient(context: vscode.ExtensionContext, outputChannel: vscode.OutputChannel): LanguageClient {
  return new LanguageClient(
    "dpucheck",
    "dpucheck",
    // The working folder would be the workspace, against which a relative path must not resolve unless it is trusted.
    { command: serverPath(context), transport: TransportKind.stdio, options: { cwd: context.extensionPath } },
    {
      documentSelector: [
        { scheme: "file", language: "c" },
        { scheme: "file", language: "cpp" },
        { scheme: "file", pattern: "**/*.{S,s,inc,yaml,yml}" },
      ],
      diagnosticCollectionName: "dpucheck",
      outputChannel,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: { executeCommand },
    },
  );
}
