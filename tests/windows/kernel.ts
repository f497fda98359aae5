// What only Windows itself can do or tell.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";

const GENERIC_READ = 0x80000000;
const FILE_SHARE_READ = 1;
const OPEN_EXISTING = 3;

function kernel() {
  return Deno.dlopen("kernel32.dll", {
    CreateFileW: {
      parameters: ["buffer", "u32", "u32", "pointer", "u32", "u32", "pointer"],
      result: "isize",
    },
    CloseHandle: { parameters: ["isize"], result: "i32" },
    GetConsoleWindow: { parameters: [], result: "pointer" },
    GetConsoleProcessList: { parameters: ["buffer", "u32"], result: "u32" },
  }).symbols;
}

/** Holds a file open as an office program does, until the result is disposed of. */
export function holdOpen(path, { othersMayRead }) {
  const { CreateFileW, CloseHandle } = kernel();
  const name = Buffer.from(`${path}\0`, "utf16le");
  const sharing = othersMayRead ? FILE_SHARE_READ : 0;
  const handle = CreateFileW(name, GENERIC_READ, sharing, null, OPEN_EXISTING, 0, null);
  assert.notEqual(Number(handle), -1);
  return { [Symbol.dispose]: () => CloseHandle(handle) };
}

/** Whether this process's console has a window, and the processes that share the console. */
export function describeConsole() {
  const { GetConsoleWindow, GetConsoleProcessList } = kernel();
  const ids = new Uint32Array(64);
  const count = GetConsoleProcessList(ids, ids.length);
  return { hasWindow: GetConsoleWindow() !== null, processes: [...ids.subarray(0, count)] };
}
