import type * as vscode from "vscode";
import { LanguageClient, RevealOutputChannelOn, TransportKind } from "vscode-languageclient/node";
import { executeCommand } from "./serverCommands";
import { serverPath } from "./serverPath";

/** Claims no language, formatter or navigation, and names its diagnostics, so other C extensions are undisturbed. */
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
        { scheme: "file", language: "yaml" },
        { scheme: "file", pattern: "**/*.{S,s,inc,yaml,yml}" },
      ],
      diagnosticCollectionName: "dpucheck",
      outputChannel,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: { executeCommand },
    },
  );
}
