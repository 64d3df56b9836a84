import * as vscode from "vscode";

/** Each folder's host command. It is kept in VS Code's own storage, so a checkout cannot supply one. */
export class HostCommands {
  constructor(private readonly storage: vscode.Memento) {}

  remembered(folder: vscode.WorkspaceFolder): string | undefined {
    return this.storage.get<string>(keyOf(folder));
  }

  async ask(folder: vscode.WorkspaceFolder): Promise<string | undefined> {
    const host = await vscode.window.showInputBox({
      title: "Host command",
      prompt: "The shell command that starts your host program, in the workspace folder. It is remembered.",
      placeHolder: "make && ./bin/host",
      value: this.remembered(folder),
      ignoreFocusOut: true,
      validateInput: (text) => (text.trim() === "" ? "Enter a command, such as ./bin/host" : undefined),
    });
    if (host !== undefined) {
      await this.storage.update(keyOf(folder), host);
    }
    return host;
  }
}

function keyOf(folder: vscode.WorkspaceFolder): string {
  return `host:${folder.uri.toString()}`;
}
