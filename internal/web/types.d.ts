// The socket's messages, which message.go explains.

interface Update {
  view?: View;
  ticks?: Tick[];
}

interface View {
  command: "play" | "run" | "peer";
  title: string;
  facts?: string[];
  phase: "ready" | "waiting" | "playing" | "paused" | "ended";
  pads: number;
  frames: number;
  fps: number;
  depth: number;
  figures?: Reading[];
  notes?: string[];
  slow: boolean;
  ending?: Ending;
}

interface Reading {
  name: string;
  label: string;
  value: string;
  unit: string;
  meaning: string;
}

interface Ending {
  headline: string;
  lines?: string[];
  next?: string;
}

interface Tick {
  frame: number;
  stall?: boolean;
  guessed?: number;
  rollback?: number;
  pads?: number[];
}

type Command = "start" | "pause" | "step" | "save" | "reset" | "stop";

type PageRequest = { pads: number[] } | { do: Command } | { seen: true };

// What TypeScript's library of the DOM leaves out.

interface Navigator {
  keyboard?: { getLayoutMap(): Promise<Map<string, string>> };
}

declare const sampleRate: number;

declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}

declare function registerProcessor(name: string, processor: typeof AudioWorkletProcessor): void;
