// Why This Value?, and the view in which each step of the answer leads to its line and its moment.
import * as vscode from "vscode";

/** What the menu of a row passes: a row of Watch has no reference, but an expression. */
interface Asked {
  container?: { variablesReference?: number };
  variable?: { name: string; evaluateName?: string };
}

interface Step {
  id: number;
  kind: string;
  message: string;
  file: string | null;
  line: number | null;
  dpu: string;
  record: number;
  from: number[];
}

interface Answer {
  place: string;
  value: string;
  dpu: string;
  steps: Step[];
  text: string;
}

const VIEW = "dpucheck.why";

function questionOf(row: Asked | undefined): { name?: string; variablesReference?: number; frameId?: number } {
  const variablesReference = row?.container?.variablesReference;
  if (variablesReference) {
    return { name: row.variable?.name, variablesReference };
  }
  // Editors before 1.90 do not tell which frame is chosen.
  const { activeStackItem } = vscode.debug as { activeStackItem?: { frameId?: number } };
  return { name: row?.variable?.evaluateName ?? row?.variable?.name, frameId: activeStackItem?.frameId };
}

async function askWhy(row?: Asked): Promise<void> {
  const session = vscode.debug.activeDebugSession;
  const question = questionOf(row);
  question.name ??= await vscode.window.showInputBox({ title: "A variable or a place, such as sums[3]" });
  if (session && question.name) {
    await ask(session, question);
  }
}

async function ask(session: vscode.DebugSession, question: object): Promise<void> {
  const answer = (await session.customRequest("dpucheck/why", question)) as Answer;
  vscode.debug.activeDebugConsole.appendLine(answer.text);
  await vscode.commands.executeCommand("workbench.panel.repl.view.focus");
}

/** About the buffer that the host's call under the cursor has filled. */
async function askWhyFetched(type: string, debugLastRun: () => Promise<void>): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor === undefined) {
    return;
  }
  const place = `${vscode.workspace.asRelativePath(editor.document.uri, false)}:${String(editor.selection.active.line + 1)}`;
  const bytes = await vscode.window.showInputBox({
    title: `Which bytes of what ${place} fetched?`,
    prompt: "An offset from the start of the buffer, such as 12279*4 for that element of an array of int",
  });
  if (!bytes) {
    return;
  }
  if (vscode.debug.activeDebugSession?.type !== type) {
    await debugLastRun();
  }
  const session = vscode.debug.activeDebugSession;
  if (session?.type === type) {
    await ask(session, { name: `${place}${bytes.startsWith("@") ? "" : "+"}${bytes}` });
  }
}

function itemOf(step: Step): vscode.TreeItem {
  const place = step.file === null ? "" : ` ${step.file}:${String(step.line)}`;
  const item = new vscode.TreeItem(`#${String(step.id)}${place}`);
  item.description = step.message;
  item.tooltip = [step.message, ...step.from.map((id) => `from #${String(id)}`)].join(", ");
  if (step.kind !== "initial") {
    item.command = { title: "Go to this step", command: "dpucheck.goToRecord", arguments: [step.record, step.dpu] };
  }
  return item;
}

export function registerWhy(type: string, debugLastRun: () => Promise<void>): vscode.Disposable {
  let steps: Step[] = [];
  const changed = new vscode.EventEmitter<undefined>();
  const view = vscode.window.createTreeView<Step>(VIEW, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (parent) => (parent ? [] : steps),
      getParent: () => undefined,
      getTreeItem: itemOf,
    },
  });
  const show = async (answer?: Answer) => {
    steps = answer?.steps ?? [];
    view.description = answer && `${answer.value} on DPU ${answer.dpu}: ${answer.place}`;
    changed.fire(undefined);
    await vscode.commands.executeCommand("setContext", "dpucheck.hasWhy", answer !== undefined);
    if (steps[0]) {
      await view.reveal(steps[0], { select: false });
    }
  };
  return vscode.Disposable.from(
    view,
    changed,
    vscode.debug.registerDebugAdapterTrackerFactory(type, {
      createDebugAdapterTracker: () => ({
        onDidSendMessage: (message: { event?: string; command?: string; success?: boolean; body?: Answer }) => {
          if (message.event === "dpucheck/answered") {
            void show(message.body);
          } else if (message.command === "restart" && message.success) {
            void show(); // The records may be of another run now.
          }
        },
        onWillStopSession: () => {
          void show();
        },
      }),
    }),
    vscode.commands.registerCommand("dpucheck.why", askWhy),
    vscode.commands.registerCommand("dpucheck.whyFetched", () => askWhyFetched(type, debugLastRun)),
    vscode.commands.registerCommand("dpucheck.goToRecord", (record: number, dpu: string) =>
      vscode.debug.activeDebugSession?.customRequest("dpucheck/goTo", { record, dpu }),
    ),
  );
}
