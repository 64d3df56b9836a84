// The rows of the findings view: rules, their findings, and each finding's call stack and related places.
import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";
import type { Finding, Frame } from "./protocol";

export interface Row
  extends Pick<
    vscode.TreeItem,
    "id" | "label" | "description" | "tooltip" | "iconPath" | "command" | "collapsibleState" | "contextValue"
  > {
  children?: Row[];
  finding?: Finding;
}

const SEVERITIES = ["error", "warning", "info", "hint"] as const;
const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

function iconOf(severity: Finding["severity"]): vscode.ThemeIcon {
  switch (severity) {
    case "error":
      return new vscode.ThemeIcon("error", new vscode.ThemeColor("problemsErrorIcon.foreground"));
    case "warning":
      return new vscode.ThemeIcon("warning", new vscode.ThemeColor("problemsWarningIcon.foreground"));
    case "info":
      return new vscode.ThemeIcon("info", new vscode.ThemeColor("problemsInfoIcon.foreground"));
    case "hint":
      return new vscode.ThemeIcon("lightbulb");
  }
}

function placeOf({ uri, range }: Location): string {
  return `${vscode.workspace.asRelativePath(vscode.Uri.parse(uri))}:${String(range.start.line + 1)}`;
}

function linkTo(location: Location): Row {
  const { start, end } = location.range;
  const selection = new vscode.Range(start.line, start.character, end.line, end.character);
  return {
    label: placeOf(location),
    command: { command: "vscode.open", title: "Open", arguments: [vscode.Uri.parse(location.uri), { selection }] },
  };
}

function frameRow(frame: Frame, depth: number): Row {
  return {
    ...(frame.location ? linkTo(frame.location) : { label: `0x${frame.address.toString(16)}` }),
    description: `${depth === 0 ? "in" : "called from"} ${frame.function}`,
    iconPath: new vscode.ThemeIcon("symbol-function"),
  };
}

function relatedRow({ message, location }: Finding["related"][number]): Row {
  return { ...linkTo(location), description: message, iconPath: new vscode.ThemeIcon("arrow-small-right") };
}

function findingRow(finding: Finding, id: string): Row {
  // The server repeats the callers among the related places, for editors that show no stack.
  const related = finding.related.filter(({ kind }) => kind !== "caller");
  const children = [...finding.stack.map(frameRow), ...related.map(relatedRow)];
  // The view is narrow, so the place comes first.
  const label = `${placeOf(finding.location)}${finding.stale ? " (stale)" : ""}`;
  const times = finding.count > 1 ? `, ${String(finding.count)} times` : "";
  return {
    ...linkTo(finding.location),
    id,
    label,
    description: finding.message,
    tooltip: [finding.message, label + times, finding.help].join("\n").trim(),
    iconPath: finding.stale ? new vscode.ThemeIcon("history") : iconOf(finding.severity),
    collapsibleState: children.length > 0 ? Collapsed : undefined,
    contextValue: finding.debug ? "debuggable" : undefined,
    children,
    finding,
  };
}

/** The most severe rules come first. The ids keep a row open while edits move its finding. */
export function rowsByRule(findings: Finding[]): Row[] {
  const rank = (finding: Finding): number => SEVERITIES.indexOf(finding.severity);
  const byRule = new Map<string, Row[]>();
  for (const finding of [...findings].sort((a, b) => rank(a) - rank(b) || a.rule.localeCompare(b.rule))) {
    const rows = byRule.get(finding.rule) ?? [];
    rows.push(findingRow(finding, `finding ${String(rows.length)} ${finding.rule}`));
    byRule.set(finding.rule, rows);
  }
  return [...byRule].map(([rule, children]) => ({
    id: `rule ${rule}`,
    label: rule,
    description: String(children.length),
    collapsibleState: Expanded,
    children,
  }));
}
