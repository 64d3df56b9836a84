import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { chooseFolder } from "./folders";

async function chooseTrace(): Promise<vscode.Uri | undefined> {
  const chosen = await vscode.window.showOpenDialog({
    title: "Check a simulator trace",
    openLabel: "Check",
    defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
  });
  return chosen?.[0];
}

/** The language client registers the server's commands itself. This adds what they need from the user. */
export const executeCommand: Middleware["executeCommand"] = async (command, args: unknown[], next) => {
  const send = async (...sent: unknown[]): Promise<unknown> => (await next(command, sent)) as unknown;
  switch (command) {
    case "dpucheck.checkTrace": {
      const trace = args[0] instanceof vscode.Uri || typeof args[0] === "string" ? args[0] : await chooseTrace();
      return trace === undefined ? undefined : send(trace.toString());
    }
    case "dpucheck.createConfig": {
      const folder = await chooseFolder();
      const config = folder && (await send(folder.uri.toString()));
      if (typeof config === "string") {
        await vscode.window.showTextDocument(vscode.Uri.parse(config));
      }
      return config;
    }
    // The findings view's buttons pass its selection, which is not for the server.
    case "dpucheck.clear":
    case "dpucheck.recheck":
    case "dpucheck.stop":
      return send();
    default:
      return send(...args);
  }
};
