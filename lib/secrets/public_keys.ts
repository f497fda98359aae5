import { asObject, parseJson } from "../system/json.ts";
import type { Secret } from "./secret.ts";
import { fromBase64 } from "./values.ts";

/** Stripe's and Clerk's, Supabase's, Mapbox's, PostHog's and Datadog's keys for browsers. */
const PUBLISHABLE = /^(pk_(live|test)_|sb_publishable_|pk\.eyJ|phc_|pub[\da-f]{32}$)/;
/** What stands before a Google key that is meant for browsers and apps. */
const NAMED_PUBLIC =
  /(firebase\w{0,12}?_?api_?key\W{1,8}|maps\.googleapis\.com\/maps\/api\/js\?(\S*&)?key=)$/i;
const FIREBASE_KEY = /(\bapiKey|"current_key|<key>API_KEY<\/key>\s*<string)\W{1,8}$/;
const FIREBASE_SETTING = /authDomain|messagingSenderId|\.firebaseapp\.com|\.firebaseio\.com/;
const FIREBASE_FILE = /"mobilesdk_app_id"|<key>GOOGLE_APP_ID<\/key>/;
const REACH = 1024;

/** Whether a suspected secret is a key that its vendor means to be shipped to every user. */
export function isPublicKey({ start, end }: Secret, text: string): boolean {
  const key = /^[\w.=-]*/.exec(text.slice(start, start + 4 * REACH))![0];
  if (start + key.length < end) return false;
  if (PUBLISHABLE.test(key)) return true;
  if (key.startsWith("eyJ")) return isSupabaseAnonKey(key);
  if (!key.startsWith("AIza")) return false;

  // A Google key for a paid service looks the same, so only its place can tell.
  const before = text.slice(Math.max(0, start - REACH), start);
  const after = text.slice(end, end + REACH);
  if (NAMED_PUBLIC.test(before)) return true;
  const name = FIREBASE_KEY.exec(before)?.[1];
  if (name !== "apiKey") return name !== undefined && FIREBASE_FILE.test(before + after);
  return FIREBASE_SETTING.test(before.split(/[{}()]/).at(-1)! + after.split(/[{}()]/)[0]!);
}

function isSupabaseAnonKey(token: string): boolean {
  const claims = asObject(parseJson(fromBase64(token.split(".")[1] ?? "")));
  return claims?.role === "anon" && claims.sub === undefined;
}
