// Which DPU the debugger shows, and the way to another.
import * as vscode from "vscode";

interface Dpu {
  dpu: string;
  number: number;
  isOpen: boolean;
  findings: number | null;
  time: string | null;
}

function choiceOf({ dpu, number, isOpen, findings, time }: Dpu): vscode.QuickPickItem & { dpu: string } {
  const found = findings === null ? null : `${findings === 0 ? "no" : String(findings)} finding${findings === 1 ? "" : "s"}`;
  const facts = [dpu, found, time, isOpen ? "shown now" : null];
  return { dpu, label: `DPU ${String(number)}`, description: facts.filter(Boolean).join(" · ") };
}

async function switchDpu(): Promise<void> {
  const session = vscode.debug.activeDebugSession;
  if (session === undefined) {
    return;
  }
  const { dpus } = (await session.customRequest("dpucheck/dpus")) as { dpus: Dpu[] };
  const chosen = await vscode.window.showQuickPick(dpus.map(choiceOf), { title: "Which DPU?", matchOnDescription: true });
  if (chosen) {
    await session.customRequest("dpucheck/switch", { dpu: chosen.dpu });
  }
}

export function registerDpus(type: string): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("dpucheck.dpu", vscode.StatusBarAlignment.Left);
  item.name = "dpucheck: DPU";
  item.tooltip = "Switch DPU";
  item.command = "dpucheck.switchDpu";
  return vscode.Disposable.from(
    item,
    vscode.commands.registerCommand(item.command, switchDpu),
    vscode.debug.registerDebugAdapterTrackerFactory(type, {
      createDebugAdapterTracker: () => ({
        onDidSendMessage: ({ event, body }: { event?: string; body?: { dpu: string; launch: number } }) => {
          if (event === "stopped" && body) {
            item.text = `$(chip) DPU ${body.dpu}${body.launch === 0 ? "" : `, launch ${String(body.launch)}`}`;
            item.show();
          }
        },
        onWillStopSession: () => {
          item.hide();
        },
      }),
    }),
  );
}
