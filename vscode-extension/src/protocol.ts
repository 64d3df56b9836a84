// The server's own messages: see docs/editors.md.
import { type Location, NotificationType, RequestType, RequestType0 } from "vscode-languageclient/node";

export interface Status {
  state: "no-trace" | "running" | "checking" | "clean" | "findings" | "could-not-check";
  message: string;
  findings: number;
  stale?: boolean;
  time?: { seconds: number; before: number | null; text: string };
  progress?: { dpus: number; launch: number; instructions: number; seed: number | null };
}

export interface Frame {
  function: string;
  address: number;
  location: Location | null;
}

/** The arguments of `launch` that open the debugger at a finding. */
export interface DebugStart {
  trace: string;
  record: number;
  cwd: string;
}

export interface Finding {
  rule: string;
  severity: "error" | "warning" | "info" | "hint";
  message: string;
  help: string;
  location: Location;
  stale: boolean;
  count: number;
  debug: DebugStart | null;
  stack: Frame[];
  related: { kind: "note" | "declaration" | "caller"; message: string; location: Location }[];
}

export interface HotLine {
  line: number;
  share: number;
  text: string;
}

export const HOT_LINES = new RequestType<{ textDocument: { uri: string } }, HotLine[], void>("dpucheck/hotLines");
export const PAGE = new RequestType0<string | null, void>("dpucheck/page");
export const STATUS = new NotificationType<Status>("dpucheck/status");
export const FINDINGS = new RequestType0<Finding[], void>("dpucheck/findings");
